//! Finds the files that JaCoCo's reports and the JVM's stack traces name. Both give a package and a
//! file name, and never a path.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::domain::Frame;
use crate::domain::text::{file_name, folder};
use crate::git::Sources;
use crate::language::coverage::CoverageRules;
use crate::reports::ReportKind;

/// Matches a line such as `at app/org.example.Cart.total(Cart.java:12)`.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?m)^\s*at (?:\S*/)?",
        r"(?<package>(?:[\w$]+\.)*)[\w$]+\.[^.(]+",
        r"\((?<file>[^:()]+):(?<line>\d+)\)",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

pub struct JavaCoverage;

impl CoverageRules for JavaCoverage {
    fn frames_in_trace(&self, trace: &str, sources: &Sources) -> Vec<Frame> {
        // The last cause is the exception that was thrown first.
        trace
            .rsplit("\nCaused by: ")
            .flat_map(|exception| FRAME.captures_iter(exception))
            .filter_map(|captures| frame_in_repository(&captures, sources))
            .collect()
    }

    fn files_named_in_report<'a>(
        &self,
        kind: ReportKind,
        name: &str,
        sources: &'a Sources,
    ) -> Option<Vec<&'a str>> {
        match kind {
            ReportKind::Jacoco => Some(files_in_package(name, sources)),
            _ => None,
        }
    }

    fn is_in_production_folder(&self, path: &str) -> bool {
        path.contains("src/main/")
    }

    fn can_hold_code(&self, path: &str) -> bool {
        !matches!(file_name(path), "package-info.java" | "module-info.java")
    }
}

fn frame_in_repository(captures: &Captures, sources: &Sources) -> Option<Frame> {
    let package_path = captures["package"].replace('.', "/") + &captures["file"];
    Some(Frame {
        path: files_in_package(&package_path, sources)
            .first()?
            .to_string(),
        line: captures["line"].parse().ok()?,
    })
}

/// The files that a package path such as `org/example/Cart.java` may mean.
///
/// Folders usually mirror packages. Where none does, the files' own declarations decide.
pub fn files_in_package<'a>(package_path: &str, sources: &'a Sources) -> Vec<&'a str> {
    let package_folder = folder(package_path);
    if package_path.contains('/') {
        let mirrored: Vec<_> = sources
            .with_same_name(package_path)
            .filter(|path| ends_with_components(path, package_path))
            .collect();
        if !mirrored.is_empty() {
            return mirrored;
        }
    }
    let package = package_folder.replace('/', ".");
    let mut declaring = Vec::new();
    for path in sources.with_same_name(package_path) {
        let source = sources.read(path).unwrap_or_default();
        if declared_package(&String::from_utf8_lossy(&source)) == package {
            declaring.push(path);
        }
    }
    declaring
}

fn ends_with_components(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending)
        .is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// The name in a file's `package` line, which is empty for the default package.
fn declared_package(source: &str) -> String {
    let declaration = source
        .lines()
        .find_map(|line| line.trim().strip_prefix("package "))
        .unwrap_or_default();
    let name = declaration.split([';', '/']).next().unwrap_or_default();
    name.trim().replace('`', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_line_is_found() {
        let cases = [
            ("// A cart.\n  package org.shop ; // Ours.\n", "org.shop"),
            ("package org.shop\n", "org.shop"),
            ("class Cart {}\n", ""),
        ];
        for (source, expected) in cases {
            assert_eq!(declared_package(source), expected, "{source}");
        }
    }
}
