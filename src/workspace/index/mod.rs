//! Keeps the stored stream of scored commits level with HEAD, and scores other tips beside it.

mod checkpoints;
mod mining;
mod stream;

use rustc_hash::FxHashMap;
pub use stream::{Entry, Stream};

use crate::domain::{CommitId, ErrorKind, Job, Result};
use crate::history::Rules;
use crate::history::stream::Mainline;
use crate::risk::dqn::Policy;
use crate::risk::{Prior, Settings};
pub use crate::store::Locking;
use crate::store::{self, Cache, Checkpoint};
use crate::workspace::Workspace;
use crate::workspace::labels::Labels;

/// Raise this whenever the same history would be mined, scored or encoded differently.
const CACHE_FORMAT: u32 = 4;

pub struct Index<'w> {
    workspace: &'w Workspace,
    job: &'w Job,
    cache: Cache,
    rules: Rules,
    settings: Settings,
    pub labels: Labels,
    pub policy: Option<Policy>,
}

#[derive(Debug, Clone, Copy)]
pub struct Counts {
    pub commits: usize,
    pub new: usize,
}

/// The `index` command, which alone waits for another process to finish.
pub fn update(workspace: &Workspace, rebuild: bool, job: &Job) -> Result<Counts> {
    let head = workspace.repository.require_head()?;
    Index::open_with(workspace, Locking::Wait, rebuild, job, |index| {
        let stream = index.stream_to(head)?;
        Ok(Counts {
            commits: stream.len() as usize,
            new: stream.new_commits,
        })
    })
}

impl Index<'_> {
    pub fn with<T>(
        workspace: &Workspace,
        locking: Locking,
        job: &Job,
        work: impl Fn(&Index) -> Result<T>,
    ) -> Result<T> {
        Self::open_with(workspace, locking, false, job, work)
    }

    /// A damaged cache is rebuilt, and the work done again.
    fn open_with<T>(
        workspace: &Workspace,
        locking: Locking,
        fresh: bool,
        job: &Job,
        work: impl Fn(&Index) -> Result<T>,
    ) -> Result<T> {
        let attempt = |fresh| {
            let version = (store::digest(&(CACHE_FORMAT, Prior::SOURCE)) >> 33) as i32;
            work(&Index {
                cache: Cache::open(&workspace.state_dir, version, locking, fresh, job)?,
                rules: Rules::load(&workspace.repository, &workspace.config.history)?,
                settings: crate::workspace::risk_settings(&workspace.config),
                labels: Labels::load(workspace)?,
                policy: crate::workspace::selector::policy(workspace),
                workspace,
                job,
            })
        };
        match attempt(fresh) {
            Err(error) if error.kind == ErrorKind::DamagedCache => attempt(true),
            outcome => outcome,
        }
    }

    /// Every commit up to `tip`, scored. Only HEAD's stream is stored.
    pub fn stream_to(&self, tip: CommitId) -> Result<Stream<'_>> {
        let repository = &self.workspace.repository;
        let objects = repository.objects.open()?;
        let usable: FxHashMap<_, _> = self
            .usable_checkpoints()?
            .map(|checkpoint| (checkpoint.commit, checkpoint))
            .collect();
        let mainline = Mainline::walk(&objects, tip, |id| usable.get(&id).copied(), self.job)?;
        let mut stream = Stream::resume(self, mainline.base.as_ref())?;
        let base = stream.len();
        let in_base = |id| {
            Ok(base > 0
                && self
                    .cache
                    .position(id)?
                    .is_some_and(|position| position < base))
        };
        let steps = mainline.steps(&objects, in_base, self.job)?;
        if steps.is_empty() {
            return Ok(stream);
        }
        for step in &steps {
            stream.new_commits += usize::from(self.cache.position(step.id)?.is_none());
        }

        let storing = self.cache.is_writable()
            && !self.workspace.scoring_is_overridden
            && repository.head.is_none_or(|head| head == tip);
        if storing {
            self.cache.truncate(base)?;
        }
        let mut saves = checkpoints::plan(&steps, base).into_iter();
        mining::each_diff(self, &objects, &steps, |step, diff| {
            stream.push_merging(diff, step.brings_in)?;
            if saves.next() == Some(true) && storing {
                stream.save()?;
                self.cache.commit()?;
            }
            Ok(())
        })?;
        if storing {
            checkpoints::thin(&self.cache)?;
        }
        self.cache.commit()?;
        Ok(stream)
    }

    pub fn empty_stream(&self) -> Result<Stream<'_>> {
        Stream::resume(self, None)
    }

    /// The stream as far as it is stored, whichever commit it ends in.
    pub fn latest_stream(&self) -> Result<Stream<'_>> {
        Stream::resume(self, self.usable_checkpoints()?.last().as_ref())
    }

    fn usable_checkpoints(&self) -> Result<impl Iterator<Item = Checkpoint>> {
        Ok(self
            .cache
            .checkpoints()?
            .into_iter()
            .filter(|checkpoint| checkpoint.digest == self.digest(checkpoint.clock)))
    }

    /// Of everything besides commits that has shaped a stream by `clock`.
    fn digest(&self, clock: i64) -> u64 {
        let (verdicts, trials) = (
            self.labels.verdicts.before(clock),
            self.labels.trials.before(clock),
        );
        store::digest(&(
            self.rules.digest,
            self.settings,
            verdicts.collect::<Vec<_>>(),
            trials.collect::<Vec<_>>(),
        ))
    }
}
