//! Reads numbers and durations from cells. A number may have a decimal point or a decimal comma,
//! and one whose mark may separate thousands instead is refused.

use super::column::Column;
use super::rows::{Row, Table};
use crate::domain::{Result, time};

const MARKS: [char; 2] = ['.', ','];
const DIGITS_PER_GROUP: usize = 3;

impl Row<'_> {
    /// Reads a finite number that is not negative.
    pub fn amount(&self, column: &Column) -> Result<f64> {
        let text = self.text(column);
        let amount = match text.replace(',', ".").parse::<f64>() {
            Ok(amount) if amount.is_finite() && amount >= 0.0 => amount,
            _ => return Err(self.unexpected_value(column, "a plain number of zero or more")),
        };
        if let Some(mark) = text.chars().find(|character| MARKS.contains(character)) {
            self.require_same_mark_as_before(column, mark)?;
            self.require_decimal_mark(column, mark)?;
        }
        Ok(amount)
    }

    /// Reads a number of seconds, or a duration such as `0:10:11` or `10m 11s`.
    pub fn seconds(&self, column: &Column) -> Result<f64> {
        let text = self.text(column);
        let has_units = text.contains(':') || text.contains(char::is_alphabetic);
        if has_units && let Ok(duration) = time::parse_duration(text) {
            return Ok(duration.as_secs_f64());
        }
        self.amount(column)
    }

    /// A file that uses both marks may mean thousands by one of them.
    fn require_same_mark_as_before(&self, column: &Column, mark: char) -> Result<()> {
        let earlier_mark = self.table.number_style.mark.replace(Some(mark));
        if earlier_mark.is_none_or(|earlier_mark| earlier_mark == mark) {
            return Ok(());
        }
        Err(self
            .cell_error(column, "and the file has both `.` and `,` in its numbers")
            .hint("save it without thousands separators"))
    }

    /// Accepts a number such as `1,234` only if another cell shows the mark to be a decimal one. A
    /// point is taken as decimal anyway, unless semicolons separate the cells.
    fn require_decimal_mark(&self, column: &Column, mark: char) -> Result<()> {
        let style = &self.table.number_style;
        let is_doubtful =
            (mark == ',' || style.has_semicolons) && may_have_thousands(self.text(column));
        if !is_doubtful || style.is_mark_decimal.get() {
            return Ok(());
        }
        if has_certain_fraction(self.table, mark) {
            style.is_mark_decimal.set(true);
            return Ok(());
        }
        Err(self
            .cell_error(column, "which may be thousands or a fraction")
            .hint("save it without thousands separators, or with other than three decimals"))
    }
}

/// Whether any cell is a number in which `mark` cannot separate thousands.
fn has_certain_fraction(table: &Table, mark: char) -> bool {
    table.rows().flat_map(|row| row.cells).any(|cell| {
        cell.contains(mark)
            && cell.replace(mark, ".").parse::<f64>().is_ok()
            && !may_have_thousands(cell)
    })
}

fn may_have_thousands(number: &str) -> bool {
    let Some((before, after)) = number.split_once(MARKS) else {
        return false;
    };
    (1..=DIGITS_PER_GROUP).contains(&before.len())
        && !before.starts_with('0')
        && after.len() == DIGITS_PER_GROUP
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_group_of_three_digits_may_be_thousands() {
        let cases = [
            ("1,234", true),
            ("123.456", true),
            ("0,234", false),
            ("1234,567", false),
            ("1,23", false),
            ("1234", false),
        ];
        for (number, expected) in cases {
            assert_eq!(may_have_thousands(number), expected, "{number}");
        }
    }
}
