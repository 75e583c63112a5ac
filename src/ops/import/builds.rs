//! A history of CI builds.

use std::path::Path;

use super::Imported;
use crate::coverage::Counts;
use crate::domain::{BuildOutcome, Result};
use crate::reports::Kind;
use crate::reports::builds::{self, Builds};
use crate::store::Record;
use crate::workspace::Workspace;

pub fn read(workspace: &Workspace, path: &Path) -> Result<Option<Builds>> {
    let is_id = |start: &str| start.len() >= 7 && start.chars().all(|c| c.is_ascii_hexdigit());
    builds::read(path, &|start| {
        is_id(start).then(|| workspace.repository.resolve(start).ok())?
    })
}

pub fn store(
    workspace: &Workspace,
    record: &Record,
    path: &Path,
    Builds { builds, left_out }: Builds,
) -> Result<Imported> {
    let (new, objects) = (
        record.add_builds(&builds)?,
        workspace.repository.objects.open()?,
    );
    let named: Vec<_> = builds.iter().filter_map(|build| build.commit).collect();
    let matched = named
        .iter()
        .filter(|commit| objects.tree_of(**commit).is_ok())
        .count();
    let [passed, failed, cancelled, errored] = BuildOutcome::ALL.map(|ending| {
        builds
            .iter()
            .filter(|build| build.outcome == ending)
            .count()
    });
    let are_foreign = matched == 0 && !named.is_empty();
    Ok(Imported {
        path: path.into(),
        kind: Kind::Builds,
        counts: Counts::Builds {
            builds: builds.len(),
            passed,
            failed,
            cancelled,
            errored,
            left_out,
            new,
        },
        duplicate: new == 0 && !builds.is_empty(),
        matched,
        unmatched: Vec::new(),
        warnings: Vec::from_iter(
            are_foreign.then(|| "none of the commits that were built is in this repository".into()),
        ),
    })
}
