//! Keeps stream time, which is the running maximum of commit dates, far-future outliers aside.

use serde::{Deserialize, Serialize};

use crate::domain::time::{self, YEAR};

/// A leap of over a year comes from a wrong clock or from a revived project. This many leaps in a
/// row mean a revival.
const LEAPS_TO_CONFIRM: u8 = 3;

/// A clock that is fed each commit's date in stream order, and never runs backwards.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct StreamClock {
    now: Option<i64>,
    unconfirmed_leaps: Option<Leaps>,
}

/// A run of commits that are each dated over a year after the clock.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Leaps {
    earliest_date: i64,
    count: u8,
}

impl StreamClock {
    pub fn now(&self) -> i64 {
        self.now.unwrap_or(0)
    }

    /// Takes in the date of the next commit, and returns the stream time at that commit.
    pub fn advance(&mut self, date: i64) -> i64 {
        if Self::is_far_in_the_future(date) {
            return self.now();
        }
        let now = self.now.unwrap_or(date);
        if date <= now.saturating_add(YEAR) {
            self.set(now.max(date));
        } else {
            self.note_leap(date);
        }
        self.now()
    }

    /// Whether the date is over a year after today. No number of commits confirms such a date.
    pub fn is_far_in_the_future(date: i64) -> bool {
        date > time::now() + YEAR
    }

    fn note_leap(&mut self, date: i64) {
        let leaps = self.unconfirmed_leaps.get_or_insert(Leaps {
            earliest_date: date,
            count: 0,
        });
        leaps.earliest_date = leaps.earliest_date.min(date);
        leaps.count += 1;
        if leaps.count == LEAPS_TO_CONFIRM {
            let revived_at = leaps.earliest_date;
            self.set(revived_at);
        }
    }

    fn set(&mut self, time: i64) {
        self.now = Some(time);
        self.unconfirmed_leaps = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stream time at each of these commit dates, all in years since 1970.
    fn stream_years(commit_years: &[i64]) -> Vec<i64> {
        let mut clock = StreamClock::default();
        commit_years
            .iter()
            .map(|year| clock.advance(year * YEAR) / YEAR)
            .collect()
    }

    #[test]
    fn it_never_runs_backwards() {
        assert_eq!(stream_years(&[30, 29, 31, 0]), [30, 30, 31, 31]);
    }

    #[test]
    fn outliers_are_ignored() {
        assert_eq!(
            stream_years(&[30, 45, 31, 900, 900, 900, 32]),
            [30, 30, 31, 31, 31, 31, 32]
        );
    }

    #[test]
    fn a_revival_is_followed() {
        assert_eq!(stream_years(&[30, 40, 40, 40, 41]), [30, 30, 30, 40, 41]);
    }
}
