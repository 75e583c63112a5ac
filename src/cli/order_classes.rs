//! `order classes`.

use serde_json::{Value, json};

use super::args::OrderClasses;
use super::console::{BAD, BOLD, Console, DOUBTFUL, FAINT, GOOD, painted, warn, write_out};
use super::{Format, status};
use crate::backend::{Backend, Course};
use crate::class_order::verify::{self, Finding, Shifts};
use crate::class_order::{self, Settings, file};
use crate::config::Torch;
use crate::domain::Result;
use crate::domain::text::{extension, file_name, pluralize, printable};
use crate::ops::Workspace;
use crate::ops::classes::{self, Plan};

/// Columns and rows.
const CHART_SIZE: (usize, usize) = (60, 8);

pub fn run(
    workspace: impl Fn() -> Result<Workspace>,
    torch: &Torch,
    arguments: &OrderClasses,
    console: &mut Console,
) -> Result<u8> {
    let OrderClasses {
        solver,
        time_limit,
        priority_weight,
        episodes,
        seed,
        ..
    } = *arguments;
    let (settings, changed) = (
        Settings {
            solver,
            time_limit,
            priority_weight,
            episodes,
            seed,
        },
        arguments.changed.as_ref().map(Option::as_deref),
    );
    let (plan, findings) = console.with_progress(|job| {
        let mut system = match (&arguments.graph, &arguments.path) {
            (Some(graph), _) => classes::of_graph_file(graph),
            (_, Some(path)) => classes::of_folder(path, changed, job),
            _ => classes::of_repository(&workspace()?, "".as_ref(), changed, job),
        }?;
        if arguments.is_static {
            system.graph.drop_dynamic();
        }
        let backend = &mut Backend::new(torch, None, job);
        let plan = Plan::of(system, settings, backend, job)?;
        let solver = |problem: &_| Ok(class_order::solve(problem, settings, backend, job)?.order);
        let findings = arguments
            .verify
            .then(|| verify::check(&plan.problem, solver, job))
            .transpose()?;
        Ok((plan, findings))
    })?;
    if let Some(out) = &arguments.export_graph {
        let is_dot = matches!(&*extension(&out.to_string_lossy()), "dot" | "gv");
        let text = if is_dot {
            file::dot(&plan.system, &plan.stubs())
        } else {
            file::json(&plan.system)
        };
        write_out(
            out,
            arguments.graph.iter().chain(&arguments.path),
            text.as_bytes(),
        )?;
    }
    if console.format == Format::Json {
        plan.notes().iter().for_each(|note| warn(note));
    }
    console.result(&json(&plan, findings.as_deref()), || match &findings {
        Some(findings) => verification(findings),
        None if plan.steps.is_empty() => vec!["There is no class to order.".into()],
        None => [
            steps(&plan),
            breakers(&plan),
            plan.solution
                .training
                .iter()
                .flat_map(convergence)
                .collect(),
            totals(&plan),
        ]
        .concat(),
    })?;
    let is_broken = findings
        .iter()
        .flatten()
        .any(|finding| finding.holds == Some(false));
    Ok(if is_broken {
        status::FINDING
    } else {
        status::DONE
    })
}

fn json(plan: &Plan, findings: Option<&[Finding]>) -> Value {
    let (graph, name, [ar50, aer]) = (
        &plan.system.graph,
        |class| plan.system.name_of(class),
        plan.mean_ranks(),
    );
    let stub = |edge: usize| {
        let dependency = &graph.dependencies[edge];
        let members = dependency.needs.iter().map(
            |((need, what), lines)| json!({"kind": need.into_str(), "name": what, "lines": lines}),
        );
        json!({
            "from": name(dependency.from),
            "to": name(dependency.to),
            "cost": plan.problem.edges[edge].cost,
            "path": graph.classes[dependency.from].place.as_ref().map(|place| &place.path),
            "members": members.collect::<Vec<_>>(),
        })
    };
    let breaker = |&(edge, cycles): &(usize, usize)| json!({"from": name(graph.dependencies[edge].from), "to": name(graph.dependencies[edge].to), "cycles": cycles});
    json!({
        "order": plan.steps.iter().map(|step| name(step.class)).collect::<Vec<_>>(),
        "ocplx": plan.solution.cost,
        "lower_bound": plan.solution.lower_bound,
        "optimal": plan.solution.is_optimal(),
        "gap": plan.gap(),
        "stubs": plan.stubs().into_iter().map(stub).collect::<Vec<_>>(),
        "ar50": ar50,
        "aer": aer,
        "cycles": plan.census.cycles,
        "cycles_up_to": plan.census.longest,
        "breakers": plan.census.breakers.iter().map(breaker).collect::<Vec<_>>(),
        "unresolved": graph.unresolved,
        "unparsed": graph.unparsed,
        "relations": findings,
        "training": plan.solution.training,
    })
}

fn steps(plan: &Plan) -> Vec<String> {
    let (graph, name, mut lines) = (
        &plan.system.graph,
        |class| printable(plan.system.name_of(class)),
        Vec::new(),
    );
    for (number, step) in (1..).zip(&plan.steps) {
        lines.push(format!("{number:>4}. {}", name(step.class)));
        let file = graph.classes[step.class]
            .place
            .as_ref()
            .map_or("", |place| file_name(&place.path));
        for &edge in &step.stubs {
            let (dependency, cost) = (&graph.dependencies[edge], plan.problem.edges[edge].cost);
            let stub = painted(DOUBTFUL, format_args!("stub {}", name(dependency.to)));
            lines.push(format!(
                "        {stub}  {}",
                painted(FAINT, format_args!("cost {cost:.3}"))
            ));
            lines.extend(dependency.needs.iter().map(|((need, what), uses)| {
                let uses = painted(
                    FAINT,
                    format_args!("{}:{}", printable(file), uses.to_ranges_text()),
                );
                format!("          {} {}  {uses}", need.into_str(), printable(what))
            }));
        }
    }
    lines
}

fn breakers(plan: &Plan) -> Vec<String> {
    let (census, name) = (&plan.census, |class| printable(plan.system.name_of(class)));
    let scope = census
        .longest
        .map(|longest| format!(" of up to {longest} classes"))
        .unwrap_or_default();
    let heading = painted(
        BOLD,
        format_args!(
            "{}{scope}. Removing these dependencies would break the most:",
            pluralize(census.cycles, "cycle")
        ),
    );
    let rows = census.breakers.iter().map(|&(edge, cycles)| {
        format!(
            "{cycles:>8}  {} → {}",
            name(plan.problem.edges[edge].from),
            name(plan.problem.edges[edge].to)
        )
    });
    [String::new(), heading]
        .into_iter()
        .chain(rows)
        .filter(|_| census.cycles > 0)
        .collect()
}

/// Columns for the mean cost of the episodes, and within them for the best so far.
fn convergence(course: &Course) -> Vec<String> {
    let points = &course.convergence;
    let columns = points.len().min(CHART_SIZE.0);
    let shown: Vec<_> = (0..columns)
        .map(|column| &points[column * (points.len() - 1) / (columns - 1).max(1)])
        .collect();
    let top = points.iter().map(|point| point.mean).fold(0.0, f64::max);
    let row = |row: usize| {
        let [height, middle] =
            [0.0, 0.5].map(|less| top * (row as f64 - less) / CHART_SIZE.1 as f64);
        let cells = shown.iter().map(|point| {
            if point.best > middle {
                '█'
            } else if point.mean > middle {
                '░'
            } else {
                ' '
            }
        });
        format!("{height:>8.2} │{}", cells.collect::<String>())
    };
    let Course {
        episodes,
        seconds,
        device,
        timed_out,
        ..
    } = course;
    let ending = if *timed_out {
        ", when time ran out"
    } else {
        ""
    };
    let heading = format!(
        "OCplx over {episodes} episodes (░ mean, █ best), {seconds:.1} s on {device}{ending}"
    );
    [String::new(), painted(BOLD, heading)]
        .into_iter()
        .chain((1..=CHART_SIZE.1).rev().filter(|_| top > 0.0).map(row))
        .collect()
}

fn totals(plan: &Plan) -> Vec<String> {
    let [ar50, aer] = plan
        .mean_ranks()
        .map(|rank| rank.map_or("-".into(), |rank| format!("{rank:.1}")));
    let classes = if plan.steps.len() == 1 {
        "1 class".into()
    } else {
        format!("{} classes", plan.steps.len())
    };
    let totals = [
        String::new(),
        painted(BOLD, format_args!("{classes}, {}", plan.summary())),
        painted(
            FAINT,
            format_args!(
                "mean place of the important half (AR50) {ar50}, and of the fault-prone (AER) {aer}"
            ),
        ),
    ];
    totals
        .into_iter()
        .chain(
            plan.notes()
                .iter()
                .map(|note| painted(DOUBTFUL, printable(note))),
        )
        .collect()
}

fn verification(findings: &[Finding]) -> Vec<String> {
    let columns = ["Kendall", "OCplx", "stubs", "imp.pos", "err.pos", "reward"]
        .map(|name| format!("{name:>8}"))
        .concat();
    let mut lines = vec![painted(BOLD, format_args!("{:44}{columns}", "relation"))];
    for Finding {
        id,
        change,
        expected,
        holds,
        shifts,
    } in findings
    {
        let Shifts {
            kendall,
            ocplx_shift,
            stubs_shift,
            important_shift,
            fault_prone_shift,
            reward_shift,
        } = shifts;
        let mark = holds.map_or(painted(FAINT, "-"), |holds| {
            if holds {
                painted(GOOD, "✓")
            } else {
                painted(BAD, "✗")
            }
        });
        lines.push(format!(
            "{mark} {id} {change:36}{kendall:>8.3}{ocplx_shift:>+8.3}{stubs_shift:>+8}{important_shift:>8.3}{fault_prone_shift:>8.3}{reward_shift:>+8.3}"
        ));
        lines.extend(
            (*holds == Some(false))
                .then(|| painted(BAD, format_args!("        expected: {expected}"))),
        );
    }
    let [held, failed, open] = [Some(true), Some(false), None].map(|wanted| {
        findings
            .iter()
            .filter(|finding| finding.holds == wanted)
            .count()
    });
    let open = if open > 0 {
        format!(", {open} need a larger graph")
    } else {
        String::new()
    };
    lines.push(format!("{held} hold, {failed} fail{open}"));
    lines
}
