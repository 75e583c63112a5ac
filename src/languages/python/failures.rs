//! How to read the evidence that a failing Python test leaves.

use crate::language::failures::FailureRules;

/// Parts of the paths of the files that only start the tests.
const RUNNER_FILES: [&str; 5] = ["/_pytest/", "/pytest/", "/pluggy/", "runpy", "/forewarn_"];

/// The rules for tests that were run by pytest.
pub struct PythonFailures;

impl FailureRules for PythonFailures {
    fn test_markers(&self) -> &'static [&'static str] {
        &["def test"]
    }

    fn bare_suite_name<'a>(&self, suite: &'a str) -> &'a str {
        let module = suite.trim_end_matches(".py");
        module.rsplit(['/', '.']).next().unwrap_or(module)
    }

    fn printing_method(&self) -> &'static str {
        "__repr__"
    }

    fn compiles_tests_together(&self) -> bool {
        false
    }

    /// Python reports each line as it starts, so a throw hides nothing.
    fn coverage_sees_path_to_throw(&self) -> bool {
        true
    }

    /// Pytest puts an `E` before the lines that give the exception.
    fn is_cause_in_trace(&self, line: &str) -> bool {
        line.starts_with("E ")
    }

    /// Pytest leaves its own frames out of a traceback, but Python's dump of a hung test has them.
    fn is_frame_of_runner(&self, line: &str) -> bool {
        let is_frame = line.starts_with("  File \"");
        let is_runners = RUNNER_FILES.iter().any(|part| line.contains(part));
        (is_frame && is_runners) || line.starts_with("Current thread 0x")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_a_constant_is_found_before_its_type() {
        let cases = [
            ("LIMIT = 3", Some("LIMIT")),
            ("    rates: dict[str, int] = {", Some("rates")),
            ("register(limit=3)", None),
        ];
        for (line, expected) in cases {
            let name = PythonFailures.assigned_name(line.as_bytes());
            assert_eq!(name.as_deref(), expected, "{line}");
        }
    }
}
