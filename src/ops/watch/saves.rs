//! Notices when the user saves a file, and tells that from what tools and tests write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::WalkDir;

use crate::coverage::is_source_file;
use crate::domain::{Context, ObjectId, Result};
use crate::workspace::leftovers::is_leftover;
use crate::workspace::{TestedCode, Workspace};

/// An editor saves in several steps, and a formatter may follow at once.
const SETTLING_TIME: Duration = Duration::from_millis(30);
/// Something that writes without a pause must not keep a save from being noticed.
const MAX_SETTLING_EVENTS: usize = 200;

pub struct SaveWatcher {
    workspace: Workspace,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Event>,
    /// The files as they were at the last look.
    tree: ObjectId,
    /// The files other than source that changed during this run, and during the one before.
    written_in_run: BTreeSet<String>,
    written_in_last_run: BTreeSet<String>,
}

impl SaveWatcher {
    pub fn start(workspace: &Workspace) -> Result<Self> {
        let root = workspace.repository.require_work_tree()?.to_owned();
        let (sender, events) = mpsc::channel();
        let on_event = move |event: notify::Result<notify::Event>| {
            if let Ok(event) = event
                && may_be_a_save(&event, &root)
            {
                // The receiver is gone only once the watch has ended.
                let _ = sender.send(event);
            }
        };
        let mut saves = Self {
            watcher: notify::recommended_watcher(on_event).or_environment("cannot watch files")?,
            workspace: workspace.clone(),
            events,
            tree: TestedCode::resolve(workspace, None)?.tree,
            written_in_run: BTreeSet::new(),
            written_in_last_run: BTreeSet::new(),
        };
        saves.watch_project_folders()?;
        Ok(saves)
    }

    /// Says whether any file that git does not ignore has changed.
    pub fn wait_while_idle(&mut self, patience: Duration) -> Result<bool> {
        Ok(!self.changed_paths(patience)?.is_empty())
    }

    /// Says whether a source file has changed. Any other may be the tests' own doing.
    pub fn wait_while_running(&mut self, patience: Duration) -> Result<bool> {
        let paths = self.changed_paths(patience)?;
        let has_source = paths.iter().any(|path| is_source_file(path));
        let others = paths.into_iter().filter(|path| !is_source_file(path));
        self.written_in_run.extend(others);
        Ok(has_source)
    }

    /// Says whether another run is due. A file that changes in every run is written by the tests,
    /// and rerunning for it would never end.
    pub fn end_run(&mut self) -> Result<bool> {
        let has_saved_source = self.wait_while_running(Duration::ZERO)?;
        let written = std::mem::take(&mut self.written_in_run);
        let repository = &self.workspace.repository;
        let mut newly_written = written.difference(&self.written_in_last_run);
        let has_saved_data =
            newly_written.any(|path| repository.tracks(&repository.root().join(path)));
        self.written_in_last_run = written;
        Ok(has_saved_source || has_saved_data)
    }

    fn changed_paths(&mut self, patience: Duration) -> Result<Vec<String>> {
        let Ok(first) = self.events.recv_timeout(patience) else {
            return Ok(Vec::new());
        };
        let later = std::iter::from_fn(|| self.events.recv_timeout(SETTLING_TIME).ok());
        let mut events = vec![first];
        events.extend(later.take(MAX_SETTLING_EVENTS));
        for path in events.iter().flat_map(|event| &event.paths) {
            self.watch_if_new_folder(path)?;
        }
        // Git fails on a file that vanishes as it is read, and that brings another event.
        let Ok(code) = TestedCode::resolve(&self.workspace, None) else {
            return Ok(Vec::new());
        };
        let objects = self.workspace.objects().open()?;
        let changes = objects.changes_without_renames(self.tree, code.tree)?;
        self.tree = code.tree;
        Ok(changes.iter().map(|each| each.path().into()).collect())
    }

    /// Watching the root with all below it would spend the system's watches on ignored folders.
    fn watch_project_folders(&mut self) -> Result<()> {
        let repository = &self.workspace.repository;
        let root = repository.root();
        let mut folders = BTreeSet::from([root.to_owned()]);
        for file in repository.work_tree_files()? {
            if file.is_tracked || !is_leftover(root, &file.path) {
                let above = Path::new(&file.path).ancestors().skip(1);
                folders.extend(above.map(|folder| root.join(folder)));
            }
        }
        self.watch_folders(folders)
    }

    fn watch_if_new_folder(&mut self, path: &Path) -> Result<()> {
        let repository = &self.workspace.repository;
        let Ok(from_root) = path.strip_prefix(repository.root()) else {
            return Ok(());
        };
        let from_root = from_root.to_string_lossy();
        if from_root.is_empty() || !path.is_dir() || repository.ignores(&from_root)? {
            return Ok(());
        }
        let entries = WalkDir::new(path).into_iter().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_dir());
        self.watch_folders(folders.map(|entry| entry.into_path()).collect())
    }

    fn watch_folders(&mut self, folders: BTreeSet<PathBuf>) -> Result<()> {
        for folder in folders {
            let watching = self.watcher.watch(&folder, RecursiveMode::NonRecursive);
            // A folder may be gone already.
            if folder.is_dir() {
                watching.or_environment(format_args!("cannot watch {}", folder.display()))?;
            }
        }
        Ok(())
    }
}

fn may_be_a_save(event: &notify::Event, root: &Path) -> bool {
    let is_in_project = |path: &PathBuf| {
        let from_root = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
        let as_folder = format!("{from_root}/any");
        from_root != ".git" && !is_leftover(root, &from_root) && !is_leftover(root, &as_folder)
    };
    event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_in_project))
}
