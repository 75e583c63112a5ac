//! Learns the chance that a build fails, only ever from builds that have finished.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::history::FinishedBuilds;
use super::inputs::{self, INPUT_COUNT, InputVector};
use super::pending_build::PendingBuild;
use crate::domain::Build;
use crate::learn::logistic::{self, Penalty, Sample};

/// How strongly the coefficients are pulled toward the prior.
const RIDGE: f64 = 5.0;
const FIT_TOLERANCE: f64 = 0.01;

/// A build counts half as much once this many more have finished.
const HALF_LIFE_IN_BUILDS: f32 = 1000.0;
/// A fit looks at no more than this many of the newest builds.
const MOST_BUILDS_FITTED: usize = 3000;

/// A build is flagged if it is likelier to fail than is usual for the team. What counts as usual is
/// kept between these two rates.
const LOWEST_THRESHOLD: f32 = 0.05;
const HIGHEST_THRESHOLD: f32 = 0.25;

/// A logistic regression that walks through a history of builds in the order of time.
pub(super) struct Predictor<'a> {
    builds: &'a [Build],
    /// For each build that has started, its inputs as they were at its start.
    inputs_at_start: Vec<InputVector>,
    /// The build that finishes soonest is on top.
    running: BinaryHeap<Reverse<RunningBuild>>,
    /// The indexes of the builds that have finished, in that order.
    finished: Vec<usize>,
    history: FinishedBuilds<'a>,
    coefficients: InputVector,
}

/// A build that has started. These sort by the second in which they finish.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RunningBuild {
    finishes_at: i64,
    index: usize,
}

/// What the predictor expects of one build.
pub(super) struct FailureEstimate {
    pub probability: f32,
    /// Whether the probability is high enough to run the build now.
    pub is_flagged: bool,
}

impl<'a> Predictor<'a> {
    /// Starts before the first of `builds`, which are in the order in which they started.
    pub fn new(builds: &'a [Build]) -> Self {
        Self {
            builds,
            inputs_at_start: Vec::new(),
            running: BinaryHeap::new(),
            finished: Vec::new(),
            history: FinishedBuilds::default(),
            coefficients: inputs::prior(),
        }
    }

    /// The results of the builds that have finished so far.
    pub fn history(&self) -> &FinishedBuilds<'a> {
        &self.history
    }

    /// Takes in the results of the builds that have finished by this time.
    pub fn advance_to(&mut self, now: i64) {
        while let Some(&Reverse(next)) = self.running.peek()
            && next.finishes_at <= now
        {
            self.running.pop();
            self.history.add(&self.builds[next.index]);
            self.finished.push(next.index);
        }
    }

    /// Moves on to the start of the next build, and measures its inputs.
    pub fn start_next_build(&mut self) {
        let index = self.inputs_at_start.len();
        let build = &self.builds[index];
        self.advance_to(build.started_at);
        self.running.push(Reverse(RunningBuild {
            finishes_at: build.finished_at().ceil() as i64,
            index,
        }));
        let inputs = inputs::measure(&self.history, &PendingBuild::of(build));
        self.inputs_at_start.push(inputs);
    }

    /// Fits the coefficients to the builds that have finished.
    pub fn refit(&mut self) {
        let newest_first = self.finished.iter().rev().take(MOST_BUILDS_FITTED);
        let samples: Vec<_> = newest_first
            .enumerate()
            .map(|(age, &index)| self.sample(index, age))
            .collect();
        let penalty = Penalty {
            centre: &inputs::prior(),
            strength: [RIDGE; INPUT_COUNT],
        };
        self.coefficients = logistic::fit(&samples, &penalty, &self.coefficients, FIT_TOLERANCE);
    }

    pub fn estimate(&self, build: &PendingBuild) -> FailureEstimate {
        let inputs = inputs::measure(&self.history, build);
        let probability = logistic::probability(&self.coefficients, &inputs);
        let usual_rate = self.history.all.long_term_rate;
        FailureEstimate {
            probability,
            is_flagged: probability >= usual_rate.clamp(LOWEST_THRESHOLD, HIGHEST_THRESHOLD),
        }
    }

    /// `age` is the number of builds that finished after this one.
    fn sample(&self, index: usize, age: usize) -> Sample<INPUT_COUNT> {
        Sample {
            inputs: self.inputs_at_start[index],
            offset: 0.0,
            positive: self.builds[index].failed(),
            weight: 0.5_f32.powf(age as f32 / HALF_LIFE_IN_BUILDS),
        }
    }
}
