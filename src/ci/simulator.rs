//! The discrete-event model of Liu et al., whose steps S1 to S13 are named below. Times are minutes.

use std::collections::VecDeque;

use rand::Rng;
use rand::rngs::SmallRng;
use rand_distr::{Exp1, StandardNormal};

use super::calibration::{Calibration, Predictions};

const DAY: f64 = 1440.0;

/// Given which commits of a failed batch are defective, the lengths of the prefixes that a search would build.
pub type Probes = fn(&[bool]) -> Vec<usize>;

pub(super) struct Commit {
    arrives: f64,
    minutes: f64,
    is_main: bool,
    fails: bool,
    asks_to_skip: bool,
    /// Decides its prediction. Every policy meets the same, which makes their differences sharp.
    lot: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// On the main branch, in all.
    pub ci: f64,
    /// The mean over all commits.
    pub waiting: f64,
}

/// S1 and S2: commits arrive at random, and only those in working hours are kept.
pub(super) fn commits(team: &Calibration, count: usize, draw: &mut SmallRng) -> Vec<Commit> {
    let (mut commits, mut now, mut fails) = (
        Vec::with_capacity(count),
        0.0,
        draw.gen_bool(team.failure_rate()),
    );
    while commits.len() < count {
        now += team.commit_interval_minutes * draw.sample::<f64, _>(Exp1);
        fails = if fails {
            draw.gen_bool(team.p_fail_after_fail)
        } else {
            !draw.gen_bool(team.p_pass_after_pass)
        };
        if now % DAY < team.working_hours * 60.0 {
            let is_pull_request = draw.gen_bool(team.p_pull_request);
            let usual = team.build_minutes.of(is_pull_request, fails);
            commits.push(Commit {
                arrives: now,
                minutes: (usual.mean + usual.sd * draw.sample::<f64, _>(StandardNormal)).max(0.0),
                is_main: draw.gen_bool(team.p_main_branch),
                fails,
                asks_to_skip: draw.gen_bool(if is_pull_request {
                    team.p_skip_pull_request
                } else {
                    team.p_skip_push
                }),
                lot: draw.r#gen(),
            });
        }
    }
    commits
}

pub(super) fn run(commits: &[Commit], servers: u16, policy: &Predictions, probes: Probes) -> Cost {
    let (mut free_at, mut cost, mut predicted_failure) =
        (vec![0.0; servers.into()], Cost::default(), true);
    // S5 and S6: the two queues.
    let (mut triggering, mut skipped) = (VecDeque::<&Commit>::new(), Vec::<&Commit>::new());
    let (mut coming, mut now) = (commits.iter().peekable(), 0.0_f64);
    loop {
        let server = free_at
            .iter_mut()
            .min_by(|a: &&mut f64, b| a.total_cmp(b))
            .expect("there is a server");
        let is_idle = triggering.is_empty() && skipped.is_empty();
        if let Some(commit) = coming.next_if(|next| is_idle || next.arrives < *server) {
            // S3 and S4: only the main branch skips, and a commit that asks to bypasses the predictor.
            if commit.is_main && !commit.asks_to_skip {
                predicted_failure =
                    commit.lot < policy.chance_of_flagging(commit.fails, predicted_failure);
            }
            let triggers = !commit.is_main || (!commit.asks_to_skip && predicted_failure);
            if triggers {
                triggering.push_back(commit)
            } else {
                skipped.push(commit)
            }
            now = commit.arrives;
            continue;
        }
        if is_idle {
            return Cost {
                waiting: cost.waiting / commits.len() as f64,
                ..cost
            };
        }
        now = now.max(*server);
        // S7 to S10: another branch builds alone, and all else takes the skipped commits along.
        let head = triggering.pop_front();
        if let Some(alone) = head.filter(|head| !head.is_main) {
            (*server, cost.waiting) = (now + alone.minutes, cost.waiting + now - alone.arrives);
            continue;
        }
        skipped.extend(head);
        let minutes = minutes_for(&skipped, probes);
        // S12 and S13: the server is released, and the commits leave.
        (*server, cost.ci) = (now + minutes, cost.ci + minutes);
        cost.waiting += skipped
            .drain(..)
            .map(|commit| now - commit.arrives)
            .sum::<f64>();
    }
}

/// A build lasts as long as its longest commit. S11: a failed batch keeps the server until its culprits are found.
fn minutes_for(batch: &[&Commit], probes: Probes) -> f64 {
    if batch.len() == 1 || batch.iter().all(|commit| !commit.fails) {
        return batch
            .iter()
            .map(|commit| commit.minutes)
            .fold(0.0, f64::max);
    }
    let longer = |longest: &mut f64, commit: &&Commit| {
        *longest = longest.max(commit.minutes);
        Some(*longest)
    };
    let (minutes, defective): (Vec<_>, Vec<_>) = batch
        .iter()
        .scan(0.0, longer)
        .zip(batch.iter().map(|commit| commit.fails))
        .unzip();
    probes(&defective)
        .into_iter()
        .chain([batch.len()])
        .map(|length| minutes[length - 1])
        .sum()
}

/// RIDEC: roll back one commit at a time, until a build passes or one commit is left.
pub(super) fn rollbacks(defective: &[bool]) -> Vec<usize> {
    (defective
        .iter()
        .position(|fails| *fails)
        .unwrap_or(0)
        .max(1)..defective.len())
        .rev()
        .collect()
}

impl Predictions {
    pub(super) const IDEAL: Self = Self {
        f_ff: 1.0,
        p_fp: 0.0,
        f_pf: 0.0,
        p_pp: 1.0,
    };

    pub(super) fn skipping(share: f64) -> Self {
        Self {
            f_ff: 1.0 - share,
            p_fp: share,
            f_pf: 1.0 - share,
            p_pp: share,
        }
    }

    fn chance_of_flagging(&self, fails: bool, flagged_last: bool) -> f64 {
        match (fails, flagged_last) {
            (true, true) => self.f_ff,
            (true, false) => 1.0 - self.p_fp,
            (false, true) => self.f_pf,
            (false, false) => 1.0 - self.p_pp,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// Around the clock, with a commit every ten minutes and none that fails.
    fn mean_wait(mean: f64, sd: f64, servers: u16, skipped: f64) -> f64 {
        let spread = serde_json::json!({"mean": mean, "sd": sd});
        let team = serde_json::json!({
            "commit_interval_minutes": 10, "working_hours": 24, "p_pull_request": 0, "p_main_branch": 1, "p_pass_after_pass": 1,
            "p_fail_after_fail": 0, "p_skip_pull_request": 0, "p_skip_push": 0, "servers": servers,
            "build_minutes": {"pull_request_passed": spread, "pull_request_failed": spread, "push_passed": spread, "push_failed": spread},
        });
        let commits = commits(
            &serde_json::from_value(team).unwrap(),
            300_000,
            &mut SmallRng::seed_from_u64(1),
        );
        run(
            &commits,
            servers,
            &Predictions::skipping(skipped),
            rollbacks,
        )
        .waiting
    }

    #[track_caller]
    fn assert_near(simulated: f64, theory: f64) {
        assert!(
            (simulated / theory - 1.0).abs() < 0.03,
            "{simulated} is not {theory}"
        );
    }

    #[test]
    fn one_server_waits_as_pollaczek_and_khinchine_say() {
        for (mean, sd) in [(3.0, 0.0), (7.0, 0.0), (6.0, 2.0)] {
            assert_near(
                mean_wait(mean, sd, 1, 0.0),
                0.1 * (mean * mean + sd * sd) / (2.0 * (1.0 - 0.1 * mean)),
            );
        }
    }

    #[test]
    fn a_server_that_takes_the_whole_queue_makes_commits_wait_half_a_build_when_it_is_busy() {
        assert_near(
            mean_wait(15.0, 0.0, 1, 1.0),
            15.0 / (15.0 + 10.0 * (-1.5_f64).exp()) * 7.5,
        );
    }

    #[test]
    fn several_servers_wait_as_crommelin_says() {
        // The mean wait of M/D/c is the sum over i of E[(N(i * load) - i * c)+] / i, over the arrival rate.
        let excess = |i: i32| {
            let (load, mut chance) = (1.2 * f64::from(i), (-1.2 * f64::from(i)).exp());
            let terms = (1..400).map(|arrivals| {
                chance *= load / f64::from(arrivals);
                chance * f64::from((arrivals - 2 * i).max(0))
            });
            terms.sum::<f64>() / f64::from(i)
        };
        assert_near(
            mean_wait(12.0, 0.0, 2, 0.0),
            10.0 * (1..100).map(excess).sum::<f64>(),
        );
    }

    #[test]
    fn ridec_builds_as_in_the_papers_figure() {
        assert_eq!(rollbacks(&[false, true, false, true]), [3, 2, 1]);
        assert_eq!(rollbacks(&[false, false, true]), [2]);
        assert_eq!(rollbacks(&[true, false, false]), [2, 1]);
    }
}
