//! Words the hook's review of a push: first the facts on record, then the risky commits, and then
//! the one command to run next. A push with nothing to act on gets one line.

use crate::cli::console::{BAD, BOLD, FAINT, painted};
use crate::cli::risk::headline;
use crate::domain::text::{clipped, pluralize, printable};
use crate::ops::hook::{PushReview, UntestedLines};
use crate::ops::risk::{ScoredCommit, awaiting_tests_among, risky_among};
use crate::risk::describe_missing_file;

const ITEMS_SHOWN: usize = 3;
const SUBJECT_COLUMNS: usize = 50;
const NOTHING_HAS_RUN: &str = "no test has run on the pushed tree";

pub fn review_lines(review: &PushReview) -> Vec<String> {
    let mut lines = warning_lines(review);
    let facts = fact_lines(review);
    let risky = risky_among(&review.scored);
    if facts.is_empty() && risky.is_empty() {
        lines.extend(quiet_line(review));
        lines.extend(other_news(review));
        return lines;
    }
    lines.extend(facts);
    if awaits_tests(review) {
        lines.push(NOTHING_HAS_RUN.into());
    }
    lines.extend(risk_lines(review, &risky));
    lines.extend(other_news(review));
    if let Some(command) = next_command(review, &risky) {
        lines.push(painted(BOLD, format_args!("next: {command}")));
    }
    lines.extend(gate_line(review));
    lines
}

/// The part of the review that a check does not repeat.
pub fn lines_beside_a_check(review: &PushReview) -> Vec<String> {
    let mut lines = warning_lines(review);
    lines.extend(missing_file_warnings(review).take(ITEMS_SHOWN));
    lines.extend(other_news(review));
    lines
}

fn warning_lines(review: &PushReview) -> Vec<String> {
    review.warnings.iter().map(|text| printable(text)).collect()
}

fn fact_lines(review: &PushReview) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(tests) = &review.tests
        && let Some(first) = tests.new_failures.first()
    {
        let failures = pluralize(tests.new_failures.len(), "failing test");
        let failures = painted(BAD, format_args!("{failures} on the pushed tree"));
        let ellipsis = if tests.new_failures.len() > 1 {
            ", …"
        } else {
            ""
        };
        lines.push(format!("{failures}: {}{ellipsis}", printable(&first.0)));
    }
    if let Some(crash) = review.crashes.first() {
        lines.push(format!(
            "{} {}",
            painted(BAD, "crash:"),
            printable(&crash.summary())
        ));
    }
    lines.extend(review.untested.as_ref().map(untested_line));
    lines.extend(missing_file_warnings(review).take(ITEMS_SHOWN));
    lines
}

fn awaits_tests(review: &PushReview) -> bool {
    review.is_testable && review.tests.as_ref().is_some_and(|tests| !tests.has_run)
}

/// There is none for a push that brings no commit, or that could not be scored.
fn quiet_line(review: &PushReview) -> Option<String> {
    let mut line = summary(review, "low risk")?;
    if awaits_tests(review) {
        let command = next_command(review, &[])?;
        line += &format!("; {NOTHING_HAS_RUN}; next: {command}");
    } else if let Some(tests) = &review.tests
        && tests.known_failure_count > 0
    {
        let failures = pluralize(tests.known_failure_count, "failing test");
        line += &format!("; {failures} that the base has too");
    } else if review.tests.as_ref().is_some_and(|tests| tests.is_checked) {
        line += "; its tests passed";
    }
    Some(line)
}

fn risk_lines(review: &PushReview, risky: &[&ScoredCommit]) -> Vec<String> {
    let verdict = match risky.len() {
        0 => "low risk".into(),
        count => format!("{count} risky"),
    };
    let mut lines = Vec::from_iter(summary(review, &verdict));
    for commit in risky.iter().take(ITEMS_SHOWN) {
        lines.push(format!(
            "{}  {}: {}",
            headline(commit),
            clipped(&commit.subject, SUBJECT_COLUMNS),
            printable(&commit.reasons[0])
        ));
    }
    lines
}

/// Says how many commits were scored, the verdict on them, and how far to trust it.
fn summary(review: &PushReview, verdict: &str) -> Option<String> {
    let commits = pluralize(review.commit_count, "commit");
    let Some(newest) = review.scored.first() else {
        if !review.is_provisional {
            return None;
        }
        return Some(format!(
            "{commits} not scored in time; indexing goes on in the background"
        ));
    };
    let mut summary = if review.scored.len() < review.commit_count {
        format!("the newest {} of {commits}, {verdict}", review.scored.len())
    } else {
        format!("{commits}, {verdict}")
    };
    if review.is_provisional {
        summary += &painted(FAINT, " (provisional: indexing goes on in the background)");
    } else if newest.assessment.thin_history {
        summary += &painted(FAINT, " (thin history, so scores lean on other projects)");
    }
    Some(summary)
}

/// The tests being generated and the forecast of the build, both of which the user has set up.
fn other_news(review: &PushReview) -> Vec<String> {
    let mut lines = Vec::new();
    if !review.generating.is_empty() {
        lines.push(format!(
            "generating tests for {} in the background; `forewarn risk` will show the result",
            pluralize(review.generating.len(), "commit")
        ));
    }
    if let Some(build) = &review.build {
        let forecast = &build.forecast;
        lines.push(format!(
            "{} ({})",
            forecast.summary(),
            printable(&forecast.reasons[0])
        ));
    }
    lines
}

/// The push goes on, and then the branch may have nothing left that the remote lacks. So the
/// commands name the range.
fn next_command(review: &PushReview, risky: &[&ScoredCommit]) -> Option<String> {
    let range = review.range.as_ref();
    let range =
        range.and_then(|range| Some(format!(" {}..{}", range.base?.short(), range.tip?.short())));
    let range = range.unwrap_or_default();
    let has_failures = review
        .tests
        .as_ref()
        .is_some_and(|tests| !tests.new_failures.is_empty());
    let mut advised = awaiting_tests_among(&review.scored);
    advised.retain(|commit| !review.generating.contains(commit));

    if has_failures || awaits_tests(review) {
        Some(format!("forewarn check{range}"))
    } else if let Some(crash) = review.crashes.first() {
        Some(format!(
            "forewarn generate {} --cached",
            crash.commit.short()
        ))
    } else if let Some(commit) = advised.first() {
        Some(format!("forewarn generate {}", commit.short()))
    } else if review.untested.is_some() {
        Some(format!("forewarn diff{range}"))
    } else {
        Some(format!("git show {}", risky.first()?.id?.short()))
    }
}

fn gate_line(review: &PushReview) -> Option<String> {
    let gate = review.stopped_by?.into_str();
    let stopped = painted(BAD, format_args!("push stopped by hook.gate = \"{gate}\""));
    Some(format!(
        "{stopped}; after review, `forewarn label REV clean` or `git push --no-verify`"
    ))
}

/// One warning for each file that usually changes along with a pushed commit's, and did not.
fn missing_file_warnings(review: &PushReview) -> impl Iterator<Item = String> {
    review.scored.iter().flat_map(|commit| {
        let id = commit.id.map(|id| id.short()).unwrap_or_default();
        commit
            .missing_files
            .iter()
            .map(move |companion| format!("{id} {}", printable(&describe_missing_file(companion))))
    })
}

fn untested_line(untested: &UntestedLines) -> String {
    let mut parts = Vec::new();
    if let Some(first) = &untested.first {
        parts.push(format!(
            "{} of {} untested, from {}:{}",
            untested.count,
            pluralize(untested.executable_count, "changed line"),
            printable(&first.path),
            first.line
        ));
    }
    if untested.unmeasured_files > 0 {
        let files = pluralize(untested.unmeasured_files, "changed file");
        parts.push(format!("{files} unmeasured"));
    }
    parts.join("; ")
}
