//! Two ways to keep work from holding up a push: a time limit, and another process.

use std::fs::{self, File};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::domain::{CommitId, Error, Job, Result};
use crate::process;
use crate::workspace::Workspace;

/// Work on another thread that is given up when its time runs out.
pub struct TimeLimited<T> {
    outcome: Receiver<Result<T>>,
    job: Job,
    started: Instant,
    limit: Duration,
}

impl<T: Send + 'static> TimeLimited<T> {
    /// The work gets a copy of the workspace, since it may outlive the caller.
    pub fn start(
        workspace: &Workspace,
        limit: Duration,
        work: impl FnOnce(&Workspace, &Job) -> Result<T> + Send + 'static,
    ) -> Self {
        let (sender, outcome) = mpsc::channel();
        let job = Job::default();
        let workers_job = job.clone();
        let workspace = workspace.clone();
        std::thread::spawn(move || {
            // Nobody listens once the time has run out.
            let _ = sender.send(work(&workspace, &workers_job));
        });
        Self {
            outcome,
            job,
            started: Instant::now(),
            limit,
        }
    }

    /// Gives `None` if time runs out. The work is then told to stop, and nobody waits for it.
    pub fn wait(self) -> Option<Result<T>> {
        let received = self
            .outcome
            .recv_timeout(self.limit.saturating_sub(self.started.elapsed()));
        self.job.cancel();
        match received {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::environment(
                "scoring stopped on an internal error",
            ))),
        }
    }
}

/// Lets indexing finish after the hook has returned.
pub fn index(workspace: &Workspace) -> Result<()> {
    process::detach(
        forewarn_command(workspace)?.args(["index", "--for-hook"]),
        None,
    )
}

/// Reads the source once more, unhurried, which fills the cache for the next push.
pub fn warm_test_order(workspace: &Workspace) -> Result<()> {
    process::detach(
        forewarn_command(workspace)?.args(["order", "tests", "HEAD^!"]),
        None,
    )
}

/// Generates tests for the commits in turn. The output goes to `hook.log`.
pub fn generate_tests(workspace: &Workspace, commits: &[CommitId]) -> Result<()> {
    fs::create_dir_all(&workspace.state_dir)?;
    let log = File::create(workspace.state_dir.join("hook.log"))?;
    let mut command = forewarn_command(workspace)?;
    // Other children never get the key, but this one may have to ask a language model.
    if let Some(key) = std::env::var_os(process::KEY_VARIABLE) {
        command.env(process::KEY_VARIABLE, key);
    }
    command.args(["generate", "--for-hook"]);
    command.args(commits.iter().map(CommitId::to_string));
    process::detach(&mut command, Some(&log))
}

fn forewarn_command(workspace: &Workspace) -> Result<Command> {
    let mut command = process::command(std::env::current_exe()?);
    command.env("FOREWARN_STATE_DIR", &workspace.state_dir);
    command.arg("-C").arg(workspace.repository.root());
    Ok(command)
}
