//! What forewarn finds on this machine and in this repository.

use std::path::Path;

use super::Workspace;
use super::changes::Span;
use crate::coverage::Sources;
use crate::domain::Result;
use crate::runner::{Runner, Tool};
use crate::store::Record;

pub struct Findings {
    pub tools: Vec<Tool>,
    pub runner: Result<Runner>,
    pub runs: Result<usize>,
}

/// Works outside a repository too, where only the tools are known.
pub fn examine(workspace: &Result<Workspace>) -> Findings {
    let workspace = workspace.as_ref().map_err(Clone::clone);
    let tools = match &workspace {
        Ok(workspace) => Tool::all(&workspace.config.test, workspace.repository.root()),
        Err(_) => Tool::all(&Default::default(), Path::new(".")),
    };
    let runner = workspace.clone().and_then(|workspace| {
        let (span, root) = (Span::between(workspace, None, None)?, workspace.repository.root());
        Runner::detect(&workspace.config.test, &Sources::of(&span.objects, span.new_tree, root)?, root)
    });
    let record = workspace.and_then(|workspace| Record::open_if_present(&workspace.state_dir));
    Findings { tools, runner, runs: record.and_then(|record| record.map_or(Ok(0), |record| Ok(record.runs()?.len()))) }
}
