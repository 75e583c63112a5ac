//! A repository with its settings and the place of its stored data.

use std::path::{Path, PathBuf};

use super::{leftovers, settings};
use crate::backend::Backend;
use crate::config::Config;
use crate::domain::{Job, Result, Role};
use crate::git::{ObjectStore, Repository, Snapshot, Uncommitted};
use crate::languages::role_of;
use crate::risk::RiskSettings;

/// The repository that forewarn stands in. Every operation starts from one.
#[derive(Clone)]
pub struct Workspace {
    pub repository: Repository,
    pub config: Config,
    /// The folder of the record and the caches.
    pub state_dir: PathBuf,
    /// Flags changed how commits are scored, so the scores must not replace those that the hook
    /// relies on.
    pub scoring_is_overridden: bool,
}

impl Workspace {
    /// Opens the repository that holds the folder `start`.
    pub fn open(start: &Path) -> Result<Self> {
        let repository =
            Repository::discover(start)?.with_ignored_files(|path| role_of(path) == Role::Ignored);
        let config = settings::full_config(&repository)?;
        let state_dir = match std::env::var_os("FOREWARN_STATE_DIR") {
            Some(folder) if !folder.is_empty() => std::path::absolute(folder)?,
            _ => repository.common_dir.join("forewarn"),
        };
        Ok(Self {
            repository,
            config,
            state_dir,
            scoring_is_overridden: false,
        })
    }

    /// The folder of git objects in which the trees of tested, uncommitted work are kept.
    pub fn kept_objects(&self) -> PathBuf {
        self.state_dir.join("objects")
    }

    /// The repository's objects, and the kept ones.
    pub fn objects(&self) -> ObjectStore {
        self.repository.objects.with_layer(&self.kept_objects())
    }

    /// The workspace for what the hook runs, in which the repository's config has no say.
    pub fn with_own_config(&self) -> Result<Self> {
        let own = settings::own_config(&self.repository)?;
        let mut workspace = self.clone();
        workspace.config.test = own.test;
        workspace.config.generate = own.generate;
        Ok(workspace)
    }

    /// Opens the same repository again, to see its current HEAD and config.
    pub fn reopen(&self) -> Result<Self> {
        let mut reopened = Self::open(self.repository.root())?;
        // Flags may have set these.
        reopened.config.torch = self.config.torch.clone();
        Ok(reopened)
    }

    /// Writes uncommitted work as a tree. New objects go to `keep_in`, or else last as long as the
    /// snapshot.
    pub fn snapshot(&self, what: Uncommitted, keep_in: Option<&Path>) -> Result<Snapshot> {
        let root = self.repository.root();
        self.repository
            .snapshot(what, keep_in, &|path| leftovers::is_leftover(root, path))
    }

    /// The way to the libtorch worker, which starts only when it is first asked for something.
    pub fn backend(&self, job: &Job) -> Backend {
        Backend::new(&self.config.torch, Some(&self.state_dir), job)
    }
}

pub fn risk_settings(config: &Config) -> RiskSettings {
    RiskSettings {
        model: config.risk.model,
        selector: config.risk.selector,
        test_share: config.risk.test_share,
        waiting_days: config.risk.waiting_days,
        reads_data_file: false,
    }
}
