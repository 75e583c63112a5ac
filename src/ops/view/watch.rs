//! Notices when commits, branches or the user's record change.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::store::Record;
use crate::workspace::Workspace;

/// One git command writes several files, and one refresh should follow them all.
const SETTLING_TIME: Duration = Duration::from_millis(120);

/// The files that matter besides those under `refs/`.
const WATCHED_FILES: [&str; 5] = [
    "HEAD",
    "packed-refs",
    "tables.list",
    "shallow",
    Record::FILE,
];

/// Watches the git directory and forewarn's stored data until it is dropped.
pub struct RepositoryWatch {
    /// This is `None` where the system has no watches left. The refresh key still works there.
    _watcher: Option<RecommendedWatcher>,
    /// The time of the earliest change that has not been reported.
    first_change: Arc<Mutex<Option<Instant>>>,
}

impl RepositoryWatch {
    pub fn start(workspace: &Workspace) -> Self {
        let first_change = Arc::new(Mutex::new(None));
        let mut watcher = watcher_writing_to(first_change.clone());
        // If the folder cannot be made, indexing reports that.
        let _ = std::fs::create_dir_all(&workspace.state_dir);
        if let Some(watcher) = &mut watcher {
            for (folder, mode) in watched_folders(workspace) {
                // No repository has all of these folders.
                let _ = watcher.watch(&folder, mode);
            }
        }
        Self {
            _watcher: watcher,
            first_change,
        }
    }

    /// Whether something has changed, and had time to settle, since this last returned true.
    pub fn take_change(&self) -> bool {
        let mut first_change = self.first_change.lock().expect("no holder panics");
        let has_settled = first_change.is_some_and(|time| time.elapsed() >= SETTLING_TIME);
        if has_settled {
            *first_change = None;
        }
        has_settled
    }
}

fn watcher_writing_to(first_change: Arc<Mutex<Option<Instant>>>) -> Option<RecommendedWatcher> {
    let on_event = move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| needs_refresh(&event)) {
            let mut first_change = first_change.lock().expect("no holder panics");
            first_change.get_or_insert_with(Instant::now);
        }
    };
    notify::recommended_watcher(on_event).ok()
}

fn watched_folders(workspace: &Workspace) -> Vec<(PathBuf, RecursiveMode)> {
    let repository = &workspace.repository;
    let mut folders = Vec::new();
    for git_dir in [&repository.git_dir, &repository.common_dir] {
        folders.push((git_dir.clone(), RecursiveMode::NonRecursive));
        folders.push((git_dir.join("refs"), RecursiveMode::Recursive));
        folders.push((git_dir.join("reftable"), RecursiveMode::NonRecursive));
    }
    folders.push((workspace.state_dir.clone(), RecursiveMode::NonRecursive));
    folders
}

fn needs_refresh(event: &notify::Event) -> bool {
    !event.kind.is_access() && event.paths.iter().any(|path| is_watched_file(path))
}

fn is_watched_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_under_refs = path.ancestors().any(|folder| folder.ends_with("refs"));
    let is_ref = is_under_refs && !name.ends_with(".lock") && !name.starts_with("cache.");
    is_ref || WATCHED_FILES.contains(&name.as_ref())
}
