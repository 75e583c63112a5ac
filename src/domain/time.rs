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
    jiff::Timestamp::from_second(time).map_or_else(
        |_| "????-??-??".into(),
        |time| time.strftime("%Y-%m-%d").to_string(),
    )
}

/// `90s`, `5m`, `1h 30m`, or plain seconds.
pub fn parse_duration(text: &str) -> Result<std::time::Duration, String> {
    let text = text.trim().to_lowercase();
    let spelled = if text.parse::<f64>().is_ok() {
        format!("{text}s")
    } else {
        text.clone()
    };
    let parsed = spelled
        .parse::<jiff::SignedDuration>()
        .ok()
        .and_then(|duration| duration.try_into().ok());
    parsed.ok_or_else(|| format!("`{text}` is not a length of time such as 30s or 5m"))
}
