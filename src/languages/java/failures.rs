//! How to read the evidence that a failing Java test leaves.

use crate::language::failures::FailureRules;

/// These stand between a build and a test. JUnit walks its tests with a list's `forEach`.
const RUNNER_PACKAGES: [&str; 13] = [
    "org.junit.",
    "junit.framework.",
    "org.testng.",
    "org.apache.maven.surefire.",
    "org.gradle.",
    "worker.org.gradle.",
    "forewarn.",
    "java.lang.reflect.",
    "jdk.internal.reflect.",
    "jdk.proxy",
    "sun.reflect.",
    "java.util.stream.",
    "java.util.ArrayList.forEach",
];

/// The rules for JUnit tests that were measured by JaCoCo.
pub struct JavaFailures;

impl FailureRules for JavaFailures {
    fn test_markers(&self) -> &'static [&'static str] {
        &["@Test", "@ParameterizedTest"]
    }

    fn bare_suite_name<'a>(&self, suite: &'a str) -> &'a str {
        suite.rsplit('.').next().unwrap_or(suite)
    }

    fn printing_method(&self) -> &'static str {
        "toString"
    }

    fn declares_private(&self, line: &[u8]) -> bool {
        line.starts_with(b"private ")
    }

    fn class_initializer(&self) -> Option<&'static str> {
        Some("<clinit>")
    }

    fn compiles_tests_together(&self) -> bool {
        true
    }

    /// JaCoCo marks a block of code when the block ends. A throw leaves the block early, so JaCoCo
    /// misses the lines since the last branch, and the branches that led there.
    fn coverage_sees_path_to_throw(&self) -> bool {
        false
    }

    fn is_frame_of_runner(&self, line: &str) -> bool {
        let Some(frame) = line.strip_prefix("\tat ") else {
            return false;
        };
        // A frame may start with its module, as in `java.base/`.
        let method = frame.split('(').next().unwrap_or_default();
        let method = method.rsplit('/').next().unwrap_or_default();
        RUNNER_PACKAGES.iter().any(|name| method.starts_with(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_a_field_is_found_after_its_modifiers() {
        let cases = [
            ("    private static final int LIMIT = 3;", Some("LIMIT")),
            ("    List<String> names =", Some("names")),
            ("    if (size == 3) {", None),
        ];
        for (line, expected) in cases {
            let name = JavaFailures.assigned_name(line.as_bytes());
            assert_eq!(name.as_deref(), expected, "{line}");
        }
    }
}
