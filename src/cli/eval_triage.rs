//! `eval triage`.

use serde_json::json;

use super::args::EvalTriage;
use super::console::{Console, write_out};
use crate::domain::Result;
use crate::domain::text::pluralize;
use crate::ops::eval_triage::{self, Ranking};

pub fn run(arguments: &EvalTriage, console: &mut Console) -> Result<()> {
    let rankings = console
        .with_progress(|job| eval_triage::rank(&arguments.cases, arguments.technique, job))?;
    let beside = arguments.cases[0]
        .ancestors()
        .skip(1)
        .take(2)
        .map(|folder| folder.join("truth.json"))
        .find(|truth| truth.exists());
    let truth = arguments.truth.clone().or(beside);
    let bugs = truth
        .as_ref()
        .map(|truth| eval_triage::quality_by_bug(&rankings, truth))
        .transpose()?
        .unwrap_or_default();
    if let Some(out) = &arguments.out {
        let line = |ranking: &Ranking| {
            let suspects: Vec<_> = ranking
                .suspects
                .iter()
                .map(|(method, score)| json!({"method": method, "score": score}))
                .collect();
            format!("{}\n", json!({"id": ranking.case, "suspects": suspects}))
        };
        write_out(
            out,
            arguments.cases.iter().chain(&truth),
            rankings.iter().map(line).collect::<String>().as_bytes(),
        )?;
    }
    let [top1, top3, top5, top10, map, mrr] =
        std::array::from_fn(|at| bugs.iter().map(|bug| bug[at]).sum::<f64>());
    let [map, mrr] = [map, mrr].map(|sum| sum / bugs.len() as f64);
    let per_bug = (!bugs.is_empty()).then(
        || json!({"n": bugs.len(), "top1": top1, "top3": top3, "top5": top5, "top10": top10, "map": map, "mrr": mrr}),
    );
    console.result(&json!({"cases": rankings.len(), "per_bug": per_bug}), || {
        let cases = pluralize(rankings.len(), "case");
        vec![match bugs.len() {
            0 => format!("Ranked {cases}. To score them, name the faulty methods with --truth."),
            n => format!("{cases} of {}: Top-1 {top1:.1}, Top-3 {top3:.1}, Top-5 {top5:.1}, Top-10 {top10:.1}, MAP {map:.3}, MRR {mrr:.3}", pluralize(n, "bug")),
        }]
    })
}
