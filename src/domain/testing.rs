//! Tests, and what became of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Coverage, Footprint, merge_coverage};

/// Pytest's node id from the repository root, or `package.Class#method`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestId(pub String);

impl TestId {
    /// A Python file, or the class in a Java file.
    pub fn of_file(path: &str) -> Self {
        let class = || {
            let below_root = path
                .rsplit_once("/java/")
                .map_or(super::text::file_name(path), |(_, rest)| rest);
            below_root.trim_end_matches(".java").replace('/', ".")
        };
        Self(if path.ends_with(".java") {
            class()
        } else {
            path.into()
        })
    }

    pub fn is_python(&self) -> bool {
        self.suite().ends_with(".py")
    }

    /// Whether `name` is this id, or that of the function, class or file around the test.
    pub fn is_within(&self, name: &str) -> bool {
        match self.0.strip_prefix(name) {
            Some(rest) => {
                rest.is_empty() || rest.starts_with("::") || rest.starts_with(['[', '#', '$'])
            }
            None => false,
        }
    }

    /// The id that all parameter sets of the test share.
    pub fn without_parameters(&self) -> &str {
        let suite = self.suite().len();
        self.0[suite..]
            .find('[')
            .map_or(&self.0, |at| &self.0[..suite + at])
    }

    /// The Python file, or the Java class.
    pub fn suite(&self) -> &str {
        let end = [self.0.find("::"), self.0.find('#')]
            .into_iter()
            .flatten()
            .min();
        &self.0[..end.unwrap_or(self.0.len())]
    }
}

impl fmt::Display for TestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Fail,
    Skip,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TestResult {
    pub id: TestId,
    pub outcome: Outcome,
    pub seconds: f64,
    /// It failed, and then passed when the runner tried again.
    pub flaky: bool,
    pub failure: Option<Box<Failure>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Failure {
    pub message: String,
    pub trace: String,
    /// Those in the repository's own files, innermost first.
    #[serde(default)]
    pub frames: Vec<Frame>,
}

impl Failure {
    /// A runner that is told to always colour its output colours these too.
    pub fn drop_colours(&mut self) {
        for text in [&mut self.message, &mut self.trace]
            .into_iter()
            .filter(|text| text.contains('\u{1b}'))
        {
            *text = anstream::adapter::strip_str(text).to_string();
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
pub struct Frame {
    pub path: String,
    pub line: u32,
}

impl TestResult {
    pub fn new(id: TestId, outcome: Outcome, seconds: f64) -> Self {
        Self {
            id,
            outcome,
            seconds,
            flaky: false,
            failure: None,
        }
    }

    pub fn failed(id: TestId, seconds: f64, failure: Failure) -> Self {
        Self {
            failure: Some(Box::new(failure)),
            ..Self::new(id, Outcome::Fail, seconds)
        }
    }

    pub fn is_failure(&self) -> bool {
        self.outcome == Outcome::Fail
    }
}

/// All that one run of tests showed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Observations {
    /// In the order run.
    pub results: Vec<TestResult>,
    pub coverage: Coverage,
    pub footprints: BTreeMap<TestId, Footprint>,
    /// What ran outside any test, such as on import.
    pub outside_tests: Footprint,
}

impl Observations {
    /// Takes in another report or shard of the same run.
    pub fn add(&mut self, mut other: Self) {
        if self.results.is_empty() {
            // A large report is not copied.
            std::mem::swap(&mut self.results, &mut other.results);
        }
        self.results.extend(other.results);
        merge_coverage(&mut self.coverage, other.coverage);
        other
            .footprints
            .into_iter()
            .for_each(|(id, footprint)| self.footprints.entry(id).or_default().add(&footprint));
        self.outside_tests.add(&other.outside_tests);
    }

    /// Adds what an older run of the same code knows of tests that this one left out.
    pub fn fill_from(&mut self, older: Self) {
        let known: BTreeSet<_> = self
            .results
            .iter()
            .map(|result| result.id.clone())
            .collect();
        self.results.extend(
            older
                .results
                .into_iter()
                .filter(|result| !known.contains(&result.id)),
        );
        for (id, footprint) in older.footprints {
            self.footprints.entry(id).or_insert(footprint);
        }
        merge_coverage(&mut self.coverage, older.coverage);
        self.outside_tests.add(&older.outside_tests);
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.results
            .iter()
            .filter(|result| result.outcome == outcome)
            .count()
    }

    /// `12 passed, 1 failed`.
    pub fn tally(&self) -> String {
        let counts = [
            (Outcome::Pass, "passed"),
            (Outcome::Fail, "failed"),
            (Outcome::Skip, "skipped"),
        ];
        let counts = counts.map(|(outcome, word)| (self.count(outcome), word));
        let said: Vec<_> = counts
            .iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, word)| format!("{n} {word}"))
            .collect();
        if said.is_empty() {
            "no tests".into()
        } else {
            said.join(", ")
        }
    }
}
