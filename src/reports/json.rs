//! Reads coverage.py's JSON report, and names the other kinds of JSON that people try to import.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;

use serde::Deserialize;
use serde_json::{Deserializer, Value};

use super::content::LineReport;
use super::kind::KNOWN_KINDS_HINT;
use super::line_records::LineRecords;
use crate::domain::{Context, Error, Result};

/// A field that only one tool's JSON has, and what such a file is.
const OTHER_KINDS: [(&str, &str); 6] = [
    ("statementMap", "Istanbul's coverage; import its lcov.info"),
    ("testResults", "Jest's results; import its JUnit XML"),
    ("Action", "the output of `go test -json`; import JUnit XML"),
    ("exitcode", "a test run's results; import its JUnit XML"),
    ("runs", "SARIF, which holds no tests or coverage"),
    ("message", "a service's error message, not its data"),
];

#[derive(Deserialize)]
struct CoverageJson {
    files: BTreeMap<String, FileJson>,
}

#[derive(Deserialize)]
struct FileJson {
    executed_lines: BTreeSet<u32>,
    missing_lines: Vec<u32>,
    #[serde(default)]
    excluded_lines: BTreeSet<u32>,
    /// Each branch is a line, and where it goes to.
    #[serde(default)]
    executed_branches: Vec<(u32, i64)>,
    #[serde(default)]
    missing_branches: Vec<(u32, i64)>,
}

pub(super) fn read(text: impl BufRead) -> Result<LineReport> {
    let mut values = Deserializer::from_reader(text);
    let json = Value::deserialize(&mut values).or_input("is not JSON")?;
    if json.pointer("/meta/version").is_none() || json.get("files").is_none() {
        return Err(Error::input(format!("is {}", kind_of(&json))).hint(KNOWN_KINDS_HINT));
    }
    values.end().or_input("is damaged")?;
    let coverage = CoverageJson::deserialize(json).or_input("is damaged")?;
    let mut report = LineReport::default();
    for (path, file) in coverage.files {
        file.records().add_to(&mut report, &path, "");
    }
    Ok(report)
}

fn kind_of(json: &Value) -> &'static str {
    let first_entry = json.as_object().and_then(|fields| fields.values().next());
    for (field, kind) in OTHER_KINDS {
        if json.get(field).is_some() || first_entry.is_some_and(|it| it.get(field).is_some()) {
            return kind;
        }
    }
    "JSON that holds neither coverage nor CI builds"
}

impl FileJson {
    fn records(&self) -> LineRecords {
        let mut records = LineRecords::default();
        for &line in self.executed_lines.difference(&self.excluded_lines) {
            records.add_line(line, true);
        }
        for &line in &self.missing_lines {
            records.add_line(line, false);
        }
        for (line, _) in self.executed_branches.iter().chain(&self.missing_branches) {
            records.branches.entry(*line).or_default().total += 1;
        }
        for (line, _) in &self.executed_branches {
            records.branches.entry(*line).or_default().taken += 1;
        }
        records
    }
}
