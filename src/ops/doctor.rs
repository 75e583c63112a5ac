//! Looks at what this machine and this repository offer, and runs none of the project's code.

use std::path::{Path, PathBuf};

use crate::backend::Backend;
use crate::config::{self, Torch};
use crate::domain::{Job, Result};
use crate::git::Sources;
use crate::language::runner::{ProjectPlace, RunnerSetup};
use crate::language::tools::Tool;
use crate::languages;
use crate::store::Record;
use crate::workspace::{ChangeRange, Workspace, detect_runner};

/// What was found. Each error says why that part cannot be used.
pub struct Diagnosis {
    pub tools: Vec<Tool>,
    pub runner: Result<RunnerSetup>,
    pub record: Result<RecordSummary>,
    pub worker: Result<WorkerSummary>,
}

pub struct RecordSummary {
    pub folder: PathBuf,
    pub run_count: usize,
}

/// The libtorch worker.
pub struct WorkerSummary {
    pub program: PathBuf,
    /// The device that it gives large work to.
    pub device: String,
}

/// This works outside a repository too, where only the tools and the worker can be found.
pub fn examine(workspace: &Result<Workspace>, torch: Result<Torch>) -> Diagnosis {
    let worker = torch.and_then(|settings| examine_worker(&settings));
    match workspace {
        Ok(workspace) => {
            let repository = &workspace.repository;
            let is_committed = |folder: &Path| repository.tracks(folder);
            Diagnosis {
                tools: find_tools(&workspace.config.test, repository.root(), &is_committed),
                runner: find_runner(workspace),
                record: examine_record(workspace),
                worker,
            }
        }
        Err(error) => Diagnosis {
            tools: find_tools(&config::Test::default(), Path::new("."), &|_| false),
            runner: Err(error.clone()),
            record: Err(error.clone()),
            worker,
        },
    }
}

fn find_tools(
    settings: &config::Test,
    checkout: &Path,
    is_committed: &dyn Fn(&Path) -> bool,
) -> Vec<Tool> {
    let directory = checkout.join(settings.directory.as_deref().unwrap_or_default());
    let place = ProjectPlace {
        settings,
        checkout,
        directory: &directory,
    };
    languages::ALL
        .iter()
        .flat_map(|language| language.tools(&place, is_committed))
        .collect()
}

fn find_runner(workspace: &Workspace) -> Result<RunnerSetup> {
    let root = workspace.repository.root();
    let current_work = ChangeRange::between(workspace, None, None)?;
    let sources = Sources::of(&current_work.objects, current_work.new_tree, root)?;
    Ok(detect_runner(&workspace.config.test, &sources, root)?.setup)
}

fn examine_record(workspace: &Workspace) -> Result<RecordSummary> {
    let run_count = match Record::open_if_present(&workspace.state_dir)? {
        Some(record) => record.runs()?.len(),
        None => 0,
    };
    Ok(RecordSummary {
        folder: workspace.state_dir.clone(),
        run_count,
    })
}

fn examine_worker(settings: &Torch) -> Result<WorkerSummary> {
    let mut backend = Backend::new(settings, None, &Job::default());
    Ok(WorkerSummary {
        program: backend.require_worker()?,
        device: backend.device()?,
    })
}
