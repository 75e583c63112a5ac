//! Simulates how commits queue for CI servers under one batching policy.
//!
//! This is the discrete-event model of Liu et al. Comments name its steps, S3 to S13. All times are
//! in minutes.

use std::collections::VecDeque;

use super::arrivals::SimulatedCommit;
use super::calibration::PredictionChances;

/// A way to search a failed batch for its culprits. Given which of the batch's commits are
/// defective, it gives the lengths of the prefixes of the batch that it would build.
pub type BatchSearch = fn(&[bool]) -> Vec<usize>;

/// What one run of the simulator cost the team.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// The total time for which servers built the main branch.
    pub ci_minutes: f64,
    /// How long a commit waited for its build to start, as a mean over all commits.
    pub wait_minutes: f64,
}

/// Plays the commits through. They are in the order of their arrival.
pub(super) fn simulate(
    commits: &[SimulatedCommit],
    servers: u16,
    policy: &PredictionChances,
    search: BatchSearch,
) -> Cost {
    let mut servers_free_at = vec![0.0; servers.into()];
    let mut arrivals = commits.iter().peekable();
    let mut queues = Queues::new(policy, search);
    let mut now = 0.0;
    loop {
        let free_at = servers_free_at
            .iter_mut()
            .min_by(|one, other| f64::total_cmp(one, other))
            .expect("there is a server");
        let is_idle = queues.is_empty();
        if let Some(commit) = arrivals.next_if(|next| is_idle || next.arrives_at < *free_at) {
            now = commit.arrives_at;
            queues.add(commit);
        } else if is_idle {
            return Cost {
                ci_minutes: queues.total_ci_minutes,
                wait_minutes: queues.total_wait_minutes / commits.len() as f64,
            };
        } else {
            now = f64::max(now, *free_at);
            // The server is released when the build ends (S12).
            *free_at = now + queues.start_build(now);
        }
    }
}

/// The commits that are waiting for a server, and the cost of those that have left.
struct Queues<'a> {
    policy: &'a PredictionChances,
    search: BatchSearch,
    flagged_last: bool,
    /// The commits that each trigger a build (S5).
    triggering: VecDeque<&'a SimulatedCommit>,
    /// The commits that wait to be built along with another (S6).
    skipped: Vec<&'a SimulatedCommit>,
    total_ci_minutes: f64,
    total_wait_minutes: f64,
}

impl<'a> Queues<'a> {
    fn new(policy: &'a PredictionChances, search: BatchSearch) -> Self {
        Self {
            policy,
            search,
            flagged_last: true,
            triggering: VecDeque::new(),
            skipped: Vec::new(),
            total_ci_minutes: 0.0,
            total_wait_minutes: 0.0,
        }
    }

    fn is_empty(&self) -> bool {
        self.triggering.is_empty() && self.skipped.is_empty()
    }

    fn add(&mut self, commit: &'a SimulatedCommit) {
        if self.triggers_build(commit) {
            self.triggering.push_back(commit);
        } else {
            self.skipped.push(commit);
        }
    }

    /// Only the main branch skips, and a commit that asks to bypasses the predictor (S3 and S4).
    fn triggers_build(&mut self, commit: &SimulatedCommit) -> bool {
        if !commit.is_main {
            return true;
        }
        if commit.asks_to_skip {
            return false;
        }
        let chance = self
            .policy
            .chance_of_flagging(commit.fails, self.flagged_last);
        self.flagged_last = commit.prediction_draw < chance;
        self.flagged_last
    }

    /// Gives a free server its next build, and says how long that takes. A commit on another branch
    /// is built alone, and any other build takes the skipped commits along (S7 to S10).
    fn start_build(&mut self, now: f64) -> f64 {
        match self.triggering.pop_front() {
            Some(commit) if !commit.is_main => {
                self.total_wait_minutes = self.total_wait_minutes + now - commit.arrives_at;
                return commit.build_minutes;
            }
            Some(commit) => self.skipped.push(commit),
            None => {}
        }
        let minutes = minutes_for_batch(&self.skipped, self.search);
        self.total_ci_minutes += minutes;
        // The commits leave the model (S13).
        let waits = self.skipped.drain(..).map(|commit| now - commit.arrives_at);
        self.total_wait_minutes += waits.sum::<f64>();
        minutes
    }
}

/// A build lasts as long as that of its longest commit. A batch that fails keeps the server until
/// its culprits are found (S11).
fn minutes_for_batch(batch: &[&SimulatedCommit], search: BatchSearch) -> f64 {
    let needs_search = batch.len() > 1 && batch.iter().any(|commit| commit.fails);
    if !needs_search {
        let lengths = batch.iter().map(|commit| commit.build_minutes);
        return lengths.fold(0.0, f64::max);
    }
    let mut prefix_minutes = Vec::with_capacity(batch.len());
    let mut longest = 0.0;
    for commit in batch {
        longest = f64::max(longest, commit.build_minutes);
        prefix_minutes.push(longest);
    }
    let defective: Vec<bool> = batch.iter().map(|commit| commit.fails).collect();
    let search_minutes: f64 = search(&defective)
        .into_iter()
        .map(|length| prefix_minutes[length - 1])
        .sum();
    search_minutes + longest
}

/// The paper's search, RIDEC, rolls back one commit at a time until a build passes or one commit is
/// left.
pub(super) fn ridec(defective: &[bool]) -> Vec<usize> {
    let longest_passing_prefix = defective.iter().position(|fails| *fails).unwrap_or(0);
    let shortest_built = longest_passing_prefix.max(1);
    (shortest_built..defective.len()).rev().collect()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::SmallRng;

    use super::*;
    use crate::ci::arrivals::draw_commits;
    use crate::ci::calibration::{Calibration, Durations, Spread};

    const COMMITS_PER_MINUTE: f64 = 0.1;

    /// Simulates a team that works around the clock, and whose commits all pass.
    fn mean_wait(build_minutes: Spread, servers: u16, share_skipped: f64) -> f64 {
        let team = Calibration {
            commit_interval_minutes: 1.0 / COMMITS_PER_MINUTE,
            working_hours: 24.0,
            p_pull_request: 0.0,
            p_main_branch: 1.0,
            p_pass_after_pass: 1.0,
            p_fail_after_fail: 0.0,
            p_skip_pull_request: 0.0,
            p_skip_push: 0.0,
            servers,
            build_minutes: Durations {
                pull_request_passed: build_minutes,
                pull_request_failed: build_minutes,
                push_passed: build_minutes,
                push_failed: build_minutes,
            },
            predictors: Default::default(),
        };
        let commits = draw_commits(&team, 300_000, &mut SmallRng::seed_from_u64(1));
        let policy = PredictionChances::skipping(share_skipped);
        simulate(&commits, servers, &policy, ridec).wait_minutes
    }

    fn exactly(mean: f64) -> Spread {
        Spread { mean, sd: 0.0 }
    }

    #[track_caller]
    fn assert_near(simulated: f64, theory: f64) {
        let error = (simulated / theory - 1.0).abs();
        assert!(error < 0.03, "{simulated} is not {theory}");
    }

    #[test]
    fn one_server_waits_as_pollaczek_and_khinchine_say() {
        for minutes in [exactly(3.0), exactly(7.0), Spread { mean: 6.0, sd: 2.0 }] {
            let second_moment = minutes.mean.powi(2) + minutes.sd.powi(2);
            let load = COMMITS_PER_MINUTE * minutes.mean;
            let theory = COMMITS_PER_MINUTE * second_moment / (2.0 * (1.0 - load));
            assert_near(mean_wait(minutes, 1, 0.0), theory);
        }
    }

    #[test]
    fn a_server_that_takes_the_whole_queue_makes_commits_wait_half_a_build_when_it_is_busy() {
        let minutes: f64 = 15.0;
        let idle_minutes_per_build = (-COMMITS_PER_MINUTE * minutes).exp() / COMMITS_PER_MINUTE;
        let share_busy = minutes / (minutes + idle_minutes_per_build);
        let theory = share_busy * minutes / 2.0;
        assert_near(mean_wait(exactly(minutes), 1, 1.0), theory);
    }

    /// The mean by which a Poisson count with this mean exceeds the capacity.
    fn mean_excess(mean: f64, capacity: u16) -> f64 {
        let mut chance = (-mean).exp();
        let mut excess = 0.0;
        for count in 1..400_u16 {
            chance *= mean / f64::from(count);
            excess += chance * f64::from(count.saturating_sub(capacity));
        }
        excess
    }

    #[test]
    fn several_servers_wait_as_crommelin_says() {
        let minutes = 12.0;
        let servers = 2;
        let load = COMMITS_PER_MINUTE * minutes;
        // The mean queue of M/D/c is the sum over i of E[(N(i * load) - i * c)+] / i.
        let mean_queue: f64 = (1..100_u16)
            .map(|i| mean_excess(load * f64::from(i), servers * i) / f64::from(i))
            .sum();
        let theory = mean_queue / COMMITS_PER_MINUTE;
        assert_near(mean_wait(exactly(minutes), servers, 0.0), theory);
    }

    #[test]
    fn ridec_builds_as_in_the_papers_figure() {
        assert_eq!(ridec(&[false, true, false, true]), [3, 2, 1]);
        assert_eq!(ridec(&[false, false, true]), [2]);
        assert_eq!(ridec(&[true, false, false]), [2, 1]);
    }
}
