//! Replays a build history, predicting each build from those that had finished when it started.

use serde::Serialize;

use super::calibration::{Calibration, Predictions};
use super::predictor::Predictor;
use crate::domain::text::pluralize;
use crate::domain::{Build, Error, Job, Result};
use crate::learn::metrics::{Prediction, quality, ratio};

const FEWEST_BUILDS: usize = 20;
const FEW_OF_A_CLASS: usize = 15;
const WARM_UP: usize = 50;
const REFIT_EVERY: usize = 20;

pub struct Backtest {
    /// The builds before these were only learned from.
    pub warm_up: usize,
    /// For each later build: our prediction, and "same as the previous build".
    pub predictions: Vec<[Prediction; 2]>,
}

#[derive(Serialize)]
pub struct Scores {
    pub auc: Option<f64>,
    pub failed: ClassScores,
    pub passed: ClassScores,
}

#[derive(Serialize)]
pub struct ClassScores {
    pub count: usize,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    pub f2: Option<f64>,
}

pub fn run(builds: &[Build], job: &Job) -> Result<Backtest> {
    if builds.len() < FEWEST_BUILDS {
        let message = format!(
            "too few builds: {} passed or failed, and this needs {FEWEST_BUILDS}",
            pluralize(builds.len(), "build")
        );
        return Err(Error::input(message)
            .hint("`forewarn import` takes a CSV, or the JSON of `gh run list` or GitLab"));
    }
    let mut predictor = Predictor::new(builds);
    let mut backtest = Backtest {
        warm_up: WARM_UP.min(builds.len() / 2),
        predictions: Vec::new(),
    };
    for (index, build) in builds.iter().enumerate() {
        predictor.advance_to(build.started_at);
        if index % REFIT_EVERY == 0 {
            job.check_cancelled()?;
            job.report("Replaying builds", index, builds.len());
            predictor.refit();
        }
        let ((probability, flagged), was_red, actual) = (
            predictor.judge(&build.into()),
            predictor.seen.all.is_red(),
            build.failed(),
        );
        backtest.predictions.push([
            Prediction {
                actual,
                flagged,
                score: probability.into(),
            },
            Prediction {
                actual,
                flagged: was_red,
                score: u8::from(was_red).into(),
            },
        ]);
        predictor.start_next();
    }
    backtest.predictions.drain(..backtest.warm_up);
    Ok(backtest)
}

impl Backtest {
    /// The newest 30% of all builds.
    pub fn scored(&self) -> &[[Prediction; 2]] {
        &self.predictions[(self.warm_up + self.predictions.len()) * 7 / 10 - self.warm_up..]
    }

    /// Why the scores should not be leaned on, if they should not.
    pub fn caveat(&self) -> Option<&'static str> {
        match self.scores(false) {
            [ours, _] if ours.failed.count.min(ours.passed.count) < FEW_OF_A_CLASS => {
                Some("So few of these builds failed, or passed, that the figures say little.")
            }
            [ours, previous] => (ours.auc < previous.auc)
                .then_some("On this history, the previous result has been the better guide."),
        }
    }

    /// Ours and the baseline's. A first failure follows a pass, so `after_passes` scores only builds that do.
    pub fn scores(&self, after_passes: bool) -> [Scores; 2] {
        let wanted = self
            .scored()
            .iter()
            .filter(|[_, previous]| !(after_passes && previous.flagged));
        [0, 1].map(|side| {
            let run: Vec<_> = wanted.clone().map(|both| both[side]).collect();
            Scores {
                auc: quality(&run).auc,
                failed: ClassScores::of(&run, true),
                passed: ClassScores::of(&run, false),
            }
        })
    }

    /// Of the builds that were replayed, with our predictor in the simulator's terms.
    pub fn calibration(&self, builds: &[Build]) -> Calibration {
        // Each count starts at a half, so that none is undefined.
        let flagged = |actual, before| {
            let cases = self
                .predictions
                .windows(2)
                .filter(|pair| (pair[1][0].actual, pair[0][0].flagged) == (actual, before));
            (cases.clone().filter(|pair| pair[1][0].flagged).count() as f64 + 0.5)
                / (cases.count() as f64 + 1.0)
        };
        let ours = Predictions {
            f_ff: flagged(true, true),
            p_fp: 1.0 - flagged(true, false),
            f_pf: flagged(false, true),
            p_pp: 1.0 - flagged(false, false),
        };
        Calibration::of(builds, ours)
    }
}

impl ClassScores {
    fn of(run: &[Prediction], class: bool) -> Self {
        let cases = |actual, said| {
            run.iter()
                .filter(|one| (one.actual == class, one.flagged == class) == (actual, said))
                .count()
        };
        let (hits, misses, alarms) = (cases(true, true), cases(true, false), cases(false, true));
        Self {
            count: hits + misses,
            precision: ratio(hits, hits + alarms),
            recall: ratio(hits, hits + misses),
            f1: ratio(2 * hits, 2 * hits + misses + alarms),
            f2: ratio(5 * hits, 5 * hits + 4 * misses + alarms),
        }
    }
}
