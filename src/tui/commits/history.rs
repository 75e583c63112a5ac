//! The commits of HEAD as they arrive from background work: first the log, then the scores.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::{CommitId, Error, Job, Progress, Result};
use crate::git::{LogEntry, Revisions};
use crate::ops::index::Locking;
use crate::ops::risk::Scored;
use crate::ops::{Workspace, export, selector};
use crate::tui::tab::Shared;
use crate::tui::task::Task;

/// A screenful comes at once; later batches are larger, so that the view wakes less often.
const FIRST_BATCH: usize = 100;
const BATCH: usize = 5000;

pub struct Judged {
    pub scored: Scored,
    pub fixed_by: Vec<CommitId>,
}

enum LogNews {
    Start(Vec<LogEntry>),
    More(Vec<LogEntry>),
}

enum ScoreNews {
    Unpushed(FxHashSet<CommitId>),
    Scores(FxHashMap<CommitId, Judged>),
    Untrained(Error),
}

#[derive(Default)]
pub struct History {
    /// Newest first.
    pub entries: Vec<LogEntry>,
    pub scores: FxHashMap<CommitId, Judged>,
    pub unpushed: FxHashSet<CommitId>,
    /// Why there are no scores.
    pub failure: Option<String>,
    head: Option<CommitId>,
    log: Task<LogNews>,
    scoring: Task<ScoreNews>,
}

impl History {
    pub fn refresh(&mut self, workspace: &Workspace) {
        let (head, repository) = (workspace.repository.head, workspace.repository.clone());
        if std::mem::replace(&mut self.head, head) != head {
            self.scoring.cancel();
            self.log.replace(move |job, emit| {
                let (mut batch, mut started) = (Vec::new(), false);
                repository.log(repository.require_head()?, |entry| {
                    batch.push(entry);
                    if batch.len() == if started { BATCH } else { FIRST_BATCH } {
                        let news = if std::mem::replace(&mut started, true) {
                            LogNews::More
                        } else {
                            LogNews::Start
                        };
                        emit(news(std::mem::take(&mut batch)));
                    }
                    job.check_cancelled()
                })?;
                emit(if started {
                    LogNews::More(batch)
                } else {
                    LogNews::Start(batch)
                });
                Ok(())
            });
        }
        let workspace = workspace.clone();
        self.scoring.queue(move |job, emit| {
            let repository = &workspace.repository;
            // With nowhere to push, marking every commit would say nothing.
            if repository.work_tree.is_some() && repository.has_remote()? {
                let head = Revisions {
                    tips: vec![repository.require_head()?],
                    hidden: Vec::new(),
                };
                emit(ScoreNews::Unpushed(
                    repository.unpushed(&head, None)?.into_iter().collect(),
                ));
            }
            emit(scores(&workspace, job)?);
            // The scores do not wait for the worker, and stay if it fails.
            match selector::train(&workspace, job) {
                Ok(true) => emit(scores(&workspace, job)?),
                Ok(false) => {}
                Err(error) => emit(ScoreNews::Untrained(error)),
            }
            Ok(())
        });
    }

    /// Says whether anything arrived.
    pub fn poll(&mut self, shared: &mut Shared) -> bool {
        let (log, scores) = (self.log.poll(), self.scoring.poll());
        let arrived = !log.is_empty() || !scores.is_empty();
        for news in log.into_iter().filter_map(|news| shared.or_complain(news)) {
            match news {
                LogNews::Start(entries) => self.entries = entries,
                LogNews::More(entries) => self.entries.extend(entries),
            }
        }
        for news in scores {
            match news {
                Ok(ScoreNews::Unpushed(unpushed)) => self.unpushed = unpushed,
                Ok(ScoreNews::Scores(scores)) => (self.scores, self.failure) = (scores, None),
                Ok(ScoreNews::Untrained(error)) => _ = shared.or_complain::<()>(Err(error)),
                Err(error) => self.failure = Some(error.one_line()),
            }
        }
        arrived
    }

    pub fn is_loading(&self) -> bool {
        self.log.is_running() || self.scoring.is_running()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.scoring.progress()
    }
}

fn scores(workspace: &Workspace, job: &Job) -> Result<ScoreNews> {
    let judged = export::history(workspace, Locking::Wait, job)?
        .into_iter()
        .filter_map(|commit| {
            let fixed_by = commit.fixed_by.into_iter().map(|(_, fix)| fix).collect();
            Some((
                commit.entry.commit.id,
                Judged {
                    scored: commit.scored?,
                    fixed_by,
                },
            ))
        });
    Ok(ScoreNews::Scores(judged.collect()))
}
