//! Searches for a smallest set of pieces whose undoing makes failing tests pass.
//!
//! It undoes more and more of the most suspicious methods until the tests pass. It then leaves out
//! all the methods that it can, and after those the pieces inside the rest.

use std::collections::BTreeMap;

use super::changed_methods::{ChangedMethod, is_part_of};
use super::reduction::{Candidate, learn_that_one_is_needed, reduce};
use super::suspects::Suspect;
use crate::change::{PieceSet, Pieces};
use crate::domain::{Result, TestId};
use crate::languages;

/// The number of methods that are undone doubles up to this, and then grows fourfold.
const LAST_DOUBLED_COUNT: usize = 4;
/// If undoing everything cures nothing, as when a test needs new code, this many are tried alone.
const METHODS_TRIED_ALONE: usize = 10;
/// Once a set does not build, this many further methods are added to the last one that did.
const METHODS_ADDED_ONE_BY_ONE: usize = 16;
/// The chances of being needed that the reduction starts from. They only steer it.
const CHANCE_OF_BEST_METHOD: f64 = 0.5;
const CHANCE_OF_PIECE_THAT_RAN: f64 = 0.4;
const CHANCE_OF_OTHER_PIECE: f64 = 0.1;
const CHANCE_OF_PIECE_NAMED_BY_ANOTHER: f64 = 0.6;

/// What came of running the failing tests with some pieces undone.
#[derive(Clone)]
pub enum Trial {
    /// These tests pass. There is at least one.
    Cures(Vec<TestId>),
    FailsAsBefore,
    FailsInAnotherWay,
    DoesNotBuild,
}

/// Runs a trial, or gives `None` if the time is up.
pub type RunTrial<'a> = &'a mut dyn FnMut(&PieceSet) -> Result<Option<Trial>>;

/// A set of pieces, and the tests that pass once it is undone.
pub struct Cure {
    pub pieces: PieceSet,
    pub tests: Vec<TestId>,
}

pub struct CauseSearch<'a> {
    /// Every set that was tried.
    pub trials: BTreeMap<PieceSet, Trial>,
    pub is_out_of_time: bool,
    pieces: &'a Pieces,
    run_trial: RunTrial<'a>,
}

/// Some methods whose undoing cures tests, though not all of them need to be undone.
struct RoughCure {
    candidates: Vec<Candidate<ChangedMethod>>,
    tests: Vec<TestId>,
}

impl<'a> CauseSearch<'a> {
    pub fn new(pieces: &'a Pieces, run_trial: RunTrial<'a>) -> Self {
        Self {
            trials: BTreeMap::new(),
            is_out_of_time: false,
            pieces,
            run_trial,
        }
    }

    /// `methods` come likeliest first. If no set cures all the failures, this cures most of them.
    pub fn run(
        &mut self,
        methods: &[ChangedMethod],
        suspects: &[Suspect],
        failure_count: usize,
    ) -> Result<Option<Cure>> {
        let mut rough = self.undo_more_and_more(methods, failure_count)?;
        if rough.is_none() {
            rough = self.undo_each_alone(methods)?;
        }
        let Some(RoughCure { candidates, tests }) = rough else {
            return Ok(None);
        };
        let methods = reduce(candidates, |kept| self.cures(self.pieces_of(kept), &tests))?;
        let core = self.reduce_pieces(self.pieces_of(&methods), suspects, &tests)?;
        let pieces = self.add_needed_pieces(&core, &tests)?;
        Ok(Some(Cure { pieces, tests }))
    }

    fn undo_more_and_more(
        &mut self,
        methods: &[ChangedMethod],
        failure_count: usize,
    ) -> Result<Option<RoughCure>> {
        let mut best: Option<RoughCure> = None;
        let mut tried_count = 0;
        let mut has_broken_build = false;
        while tried_count < methods.len() {
            let growth = if tried_count < LAST_DOUBLED_COUNT {
                2
            } else {
                4
            };
            let count = (tried_count * growth).clamp(1, methods.len());
            let undone = &methods[..count];
            let best_count = best.as_ref().map_or(0, |best| best.tests.len());
            let trial = self.trial(self.pieces_of(undone))?;
            if matches!(trial, Some(Trial::DoesNotBuild)) && !has_broken_build {
                has_broken_build = true;
                if let Some(cure) =
                    self.undo_those_that_build(methods, tried_count, failure_count)?
                {
                    return Ok(Some(cure));
                }
            }
            if let Some(Trial::Cures(tests)) = trial
                && tests.len() > best_count
            {
                let mut candidates = candidates_by_rank(undone);
                learn_that_one_is_needed(&mut candidates, &Vec::from_iter(tried_count..count));
                let has_cured_all = tests.len() == failure_count;
                best = Some(RoughCure { candidates, tests });
                if has_cured_all {
                    break;
                }
            }
            tried_count = count;
        }
        Ok(best)
    }

    fn undo_each_alone(&mut self, methods: &[ChangedMethod]) -> Result<Option<RoughCure>> {
        for alone in methods.chunks(1).take(METHODS_TRIED_ALONE) {
            if let Some(Trial::Cures(tests)) = self.trial(self.pieces_of(alone))? {
                let candidates = candidates_by_rank(alone);
                return Ok(Some(RoughCure { candidates, tests }));
            }
        }
        Ok(None)
    }

    /// Adds one method after another to the first `built_count`, and passes over each that breaks
    /// the build. Such a method is part of a larger rewrite, which the cause may not need.
    fn undo_those_that_build(
        &mut self,
        methods: &[ChangedMethod],
        built_count: usize,
        failure_count: usize,
    ) -> Result<Option<RoughCure>> {
        let mut undone = methods[..built_count].to_vec();
        for method in methods[built_count..].iter().take(METHODS_ADDED_ONE_BY_ONE) {
            undone.push(method.clone());
            match self.trial(self.pieces_of(&undone))? {
                Some(Trial::Cures(tests)) if tests.len() == failure_count => {
                    let mut candidates = candidates_by_rank(&undone);
                    learn_that_one_is_needed(&mut candidates, &[undone.len() - 1]);
                    return Ok(Some(RoughCure { candidates, tests }));
                }
                Some(Trial::DoesNotBuild) => _ = undone.pop(),
                _ => {}
            }
        }
        Ok(None)
    }

    fn reduce_pieces(
        &mut self,
        undone: PieceSet,
        suspects: &[Suspect],
        tests: &[TestId],
    ) -> Result<Vec<usize>> {
        let pieces = self.pieces;
        let mut candidates = Vec::new();
        for item in undone {
            let piece = &pieces.all[item];
            let has_run = suspects.iter().any(|suspect| {
                let is_telling = |line: &u32| suspect.lines.contains(*line);
                is_part_of(piece, &suspect.site)
                    && piece
                        .new_lines
                        .iter()
                        .chain([&piece.position])
                        .any(is_telling)
            });
            let chance_of_being_needed = if has_run {
                CHANCE_OF_PIECE_THAT_RAN
            } else {
                CHANCE_OF_OTHER_PIECE
            };
            candidates.push(Candidate {
                item,
                chance_of_being_needed,
            });
        }
        reduce(candidates, |kept| {
            self.cures(pieces.with_all_needed(kept.iter().copied()), tests)
        })
    }

    /// What a piece needs is judged by names, and a namesake may have been taken for it. Only a
    /// compiler can show that: without one, a missing name goes unnoticed until its line runs.
    fn add_needed_pieces(&mut self, core: &[usize], tests: &[TestId]) -> Result<PieceSet> {
        let pieces = self.pieces;
        let mut candidates = Vec::new();
        for item in pieces.with_all_needed(core.iter().copied()) {
            let mut chance_of_being_needed = CHANCE_OF_PIECE_NAMED_BY_ANOTHER;
            let piece = &pieces.all[item];
            let is_compiled = languages::of_path(&piece.path)
                .is_some_and(|language| language.failures().compiles_tests_together());
            if core.contains(&item) || piece.is_import || !is_compiled {
                chance_of_being_needed = 1.0;
            }
            candidates.push(Candidate {
                item,
                chance_of_being_needed,
            });
        }
        let needed = reduce(candidates, |kept| {
            self.cures(kept.iter().copied().collect(), tests)
        })?;
        Ok(needed.into_iter().collect())
    }

    fn pieces_of(&self, methods: &[ChangedMethod]) -> PieceSet {
        let own = methods.iter().flat_map(|method| &method.pieces);
        self.pieces.with_all_needed(own.copied())
    }

    fn cures(&mut self, undone: PieceSet, tests: &[TestId]) -> Result<Option<bool>> {
        Ok(self.trial(undone)?.map(|trial| match trial {
            Trial::Cures(passing) => tests.iter().all(|test| passing.contains(test)),
            _ => false,
        }))
    }

    fn trial(&mut self, undone: PieceSet) -> Result<Option<Trial>> {
        if !self.trials.contains_key(&undone) && !self.is_out_of_time {
            match (self.run_trial)(&undone)? {
                Some(trial) => _ = self.trials.insert(undone.clone(), trial),
                None => self.is_out_of_time = true,
            }
        }
        Ok(self.trials.get(&undone).cloned())
    }
}

fn candidates_by_rank(methods: &[ChangedMethod]) -> Vec<Candidate<ChangedMethod>> {
    let candidate = |(rank, method): (u32, &ChangedMethod)| Candidate {
        item: method.clone(),
        chance_of_being_needed: CHANCE_OF_BEST_METHOD / f64::from(rank),
    };
    (1..).zip(methods).map(candidate).collect()
}
