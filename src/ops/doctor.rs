//! Looks at what this machine and this repository offer, and runs none of the project's code.

use std::path::{Path, PathBuf};

use crate::backend::Backend;
use crate::config::{self, Torch};
use crate::domain::{Error, Job, Result};
use crate::git::Sources;
use crate::language::runner::{ProjectPlace, Runner};
use crate::language::tools::Tool;
use crate::languages;
use crate::store::Record;
use crate::workspace::runner_detection::{choose_projects, set_up};
use crate::workspace::{ChangeRange, Workspace};

/// What was found. Each error says why that part cannot be used.
pub struct Diagnosis {
    pub tools: Vec<ToolFinding>,
    /// The runner of each project, with the folder in which it starts.
    pub runners: Result<Vec<String>>,
    pub record: Result<RecordSummary>,
    pub worker: Result<WorkerSummary>,
}

pub struct ToolFinding {
    pub tool: Tool,
    /// The folder of the project that it was sought for, if the repository has several.
    pub project: Option<String>,
    pub is_needed: bool,
}

/// A project's folder, and the runner that it will use.
struct FoundProject {
    directory: String,
    runner: &'static dyn Runner,
    /// Why the runner cannot start, such as a missing tool.
    problem: Option<Error>,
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
            let projects = find_projects(workspace);
            let settings = &workspace.config.test;
            let known = projects.as_deref().unwrap_or_default();
            Diagnosis {
                tools: find_tools(settings, repository.root(), known, &is_committed),
                runners: projects.and_then(|projects| projects.iter().map(describe).collect()),
                record: examine_record(workspace),
                worker,
            }
        }
        Err(error) => Diagnosis {
            tools: find_tools(&config::Test::default(), Path::new("."), &[], &|_| false),
            runners: Err(error.clone()),
            record: Err(error.clone()),
            worker,
        },
    }
}

/// With no project to go by, every tool counts as needed.
fn find_tools(
    settings: &config::Test,
    checkout: &Path,
    projects: &[FoundProject],
    is_committed: &dyn Fn(&Path) -> bool,
) -> Vec<ToolFinding> {
    let mut findings = Vec::new();
    for &language in languages::ALL {
        let tools_in = |directory: &str| {
            let place = ProjectPlace {
                settings,
                checkout,
                directory: &checkout.join(directory),
            };
            language.tools(&place, is_committed)
        };
        let own_projects: Vec<_> = projects
            .iter()
            .filter(|project| languages::of_runner(project.runner) == Some(language))
            .collect();
        if own_projects.is_empty() {
            let tools = tools_in(settings.directory.as_deref().unwrap_or_default());
            findings.extend(tools.into_iter().map(|tool| ToolFinding {
                tool,
                project: None,
                is_needed: projects.is_empty(),
            }));
        }
        for project in own_projects {
            for tool in tools_in(&project.directory) {
                findings.push(ToolFinding {
                    is_needed: tool.runner.is_none_or(|name| name == project.runner.name()),
                    project: (projects.len() > 1).then(|| project.directory.clone()),
                    tool,
                });
            }
        }
    }
    findings
}

fn find_projects(workspace: &Workspace) -> Result<Vec<FoundProject>> {
    let root = workspace.repository.root();
    let settings = &workspace.config.test;
    let current_work = ChangeRange::between(workspace, None, None)?;
    let sources = Sources::of(&current_work.objects, current_work.new_tree, root)?;
    let mut projects = Vec::new();
    for project in choose_projects(settings, &sources)? {
        let detected = set_up(project, settings, &sources, root);
        projects.push(FoundProject {
            directory: project.directory.into(),
            problem: detected.as_ref().err().cloned(),
            runner: detected.map_or(project.runner, |detected| detected.runner),
        });
    }
    Ok(projects)
}

fn describe(project: &FoundProject) -> Result<String> {
    if let Some(problem) = &project.problem {
        return Err(problem.clone());
    }
    let name = project.runner.name();
    match project.directory.as_str() {
        "" => Ok(name.to_owned()),
        directory => Ok(format!("{name} in {directory}")),
    }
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
