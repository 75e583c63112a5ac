//! Keeps the summary of past test runs up with the record, in a cache file.

use serde::{Deserialize, Serialize};

use super::change_range::ChangeRange;
use super::change_text::messages_and_paths;
use super::open::Workspace;
use crate::domain::{Job, Result};
use crate::impact::RecordedTest;
use crate::store::{Record, RunConditions, RunOrigin, StoredRun, derived, digest};
use crate::test_order::backtest::RecordedRun;
use crate::test_order::{ChangeText, CodeVersion, TestHistory};

const CACHE_FILE: &str = "cache.tests";

/// Raise this when what is learned from a run changes.
const CACHE_VERSION: u64 = 3;

/// The history of the tests, with what it takes to go on from where it stopped.
#[derive(Default, Serialize, Deserialize)]
pub struct LearnedHistory {
    pub history: TestHistory,
    /// The latest run of all the tests, counted from one among the runs of the history.
    last_complete_run: u32,
    /// A digest of those runs, by which a record that was replaced is noticed.
    runs_digest: u64,
    /// The change of the newest run, which a next run of the same code shares.
    last_change: ChangeText,
}

impl LearnedHistory {
    /// What the history says of whether each of its tests still exists.
    pub fn recorded_tests(&self) -> Vec<RecordedTest<'_>> {
        let mut tests = Vec::new();
        for (id, record) in self.history.tests() {
            tests.push(RecordedTest {
                id,
                is_current: record.last_seen_in >= self.last_complete_run,
                runs_since_seen: self.history.runs - record.last_seen_in,
                arrival: record.arrival,
            });
        }
        tests
    }

    fn run_count(&self) -> usize {
        self.history.runs as usize
    }

    /// Whether it was learned from the oldest of these very runs.
    fn is_start_of(&self, runs: &[StoredRun]) -> bool {
        runs.get(..self.run_count())
            .is_some_and(|oldest| digest_of_runs(oldest) == self.runs_digest)
    }

    fn learn_remaining_runs(&mut self, log: &RunLog, job: &Job) -> Result<()> {
        for index in self.run_count()..log.runs.len() {
            job.report("learning from past test runs", index, log.runs.len());
            job.check_cancelled()?;
            let run = log.load(index, &self.last_change)?;
            self.history.add_run(&run.results, &run.change, run.code);
            self.last_change = run.change;
            if log.runs[index].is_complete() {
                self.last_complete_run = self.history.runs;
            }
        }
        Ok(())
    }
}

/// Loads the cached history, and adds the runs that were recorded since it was saved.
pub fn update_test_history(workspace: &Workspace, job: &Job) -> Result<LearnedHistory> {
    let Some(log) = RunLog::open(workspace)? else {
        return Ok(LearnedHistory::default());
    };
    let cache_path = workspace.state_dir.join(CACHE_FILE);
    let mut learned = match derived::load::<LearnedHistory>(&cache_path, CACHE_VERSION) {
        Some(cached) if cached.is_start_of(&log.runs) => cached,
        _ => LearnedHistory::default(),
    };
    let cached_runs = learned.run_count();
    let outcome = learned.learn_remaining_runs(&log, job);
    // What was learned before an error or a cancel is saved too.
    if learned.run_count() > cached_runs {
        learned.runs_digest = digest_of_runs(&log.runs[..learned.run_count()]);
        derived::save(&cache_path, CACHE_VERSION, &learned);
    }
    outcome?;
    Ok(learned)
}

/// Loads all the runs that the history is learned from, oldest first, for a backtest.
pub fn recorded_runs(workspace: &Workspace, job: &Job) -> Result<Vec<RecordedRun>> {
    let Some(log) = RunLog::open(workspace)? else {
        return Ok(Vec::new());
    };
    let mut runs = Vec::new();
    let mut last_change = ChangeText::default();
    for index in 0..log.runs.len() {
        job.check_cancelled()?;
        let run = log.load(index, &last_change)?;
        last_change = run.change.clone();
        runs.push(run);
    }
    Ok(runs)
}

fn digest_of_runs(runs: &[StoredRun]) -> u64 {
    let identity = |run: &StoredRun| {
        (
            run.id,
            run.conditions.recorded_at,
            run.test_count,
            run.failure_count,
        )
    };
    digest(&runs.iter().map(identity).collect::<Vec<_>>())
}

/// The runs of the record that belong to the tests' history.
struct RunLog<'a> {
    workspace: &'a Workspace,
    record: Record,
    /// The oldest comes first.
    runs: Vec<StoredRun>,
}

impl<'a> RunLog<'a> {
    /// Gives `None` if the repository has no record yet.
    fn open(workspace: &'a Workspace) -> Result<Option<Self>> {
        let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
            return Ok(None);
        };
        let mut runs = record.runs()?;
        runs.retain(|run| run.conditions.origin != RunOrigin::Probe && run.test_count > 0);
        runs.reverse();
        Ok(Some(Self {
            workspace,
            record,
            runs,
        }))
    }

    /// `last_change` is the change of the run before this one.
    fn load(&self, index: usize, last_change: &ChangeText) -> Result<RecordedRun> {
        let run = &self.runs[index];
        let previous = self.runs[..index].last().map(|run| &run.conditions);
        let change = match previous {
            Some(previous) if tested_same_code(previous, &run.conditions) => last_change.clone(),
            // Git may have dropped the commits since, and then the change says nothing.
            _ => self
                .read_change(previous, &run.conditions)
                .unwrap_or_default(),
        };
        Ok(RecordedRun {
            name: run.id.to_string(),
            results: self.record.results(run.id)?,
            change,
            code: code_version(&run.conditions),
        })
    }

    /// A run's change is what happened since the run before it. For the first, it is its commit.
    fn read_change(
        &self,
        previous: Option<&RunConditions>,
        current: &RunConditions,
    ) -> Option<ChangeText> {
        let range = match previous {
            Some(previous) => ChangeRange {
                base: previous.commit,
                tip: current.commit,
                old_tree: previous.tree,
                new_tree: current.tree,
                objects: self.workspace.objects(),
            },
            None => ChangeRange::of_commit(self.workspace, current.commit?).ok()?,
        };
        messages_and_paths(self.workspace, &range).ok()
    }
}

fn tested_same_code(first: &RunConditions, second: &RunConditions) -> bool {
    first.tree == second.tree && first.commit == second.commit
}

/// An import says nothing of where it ran, so its code is only presumed. A manual test can change
/// its outcome with no commit at all, so it has none.
fn code_version(conditions: &RunConditions) -> Option<CodeVersion> {
    if conditions.origin == RunOrigin::Manual {
        return None;
    }
    Some(CodeVersion {
        id: digest(&(conditions.tree, &conditions.arguments)),
        is_certain: conditions.origin == RunOrigin::Test,
    })
}
