//! What forewarn finds on this machine and in this repository.

use std::path::{Path, PathBuf};

use crate::backend::Backend;
use crate::config::Torch;
use crate::coverage::Sources;
use crate::domain::{Job, Result};
use crate::runner::{DetectedRunner, Tool};
use crate::store::Record;
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;

pub struct Findings {
    pub tools: Vec<Tool>,
    pub runner: Result<DetectedRunner>,
    pub runs: Result<usize>,
    /// The worker, and the device that it gives large work to.
    pub torch: Result<(PathBuf, String)>,
}

/// Works outside a repository too, where only the tools are known.
pub fn examine(workspace: &Result<Workspace>, torch: Result<Torch>) -> Findings {
    let workspace = workspace.as_ref().map_err(Clone::clone);
    let tools = match &workspace {
        Ok(workspace) => Tool::all(
            &workspace.config.test,
            workspace.repository.root(),
            |folder| workspace.repository.tracks(folder),
        ),
        Err(_) => Tool::all(&Default::default(), Path::new("."), |_| false),
    };
    let runner = workspace.clone().and_then(|workspace| {
        let (span, root) = (
            ChangeRange::between(workspace, None, None)?,
            workspace.repository.root(),
        );
        DetectedRunner::detect(
            &workspace.config.test,
            &Sources::of(&span.objects, span.new_tree, root)?,
            root,
        )
    });
    let record = workspace.and_then(|workspace| Record::open_if_present(&workspace.state_dir));
    let torch = torch.and_then(|config| {
        let mut backend = Backend::new(&config, None, &Job::default());
        Ok((backend.require()?, backend.device()?))
    });
    Findings {
        tools,
        runner,
        torch,
        runs: record.and_then(|record| record.map_or(Ok(0), |record| Ok(record.runs()?.len()))),
    }
}
