//! Kept tests as files: copies to look at, and new files of the project.

use std::fs;
use std::path::{Path, PathBuf};

use super::GenerationReport;
use crate::domain::{Context, Error, GeneratedFile, Result};
use crate::generate::Suite;
use crate::workspace::Workspace;

/// Written anew each time, since the record is what is kept.
pub fn copy_of(workspace: &Workspace, file: &GeneratedFile) -> Result<PathBuf> {
    let copy = workspace.state_dir.join("generated").join(&file.path);
    write(&copy, &file.source)?;
    Ok(copy
        .strip_prefix(workspace.repository.root())
        .unwrap_or(&copy)
        .into())
}

/// Gives the paths written. No file is replaced, and tests of behaviour that was meant to change are left out.
pub fn save(workspace: &Workspace, trial: &GenerationReport) -> Result<Vec<String>> {
    let (root, mut suites) = (workspace.repository.require_work_tree()?, Vec::new());
    for file in &trial.generated.files {
        let mut suite = Suite::new(&file.path, &file.source);
        suite.retain(|id| {
            !(trial.is_intended
                && file
                    .tests
                    .iter()
                    .any(|test| test.id == *id && test.difference.is_some()))
        });
        let target = root.join(&file.path);
        if Path::new(&file.path)
            .ancestors()
            .any(|step| step != "" && root.join(step).is_symlink())
        {
            return Err(Error::input(format!(
                "{} lies behind a link, so no test was saved",
                file.path
            )));
        }
        if target.exists() && fs::read(&target)? != suite.source.as_bytes() {
            return Err(
                Error::input(format!("{} exists, so no test was saved", file.path))
                    .hint("move it away first"),
            );
        }
        suites.extend((!suite.tests().is_empty()).then_some(suite));
    }
    suites
        .into_iter()
        .map(|suite| write(&root.join(&suite.path), &suite.source).map(|()| suite.path))
        .collect()
}

fn write(path: &Path, source: &str) -> Result<()> {
    let written =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, source));
    written.or_environment(format_args!("cannot write {}", path.display()))
}
