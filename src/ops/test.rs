//! A test run that the user asked for.

use super::Workspace;
use super::lab::{Experiment, Lab, Subject};
use crate::domain::{Job, Result, TestId};
use crate::runner::Finished;
use crate::store::{Origin, Record};

#[derive(Default, Clone)]
pub struct Order {
    /// A commit to test in a scratch checkout, in place of the working tree.
    pub revision: Option<String>,
    pub arguments: Vec<String>,
    pub only: Option<Vec<TestId>>,
    /// Stored results will do.
    pub cached: bool,
}

pub fn run(workspace: &Workspace, order: &Order, job: &Job) -> Result<Finished> {
    let subject = Subject::resolve(workspace, order.revision.as_deref())?;
    let mut lab = Lab::open(workspace, subject, &order.arguments)?;
    let in_place = order.revision.is_none() && workspace.repository.work_tree.is_some();
    let experiment = Experiment { in_place, only: order.only.clone(), ..Experiment::on(subject, Origin::Test) };
    if order.cached { lab.recall_or_run(&experiment, job) } else { lab.run(&experiment, job) }
}

/// The newest run that the user made or imported.
pub fn latest_run(workspace: &Workspace) -> Result<Option<i64>> {
    let runs = Record::open_if_present(&workspace.state_dir)?.map_or(Ok(Vec::new()), |record| record.runs())?;
    Ok(runs.iter().find(|run| run.setting.origin != Origin::Probe && run.tests > 0).map(|run| run.id))
}
