//! Chooses, from all that an amplifier reports, the few findings and tests that the user gets.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::domain::Severity;
use crate::language::generation::amplifier::{CoveringTest, Finding, FindingKind, Pinned};

const MOST_FINDINGS: usize = 12;

// Each of these is taken off a finding's score.
/// This counts by the square of their number, since a second one seldom leaves a sensible input.
const ODD_EDIT_PENALTY: i32 = 15;
const INSPECTION_PENALTY: i32 = 10;
const SIMILAR_TO_INTENDED_PENALTY: i32 = 20;
/// This counts for each finding of the same family that is listed already, so that one cause does
/// not fill the list.
const REPETITION_PENALTY: i32 = 25;
/// This counts in the same way for each with the same route.
const SAME_ROUTE_PENALTY: i32 = 10;

pub struct Shortlist {
    /// The most surprising comes first.
    pub findings: Vec<Finding>,
    /// How many differences were left out because the change's own tests pin them down.
    pub intended_count: usize,
}

/// A crash on input that may be of the wrong type says little, and so counts as a change.
pub(super) fn severity_of(finding: &Finding) -> Severity {
    let is_crash = matches!(finding.kind, FindingKind::Crash | FindingKind::Hang);
    if is_crash && finding.odd_edits == 0 {
        Severity::Crash
    } else {
        Severity::Change
    }
}

pub fn shortlist(mut candidates: Vec<Finding>) -> Shortlist {
    candidates.sort_by_key(|finding| (Reverse(score(finding)), finding.test.body.len()));
    let mut seen = BTreeSet::new();
    candidates.retain(|finding| seen.insert((finding.family.clone(), finding.pattern.clone())));
    // The same statements can show a difference to a call and to an inspection alike.
    let mut seen_tests = BTreeSet::new();
    candidates.retain(|finding| seen_tests.insert(finding.test.body.clone()));
    let count_with_intended = candidates.len();
    candidates.retain(|finding| !is_intended(finding));
    let intended_count = count_with_intended - candidates.len();

    let mut findings: Vec<Finding> = Vec::new();
    while findings.len() < MOST_FINDINGS {
        let Some(best) = index_of_best(&candidates, &findings) else {
            break;
        };
        let finding = candidates.remove(best);
        // The test of a hang takes seconds each time that it is tried, so one is enough.
        if finding.kind == FindingKind::Hang {
            candidates.retain(|other| other.kind != FindingKind::Hang);
        }
        findings.push(finding);
    }
    Shortlist {
        findings,
        intended_count,
    }
}

/// Nobody means a crash, even if their own tests run into it.
fn is_intended(finding: &Finding) -> bool {
    finding.pinned == Pinned::Same && severity_of(finding) != Severity::Crash
}

fn index_of_best(candidates: &[Finding], listed: &[Finding]) -> Option<usize> {
    (0..candidates.len()).min_by_key(|&index| {
        let finding = &candidates[index];
        let repeats = listed.iter().filter(|other| other.family == finding.family);
        let on_same_route = listed.iter().filter(|other| other.route == finding.route);
        let penalty = REPETITION_PENALTY * repeats.count() as i32
            + SAME_ROUTE_PENALTY * on_same_route.count() as i32;
        Reverse((severity_of(finding), score(finding) - penalty))
    })
}

/// Says how unlikely it is that the difference was meant.
fn score(finding: &Finding) -> i32 {
    let mut score = match finding.kind {
        FindingKind::Crash | FindingKind::Hang => 100,
        FindingKind::ErrorBecameInternal => 70,
        FindingKind::NowRejects => 60,
        FindingKind::Value => 50,
        FindingKind::ApiGone => 40,
        FindingKind::OtherError | FindingKind::OtherMessage => 30,
        FindingKind::NowAccepts => 10,
    };
    score -= ODD_EDIT_PENALTY * finding.odd_edits.pow(2) as i32;
    if finding.is_by_inspection {
        score -= INSPECTION_PENALTY;
    }
    if finding.pinned != Pinned::No {
        score -= SIMILAR_TO_INTENDED_PENALTY;
    }
    score
}

/// Takes the test that adds most lines, again and again, until none adds any.
pub fn fewest_covering(mut candidates: Vec<CoveringTest>) -> Vec<CoveringTest> {
    let mut covered = BTreeSet::new();
    let mut chosen = Vec::new();
    loop {
        let gain = |test: &CoveringTest| {
            let new_lines = test.lines.iter().filter(|line| !covered.contains(*line));
            new_lines.count()
        };
        candidates.retain(|test| gain(test) > 0);
        candidates
            .sort_by_key(|test| (gain(test), Reverse((test.odd_edits, test.test.body.len()))));
        let Some(best) = candidates.pop() else {
            return chosen;
        };
        covered.extend(best.lines.iter().cloned());
        chosen.push(best);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::WrittenTest;
    use crate::language::generation::amplifier::Behaviour;

    fn finding(kind: FindingKind, family: &str, pattern: &str, pinned: Pinned) -> Finding {
        Finding {
            kind,
            family: family.into(),
            pattern: pattern.into(),
            route: 0,
            odd_edits: 0,
            is_by_inspection: false,
            pinned,
            statements: Vec::new(),
            old: None,
            new: Behaviour::Other,
            method: None,
            path: String::new(),
            test: WrittenTest {
                body: pattern.into(),
                ..WrittenTest::default()
            },
            test_of_new: None,
        }
    }

    #[test]
    fn crashes_lead_families_take_turns_and_intended_differences_are_folded() {
        let listed = shortlist(vec![
            finding(FindingKind::Value, "total", "first", Pinned::No),
            finding(FindingKind::Value, "total", "first", Pinned::No),
            finding(FindingKind::Value, "total", "second", Pinned::No),
            finding(FindingKind::OtherMessage, "limit", "message", Pinned::No),
            finding(FindingKind::Value, "name", "meant", Pinned::Same),
            finding(FindingKind::Crash, "items", "crash", Pinned::Same),
        ]);
        let patterns: Vec<_> = listed.findings.iter().map(|each| &each.pattern).collect();
        assert_eq!(patterns, ["crash", "first", "message", "second"]);
        assert_eq!(listed.intended_count, 1);
    }

    #[test]
    fn a_test_whose_lines_others_run_is_left_out() {
        let covering = |path: &str, lines: &[u32]| CoveringTest {
            path: path.into(),
            test: WrittenTest::default(),
            lines: lines.iter().map(|&line| (String::new(), line)).collect(),
            odd_edits: 0,
        };
        let chosen = fewest_covering(vec![
            covering("part", &[2]),
            covering("most", &[1, 2, 3]),
            covering("rest", &[3, 4]),
        ]);
        let paths: Vec<_> = chosen.iter().map(|test| &test.path).collect();
        assert_eq!(paths, ["most", "rest"]);
    }
}
