//! Shares the budget among the rounds of generation, and names the rounds.

use std::time::Duration;

use crate::domain::CommitId;

const SHORTEST_SEARCH: Duration = Duration::from_secs(2);
/// This is the paper's limit for one class.
const LONGEST_SEARCH: Duration = Duration::from_secs(120);

/// The share of a round's time that goes to the search. The rest is for building, writing
/// assertions and running the tests.
const SEARCH_SHARE: f64 = 0.35;

/// The time left is split as if no more rounds than this were to come, so that the riskiest targets
/// get a fair search.
const MOST_ROUNDS_PLANNED: u32 = 3;

/// How long the next round may search. `rounds_left` counts that round too.
pub fn search_time(time_left: Duration, rounds_left: u32) -> Duration {
    let rounds_planned = rounds_left.clamp(1, MOST_ROUNDS_PLANNED);
    let time_for_round = time_left.div_f64(rounds_planned.into());
    time_for_round
        .mul_f64(SEARCH_SHARE)
        .clamp(SHORTEST_SEARCH, LONGEST_SEARCH)
}

/// The part of a file's name that tells one round's files from all others. Rounds count from one.
pub fn round_tag(commit: CommitId, round: u32) -> String {
    if round == 1 {
        commit.short()
    } else {
        format!("{}_{round}", commit.short())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_gets_its_share_within_limits() {
        for (seconds_left, rounds_left, expected_seconds) in [
            (200, 1, 70),
            (200, 2, 35),
            (600, 9, 70),
            (1, 1, 2),
            (9000, 1, 120),
        ] {
            let time = search_time(Duration::from_secs(seconds_left), rounds_left);
            assert_eq!(time.as_secs_f64().round(), f64::from(expected_seconds));
        }
    }
}
