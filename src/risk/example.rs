//! A commit as the model sees it, and what has been learned about it since.

use super::Prior;
use super::odasc::{PAPER_INPUTS, paper_inputs};
use crate::domain::CommitLabel;
use crate::domain::time::days_between;
use crate::history::{Features, Kind};

pub(super) const INPUTS: usize = 32;
pub(super) type Inputs = [f32; INPUTS];

pub(super) const INPUT_NAMES: &str = "intercept maturity ns nd nf entropy la ld lt ndev age nuc exp rexp sexp fix \
    la=0 ld=0 lt=0 nf=1 la_capped ld_capped lt_capped entropy_capped nuc_per_file hours_since_previous \
    code_added code_deleted no_code code_added_capped recent_fixes added_share";
pub(super) const MATURITY: usize = 1;
/// A probability is the chance of a fix within this long.
pub(super) const HORIZON_DAYS: f64 = 3.0 * 365.0;
/// In commits. Without it, a history so busy that a fit sees under the waiting time has no clean ones.
const LONGEST_WAIT: usize = 2000;

#[derive(Debug, Clone)]
pub struct Example {
    pub(super) inputs: Inputs,
    pub(super) paper_inputs: [f32; PAPER_INPUTS],
    pub(super) kind: Kind,
    pub(super) changes_code: bool,
    pub(super) lines_added: f32,
    /// When it was made.
    pub(super) time: i64,
    /// A fix has been traced to it.
    pub indicted: bool,
    /// A person's word, which outranks the rest.
    pub verdict: Option<CommitLabel>,
    /// Whether generated tests found a defect, if any ran.
    pub tests_found: Option<bool>,
    /// What the simulated inspector of a backtest said. A fix overrules it.
    pub(super) inspected: Option<bool>,
}

impl Example {
    /// `pause` is the seconds between the previous commit's author date and this one's.
    pub fn new(features: &Features, kind: Kind, time: i64, pause: i64) -> Self {
        Self {
            inputs: Prior::built_in().standardized(raw_inputs(features, pause)),
            paper_inputs: paper_inputs(features),
            kind,
            changes_code: features.changes_code(),
            lines_added: features.la,
            time,
            indicted: false,
            verdict: None,
            tests_found: None,
            inspected: None,
        }
    }

    /// The update rule: a defect counts as soon as it is known, and silence counts as clean only
    /// after the waiting time.
    pub(super) fn label(&self, now: i64, waiting_days: f64, commits_since: usize) -> Option<bool> {
        match self.verdict {
            _ if !self.is_learned_from() => None,
            Some(verdict) => Some(verdict == CommitLabel::Defective),
            None if self.indicted || self.tests_found == Some(true) => Some(true),
            None => self
                .has_waited(now, waiting_days, commits_since)
                .then_some(false),
        }
    }

    pub(super) fn is_learned_from(&self) -> bool {
        self.kind == Kind::Ordinary
    }

    pub(super) fn has_waited(&self, now: i64, waiting_days: f64, commits_since: usize) -> bool {
        days_between(self.time, now) >= waiting_days || commits_since >= LONGEST_WAIT
    }

    /// Young commits look cleaner than they are, so the model is told how long each has had to
    /// show a defect. A person's verdict is taken as final.
    pub(super) fn training_inputs(&self, now: i64) -> Inputs {
        let days = if self.verdict.is_some() {
            HORIZON_DAYS
        } else {
            days_between(self.time, now)
        };
        with_maturity(self.inputs, days)
    }
}

/// Zero at the horizon, so that inputs as they stand ask about a commit's final label.
pub(super) fn with_maturity(mut inputs: Inputs, days: f64) -> Inputs {
    inputs[MATURITY] = ((days.clamp(15.0, HORIZON_DAYS) / HORIZON_DAYS) as f32).ln();
    inputs
}

/// The intercept and the maturity keep their own scale.
pub(super) fn is_standardized(input: usize) -> bool {
    input > MATURITY
}

pub(super) fn raw_inputs(features: &Features, pause: i64) -> Inputs {
    let flag = |on: bool| f32::from(u8::from(on));
    let [
        ns,
        nd,
        nf,
        entropy,
        la,
        ld,
        lt,
        ndev,
        age,
        nuc,
        exp,
        rexp,
        sexp,
    ] = features.kamei().map(f32::ln_1p);
    let code_added = features.code_added.ln_1p();
    [
        1.0,
        0.0,
        ns,
        nd,
        nf,
        entropy,
        la,
        ld,
        lt,
        ndev,
        age,
        nuc,
        exp,
        rexp,
        sexp,
        flag(features.fix),
        flag(la == 0.0),
        flag(ld == 0.0),
        flag(lt == 0.0),
        flag(features.nf == 1.0),
        la.min(4.5),
        ld.min(3.5),
        lt.min(6.0),
        entropy.min(1.0),
        (features.nuc / features.nf.max(1.0)).ln_1p(),
        (pause.max(0) as f32 / 3600.0).ln_1p(),
        code_added,
        features.code_deleted.ln_1p(),
        flag(!features.changes_code()),
        code_added.min(2.5),
        features.recent_fixes.ln_1p(),
        features.la / (features.la + features.ld).max(1.0),
    ]
}
