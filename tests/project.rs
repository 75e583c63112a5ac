//! Checks the rules of the project's own layout, which `docs/architecture.md` explains.

mod imports;
mod source_files;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use regex::Regex;

use crate::support::{ROOT, Repo};
use imports::imported_files;
use source_files::{SourceFile, library_files};

/// A module may import those that are listed before it. The rows are those of the docs.
const ROWS: [&[&str]; 9] = [
    &["domain", "process"],
    &[
        "git", "syntax", "reports", "store", "config", "learn", "backend",
    ],
    &["language"],
    &["languages", "generators"],
    &["history", "change", "deps", "coverage"],
    VALUE_MODULES,
    &["workspace"],
    &["ops"],
    &["cli", "tui"],
];

/// These take values and return values.
const VALUE_MODULES: &[&str] = &[
    "risk",
    "triage",
    "impact",
    "test_order",
    "class_order",
    "generate",
    "ci",
];

/// The names of the languages, of their files and of their tools.
const LANGUAGE_WORDS: &str =
    r#"(?i)java|kotlin|python|pytest|conftest|maven|gradle|pynguin|evosuite|\.pyi?\b|"py""#;

/// Reports name the format of coverage.py's data, which is a tool's name and no file's.
const REPORT_FORMAT_NAME: &str = "coverage.py";

/// Mining spots comments in dozens of languages, by one table.
const COMMENT_MARKERS_FILE: &str = "syntax/comment_markers.rs";

fn position_of(module: &str) -> usize {
    let position = ROWS
        .into_iter()
        .flatten()
        .position(|listed| *listed == module);
    position.unwrap_or_else(|| panic!("`{module}` has no row"))
}

/// Lists the lines of the files that match the pattern, as `path:line: text`.
fn matching_lines<'a>(files: impl Iterator<Item = &'a SourceFile>, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let mut found = Vec::new();
    for file in files {
        for (index, line) in file.text.lines().enumerate() {
            if pattern.is_match(&line.replace(REPORT_FORMAT_NAME, "")) {
                found.push(format!("{}:{}: {}", file.path, index + 1, line.trim()));
            }
        }
    }
    found
}

/// Lists the imports from one module of another that `is_allowed` refuses.
fn refused_imports(is_allowed: impl Fn(&str, &str) -> bool) -> Vec<String> {
    let mention = Regex::new(r"\bcrate::(\w+|\{)").unwrap();
    let mut refused = Vec::new();
    for file in library_files() {
        for found in mention.captures_iter(&file.code) {
            let imported = &found[1];
            if imported != file.top_module() && !is_allowed(file.top_module(), imported) {
                refused.push(format!("{} imports {imported}", file.path));
            }
        }
    }
    refused
}

#[track_caller]
fn assert_none(breaches: &[String]) {
    assert!(breaches.is_empty(), "\n{}", breaches.join("\n"));
}

#[test]
fn a_module_imports_only_those_above_it() {
    assert_none(&refused_imports(|module, imported| {
        position_of(imported) < position_of(module)
    }));
}

#[test]
fn the_tui_calls_only_operations() {
    assert_none(&refused_imports(|module, imported| {
        module != "tui" || ["ops", "domain", "config"].contains(&imported)
    }));
}

#[test]
fn value_modules_use_no_files_processes_or_network() {
    let files = library_files()
        .iter()
        .filter(|file| VALUE_MODULES.contains(&file.top_module()));
    let outside_world = [
        r"\b(fs|net|ureq)::",
        r"std::process",
        r"crate::(process|store)",
        r"\b(Repository|ObjectStore|Objects)\b",
    ]
    .join("|");
    assert_none(&matching_lines(files, &outside_world));
}

#[test]
fn a_language_is_named_only_in_its_own_folder() {
    let is_exempt = |path: &str| {
        let is_in_a_language_folder = path.starts_with("languages/") && path.split('/').count() > 2;
        is_in_a_language_folder || path == "languages/list.rs" || path == COMMENT_MARKERS_FILE
    };
    let files = library_files().iter().filter(|file| !is_exempt(&file.path));
    let mut breaches = matching_lines(files, LANGUAGE_WORDS);
    // The folders must be declared somewhere, and so must the files of tests for one language.
    breaches.retain(|line| !(line.starts_with("languages/mod.rs") && line.contains(": mod ")));
    breaches.retain(|line| !line.ends_with("_cases;"));
    assert_none(&breaches);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let files: BTreeMap<_, _> = library_files()
        .iter()
        .map(|file| (file.module.clone(), file))
        .collect();
    let mut graph = DiGraphMap::<&str, ()>::new();
    for file in library_files() {
        for imported in imported_files(file, &files) {
            graph.add_edge(&file.path, &imported.path, ());
        }
    }
    assert!(
        graph.contains_edge("cli/dispatch.rs", "workspace/open.rs"),
        "re-exports are followed"
    );
    let circles: Vec<_> = tarjan_scc(&graph)
        .into_iter()
        .filter(|members| members.len() > 1)
        .map(|members| members.join(" <-> "))
        .collect();
    assert_none(&circles);
}

#[test]
fn every_file_opens_with_its_job() {
    let files = library_files()
        .iter()
        .filter(|file| !file.text.starts_with("//! "));
    assert_none(&files.map(|file| file.path.clone()).collect::<Vec<_>>());
}

#[test]
fn completions_are_fresh() {
    let scripts = [
        ("bash", "forewarn.bash"),
        ("zsh", "_forewarn"),
        ("fish", "forewarn.fish"),
    ];
    for (shell, file) in scripts {
        let stored = fs::read_to_string(Path::new(ROOT).join("completions").join(file)).unwrap();
        assert!(
            stored == Repo::folder().ok(["completions", shell]),
            "run `forewarn completions {shell} > completions/{file}`"
        );
    }
}
