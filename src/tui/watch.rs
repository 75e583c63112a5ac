//! Notices when commits, branches or the user's record change.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::ops::Workspace;
use crate::store::Record;

/// One git command writes several files, and one refresh should follow them all.
const SETTLING_TIME: Duration = Duration::from_millis(120);

pub struct Watch {
    /// `None` where the system has no watches left. The refresh key still works.
    _watcher: Option<RecommendedWatcher>,
    first_change: Arc<Mutex<Option<Instant>>>,
}

impl Watch {
    pub fn start(workspace: &Workspace) -> Self {
        let first_change = Arc::new(Mutex::new(None));
        let seen = first_change.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| {
                !event.kind.is_access() && event.paths.iter().any(|path| matters(path))
            }) {
                seen.lock()
                    .expect("no holder panics")
                    .get_or_insert_with(Instant::now);
            }
        });
        let mut watcher = watcher.ok();
        let repository = &workspace.repository;
        let _indexing_reports_this = std::fs::create_dir_all(&workspace.state_dir);
        for folder in [&repository.git_dir, &repository.common_dir] {
            let places = [
                (folder.clone(), RecursiveMode::NonRecursive),
                (folder.join("refs"), RecursiveMode::Recursive),
            ];
            for (place, mode) in places.into_iter().chain(
                [folder.join("reftable"), workspace.state_dir.clone()]
                    .map(|place| (place, RecursiveMode::NonRecursive)),
            ) {
                let _absent_is_fine = watcher.as_mut().map(|watcher| watcher.watch(&place, mode));
            }
        }
        Self {
            _watcher: watcher,
            first_change,
        }
    }

    pub fn saw_a_change(&self) -> bool {
        self.first_change
            .lock()
            .expect("no holder panics")
            .take_if(|since| since.elapsed() >= SETTLING_TIME)
            .is_some()
    }
}

fn matters(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_ref = path.ancestors().any(|folder| folder.ends_with("refs"))
        && !name.ends_with(".lock")
        && !name.starts_with("cache.");
    is_ref
        || [
            "HEAD",
            "packed-refs",
            "tables.list",
            "shallow",
            Record::FILE,
        ]
        .contains(&&*name)
}
