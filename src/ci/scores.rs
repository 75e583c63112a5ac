//! Scores a series of predictions about builds.

use crate::learn::metrics::{Prediction, quality, ratio};

/// The scores of our predictor, beside those of the baseline on the same builds.
pub struct ScorePair {
    pub model: Scores,
    /// The baseline predicts that each build ends as the previous one did.
    pub previous: Scores,
}

/// How well one predictor did. A figure is `None` where it is undefined.
pub struct Scores {
    /// The area under the ROC curve.
    pub auc: Option<f64>,
    pub failed: ClassScores,
    pub passed: ClassScores,
}

/// How well a predictor found the builds that failed, or those that passed.
pub struct ClassScores {
    /// How many such builds there were.
    pub count: usize,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    /// This is like `f1`, but weighs recall above precision.
    pub f2: Option<f64>,
}

impl Scores {
    pub(super) fn of(predictions: &[Prediction]) -> Self {
        Self {
            auc: quality(predictions).auc,
            failed: ClassScores::of(predictions, true),
            passed: ClassScores::of(predictions, false),
        }
    }
}

impl ClassScores {
    /// The class is that of the builds whose result is `failed`.
    fn of(predictions: &[Prediction], failed: bool) -> Self {
        let mut hits = 0;
        let mut misses = 0;
        let mut false_alarms = 0;
        for prediction in predictions {
            let is_in_class = prediction.actual == failed;
            let was_put_in_class = prediction.flagged == failed;
            match (is_in_class, was_put_in_class) {
                (true, true) => hits += 1,
                (true, false) => misses += 1,
                (false, true) => false_alarms += 1,
                (false, false) => {}
            }
        }
        Self {
            count: hits + misses,
            precision: ratio(hits, hits + false_alarms),
            recall: ratio(hits, hits + misses),
            f1: ratio(2 * hits, 2 * hits + misses + false_alarms),
            f2: ratio(5 * hits, 5 * hits + 4 * misses + false_alarms),
        }
    }
}
