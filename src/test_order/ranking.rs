//! Puts tests in order, each with its chance of failing and the reasons for it.

use rayon::prelude::*;

use super::candidate::Candidate;
use super::default_model::DefaultModel;
use super::history::TestHistory;
use super::matching::TextMatcher;
use super::neural::NeuralModels;
use super::paper::{self, Query};
use super::reasons::reasons;
use super::selection::durations;
use super::settings::{Objective, OrderModel, OrderSettings};
use super::text::ChangeText;
use crate::domain::Result;

/// The reason that is added while a model of the paper cannot be fitted.
const FALLBACK_REASON: &str = "by the default model, until a failure and a pass are on record";

/// One test's entry in the order.
#[derive(Debug, Clone)]
pub struct RankedTest {
    /// Its index among the candidates.
    pub candidate: usize,
    /// Its chance of failing.
    pub probability: f32,
    pub reasons: Vec<String>,
}

/// Orders the candidates, best first. Those of equal worth keep the order in which they were given.
pub fn rank(
    history: &TestHistory,
    change: &ChangeText,
    candidates: &[Candidate],
    settings: OrderSettings,
    neural: &mut dyn NeuralModels,
) -> Result<Vec<RankedTest>> {
    if settings.needs_neural_models() {
        neural.check_available()?;
    }
    let matcher = TextMatcher::new(change, candidates, settings.encoder, neural)?;
    let queries: Vec<_> = Query::for_each_test(change, candidates).collect();
    let paper_chances = paper::chances(settings, history, &queries, neural)?;
    let is_fallback = paper_chances.is_none() && settings.model != OrderModel::Default;
    let chances = match paper_chances {
        Some(chances) => chances,
        None => DefaultModel::fit(history).chances(history, change, candidates, &matcher),
    };

    let explain = |index: usize| {
        let candidate = &candidates[index];
        let record = history.track_record(&candidate.id);
        let text_likeness = matcher.reason(index);
        let mut reasons = reasons(record, &candidate.links, text_likeness, &change.terms);
        if is_fallback {
            reasons.push(FALLBACK_REASON.into());
        }
        RankedTest {
            candidate: index,
            probability: chances[index],
            reasons,
        }
    };
    let order = best_first(history, candidates, &chances, settings.objective);
    Ok(order.into_par_iter().map(explain).collect())
}

/// The indices of the candidates, in the order that best serves the objective.
pub(super) fn best_first(
    history: &TestHistory,
    candidates: &[Candidate],
    chances: &[f32],
    objective: Objective,
) -> Vec<usize> {
    let mut worth = chances.to_vec();
    if objective == Objective::Time {
        let ids = candidates.iter().map(|candidate| &candidate.id);
        for (chance, seconds) in worth.iter_mut().zip(durations(history, ids)) {
            *chance /= seconds;
        }
    }
    let mut order: Vec<_> = (0..candidates.len()).collect();
    order.sort_by(|&first, &second| worth[second].total_cmp(&worth[first]));
    order
}
