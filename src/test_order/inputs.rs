//! The inputs of the logistic model that predicts a failure from a test's track record.

use super::text::Terms;
use super::track_record::TrackRecord;

pub const INPUT_COUNT: usize = 12;

/// One number for each input: its value for a test, or its coefficient.
pub type InputArray = [f32; INPUT_COUNT];

/// The coefficients before any run is seen. Fitted ones are drawn toward these.
pub const PRIOR: InputArray = Inputs {
    intercept: -2.5,
    failed_last: 1.5,
    short_term_failure_rate: 1.5,
    medium_term_failure_rate: 1.0,
    log_long_term_failure_rate: 0.3,
    log_lifetime_failure_rate: 0.3,
    recency_of_failure: 1.0,
    has_never_run: 0.0,
    youth: 0.0,
    log_duration: 0.0,
    log_runs_missed: 0.0,
    likeness_to_breaking_changes: 2.0,
}
.to_array();

/// The numbers of an [`InputArray`], by name.
struct Inputs {
    intercept: f32,
    failed_last: f32,
    short_term_failure_rate: f32,
    medium_term_failure_rate: f32,
    log_long_term_failure_rate: f32,
    log_lifetime_failure_rate: f32,
    /// This is one just after a failure, and fades with each pass.
    recency_of_failure: f32,
    has_never_run: f32,
    /// This is one before the first run, and fades with each run.
    youth: f32,
    log_duration: f32,
    /// This counts the runs of the history since the last one that had the test.
    log_runs_missed: f32,
    likeness_to_breaking_changes: f32,
}

impl Inputs {
    const fn to_array(&self) -> InputArray {
        [
            self.intercept,
            self.failed_last,
            self.short_term_failure_rate,
            self.medium_term_failure_rate,
            self.log_long_term_failure_rate,
            self.log_lifetime_failure_rate,
            self.recency_of_failure,
            self.has_never_run,
            self.youth,
            self.log_duration,
            self.log_runs_missed,
            self.likeness_to_breaking_changes,
        ]
    }
}

/// Measures a test before the run that follows `runs_so_far` runs of the history.
///
/// The small constants inside the logarithms keep them finite. The other constants bring the usual
/// values near zero and one, so that a single penalty suits every coefficient.
pub fn measure_inputs(record: &TrackRecord, change: &Terms, runs_so_far: u32) -> InputArray {
    let runs = record.runs as f32;
    let failures = record.failures as f32;
    let rates = &record.failure_rates;
    let runs_missed = (runs_so_far - record.last_seen_in) as f32;
    let inputs = Inputs {
        intercept: 1.0,
        failed_last: f32::from(record.failed_last()),
        short_term_failure_rate: rates.short_term,
        medium_term_failure_rate: rates.medium_term,
        log_long_term_failure_rate: (rates.long_term + 0.002).ln() + 4.0,
        log_lifetime_failure_rate: ((failures + 0.1) / (runs + 2.0)).ln() + 3.0,
        recency_of_failure: f32::from(record.failures > 0)
            / (1.0 + record.passes_in_a_row as f32).sqrt(),
        has_never_run: f32::from(record.runs == 0),
        youth: 1.0 / (1.0 + runs).sqrt(),
        log_duration: match record.seconds {
            Some(seconds) => (seconds + 0.1).ln() / 2.0,
            None => 0.0,
        },
        log_runs_missed: f32::from(record.runs > 0) * runs_missed.ln_1p() / 2.0,
        likeness_to_breaking_changes: record.likeness_to_breaking_changes(change),
    };
    inputs.to_array()
}
