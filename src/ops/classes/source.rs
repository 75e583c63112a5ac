//! Loads the classes of a repository or a plain folder, without its tests. None of its code runs.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::change::FileDiff;
use crate::class_order::ClassSystem;
use crate::deps::classes::{self, ClassGraph, FileEdit, SourceFile};
use crate::domain::{Context, Error, Job, Result};
use crate::git::{Objects, Repository, Sources};
use crate::language::FileTree;
use crate::languages;
use crate::workspace::wirings::class_files;
use crate::workspace::{ChangeRange, Workspace, faults};

/// A system of classes, and the files that it was read from.
pub struct LoadedSystem {
    pub system: ClassSystem,
    pub files: Box<dyn FileTree>,
}

/// The source files of a folder that lies in no repository.
struct FilesOnDisk(Vec<SourceFile>);

impl FileTree for FilesOnDisk {
    fn paths(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        Box::new(self.0.iter().map(|file| file.path.as_str()))
    }

    fn has(&self, path: &str) -> bool {
        self.paths().any(|other| other == path)
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let file = self.0.iter().find(|file| file.path == path)?;
        Some(file.text.clone())
    }
}

/// Which of the classes to order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClassSelection<'a> {
    /// All those in the working tree.
    All,
    /// Those that a change touches and those that depend on them, as they are after the change.
    /// The range is written as for `diff`. Without one, the change is that of the branch.
    Changed { range: Option<&'a str> },
}

/// Loads the classes in a folder or a file, which need not lie in a repository.
pub fn load_path(path: &Path, selection: ClassSelection, job: &Job) -> Result<LoadedSystem> {
    let path = path
        .canonicalize()
        .or_input(format_args!("cannot read {}", path.display()))?;
    let folder = match path.parent() {
        Some(parent) if !path.is_dir() => parent,
        _ => &path,
    };
    if selection == ClassSelection::All && Repository::discover(folder).is_err() {
        let sources = read_from_disk(&path, folder)?;
        return Ok(LoadedSystem {
            system: system_of(&path, sources.clone(), job)?,
            files: Box::new(FilesOnDisk(sources)),
        });
    }
    let workspace = Workspace::open(folder)?;
    let path_in_repository = path
        .strip_prefix(workspace.repository.root())
        .unwrap_or(Path::new(""));
    load_repository(&workspace, path_in_repository, selection, job)
}

/// Loads the classes under `chosen`, which is a path from the repository's root and may be empty.
pub fn load_repository(
    workspace: &Workspace,
    chosen: &Path,
    selection: ClassSelection,
    job: &Job,
) -> Result<LoadedSystem> {
    let change = match selection {
        ClassSelection::All => ChangeRange::between(workspace, None, None)?,
        ClassSelection::Changed { range } => ChangeRange::resolve(workspace, range)?,
    };
    let objects = change.objects.open()?;
    let mut sources = Vec::new();
    for blob in class_files(&objects, change.new_tree, chosen)? {
        sources.push(SourceFile {
            text: objects.blob(blob.id)?,
            path: blob.path,
        });
    }

    // Collecting the components drops the slash that joining an empty path leaves.
    let repository = &workspace.repository;
    let location: PathBuf = repository.root().join(chosen).components().collect();
    let newest_commit = change.tip.or(repository.head);
    let (system, fault_probabilities) = rayon::join(
        || system_of(&location, sources, job),
        || faults::by_path(workspace, newest_commit, job),
    );
    let mut system = system?;
    let fault_probabilities = fault_probabilities?;
    system.set_fault_probabilities(|path| fault_probabilities.get(path).copied().unwrap_or(0.0));

    if selection != ClassSelection::All {
        let touched = touched_classes(&system.graph, &objects, &change, job)?;
        system.narrow_to_dependents_of(&touched);
    }
    let files = Box::new(Sources::of(
        &change.objects,
        change.new_tree,
        repository.root(),
    )?);
    Ok(LoadedSystem { system, files })
}

/// Reads the source at `path`, which is `folder` itself or a file in it. Hidden files are left out.
fn read_from_disk(path: &Path, folder: &Path) -> Result<Vec<SourceFile>> {
    let entries = WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry))
        .collect::<std::result::Result<Vec<_>, _>>()
        .or_input("cannot read a folder")?;
    let root = match folder.parent() {
        Some(parent) if classes::is_package_folder(|name| folder.join(name).exists()) => parent,
        _ => folder,
    };
    let mut sources = Vec::new();
    for entry in &entries {
        if let Ok(relative) = entry.path().strip_prefix(root)
            && let Some(relative) = relative.to_str()
            && classes::is_production_source(relative, Path::new(""))
        {
            let text = std::fs::read(entry.path());
            sources.push(SourceFile {
                path: relative.into(),
                text: text.or_input(format_args!("cannot read {relative}"))?,
            });
        }
    }
    Ok(sources)
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with('.')
}

/// The system is named after `location`, which is where its sources were found.
fn system_of(location: &Path, sources: Vec<SourceFile>, job: &Job) -> Result<ClassSystem> {
    job.report("reading the source", 0, 0);
    let graph = classes::class_graph(sources, job)?;
    if graph.classes.is_empty() {
        return Err(Error::input(format!(
            "found no {} classes in {}, apart from tests and ignored files",
            languages::names(|language| language.classes().is_some()),
            location.display()
        )));
    }
    let name = location.file_name().unwrap_or_default().to_string_lossy();
    Ok(ClassSystem::new(name.into(), graph))
}

fn touched_classes(
    graph: &ClassGraph,
    objects: &Objects,
    change: &ChangeRange,
    job: &Job,
) -> Result<Vec<usize>> {
    // Finding renames is slow, so the files that can hold no class are dropped first.
    let mut changed_files = objects.changes_without_renames(change.old_tree, change.new_tree)?;
    changed_files.retain(|file| languages::of_path(file.path()).is_some());

    let mut touched = Vec::new();
    for file in objects.pair_renames(changed_files)? {
        job.check_cancelled()?;
        let diff = FileDiff::of(objects, &file)?;
        let edit = FileEdit {
            path: &diff.path,
            is_renamed: diff.renamed_from.is_some(),
            new_text: &diff.new.text,
            hunks: &diff.hunks,
        };
        touched.extend(classes::touched_classes(graph, &edit));
    }
    Ok(touched)
}
