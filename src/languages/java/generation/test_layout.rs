//! Lays the amplifier's tests out in one class.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{NoExpand, Regex};

use crate::domain::WrittenTest;

static METHOD_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"public void [\w$]+\(").expect("the pattern is valid"));

/// A test's body is its whole method, and its last definition is the header of the class.
pub fn lay_out_tests(tests: &[WrittenTest]) -> String {
    let mut definitions_by_place = BTreeMap::<usize, BTreeSet<&str>>::new();
    for (place, text) in tests.iter().flat_map(|test| &test.definitions) {
        definitions_by_place.entry(*place).or_default().insert(text);
    }
    let paragraphs = definitions_by_place.into_values();
    let paragraphs: Vec<_> = paragraphs.map(|it| Vec::from_iter(it).join("\n")).collect();
    let with_own_name = |test: &WrittenTest| {
        let header = format!("public void {}(", test.name);
        METHOD_NAME
            .replace(&test.body, NoExpand(&header))
            .into_owned()
    };
    let methods: Vec<_> = tests.iter().map(with_own_name).collect();
    format!(
        "{}\n{}\n}}\n",
        paragraphs.join("\n\n"),
        methods.join("\n\n")
    )
}
