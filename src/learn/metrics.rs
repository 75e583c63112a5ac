//! Measures how good a sequence of yes-or-no predictions was. An undefined figure is `None`.

use super::by_class::ByClass;

/// The factor by which a prediction's weight fades with each later one of the same class, as in
/// the AuDITee paper.
const FADING: f64 = 0.99;
const CALIBRATION_GROUPS: usize = 10;

/// A prediction, together with what turned out to be true.
#[derive(Debug, Clone, Copy)]
pub struct Prediction {
    /// Whether the case was in fact positive.
    pub actual: bool,
    /// Whether it was predicted to be positive.
    pub flagged: bool,
    /// The predicted chance that it is positive.
    pub score: f64,
}

/// The usual figures for a sequence of predictions.
///
/// `g_mean` and `mcc` come from faded counts, are averaged over the sequence, and are computed as
/// if both classes were equally common. The others come from plain counts.
#[derive(Debug, Clone, Copy)]
pub struct Quality {
    /// The geometric mean of the two classes' recalls.
    pub g_mean: Option<f64>,
    /// The Matthews correlation coefficient.
    pub mcc: Option<f64>,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub share_flagged: Option<f64>,
    /// The area under the ROC curve.
    pub auc: Option<f64>,
    /// The share of the positive cases that are among the tenth with the highest scores.
    pub share_in_top_tenth: Option<f64>,
}

/// How many predictions there were of each of the four kinds.
#[derive(Debug, Clone, Copy, Default)]
pub struct ConfusionMatrix {
    true_positives: usize,
    false_positives: usize,
    true_negatives: usize,
    false_negatives: usize,
}

impl ConfusionMatrix {
    pub fn count(predictions: impl IntoIterator<Item = Prediction>) -> Self {
        let mut matrix = Self::default();
        for prediction in predictions {
            match (prediction.actual, prediction.flagged) {
                (true, true) => matrix.true_positives += 1,
                (false, true) => matrix.false_positives += 1,
                (false, false) => matrix.true_negatives += 1,
                (true, false) => matrix.false_negatives += 1,
            }
        }
        matrix
    }

    pub fn precision(&self) -> Option<f64> {
        ratio(self.true_positives, self.flagged())
    }

    pub fn recall(&self) -> Option<f64> {
        let positives = self.true_positives + self.false_negatives;
        ratio(self.true_positives, positives)
    }

    /// The geometric mean of the two classes' recalls, with no fading.
    pub fn g_mean(&self) -> Option<f64> {
        let negatives = self.true_negatives + self.false_positives;
        let specificity = ratio(self.true_negatives, negatives)?;
        Some((self.recall()? * specificity).sqrt())
    }

    fn flagged(&self) -> usize {
        self.true_positives + self.false_positives
    }
}

/// Divides `part` by `whole`, unless `whole` is zero.
pub fn ratio(part: usize, whole: usize) -> Option<f64> {
    if whole == 0 {
        return None;
    }
    Some(part as f64 / whole as f64)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0_u32;
    for value in values {
        sum += value;
        count += 1;
    }
    if count == 0 {
        return None;
    }
    Some(sum / f64::from(count))
}

/// Measures predictions that are given in the order in which they were made.
pub fn quality(predictions: &[Prediction]) -> Quality {
    let rates = faded_rates(predictions);
    let matrix = ConfusionMatrix::count(predictions.iter().copied());
    Quality {
        g_mean: mean(rates.iter().map(FadedRates::g_mean)),
        mcc: mean(rates.iter().map(FadedRates::mcc)),
        precision: matrix.precision(),
        recall: matrix.recall(),
        share_flagged: ratio(matrix.flagged(), predictions.len()),
        auc: auc(predictions),
        share_in_top_tenth: share_in_top_tenth(predictions),
    }
}

/// The shares of recent positives and of recent negatives that were flagged, at one moment.
struct FadedRates {
    true_positive: f64,
    false_positive: f64,
}

impl FadedRates {
    fn g_mean(&self) -> f64 {
        (self.true_positive * (1.0 - self.false_positive)).sqrt()
    }

    fn mcc(&self) -> f64 {
        let flagged = self.true_positive + self.false_positive;
        let not_flagged = 2.0 - self.true_positive - self.false_positive;
        let denominator = (flagged * not_flagged).sqrt();
        if denominator > 0.0 {
            (self.true_positive - self.false_positive) / denominator
        } else {
            0.0
        }
    }
}

/// The rates after each prediction, from the moment at which both classes have been seen.
fn faded_rates(predictions: &[Prediction]) -> Vec<FadedRates> {
    let mut correct = ByClass::both(0.0);
    let mut seen = ByClass::both(0.0);
    let mut rates = Vec::new();
    for prediction in predictions {
        let class = prediction.actual;
        correct[class] = FADING * correct[class] + f64::from(prediction.flagged == class);
        seen[class] = FADING * seen[class] + 1.0;
        if seen.negative > 0.0 && seen.positive > 0.0 {
            rates.push(FadedRates {
                true_positive: correct.positive / seen.positive,
                false_positive: 1.0 - correct.negative / seen.negative,
            });
        }
    }
    rates
}

/// The chance that a positive has a higher score than a negative, where a tie counts half.
fn auc(predictions: &[Prediction]) -> Option<f64> {
    let mut half_wins = 0;
    let mut negatives = 0;
    for tied in sorted_by_score(predictions).chunk_by(|a, b| a.score == b.score) {
        let tied_positives = tied.iter().filter(|prediction| prediction.actual).count();
        let tied_negatives = tied.len() - tied_positives;
        half_wins += tied_positives * (2 * negatives + tied_negatives);
        negatives += tied_negatives;
    }
    let positives = predictions.len() - negatives;
    ratio(half_wins, 2 * negatives * positives)
}

/// The Brier score, which is the mean squared error of the scores.
pub fn brier(predictions: &[Prediction]) -> Option<f64> {
    let errors = predictions.iter().map(signed_error);
    mean(errors.map(|error| error.powi(2)))
}

/// The mean gap between the predicted and the observed share of positives, over ten equal groups
/// by score.
pub fn calibration_error(predictions: &[Prediction]) -> Option<f64> {
    let group_size = predictions.len().div_ceil(CALIBRATION_GROUPS).max(1);
    let sorted = sorted_by_score(predictions);
    let gaps = sorted
        .chunks(group_size)
        .filter_map(|group| mean(group.iter().map(signed_error)));
    mean(gaps.map(f64::abs))
}

fn signed_error(prediction: &Prediction) -> f64 {
    prediction.score - f64::from(prediction.actual)
}

fn sorted_by_score(predictions: &[Prediction]) -> Vec<Prediction> {
    let mut sorted = predictions.to_vec();
    sorted.sort_by(|a, b| a.score.total_cmp(&b.score));
    sorted
}

fn share_in_top_tenth(predictions: &[Prediction]) -> Option<f64> {
    let mut ranked = predictions.to_vec();
    ranked.sort_by(|first, second| second.score.total_cmp(&first.score));
    let positives = |cases: &[Prediction]| cases.iter().filter(|case| case.actual).count();
    ratio(
        positives(&ranked[..ranked.len().div_ceil(10)]),
        positives(&ranked),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn predicted(score: f64, actual: bool) -> Prediction {
        Prediction {
            actual,
            flagged: score > 0.5,
            score,
        }
    }

    #[test]
    fn figures_match_a_case_worked_by_hand() {
        let predictions = [
            predicted(0.9, true),
            predicted(0.2, false),
            predicted(0.9, false),
            predicted(0.4, true),
        ];
        let quality = quality(&predictions);
        assert_eq!(quality.precision, Some(0.5));
        assert_eq!(quality.recall, Some(0.5));
        assert_eq!(quality.auc, Some(0.625));

        let right_then_wrong: f64 = 0.99 / 1.99;
        let expected_g_mean = (1.0 + right_then_wrong.sqrt() + right_then_wrong) / 3.0;
        assert!((quality.g_mean.unwrap() - expected_g_mean).abs() < 1e-12);
        assert!((brier(&predictions).unwrap() - 0.305).abs() < 1e-12);
    }

    #[test]
    fn one_class_leaves_figures_undefined() {
        let quality = quality(&[predicted(0.1, false)]);
        assert_eq!(quality.g_mean, None);
        assert_eq!(quality.auc, None);
        assert_eq!(quality.precision, None);
    }
}
