//! All that is known of a red run, in terms of methods. This is what the techniques rank.

use std::collections::BTreeMap;

use crate::domain::{ExecutedLines, LineSet};

/// A method's index in [`Case::methods`].
pub type MethodIndex = usize;

/// The lines that one test ran in each method.
pub type LinesByMethod = BTreeMap<MethodIndex, ExecutedLines>;

/// The methods that may be at fault, and what each test ran of them.
#[derive(Default)]
pub struct Case {
    pub methods: Vec<Method>,
    pub failing: Vec<FailingTest>,
    pub passing: Vec<LinesByMethod>,
    /// How many passing tests have each word in their names.
    pub passing_tests_by_word: BTreeMap<String, usize>,
    /// The lines that passing tests gained or lost since the good commit, if any ran on both.
    pub lines_moved_for_passing_tests: Option<BTreeMap<MethodIndex, LineSet>>,
}

/// A piece of code that can be a suspect. The lines of a class or file that lie outside its methods
/// count as one more method.
#[derive(Default, Clone)]
pub struct Method {
    /// Its name without its class or parameters.
    pub name: String,
    /// The name of its class, or else of its file.
    pub owner: String,
    /// Whether it lies in test code.
    pub is_test: bool,
    /// The lines that were added or rewritten since the good commit. A deletion is marked by the
    /// line after it.
    pub changed: LineSet,
    /// The lines that ran on import, and so on behalf of every test.
    pub run_on_import: LineSet,
}

/// What a failing test ran, now and when it still passed.
#[derive(Default, Clone)]
pub struct FailingTest {
    /// Its suite and name, without package, folder or parameters.
    pub name: String,
    pub ran: LinesByMethod,
    /// What it ran on the good commit, by today's line numbers and without the lines that changed.
    pub ran_on_good_commit: Option<LinesByMethod>,
    /// Its stack trace, innermost frame first.
    pub trace: Vec<MethodFrame>,
}

/// One frame of a stack trace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MethodFrame {
    pub method: MethodIndex,
    pub line: Option<u32>,
}

impl Case {
    /// The frames of the test's trace that lie outside test code, innermost first.
    pub fn production_frames(&self, test: &FailingTest) -> impl Iterator<Item = MethodFrame> {
        let frames = test.trace.iter().copied();
        frames.filter(|frame| !self.methods[frame.method].is_test)
    }
}

/// Builds what a test ran from each method's index and lines.
#[cfg(test)]
pub fn lines_by_method(methods: &[(MethodIndex, &[u32])]) -> LinesByMethod {
    let mut ran = LinesByMethod::new();
    for &(method, lines) in methods {
        ran.entry(method).or_default().lines = lines.iter().copied().collect();
    }
    ran
}
