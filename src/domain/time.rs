//! Times are Unix seconds throughout.

pub const DAY: i64 = 86_400;
pub const YEAR: i64 = 365 * DAY;

pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// Never negative, since commit dates can run backwards.
pub fn days_between(earlier: i64, later: i64) -> f64 {
    later.saturating_sub(earlier).max(0) as f64 / DAY as f64
}

/// The calendar day in UTC, as `2026-01-31`.
pub fn date(time: i64) -> String {
    jiff::Timestamp::from_second(time)
        .map_or_else(|_| "????-??-??".into(), |time| time.strftime("%Y-%m-%d").to_string())
}
