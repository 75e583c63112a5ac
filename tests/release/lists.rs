//! Reads the files that describe the release.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::ROOT;

pub fn release_path(name: &str) -> PathBuf {
    Path::new(ROOT).join("tests/release/0.1.0").join(name)
}

pub fn release_text(name: &str) -> String {
    fs::read_to_string(release_path(name)).unwrap()
}

/// Returns the lines of a list, without its comments and blank lines.
pub fn release_list(name: &str) -> Vec<String> {
    let text = release_text(name);
    let is_entry = |line: &&str| !line.is_empty() && !line.starts_with('#');
    text.lines().filter(is_entry).map(String::from).collect()
}
