//! Pushing for real, through the hook.

use super::arguments::Arguments;
use super::output::Output;
use super::repo::Repo;
use super::tools::FOREWARN;

impl Repo {
    /// Makes a clone that has the hook, of a bare remote at `../remote` with some history.
    pub fn with_hook() -> Self {
        let remote = Repo::with_history(60).cloned("remote", "--bare");
        let repo = remote.cloned("clone", "");
        // A busy machine must not turn an answer provisional.
        repo.commit("Configure", &[(".forewarn.toml", "hook.wait = '2m'\n")]);
        repo.git("push");
        repo.ok("hook install");
        repo
    }

    /// Runs `git push`.
    pub fn push(&self, arguments: impl Arguments) -> Output {
        self.exec("git", arguments.after("push"))
    }

    /// Returns a shell command that calls the hook as git would for a push of the last commit.
    pub fn pre_push_command(&self) -> String {
        let new = self.head();
        let old = self.git("rev-parse HEAD~");
        let refs = format!("refs/heads/main {new} refs/heads/main {old}");
        format!("echo {refs} | '{FOREWARN}' hook pre-push")
    }
}
