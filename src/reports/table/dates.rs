//! Reads dates and times from cells, as seconds since the Unix epoch. A time is in UTC unless it
//! gives its zone, and a date that may have its day or its month first is refused.

use std::ops::Range;

use jiff::Timestamp;

use super::column::Column;
use super::rows::{Row, Table};
use super::time_spellings::{DateOrder, parse_in_order, parse_plain};
use crate::domain::{Error, Result};

pub(super) const SECONDS_PER_DAY: f64 = 86_400.0;
/// Spreadsheets count days, and 1970 began on this one.
const UNIX_EPOCH_DAY: f64 = 25_569.0;
/// A number in this range is such a count of days. A larger one is a count of seconds.
const SPREADSHEET_DAYS: Range<f64> = UNIX_EPOCH_DAY..100_000.0;
/// As seconds, a number of this many digits would lie before 1974. It is a date such as 20260304.
const DIGITS_OF_COMPACT_DATE: usize = 8;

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
            Ok(_) if number.len() == DIGITS_OF_COMPACT_DATE => parse_plain(number),
            Ok(seconds) => Timestamp::from_second(seconds).ok(),
            Err(_) => parse_plain(text),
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
