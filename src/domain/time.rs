//! Moments and lengths of time. A moment is a number of Unix seconds throughout the crate.

use std::time::Duration;

pub const DAY: i64 = 86_400;
pub const YEAR: i64 = 365 * DAY;

pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// The result is never negative, since commit dates can run backwards.
pub fn days_between(earlier: i64, later: i64) -> f64 {
    later.saturating_sub(earlier).max(0) as f64 / DAY as f64
}

/// The calendar day in UTC, as `2026-01-31`.
pub fn date(time: i64) -> String {
    match jiff::Timestamp::from_second(time) {
        Ok(time) => time.strftime("%Y-%m-%d").to_string(),
        Err(_) => "????-??-??".into(),
    }
}

/// Reads `90s`, `5m`, `1h 30m`, or a plain number of seconds. The error is for the user.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase();
    let is_plain_number = text.parse::<f64>().is_ok();
    let with_unit = if is_plain_number {
        format!("{text}s")
    } else {
        text.clone()
    };
    let problem = || format!("`{text}` is not a length of time such as 30s or 5m");
    let signed: jiff::SignedDuration = with_unit.parse().map_err(|_| problem())?;
    Duration::try_from(signed).map_err(|_| problem())
}
