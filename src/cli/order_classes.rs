//! `order classes`.

use serde_json::{Value, json};

use super::args::OrderClasses;
use super::console::{BAD, BOLD, Console, DOUBTFUL, FAINT, GOOD, painted, warn, write_out};
use super::{Format, status};
use crate::class_order::verify::{self, Finding, Shifts};
use crate::class_order::{self, Settings, file};
use crate::domain::text::{count, extension, file_name, printable};
use crate::domain::{Job, Result};
use crate::ops::Workspace;
use crate::ops::classes::{self, Plan};

pub fn run(workspace: impl Fn() -> Result<Workspace>, arguments: &OrderClasses, console: &mut Console) -> Result<u8> {
    let OrderClasses { solver, time_limit, priority_weight, .. } = *arguments;
    let (settings, changed) =
        (Settings { solver, time_limit, priority_weight }, arguments.changed.as_ref().map(Option::as_deref));
    let (plan, findings) = console.with_progress(|job| {
        let mut system = match (&arguments.graph, &arguments.path) {
            (Some(graph), _) => classes::of_graph_file(graph),
            (_, Some(path)) => classes::of_folder(path, changed, job),
            _ => classes::of_repository(&workspace()?, "".as_ref(), changed, job),
        }?;
        if arguments.is_static {
            system.graph.drop_dynamic();
        }
        let plan = Plan::of(system, settings, job)?;
        let solver = |problem: &_| class_order::solve(problem, settings, &Job::default()).order;
        let findings = arguments.verify.then(|| verify::check(&plan.problem, &solver, job)).transpose()?;
        Ok((plan, findings))
    })?;
    if let Some(out) = &arguments.export_graph {
        let is_dot = matches!(&*extension(&out.to_string_lossy()), "dot" | "gv");
        let text = if is_dot { file::dot(&plan.system, &plan.stubs()) } else { file::json(&plan.system) };
        write_out(out, arguments.graph.iter().chain(&arguments.path), text.as_bytes())?;
    }
    if console.format == Format::Json {
        plan.notes().iter().for_each(|note| warn(note));
    }
    console.result(&json(&plan, findings.as_deref()), || match &findings {
        Some(findings) => verification(findings),
        None if plan.steps.is_empty() => vec!["There is no class to order.".into()],
        None => [steps(&plan), breakers(&plan), totals(&plan)].concat(),
    })?;
    let is_broken = findings.iter().flatten().any(|finding| finding.holds == Some(false));
    Ok(if is_broken { status::FINDING } else { status::DONE })
}

fn json(plan: &Plan, findings: Option<&[Finding]>) -> Value {
    let (graph, name, [ar50, aer]) = (&plan.system.graph, |class| plan.system.name_of(class), plan.mean_ranks());
    let stub = |edge: usize| {
        let dependency = &graph.dependencies[edge];
        let members = dependency
            .needs
            .iter()
            .map(|((need, what), lines)| json!({"kind": need.word(), "name": what, "lines": lines}));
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
    })
}

fn steps(plan: &Plan) -> Vec<String> {
    let (graph, name, mut lines) = (&plan.system.graph, |class| printable(plan.system.name_of(class)), Vec::new());
    for (number, step) in (1..).zip(&plan.steps) {
        lines.push(format!("{number:>4}. {}", name(step.class)));
        let file = graph.classes[step.class].place.as_ref().map_or("", |place| file_name(&place.path));
        for &edge in &step.stubs {
            let (dependency, cost) = (&graph.dependencies[edge], plan.problem.edges[edge].cost);
            let stub = painted(DOUBTFUL, format_args!("stub {}", name(dependency.to)));
            lines.push(format!("        {stub}  {}", painted(FAINT, format_args!("cost {cost:.3}"))));
            lines.extend(dependency.needs.iter().map(|((need, what), uses)| {
                let uses = painted(FAINT, format_args!("{}:{}", printable(file), uses.spelled()));
                format!("          {} {}  {uses}", need.word(), printable(what))
            }));
        }
    }
    lines
}

fn breakers(plan: &Plan) -> Vec<String> {
    let (census, name) = (&plan.census, |class| printable(plan.system.name_of(class)));
    let scope = census.longest.map(|longest| format!(" of up to {longest} classes")).unwrap_or_default();
    let heading = painted(
        BOLD,
        format_args!("{}{scope}. Removing these dependencies would break the most:", count(census.cycles, "cycle")),
    );
    let rows = census.breakers.iter().map(|&(edge, cycles)| {
        format!("{cycles:>8}  {} → {}", name(plan.problem.edges[edge].from), name(plan.problem.edges[edge].to))
    });
    [String::new(), heading].into_iter().chain(rows).filter(|_| census.cycles > 0).collect()
}

fn totals(plan: &Plan) -> Vec<String> {
    let [ar50, aer] = plan.mean_ranks().map(|rank| rank.map_or("-".into(), |rank| format!("{rank:.1}")));
    let classes = if plan.steps.len() == 1 { "1 class".into() } else { format!("{} classes", plan.steps.len()) };
    let totals = [
        String::new(),
        painted(BOLD, format_args!("{classes}, {}", plan.summary())),
        painted(
            FAINT,
            format_args!("mean place of the important half (AR50) {ar50}, and of the fault-prone (AER) {aer}"),
        ),
    ];
    totals.into_iter().chain(plan.notes().iter().map(|note| painted(DOUBTFUL, printable(note)))).collect()
}

fn verification(findings: &[Finding]) -> Vec<String> {
    let columns =
        ["Kendall", "OCplx", "stubs", "imp.pos", "err.pos", "reward"].map(|name| format!("{name:>8}")).concat();
    let mut lines = vec![painted(BOLD, format_args!("{:44}{columns}", "relation"))];
    for Finding { id, change, expected, holds, shifts } in findings {
        let Shifts { kendall, ocplx_shift, stubs_shift, important_shift, fault_prone_shift, reward_shift } = shifts;
        let mark =
            holds.map_or(painted(FAINT, "-"), |holds| if holds { painted(GOOD, "✓") } else { painted(BAD, "✗") });
        lines.push(format!(
            "{mark} {id} {change:36}{kendall:>8.3}{ocplx_shift:>+8.3}{stubs_shift:>+8}{important_shift:>8.3}{fault_prone_shift:>8.3}{reward_shift:>+8.3}"
        ));
        lines.extend((*holds == Some(false)).then(|| painted(BAD, format_args!("        expected: {expected}"))));
    }
    let [held, failed, open] =
        [Some(true), Some(false), None].map(|wanted| findings.iter().filter(|finding| finding.holds == wanted).count());
    let open = if open > 0 { format!(", {open} need a larger graph") } else { String::new() };
    lines.push(format!("{held} hold, {failed} fail{open}"));
    lines
}
