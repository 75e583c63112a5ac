//! Every field of the release's JSON is still printed.
//!
//! Most of the JSON is read from the snapshots, which other tests hold equal to what the program
//! prints. Only the commands that draw random numbers, and so have no snapshot, are run here.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex::Regex;
use serde_json::Value;

use super::lists::release_list;
use crate::snapshots::fixtures::{java_shop, long_history};
use crate::support::{ROOT, Tool};

/// A field as the name of its command, a colon and its path, such as `diff: files.path`.
type Field = String;

/// Returns the fields that a list names.
fn listed_fields(list: &str) -> BTreeSet<Field> {
    let mut fields = BTreeSet::new();
    let mut command = String::new();
    for line in release_list(list) {
        if line.starts_with('[') {
            command = line.trim_matches(['[', ']']).to_owned();
            continue;
        }
        let (parent, names) = match line.split_once(": ") {
            Some((parent, names)) => (format!("{parent}."), names),
            None => (String::new(), line.as_str()),
        };
        for name in names.split(' ') {
            fields.insert(format!("{command}: {parent}{name}"));
        }
    }
    fields
}

/// Adds the path of every field in the value, with the prefix before it.
fn collect_fields(value: &Value, prefix: &str, fields: &mut BTreeSet<Field>) {
    match value {
        Value::Object(object) => {
            for (name, inner) in object {
                fields.insert(format!("{prefix}{name}"));
                collect_fields(inner, &format!("{prefix}{name}."), fields);
            }
        }
        Value::Array(items) => {
            for item in items {
                collect_fields(item, prefix, fields);
            }
        }
        _ => {}
    }
}

fn fields_in_snapshots() -> BTreeSet<Field> {
    let command = r"(?:order |ci |hook |eval )?[a-z-]+";
    let json = r"\{\n.*?^\}";
    let pattern = format!(r"(?ms)^\$ forewarn --format json ({command})[^\n]*\n({json})$");
    let command_and_json = Regex::new(&pattern).unwrap();
    let mut fields = BTreeSet::new();
    for entry in fs::read_dir(Path::new(ROOT).join("tests/snapshots/expected")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension() != Some("snap".as_ref()) {
            continue;
        }
        for found in command_and_json.captures_iter(&fs::read_to_string(path).unwrap()) {
            let json = serde_json::from_str(&found[2]).unwrap();
            collect_fields(&json, &format!("{}: ", &found[1]), &mut fields);
        }
    }
    fields
}

#[track_caller]
fn assert_none_is_missing(list: &str, printed: &BTreeSet<Field>) {
    let listed = listed_fields(list);
    let missing: Vec<_> = listed.difference(printed).collect();
    assert!(missing.is_empty(), "missing: {missing:#?}");
}

#[test]
fn fields_are_printed() {
    let mut printed = fields_in_snapshots();
    let verified = java_shop().json("order classes --verify");
    collect_fields(&verified, "order classes: ", &mut printed);
    assert_none_is_missing("json-fields.txt", &printed);
}

#[test]
#[ignore = "needs the libtorch worker"]
fn fields_of_the_neural_methods_are_printed() {
    let mut printed = BTreeSet::new();
    let shop = java_shop().with_tool(Tool::Worker);
    let trained = shop.json("order classes --solver lm-cito --episodes 100");
    collect_fields(&trained, "order classes: ", &mut printed);
    let history = long_history().with_tool(Tool::Worker);
    let backtest = history.json("eval risk --selector dqn");
    collect_fields(&backtest, "eval risk: ", &mut printed);
    assert_none_is_missing("neural-json-fields.txt", &printed);
}
