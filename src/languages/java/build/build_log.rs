//! Reads what the logs of Maven and Gradle say of a run.

use std::sync::LazyLock;

use regex::Regex;

/// How a build went, from the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoggedOutcome {
    Passed,
    TestsFailed,
    /// A test JVM ended before its tests did.
    JvmDied,
    /// Something other than tests failed.
    Broken,
}

/// Surefire only logs these once it is told to ignore failures, and old versions then succeed.
static SUREFIRE_CRASH: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?m)^(\S*\s?\[ERROR\].*)?(The forked VM terminated|Error occurred in starting fork",
        r"|There was an error in the forked process|There was a timeout)",
    ))
});
static SUREFIRE_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?m)^\S*\s?\[ERROR\] (.*There are test failures|.*failOnFlakeCount is set",
        r"|Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(, Flakes: \d+)?\s*$)",
    ))
});
static FAILED_GOAL: LazyLock<Regex> =
    LazyLock::new(|| compile(r"(?m)^\S*\s?\[ERROR\] Failed to execute goal (.*)"));
/// Captures the paragraph in which Gradle gives the cause of one failure.
static GRADLE_CAUSE: LazyLock<Regex> =
    LazyLock::new(|| compile(r"(?ms)^\* What went wrong:$(.*?)(^\* |\z)"));

pub fn of_maven(log: &str, has_succeeded: bool) -> LoggedOutcome {
    let mut outcome = LoggedOutcome::Passed;
    if SUREFIRE_CRASH.is_match(log) {
        outcome = LoggedOutcome::JvmDied;
    } else if SUREFIRE_FAILURE.is_match(log) {
        outcome = LoggedOutcome::TestsFailed;
    }
    let mut has_failed_goal = false;
    for failure in FAILED_GOAL.captures_iter(log) {
        has_failed_goal = true;
        let text = &failure[1];
        let runs_tests = text.contains("surefire-plugin") || text.contains("failsafe-plugin");
        if !runs_tests || outcome == LoggedOutcome::Passed {
            return LoggedOutcome::Broken;
        }
    }
    if !has_succeeded && !has_failed_goal {
        return LoggedOutcome::Broken;
    }
    outcome
}

pub fn of_gradle(log: &str, has_succeeded: bool) -> LoggedOutcome {
    if has_succeeded {
        // A build can be set to ignore its failing tests.
        if log.contains("There were failing tests") {
            return LoggedOutcome::TestsFailed;
        }
        return LoggedOutcome::Passed;
    }
    let outcomes = GRADLE_CAUSE.captures_iter(log).map(|cause| {
        if cause[1].contains("There were failing tests") {
            LoggedOutcome::TestsFailed
        } else if cause[1].contains("Test Executor") || cause[1].contains("Test process") {
            LoggedOutcome::JvmDied
        } else {
            LoggedOutcome::Broken
        }
    });
    outcomes.max().unwrap_or(LoggedOutcome::Broken)
}

/// A build that we end early has not summed up its failures yet, but has logged these.
pub fn has_compiler_error(log: &str) -> bool {
    log.lines().any(|line| {
        let is_failed_task = line.starts_with("> Task ") && line.ends_with(" FAILED");
        line.contains("[ERROR] COMPILATION ERROR") || (is_failed_task && line.contains(":compile"))
    })
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::LoggedOutcome::{Broken, JvmDied, Passed, TestsFailed};
    use super::*;

    #[test]
    fn mavens_log_counts_even_when_its_status_is_zero() {
        let goal = "[ERROR] Failed to execute goal org.apache.maven.plugins:maven";
        let no_tests = format!("{goal}-surefire-plugin:3:test: No tests were executed!");
        let compiler = format!("{goal}-compiler-plugin:3:compile: Compilation failure");
        let summary = "Tests run: 2, Failures: 1, Errors: 0, Skipped: 0";
        let cases = [
            ("[INFO] BUILD SUCCESS".to_owned(), Passed),
            (format!("[ERROR] {summary}\n"), TestsFailed),
            (format!("[ERROR] {summary}, Time elapsed: 1 s"), Passed),
            ("[ERROR] See\nThe forked VM terminated".into(), JvmDied),
            (no_tests, Broken),
            (format!("[ERROR] {summary}\n{compiler}"), Broken),
        ];
        for (log, expected) in cases {
            assert_eq!(of_maven(&log, true), expected, "{log}");
        }
        assert_eq!(of_maven("", false), Broken);
    }

    #[test]
    fn the_worst_of_gradles_causes_stands() {
        let tests = "* What went wrong:\n> There were failing tests.\n\n* Try:\n";
        let compiler = "* What went wrong:\n> Compilation failed\n\n* Try:\n";
        assert_eq!(of_gradle(tests, false), TestsFailed);
        assert_eq!(of_gradle(&format!("{tests}{compiler}"), false), Broken);
        assert_eq!(of_gradle("", false), Broken);
    }
}
