//! The coefficients of a logistic model over the risk inputs.

use serde::{Deserialize, Serialize};

use super::inputs::{INPUT_COUNT, InputValues};
use crate::learn::logistic;

/// One coefficient for each input. It is stored as a list, because serde handles no array of over
/// 32 elements.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<f32>", try_from = "Vec<f32>")]
pub(super) struct Coefficients(pub InputValues);

impl Coefficients {
    pub const ZERO: Self = Self([0.0; INPUT_COUNT]);

    pub fn probability(&self, inputs: &InputValues) -> f32 {
        logistic::probability(&self.0, inputs)
    }
}

impl From<Coefficients> for Vec<f32> {
    fn from(coefficients: Coefficients) -> Self {
        coefficients.0.to_vec()
    }
}

impl TryFrom<Vec<f32>> for Coefficients {
    type Error = std::array::TryFromSliceError;

    fn try_from(values: Vec<f32>) -> Result<Self, Self::Error> {
        values[..].try_into().map(Self)
    }
}
