//! The JSON that `order classes` prints. The keys of each object are in alphabetical order.

use std::path::PathBuf;

use serde::Serialize;

use crate::backend::TrainingReport;
use crate::class_order::verify::{RelationResult, RelationStatus};
use crate::deps::classes::Reference;
use crate::ops::classes::Plan;

#[derive(Serialize)]
pub struct PlanJson<'a> {
    /// The mean step of the fault-prone classes.
    aer: Option<f64>,
    /// The mean step of the more important half of the classes.
    ar50: Option<f64>,
    breakers: Vec<BreakerJson<'a>>,
    cycles: usize,
    /// The most classes in a cycle that was counted. It is null if every cycle was.
    cycles_up_to: Option<usize>,
    gap: f64,
    lower_bound: f64,
    /// The cost of the order.
    ocplx: f64,
    optimal: bool,
    order: Vec<&'a str>,
    relations: Option<Vec<RelationJson>>,
    stubs: Vec<StubJson<'a>>,
    tangles: Vec<TangleJson<'a>>,
    training: Option<TrainingJson<'a>>,
    unparsed: &'a [String],
    unresolved: usize,
    /// The skeletons that `--write-stubs` wrote.
    written: &'a [PathBuf],
}

/// Classes, packages or modules that all depend on each other.
#[derive(Serialize)]
struct TangleJson<'a> {
    /// Without these, no cycle would be left among them.
    breaking_references: Vec<Reference>,
    members: Vec<&'a str>,
}

/// A dependency whose removal would break many cycles.
#[derive(Serialize)]
struct BreakerJson<'a> {
    cycles: usize,
    from: &'a str,
    to: &'a str,
}

/// A stub of the class `to`, which is needed to integrate the class `from`.
#[derive(Serialize)]
struct StubJson<'a> {
    cost: f64,
    from: &'a str,
    members: Vec<MemberJson<'a>>,
    /// The file of the class `from`.
    path: Option<&'a str>,
    to: &'a str,
}

/// One thing that a stub must fake.
#[derive(Serialize)]
struct MemberJson<'a> {
    kind: &'static str,
    lines: Vec<u32>,
    name: &'a str,
}

/// How one metamorphic relation fared.
#[derive(Serialize)]
struct RelationJson {
    change: &'static str,
    expected: &'static str,
    fault_prone_shift: f64,
    /// This is null if the graph is too small to judge.
    holds: Option<bool>,
    id: &'static str,
    important_shift: f64,
    kendall: f64,
    ocplx_shift: f64,
    reward_shift: f64,
    stubs_shift: f64,
}

/// How the training of a learning solver went.
#[derive(Serialize)]
struct TrainingJson<'a> {
    convergence: Vec<ConvergencePointJson>,
    device: &'a str,
    episodes: usize,
    seconds: f64,
    steps: usize,
    timed_out: bool,
}

/// The best cost after so many episodes, and the mean cost of the latest batch of them.
#[derive(Serialize)]
struct ConvergencePointJson {
    best: f64,
    episodes: usize,
    mean: f64,
}

pub fn plan_json<'a>(
    plan: &'a Plan,
    relations: Option<&[RelationResult]>,
    written: &'a [PathBuf],
) -> PlanJson<'a> {
    let solution = &plan.solution;
    let graph = &plan.system.graph;
    let order = solution.order.iter();
    let stubs = plan.stubs().into_iter();
    PlanJson {
        aer: plan.mean_step_of_fault_prone(),
        ar50: plan.mean_step_of_important(),
        breakers: breakers_json(plan),
        cycles: plan.census.cycle_count,
        cycles_up_to: plan.census.length_limit,
        gap: solution.gap(),
        lower_bound: solution.lower_bound,
        ocplx: solution.cost,
        optimal: solution.is_optimal(),
        order: order.map(|class| plan.system.name_of(*class)).collect(),
        relations: relations.map(|results| results.iter().map(relation_json).collect()),
        stubs: stubs.map(|edge| stub_json(plan, edge)).collect(),
        tangles: tangles_json(plan),
        training: solution.training.as_ref().map(training_json),
        unparsed: &graph.unparsed_files,
        unresolved: graph.unresolved_calls,
        written,
    }
}

fn tangles_json(plan: &Plan) -> Vec<TangleJson<'_>> {
    let mut tangles = Vec::new();
    for tangle in plan.tangles() {
        let members = tangle.classes.iter().map(|it| plan.system.name_of(*it));
        tangles.push(TangleJson {
            members: members.collect(),
            breaking_references: tangle.breaking_references,
        });
    }
    tangles
}

fn breakers_json(plan: &Plan) -> Vec<BreakerJson<'_>> {
    let mut breakers = Vec::new();
    for breaker in &plan.census.breakers {
        let edge = &plan.problem.edges[breaker.edge];
        breakers.push(BreakerJson {
            cycles: breaker.cycle_count,
            from: plan.system.name_of(edge.from),
            to: plan.system.name_of(edge.to),
        });
    }
    breakers
}

fn stub_json(plan: &Plan, edge: usize) -> StubJson<'_> {
    let graph = &plan.system.graph;
    let dependency = &graph.dependencies[edge];
    let members = dependency.needed_members().map(|member| MemberJson {
        kind: member.kind.into_str(),
        lines: member.lines.iter().collect(),
        name: member.name,
    });
    let location = graph.classes[dependency.from].location.as_ref();
    StubJson {
        cost: plan.problem.edges[edge].cost,
        from: plan.system.name_of(dependency.from),
        members: members.collect(),
        path: location.map(|location| location.address.path.as_str()),
        to: plan.system.name_of(dependency.to),
    }
}

fn relation_json(relation: &RelationResult) -> RelationJson {
    let shifts = &relation.shifts;
    RelationJson {
        change: relation.change,
        expected: relation.expected,
        fault_prone_shift: shifts.fault_prone_positions,
        holds: match relation.status {
            RelationStatus::Holds => Some(true),
            RelationStatus::Fails => Some(false),
            RelationStatus::GraphTooSmall => None,
        },
        id: relation.id,
        important_shift: shifts.important_positions,
        kendall: shifts.kendall_distance,
        ocplx_shift: shifts.cost,
        reward_shift: shifts.reward,
        stubs_shift: shifts.stub_count,
    }
}

fn training_json(training: &TrainingReport) -> TrainingJson<'_> {
    let points = training
        .convergence
        .iter()
        .map(|point| ConvergencePointJson {
            best: point.best,
            episodes: point.episodes,
            mean: point.mean,
        });
    TrainingJson {
        convergence: points.collect(),
        device: &training.device,
        episodes: training.episodes,
        seconds: training.seconds,
        steps: training.steps,
        timed_out: training.timed_out,
    }
}
