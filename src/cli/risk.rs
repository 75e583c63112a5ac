//! The `risk` command, which prints the scores of commits or of uncommitted work.

use serde::Serialize;

use super::args;
use super::console::{BOLD, Console, FAINT, level_style, painted};
use crate::domain::text::{percent, printable};
use crate::domain::{GenerationVerdict, Job, Result};
use crate::git::Uncommitted;
use crate::ops::risk::ScoredCommit;
use crate::ops::{self, Workspace};
use crate::risk::THIN_HISTORY_NOTE;

/// The lines below a commit are indented to start under its subject.
const DETAIL_INDENT: usize = 22;

#[derive(Serialize)]
struct RiskJson {
    commits: Vec<ScoredCommitJson>,
    notes: Vec<&'static str>,
}

/// A scored commit, as `risk` and the hook print it in JSON.
#[derive(Serialize)]
pub(super) struct ScoredCommitJson {
    commit: Option<String>,
    subject: String,
    probability: f32,
    level: &'static str,
    advice: &'static str,
    reasons: Vec<String>,
    label: Option<&'static str>,
    thin_history: bool,
    result: &'static str,
    prediction: &'static str,
    test_result: Option<&'static str>,
}

impl From<&ScoredCommit> for ScoredCommitJson {
    fn from(scored: &ScoredCommit) -> Self {
        Self {
            commit: scored.id.map(|id| id.to_string()),
            subject: scored.subject.clone(),
            probability: scored.assessment.probability,
            level: scored.assessment.level.into_str(),
            advice: scored.assessment.advice.into_str(),
            reasons: scored.remarks(),
            label: scored.label.map(|label| label.into_str()),
            thin_history: scored.assessment.thin_history,
            result: scored.result().into_str(),
            prediction: scored.prediction().into_str(),
            test_result: scored.generation_verdict.map(|verdict| verdict.into_str()),
        }
    }
}

pub fn run(mut workspace: Workspace, arguments: &args::Risk, console: &mut Console) -> Result<()> {
    workspace.scoring_is_overridden = arguments.predicting.apply(&mut workspace.config);
    let commits = console.with_progress(|job| score(&workspace, arguments, job))?;
    let note = note(&commits, arguments);
    let json = RiskJson {
        commits: commits.iter().map(ScoredCommitJson::from).collect(),
        notes: Vec::from_iter(note),
    };
    console.result(&json, || text(&commits, note))
}

fn score(workspace: &Workspace, arguments: &args::Risk, job: &Job) -> Result<Vec<ScoredCommit>> {
    ops::selector::train(workspace, job)?;
    if !arguments.worktree && !arguments.staged {
        let revisions = arguments.revisions.as_deref();
        return ops::risk::of_revisions(workspace, revisions, arguments.limit, job);
    }
    let mut scored = Vec::new();
    if arguments.worktree {
        scored.extend(ops::risk::of_uncommitted(
            workspace,
            Uncommitted::WorkTree,
            job,
        )?);
    }
    if arguments.staged {
        scored.extend(ops::risk::of_uncommitted(
            workspace,
            Uncommitted::Staged,
            job,
        )?);
    }
    Ok(scored)
}

/// Says why nothing was scored, or that the scores rest on little history.
fn note(commits: &[ScoredCommit], arguments: &args::Risk) -> Option<&'static str> {
    match commits.first() {
        Some(newest) if newest.assessment.thin_history => Some(THIN_HISTORY_NOTE),
        Some(_) => None,
        None if arguments.worktree => Some("no uncommitted changes"),
        None if arguments.staged => Some("nothing is staged"),
        None => Some("no commits to score"),
    }
}

fn text(commits: &[ScoredCommit], note: Option<&str>) -> Vec<String> {
    let indent = " ".repeat(DETAIL_INDENT);
    let mut lines = Vec::new();
    for commit in commits {
        lines.push(format!(
            "{}  {}",
            headline(commit),
            printable(&commit.subject)
        ));
        for remark in commit.remarks() {
            lines.push(format!("{indent}{}", painted(FAINT, printable(&remark))));
        }
        if let Some(summary) = summary_line(commit) {
            lines.push(format!("{indent}{summary}"));
        }
    }
    if let Some(note) = note {
        lines.push(painted(FAINT, note));
    }
    lines
}

/// The line is shown if tests were advised or generated, and is bold if there is something to do.
fn summary_line(commit: &ScoredCommit) -> Option<String> {
    let found = format!("tests: {}", commit.generation_summary());
    match commit.generation_verdict {
        Some(GenerationVerdict::Defect) => Some(painted(BOLD, found)),
        Some(GenerationVerdict::NoDefectFound | GenerationVerdict::Inconclusive) => Some(found),
        None if commit.assessment.advises_tests() => {
            let subject = commit.id.map_or("--worktree".into(), |id| id.short());
            let advice = format!("advice: generate tests, with `forewarn generate {subject}`");
            Some(painted(BOLD, advice))
        }
        None => None,
    }
}

/// The commit's id, level and probability, which always take 20 columns.
pub(super) fn headline(scored: &ScoredCommit) -> String {
    let id = match scored.id {
        Some(id) => id.short(),
        None => "-".into(),
    };
    let level = scored.assessment.level;
    let probability = percent(scored.assessment.probability.into());
    let risk = format!("{:<6} {probability:>3}", level.into_str());
    format!("{id:<8}  {}", painted(level_style(level), risk))
}
