//! The order in which to run tests, automated or manual.

mod affected;
mod history;
mod inventory;
mod links;
pub mod manual;
mod plan;
mod reach;

use std::path::PathBuf;

use rayon::prelude::*;

pub use history::{catch_up, recorded_runs};
pub use inventory::Care;
pub use plan::{Choice, Chosen, Shard};

use crate::backend::Backend;
use crate::change::{self, FileDiff};
use crate::domain::{Job, Outcome, Result, TestId};
use crate::git::Revisions;
use crate::reports::manual::ManualTest;
use crate::test_order::{self, Candidate, Change, History, Settings};
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;

const MESSAGES_READ: usize = 30;
const RECENT_SHOWN: u32 = 10;

#[derive(Clone, Default)]
pub struct Question {
    pub range: Option<String>,
    /// A manual plan, in place of the tests in the code.
    pub plan: Option<PathBuf>,
    pub settings: Settings,
}

#[derive(Clone)]
pub struct Ordered {
    pub id: TestId,
    pub probability: f32,
    pub reasons: Vec<String>,
    pub seconds: Option<f32>,
    pub flaky: bool,
    /// Oldest first.
    pub recent: Vec<Outcome>,
    /// The change may matter to it.
    pub affected: bool,
    /// Its code, its coverage or its imports tie it to the change, or it is failing.
    pub is_linked: bool,
    /// The file and line that define it.
    pub place: Option<(String, u32)>,
    pub manual: Option<Box<ManualTest>>,
}

pub struct Ordering {
    pub tests: Vec<Ordered>,
    /// Why every test counts as affected, if they do.
    pub all_affected: Option<String>,
    history: History,
}

pub fn tests(workspace: &Workspace, question: &Question, job: &Job) -> Result<Ordering> {
    let span = ChangeRange::resolve(workspace, question.range.as_deref())?;
    match &question.plan {
        Some(plan) => manual::order(workspace, plan, span, question, job),
        None => of_span(workspace, &span, question.settings, Care::Exact, job),
    }
}

pub fn of_span(
    workspace: &Workspace,
    span: &ChangeRange,
    settings: Settings,
    care: Care,
    job: &Job,
) -> Result<Ordering> {
    let (learned, inventory) = rayon::join(
        || history::catch_up(workspace, job),
        || inventory::Inventory::of(workspace, span, care, job),
    );
    let (learned, inventory) = (learned?, inventory?);
    let listed = inventory.tests(&learned);
    if listed.is_empty() {
        return Ok(Ordering {
            tests: Vec::new(),
            all_affected: None,
            history: learned.history,
        });
    }
    let impact = affected::Impact::of(workspace, span, &inventory, &listed, &learned, job)?;
    let candidates = links::candidates(&inventory, &listed, &impact);
    let mut text = messages(workspace, span)?;
    for diff in &impact.diffs {
        text.extend(
            [&diff.path]
                .into_iter()
                .chain(diff.methods.iter().map(|method| &method.name))
                .flat_map(|name| ["\n", name]),
        );
    }
    let tests = ranked(
        &learned.history,
        &Change::of(&text),
        &candidates,
        settings,
        &mut workspace.backend(job),
        |test, index| {
            test.affected |= impact.affects(index);
            test.place = listed[index].file.map(|file| {
                (
                    inventory.files[file].0.clone(),
                    listed[index].definition.map_or(1, |test| test.line),
                )
            });
        },
    )?;
    Ok(Ordering {
        tests,
        all_affected: impact.everything,
        history: learned.history,
    })
}

/// Reads HEAD's source into the cache, so that the first push has only its own changes to read.
pub fn prepare(workspace: &Workspace, job: &Job) -> Result<()> {
    let span = ChangeRange::between(workspace, None, workspace.repository.head)?;
    inventory::Inventory::of(workspace, &span, Care::Exact, job).map(drop)
}

/// `complete` adds what only the caller knows of the candidate at that index.
fn ranked(
    history: &History,
    change: &Change,
    candidates: &[Candidate],
    settings: Settings,
    backend: &mut Backend,
    complete: impl Fn(&mut Ordered, usize) + Sync,
) -> Result<Vec<Ordered>> {
    let unknown = Default::default();
    let ordered = |ranked: test_order::Ranked| {
        let candidate = &candidates[ranked.candidate];
        let past = history.past(&candidate.id).unwrap_or(&unknown);
        let outcome = |age: u32| {
            if past.recent >> age & 1 == 1 {
                Outcome::Fail
            } else {
                Outcome::Pass
            }
        };
        let mut test = Ordered {
            id: candidate.id.clone(),
            probability: ranked.probability,
            reasons: ranked.reasons,
            seconds: past.seconds,
            flaky: past.is_flaky(),
            recent: (0..past.runs.min(RECENT_SHOWN))
                .rev()
                .map(outcome)
                .collect(),
            affected: past.failed_last(),
            is_linked: past.failed_last()
                || (!candidate.links.is_empty()
                    && !candidate.links.contains(&test_order::Link::Misses)),
            place: None,
            manual: None,
        };
        complete(&mut test, ranked.candidate);
        test
    };
    Ok(
        test_order::rank(history, change, candidates, settings, backend)?
            .into_par_iter()
            .map(ordered)
            .collect(),
    )
}

/// Of the newest commits in the span.
fn messages(workspace: &Workspace, span: &ChangeRange) -> Result<String> {
    let Some(tip) = span
        .tip
        .or(workspace.repository.head)
        .filter(|tip| Some(*tip) != span.base)
    else {
        return Ok(String::new());
    };
    let commits = workspace.repository.list(
        &Revisions {
            tips: vec![tip],
            hidden: Vec::from_iter(span.base),
        },
        Some(MESSAGES_READ),
    )?;
    let objects = span.objects.open()?;
    commits
        .into_iter()
        .map(|commit| Ok(objects.commit(commit)?.message + "\n"))
        .collect()
}

/// The span's commit messages and changed paths.
fn change_text(workspace: &Workspace, span: &ChangeRange) -> Result<Change> {
    let changes = span
        .objects
        .open()?
        .changes_without_renames(span.old_tree, span.new_tree)?;
    Ok(Change::of(
        &(messages(workspace, span)?
            + &changes
                .iter()
                .map(|change| change.path())
                .collect::<Vec<_>>()
                .join("\n")),
    ))
}

fn diffs_with_methods(
    span: &ChangeRange,
    old_tree: crate::domain::ObjectId,
    detail: change::Detail,
    job: &Job,
) -> Result<Vec<FileDiff>> {
    let mut diffs = change::compare(&span.objects.open()?, old_tree, span.new_tree, job)?;
    change::find_methods(&mut diffs.iter_mut().collect::<Vec<_>>(), detail, job)?;
    Ok(diffs)
}
