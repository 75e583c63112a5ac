//! Words the hook's review of a push. A push with no risky commit gets as few lines as can be.

use crate::cli::console::{BAD, BOLD, FAINT, painted};
use crate::cli::risk::headline;
use crate::domain::text::{clipped, pluralize, printable};
use crate::domain::{RiskLevel, TestId};
use crate::ops::hook::{PushReview, UntestedLines, awaits_generated_tests};
use crate::ops::risk::ScoredCommit;
use crate::risk::{THIN_HISTORY_NOTE, describe_missing_file};

const COMMITS_SHOWN: usize = 3;
const SUBJECT_COLUMNS: usize = 60;

pub fn review_lines(review: &PushReview) -> Vec<String> {
    let mut lines: Vec<_> = review.warnings.iter().map(|text| printable(text)).collect();
    let has_scores = review.is_provisional || !review.scored.is_empty();
    if has_scores {
        lines.extend(score_lines(review));
    }
    lines
}

fn score_lines(review: &PushReview) -> Vec<String> {
    if review.scored.is_empty() {
        let commits = pluralize(review.commit_count, "commit");
        return vec![format!(
            "{commits} not scored in time; indexing goes on in the background"
        )];
    }
    let risky = risky_commits(review);
    let mut lines = if risky.is_empty() {
        vec![low_risk_line(review)]
    } else {
        risky_lines(review, &risky)
    };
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
    if let Some(untested) = &review.untested {
        lines.push(untested_line(untested));
    }
    if let Some(gate) = review.stopped_by {
        let stopped = painted(
            BAD,
            format_args!("push stopped by hook.gate = \"{}\"", gate.into_str()),
        );
        lines.push(format!(
            "{stopped}; after review, `forewarn label REV clean` or `git push --no-verify`"
        ));
    }
    lines
}

/// The commits above low risk, the riskiest first.
fn risky_commits(review: &PushReview) -> Vec<&ScoredCommit> {
    let mut risky: Vec<_> = review
        .scored
        .iter()
        .filter(|commit| commit.assessment.level > RiskLevel::Low)
        .collect();
    risky.sort_by(|first, second| {
        let by_level = second.assessment.level.cmp(&first.assessment.level);
        by_level.then(
            second
                .assessment
                .probability
                .total_cmp(&first.assessment.probability),
        )
    });
    risky
}

fn low_risk_line(review: &PushReview) -> String {
    let mut parts = vec![summary(review, "low risk; no need to generate tests")];
    parts.extend(missing_file_warnings(review).take(1));
    parts.extend(run_first_text(&review.tests_to_run_first));
    parts.join("; ")
}

fn risky_lines(review: &PushReview, risky: &[&ScoredCommit]) -> Vec<String> {
    let mut lines = vec![summary(review, &format!("{} risky", risky.len()))];
    for commit in risky.iter().take(COMMITS_SHOWN) {
        lines.push(format!(
            "{}  {}",
            headline(commit),
            clipped(&commit.subject, SUBJECT_COLUMNS)
        ));
        lines.push(format!("  {}", printable(&commit.reasons.join("; "))));
    }
    lines.extend(missing_file_warnings(review).take(COMMITS_SHOWN));
    lines.push(advice_line(risky));
    lines.extend(run_first_text(&review.tests_to_run_first));
    lines
}

/// Says how many commits were scored, the verdict on them, and how far to trust it.
fn summary(review: &PushReview, verdict: &str) -> String {
    let commits = pluralize(review.commit_count, "commit");
    let mut summary = if review.scored.len() < review.commit_count {
        format!("the newest {} of {commits}, {verdict}", review.scored.len())
    } else {
        format!("{commits}, {verdict}")
    };
    if review.is_provisional {
        summary += &painted(FAINT, " (provisional: indexing goes on in the background)");
    } else if review.scored[0].assessment.thin_history {
        summary += &painted(FAINT, format_args!(" ({THIN_HISTORY_NOTE})"));
    }
    summary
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

fn run_first_text(tests: &[TestId]) -> Option<String> {
    if tests.is_empty() {
        return None;
    }
    let names: Vec<_> = tests.iter().map(|test| printable(&test.0)).collect();
    Some(format!("run first: {}", names.join(", ")))
}

fn advice_line(risky: &[&ScoredCommit]) -> String {
    let mut ids: Vec<String> = risky
        .iter()
        .filter(|commit| awaits_generated_tests(commit))
        .filter_map(|commit| Some(commit.id?.short()))
        .collect();
    if ids.is_empty() {
        return "advice: skip test generation; a second look should do".into();
    }
    let unnamed_count = ids.len().saturating_sub(COMMITS_SHOWN);
    ids.truncate(COMMITS_SHOWN);
    let mut advice = format!("advice: generate tests for {}", ids.join(", "));
    if unnamed_count > 0 {
        advice += &format!(" and {unnamed_count} more");
    }
    painted(BOLD, advice)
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
        parts.push(format!(
            "{} unmeasured",
            pluralize(untested.unmeasured_files, "changed file")
        ));
    }
    format!("{}; see `forewarn diff`", parts.join("; "))
}
