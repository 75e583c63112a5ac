//! Rescores suspects by what the search for a cause has shown of them, and says no more than that.

use std::collections::BTreeMap;

use super::cause::Cause;
use super::cause_search::Trial;
use super::changed_methods::is_part_of;
use super::proof::Proof;
use super::suspects::{Suspect, sort_suspects};
use crate::change::{PieceKind, PieceSet, Pieces};

/// The share of its score that is left to a suspect whose undoing made no difference.
const CLEARED_SHARE: f64 = 0.25;
const PLACES_BEFORE_END_OF_TRACE: usize = 2;
const HELPER_REASON: &str = "is new code that the cause uses, and was not tried alone";

/// Marks each suspect that was undone by itself without curing anything.
pub fn apply_lone_trials(
    suspects: &mut Vec<Suspect>,
    pieces: &Pieces,
    trials: &BTreeMap<PieceSet, Trial>,
) {
    let untried = |suspect: &&mut Suspect| suspect.site.has_change && suspect.proof.is_none();
    for suspect in suspects.iter_mut().filter(untried) {
        let indices = 0..pieces.all.len();
        let own: PieceSet = indices
            .filter(|&index| is_part_of(&pieces.all[index], &suspect.site))
            .collect();
        let undone = pieces.with_all_needed(own.iter().copied());
        let mut others = undone.difference(&own);
        // Bringing back what was removed leaves all other code as it is.
        let is_alone = others.all(|&index| pieces.all[index].kind == PieceKind::Removed);
        let proof = match trials.get(&undone) {
            Some(Trial::FailsAsBefore) if is_alone => Proof::NoEffect,
            Some(Trial::FailsInAnotherWay) if is_alone => Proof::FailsInAnotherWay,
            Some(Trial::DoesNotBuild) if is_alone => Proof::DoesNotBuild,
            _ => continue,
        };
        if proof == Proof::NoEffect {
            suspect.score *= CLEARED_SHARE;
        }
        suspect.proof = Some(proof);
        suspect.reasons.push(proof.in_words());
    }
    sort_suspects(suspects);
}

/// Lifts the methods of the cause above all others. The new code that the cause's lines call comes
/// next, since the fault may as well lie there. `undone` are the pieces of the cause.
pub fn apply_cause(suspects: &mut Vec<Suspect>, pieces: &Pieces, undone: &PieceSet, cause: &Cause) {
    let unproven = suspects.iter().filter(|suspect| !suspect.is_proven());
    let best_score = unproven.map(|suspect| suspect.score).fold(0.0, f64::max);
    let cured_share = cause.cured.cured as f64 / cause.cured.failing as f64;
    let helpers = new_code_used_by(pieces, undone);
    for suspect in suspects.iter_mut().filter(|suspect| !suspect.is_proven()) {
        let site = &suspect.site;
        let mut methods = cause.methods.iter();
        let own_part = methods.find(|method| {
            method.path == site.path
                && method.name == site.name
                && (site.is_removed || method.line == site.line)
        });
        let is_among = |set: &PieceSet| set.iter().any(|&it| is_part_of(&pieces.all[it], site));
        if let Some(method) = own_part {
            let proof = Proof::Cures {
                count: cause.cured,
                other_method_count: cause.methods.len() - 1,
            };
            if let Some(earlier) = suspect.proof.replace(proof) {
                suspect.reasons.retain(|it| *it != earlier.in_words());
            }
            if !site.is_removed {
                suspect.lines = method.lines();
            }
            suspect.reasons.insert(0, proof.in_words());
            suspect.score += best_score * (2.0 + cured_share);
        } else if suspect.was_run && (is_among(&helpers) || is_among(undone)) {
            suspect.reasons.insert(0, HELPER_REASON.into());
            suspect.score += best_score;
        }
    }
    sort_suspects(suspects);
    keep_end_of_trace_in_sight(suspects);
}

/// A cause is what brought the failure about, and in a rewrite that may be dozens of methods. The
/// fix is as often made where the code throws, so those must not bury that place.
fn keep_end_of_trace_in_sight(suspects: &mut [Suspect]) {
    let Some(rank) = suspects.iter().position(|suspect| suspect.is_end_of_trace) else {
        return;
    };
    if rank > PLACES_BEFORE_END_OF_TRACE {
        suspects[rank].score = suspects[PLACES_BEFORE_END_OF_TRACE].score;
        suspects[PLACES_BEFORE_END_OF_TRACE..=rank].rotate_right(1);
    }
}

/// The added pieces that these use, directly or through other added ones.
fn new_code_used_by(pieces: &Pieces, users: &PieceSet) -> PieceSet {
    let is_used = |index: &usize| {
        pieces.all[*index].kind == PieceKind::Added
            && !pieces.all[*index].is_import
            && !pieces.with_all_needed([*index]).is_disjoint(users)
    };
    (0..pieces.all.len()).filter(is_used).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_of_the_throw_comes_third_at_worst() {
        let suspect = |line: u32| {
            let mut suspect = Suspect {
                score: 10.0 - f64::from(line),
                is_end_of_trace: line == 5,
                ..Suspect::default()
            };
            suspect.site.line = line;
            suspect
        };
        let mut suspects = Vec::from_iter((1..=6).map(suspect));
        keep_end_of_trace_in_sight(&mut suspects);

        let lines = Vec::from_iter(suspects.iter().map(|it| it.site.line));
        assert_eq!(lines, [1, 2, 5, 3, 4, 6]);
        assert!(suspects.is_sorted_by(|first, next| first.score >= next.score));
    }
}
