//! Stream time: the running maximum of commit dates, far-future outliers aside.

use serde::{Deserialize, Serialize};

use crate::domain::time::{self, YEAR};

/// A leap of over a year is a wrong clock or a revived project. This many in a row mean a revival.
const CONFIRMATIONS: u8 = 3;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Clock {
    now: Option<i64>,
    /// The earliest date among the unconfirmed leaps, and their number.
    leap: Option<(i64, u8)>,
}

impl Clock {
    pub fn now(&self) -> i64 {
        self.now.unwrap_or(0)
    }

    pub fn advance(&mut self, date: i64) -> i64 {
        if Self::is_absurd(date) {
            return self.now();
        }
        let now = *self.now.get_or_insert(date);
        (self.now, self.leap) = match self.leap.unwrap_or((date, 0)) {
            _ if date <= now.saturating_add(YEAR) => (Some(now.max(date)), None),
            (earliest, count) if count + 1 == CONFIRMATIONS => (Some(earliest.min(date)), None),
            (earliest, count) => (Some(now), Some((earliest.min(date), count + 1))),
        };
        self.now()
    }

    /// No number of commits confirms a date that is still over a year away.
    pub fn is_absurd(date: i64) -> bool {
        date > time::now() + YEAR
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(years: &[i64]) -> Vec<i64> {
        let mut clock = Clock::default();
        years
            .iter()
            .map(|year| clock.advance(year * YEAR) / YEAR)
            .collect()
    }

    #[test]
    fn it_never_runs_backwards() {
        assert_eq!(read(&[30, 29, 31, 0]), [30, 30, 31, 31]);
    }

    #[test]
    fn an_outlier_is_ignored_and_a_revival_is_followed() {
        assert_eq!(
            read(&[30, 45, 31, 900, 900, 900, 32]),
            [30, 30, 31, 31, 31, 31, 32]
        );
        assert_eq!(read(&[30, 40, 40, 40, 41]), [30, 30, 30, 40, 41]);
    }
}
