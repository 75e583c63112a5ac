//! Pushing for real, through the hook.

use super::arguments::Arguments;
use super::output::Output;
use super::repo::Repo;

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
}
