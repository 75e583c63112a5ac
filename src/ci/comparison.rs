//! What each policy saves over building every commit, and which to follow.

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rayon::prelude::*;
use serde::Serialize;

use super::calibration::{Calibration, Predictions};
use super::simulator::{self, Cost, Probes, rollbacks};
use crate::domain::{Job, Result};

const IDEAL: &str = "ideal";
const SIMPLEST: &str = "skip-100";
/// Less than this much CI time in percent, and this much waiting in minutes a commit, repays no effort.
const WORTHWHILE: (f64, f64) = (3.0, 2.0);
/// A predictor must beat batching everything by this many points of CI time.
const WORTH_A_PREDICTOR: f64 = 1.0;
const RUNS_PER_TASK: usize = 50;

#[derive(Clone, Copy)]
pub struct Experiment {
    pub runs: usize,
    pub commits: usize,
    pub seed: u32,
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            runs: 1000,
            commits: 100,
            seed: 1,
        }
    }
}

pub struct Comparison {
    /// With no skipping, for each commit.
    pub ci_minutes: f64,
    pub wait_minutes: f64,
    pub policies: Vec<(String, Policy)>,
}

#[derive(Serialize)]
pub struct Policy {
    #[serde(flatten)]
    pub ridec: Savings,
    pub bisecting: Savings,
}

/// In percent, with 95% confidence intervals.
#[derive(Serialize)]
pub struct Savings {
    pub ci_saved: f64,
    pub ci_interval: [f64; 2],
    pub wait_saved: f64,
    pub wait_interval: [f64; 2],
}

/// Over runs: the sums of the baseline's cost b and the policy's p, and of bb, bp and pp.
#[derive(Clone, Copy, Default)]
struct Sums([f64; 5]);

pub fn compare(
    team: &Calibration,
    experiment: Experiment,
    bisect: Probes,
    job: &Job,
) -> Result<Comparison> {
    let skipping = (1..=5).map(|fifths| {
        (
            format!("skip-{}", fifths * 20),
            Predictions::skipping(f64::from(fifths) / 5.0),
        )
    });
    let policies: Vec<_> = skipping
        .chain([(IDEAL.into(), Predictions::IDEAL)])
        .chain(team.predictors.clone())
        .collect();

    // Each run has its own seed and the sums are added in order, so the number of cores changes nothing.
    let task = |first: usize| {
        job.check_cancelled()?;
        let mut sums = vec![[Sums::default(); 4]; policies.len()];
        for run in first..experiment.runs.min(first + RUNS_PER_TASK) {
            let mut draw = SmallRng::seed_from_u64(u64::from(experiment.seed) << 32 | run as u64);
            let commits = simulator::commits(team, experiment.commits, &mut draw);
            let cost = |policy, probes| simulator::run(&commits, team.servers, policy, probes);
            let no_skipping = Predictions::skipping(0.0);
            let baseline = cost(&no_skipping, rollbacks);
            for ((_, policy), sums) in policies.iter().zip(&mut sums) {
                for (Cost { ci, waiting }, sums) in [cost(policy, rollbacks), cost(policy, bisect)]
                    .into_iter()
                    .zip(sums.chunks_mut(2))
                {
                    sums[0].add(Sums::of(baseline.ci, ci));
                    sums[1].add(Sums::of(baseline.waiting, waiting));
                }
            }
        }
        Ok(sums)
    };
    let tasks = (0..experiment.runs)
        .into_par_iter()
        .step_by(RUNS_PER_TASK)
        .map(task)
        .collect::<Result<Vec<_>>>()?;
    let mut totals = vec![[Sums::default(); 4]; policies.len()];
    for sums in tasks {
        totals
            .as_flattened_mut()
            .iter_mut()
            .zip(sums.as_flattened())
            .for_each(|(total, part)| total.add(*part));
    }

    let runs = experiment.runs as f64;
    let savings = |ci: Sums, waiting: Sums| {
        let ((ci_saved, ci_interval), (wait_saved, wait_interval)) =
            (ci.saved(runs), waiting.saved(runs));
        Savings {
            ci_saved,
            ci_interval,
            wait_saved,
            wait_interval,
        }
    };
    let policy = |sums: &[Sums; 4]| Policy {
        ridec: savings(sums[0], sums[1]),
        bisecting: savings(sums[2], sums[3]),
    };
    Ok(Comparison {
        ci_minutes: totals[0][0].0[0] / runs / experiment.commits as f64,
        wait_minutes: totals[0][1].0[0] / runs,
        policies: policies
            .into_iter()
            .map(|(name, _)| name)
            .zip(totals.iter().map(policy))
            .collect(),
    })
}

impl Sums {
    fn of(baseline: f64, policy: f64) -> Self {
        Self([
            baseline,
            policy,
            baseline * baseline,
            baseline * policy,
            policy * policy,
        ])
    }

    fn add(&mut self, other: Self) {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(sum, part)| *sum += part);
    }

    /// The interval is that of a ratio of paired means, by the delta method.
    fn saved(self, runs: f64) -> (f64, [f64; 2]) {
        let [baseline, policy, bb, bp, pp] = self.0;
        if baseline == 0.0 {
            return (0.0, [0.0; 2]);
        }
        let ratio = policy / baseline;
        let variance = (pp - 2.0 * ratio * bp + ratio * ratio * bb).max(0.0) / (runs - 1.0);
        let (saved, margin) = (
            100.0 * (1.0 - ratio),
            196.0 * (variance * runs).sqrt() / baseline,
        );
        (saved, [saved - margin, saved + margin])
    }
}

impl Comparison {
    /// The policy to follow, if any is worth it, and that in a sentence. It counts on the savings' lower bounds.
    pub fn recommendation(&self) -> (Option<&str>, String) {
        let pays = |(name, policy): &&(String, Policy)| {
            let (ci, waiting) = (
                policy.ridec.ci_interval[0],
                policy.ridec.wait_interval[0] / 100.0 * self.wait_minutes,
            );
            name != IDEAL
                && waiting >= 0.0
                && (ci >= WORTHWHILE.0 || (ci >= 0.0 && waiting >= WORTHWHILE.1))
        };
        let merit = |(name, policy): &(String, Policy)| {
            policy.ridec.ci_saved
                + if name == SIMPLEST {
                    WORTH_A_PREDICTOR
                } else {
                    0.0
                }
        };
        let Some((name, policy)) = self
            .policies
            .iter()
            .filter(pays)
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
        else {
            let (ci, minutes) = WORTHWHILE;
            return (
                None,
                format!(
                    "Batching is not worth it: no policy is sure to save {ci}% of CI time, or {minutes} minutes of waiting at no cost in CI time."
                ),
            );
        };
        let action = match name.strip_prefix("skip-") {
            Some("100") => "Batch all the commits that queue up, with no predictor".into(),
            Some(share) => format!("Batch {share}% of the commits that queue up, at random"),
            None => format!("Batch the queued commits that {name} expects to pass"),
        };
        let Savings {
            ci_saved,
            wait_saved,
            ..
        } = policy.ridec;
        let minutes = wait_saved / 100.0 * self.wait_minutes;
        (
            Some(name),
            format!(
                "{action}: that saves {ci_saved:.0}% of CI time, and {minutes:.1} minutes of waiting a commit."
            ),
        )
    }
}
