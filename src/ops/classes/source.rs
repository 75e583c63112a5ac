//! The class graph of a repository or a folder, without its tests. Runs none of its code.

use std::path::Path;

use rayon::prelude::*;

use crate::change::FileDiff;
use crate::class_order::System;
use crate::deps::{ClassGraph, Place};
use crate::domain::text::file_name;
use crate::domain::{Context, Error, Job, Result, Role};
use crate::git::Repository;
use crate::languages::LegacyLanguage;
use crate::languages::role_of;
use crate::syntax::wiring::Wiring;
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;
use crate::workspace::faults;

/// `changed` is a range as for `diff`, or `Some(None)` for the branch.
pub fn of_folder(path: &Path, changed: Option<Option<&str>>, job: &Job) -> Result<System> {
    let path = path
        .canonicalize()
        .or_input(format_args!("cannot read {}", path.display()))?;
    let folder = if path.is_dir() {
        &path
    } else {
        path.parent().unwrap_or(&path)
    };
    if changed.is_some() || Repository::discover(folder).is_ok() {
        let workspace = Workspace::open(folder)?;
        let under = path
            .strip_prefix(workspace.repository.root())
            .unwrap_or("".as_ref());
        return of_repository(&workspace, under, changed, job);
    }
    let entries = walkdir::WalkDir::new(&path).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    });
    let entries: Vec<_> = entries
        .collect::<std::result::Result<_, _>>()
        .or_input("cannot read a folder")?;
    // A package's own folder is a part of its modules' names.
    let root = folder
        .parent()
        .filter(|_| folder.join("__init__.py").exists())
        .unwrap_or(folder);
    let files = entries
        .iter()
        .filter_map(|entry| entry.path().strip_prefix(root).ok()?.to_str());
    let files: Vec<_> = files
        .filter(|file| is_production(file, "".as_ref()))
        .collect();
    let read = |file: &&str| {
        Ok((
            file.to_string(),
            std::fs::read(root.join(file)).or_input(format_args!("cannot read {file}"))?,
        ))
    };
    system(&path, files.iter().map(read).collect::<Result<_>>()?, job)
}

/// Of the working tree, or of the end of the range.
pub fn of_repository(
    workspace: &Workspace,
    under: &Path,
    changed: Option<Option<&str>>,
    job: &Job,
) -> Result<System> {
    let span = changed.map_or_else(
        || ChangeRange::between(workspace, None, None),
        |range| ChangeRange::resolve(workspace, range),
    )?;
    let objects = span.objects.open()?;
    let blobs = objects
        .files(span.new_tree)?
        .into_iter()
        .filter(|blob| is_production(&blob.path, under));
    let files = blobs
        .map(|blob| Ok((blob.path, objects.blob(blob.id)?)))
        .collect::<Result<_>>()?;
    let (system, faults) = rayon::join(
        || {
            system(
                &workspace
                    .repository
                    .root()
                    .join(under)
                    .components()
                    .collect::<std::path::PathBuf>(),
                files,
                job,
            )
        },
        || faults::by_path(workspace, span.tip.or(workspace.repository.head), job),
    );
    let (mut system, faults) = (system?, faults?);
    let places: Vec<_> = system
        .graph
        .classes
        .iter()
        .flat_map(|class| &class.place)
        .collect();
    system.fault = places
        .iter()
        .map(|place| faults.get(&place.path).copied().unwrap_or(0.0))
        .collect();
    if changed.is_none() {
        return Ok(system);
    }
    let mut changes = objects.changes_without_renames(span.old_tree, span.new_tree)?;
    changes.retain(|change| LegacyLanguage::of(change.path()).is_some());
    let mut is_touched = vec![false; places.len()];
    for change in objects.pair_renames(changes)? {
        job.check_cancelled()?;
        touched(&FileDiff::of(&objects, &change)?, &places)
            .into_iter()
            .for_each(|class| is_touched[class] = true);
    }
    Ok(system.narrowed(is_touched))
}

/// What the user names is taken for production code, even if it lies in a folder of tests.
fn is_production(path: &str, under: &Path) -> bool {
    let Ok(rest) = Path::new(path).strip_prefix(under) else {
        return false;
    };
    let is_code = |path: &str| role_of(path) == Role::Code;
    (path.ends_with(".java") || path.ends_with(".py"))
        && (is_code(path)
            || rest.to_str().is_some_and(|rest| {
                is_code(if rest.is_empty() {
                    file_name(path)
                } else {
                    rest
                })
            }))
}

fn system(place: &Path, mut files: Vec<(String, Vec<u8>)>, job: &Job) -> Result<System> {
    job.report("reading the source", 0, 0);
    files.sort();
    let read = |(path, text): (String, Vec<u8>)| {
        job.check_cancelled().ok()?;
        let wiring = Wiring::of(&LegacyLanguage::of(&path)?.parse(&text));
        Some((path, wiring))
    };
    let graph = ClassGraph::of(&files.into_par_iter().filter_map(read).collect::<Vec<_>>());
    job.check_cancelled()?;
    if graph.classes.is_empty() {
        return Err(Error::input(format!(
            "found no Java or Python classes in {}, apart from tests and ignored files",
            place.display()
        )));
    }
    Ok(System::new(
        place
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        graph,
    ))
}

/// A changed line outside every class, such as an import, touches the module, or else all of the file's classes.
fn touched(diff: &FileDiff, places: &[&Place]) -> Vec<usize> {
    let own: Vec<_> = (0..places.len())
        .filter(|class| places[*class].path == diff.path)
        .collect();
    let text: Vec<_> = diff.new.text.split(|byte| *byte == b'\n').collect();
    let written = diff
        .changed()
        .filtered(|line| !text[line as usize - 1].trim_ascii().is_empty());
    let cuts = diff
        .hunks
        .iter()
        .filter(|hunk| hunk.new.is_empty())
        .map(|hunk| hunk.new.start.max(1));
    let holders = |line: u32| {
        let innermost = own
            .iter()
            .rfind(|class| places[**class].lines.contains(&line) || places[**class].is_module);
        innermost.map_or(own.clone(), |class| vec![*class])
    };
    if diff.renamed_from.is_some() {
        own.clone()
    } else {
        written.iter().chain(cuts).flat_map(holders).collect()
    }
}
