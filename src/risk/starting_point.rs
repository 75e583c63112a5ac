//! Where each model starts from, and how hard a history must pull to move it from there.

use super::coefficients::Coefficients;
use super::example::Example;
use super::inputs::{INPUT_COUNT, INTERCEPT, MATURITY};
use super::prior::Prior;
use super::settings::RiskSettings;
use super::tree_prior::TreePrior;
use crate::config::RiskModel;

const LOGISTIC_RIDGE: f64 = 5.0;
/// Mined labels are noisy, and a model that follows them closely learns the habits of the mining.
/// So the correction to the trees is stiff, apart from the project's own rate of defects.
const CORRECTION_RIDGE: f64 = 300.0;
const CORRECTION_INTERCEPT_RIDGE: f64 = 30.0;
/// A person's label counts as this many mined ones, or the stiff correction would hardly hear it.
const CORRECTION_LABEL_WEIGHT: f32 = 10.0;
/// This penalty is strong enough to keep a coefficient where it starts.
const FIXING_RIDGE: f64 = 1e6;

pub(super) struct StartingPoint {
    pub coefficients: Coefficients,
    pub ridges: [f64; INPUT_COUNT],
    pub recorded_label_weight: f32,
    pub base_rate: f32,
    pub typical_scores: &'static [f32],
}

impl StartingPoint {
    pub fn of(settings: &RiskSettings) -> Self {
        let model = settings.model;
        let mut start = match model {
            RiskModel::Boosted => Self::correction_to_trees(),
            _ => Self::linear_prior(),
        };
        if matches!(model, RiskModel::LinesAdded | RiskModel::CodeAdded) {
            start.typical_scores = &[];
        }
        // Another tool's features do not mean what the trees take them to, and a file does not
        // tell production code from the rest. So the correction must be free to undo much.
        if settings.reads_data_file {
            start.ridges = [LOGISTIC_RIDGE; INPUT_COUNT];
        }
        // In one history a label's age goes hand in hand with its era, and a fit confuses the two.
        start.coefficients.0[MATURITY] = Prior::built_in().coefficients.0[MATURITY];
        start.ridges[MATURITY] = FIXING_RIDGE;
        start
    }

    fn linear_prior() -> Self {
        let prior = Prior::built_in();
        Self {
            coefficients: prior.coefficients,
            ridges: [LOGISTIC_RIDGE; INPUT_COUNT],
            recorded_label_weight: 1.0,
            base_rate: prior.base_rate,
            typical_scores: &prior.typical_scores,
        }
    }

    fn correction_to_trees() -> Self {
        let prior = TreePrior::built_in();
        let mut ridges = [CORRECTION_RIDGE; INPUT_COUNT];
        ridges[INTERCEPT] = CORRECTION_INTERCEPT_RIDGE;
        Self {
            coefficients: Coefficients::ZERO,
            ridges,
            recorded_label_weight: CORRECTION_LABEL_WEIGHT,
            base_rate: prior.base_rate,
            typical_scores: &prior.typical_scores,
        }
    }
}

/// The log-odds to which the model's coefficients add.
pub(super) fn offset_of(example: &Example, model: RiskModel) -> f32 {
    match model {
        RiskModel::Boosted => example.tree_log_odds,
        _ => 0.0,
    }
}
