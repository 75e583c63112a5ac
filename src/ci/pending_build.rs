//! What is known of a build before it has run.

use crate::domain::{Build, BuiltChange};

/// The names that a main branch usually has.
const MAIN_BRANCH_NAMES: [&str; 3] = ["main", "master", "trunk"];

/// A build that is about to start.
#[derive(Clone, Copy)]
pub struct PendingBuild<'a> {
    /// This is empty if the history names no branches.
    pub branch: &'a str,
    /// Whether the branch, or the target of a pull request, is the main branch.
    pub is_main: bool,
    pub is_pull_request: bool,
    pub starts_at: i64,
    pub change: Option<BuiltChange>,
}

impl<'a> PendingBuild<'a> {
    /// Describes a past build as it looked when it started.
    pub fn of(build: &'a Build) -> Self {
        Self {
            branch: &build.branch,
            is_main: build.is_main == Some(true),
            is_pull_request: build.is_pull_request,
            starts_at: build.started_at,
            change: build.change,
        }
    }

    /// Guesses how a push to a branch will be built: as that branch was last time, or else as the
    /// latest of its kind was. With no `branch`, the main one is meant. The start time and the
    /// change are those of the build that it resembles.
    ///
    /// `builds` must not be empty.
    pub fn like_earlier(builds: &'a [Build], branch: Option<&'a str>) -> Self {
        let on_same_branch = |build: &&Build| Some(build.branch.as_str()) == branch;
        if let Some(previous) = builds.iter().rfind(on_same_branch) {
            return Self::of(previous);
        }
        let looks_like_main = branch.is_none_or(|name| MAIN_BRANCH_NAMES.contains(&name));
        let similar = builds
            .iter()
            .rfind(|build| is_push_to_main(build) == looks_like_main)
            .or(builds.last())
            .expect("there are builds");
        let mut pending = Self::of(similar);
        let history_names_branches = builds.iter().any(|build| !build.branch.is_empty());
        if !looks_like_main && history_names_branches {
            pending.branch = branch.unwrap_or_default();
        }
        pending
    }
}

fn is_push_to_main(build: &Build) -> bool {
    build.is_main == Some(true) && !build.is_pull_request
}
