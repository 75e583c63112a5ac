//! What a finished command left, and ways to read it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::checks::assert_has;
use super::json::JsonExt;

/// The exit status and the output of a finished command.
#[derive(Debug)]
pub struct Output {
    /// This is -1 if a signal ended the command.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Asserts that the status is 0.
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.both_streams());
        self
    }

    /// Asserts the status, and that stderr names the cause.
    #[track_caller]
    pub fn assert_fails(&self, status: i32, cause: &str) {
        assert_eq!(self.status, status, "{}", self.both_streams());
        assert_has(&self.stderr, cause);
    }

    pub fn both_streams(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(json) => json,
            Err(_) => panic!("not JSON: {}", self.both_streams()),
        }
    }

    /// Lists the tests of `forewarn test` as `ID OUTCOME`, in the order in which they ran.
    #[track_caller]
    pub fn outcomes(&self) -> Vec<String> {
        let describe = |test: &Value| format!("{} {}", test["id"].text(), test["outcome"].text());
        self.json()["tests"].items().iter().map(describe).collect()
    }

    #[track_caller]
    pub fn sorted_outcomes(&self) -> Vec<String> {
        let mut outcomes = self.outcomes();
        outcomes.sort();
        outcomes
    }

    /// Sums up `forewarn generate` as its verdict and the names of the kept tests, with `!` before
    /// those that fail. It also asserts that only a defect gives the status 1.
    #[track_caller]
    pub fn generated(&self) -> String {
        let report = self.json();
        assert_eq!(self.status, i32::from(report["verdict"] == "defect"));
        let mut summary = report["verdict"].text().to_owned();
        for test in report["tests"].items() {
            summary.push(' ');
            if test["fails"] == true {
                summary.push('!');
            }
            summary.push_str(test_name(test["id"].text()));
        }
        summary
    }
}

/// Drops the file or the class from the id of a test.
pub fn test_name(id: &str) -> &str {
    id.rsplit([':', '#']).next().unwrap()
}

/// Lists the names of the tests in the JSON of `forewarn test` or `forewarn order tests`.
#[track_caller]
pub fn test_names(report: &Value) -> Vec<String> {
    let ids = report["tests"].texts_of("id").into_iter();
    ids.map(|id| test_name(id).to_owned()).collect()
}

/// Returns the names of a report's tests, in no order.
pub fn name_set(report: &Value) -> BTreeSet<String> {
    test_names(report).into_iter().collect()
}

/// Asserts that the report has exactly these tests, whose names are separated by spaces.
#[track_caller]
pub fn assert_tests(report: &Value, expected: &str) {
    let expected: BTreeSet<_> = expected.split_whitespace().map(String::from).collect();
    assert_eq!(name_set(report), expected, "{report:#}");
}

/// The cells of one row, by the name of their column.
pub type CsvRow = BTreeMap<String, String>;

pub fn csv_rows(text: &str) -> Vec<CsvRow> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}
