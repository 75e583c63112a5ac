//! Replays a history of builds, and predicts each from those that had finished when it started.

use super::calibration::{Calibration, PredictionChances};
use super::pending_build::PendingBuild;
use super::predictor::Predictor;
use super::scores::{ScorePair, Scores};
use crate::domain::text::pluralize;
use crate::domain::{Build, Error, Job, Result};
use crate::learn::metrics::Prediction;

const FEWEST_BUILDS: usize = 20;
/// With fewer failed builds than this, or fewer that passed, the scores say little.
const FEWEST_OF_A_CLASS: usize = 15;
const LONGEST_WARM_UP: usize = 50;
const BUILDS_BETWEEN_FITS: usize = 20;
/// The older builds are left out of the scores, since the predictor was still learning from them.
const UNSCORED_PERCENT: usize = 70;

/// The predictions for a whole history of builds.
pub struct Backtest {
    /// How many builds at the start were only learned from.
    pub warm_up: usize,
    /// The predictions for each build after those.
    pub predictions: Vec<PredictionPair>,
}

/// Two predictions for one build.
pub struct PredictionPair {
    pub model: Prediction,
    /// The baseline predicts that the build ends as the previous one did.
    pub previous: Prediction,
}

/// `builds` are in the order in which they started. Too short a history is an error.
pub fn run(builds: &[Build], job: &Job) -> Result<Backtest> {
    if builds.len() < FEWEST_BUILDS {
        return Err(too_few_builds(builds.len()));
    }
    let warm_up = LONGEST_WARM_UP.min(builds.len() / 2);
    let mut predictor = Predictor::new(builds);
    let mut predictions = Vec::new();
    for (index, build) in builds.iter().enumerate() {
        predictor.advance_to(build.started_at);
        if index % BUILDS_BETWEEN_FITS == 0 {
            job.check_cancelled()?;
            job.report("Replaying builds", index, builds.len());
            predictor.refit();
        }
        if index >= warm_up {
            predictions.push(predict(&predictor, build));
        }
        predictor.start_next_build();
    }
    Ok(Backtest {
        warm_up,
        predictions,
    })
}

fn too_few_builds(count: usize) -> Error {
    let builds = pluralize(count, "build");
    Error::input(format!(
        "too few builds: {builds} passed or failed, and this needs {FEWEST_BUILDS}"
    ))
    .hint("`forewarn import` takes a CSV, or the JSON of `gh run list` or GitLab")
}

fn predict(predictor: &Predictor, build: &Build) -> PredictionPair {
    let estimate = predictor.estimate(&PendingBuild::of(build));
    let previous_failed = predictor.history().all.last_failed();
    PredictionPair {
        model: Prediction {
            actual: build.failed(),
            flagged: estimate.is_flagged,
            score: estimate.probability.into(),
        },
        previous: Prediction {
            actual: build.failed(),
            flagged: previous_failed,
            score: previous_failed.into(),
        },
    }
}

impl Backtest {
    /// The predictions that are scored, which are those for the newest 30% of all builds.
    pub fn scored(&self) -> &[PredictionPair] {
        let builds = self.warm_up + self.predictions.len();
        let first_scored = builds * UNSCORED_PERCENT / 100;
        &self.predictions[first_scored - self.warm_up..]
    }

    pub fn overall_scores(&self) -> ScorePair {
        score(self.scored().iter())
    }

    /// Scores only the builds that follow a pass. The failures among them are first failures, which
    /// the baseline never foresees.
    pub fn first_failure_scores(&self) -> ScorePair {
        score(self.scored().iter().filter(|pair| !pair.previous.flagged))
    }

    /// Says why the scores should not be relied on, if they should not.
    pub fn caveat(&self) -> Option<&'static str> {
        let ScorePair { model, previous } = self.overall_scores();
        if model.failed.count.min(model.passed.count) < FEWEST_OF_A_CLASS {
            Some("So few of these builds failed, or passed, that the figures say little.")
        } else if model.auc < previous.auc {
            Some("On this history, the previous result has been the better guide.")
        } else {
            None
        }
    }

    /// Describes the `builds` that were replayed to the simulator, along with our predictor.
    pub fn calibration(&self, builds: &[Build]) -> Calibration {
        let flagged_failures = self.flag_rates(|prediction| prediction.actual);
        let flagged_passes = self.flag_rates(|prediction| !prediction.actual);
        let our_chances = PredictionChances {
            failure_flagged_after_flag: flagged_failures.after_flag,
            failure_skipped_after_skip: 1.0 - flagged_failures.after_skip,
            pass_flagged_after_flag: flagged_passes.after_flag,
            pass_skipped_after_skip: 1.0 - flagged_passes.after_skip,
        };
        Calibration::estimate(builds, our_chances)
    }

    /// How often our predictor flagged the builds for which `is_counted` holds.
    fn flag_rates(&self, is_counted: fn(&Prediction) -> bool) -> FlagRates {
        let mut after_flag = FlagCount::default();
        let mut after_skip = FlagCount::default();
        for [earlier, later] in self.predictions.array_windows() {
            if !is_counted(&later.model) {
                continue;
            }
            if earlier.model.flagged {
                after_flag.add(&later.model);
            } else {
                after_skip.add(&later.model);
            }
        }
        FlagRates {
            after_flag: after_flag.rate(),
            after_skip: after_skip.rate(),
        }
    }
}

/// The shares of builds that were flagged, by whether the build before was flagged or skipped.
struct FlagRates {
    after_flag: f64,
    after_skip: f64,
}

/// Counts some builds, and those among them that were flagged.
#[derive(Default)]
struct FlagCount {
    flagged: usize,
    builds: usize,
}

impl FlagCount {
    fn add(&mut self, prediction: &Prediction) {
        self.flagged += usize::from(prediction.flagged);
        self.builds += 1;
    }

    /// Half a build is added to each side, so that the rate is defined even with no builds.
    fn rate(&self) -> f64 {
        (self.flagged as f64 + 0.5) / (self.builds as f64 + 1.0)
    }
}

fn score<'a>(pairs: impl Iterator<Item = &'a PredictionPair>) -> ScorePair {
    let mut model = Vec::new();
    let mut previous = Vec::new();
    for pair in pairs {
        model.push(pair.model);
        previous.push(pair.previous);
    }
    ScorePair {
        model: Scores::of(&model),
        previous: Scores::of(&previous),
    }
}
