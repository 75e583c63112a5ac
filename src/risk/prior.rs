//! What other projects' histories say, for repositories whose own says little.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::example::{
    HORIZON_DAYS, INPUT_NAMES, INPUTS, Inputs, is_standardized, raw_inputs, with_maturity,
};
use crate::history::Features;
use crate::learn::logistic::{self, Penalty, Sample};

const TYPICAL_SCORES: usize = 40;
/// Each history counts as this many commits, so that the longest does not decide alone.
const COMMITS_PER_HISTORY: f32 = 2000.0;

#[derive(Debug, Serialize, Deserialize)]
pub struct Prior {
    fitted_on: Vec<String>,
    inputs: String,
    means: Inputs,
    spreads: Inputs,
    pub(super) coefficients: Inputs,
    /// Among commits that change code: a stricter bar than a history's own rate, so that a young
    /// repository is not nagged about one-line edits.
    pub(super) base_rate: f32,
    /// Evenly spaced quantiles, which stand in for recent scores at the start of a history.
    pub(super) typical_scores: Vec<f32>,
}

/// A commit of a finished history, with hindsight.
pub struct PastCommit {
    pub features: Features,
    pub pause: i64,
    pub observed_days: f64,
    pub found_after_days: Option<f64>,
}

impl Prior {
    pub const SOURCE: &str = include_str!("prior.json");

    pub(super) fn built_in() -> &'static Self {
        static PRIOR: LazyLock<Prior> =
            LazyLock::new(|| serde_json::from_str(Prior::SOURCE).expect("tests read it"));
        &PRIOR
    }

    pub(super) fn standardized(&self, raw: Inputs) -> Inputs {
        std::array::from_fn(|i| (raw[i] - self.means[i]) / self.spreads[i])
    }

    pub fn fit(histories: &[(String, Vec<PastCommit>)]) -> Self {
        let rows: Vec<(&PastCommit, Inputs, f32)> = histories
            .iter()
            .flat_map(|(_, commits)| {
                commits
                    .iter()
                    .map(|commit| (commit, COMMITS_PER_HISTORY / commits.len() as f32))
            })
            .map(|(commit, weight)| (commit, raw_inputs(&commit.features, commit.pause), weight))
            .collect();
        let total: f32 = rows.iter().map(|row| row.2).sum();
        let mean = |of: &dyn Fn(&Inputs) -> f32| {
            rows.iter()
                .map(|(_, raw, weight)| of(raw) * weight)
                .sum::<f32>()
                / total
        };
        let means: Inputs = std::array::from_fn(|i| {
            if is_standardized(i) {
                mean(&|raw| raw[i])
            } else {
                0.0
            }
        });
        let spread = |i: usize| mean(&|raw| (raw[i] - means[i]).powi(2)).sqrt().max(0.1);
        let mut prior = Self {
            fitted_on: histories.iter().map(|history| history.0.clone()).collect(),
            inputs: INPUT_NAMES.into(),
            means,
            spreads: std::array::from_fn(|i| if is_standardized(i) { spread(i) } else { 1.0 }),
            coefficients: [0.0; INPUTS],
            base_rate: 0.0,
            typical_scores: Vec::new(),
        };

        // Each commit is judged at several ages, which tells a label's maturity from its era.
        let ages = [30.0, 180.0, HORIZON_DAYS];
        let mut samples = Vec::new();
        for (commit, raw, weight) in &rows {
            samples.extend(
                ages.into_iter()
                    .filter(|age| *age <= commit.observed_days)
                    .map(|age| Sample {
                        inputs: with_maturity(prior.standardized(*raw), age),
                        positive: commit.found_after_days.is_some_and(|days| days <= age),
                        weight: weight / ages.len() as f32,
                    }),
            );
        }
        prior.coefficients = logistic::fit(
            &samples,
            &Penalty {
                centre: &[0.0; INPUTS],
                strength: [10.0; INPUTS],
            },
            &[0.0; INPUTS],
            1e-4,
        );

        let score =
            |raw: &Inputs| logistic::probability(&prior.coefficients, &prior.standardized(*raw));
        let of_code = || rows.iter().filter(|row| row.0.features.changes_code());
        let base_rate = of_code().map(|row| score(&row.1) * row.2).sum::<f32>()
            / of_code().map(|row| row.2).sum::<f32>();
        let mut scores: Vec<f32> = rows.iter().map(|row| score(&row.1)).collect();
        scores.sort_by(f32::total_cmp);
        // Interleaved, so that any run of them is spread out while real scores push them out.
        let quantile = |i: usize| {
            scores
                .get((2 * (i * 17 % TYPICAL_SCORES) + 1) * scores.len() / (2 * TYPICAL_SCORES))
                .copied()
        };
        (prior.base_rate, prior.typical_scores) = (
            base_rate,
            (0..TYPICAL_SCORES).filter_map(quantile).collect(),
        );
        prior
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_prior_was_fitted_for_these_inputs() {
        let prior = Prior::built_in();
        assert_eq!(prior.inputs, INPUT_NAMES);
        assert_eq!(INPUT_NAMES.split(' ').count(), INPUTS);
        assert!(prior.fitted_on.len() >= 6);
    }
}
