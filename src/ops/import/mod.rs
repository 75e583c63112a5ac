//! Takes other tools' reports into the record. Test and coverage reports make up one run, a table
//! may hold several runs, and a history of CI builds adds builds.

mod builds;
mod imported;
mod run;
mod table;
mod target;

pub use imported::{BuildCounts, ImportCounts, ImportedFile};

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use run::ImportedRun;
use table::TableImport;
use target::ImportTarget;
use walkdir::WalkDir;

use crate::coverage::read_report;
use crate::domain::{Context, Error, Job, Result};
use crate::git::Sources;
use crate::ops::order;
use crate::reports::table::is_table;
use crate::reports::{has_report_name, is_other_kind_of_xml};
use crate::store::Record;
use crate::workspace::{TestedCode, Workspace};

/// The order of tests learns from a run with this many results or more only when it is next asked
/// for, which keeps the import small in memory.
const LARGE_RUN_TESTS: usize = 200_000;

/// Imports the files, and the reports in the folders, as results for `revision` or else for the
/// working tree. If one file cannot be read, none is stored.
pub fn import_files(
    workspace: &Workspace,
    paths: &[PathBuf],
    revision: Option<&str>,
    job: &Job,
) -> Result<Vec<ImportedFile>> {
    let target = ImportTarget {
        code: TestedCode::resolve(workspace, revision)?,
        is_named_by_user: revision.is_some(),
    };
    let root = workspace.repository.root();
    let sources = Sources::of(&workspace.objects(), target.code.tree, root)?;
    let _import_lock = Record::lock_for_import(&workspace.state_dir)?;
    let record = Record::open(&workspace.state_dir)?;
    let mut run = ImportedRun::new(&record, target)?;
    let files = list_files(paths)?;

    // Each map is keyed by the file's position in `files`, which is the order of the result.
    let mut imported = BTreeMap::new();
    let mut histories = BTreeMap::new();
    let mut table_paths = BTreeMap::new();
    for (position, file) in files.iter().enumerate() {
        let path = &file.path;
        let activity = format!("reading {}", path.display());
        job.report(&activity, position, files.len());
        if file.is_named_by_user
            && let Some(history) = builds::read(workspace, path)?
        {
            histories.insert(position, history);
        } else if is_table(path) {
            table_paths.insert(position, path);
        } else {
            let report = match read_report(path, &sources, job) {
                // An error with a hint says that the file is no report, which a folder may hold.
                Err(error) if !file.is_named_by_user && error.hint.is_some() => {
                    if !is_other_kind_of_xml(&error) {
                        job.announce(&format!("left out: {}", error.message));
                    }
                    continue;
                }
                report => report?,
            };
            imported.insert(position, run.add(path, report)?);
        }
    }
    let mut tables = BTreeMap::new();
    for (position, path) in table_paths {
        tables.insert(position, TableImport::read(workspace, path, target)?);
    }
    if imported.is_empty() && histories.is_empty() && tables.is_empty() {
        let message = format!("found no report in {}", paths[0].display());
        return Err(Error::input(message));
    }

    for (position, table) in tables {
        imported.insert(position, table.store(&record)?);
    }
    for (position, history) in histories {
        let path = &files[position].path;
        imported.insert(position, builds::store(workspace, &record, path, history)?);
    }
    let is_large_run = run.test_count() >= LARGE_RUN_TESTS;
    run.store(workspace)?;
    if !is_large_run {
        order::update_test_history(workspace, job)?;
    }
    Ok(imported.into_values().collect())
}

/// A file to import.
struct InputFile {
    path: PathBuf,
    /// Whether the user named the file itself, and not a folder that holds it.
    is_named_by_user: bool,
}

fn list_files(paths: &[PathBuf]) -> Result<Vec<InputFile>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(reports_in_folder(path)?);
        } else {
            files.push(InputFile {
                path: path.clone(),
                is_named_by_user: true,
            });
        }
    }
    Ok(files)
}

/// The files at any depth that are named as reports are. Others are passed over.
fn reports_in_folder(folder: &Path) -> Result<Vec<InputFile>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.or_input("cannot read a folder")?;
        if entry.file_type().is_file() && has_report_name(&entry.file_name().to_string_lossy()) {
            files.push(InputFile {
                path: entry.into_path(),
                is_named_by_user: false,
            });
        }
    }
    Ok(files)
}
