//! Reads dates and times from cells, as seconds since the Unix epoch. A time is in UTC unless it
//! gives an offset, and a date that may have its day or its month first is refused.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::TimeZone;

use super::column::Column;
use super::rows::{Row, Table};
use crate::domain::{Error, Result};

pub(super) const SECONDS_PER_DAY: f64 = 86_400.0;
/// Spreadsheets count days, and 1970 began on this one.
const UNIX_EPOCH_DAY: f64 = 25_569.0;
/// A number in this range is such a count of days. A larger one is a count of seconds.
const SPREADSHEET_DAYS: Range<f64> = UNIX_EPOCH_DAY..100_000.0;
const LAST_MONTH: i8 = 12;
/// A year with two digits lies in the century that starts with this year.
const CENTURY_START: i16 = 2000;
/// A format for four digits also takes two, which gives a year no later than this one.
const LAST_IMPLAUSIBLE_YEAR: i16 = 1900;
const FORMATS_WITH_MONTH_NAME: [&str; 8] = [
    "%d %B %Y",
    "%d %b %Y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%d-%b-%Y",
    "%d/%b/%Y",
    "%d-%b-%y",
    "%d/%b/%y",
];

/// How to read a date such as 03/04/2026.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl Table {
    /// The order of the dates in a column, judged by those that can be read only one way. Returns
    /// `None` if there are no such dates.
    pub fn date_order(&self, column: &Column) -> Result<Option<DateOrder>> {
        let mut orders = self
            .rows()
            .filter_map(|row| evident_order(row.text(column)));
        let first = orders.next();
        if orders.any(|order| Some(order) != first) {
            return Err(Error::input(format!(
                "{} has dates with the day first, and others with the month first",
                self.file_name
            )));
        }
        Ok(first)
    }
}

impl Row<'_> {
    /// Reads Unix seconds, or a date with the year first.
    pub fn time(&self, column: &Column) -> Result<i64> {
        match parse_timestamp(self.text(column)) {
            Ok(timestamp) => Ok(timestamp.as_second()),
            Err(_) => {
                let expected = "Unix seconds or a date such as 2024-01-31 12:00";
                Err(self.unexpected_value(column, expected))
            }
        }
    }

    /// Reads what [`Self::time`] does, and every other usual spelling. `order` is what
    /// [`Table::date_order`] found for the column.
    pub fn time_in_any_spelling(&self, column: &Column, order: Option<DateOrder>) -> Result<i64> {
        let text = self.text(column);
        if let Some(seconds) = parse_spreadsheet_days(text) {
            return Ok(seconds);
        }
        let date = match YearLastDate::parse(text) {
            Some(date) if order.is_none() && date.first != date.second => {
                return Err(self
                    .error(format!("`{text}` may have the day or the month first"))
                    .hint("write dates as 2026-01-31"));
            }
            Some(date) => date.read_as(order.unwrap_or(DateOrder::DayFirst)),
            None => parse_date_with_month_name(text),
        };
        if let Some(date) = date
            && let Ok(midnight) = TimeZone::UTC.to_timestamp(date.into())
        {
            return Ok(midnight.as_second() + seconds_since_midnight(text).unwrap_or(0));
        }
        self.time(column)
    }
}

/// A date of three numbers that ends in its year.
struct YearLastDate {
    first: i8,
    second: i8,
    year: i16,
}

impl YearLastDate {
    fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<_> = first_word(text).split(['/', '.', '-']).collect();
        let [first, second, year] = numbers[..] else {
            return None;
        };
        Some(Self {
            first: first.parse().ok()?,
            second: second.parse().ok()?,
            year: year.parse::<i16>().ok()? % CENTURY_START + CENTURY_START,
        })
    }

    /// Returns `None` if there is no such day.
    fn read_as(&self, order: DateOrder) -> Option<Date> {
        match order {
            DateOrder::DayFirst => Date::new(self.year, self.second, self.first).ok(),
            DateOrder::MonthFirst => Date::new(self.year, self.first, self.second).ok(),
        }
    }
}

/// The order of a date that can be read only one way.
fn evident_order(text: &str) -> Option<DateOrder> {
    let date = YearLastDate::parse(text)?;
    if date.first > LAST_MONTH {
        Some(DateOrder::DayFirst)
    } else if date.second > LAST_MONTH {
        Some(DateOrder::MonthFirst)
    } else if first_word(text).contains('.') {
        // Those who write dates with points put the day first.
        Some(DateOrder::DayFirst)
    } else {
        None
    }
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

fn parse_timestamp(text: &str) -> std::result::Result<Timestamp, jiff::Error> {
    if let Ok(seconds) = text.strip_suffix(".0").unwrap_or(text).parse() {
        return Timestamp::from_second(seconds);
    }
    let iso_text = text.replace('/', "-");
    if let Ok(with_offset) = iso_text.parse() {
        return Ok(with_offset);
    }
    TimeZone::UTC.to_timestamp(iso_text.parse()?)
}

fn parse_spreadsheet_days(text: &str) -> Option<i64> {
    let days: f64 = text.replace(',', ".").parse().ok()?;
    if !SPREADSHEET_DAYS.contains(&days) {
        return None;
    }
    Some(((days - UNIX_EPOCH_DAY) * SECONDS_PER_DAY).round() as i64)
}

fn parse_date_with_month_name(text: &str) -> Option<Date> {
    for format in FORMATS_WITH_MONTH_NAME {
        if let Ok((parsed, _)) = BrokenDownTime::parse_prefix(format, text)
            && let Ok(date) = parsed.to_date()
            && date.year() > LAST_IMPLAUSIBLE_YEAR
        {
            return Some(date);
        }
    }
    None
}

/// Reads `14:05`, `14:05:09` or `2:05 PM` among other words.
fn seconds_since_midnight(text: &str) -> Option<i64> {
    let text = text.to_lowercase();
    let clock = text.split(' ').find(|word| word.contains(':'))?;
    let mut parts = clock.trim_end_matches(char::is_alphabetic).split(':');
    let mut next_number = || parts.next()?.parse::<u8>().ok().map(i64::from);
    let mut hour = next_number()?;
    let minute = next_number()?;
    let second = next_number().unwrap_or(0);
    if text.ends_with("am") {
        hour %= 12;
    } else if text.ends_with("pm") {
        hour = hour % 12 + 12;
    }
    Some((hour * 60 + minute) * 60 + second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn some_dates_show_their_order() {
        let cases = [
            ("13/04/2026", Some(DateOrder::DayFirst)),
            ("04/13/26 10:00", Some(DateOrder::MonthFirst)),
            ("03.04.2026", Some(DateOrder::DayFirst)),
            ("03/04/2026 10.30", None),
            ("2026-04-13", None),
        ];
        for (text, expected) in cases {
            assert_eq!(evident_order(text), expected, "{text}");
        }
    }

    #[test]
    fn the_time_of_day_is_read_on_either_clock() {
        let cases = [
            ("3 May 2026 14:05:09", Some(50_709)),
            ("3 May 2026 2:05 PM", Some(50_700)),
            ("3 May 2026 12:05am", Some(300)),
            ("3 May 2026", None),
        ];
        for (text, expected) in cases {
            assert_eq!(seconds_since_midnight(text), expected, "{text}");
        }
    }
}
