//! `risk`.

use serde::Serialize;

use super::args;
use super::console::{BOLD, Console, FAINT, level_style, painted};
use crate::domain::text::{percent, printable};
use crate::domain::{Advice, CommitLabel, GenerationVerdict, Result};
use crate::git::Uncommitted;
use crate::ops::risk::Scored;
use crate::ops::{self, Workspace};
use crate::risk::THIN_HISTORY;

#[derive(Serialize)]
struct Report {
    commits: Vec<Row>,
    notes: Vec<&'static str>,
}

#[derive(Serialize)]
pub(super) struct Row {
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
    test_result: Option<GenerationVerdict>,
}

impl From<&Scored> for Row {
    fn from(scored: &Scored) -> Self {
        Self {
            commit: scored.id.map(|id| id.to_string()),
            subject: scored.subject.clone(),
            probability: scored.assessment.probability,
            level: scored.assessment.level.into_str(),
            advice: scored.assessment.advice.into_str(),
            reasons: scored.remarks(),
            label: scored.label.map(CommitLabel::into_str),
            thin_history: scored.assessment.thin_history,
            result: scored.result().into_str(),
            prediction: scored.prediction().into_str(),
            test_result: scored.finding,
        }
    }
}

pub fn run(mut workspace: Workspace, arguments: &args::Risk, console: &mut Console) -> Result<()> {
    workspace.scoring_is_overridden = arguments.predicting.apply(&mut workspace.config);
    let workspace = &workspace;
    let uncommitted = [
        (arguments.worktree, Uncommitted::WorkTree),
        (arguments.staged, Uncommitted::Staged),
    ];
    let wanted: Vec<_> = uncommitted
        .into_iter()
        .filter_map(|(asked, what)| asked.then_some(what))
        .collect();
    let scored = console.with_progress(|job| {
        ops::selector::train(workspace, job)?;
        if wanted.is_empty() {
            return ops::risk::of_revisions(
                workspace,
                arguments.revisions.as_deref(),
                arguments.limit,
                job,
            );
        }
        wanted
            .iter()
            .filter_map(|what| ops::risk::of_uncommitted(workspace, *what, job).transpose())
            .collect()
    })?;
    let note = match (&scored[..], &wanted[..]) {
        ([], []) => Some("no commits to score"),
        ([], [Uncommitted::Staged]) => Some("nothing is staged"),
        ([], _) => Some("no uncommitted changes"),
        ([newest, ..], _) => newest.assessment.thin_history.then_some(THIN_HISTORY),
    };
    let report = Report {
        commits: scored.iter().map(Row::from).collect(),
        notes: note.into_iter().collect(),
    };
    console.result(&report, || {
        scored
            .iter()
            .flat_map(lines)
            .chain(note.map(|note| painted(FAINT, note)))
            .collect()
    })
}

fn lines(scored: &Scored) -> Vec<String> {
    let indent = " ".repeat(22);
    let outputs = scored
        .outputs()
        .map(|(name, value)| format!("{name}: {value}"))
        .join("; ");
    let advice = match (scored.assessment.advice, scored.finding) {
        (Advice::Skip, None) => None,
        (_, None | Some(GenerationVerdict::Defect)) => Some(painted(BOLD, outputs)),
        _ => Some(outputs),
    };
    let remarks = scored
        .remarks()
        .into_iter()
        .map(|remark| painted(FAINT, printable(&remark)));
    let headline = format!("{}  {}", headline(scored), printable(&scored.subject));
    std::iter::once(headline)
        .chain(remarks.chain(advice).map(|line| format!("{indent}{line}")))
        .collect()
}

/// The id, level and probability, always 20 cells wide.
pub(super) fn headline(scored: &Scored) -> String {
    let (level, probability) = (
        scored.assessment.level,
        percent(scored.assessment.probability.into()),
    );
    let id = scored.id.map_or("-".into(), |id| id.short());
    format!(
        "{id:<8}  {}",
        painted(
            level_style(level),
            format_args!("{:<6} {probability:>3}", level.into_str())
        )
    )
}
