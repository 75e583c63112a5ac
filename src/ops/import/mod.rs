//! Takes other tools' reports into the record, as one run. A table may hold several runs, or CI builds.

mod builds;
mod table;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use table::TableImport;

use crate::coverage::{Counts, Sources, place};
use crate::domain::text::extension;
use crate::domain::{Context, Error, Job, Observations, Result};
use crate::reports::Kind;
use crate::reports::table::is_table;
use crate::store::{Record, RunConditions, RunOrigin};
use crate::workspace::Workspace;
use crate::workspace::recording_runner::{TestedCode, prune};

/// The order of tests learns from a larger run when it is next asked for, which keeps an import small in memory.
const LEARNED_AT_ONCE: usize = 200_000;

pub struct Imported {
    pub path: PathBuf,
    pub kind: Kind,
    pub counts: Counts,
    /// It is on record already, and was not added again.
    pub duplicate: bool,
    pub matched: usize,
    pub unmatched: Vec<String>,
    pub warnings: Vec<String>,
}

/// If one file cannot be read, none is stored.
pub fn reports(
    workspace: &Workspace,
    paths: &[PathBuf],
    revision: Option<&str>,
    job: &Job,
) -> Result<Vec<Imported>> {
    let subject = TestedCode::resolve(workspace, revision)?;
    let sources = Sources::of(
        &workspace.objects(),
        subject.tree,
        workspace.repository.root(),
    )?;
    let _turn = Record::turn_to_import(&workspace.state_dir)?;
    let record = Record::open(&workspace.state_dir)?;
    let runs = record.runs()?;
    let (mut imported, mut digests, mut all) = (Vec::new(), Vec::new(), Observations::default());
    let (mut tables, mut histories) = (Vec::new(), Vec::new());
    let files = paths
        .iter()
        .map(|path| files_in(path))
        .collect::<Result<Vec<_>>>()?
        .concat();
    for (done, (path, named)) in files.iter().enumerate() {
        job.report(&format!("reading {}", path.display()), done, files.len());
        if *named && let Some(history) = builds::read(workspace, path)? {
            histories.push((imported.len(), path, history));
            imported.push(None);
            continue;
        }
        if is_table(path) {
            tables.push((imported.len(), path));
            imported.push(None);
            continue;
        }
        let placed = match place(path, &sources, job) {
            Err(error) if !named && error.hint.is_some() => continue,
            placed => placed?,
        };
        let (digest, written) =
            fingerprint(path).or_input(format_args!("cannot read {}", path.display()))?;
        let earlier = record.runs_from(&digest)?;
        // Other code can give the very same report, but only by writing it again.
        let repeats = |earlier: &RunConditions| {
            earlier.tree == subject.tree || (revision.is_none() && written <= earlier.recorded_at)
        };
        let duplicate = digests.contains(&digest)
            || runs
                .iter()
                .any(|run| earlier.contains(&run.id) && repeats(&run.conditions));
        let (warnings, matched) = (placed.warnings(), placed.observations.coverage.len());
        if !duplicate {
            all.add(placed.observations);
            digests.push(digest);
        }
        let unmatched = [placed.unmatched, placed.ambiguous].concat();
        imported.push(Some(Imported {
            path: path.clone(),
            kind: placed.kind,
            counts: placed.counts,
            duplicate,
            matched,
            unmatched,
            warnings,
        }));
    }
    if imported.is_empty() {
        return Err(Error::input(format!(
            "found no report in {}",
            paths[0].display()
        )));
    }
    let read = |(place, path): (usize, &PathBuf)| {
        Ok((
            place,
            TableImport::read(workspace, path, subject, revision.is_some())?,
        ))
    };
    for (place, table) in tables.into_iter().map(read).collect::<Result<Vec<_>>>()? {
        imported[place] = Some(table.store(&record)?);
    }
    for (place, path, history) in histories {
        imported[place] = Some(builds::store(workspace, &record, path, history)?);
    }
    if !all.results.is_empty() || !all.coverage.is_empty() {
        let setting = RunConditions {
            is_full_run: true,
            ..subject.setting(RunOrigin::Import)
        };
        record.add_run(&setting, &all, &digests)?;
        prune(workspace, &record)?;
    }
    if all.results.len() < LEARNED_AT_ONCE {
        drop(all);
        super::order::catch_up(workspace, job)?;
    }
    Ok(imported.into_iter().flatten().collect())
}

/// Each with whether it was named itself. In a folder, files of other sorts are passed over.
fn files_in(path: &Path) -> Result<Vec<(PathBuf, bool)>> {
    if !path.is_dir() {
        return Ok(vec![(path.into(), true)]);
    }
    let entries: Vec<_> = walkdir::WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .collect::<std::result::Result<_, _>>()
        .or_input("cannot read a folder")?;
    let is_report =
        |name: &str| matches!(&*extension(name), "xml" | "info" | "lcov") || name == ".coverage";
    let files = entries.into_iter().filter(|entry| {
        entry.file_type().is_file() && is_report(&entry.file_name().to_string_lossy())
    });
    Ok(files.map(|entry| (entry.into_path(), false)).collect())
}

/// The digest of its bytes, and when it was written.
fn fingerprint(path: &Path) -> std::io::Result<(String, i64)> {
    let (file, mut hasher) = (File::open(path)?, xxhash_rust::xxh3::Xxh3::new());
    let written = file
        .metadata()?
        .modified()?
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_secs()
        .cast_signed();
    std::io::copy(&mut BufReader::new(file), &mut hasher)?;
    Ok((format!("{:032x}", hasher.digest128()), written))
}
