//! The chance that a build fails, learned only from builds that have finished.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::signals::{INPUTS, Inputs, PRIOR, Push, Seen};
use crate::domain::Build;
use crate::domain::text::percent;
use crate::learn::logistic::{self, Penalty, Sample};

const RIDGE: f64 = 5.0;
/// In builds.
const HALF_LIFE: f32 = 1000.0;
const WINDOW: usize = 3000;
/// A build is advised if it is likelier to fail than is usual, taken as no less and no more than these.
const BARS: (f32, f32) = (0.05, 0.25);
/// More commits than this make a failure slow to trace.
const LARGEST_BATCH: f32 = 8.0;
const FEW_BUILDS: usize = 30;

pub struct Forecast {
    pub probability: f32,
    pub should_run: bool,
    pub reasons: Vec<String>,
}

impl Forecast {
    pub fn summary(&self) -> String {
        let advice = if self.should_run {
            "run it now"
        } else {
            "batch it with later commits"
        };
        format!(
            "{} chance that CI fails; advice: {advice}",
            percent(self.probability.into())
        )
    }

    pub fn advice(&self) -> &'static str {
        if self.should_run { "run" } else { "batch" }
    }
}

pub(super) struct Predictor<'a> {
    builds: &'a [Build],
    /// For each build that has started, as they were at its start.
    inputs: Vec<Inputs>,
    /// By the second in which they finish.
    running: BinaryHeap<Reverse<(i64, usize)>>,
    finished: Vec<usize>,
    pub seen: Seen<'a>,
    coefficients: Inputs,
}

impl<'a> Predictor<'a> {
    /// `builds` are in the order of their starts.
    pub fn new(builds: &'a [Build]) -> Self {
        let (inputs, running, finished, seen) = Default::default();
        Self {
            builds,
            inputs,
            running,
            finished,
            seen,
            coefficients: PRIOR,
        }
    }

    /// Hears of the builds that have finished by then.
    pub fn advance_to(&mut self, now: i64) {
        while let Some(&Reverse((_, build))) = self.running.peek().filter(|next| next.0.0 <= now) {
            self.running.pop();
            self.seen.add(&self.builds[build]);
            self.finished.push(build);
        }
    }

    pub fn start_next(&mut self) {
        let build = &self.builds[self.inputs.len()];
        self.advance_to(build.started_at);
        self.running.push(Reverse((
            build.finished_at().ceil() as i64,
            self.inputs.len(),
        )));
        self.inputs.push(self.seen.inputs(&build.into()));
    }

    pub fn refit(&mut self) {
        let sample = |(age, &build): (usize, &usize)| Sample {
            inputs: self.inputs[build],
            positive: self.builds[build].failed(),
            weight: 0.5_f32.powf(age as f32 / HALF_LIFE),
        };
        let samples: Vec<_> = self
            .finished
            .iter()
            .rev()
            .take(WINDOW)
            .enumerate()
            .map(sample)
            .collect();
        let penalty = Penalty {
            centre: &PRIOR,
            strength: [RIDGE; INPUTS],
        };
        self.coefficients = logistic::fit(&samples, &penalty, &self.coefficients, 0.01);
    }

    /// The chance of failure, and whether that is high enough to build now.
    pub fn judge(&self, push: &Push) -> (f32, bool) {
        let probability = logistic::probability(&self.coefficients, &self.seen.inputs(push));
        (
            probability,
            probability >= self.seen.usual_rate().clamp(BARS.0, BARS.1),
        )
    }
}

pub fn forecast(builds: &[Build], push: &Push) -> Forecast {
    let mut predictor = Predictor::new(builds);
    builds.iter().for_each(|_| predictor.start_next());
    // All on record have finished, whatever this machine's clock says.
    predictor.advance_to(i64::MAX);
    predictor.refit();
    let ((probability, is_likely), mut reasons) =
        (predictor.judge(push), predictor.seen.reasons(push));
    let (is_large, is_thin) = (
        push.change
            .is_some_and(|change| change.commits >= LARGEST_BATCH),
        builds.len() < FEW_BUILDS,
    );
    reasons.extend(is_large.then(|| "a larger batch would make a failure slow to trace".into()));
    reasons.extend(is_thin.then(|| "too few builds are on record to advise batching".into()));
    let should_run = is_likely || is_large || is_thin || predictor.seen.branch(push).is_red();
    Forecast {
        probability,
        should_run,
        reasons,
    }
}
