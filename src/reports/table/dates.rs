//! Reads dates and times from cells, as seconds since the Unix epoch. A time is in UTC unless it
//! gives its zone, and a date that may have its day or its month first is refused.

use std::ops::Range;

use jiff::Timestamp;

use super::column::Column;
use super::rows::{Row, Table};
use super::time_spellings::{DateOrder, parse_in_order, parse_unambiguous};
use crate::domain::{Error, Result};

pub(super) const SECONDS_PER_DAY: f64 = 86_400.0;
/// Spreadsheets count days, and 1970 began on this one.
const UNIX_EPOCH_DAY: f64 = 25_569.0;
/// A number in this range is such a count of days. A larger one is a count of seconds.
const SPREADSHEET_DAYS: Range<f64> = UNIX_EPOCH_DAY..100_000.0;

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
    /// Reads Unix seconds, or a date whose year comes first or whose month is named.
    pub fn time(&self, column: &Column) -> Result<i64> {
        let text = self.text(column);
        let number = text.strip_suffix(".0").unwrap_or(text);
        let timestamp = match number.parse() {
            Ok(value) => parse_number(value),
            Err(_) => parse_unambiguous(text),
        };
        let expected = "Unix seconds or a date such as 2024-01-31 12:00 +01:00";
        timestamp
            .map(Timestamp::as_second)
            .ok_or_else(|| self.unexpected_value(column, expected))
    }

    /// Reads what [`Self::time`] does, and every other usual spelling. `order` is what
    /// [`Table::date_order`] found for the column.
    pub fn time_in_any_spelling(&self, column: &Column, order: Option<DateOrder>) -> Result<i64> {
        let text = self.text(column);
        if let Some(seconds) = parse_spreadsheet_days(text) {
            return Ok(seconds);
        }
        let Some(timestamp) = parse_in_order(text, order.unwrap_or(DateOrder::DayFirst)) else {
            return self.time(column);
        };
        if order.is_none() && parse_in_order(text, DateOrder::MonthFirst) != Some(timestamp) {
            return Err(self
                .error(format!("`{text}` may have the day or the month first"))
                .hint("write dates as 2026-01-31"));
        }
        Ok(timestamp.as_second())
    }
}

/// Reads a number by its length: a date such as 20260304, Unix seconds, a date with hours and
/// minutes, Unix milliseconds, or a date with seconds too.
fn parse_number(number: i64) -> Option<Timestamp> {
    let digits = number.to_string();
    let as_date_and_time = |digits: &str| {
        let (date, time) = digits.split_at("20260304".len());
        parse_unambiguous(&format!("{date}T{time}"))
    };
    match digits.len() {
        8 => parse_unambiguous(&digits),
        ..=10 => Timestamp::from_second(number).ok(),
        12 => as_date_and_time(&format!("{digits}00")),
        13 => Timestamp::from_millisecond(number).ok(),
        14 => as_date_and_time(&digits),
        _ => None,
    }
}

/// The order of a date that can be read only one way.
fn evident_order(text: &str) -> Option<DateOrder> {
    let day_first = parse_in_order(text, DateOrder::DayFirst);
    let month_first = parse_in_order(text, DateOrder::MonthFirst);
    let date = text.split(' ').next().unwrap_or_default();
    match (day_first, month_first) {
        (Some(_), None) => Some(DateOrder::DayFirst),
        (None, Some(_)) => Some(DateOrder::MonthFirst),
        // Those who write dates with points put the day first.
        (Some(_), Some(_)) if date.contains('.') => Some(DateOrder::DayFirst),
        _ => None,
    }
}

fn parse_spreadsheet_days(text: &str) -> Option<i64> {
    let days: f64 = text.replace(',', ".").parse().ok()?;
    if !SPREADSHEET_DAYS.contains(&days) {
        return None;
    }
    Some(((days - UNIX_EPOCH_DAY) * SECONDS_PER_DAY).round() as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_by_its_length() {
        let cases = [
            (20_260_304, Some("2026-03-04T00:00:00Z")),
            (1_772_618_400, Some("2026-03-04T10:00:00Z")),
            (202_603_041_000, Some("2026-03-04T10:00:00Z")),
            (1_772_618_400_000, Some("2026-03-04T10:00:00Z")),
            (20_260_304_100_000, Some("2026-03-04T10:00:00Z")),
            (17_726_184_000, None),
        ];
        for (number, expected) in cases {
            let time = parse_number(number).map(|time| time.to_string());
            assert_eq!(time.as_deref(), expected, "{number}");
        }
    }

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
}
