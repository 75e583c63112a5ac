//! How good a run of predictions was. A figure that is undefined is `None`.

/// How much an older commit of the same class counts, as in the AuDITee paper.
const FADING: f64 = 0.99;

#[derive(Debug, Clone, Copy)]
pub struct Prediction {
    pub actual: bool,
    pub flagged: bool,
    pub score: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Quality {
    /// Faded, averaged over the run, and computed as if both classes were equally common.
    pub g_mean: Option<f64>,
    pub mcc: Option<f64>,
    /// Plain counts.
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub share_flagged: Option<f64>,
    pub auc: Option<f64>,
}

pub fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values
        .into_iter()
        .fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

pub fn quality(run: &[Prediction]) -> Quality {
    let (mut right, mut seen) = ([0.0; 2], [0.0; 2]);
    let mut rates = Vec::new();
    for prediction in run {
        let class = usize::from(prediction.actual);
        right[class] =
            FADING * right[class] + f64::from(u8::from(prediction.actual == prediction.flagged));
        seen[class] = FADING * seen[class] + 1.0;
        if seen[0] > 0.0 && seen[1] > 0.0 {
            rates.push((right[1] / seen[1], 1.0 - right[0] / seen[0]));
        }
    }
    let mcc = |&(hit, alarm): &(f64, f64)| {
        let spread = ((hit + alarm) * (2.0 - hit - alarm)).sqrt();
        if spread > 0.0 {
            (hit - alarm) / spread
        } else {
            0.0
        }
    };
    let count = |wanted: fn(&&Prediction) -> bool| run.iter().filter(wanted).count();
    let (caught, flagged) = (count(|p| p.actual && p.flagged), count(|p| p.flagged));
    Quality {
        g_mean: mean(
            rates
                .iter()
                .map(|(hit, alarm)| (hit * (1.0 - alarm)).sqrt()),
        ),
        mcc: mean(rates.iter().map(mcc)),
        precision: ratio(caught, flagged),
        recall: ratio(caught, count(|p| p.actual)),
        share_flagged: ratio(flagged, run.len()),
        auc: auc(run),
    }
}

fn by_score(run: &[Prediction]) -> Vec<Prediction> {
    let mut sorted = run.to_vec();
    sorted.sort_by(|a, b| a.score.total_cmp(&b.score));
    sorted
}

/// The chance that a positive outranks a negative; a tie counts half.
fn auc(run: &[Prediction]) -> Option<f64> {
    let (mut half_wins, mut negatives) = (0, 0);
    for tied in by_score(run).chunk_by(|a, b| a.score == b.score) {
        let positives = tied.iter().filter(|prediction| prediction.actual).count();
        half_wins += positives * (2 * negatives + tied.len() - positives);
        negatives += tied.len() - positives;
    }
    ratio(half_wins, 2 * negatives * (run.len() - negatives))
}

pub fn brier(run: &[Prediction]) -> Option<f64> {
    mean(
        run.iter()
            .map(|p| (p.score - f64::from(u8::from(p.actual))).powi(2)),
    )
}

/// The mean gap between the predicted and the observed share, over ten equal groups by score.
pub fn calibration_error(run: &[Prediction]) -> Option<f64> {
    let gap = |group: &[Prediction]| {
        mean(
            group
                .iter()
                .map(|p| p.score - f64::from(u8::from(p.actual))),
        )
    };
    mean(
        by_score(run)
            .chunks(run.len().div_ceil(10).max(1))
            .filter_map(gap)
            .map(f64::abs),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_match_a_case_worked_by_hand() {
        let run = [
            (true, true, 0.9),
            (false, false, 0.2),
            (false, true, 0.9),
            (true, false, 0.4),
        ]
        .map(|(actual, flagged, score)| Prediction {
            actual,
            flagged,
            score,
        });
        let quality = quality(&run);
        assert_eq!(
            (quality.precision, quality.recall, quality.auc),
            (Some(0.5), Some(0.5), Some(0.625))
        );
        let faded: f64 = 0.99 / 1.99;
        assert!((quality.g_mean.unwrap() - (1.0 + faded.sqrt() + faded) / 3.0).abs() < 1e-12);
        assert!((brier(&run).unwrap() - 0.305).abs() < 1e-12);
    }

    #[test]
    fn one_class_leaves_figures_undefined() {
        let quality = quality(&[Prediction {
            actual: false,
            flagged: false,
            score: 0.1,
        }]);
        assert_eq!(
            (quality.g_mean, quality.auc, quality.precision),
            (None, None, None)
        );
    }
}
