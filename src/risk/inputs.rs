//! The table of the risk model's inputs.
//!
//! To add an input, add an entry at the end of [`INPUTS`]. It starts with no weight, and each
//! repository learns one from its own history. Refit the priors with `eval prior` so that young
//! repositories gain from it too. Anything new to be mined goes in `history/measure.rs`.

use crate::domain::RiskLevel;
use crate::domain::text::pluralize;
use crate::history::{CommitKind, Features, MinedCommit};
use crate::learn::boosted_trees::Trend::{self, Falling, Rising};

/// Most inputs are logarithms, since the counts behind them span orders of magnitude. A short name
/// such as `la` is Kamei's for the feature. Caps and flags let a linear model bend.
#[rustfmt::skip]
pub(super) const INPUTS: &[Input] = &[
    Input::new("intercept", |_| 1.0).unscaled(),
    // This is the age of a label. Training sets it, and zero asks about the final label.
    Input::new("maturity", |_| 0.0).unscaled(),
    Input::new("ns", |commit| commit.features.subsystems.ln_1p()),
    Input::new("nd", |commit| commit.features.folders.ln_1p()),
    Input::new("nf", |commit| commit.features.files.ln_1p()).with_trend(Rising).with_reason(changes_many_files),
    Input::new("entropy", |commit| commit.features.entropy.ln_1p()),
    Input::new("la", |commit| commit.features.lines_added.ln_1p()),
    Input::new("ld", |commit| commit.features.lines_deleted.ln_1p()),
    Input::new("lt", |commit| commit.features.lines_before.ln_1p()),
    Input::new("ndev", |commit| commit.features.earlier_authors.ln_1p()),
    Input::new("age", |commit| commit.features.days_unchanged.ln_1p()),
    Input::new("nuc", |commit| commit.features.earlier_changes.ln_1p()),
    Input::new("exp", |commit| commit.features.experience.ln_1p()).with_trend(Falling).with_reason(is_authors_first),
    Input::new("rexp", |commit| commit.features.recent_experience.ln_1p()),
    Input::new("sexp", |commit| commit.features.subsystem_experience.ln_1p()),
    Input::new("fix", |commit| f32::from(commit.features.is_fix)),
    Input::new("la=0", |commit| f32::from(commit.features.lines_added == 0.0)),
    Input::new("ld=0", |commit| f32::from(commit.features.lines_deleted == 0.0)),
    Input::new("lt=0", |commit| f32::from(commit.features.lines_before == 0.0)),
    Input::new("nf=1", |commit| f32::from(commit.features.files == 1.0)),
    Input::new("la_capped", |commit| commit.features.lines_added.ln_1p().min(4.5)),
    Input::new("ld_capped", |commit| commit.features.lines_deleted.ln_1p().min(3.5)),
    Input::new("lt_capped", |commit| commit.features.lines_before.ln_1p().min(6.0)),
    Input::new("entropy_capped", |commit| commit.features.entropy.ln_1p().min(1.0)),
    Input::new("nuc_per_file", |commit| earlier_changes_per_file(&commit.features).ln_1p()),
    Input::new("hours_since_previous", |commit| hours(commit.seconds_since_previous).ln_1p()),
    Input::new("code_added", |commit| commit.features.code_added.ln_1p()).with_trend(Rising),
    Input::new("code_deleted", |commit| commit.features.code_deleted.ln_1p()).with_trend(Rising),
    Input::new("no_code", |commit| f32::from(!commit.features.changes_code())),
    Input::new("code_added_capped", |commit| commit.features.code_added.ln_1p().min(2.5)).with_trend(Rising),
    Input::new("recent_fixes", |commit| commit.features.recent_fixes.ln_1p()).with_trend(Rising),
    Input::new("added_share", |commit| added_share(&commit.features)),
];

pub(super) const INPUT_COUNT: usize = INPUTS.len();
// These are the indices of the inputs of those names.
pub(super) const INTERCEPT: usize = 0;
pub(super) const MATURITY: usize = 1;
/// A probability is the chance of a fix within this many days.
pub(super) const HORIZON_DAYS: f64 = 3.0 * 365.0;
/// A younger label counts as this old, which keeps the logarithm of its age finite.
const MIN_MATURITY_DAYS: f64 = 15.0;
/// From this many files on, their number is given as a reason.
const MANY_FILES: f32 = 4.0;
const SECONDS_PER_HOUR: f32 = 3600.0;

/// One number for each entry of [`INPUTS`], in the same order.
pub(super) type InputValues = [f32; INPUT_COUNT];

/// Puts an input's part in a commit's risk into words, or returns `None` if it is not worth saying.
type Reason = fn(&MinedCommit, RiskLevel) -> Option<String>;

/// One number that the model sees of each commit.
pub(super) struct Input {
    /// The input's key in the prior.
    pub name: &'static str,
    measure: fn(&CommitFacts) -> f32,
    /// Whether fitting the prior scales it to a mean of zero and a spread of one.
    pub is_standardized: bool,
    /// The prior's trees keep to this. An input that is given as a reason must have one, or the
    /// reason could have lowered the score.
    pub trend: Trend,
    pub reason: Option<Reason>,
}

impl Input {
    const fn new(name: &'static str, measure: fn(&CommitFacts) -> f32) -> Self {
        Self {
            name,
            measure,
            is_standardized: true,
            trend: Trend::Any,
            reason: None,
        }
    }

    const fn unscaled(mut self) -> Self {
        self.is_standardized = false;
        self
    }

    const fn with_trend(mut self, trend: Trend) -> Self {
        self.trend = trend;
        self
    }

    const fn with_reason(mut self, reason: Reason) -> Self {
        self.reason = Some(reason);
        self
    }
}

/// All that inputs may be measured from.
#[derive(Debug, Clone, Copy)]
pub(super) struct CommitFacts {
    pub features: Features,
    /// The time between the author dates of the previous commit and this one.
    pub seconds_since_previous: i64,
}

impl CommitFacts {
    /// The value of each input, before it is standardized.
    pub fn measure(&self) -> InputValues {
        std::array::from_fn(|index| (INPUTS[index].measure)(self))
    }
}

/// Sets the maturity for a label that is `age_days` old. It is zero at the horizon, so inputs as
/// they are measured ask about a commit's final label.
pub(super) fn with_maturity(mut values: InputValues, age_days: f64) -> InputValues {
    let share_of_horizon = age_days.clamp(MIN_MATURITY_DAYS, HORIZON_DAYS) / HORIZON_DAYS;
    values[MATURITY] = (share_of_horizon as f32).ln();
    values
}

fn earlier_changes_per_file(features: &Features) -> f32 {
    features.earlier_changes / features.files.max(1.0)
}

fn hours(seconds: i64) -> f32 {
    seconds.max(0) as f32 / SECONDS_PER_HOUR
}

fn added_share(features: &Features) -> f32 {
    features.lines_added / (features.lines_added + features.lines_deleted).max(1.0)
}

fn changes_many_files(commit: &MinedCommit, _level: RiskLevel) -> Option<String> {
    let features = &commit.features;
    if features.files < MANY_FILES {
        return None;
    }
    let files = pluralize(features.files as usize, "file");
    if commit.kind == CommitKind::Import {
        return Some(format!("brings in {files} at once"));
    }
    let changed_code = features.code_added + features.code_deleted;
    let lines = pluralize(changed_code as usize, "changed line");
    let folders = pluralize(features.folders as usize, "folder");
    Some(format!("spreads {lines} of code over {files} in {folders}"))
}

fn is_authors_first(commit: &MinedCommit, level: RiskLevel) -> Option<String> {
    let is_first = commit.features.experience == 0.0 && commit.kind == CommitKind::Ordinary;
    if is_first && level > RiskLevel::Low {
        return Some("the author's first commit here".into());
    }
    None
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_input_has_a_name_of_its_own() {
        let names: BTreeSet<_> = INPUTS.iter().map(|input| input.name).collect();
        assert_eq!(names.len(), INPUT_COUNT);
    }

    #[test]
    fn the_maturity_is_where_training_sets_it() {
        assert_eq!(INPUTS[MATURITY].name, "maturity");
    }

    #[test]
    fn every_input_is_finite_for_an_empty_commit_dated_before_the_previous_one() {
        let commit = CommitFacts {
            features: Features::default(),
            seconds_since_previous: -86_400,
        };
        for (input, value) in INPUTS.iter().zip(commit.measure()) {
            assert!(value.is_finite(), "{} is {value}", input.name);
        }
    }
}
