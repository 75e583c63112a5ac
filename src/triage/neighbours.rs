//! Chooses passing tests to run beside the failing ones. A ranking needs them for contrast.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::domain::text::{common_prefix_depth, folder, identifiers};
use crate::domain::{Role, TestId};
use crate::language::Language;
use crate::languages::{self, file_defines, host_of_source_file, role_of};

/// With fewer other tests than this in the named tests' own files, suites nearby run too.
pub const ENOUGH_NEIGHBOURS: usize = 20;
const MAX_NEIGHBOURING_SUITES: usize = 4;
/// Only this many of the nearest test files are read.
const MAX_FILES_COMPARED: usize = 300;

/// Picks the suites that are likeliest to run the same code as the named tests, until there seem
/// to be enough tests.
///
/// `paths` are all the files of the tree, and `read_file` gives the text of one.
pub fn neighbouring_suites<'a>(
    named_tests: &[TestId],
    paths: impl Iterator<Item = &'a str>,
    read_file: impl Fn(&str) -> Vec<u8>,
) -> Vec<TestId> {
    let Some(language) = named_tests.first().and_then(languages::of_test) else {
        return Vec::new();
    };
    let (own_files, mut other_files): (Vec<_>, Vec<_>) = paths
        .filter(|path| role_of(path) == Role::Test && host_of_source_file(path) == Some(language))
        .partition(|path| named_tests.iter().any(|test| file_defines(path, test)));
    other_files.sort_by_key(|path| {
        let depth = path.matches('/').count();
        (Reverse(most_shared_folders(path, &own_files)), depth)
    });
    other_files.truncate(MAX_FILES_COMPARED);

    let tests_in = |path: &str| estimate_tests(language, &read_file(path));
    let enough = ENOUGH_NEIGHBOURS + named_tests.len();
    let mut tests_so_far: usize = own_files.iter().map(|path| tests_in(path)).sum();
    let mut suites = Vec::new();
    if tests_so_far >= enough {
        return suites;
    }
    for path in most_alike_first(&own_files, other_files, &read_file) {
        if tests_so_far >= enough || suites.len() == MAX_NEIGHBOURING_SUITES {
            break;
        }
        let tests_in_file = tests_in(path);
        if tests_in_file > 0 {
            tests_so_far += tests_in_file;
            suites.push(language.test_ids().suite_of_file(path));
        }
    }
    suites
}

/// Tests that use the same names run the same code. A name counts less the more files have it.
fn most_alike_first<'a>(
    own_files: &[&str],
    other_files: Vec<&'a str>,
    read_file: impl Fn(&str) -> Vec<u8>,
) -> Vec<&'a str> {
    let names_in = |path: &&str| identifiers(&read_file(path));
    let own_names: HashSet<_> = own_files.iter().flat_map(names_in).collect();
    let mut shared_names = Vec::new();
    let mut file_counts = HashMap::<String, u32>::new();
    for path in &other_files {
        let mut names = Vec::from_iter(names_in(path).intersection(&own_names).cloned());
        names.sort();
        for name in &names {
            *file_counts.entry(name.clone()).or_default() += 1;
        }
        shared_names.push(names);
    }
    let weight = |name: &String| 1.0 / f64::from(file_counts[name]);
    let likeness = |names: &Vec<String>| names.iter().map(weight).sum::<f64>();
    let mut scored: Vec<_> = shared_names.iter().map(likeness).zip(other_files).collect();
    scored.sort_by(|first, second| second.0.total_cmp(&first.0));
    scored.into_iter().map(|(_, path)| path).collect()
}

/// The most leading folders that `path` has in common with any of `others`.
fn most_shared_folders(path: &str, others: &[&str]) -> usize {
    let shared_folders = |other: &&str| common_prefix_depth(folder(other), folder(path));
    others.iter().map(shared_folders).max().unwrap_or(0)
}

fn estimate_tests(language: &dyn Language, text: &[u8]) -> usize {
    let markers = language.failures().test_markers().iter();
    markers
        .map(|marker| memchr::memmem::find_iter(text, marker).count())
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_suites_are_added_until_there_are_enough_tests() {
        let paths = [
            "tests/mail/test_send.py",
            "tests/shop/helpers.py",
            "tests/shop/test_cart.py",
            "tests/shop/test_price.py",
        ];
        let failing = [TestId("tests/shop/test_cart.py::test_total".into())];
        let cases: [(usize, &[&str]); 3] = [
            (30, &[]),
            (15, &["tests/shop/test_price.py"]),
            (2, &["tests/shop/test_price.py", "tests/mail/test_send.py"]),
        ];
        for (tests_per_file, expected) in cases {
            let read_file = |path: &str| match path {
                "tests/shop/helpers.py" => Vec::new(),
                _ => b"def test_it(): pass\n".repeat(tests_per_file),
            };
            let suites = neighbouring_suites(&failing, paths.into_iter(), read_file);
            let suites: Vec<_> = suites.iter().map(|suite| suite.0.as_str()).collect();
            assert_eq!(suites, expected, "{tests_per_file} tests in each file");
        }
    }
}
