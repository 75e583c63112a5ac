//! Simulates every batching policy many times, and compares each with building every commit.

use std::ops::Range;

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rayon::prelude::*;

use super::arrivals::draw_commits;
use super::calibration::{Calibration, PredictionChances};
use super::savings::{CostSums, Savings};
use super::simulator::{BatchSearch, ridec, simulate};
use crate::domain::{Job, Result};

/// The name of the policy that knows each result in advance.
pub(super) const IDEAL: &str = "ideal";
/// A policy that skips commits at random is named by this and its percentage.
pub(super) const RANDOM_PREFIX: &str = "skip-";
const RANDOM_PERCENTAGES: [u8; 5] = [20, 40, 60, 80, 100];

/// The runs are handed to the cores in groups of this many.
const RUNS_PER_TASK: usize = 50;

/// How much to simulate, and from which seed.
#[derive(Clone, Copy)]
pub struct SimulationSettings {
    /// How often each policy is simulated.
    pub runs: usize,
    /// How many commits each run has.
    pub commits: usize,
    pub seed: u32,
}

impl Default for SimulationSettings {
    fn default() -> Self {
        Self {
            runs: 1000,
            commits: 100,
            seed: 1,
        }
    }
}

/// What each policy saves over the baseline, which builds every commit.
pub struct Comparison {
    /// The CI time that a commit takes under the baseline.
    pub ci_minutes: f64,
    /// How long a commit waits under the baseline.
    pub wait_minutes: f64,
    /// The random policies come first, then the ideal one, and then the team's predictors.
    pub savings: Vec<PolicySavings>,
}

/// What one policy saves, for each way of finding the culprits in a failed batch.
pub struct PolicySavings {
    pub name: String,
    /// The batch is rolled back one commit at a time, as in the paper.
    pub ridec: Savings,
    /// The batch is bisected, as `forewarn culprit` does.
    pub bisecting: Savings,
}

/// A rule for which commits to skip.
struct SkipPolicy {
    name: String,
    chances: PredictionChances,
}

/// The sums over many runs from which one policy's [`PolicySavings`] follow.
#[derive(Clone, Copy, Default)]
struct PolicySums {
    ridec: CostSums,
    bisecting: CostSums,
}

/// What all runs of one comparison share.
struct Simulation<'a> {
    team: &'a Calibration,
    settings: SimulationSettings,
    policies: Vec<SkipPolicy>,
    bisect: BatchSearch,
}

/// Each run has its own seed and the sums are added in order, so the result does not depend on the
/// number of cores.
pub fn compare(
    team: &Calibration,
    settings: SimulationSettings,
    bisect: BatchSearch,
    job: &Job,
) -> Result<Comparison> {
    let simulation = Simulation {
        team,
        settings,
        policies: policies_for(team),
        bisect,
    };
    let sums_by_task: Vec<Vec<PolicySums>> = (0..settings.runs)
        .into_par_iter()
        .step_by(RUNS_PER_TASK)
        .map(|first_run| {
            job.check_cancelled()?;
            Ok(simulation.run(first_run..settings.runs.min(first_run + RUNS_PER_TASK)))
        })
        .collect::<Result<_>>()?;

    let mut totals = vec![PolicySums::default(); simulation.policies.len()];
    for task_sums in &sums_by_task {
        for (total, sums) in totals.iter_mut().zip(task_sums) {
            total.ridec.merge(&sums.ridec);
            total.bisecting.merge(&sums.bisecting);
        }
    }
    Ok(simulation.conclude(&totals))
}

fn policies_for(team: &Calibration) -> Vec<SkipPolicy> {
    let mut policies = Vec::new();
    for percentage in RANDOM_PERCENTAGES {
        policies.push(SkipPolicy {
            name: format!("{RANDOM_PREFIX}{percentage}"),
            chances: PredictionChances::skipping(f64::from(percentage) / 100.0),
        });
    }
    policies.push(SkipPolicy {
        name: IDEAL.into(),
        chances: PredictionChances::IDEAL,
    });
    for (name, chances) in &team.predictors {
        policies.push(SkipPolicy {
            name: name.clone(),
            chances: *chances,
        });
    }
    policies
}

impl Simulation<'_> {
    /// Gives the sums of these runs for each policy.
    fn run(&self, runs: Range<usize>) -> Vec<PolicySums> {
        let mut sums = vec![PolicySums::default(); self.policies.len()];
        for run in runs {
            let seed = u64::from(self.settings.seed) << 32 | run as u64;
            let mut random = SmallRng::seed_from_u64(seed);
            let commits = draw_commits(self.team, self.settings.commits, &mut random);
            let cost_of = |policy, search| simulate(&commits, self.team.servers, policy, search);

            let never_skipping = PredictionChances::skipping(0.0);
            let baseline = cost_of(&never_skipping, ridec);
            for (policy, sums) in self.policies.iter().zip(&mut sums) {
                let with_ridec = cost_of(&policy.chances, ridec);
                sums.ridec.add_run(baseline, with_ridec);
                let with_bisecting = cost_of(&policy.chances, self.bisect);
                sums.bisecting.add_run(baseline, with_bisecting);
            }
        }
        sums
    }

    fn conclude(self, totals: &[PolicySums]) -> Comparison {
        let runs = self.settings.runs as f64;
        let mut savings = Vec::with_capacity(totals.len());
        for (policy, total) in self.policies.into_iter().zip(totals) {
            savings.push(PolicySavings {
                name: policy.name,
                ridec: total.ridec.savings(runs),
                bisecting: total.bisecting.savings(runs),
            });
        }
        // The sums of every policy hold the same baseline.
        let sums = &totals[0].ridec;
        Comparison {
            ci_minutes: sums.ci_time.baseline / runs / self.settings.commits as f64,
            wait_minutes: sums.waiting.baseline / runs,
            savings,
        }
    }
}
