//! The default model's prior: boosted trees that were fitted to other projects' histories. It is
//! built in from `tree_prior.json`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::inputs::InputValues;
use crate::learn::boosted_trees::BoostedTrees;

pub(super) const BUILT_IN_JSON: &str = include_str!("tree_prior.json");

/// The format of `tree_prior.json`, which `eval prior --trees` prints.
#[derive(Debug, Serialize, Deserialize)]
pub struct TreePrior {
    /// The name and tip of each history.
    pub(super) fitted_on: Vec<String>,
    /// The names of the inputs that there were, in the order by which the trees refer to them.
    pub(super) inputs: Vec<String>,
    /// The mean score of commits that change code.
    pub(super) base_rate: f32,
    /// Evenly spaced quantiles, which stand in for recent scores at the start of a history.
    pub(super) typical_scores: Vec<f32>,
    pub(super) model: BoostedTrees,
}

impl TreePrior {
    pub(super) fn built_in() -> &'static Self {
        static PRIOR: LazyLock<TreePrior> =
            LazyLock::new(|| serde_json::from_str(BUILT_IN_JSON).expect("a test reads the prior"));
        &PRIOR
    }

    /// The inputs are as they were measured, and not standardized.
    pub(super) fn log_odds(&self, measured: &InputValues) -> f32 {
        self.model.log_odds(measured)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::risk::inputs::INPUTS;

    /// The trees would read the wrong numbers if an input were moved or taken out.
    #[test]
    fn the_inputs_are_where_the_built_in_trees_expect_them() {
        let prior = TreePrior::built_in();
        let names = INPUTS.iter().map(|input| input.name);
        assert!(names.take(prior.inputs.len()).eq(&prior.inputs));
        assert!(prior.fitted_on.len() >= 12);
    }
}
