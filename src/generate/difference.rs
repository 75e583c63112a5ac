//! Words the failure of a generated test as a difference between the old and the new behaviour.

use super::ranking::severity_of;
use crate::domain::text::clipped;
use crate::domain::{BehaviourDifference, Failure};
use crate::language::generation::amplifier::{Behaviour, Finding};
use crate::language::generation::{FailedStatement, GenerationRules, TestFile};

const SHOWN_COLUMNS: usize = 300;

/// `file` is the test file as it was when it ran, since the failure counts its lines.
pub(super) fn describe_difference(
    rules: &dyn GenerationRules,
    file: &TestFile,
    failure: &Failure,
) -> BehaviourDifference {
    let mut message_lines = failure.message.lines().map(str::trim);
    let new = message_lines
        .find(|line| !line.is_empty())
        .unwrap_or("the test fails");
    BehaviourDifference {
        old: clipped(&old_behaviour(rules, file, failure), SHOWN_COLUMNS),
        new: clipped(new, SHOWN_COLUMNS),
        ..BehaviourDifference::default()
    }
}

/// Words what an amplifier found. `rank` is its place among the findings.
pub fn describe_finding(finding: &Finding, rank: usize) -> BehaviourDifference {
    let old = match &finding.old {
        Some(old) => in_words(old),
        None => "the code is new".into(),
    };
    BehaviourDifference {
        old,
        new: in_words(&finding.new),
        severity: severity_of(finding),
        steps: finding.statements.clone(),
        method: finding.method.clone(),
        rank,
    }
}

fn in_words(behaviour: &Behaviour) -> String {
    let words = match behaviour {
        Behaviour::Literal { text } => format!("gives {text}"),
        Behaviour::Object { text } => format!("gives an object of type {text}"),
        Behaviour::Error { text, message } if message.is_empty() => format!("raises {text}"),
        Behaviour::Error { text, message } => format!("raises {text}: {message}"),
        Behaviour::Hang => "does not end".into(),
        Behaviour::Other => "gives another value".into(),
    };
    clipped(&words, SHOWN_COLUMNS)
}

/// What held on the parent is whatever the failing statement of the test expects.
fn old_behaviour(rules: &dyn GenerationRules, file: &TestFile, failure: &Failure) -> String {
    let lines: Vec<&str> = file.source.lines().map(str::trim).collect();
    let frame_in_test = failure.frames.iter().find(|frame| frame.path == file.path);
    let Some(statement) = frame_in_test.and_then(|frame| FailedStatement::at(&lines, frame.line))
    else {
        return "the test passed".into();
    };
    match rules.quote_expectation(&statement) {
        Some(expectation) => expectation,
        None => format!("{} ran through", statement.line.trim_end_matches(';')),
    }
}
