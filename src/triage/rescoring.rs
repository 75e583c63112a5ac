//! Chooses the suspects whose changes are worth undoing, and rescores them by what came of it.

use super::case::MethodIndex;
use super::case_builder::{ChangeIndex, MethodSite};
use super::proof::Proof;
use super::suspects::{FailureGroup, Suspect};

/// At most this many suspects of each group are undone.
const SUSPECTS_TRIED: usize = 10;

/// A changed suspect of one group, whose change can be undone to see whether the failures go away.
pub struct UndoCandidate {
    /// The index of the group.
    pub group: usize,
    pub site: MethodSite,
    pub change: ChangeIndex,
}

/// The suspects to undo, in order. Every group's best suspect comes before any group's second.
/// With `only`, that method alone is listed, once for each group that suspects it.
pub fn undo_candidates(groups: &[FailureGroup], only: Option<MethodIndex>) -> Vec<UndoCandidate> {
    let mut rounds: [Vec<UndoCandidate>; SUSPECTS_TRIED] = Default::default();
    for (index, group) in groups.iter().enumerate() {
        let changed_sites = group
            .suspects
            .iter()
            .filter(|suspect| only.is_none_or(|method| method == suspect.site.id))
            .filter_map(|suspect| Some((&suspect.site, suspect.site.change?)));
        for (round, (site, change)) in rounds.iter_mut().zip(changed_sites) {
            round.push(UndoCandidate {
                group: index,
                site: site.clone(),
                change,
            });
        }
    }
    rounds.into_iter().flatten().collect()
}

/// Records what came of undoing a method, among the suspects of its group and among those of all
/// groups. A cure lifts the method's score above that of every unproven suspect. The lists are left
/// unsorted.
pub fn apply_proof(
    group_suspects: &mut [Suspect],
    all_suspects: &mut [Suspect],
    method: MethodIndex,
    proof: Proof,
) {
    let best_unproven_score = all_suspects
        .iter()
        .filter(|suspect| !suspect.is_proven())
        .map(|suspect| suspect.score)
        .fold(0.0, f64::max);
    for suspect in group_suspects.iter_mut().chain(all_suspects) {
        if suspect.site.id == method && !suspect.is_proven() {
            rescore(suspect, proof, best_unproven_score);
        }
    }
}

fn rescore(suspect: &mut Suspect, proof: Proof, best_unproven_score: f64) {
    if let Some(earlier_proof) = suspect.proof.replace(proof) {
        let outdated = earlier_proof.in_words();
        suspect.reasons.retain(|reason| *reason != outdated);
    }
    match proof {
        Proof::Cures(count) => {
            let cured_share = count.cured as f64 / count.failing as f64;
            suspect.score += best_unproven_score * (1.0 + cured_share);
            suspect.reasons.insert(0, proof.in_words());
        }
        Proof::NoEffect | Proof::DoesNotBuild => suspect.reasons.push(proof.in_words()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::LineSet;
    use crate::triage::proof::CuredCount;

    fn changed_suspect(method: MethodIndex, score: f64) -> Suspect {
        let site = MethodSite {
            id: method,
            change: Some(ChangeIndex { diff: 0, method }),
            ..MethodSite::default()
        };
        Suspect {
            site,
            score,
            reasons: vec!["changed".into()],
            lines: LineSet::default(),
            gained: LineSet::default(),
            lost: LineSet::default(),
            proof: None,
        }
    }

    fn cures(cured: usize, failing: usize) -> Proof {
        Proof::Cures(CuredCount { cured, failing })
    }

    #[test]
    fn every_groups_best_changed_suspect_is_tried_before_any_second() {
        let mut groups = [[0, 1, 2], [3, 4, 1]].map(|methods| FailureGroup {
            failures: Vec::new(),
            suspects: methods.map(|method| changed_suspect(method, 1.0)).into(),
        });
        groups[0].suspects[0].site.change = None;

        let cases: [(Option<MethodIndex>, &[MethodIndex]); 3] =
            [(None, &[1, 3, 2, 4, 1]), (Some(1), &[1, 1]), (Some(0), &[])];
        for (only, expected) in cases {
            let candidates = undo_candidates(&groups, only);
            let methods: Vec<_> = candidates.iter().map(|undo| undo.site.id).collect();
            assert_eq!(methods, expected, "only {only:?}");
        }
    }

    #[test]
    fn a_cure_lifts_a_suspect_and_replaces_earlier_findings() {
        let cured = "undoing this makes the test pass";
        let half_cured = "undoing this makes the test pass, for 1 of 2 failures";
        let no_help = "undoing this alone does not help";
        let cases = [
            (vec![Proof::NoEffect], 1.0, ["changed", no_help]),
            (vec![cures(1, 1)], 9.0, [cured, "changed"]),
            (vec![cures(1, 2)], 7.0, [half_cured, "changed"]),
            (vec![Proof::NoEffect, cures(1, 1)], 9.0, [cured, "changed"]),
            (vec![cures(1, 1), Proof::NoEffect], 9.0, [cured, "changed"]),
        ];
        for (proofs, score, evidence) in cases {
            let mut all_suspects = [changed_suspect(0, 4.0), changed_suspect(1, 1.0)];
            let mut group_suspects = all_suspects.clone();
            for &proof in &proofs {
                apply_proof(&mut group_suspects, &mut all_suspects, 1, proof);
            }
            for suspects in [group_suspects, all_suspects] {
                assert_eq!(suspects[0].score, 4.0, "{proofs:?}");
                assert_eq!(suspects[1].score, score, "{proofs:?}");
                assert_eq!(suspects[1].reasons, evidence, "{proofs:?}");
            }
        }
    }
}
