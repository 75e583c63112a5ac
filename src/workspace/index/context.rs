//! Loads everything besides commits that a stream is scored from.

use crate::domain::{Job, Result};
use crate::history::MiningRules;
use crate::risk::{self, RiskSettings};
use crate::store::{self, Cache, Checkpoint, Locking};
use crate::workspace::labels::CommitFeedback;
use crate::workspace::open::{Workspace, risk_settings};

/// Raise this whenever the same history would be mined, scored or encoded differently. A new
/// prior, or a new entry in the table of risk inputs, rebuilds the cache without that.
const CACHE_FORMAT: u32 = 8;

/// The open cache, with the rules, settings and feedback that shape the streams in it.
pub(super) struct ScoringContext {
    pub cache: Cache,
    pub rules: MiningRules,
    pub settings: RiskSettings,
    pub feedback: CommitFeedback,
}

impl ScoringContext {
    /// With `rebuild`, the cache starts empty.
    pub fn load(workspace: &Workspace, locking: Locking, rebuild: bool, job: &Job) -> Result<Self> {
        Ok(Self {
            cache: Cache::open(
                &workspace.state_dir,
                cache_version(workspace),
                locking,
                rebuild,
                job,
            )?,
            rules: MiningRules::load(&workspace.repository, &workspace.config.history)?,
            settings: risk_settings(&workspace.config),
            feedback: CommitFeedback::load(workspace)?,
        })
    }

    /// The checkpoints that were saved under the present rules, settings and feedback, oldest
    /// first.
    pub fn usable_checkpoints(&self) -> Result<Vec<Checkpoint>> {
        let mut checkpoints = self.cache.checkpoints()?;
        checkpoints.retain(|checkpoint| checkpoint.digest == self.digest_at(checkpoint.clock));
        Ok(checkpoints)
    }

    /// A digest of everything besides commits that has shaped a stream by this stream time.
    pub fn digest_at(&self, stream_time: i64) -> u64 {
        let labels: Vec<_> = self.feedback.labels.before(stream_time).collect();
        let generations: Vec<_> = self.feedback.generations.before(stream_time).collect();
        store::digest(&(self.rules.digest, self.settings, labels, generations))
    }
}

/// SQLite keeps a version as a signed 32-bit number, so this is the top 31 bits of a digest.
fn cache_version(workspace: &Workspace) -> i32 {
    // What was mined without a partial clone's large files must not outlast their fetching.
    let lacks_files = workspace.objects().lacks_only_large_files();
    let digest = store::digest(&(CACHE_FORMAT, risk::built_in_model_identity(), lacks_files));
    (digest >> (u64::BITS - 31)) as i32
}
