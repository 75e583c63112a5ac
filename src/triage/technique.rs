//! The ways to score methods: our own, and those of Chen, Chen and Chen (ASE 2022).

use std::collections::BTreeMap;

use super::case::{Case, FailingTest, MethodIndex};
use super::facts::{MethodFacts, gather_facts};
use super::signals;

/// A way to score methods. The comments on the variants are the help text of `--technique`.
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

/// A method with its score, and the facts that the score came from.
pub struct RankedMethod {
    pub method: MethodIndex,
    pub score: f64,
    pub facts: MethodFacts,
}

/// One of the paper's ways to measure a method by a number of its lines.
type LineCount = fn(&MethodFacts) -> usize;

/// Ranks the methods for these failing tests, best first. Methods in which the technique sees
/// nothing are left out.
pub fn rank(case: &Case, failing: &[&FailingTest], technique: Technique) -> Vec<RankedMethod> {
    let mut facts_by_method = gather_facts(case, failing);
    if technique == Technique::Default {
        leave_out_test_code(case, &mut facts_by_method);
    }
    let scores = technique.scores(&facts_by_method.values().collect::<Vec<_>>());

    let mut ranking = Vec::new();
    for ((method, facts), score) in facts_by_method.into_iter().zip(scores) {
        if score > 0.0 {
            ranking.push(RankedMethod {
                method,
                score,
                facts,
            });
        }
    }
    ranking.sort_by(|first, second| second.score.total_cmp(&first.score));
    ranking
}

/// Ranks the methods for all the failing tests of the case together.
pub fn rank_ungrouped(case: &Case, technique: Technique) -> Vec<RankedMethod> {
    let failing: Vec<_> = case.failing.iter().collect();
    rank(case, &failing, technique)
}

/// Test code stays only if nothing else is involved.
fn leave_out_test_code(case: &Case, facts_by_method: &mut BTreeMap<MethodIndex, MethodFacts>) {
    let is_production = |method: &MethodIndex| !case.methods[*method].is_test;
    if facts_by_method.keys().any(is_production) {
        facts_by_method.retain(|method, _| is_production(method));
    }
}

impl Technique {
    fn scores(self, methods: &[&MethodFacts]) -> Vec<f64> {
        match self {
            Self::Default => methods.iter().copied().map(signals::score).collect(),
            Self::CodeChange => counted(methods, code_change),
            Self::CoverageChange => counted(methods, coverage_change),
            Self::CoverageExecution => counted(methods, coverage_execution),
            Self::Ochiai => boosted_ochiai(methods, &[]),
            Self::OchiaiCc => boosted_ochiai(methods, &[code_change]),
            Self::OchiaiCovc => boosted_ochiai(methods, &[coverage_change]),
            Self::OchiaiCove => boosted_ochiai(methods, &[coverage_execution]),
            Self::OchiaiCovcCc => boosted_ochiai(methods, &[coverage_change, code_change]),
            Self::OchiaiCoveCc => boosted_ochiai(methods, &[coverage_execution, code_change]),
        }
    }
}

fn code_change(facts: &MethodFacts) -> usize {
    facts.changed.len()
}

fn coverage_change(facts: &MethodFacts) -> usize {
    facts.coverage_change.new_to_test.len()
}

fn coverage_execution(facts: &MethodFacts) -> usize {
    let Some(first_new_line) = facts.coverage_change.new_to_test.iter().next() else {
        return 0;
    };
    let lines_run = facts.spectrum.ran.iter();
    lines_run.filter(|&line| line >= first_new_line).count()
}

fn counted(methods: &[&MethodFacts], line_count: LineCount) -> Vec<f64> {
    methods
        .iter()
        .map(|facts| line_count(facts) as f64)
        .collect()
}

/// Adds one boost for each of `line_counts` to each method's Ochiai score.
fn boosted_ochiai(methods: &[&MethodFacts], line_counts: &[LineCount]) -> Vec<f64> {
    let all_boosts: Vec<_> = line_counts
        .iter()
        .map(|&line_count| boosts(&counted(methods, line_count)))
        .collect();
    let mut scores = Vec::new();
    for (index, facts) in methods.iter().enumerate() {
        let boost: f64 = all_boosts.iter().map(|boosts| boosts[index]).sum();
        scores.push(facts.spectrum.ochiai + boost);
    }
    scores
}

/// The paper's equation 3. A method's boost is one over the rank of its count, and equal counts
/// share a rank.
fn boosts(counts: &[f64]) -> Vec<f64> {
    let mut largest_first = counts.to_vec();
    largest_first.sort_by(|first, second| second.total_cmp(first));
    let boost = |&count: &f64| {
        let rank = largest_first.partition_point(|&other| other > count) + 1;
        if count > 0.0 { 1.0 / rank as f64 } else { 0.0 }
    };
    counts.iter().map(boost).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::case::{Method, lines_by_method};

    /// Method 0 changed and is run by every test. Method 1 is newly run by the failing test alone.
    /// Method 2 changed and is run by none.
    fn three_methods() -> Case {
        let changed_at = |lines: &[u32]| Method {
            changed: lines.iter().copied().collect(),
            ..Method::default()
        };
        let failing_test = FailingTest {
            ran: lines_by_method(&[(0, &[1, 2, 3]), (1, &[5, 6])]),
            ran_on_good_commit: Some(lines_by_method(&[(0, &[1, 3])])),
            ..FailingTest::default()
        };
        Case {
            methods: vec![changed_at(&[2]), changed_at(&[]), changed_at(&[8, 9])],
            failing: vec![failing_test],
            passing: vec![lines_by_method(&[(0, &[1, 2, 3])]); 3],
            ..Case::default()
        }
    }

    #[test]
    fn the_papers_formulas_give_the_values_worked_out_by_hand() {
        let cases: [(Technique, &[(MethodIndex, f64)]); 5] = [
            (Technique::Ochiai, &[(1, 1.0), (0, 0.5)]),
            (Technique::CodeChange, &[(2, 2.0), (0, 1.0)]),
            (Technique::CoverageChange, &[(1, 2.0), (0, 1.0)]),
            (Technique::CoverageExecution, &[(0, 2.0), (1, 2.0)]),
            (Technique::OchiaiCovcCc, &[(1, 2.0), (0, 1.5), (2, 1.0)]),
        ];
        for (technique, expected) in cases {
            let scores: Vec<_> = rank_ungrouped(&three_methods(), technique)
                .iter()
                .map(|ranked| (ranked.method, ranked.score))
                .collect();
            assert_eq!(scores, expected, "{technique:?}");
        }
    }

    #[test]
    fn the_default_puts_a_change_that_ran_first_and_one_that_did_not_last() {
        let ranking = rank_ungrouped(&three_methods(), Technique::Default);
        let methods: Vec<_> = ranking.iter().map(|ranked| ranked.method).collect();
        assert_eq!(methods, [0, 1, 2]);
    }
}
