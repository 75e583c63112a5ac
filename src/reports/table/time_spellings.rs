//! Reads a date and time as people and their tools write one. All of the text must be understood.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::{Offset, TimeZone};

/// A format for four digits also takes two, which gives a year no later than this one.
const LAST_IMPLAUSIBLE_YEAR: i16 = 1900;

const DAY_FIRST_FORMATS: [&str; 6] = [
    "%d/%m/%Y", "%d/%m/%y", "%d.%m.%Y", "%d.%m.%y", "%d-%m-%Y", "%d-%m-%y",
];
const MONTH_FIRST_FORMATS: [&str; 6] = [
    "%m/%d/%Y", "%m/%d/%y", "%m.%d.%Y", "%m.%d.%y", "%m-%d-%Y", "%m-%d-%y",
];
const UNAMBIGUOUS_FORMATS: [&str; 16] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y%m%d",
    "%d %B %Y",
    "%d %b %Y",
    "%B %d %Y",
    "%b %d %Y",
    "%a %d %b %Y",
    "%a %b %d %Y",
    "%A %d %B %Y",
    "%A %B %d %Y",
    "%d-%b-%Y",
    "%d/%b/%Y",
    "%d-%b-%y",
    "%d/%b/%y",
];
/// The last is for a date with no time.
const CLOCK_FORMATS: [&str; 10] = [
    "%I:%M:%S %p",
    "%I:%M %p",
    "%I.%M %p",
    "%I %p",
    "%H:%M:%S%.f",
    "%H:%M",
    "%H.%M.%S",
    "%H.%M",
    "%H%M%S",
    "",
];
const OFFSET_FORMATS: [&str; 3] = ["%z", "%:z", "%:::z"];
/// Hours ahead of UTC. Names that several zones share, such as CST and IST, are left out.
const ZONE_ABBREVIATIONS: [(&str, i8); 12] = [
    ("", 0),
    ("Z", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("EST", -5),
    ("EDT", -4),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
    ("CET", 1),
    ("CEST", 2),
];

/// How to read a date such as 03/04/2026.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// Reads a date whose year comes first, or whose month is named.
pub fn parse_unambiguous(text: &str) -> Option<Timestamp> {
    text.parse()
        .ok()
        .or_else(|| parse(text, &UNAMBIGUOUS_FORMATS))
}

/// Reads a date of three numbers that ends in its year.
pub fn parse_in_order(text: &str, order: DateOrder) -> Option<Timestamp> {
    match order {
        DateOrder::DayFirst => parse(text, &DAY_FIRST_FORMATS),
        DateOrder::MonthFirst => parse(text, &MONTH_FIRST_FORMATS),
    }
}

fn parse(text: &str, date_formats: &[&str]) -> Option<Timestamp> {
    // The formats spell "p.m." as "PM", and have neither commas nor an "at" before the time.
    let text = text
        .to_uppercase()
        .replace(".M.", "M")
        .replace(" AT ", " ")
        .replace([',', '\u{a0}', '\u{202f}'], " ");
    let text = with_year_before_clock(text);
    date_formats.iter().find_map(|format| {
        let (parsed, length) = BrokenDownTime::parse_prefix(format, &text).ok()?;
        let date = parsed.to_date().ok()?;
        if date.year() <= LAST_IMPLAUSIBLE_YEAR {
            return None;
        }
        at_time_of_day(date, &text[length..])
    })
}

/// `date` and `git log` print the year after the clock, with the zone before or after it.
fn with_year_before_clock(text: String) -> String {
    let mut words: Vec<_> = text.split_whitespace().collect();
    let is_year = |word: &&str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let clock = words.iter().position(|word| word.contains(':'));
    match (clock, words.iter().position(is_year)) {
        (Some(clock), Some(year)) if clock < year => {
            words[clock..=year].rotate_right(1);
            words.join(" ")
        }
        _ => text,
    }
}

/// `rest` is all that follows the date.
fn at_time_of_day(date: Date, rest: &str) -> Option<Timestamp> {
    let clock = match rest.strip_prefix([' ', 'T']) {
        Some(clock) => clock.trim_start(),
        None if rest.is_empty() => rest,
        None => return None,
    };
    CLOCK_FORMATS.iter().find_map(|format| {
        let (parsed, length) = BrokenDownTime::parse_prefix(format, clock).ok()?;
        let time = parsed.to_time().unwrap_or(Time::midnight());
        // In `10:00-11:00`, what looks like an offset is the end of a span of time.
        if parsed.second().is_none() && clock[length..].starts_with('-') {
            return None;
        }
        let zone = parse_zone(clock[length..].trim_start())?;
        zone.to_timestamp(date.to_datetime(time)).ok()
    })
}

fn parse_zone(text: &str) -> Option<TimeZone> {
    if let Some((_, hours)) = ZONE_ABBREVIATIONS.iter().find(|(name, _)| *name == text) {
        return Some(Offset::constant(*hours).to_time_zone());
    }
    if text.contains('/') {
        return TimeZone::get(text).ok();
    }
    let offset = text.trim_start_matches("UTC").trim_start_matches("GMT");
    // Go prints the zone's name after its offset.
    let offset = match offset.trim().split_once(' ') {
        Some((offset, name)) if is_zone_name(name) => offset,
        _ => offset.trim(),
    };
    // The formats want two digits for the hours, which `UTC+2` lacks.
    if offset.len() == 2 && offset.starts_with(['+', '-']) {
        return Some(Offset::constant(offset.parse().ok()?).to_time_zone());
    }
    let parsed = OFFSET_FORMATS
        .iter()
        .find_map(|format| BrokenDownTime::parse(format, offset).ok())?;
    Some(parsed.offset()?.to_time_zone())
}

fn is_zone_name(word: &str) -> bool {
    let is_one_word = word.chars().all(char::is_alphabetic);
    (is_one_word && word.ends_with('T')) || ["UTC", "MSK", "WIB"].contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        let time = parse_unambiguous(text)
            .or_else(|| parse_in_order(text, DateOrder::DayFirst))
            .or_else(|| parse_in_order(text, DateOrder::MonthFirst))?;
        Some(time.strftime("%F %T").to_string())
    }

    #[test]
    fn each_spelling_gives_its_time_in_utc() {
        let cases = [
            ("20260304", "2026-03-04 00:00:00"),
            ("2026-03-04 10:00:00 UTC", "2026-03-04 10:00:00"),
            ("2026-03-04T10:00:00.250+01:00", "2026-03-04 09:00:00"),
            ("2026-03-04 10:00:00 +0100 CET", "2026-03-04 09:00:00"),
            ("2026/03/04 10:00", "2026-03-04 10:00:00"),
            ("3/15/2026 10:00 PM EST", "2026-03-16 03:00:00"),
            ("3/15/2026 10:00 p.m.", "2026-03-15 22:00:00"),
            ("15/03/2026 10:00 +0200", "2026-03-15 08:00:00"),
            ("15.03.2026 10.30", "2026-03-15 10:30:00"),
            ("31/12/1999", "1999-12-31 00:00:00"),
            ("31/12/99", "1999-12-31 00:00:00"),
            ("3 May 2026 12:05am", "2026-05-03 00:05:00"),
            ("March 4, 2026 at 2:05\u{202f}PM", "2026-03-04 14:05:00"),
            ("Wed, 04 Mar 2026 10:00:00 GMT", "2026-03-04 10:00:00"),
            ("Wed Mar  4 10:00:00 UTC 2026", "2026-03-04 10:00:00"),
            ("Wed Mar 4 10:00:00 2026 +0100", "2026-03-04 09:00:00"),
            ("2026-03-04 10:00 UTC+2", "2026-03-04 08:00:00"),
            ("04/Mar/26 9:00 AM", "2026-03-04 09:00:00"),
        ];
        for (text, expected) in cases {
            assert_eq!(read(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn text_that_is_not_wholly_understood_is_refused() {
        for text in [
            "15/03/2026 soon",
            "15/03/2026 10:00 IST",
            "15/03/2026 10:00-11:00",
            "2026-03-04 10:00 +01:00 PM",
            "15/03/2026 25:00",
            "15/03/20261",
            "30/02/2026",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
