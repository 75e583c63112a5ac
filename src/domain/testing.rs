//! Tests, and what became of them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names a test by its suite, then `::` or `#` and the test, then any parameters in brackets. A
/// suite is a file from the repository's root, or a qualified class: `package.Class#method[1]`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestId(pub String);

impl TestId {
    /// Whether this stands for all the tests in a folder. It is then that folder's path, with a
    /// slash at the end.
    pub fn is_folder(&self) -> bool {
        self.0.ends_with('/') && self.suite() == self.0
    }

    /// Whether `name` is this id, or that of the function, class, file or folder around the test.
    pub fn is_within(&self, name: &str) -> bool {
        match self.0.strip_prefix(name) {
            Some(_) if name.ends_with('/') => true,
            Some(rest) => {
                rest.is_empty() || rest.starts_with("::") || rest.starts_with(['[', '#', '$'])
            }
            None => false,
        }
    }

    /// The id that all parameter sets of the test share.
    pub fn without_parameters(&self) -> &str {
        // A bracket in the suite is part of a path.
        let suite_length = self.suite().len();
        match self.0[suite_length..].find('[') {
            Some(bracket) => &self.0[..suite_length + bracket],
            None => &self.0,
        }
    }

    /// The file or the class that holds the test.
    pub fn suite(&self) -> &str {
        let separators = [self.0.find("::"), self.0.find('#')];
        match separators.into_iter().flatten().min() {
            Some(end) => &self.0[..end],
            None => &self.0,
        }
    }
}

impl fmt::Display for TestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How a test ended. The runners' events and the JSON output spell these in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Fail,
    Skip,
}

/// What became of one test in one run.
#[derive(Debug, Clone, PartialEq)]
pub struct TestResult {
    pub id: TestId,
    pub outcome: Outcome,
    pub seconds: f64,
    /// It failed, and then passed when the runner tried again.
    pub flaky: bool,
    pub failure: Option<Box<Failure>>,
}

/// Why a test failed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Failure {
    pub message: String,
    /// All that the runner printed about the failure, with its stack trace.
    pub trace: String,
    /// The stack frames that lie in the repository's own files, innermost first.
    #[serde(default)]
    pub frames: Vec<Frame>,
}

impl Failure {
    /// Removes the escape codes that a runner adds when it is told always to colour its output.
    pub fn drop_colours(&mut self) {
        for text in [&mut self.message, &mut self.trace] {
            if text.contains('\u{1b}') {
                *text = anstream::adapter::strip_str(text).to_string();
            }
        }
    }
}

/// A line in one of the repository's files.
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
