//! Chooses the batching policy that a team should follow, if any.

use super::comparison::{Comparison, IDEAL, PolicySavings, RANDOM_PREFIX};
use super::savings::Saving;

/// A policy repays the effort if it is sure to save this much CI time, or this much waiting for
/// each commit, and costs more of neither.
const WORTHWHILE_CI_PERCENT: f64 = 3.0;
const WORTHWHILE_WAIT_MINUTES: f64 = 2.0;

/// Batching everything is the simplest policy, since it needs no predictor.
const SIMPLEST: &str = "skip-100";
/// Another policy must beat the simplest by this many percentage points of CI time.
const SIMPLICITY_BONUS: f64 = 1.0;

/// The advice that follows from a [`Comparison`].
pub struct Recommendation<'a> {
    /// The name of the policy to follow, or `None` if none is worth it.
    pub policy: Option<&'a str>,
    pub sentence: String,
}

impl Comparison {
    /// Picks the policy that saves the most CI time, among those that are sure to be worthwhile.
    pub fn recommend(&self) -> Recommendation<'_> {
        let best = self
            .savings
            .iter()
            .filter(|policy| policy.name != IDEAL && self.is_worthwhile(policy))
            .max_by(|one, other| merit(one).total_cmp(&merit(other)));
        match best {
            Some(policy) => Recommendation {
                policy: Some(&policy.name),
                sentence: self.describe(policy),
            },
            None => Recommendation {
                policy: None,
                sentence: format!(
                    "Batching is not worth it: no policy is sure to save {WORTHWHILE_CI_PERCENT}% \
                     of CI time, or {WORTHWHILE_WAIT_MINUTES} minutes of waiting at no cost in CI \
                     time."
                ),
            },
        }
    }

    /// Counts only on the lower ends of the confidence intervals.
    fn is_worthwhile(&self, policy: &PolicySavings) -> bool {
        let ci_percent = policy.ridec.ci_time.low;
        let wait_minutes = self.minutes_of_waiting(policy.ridec.waiting.low);
        let costs_nothing = ci_percent >= 0.0 && wait_minutes >= 0.0;
        costs_nothing
            && (ci_percent >= WORTHWHILE_CI_PERCENT || wait_minutes >= WORTHWHILE_WAIT_MINUTES)
    }

    fn describe(&self, policy: &PolicySavings) -> String {
        let name = &policy.name;
        let action = match name.strip_prefix(RANDOM_PREFIX) {
            Some("100") => "Batch all the commits that queue up, with no predictor".into(),
            Some(share) => format!("Batch {share}% of the commits that queue up, at random"),
            None => format!("Batch the queued commits that {name} expects to pass"),
        };
        let Saving { percent, .. } = policy.ridec.ci_time;
        let minutes = self.minutes_of_waiting(policy.ridec.waiting.percent);
        format!(
            "{action}: that saves {percent:.0}% of CI time, and {minutes:.1} minutes of waiting a \
             commit."
        )
    }

    fn minutes_of_waiting(&self, percent: f64) -> f64 {
        percent / 100.0 * self.wait_minutes
    }
}

fn merit(policy: &PolicySavings) -> f64 {
    let saved = policy.ridec.ci_time.percent;
    if policy.name == SIMPLEST {
        saved + SIMPLICITY_BONUS
    } else {
        saved
    }
}
