//! Opens the index, and brings a stream up to a tip.

use rustc_hash::FxHashMap;

use super::context::ScoringContext;
use super::stream::ScoredStream;
use super::{checkpoints, diffs, dqn_files};
use crate::domain::{CommitId, ErrorKind, Job, Result};
use crate::git::Objects;
use crate::history::stream::{Mainline, StreamCommit};
use crate::risk::dqn::Policy;
use crate::store::Locking;
use crate::workspace::labels::CommitFeedback;
use crate::workspace::open::Workspace;

/// The open index of a workspace, which hands out streams of scored commits.
pub struct Index<'a> {
    workspace: &'a Workspace,
    job: &'a Job,
    context: ScoringContext,
    dqn_policy: Option<Policy>,
}

/// The size of HEAD's stream after an update.
#[derive(Debug, Clone, Copy)]
pub struct IndexCounts {
    pub commits: usize,
    /// How many of them the stored stream lacked.
    pub new: usize,
}

/// Brings the index level with HEAD, waiting for any other process that is doing so.
pub fn update(workspace: &Workspace, rebuild: bool, job: &Job) -> Result<IndexCounts> {
    let head = workspace.repository.require_head()?;
    run_with_index(workspace, Locking::Wait, rebuild, job, |index| {
        let stream = index.stream_to(head)?;
        Ok(IndexCounts {
            commits: stream.len() as usize,
            new: stream.new_commits,
        })
    })
}

fn run_with_index<T>(
    workspace: &Workspace,
    locking: Locking,
    rebuild: bool,
    job: &Job,
    work: impl Fn(&Index) -> Result<T>,
) -> Result<T> {
    let attempt = |rebuild| work(&Index::open(workspace, locking, rebuild, job)?);
    match attempt(rebuild) {
        Err(error) if error.kind == ErrorKind::DamagedCache => attempt(true),
        outcome => outcome,
    }
}

impl<'a> Index<'a> {
    /// Opens the index for the length of `work`. If the cache turns out to be damaged, it is
    /// rebuilt and the work is done again.
    pub fn with<T>(
        workspace: &Workspace,
        locking: Locking,
        job: &Job,
        work: impl Fn(&Index) -> Result<T>,
    ) -> Result<T> {
        let rebuild = false;
        run_with_index(workspace, locking, rebuild, job, work)
    }

    fn open(
        workspace: &'a Workspace,
        locking: Locking,
        rebuild: bool,
        job: &'a Job,
    ) -> Result<Self> {
        let context = ScoringContext::load(workspace, locking, rebuild, job)?;
        Ok(Self {
            workspace,
            job,
            dqn_policy: dqn_files::load_policy(&workspace.state_dir, &context.settings),
            context,
        })
    }

    pub fn feedback(&self) -> &CommitFeedback {
        &self.context.feedback
    }

    /// Where there is a policy, it overrules the stored advice, which is the default selector's.
    pub fn dqn_policy(&self) -> Option<&Policy> {
        self.dqn_policy.as_ref()
    }

    /// Scores every commit up to `tip`. Only HEAD's stream is stored.
    pub fn stream_to(&self, tip: CommitId) -> Result<ScoredStream<'_>> {
        let objects = self.workspace.repository.objects.open()?;
        let mut checkpoints = FxHashMap::default();
        for checkpoint in self.context.usable_checkpoints()? {
            checkpoints.insert(checkpoint.commit, checkpoint);
        }
        let checkpoint_at = |id| checkpoints.get(&id).copied();
        let mainline = Mainline::walk(&objects, tip, checkpoint_at, self.job)?;

        let mut stream = ScoredStream::resume(&self.context, mainline.base.as_ref())?;
        let is_in_base = |id| Ok(stream.len() > 0 && stream.position(id)?.is_some());
        let commits = mainline.commits_after_base(&objects, is_in_base, self.job)?;
        if commits.is_empty() {
            return Ok(stream);
        }
        for commit in &commits {
            if self.context.cache.position(commit.id)?.is_none() {
                stream.new_commits += 1;
            }
        }
        if self.stores_stream_to(tip) {
            self.extend_and_store(&mut stream, &commits, &objects)?;
        } else {
            self.extend_in_memory(&mut stream, &commits, &objects)?;
        }
        // The diffs are cached in either case.
        self.context.cache.commit()?;
        Ok(stream)
    }

    pub fn empty_stream(&self) -> Result<ScoredStream<'_>> {
        ScoredStream::resume(&self.context, None)
    }

    /// The stream as far as it is stored, whichever commit it ends in.
    pub fn latest_stream(&self) -> Result<ScoredStream<'_>> {
        ScoredStream::resume(&self.context, self.context.usable_checkpoints()?.last())
    }

    fn stores_stream_to(&self, tip: CommitId) -> bool {
        self.context.cache.is_writable()
            && !self.workspace.scoring_is_overridden
            && self
                .workspace
                .repository
                .head
                .is_none_or(|head| head == tip)
    }

    fn extend_in_memory(
        &self,
        stream: &mut ScoredStream,
        commits: &[StreamCommit],
        objects: &Objects,
    ) -> Result<()> {
        let cache = &self.context.cache;
        diffs::for_each_diff(commits, cache, objects, self.job, |index, diff| {
            stream.push_merging(diff, commits[index].merged_commits)?;
            Ok(())
        })
    }

    /// Replaces whatever the cache holds beyond the stream's present end.
    fn extend_and_store(
        &self,
        stream: &mut ScoredStream,
        commits: &[StreamCommit],
        objects: &Objects,
    ) -> Result<()> {
        let cache = &self.context.cache;
        cache.truncate(stream.len())?;
        let saves_after = checkpoints::plan(commits, stream.len());
        diffs::for_each_diff(commits, cache, objects, self.job, |index, diff| {
            stream.push_merging(diff, commits[index].merged_commits)?;
            if saves_after[index] {
                stream.save()?;
                cache.commit()?;
            }
            Ok(())
        })?;
        checkpoints::thin_out(cache)
    }
}
