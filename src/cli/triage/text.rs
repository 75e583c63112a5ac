//! What `triage` prints as text.

use crate::cli::console::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, painted};
use crate::domain::TestResult;
use crate::domain::text::{clipped, pluralize, printable};
use crate::ops::triage::{Cause, CauseHunk, Findings, Suspect};

/// The text names this many of a group's failing tests.
const TESTS_SHOWN: usize = 3;

/// A failure's message is cut to this width.
const MESSAGE_COLUMNS: usize = 160;

/// The lines under a failure or a suspect start with this.
const INDENT: &str = "     ";

/// Each side of a cause's hunk is cut to this many lines.
const HUNK_LINES_SHOWN: usize = 8;

pub fn lines(findings: &Findings, suspects_shown: usize, has_sought_cause: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for group in &findings.groups {
        lines.extend(failure_lines(&group.failures));
        lines.push(String::new());
        if let Some(cause) = &group.cause {
            lines.extend(cause_lines(cause));
            lines.push(String::new());
        }
        for (place, suspect) in (1..).zip(group.suspects.iter().take(suspects_shown)) {
            lines.extend(suspect_lines(place, suspect));
        }
        if group.suspects.is_empty() {
            lines.push(format!("{INDENT}no suspect was found"));
        }
        for note in &group.notes {
            lines.push(painted(DOUBTFUL, format!("{INDENT}{}", printable(note))));
        }
        lines.push(String::new());
    }
    for test in &findings.flaky {
        lines.push(format!(
            "{} {}: it passed when run again, and is not ranked",
            painted(DOUBTFUL, "flaky"),
            printable(&test.id.0)
        ));
    }
    for note in &findings.notes {
        lines.push(painted(DOUBTFUL, printable(note)));
    }
    lines.push(summary_line(findings, has_sought_cause));
    lines
}

/// Names a group's failing tests, and gives the message of the first.
fn failure_lines(failures: &[TestResult]) -> Vec<String> {
    let mut lines = Vec::new();
    let label = painted(BAD, "FAIL");
    for test in failures.iter().take(TESTS_SHOWN) {
        lines.push(format!("{label} {}", printable(&test.id.0)));
    }
    if failures.len() > TESTS_SHOWN {
        let more = failures.len() - TESTS_SHOWN;
        lines.push(format!(
            "{INDENT}and {more} more with the same likely cause"
        ));
    }
    if let Some(failure) = &failures[0].failure
        && let Some(message) = failure.message.lines().next()
    {
        lines.push(format!("{INDENT}{}", clipped(message, MESSAGE_COLUMNS)));
    }
    lines
}

pub fn cause_lines(cause: &Cause) -> Vec<String> {
    let label = painted(GOOD, "cause");
    let mut lines = vec![format!("{label} {}", cause.cured.in_words("this"))];
    for method in &cause.methods {
        for hunk in &method.hunks {
            let name = painted(BOLD, printable(&method.name));
            let path = printable(&method.path);
            let place = format!("{path}:{}  {}", hunk.first_line(), hunk.origin());
            lines.push(format!("{INDENT}{name}  {}", painted(FAINT, place)));
            lines.extend(hunk_lines(hunk));
        }
    }
    lines
}

fn hunk_lines(hunk: &CauseHunk) -> Vec<String> {
    let mut lines = Vec::new();
    for (sign, style, side) in [('-', BAD, &hunk.old_text), ('+', GOOD, &hunk.new_text)] {
        for code in hunk.unindented(side).iter().take(HUNK_LINES_SHOWN) {
            lines.push(painted(style, format!("{INDENT}{sign} {code}")));
        }
        if side.len() > HUNK_LINES_SHOWN {
            let more = pluralize(side.len() - HUNK_LINES_SHOWN, "more line");
            lines.push(painted(FAINT, format!("{INDENT}{sign} and {more}")));
        }
    }
    lines
}

fn suspect_lines(place: usize, suspect: &Suspect) -> Vec<String> {
    let name = painted(BOLD, printable(&suspect.site.name));
    let path = printable(&suspect.site.path);
    let location = painted(FAINT, format_args!("{path}:{}", suspect.line_to_open()));
    let score = suspect.score;
    let mut lines = vec![format!("{place:>3}. {name}  {location}  {score:.2}")];
    for (index, reason) in suspect.reasons.iter().enumerate() {
        // The first reason of a proven suspect is its proof.
        if index == 0 && suspect.is_proven() {
            lines.push(format!("{INDENT}{}", painted(GOOD, reason)));
        } else {
            lines.push(format!("{INDENT}{reason}"));
        }
    }
    lines
}

fn summary_line(findings: &Findings, has_sought_cause: bool) -> String {
    let failure_count = findings.failures().count();
    if failure_count == 0 && findings.flaky.is_empty() {
        return "No test is failing.".into();
    }
    if failure_count == 0 {
        return "No test fails every time.".into();
    }
    let failures = pluralize(failure_count, "failure");
    let groups = pluralize(findings.groups.len(), "group");
    let mut summary = format!("{failures} in {groups}");
    if let Some(good_commit) = findings.good_commit {
        summary += &format!(", compared with {}", good_commit.short());
        if !has_sought_cause {
            summary += "; --confirm finds the changes that cause it";
        } else if !findings.patch.is_empty() {
            summary += "; --patch prints what would undo the cause";
        }
    }
    painted(FAINT, summary)
}
