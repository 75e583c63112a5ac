//! Ways to score methods: ours, and those of Chen, Chen and Chen (ASE 2022).

use std::collections::BTreeMap;

use super::signals::{Signals, gather};
use super::{Case, Trial, evidence};
use crate::domain::LineSet;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Technique {
    /// Coverage, changes, traces and names together
    #[default]
    Default,
    Ochiai,
    /// The number of changed lines
    #[value(alias = "codechange", alias = "cc")]
    CodeChange,
    /// The number of lines that the failing tests newly run
    #[value(alias = "coveragechange", alias = "covc")]
    CoverageChange,
    /// The number of lines run from the first newly run one on
    #[value(alias = "coverageexecution", alias = "cove")]
    CoverageExecution,
    #[value(name = "ochiai+cc", alias = "ochiai-cc")]
    OchiaiCc,
    #[value(name = "ochiai+covc", alias = "ochiai-covc")]
    OchiaiCovc,
    #[value(name = "ochiai+cove", alias = "ochiai-cove")]
    OchiaiCove,
    #[value(name = "ochiai+covc+cc", alias = "ochiai-covc-cc")]
    OchiaiCovcCc,
    #[value(name = "ochiai+cove+cc", alias = "ochiai-cove-cc")]
    OchiaiCoveCc,
}

#[derive(Debug, Clone)]
pub struct Ranked {
    pub method: usize,
    pub score: f64,
    pub evidence: Vec<String>,
    /// Where to look first.
    pub lines: LineSet,
    pub gained: LineSet,
    pub lost: LineSet,
}

type Size = fn(&Case, usize, &Signals) -> usize;
const CODE_CHANGE: Size = |case, id, _| case.methods[id].changed.len();
const COVERAGE_CHANGE: Size = |_, _, signals| signals.new_to_test.len();
const COVERAGE_EXECUTION: Size = |_, _, signals| {
    signals.new_to_test.iter().next().map_or(0, |first| {
        signals.ran.iter().filter(|line| *line >= first).count()
    })
};

/// Best first. Methods that the technique sees nothing in are left out.
pub fn rank(case: &Case, failing: &[&Trial], technique: Technique) -> Vec<Ranked> {
    let mut signals = gather(case, failing);
    if technique == Technique::Default && signals.keys().any(|id| !case.methods[*id].is_test) {
        signals.retain(|id, _| !case.methods[*id].is_test);
    }
    let each = |score: &dyn Fn(usize, &Signals) -> f64| {
        signals
            .iter()
            .map(|(id, signals)| (*id, score(*id, signals)))
            .collect()
    };
    let alone = |size: Size| each(&|id, signals| size(case, id, signals) as f64);
    let boosted = |sizes: &[Size]| {
        let boosts: Vec<_> = sizes.iter().map(|size| boost(alone(*size))).collect();
        each(&|id, signals| signals.ochiai + boosts.iter().map(|boost| boost[&id]).sum::<f64>())
    };
    let scores: BTreeMap<usize, f64> = match technique {
        Technique::Default => {
            each(&|id, signals| ours(signals, !case.methods[id].changed.is_empty()))
        }
        Technique::Ochiai => boosted(&[]),
        Technique::CodeChange => alone(CODE_CHANGE),
        Technique::CoverageChange => alone(COVERAGE_CHANGE),
        Technique::CoverageExecution => alone(COVERAGE_EXECUTION),
        Technique::OchiaiCc => boosted(&[CODE_CHANGE]),
        Technique::OchiaiCovc => boosted(&[COVERAGE_CHANGE]),
        Technique::OchiaiCove => boosted(&[COVERAGE_EXECUTION]),
        Technique::OchiaiCovcCc => boosted(&[COVERAGE_CHANGE, CODE_CHANGE]),
        Technique::OchiaiCoveCc => boosted(&[COVERAGE_EXECUTION, CODE_CHANGE]),
    };
    let ranked = |(method, score)| {
        let (signals, changed): (&Signals, _) = (&signals[&method], &case.methods[method].changed);
        let evidence = evidence::in_words(signals, changed, failing.len(), case.passing.len());
        let (gained, lost) = (signals.gained.difference(changed), signals.lost.clone());
        Ranked {
            method,
            score,
            evidence,
            lines: evidence::lines(signals, changed),
            gained,
            lost,
        }
    };
    let mut ranking: Vec<_> = scores
        .into_iter()
        .filter(|(_, score)| *score > 0.0)
        .map(ranked)
        .collect();
    ranking.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranking
}

/// The paper's equation 3: one over the rank, which equal sizes share.
fn boost(sizes: BTreeMap<usize, f64>) -> BTreeMap<usize, f64> {
    let mut sorted: Vec<f64> = sizes.values().copied().collect();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let rank = |size: f64| sorted.partition_point(|other| *other > size) as f64 + 1.0;
    sizes
        .into_iter()
        .map(|(id, size)| (id, if size > 0.0 { 1.0 / rank(size) } else { 0.0 }))
        .collect()
}

/// A plain sum with two weights. Fitted weights did no better on bugs that they had not seen.
fn ours(signals: &Signals, is_changed: bool) -> f64 {
    let flag = |holds: bool| f64::from(u8::from(holds));
    let strong =
        signals.ochiai + flag(!signals.changed_and_ran.is_empty()) + signals.changed_ochiai;
    let moved =
        flag(!signals.gained.is_empty() || !signals.lost.is_empty() || !signals.turned.is_empty());
    // The fault often lies where the test first took another way, and what ran after it only follows.
    let turned = flag(!signals.turned.is_empty()) / 2.0;
    let in_trace = signals.frame.map_or(0.0, |(depth, _)| 1.0 / depth as f64);
    let size = (signals.ran.len() as f64).ln_1p() / 4.0;
    let weak = moved + turned + in_trace + signals.name_overlap + signals.owner_overlap + size;
    match strong + moved + in_trace {
        // A change that no failing test is seen to reach stays on the list, at its end.
        0.0 => flag(is_changed) / 100.0,
        // Every test imports the same code, so that says less than a call does.
        _ if signals.at_import && signals.frame.is_none() => {
            (strong + weak / 2.0) * if is_changed { 0.75 } else { 0.25 }
        }
        _ => strong + weak / 2.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::ExecutedLines;
    use crate::triage::{Method, Ran};

    fn ran(methods: &[(usize, &[u32])]) -> Ran {
        methods
            .iter()
            .map(|(id, lines)| {
                (
                    *id,
                    ExecutedLines {
                        lines: lines.iter().copied().collect(),
                        ..ExecutedLines::default()
                    },
                )
            })
            .collect()
    }

    #[test]
    fn the_papers_formulas_give_the_values_worked_out_on_paper() {
        let changed = |lines: &[u32]| Method {
            changed: lines.iter().copied().collect(),
            ..Method::default()
        };
        let case = Case {
            methods: vec![changed(&[2]), changed(&[]), changed(&[8, 9])],
            passing: vec![ran(&[(0, &[1, 2, 3])]); 3],
            ..Case::default()
        };
        let test = Trial {
            ran: ran(&[(0, &[1, 2, 3]), (1, &[5, 6])]),
            before: Some(ran(&[(0, &[1, 3])])),
            ..Trial::default()
        };
        let scores = |technique| {
            rank(&case, &[&test], technique)
                .iter()
                .map(|one| (one.method, one.score))
                .collect::<Vec<_>>()
        };
        assert_eq!(scores(Technique::Ochiai), [(1, 1.0), (0, 0.5)]);
        assert_eq!(scores(Technique::CodeChange), [(2, 2.0), (0, 1.0)]);
        assert_eq!(scores(Technique::CoverageChange), [(1, 2.0), (0, 1.0)]);
        assert_eq!(scores(Technique::CoverageExecution), [(0, 2.0), (1, 2.0)]);
        assert_eq!(
            scores(Technique::OchiaiCovcCc),
            [(1, 2.0), (0, 1.5), (2, 1.0)]
        );
        assert_eq!(
            scores(Technique::Default)
                .iter()
                .map(|one| one.0)
                .collect::<Vec<_>>(),
            [0, 1, 2]
        );
    }
}
