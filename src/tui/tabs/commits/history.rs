//! Holds the commits of HEAD as they arrive from background work: first the log, then the risks.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::{CommitId, Progress};
use crate::ops::Workspace;
use crate::ops::view::commits::{self, CommitRisk, LogBatch, LogEntry, ScoringUpdate};
use crate::ops::view::repository;
use crate::tui::shared::SharedState;
use crate::tui::task::Task;

/// What is known so far of the commits of HEAD.
#[derive(Default)]
pub struct LoadedCommits {
    /// The newest commit comes first.
    pub entries: Vec<LogEntry>,
    pub risks: FxHashMap<CommitId, CommitRisk>,
    pub unpushed: FxHashSet<CommitId>,
    /// Why there are no risks, if scoring failed.
    pub scoring_error: Option<String>,
    /// The commit whose log has been read, or is being read.
    head: Option<CommitId>,
    reading_log: Task<LogBatch>,
    scoring: Task<ScoringUpdate>,
}

impl LoadedCommits {
    /// Reads the log again if HEAD has moved, and in any case scores again, since labels change.
    pub fn refresh(&mut self, workspace: &Workspace) {
        let head = repository::head(workspace);
        if head != self.head {
            self.head = head;
            self.scoring.cancel();
            self.reading_log.cancel();
            let workspace = workspace.clone();
            self.reading_log
                .queue_streaming(move |job, emit| commits::read_log(&workspace, job, emit));
        }
        let workspace = workspace.clone();
        self.scoring
            .queue_streaming(move |job, emit| commits::score(&workspace, job, emit));
    }

    /// Takes in what has arrived, and says whether there was anything.
    pub fn poll(&mut self, shared: &mut SharedState) -> bool {
        let batches = self.reading_log.take_results();
        let updates = self.scoring.take_results();
        let has_changed = !batches.is_empty() || !updates.is_empty();
        for batch in batches {
            match batch {
                Ok(batch) if batch.is_first => self.entries = batch.entries,
                Ok(batch) => self.entries.extend(batch.entries),
                Err(error) => shared.show_error(&error),
            }
        }
        for update in updates {
            match update {
                Ok(ScoringUpdate::Unpushed(unpushed)) => self.unpushed = unpushed,
                Ok(ScoringUpdate::Risks(risks)) => {
                    self.risks = risks;
                    self.scoring_error = None;
                }
                Ok(ScoringUpdate::TrainingFailed(error)) => shared.show_error(&error),
                Err(error) => self.scoring_error = Some(error.one_line()),
            }
        }
        has_changed
    }

    pub fn is_loading(&self) -> bool {
        self.reading_log.is_running() || self.scoring.is_running()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.scoring.progress()
    }
}
