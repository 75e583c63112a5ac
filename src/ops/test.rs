//! A test run that the user asked for.

use std::collections::HashSet;
use std::time::Instant;

use super::order::{self, Choice, Chosen};
use crate::domain::{ErrorKind, Job, Result, TestId};
use crate::runner::FinishedRun;
use crate::store::Record;
use crate::store::RunOrigin;
use crate::test_order::Settings;
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec, TestedCode};

#[derive(Default, Clone)]
pub struct Order {
    /// A commit to test in a scratch checkout, in place of the working tree.
    pub revision: Option<String>,
    /// Where the change starts, in place of the merge base.
    pub since: Option<String>,
    pub arguments: Vec<String>,
    pub only: Option<Vec<TestId>>,
    /// Stored results will do.
    pub cached: bool,
    pub choice: Choice,
    pub settings: Settings,
    /// The runner's own order is kept.
    pub unordered: bool,
}

pub struct Tested {
    pub finished: FinishedRun,
    /// Left out because the change cannot matter to them.
    pub unaffected: usize,
    /// Left out for lack of time, likeliest to fail first.
    pub over_budget: Vec<TestId>,
}

pub fn run(workspace: &Workspace, order: &Order, job: &Job) -> Result<Tested> {
    let deadline = order
        .choice
        .budget
        .and_then(|budget| Instant::now().checked_add(budget));
    let subject = TestedCode::resolve(workspace, order.revision.as_deref())?;
    let mut lab = RecordingRunner::open(workspace, subject, &order.arguments)?;
    let (
        Chosen {
            plan,
            unaffected,
            wanted,
        },
        mut notes,
    ) = match choose(workspace, subject, order, job) {
        // Old files that a clone lacks must not keep its tests from running.
        Err(error) if error.kind == ErrorKind::Environment && order.choice.shard.is_none() => (
            Chosen::default(),
            vec![format!(
                "all tests run, in their own order: {}",
                error.message
            )],
        ),
        chosen => chosen?,
    };
    let in_place = order.revision.is_none() && workspace.repository.work_tree.is_some();
    let experiment = RunSpec {
        in_place,
        only: order.only.clone(),
        plan,
        deadline,
        ..RunSpec::on(subject, RunOrigin::Test)
    };
    let mut finished = if order.cached {
        lab.recall_or_run(&experiment, job)
    } else {
        lab.run(&experiment, job)
    }?;
    notes.append(&mut finished.notes);
    finished.notes = notes;

    let results = &finished.observations.results;
    let ran: HashSet<_> = results
        .iter()
        .flat_map(|result| [&*result.id.0, result.id.without_parameters()])
        .collect();
    let is_late = deadline.is_some_and(|deadline| Instant::now() > deadline);
    let over_budget = match &finished.planned[..] {
        _ if deadline.is_none() => Vec::new(),
        [] if is_late => wanted,
        planned => {
            let no_room: HashSet<_> = experiment.plan.leave_out.iter().collect();
            planned
                .iter()
                .chain(wanted.iter().filter(|test| no_room.contains(test)))
                .cloned()
                .collect()
        }
    };
    let over_budget = over_budget
        .into_iter()
        .filter(|test| !ran.contains(&*test.0))
        .collect();
    Ok(Tested {
        finished,
        unaffected,
        over_budget,
    })
}

fn choose(
    workspace: &Workspace,
    subject: TestedCode,
    order: &Order,
    job: &Job,
) -> Result<(Chosen, Vec<String>)> {
    let Choice {
        affected,
        budget,
        shard,
    } = order.choice;
    let unordered = order.unordered || !workspace.config.test.order;
    if unordered && !affected && budget.is_none() && shard.is_none() {
        return Ok(Default::default());
    }
    let base = match &order.since {
        Some(since) => Some(workspace.repository.resolve(since)?),
        None => subject
            .commit
            .map(|tip| ChangeRange::branch_base(workspace, tip))
            .transpose()?,
    };
    let objects = workspace.objects();
    let old_tree = base.map_or(Ok(objects.empty_tree()), |base| {
        objects.open()?.tree_of(base)
    })?;
    let span = ChangeRange {
        base,
        tip: subject.commit,
        old_tree,
        new_tree: subject.tree,
        objects,
    };
    let ordering = order::of_span(workspace, &span, order.settings, order::Care::Exact, job)?;
    let mut chosen = ordering.choose(workspace, &span, order.choice, job)?;
    chosen.plan.keeps_order = unordered;
    let why_all = ordering
        .all_affected
        .filter(|_| affected)
        .map(|cause| format!("every test counts as affected: {cause}"));
    Ok((chosen, Vec::from_iter(why_all)))
}

/// The newest run of automated tests that the user made or imported.
pub fn latest_run(workspace: &Workspace) -> Result<Option<i64>> {
    let runs = Record::open_if_present(&workspace.state_dir)?
        .map_or(Ok(Vec::new()), |record| record.runs())?;
    Ok(runs
        .iter()
        .find(|run| run.has_automated_results())
        .map(|run| run.id))
}
