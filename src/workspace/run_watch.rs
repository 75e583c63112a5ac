//! Notices files that change while tests run in the user's checkout, since the results then belong
//! to no one tree.
//!
//! A file counts as touched if the file system says so, which it does also for an edit that was
//! undone. It does not say who touched the file. Tests write files too, so those are told apart by
//! their kind, and by whether the run before touched them as well.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::leftovers::is_leftover;
use super::open::Workspace;
use crate::coverage::is_source_file;
use crate::domain::text::pluralize;
use crate::domain::{ObjectId, Result};
use crate::git::Uncommitted;
use crate::store::derived;

/// Holds the paths that were touched during the last run.
const TOUCHED_FILE: &str = "cache.touched";
const TOUCHED_VERSION: u64 = 1;

/// How far a run can be taken for one of the tree that it started on. A greater value is worse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Disturbance {
    /// At most some output was written.
    None,
    /// Files were touched that the last run touched too, so the tests probably write them. The run
    /// is recorded, but never stands in for another.
    Repeated,
    /// The run is not recorded.
    Edited,
}

/// What happened to the working tree during one run.
pub(super) struct WatchedRun {
    pub disturbance: Disturbance,
    /// What to tell the user of it.
    pub warning: Option<String>,
}

impl WatchedRun {
    pub const UNDISTURBED: Self = Self {
        disturbance: Disturbance::None,
        warning: None,
    };
}

/// The state of the working tree just before a run.
pub(super) struct RunWatch<'a> {
    workspace: &'a Workspace,
    files: BTreeMap<String, FileState>,
}

#[derive(Clone, Copy)]
struct FileState {
    is_tracked: bool,
    /// This is `None` for a tracked file that is missing.
    stamp: Option<Stamp>,
}

/// Any write changes this. Unlike the time of modification, no program can set that of change back.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    inode: u64,
    size: u64,
    changed_seconds: i64,
    changed_nanoseconds: i64,
}

/// What is known of a file that was written, added or removed during a run.
#[derive(Debug, Clone, Copy)]
struct TouchedFile {
    is_source: bool,
    is_tracked: bool,
    /// Its content at the end is not that of the tested tree.
    differs: bool,
    was_touched_last_time: bool,
}

impl<'a> RunWatch<'a> {
    pub fn start(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self {
            workspace,
            files: file_states(workspace)?,
        })
    }

    /// `tree` is the snapshot that the run is said to be of. It was taken a moment before the
    /// start, so the files are compared with it too.
    pub fn finish(self, tree: ObjectId) -> WatchedRun {
        // Git fails on a file that vanishes as it is read, which must not cost the user the results.
        self.compare(tree).unwrap_or_else(|error| WatchedRun {
            disturbance: Disturbance::Edited,
            warning: Some(format!(
                "the results are not recorded, since files may have changed during the run: {error}"
            )),
        })
    }

    fn compare(self, tree: ObjectId) -> Result<WatchedRun> {
        let now = self.workspace.snapshot(Uncommitted::WorkTree, None)?;
        let objects = now.objects.with_layer(&self.workspace.kept_objects());
        let changes = objects.open()?.changes_without_renames(tree, now.tree)?;
        let differing: BTreeSet<_> = changes.iter().map(|change| change.path()).collect();

        let files_now = file_states(self.workspace)?;
        let mut touched = BTreeSet::from_iter(differing.iter().copied());
        for path in self.files.keys().chain(files_now.keys()) {
            let stamp_before = self.files.get(path).and_then(|file| file.stamp);
            if stamp_before != files_now.get(path).and_then(|file| file.stamp) {
                touched.insert(path);
            }
        }

        let memory = self.workspace.state_dir.join(TOUCHED_FILE);
        let touched_last_time: BTreeSet<String> =
            derived::load(&memory, TOUCHED_VERSION).unwrap_or_default();
        derived::save(&memory, TOUCHED_VERSION, &touched);

        let mut paths_by_disturbance = BTreeMap::<_, Vec<_>>::new();
        for path in touched {
            let state = self.files.get(path).or(files_now.get(path));
            let file = TouchedFile {
                is_source: is_source_file(path),
                is_tracked: state.is_some_and(|file| file.is_tracked),
                differs: differing.contains(path),
                was_touched_last_time: touched_last_time.contains(path),
            };
            let paths = paths_by_disturbance.entry(file.disturbance()).or_default();
            paths.push(path);
        }
        Ok(match paths_by_disturbance.pop_last() {
            Some((disturbance, paths)) => WatchedRun {
                disturbance,
                warning: warning(disturbance, &paths),
            },
            None => WatchedRun::UNDISTURBED,
        })
    }
}

impl TouchedFile {
    fn disturbance(self) -> Disturbance {
        if !self.is_source && !self.is_tracked {
            return Disturbance::None;
        }
        // People keep editing one source file from run to run, and a generator rewrites it alike.
        let is_edited_source = self.is_source && self.differs;
        if self.was_touched_last_time && !is_edited_source {
            Disturbance::Repeated
        } else {
            Disturbance::Edited
        }
    }
}

fn warning(disturbance: Disturbance, paths: &[&str]) -> Option<String> {
    let (first, others) = paths.split_first()?;
    let mut files = first.to_string();
    if !others.is_empty() {
        files += &format!(" and {}", pluralize(others.len(), "other file"));
    }
    match disturbance {
        Disturbance::None => None,
        Disturbance::Repeated => Some(format!(
            "{files} changed during this run and the one before, so no later run will reuse this \
             one; have git ignore what the tests write"
        )),
        Disturbance::Edited => Some(format!(
            "{files} changed during the run, so its results are not recorded; run the tests again"
        )),
    }
}

fn file_states(workspace: &Workspace) -> Result<BTreeMap<String, FileState>> {
    let root = workspace.repository.root();
    let mut states = BTreeMap::new();
    for file in workspace.repository.work_tree_files()? {
        if file.is_tracked || !is_leftover(root, &file.path) {
            let state = FileState {
                is_tracked: file.is_tracked,
                stamp: Stamp::of(&root.join(&file.path)),
            };
            states.insert(file.path, state);
        }
    }
    Ok(states)
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.symlink_metadata().ok()?;
        Some(Self {
            inode: metadata.ino(),
            size: metadata.len(),
            changed_seconds: metadata.ctime(),
            changed_nanoseconds: metadata.ctime_nsec(),
        })
    }
}
