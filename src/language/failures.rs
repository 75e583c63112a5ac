//! What a language says about the evidence that a failing test leaves.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

/// The rules for reading the source, the coverage and the trace of a failing test.
pub trait FailureRules: Sync {
    /// Pieces of text that each mark one test in a file. Counting them estimates the size of a
    /// suite without parsing it.
    fn test_markers(&self) -> &'static [&'static str];

    /// The name of a suite without its folders, package or extension.
    fn bare_suite_name<'a>(&self, suite: &'a str) -> &'a str;

    /// The method by which a test tool prints an object.
    fn printing_method(&self) -> &'static str;

    /// Whether a member that starts with this line, without its indentation, serves only its file.
    fn declares_private(&self, _line: &[u8]) -> bool {
        false
    }

    /// The method that runs once for a class, when some test first uses it.
    fn class_initializer(&self) -> Option<&'static str> {
        None
    }

    /// Whether one test file that does not compile keeps all the others from running.
    fn compiles_tests_together(&self) -> bool;

    /// Whether the coverage of a failing test includes the branches that led to the throw.
    fn coverage_sees_path_to_throw(&self) -> bool;

    /// Whether the test runner marks this line of a trace as the one that says what went wrong.
    fn is_cause_in_trace(&self, _line: &str) -> bool {
        false
    }

    /// Whether this line of a trace is a frame of the test framework, which its own report hides.
    fn is_frame_of_runner(&self, _line: &str) -> bool {
        false
    }

    /// The name of the constant or field that a line of source assigns to, if it does.
    ///
    /// By default this finds `name = value`, with any modifiers before the name and an optional
    /// `: type` after it.
    fn assigned_name(&self, line: &[u8]) -> Option<String> {
        static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^[^(={]*?(\w+)\s*(:[^=]+)?=([^=]|$)").expect("the pattern is valid")
        });
        let captures = ASSIGNMENT.captures(line)?;
        Some(captures[1].to_str_lossy().into_owned())
    }
}
