//! `eval triage`: prints how well recorded failures are ranked, and can save the rankings.

use serde::Serialize;

use super::args::EvalTriage;
use super::console::{Console, write_out};
use crate::domain::Result;
use crate::domain::text::pluralize;
use crate::ops::eval_triage;
use crate::triage::metrics::RankingQuality;
use crate::triage::recorded_case::CaseRanking;

pub fn run(arguments: &EvalTriage, console: &mut Console) -> Result<()> {
    let cases = &arguments.cases;
    let rankings =
        console.with_progress(|job| eval_triage::rank_cases(cases, arguments.technique, job))?;
    let truth_path = match &arguments.truth {
        Some(path) => Some(path.clone()),
        None => eval_triage::find_truth_beside(&cases[0]),
    };
    let bugs = match &truth_path {
        Some(path) => eval_triage::quality_by_bug(&rankings, path)?,
        None => Vec::new(),
    };
    if let Some(out) = &arguments.out {
        let json_lines: String = rankings.iter().map(json_line).collect();
        write_out(out, cases.iter().chain(&truth_path), json_lines.as_bytes())?;
    }
    let evaluation = EvaluationJson {
        cases: rankings.len(),
        per_bug: PerBugJson::new(&bugs),
    };
    console.result(&evaluation, || vec![summary_line(&evaluation)])
}

/// What `eval triage` prints as JSON.
#[derive(Serialize)]
struct EvaluationJson {
    cases: usize,
    per_bug: Option<PerBugJson>,
}

/// The measures over all bugs whose faulty methods are known.
#[derive(Serialize)]
struct PerBugJson {
    /// The mean of the average precision.
    map: f64,
    /// The mean of the reciprocal rank.
    mrr: f64,
    #[serde(rename = "n")]
    bug_count: usize,
    /// The expected numbers of bugs with a faulty method within so many places.
    top1: f64,
    top10: f64,
    top3: f64,
    top5: f64,
}

impl PerBugJson {
    fn new(bugs: &[RankingQuality]) -> Option<Self> {
        if bugs.is_empty() {
            return None;
        }
        let sum = RankingQuality::sum(bugs);
        let mean = RankingQuality::mean(bugs);
        Some(Self {
            map: mean.average_precision,
            mrr: mean.reciprocal_rank,
            bug_count: bugs.len(),
            top1: sum.top1,
            top10: sum.top10,
            top3: sum.top3,
            top5: sum.top5,
        })
    }
}

fn summary_line(evaluation: &EvaluationJson) -> String {
    let cases = pluralize(evaluation.cases, "case");
    let Some(scores) = &evaluation.per_bug else {
        return format!("Ranked {cases}. To score them, name the faulty methods with --truth.");
    };
    let bugs = pluralize(scores.bug_count, "bug");
    format!(
        "{cases} of {bugs}: Top-1 {:.1}, Top-3 {:.1}, Top-5 {:.1}, Top-10 {:.1}, \
         MAP {:.3}, MRR {:.3}",
        scores.top1, scores.top3, scores.top5, scores.top10, scores.map, scores.mrr
    )
}

/// One line of the file that `--out` names.
#[derive(Serialize)]
struct RankingJson<'a> {
    id: &'a str,
    suspects: Vec<SuspectJson<'a>>,
}

#[derive(Serialize)]
struct SuspectJson<'a> {
    method: &'a str,
    score: f64,
}

fn json_line(ranking: &CaseRanking) -> String {
    let mut json = RankingJson {
        id: &ranking.case_id,
        suspects: Vec::new(),
    };
    for suspect in &ranking.suspects {
        json.suspects.push(SuspectJson {
            method: &suspect.method_id,
            score: suspect.score,
        });
    }
    serde_json::to_string(&json).expect("plain values serialize") + "\n"
}
