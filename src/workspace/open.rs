//! A repository with its settings and the place of its stored data.

use std::path::{Path, PathBuf};

use crate::backend::Backend;
use crate::config::{self, Config};
use crate::domain::{Job, Result};
use crate::git::{ObjectStore, Repository, Snapshot, Uncommitted};
use crate::risk::Settings;

#[derive(Clone)]
pub struct Workspace {
    pub repository: Repository,
    pub config: Config,
    pub state_dir: PathBuf,
    /// Flags changed how commits are scored, so the scores must not replace those that the hook relies on.
    pub scoring_is_overridden: bool,
}

impl Workspace {
    pub fn open(start: &Path) -> Result<Self> {
        let repository = Repository::discover(start)?;
        let config = Config::load(
            repository.root_file(config::REPOSITORY_FILE)?.as_deref(),
            Some(&repository.common_dir.join(config::CLONE_FILE)),
        )?;
        let state_dir =
            match std::env::var_os("FOREWARN_STATE_DIR").filter(|folder| !folder.is_empty()) {
                Some(folder) => std::path::absolute(folder)?,
                None => repository.common_dir.join("forewarn"),
            };
        Ok(Self {
            repository,
            config,
            state_dir,
            scoring_is_overridden: false,
        })
    }

    /// Where the trees of tested, uncommitted work are kept.
    pub fn kept_objects(&self) -> PathBuf {
        self.state_dir.join("objects")
    }

    /// The repository's objects, and the kept ones.
    pub fn objects(&self) -> ObjectStore {
        self.repository.objects.with_layer(&self.kept_objects())
    }

    /// For what the hook runs, in which the repository's own config has no say.
    pub fn with_own_config(&self) -> Result<Self> {
        let own = Config::load(
            None,
            Some(&self.repository.common_dir.join(config::CLONE_FILE)),
        )?;
        Ok(Self {
            config: Config {
                test: own.test,
                generate: own.generate,
                ..self.config.clone()
            },
            ..self.clone()
        })
    }

    /// The same repository as it is now.
    pub fn reopen(&self) -> Result<Self> {
        let mut reopened = Self::open(self.repository.root())?;
        // Flags may have set these.
        reopened.config.torch = self.config.torch.clone();
        Ok(reopened)
    }

    /// Writes uncommitted work as a tree. New objects go to `keep_in`, or else last as long as the snapshot.
    pub fn snapshot(&self, what: Uncommitted, keep_in: Option<&Path>) -> Result<Snapshot> {
        let root = self.repository.root();
        self.repository.snapshot(what, keep_in, &|path| {
            super::leftovers::is_leftover(root, path)
        })
    }

    pub fn backend(&self, job: &Job) -> Backend {
        Backend::new(&self.config.torch, Some(&self.state_dir), job)
    }
}

pub fn risk_settings(config: &Config) -> Settings {
    let config::Risk {
        model,
        selector,
        test_share,
        waiting_days,
    } = config.risk;
    Settings {
        model,
        strategy: selector,
        test_share,
        waiting_days,
    }
}
