//! Draws the commits for one run of the simulator: steps S1 and S2 of the paper's model.

use rand::Rng;
use rand::rngs::SmallRng;
use rand_distr::{Exp1, StandardNormal};

use super::calibration::Calibration;

const MINUTES_PER_DAY: f64 = 1440.0;

/// A commit as the simulator sees it. Times are minutes from the start of the run.
pub(super) struct SimulatedCommit {
    pub arrives_at: f64,
    /// How long a build of this commit alone would take.
    pub build_minutes: f64,
    pub is_main: bool,
    pub fails: bool,
    /// Whether its author asked for no build of its own.
    pub asks_to_skip: bool,
    /// A number from 0 to 1 that decides its prediction. Every policy meets the same number, so
    /// that chance does not blur the differences between them.
    pub prediction_draw: f64,
}

/// Commits arrive at random around the clock, and only those in working hours are kept.
pub(super) fn draw_commits(
    team: &Calibration,
    count: usize,
    random: &mut SmallRng,
) -> Vec<SimulatedCommit> {
    let mut commits = Vec::with_capacity(count);
    let mut now = 0.0;
    let mut fails = random.gen_bool(team.failure_rate());
    while commits.len() < count {
        now += team.commit_interval_minutes * random.sample::<f64, _>(Exp1);
        fails = if fails {
            random.gen_bool(team.p_fail_after_fail)
        } else {
            !random.gen_bool(team.p_pass_after_pass)
        };
        if now % MINUTES_PER_DAY < team.working_minutes() {
            commits.push(draw_commit(team, now, fails, random));
        }
    }
    commits
}

/// The order of the draws is part of what a seed means.
fn draw_commit(
    team: &Calibration,
    arrives_at: f64,
    fails: bool,
    random: &mut SmallRng,
) -> SimulatedCommit {
    let is_pull_request = random.gen_bool(team.p_pull_request);
    let minutes = match (is_pull_request, fails) {
        (true, true) => team.build_minutes.pull_request_failed,
        (true, false) => team.build_minutes.pull_request_passed,
        (false, true) => team.build_minutes.push_failed,
        (false, false) => team.build_minutes.push_passed,
    };
    let p_skip = if is_pull_request {
        team.p_skip_pull_request
    } else {
        team.p_skip_push
    };
    let deviations: f64 = random.sample(StandardNormal);
    SimulatedCommit {
        arrives_at,
        build_minutes: (minutes.mean + minutes.sd * deviations).max(0.0),
        is_main: random.gen_bool(team.p_main_branch),
        fails,
        asks_to_skip: random.gen_bool(p_skip),
        prediction_draw: random.r#gen(),
    }
}
