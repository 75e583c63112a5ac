//! The linear prior: a model fitted to other projects' histories, from which `logistic` starts. It
//! also gives every model its scales and the weight of a label's age. It is built in from
//! `prior.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::coefficients::Coefficients;
use super::inputs::{INPUTS, InputValues};
use super::tree_prior;

const BUILT_IN_JSON: &str = include_str!("prior.json");

/// The format of `prior.json`, which `eval prior` prints.
#[derive(Debug, Serialize, Deserialize)]
pub struct PriorFile {
    /// The name and tip of each history.
    pub(super) fitted_on: Vec<String>,
    /// The keys are the inputs' names. An input that is absent is neutral.
    pub(super) inputs: BTreeMap<String, InputPrior>,
    /// The mean score of commits that change code. That is a stricter bar than a history's own
    /// rate of defects, so that a young repository is not nagged about one-line edits.
    pub(super) base_rate: f32,
    /// Evenly spaced quantiles, which stand in for recent scores at the start of a history.
    pub(super) typical_scores: Vec<f32>,
}

/// How one input is standardized, and what weight it then has.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct InputPrior {
    pub mean: f32,
    pub spread: f32,
    pub coefficient: f32,
}

impl InputPrior {
    /// Leaves an input's value as it is, and gives it no weight.
    const NEUTRAL: Self = Self {
        mean: 0.0,
        spread: 1.0,
        coefficient: 0.0,
    };
}

/// A prior with its numbers in the order of the inputs, ready for scoring.
pub(super) struct Prior {
    pub scales: InputScales,
    pub coefficients: Coefficients,
    pub base_rate: f32,
    pub typical_scores: Vec<f32>,
}

/// The mean and the spread of each input.
pub(super) struct InputScales {
    pub means: InputValues,
    pub spreads: InputValues,
}

impl InputScales {
    pub fn standardize(&self, measured: &InputValues) -> InputValues {
        std::array::from_fn(|index| (measured[index] - self.means[index]) / self.spreads[index])
    }
}

impl Prior {
    pub fn built_in() -> &'static Self {
        static PRIOR: LazyLock<Prior> = LazyLock::new(|| Prior::from_file(PriorFile::built_in()));
        &PRIOR
    }

    pub fn from_file(file: PriorFile) -> Self {
        let of_input = |index: usize| {
            let stored = file.inputs.get(INPUTS[index].name);
            stored.copied().unwrap_or(InputPrior::NEUTRAL)
        };
        Self {
            scales: InputScales {
                means: std::array::from_fn(|index| of_input(index).mean),
                spreads: std::array::from_fn(|index| of_input(index).spread),
            },
            coefficients: Coefficients(std::array::from_fn(|index| of_input(index).coefficient)),
            base_rate: file.base_rate,
            typical_scores: file.typical_scores,
        }
    }
}

impl PriorFile {
    fn built_in() -> Self {
        serde_json::from_str(BUILT_IN_JSON).expect("a test reads the built-in prior")
    }
}

/// A value that changes with the built-in prior and with the list of inputs. Stored scores and
/// coefficients apply only while it stays the same.
pub fn built_in_model_identity() -> impl Serialize {
    let input_names: Vec<_> = INPUTS.iter().map(|input| input.name).collect();
    (BUILT_IN_JSON, tree_prior::BUILT_IN_JSON, input_names)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::risk::inputs::INPUT_COUNT;

    #[test]
    fn inputs_are_found_by_name_and_absent_ones_are_neutral() {
        let file = indoc! {r#"
            {
              "fitted_on": [],
              "inputs": {
                "la": {"mean": 1.0, "spread": 4.0, "coefficient": 0.5},
                "no such input": {"mean": 9.0, "spread": 9.0, "coefficient": 9.0},
                "intercept": {"mean": 0.0, "spread": 1.0, "coefficient": -2.0}
              },
              "base_rate": 0.2,
              "typical_scores": []
            }
        "#};
        let prior = Prior::from_file(serde_json::from_str(file).unwrap());
        let standardized = prior.scales.standardize(&[3.0; INPUT_COUNT]);
        for (index, input) in INPUTS.iter().enumerate() {
            let (value, coefficient) = match input.name {
                "la" => (0.5, 0.5),
                "intercept" => (3.0, -2.0),
                _ => (3.0, 0.0),
            };
            assert_eq!(standardized[index], value, "{}", input.name);
            assert_eq!(prior.coefficients.0[index], coefficient, "{}", input.name);
        }
    }

    /// An input that was renamed would silently lose its weight.
    #[test]
    fn the_built_in_prior_names_only_inputs_that_exist() {
        let file = PriorFile::built_in();
        for name in file.inputs.keys() {
            assert!(INPUTS.iter().any(|input| input.name == name), "{name}");
        }
        assert!(file.fitted_on.len() >= 6);
    }
}
