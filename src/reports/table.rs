//! Delimited text as spreadsheets save it: any usual separator, a title above the header, empty
//! rows, and headers in any letter case.

use std::cell::Cell;
use std::path::Path;

use crate::domain::{Context, Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header may be.
const TITLE_ROWS: usize = 30;

pub struct Table {
    name: String,
    header: Vec<String>,
    rows: Vec<csv::StringRecord>,
    /// The first one seen. A file that uses both marks may mean thousands by one of them.
    decimal_mark: Cell<Option<char>>,
}

pub struct Row<'a> {
    table: &'a Table,
    cells: &'a csv::StringRecord,
}

/// `Found after (days)` and `found_after_days` are the same column.
fn normalized(header: &str) -> String {
    header.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Table {
    pub fn read(path: &Path, required: &[&str]) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).or_input(format_args!("cannot read {name}"))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let records = |separator| {
            let mut format = csv::ReaderBuilder::new();
            format.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
            format.from_reader(text.as_bytes()).into_records()
        };

        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            records(separator).take(TITLE_ROWS).flatten().enumerate().map(move |(index, cells)| {
                let header: Vec<_> = cells.iter().map(normalized).collect();
                let absent: Vec<_> =
                    required.iter().copied().filter(|name| !header.contains(&normalized(name))).collect();
                (absent, separator, index, header)
            })
        });
        let (absent, separator, index, header) = candidates
            .min_by_key(|candidate| candidate.0.len())
            .ok_or_else(|| Error::input(format!("{name} is empty")))?;
        if !absent.is_empty() {
            return Err(Error::input(format!("{name} has no column named {}", absent.join(", "))));
        }
        if let Some(twice) =
            required.iter().find(|name| header.iter().filter(|cell| **cell == normalized(name)).count() > 1)
        {
            return Err(Error::input(format!("{name} has two columns named {twice}")));
        }

        let mut rows = records(separator).skip(index + 1).collect::<csv::Result<Vec<_>>>().or_input(&name)?;
        let repeats_header = |cells: &csv::StringRecord| cells.iter().map(normalized).eq(header.iter().cloned());
        rows.retain(|cells| cells.iter().any(|cell| !cell.is_empty()) && !repeats_header(cells));
        let table = Self { name, header, rows, decimal_mark: Cell::new(None) };
        if let Some(row) =
            table.rows().find(|row| row.cells.iter().skip(table.header.len()).any(|cell| !cell.is_empty()))
        {
            return Err(row.error("it has more cells than the header; quote cells that hold the separator"));
        }
        Ok(table)
    }

    pub fn column(&self, name: &str) -> Option<Column> {
        self.header.iter().position(|cell| *cell == normalized(name)).map(|index| Column { index, name: name.into() })
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|cells| Row { table: self, cells })
    }
}

pub struct Column {
    index: usize,
    name: String,
}

impl Row<'_> {
    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        let line = self.cells.position().map_or(0, csv::Position::line);
        Error::input(format!("{}, line {line}: {problem}", self.table.name))
    }

    fn bad(&self, column: &Column, expected: &str) -> Error {
        self.error(format!("{} is `{}`, which is not {expected}", column.name, self.text(column)))
    }

    pub fn text(&self, column: &Column) -> &str {
        self.cells.get(column.index).unwrap_or_default()
    }

    /// Whether the cell is empty, or holds what R, pandas or SQL write for an empty one.
    pub fn is_blank(&self, column: &Column) -> bool {
        ["", "na", "n/a", "nan", "null", "none", "-"].iter().any(|blank| self.text(column).eq_ignore_ascii_case(blank))
    }

    /// A finite number that is not negative.
    pub fn amount(&self, column: &Column) -> Result<f64> {
        let text = self.text(column);
        let amount = text.replace(',', ".").parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0);
        let amount = amount.ok_or_else(|| self.bad(column, "a plain number of zero or more"))?;
        if let Some(mark) = text.chars().find(|c| matches!(c, '.' | ','))
            && self.table.decimal_mark.replace(Some(mark)).is_some_and(|earlier| earlier != mark)
        {
            let problem = format!("{} is `{text}`, and the file has both `.` and `,` in its numbers", column.name);
            return Err(self.error(problem).hint("save it without thousands separators"));
        }
        Ok(amount)
    }

    pub fn flag(&self, column: &Column) -> Result<bool> {
        match self.text(column).to_ascii_lowercase().as_str() {
            "1" | "1.0" | "1,0" | "true" | "yes" | "y" => Ok(true),
            "0" | "0.0" | "0,0" | "false" | "no" | "n" => Ok(false),
            _ => Err(self.bad(column, "0 or 1")),
        }
    }

    /// Unix seconds, or a date with the year first; UTC unless it gives an offset.
    pub fn time(&self, column: &Column) -> Result<i64> {
        let text = self.text(column);
        let iso = text.replace('/', "-");
        let in_utc = || jiff::tz::TimeZone::UTC.to_timestamp(iso.parse()?);
        let seconds = text.strip_suffix(".0").unwrap_or(text).parse().ok().map(jiff::Timestamp::from_second);
        let time = seconds.unwrap_or_else(|| iso.parse().or_else(|_| in_utc()));
        time.map(jiff::Timestamp::as_second)
            .map_err(|_| self.bad(column, "Unix seconds or a date such as 2024-01-31 12:00"))
    }
}
