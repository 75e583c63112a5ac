//! The inputs of the build predictor. Each is one entry in [`INPUTS`].

use super::history::{FinishedBuilds, SeriesResults, TYPICAL_FAILURE_RATE};
use super::pending_build::PendingBuild;
use crate::domain::BuiltChange;

pub(super) const INPUT_COUNT: usize = INPUTS.len();

/// A number for each of [`INPUTS`], in their order.
pub(super) type InputVector = [f32; INPUT_COUNT];

/// All that an input may look at.
struct Situation<'a> {
    build: &'a PendingBuild<'a>,
    all: SeriesResults,
    main_pushes: SeriesResults,
    same_kind: SeriesResults,
    same_branch: SeriesResults,
}

/// How an input gets its value.
enum Measure {
    Always(fn(&Situation) -> f32),
    /// The input is zero for a build whose change is not known.
    OfChange(fn(&BuiltChange) -> f32),
}

/// One number that the predictor weighs.
struct Input {
    /// Its coefficient before any build has been seen. These were set by hand.
    prior: f32,
    measure: Measure,
}

const INPUTS: &[Input] = &[
    // The first input is the intercept.
    input(-0.6, |_| 1.0),
    input(0.5, |now| f32::from(now.all.last_failed())),
    input(0.0, |now| now.all.failure_freshness(now.build.starts_at)),
    input(0.2, |now| log_odds(now.all.short_term_rate)),
    input(0.4, |now| log_odds(now.all.medium_term_rate)),
    input(0.2, |now| {
        log_odds(now.same_kind.medium_term_rate) - log_odds(now.all.medium_term_rate)
    }),
    input(0.8, |now| f32::from(now.same_branch.last_failed())),
    input(0.0, |now| {
        now.same_branch.failure_freshness(now.build.starts_at)
    }),
    input(0.3, |now| above_typical(now.same_branch.short_term_rate)),
    input(0.0, |now| f32::from(now.same_branch.builds == 0)),
    input(0.0, |now| f32::from(now.main_pushes.last_failed())),
    input(0.0, |now| f32::from(now.build.is_pull_request)),
    input(0.0, |now| f32::from(now.build.is_main)),
    // This input says whether the change is known. The sizes after it are logarithms, shifted and
    // scaled so that an ordinary change is near zero.
    change_input(0.0, |_| 1.0),
    change_input(0.1, |change| change.commits.max(1.0).ln()),
    change_input(0.1, |change| (change.code_lines.ln_1p() - 3.0) / 2.0),
    change_input(0.0, |change| (change.other_lines.ln_1p() - 2.0) / 2.0),
    change_input(0.1, |change| change.files.ln_1p() - 1.5),
    change_input(-0.3, |change| f32::from(change.code_lines == 0.0)),
    change_input(0.3, |change| change.risk.map_or(0.0, above_typical)),
];

const fn input(prior: f32, measure: fn(&Situation) -> f32) -> Input {
    Input {
        prior,
        measure: Measure::Always(measure),
    }
}

const fn change_input(prior: f32, measure: fn(&BuiltChange) -> f32) -> Input {
    Input {
        prior,
        measure: Measure::OfChange(measure),
    }
}

/// The coefficients before any build has been seen.
pub(super) fn prior() -> InputVector {
    std::array::from_fn(|index| INPUTS[index].prior)
}

/// Measures every input for a build that starts after this history.
pub(super) fn measure(history: &FinishedBuilds, build: &PendingBuild) -> InputVector {
    let situation = Situation {
        build,
        all: history.all,
        main_pushes: history.main_pushes,
        same_kind: history.of_same_kind(build),
        same_branch: history.of_same_branch(build),
    };
    std::array::from_fn(|index| match INPUTS[index].measure {
        Measure::Always(measure) => measure(&situation),
        Measure::OfChange(measure) => build.change.as_ref().map_or(0.0, measure),
    })
}

/// Both sides of the odds are raised a little, so that rates of zero and one stay finite.
fn log_odds(rate: f32) -> f32 {
    ((rate + 0.02) / (1.02 - rate)).ln()
}

/// How far a rate lies above the typical failure rate, in log odds.
fn above_typical(rate: f32) -> f32 {
    log_odds(rate) - log_odds(TYPICAL_FAILURE_RATE)
}
