//! A commit as the models see it, and the rule that gives it a label.

use super::inputs::{CommitFacts, HORIZON_DAYS, InputValues, with_maturity};
use super::paper_inputs::{PAPER_INPUT_COUNT, paper_inputs};
use super::prior::Prior;
use super::settings::RiskSettings;
use super::tree_prior::TreePrior;
use crate::config::RiskModel;
use crate::domain::CommitLabel;
use crate::domain::time::days_between;
use crate::history::{CommitKind, Features, MinedCommit};

/// The waiting time also ends after this many commits. Otherwise a history so busy that the
/// training window spans less than the waiting time would have no clean examples.
const MAX_WAITING_COMMITS: usize = 2000;

/// A commit's inputs, with what has been learned about the commit since it was made.
#[derive(Debug, Clone)]
pub struct Example {
    /// The standardized inputs of the logistic models.
    pub(super) inputs: InputValues,
    /// What the prior's trees say of it.
    pub(super) tree_log_odds: f32,
    pub(super) paper_inputs: [f32; PAPER_INPUT_COUNT],
    pub(super) kind: CommitKind,
    pub(super) changes_code: bool,
    pub(super) lines_added: f32,
    pub(super) code_added: f32,
    committed_at: i64,
    /// Whether a fix has been traced to it.
    pub(super) is_indicted: bool,
    /// Whether one of those fixes [is sure](is_sure_fix).
    pub(super) is_surely_indicted: bool,
    /// The label that the user gave it, which outranks all other evidence.
    pub recorded_label: Option<CommitLabel>,
    /// Whether generated tests found a defect, or `None` if none ran.
    pub tests_found_defect: Option<bool>,
    /// Whether the simulated inspector of a backtest found a defect. A fix overrules that.
    pub(super) inspector_found_defect: Option<bool>,
}

/// How far the stream has moved on since a commit.
#[derive(Debug, Clone, Copy)]
pub(super) struct Elapsed {
    pub now: i64,
    pub later_commits: usize,
}

/// Whether the fix calls itself one, and came within the horizon of a commit made at that time.
/// Other fixes help the prior to rank, but most are false, so the default model would overstate
/// every chance if it took a project's rate of defects from them.
pub fn is_sure_fix(fix: &MinedCommit, committed_at: i64) -> bool {
    fix.features.is_fix && days_between(committed_at, fix.landed_at) <= HORIZON_DAYS
}

impl Example {
    /// `seconds_since_previous` lies between the author dates of the previous commit and this one.
    pub fn of_commit(commit: &MinedCommit, seconds_since_previous: i64) -> Self {
        Self::new(
            commit.features,
            commit.kind,
            commit.committed_at,
            seconds_since_previous,
        )
    }

    pub(super) fn new(
        features: Features,
        kind: CommitKind,
        committed_at: i64,
        seconds_since_previous: i64,
    ) -> Self {
        let facts = CommitFacts {
            features,
            seconds_since_previous,
        };
        let measured = facts.measure();
        Self {
            inputs: Prior::built_in().scales.standardize(&measured),
            tree_log_odds: TreePrior::built_in().log_odds(&measured),
            paper_inputs: paper_inputs(&features),
            kind,
            changes_code: features.changes_code(),
            lines_added: features.lines_added,
            code_added: features.code_added,
            committed_at,
            is_indicted: false,
            is_surely_indicted: false,
            recorded_label: None,
            tests_found_defect: None,
            inspector_found_defect: None,
        }
    }

    /// Notes that this fix has been traced to the commit.
    pub fn indict(&mut self, fix: &MinedCommit) {
        self.is_indicted = true;
        self.is_surely_indicted |= is_sure_fix(fix, self.committed_at);
    }

    /// Whether the commit counts as defective, or `None` if it is not to be learned from yet. A
    /// defect counts as soon as it is known, but its absence only after the waiting time.
    pub(super) fn is_defective(&self, elapsed: Elapsed, settings: &RiskSettings) -> Option<bool> {
        if !self.is_learned_from() {
            return None;
        }
        if let Some(label) = self.recorded_label {
            return Some(label == CommitLabel::Defective);
        }
        let is_indicted = match settings.model {
            RiskModel::Boosted => self.is_surely_indicted,
            _ => self.is_indicted,
        };
        if is_indicted || self.tests_found_defect == Some(true) {
            return Some(true);
        }
        if self.has_waited(elapsed, settings) {
            return Some(false);
        }
        None
    }

    pub(super) fn is_learned_from(&self) -> bool {
        self.kind == CommitKind::Ordinary
    }

    pub(super) fn has_waited(&self, elapsed: Elapsed, settings: &RiskSettings) -> bool {
        days_between(self.committed_at, elapsed.now) >= f64::from(settings.waiting_days)
            || elapsed.later_commits >= MAX_WAITING_COMMITS
    }

    /// Young commits look cleaner than they are, so the model is told how long each has had to
    /// show a defect. A recorded label is taken as final.
    pub(super) fn training_inputs(&self, now: i64) -> InputValues {
        let age_days = match self.recorded_label {
            Some(_) => HORIZON_DAYS,
            None => days_between(self.committed_at, now),
        };
        with_maturity(self.inputs, age_days)
    }
}
