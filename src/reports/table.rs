//! Tables as spreadsheets save them: any usual separator or a workbook, a title above the header,
//! empty rows, and headers in any letter case.

use std::cell::Cell;
use std::path::Path;

use calamine::Reader;
use csv::StringRecord;

use crate::domain::text::extension;
use crate::domain::{Context, Error, Result, time};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header may be.
const TITLE_ROWS: usize = 30;
const LACKS: &str = "has no column named";

pub struct Table {
    name: String,
    header: Vec<String>,
    rows: Vec<StringRecord>,
    /// The first one seen. A file that uses both marks may mean thousands by one of them.
    decimal_mark: Cell<Option<char>>,
    /// Semicolons separate cells where a point may separate thousands.
    has_semicolons: bool,
    is_mark_decimal: Cell<bool>,
}

pub struct Row<'a> {
    table: &'a Table,
    cells: &'a StringRecord,
}

type Records<'a> = Box<dyn Iterator<Item = csv::Result<StringRecord>> + 'a>;

/// `Found after (days)` and `found_after_days` are the same column.
fn normalized(header: &str) -> String {
    header
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// `names` is a column's name in messages, followed by its spellings after bars, best first. With one part, it is both.
fn spelling_in(header: &[String], names: &str) -> Option<String> {
    let name = names.split('|').next().unwrap_or_default();
    names
        .split('|')
        .skip(1)
        .chain([name])
        .map(normalized)
        .find(|spelling| header.contains(spelling))
}

pub fn is_table(path: &Path) -> bool {
    is_workbook(path)
        || matches!(
            &*extension(path.to_string_lossy().trim_end_matches(".gz")),
            "csv" | "tsv"
        )
}

fn is_workbook(path: &Path) -> bool {
    matches!(
        &*extension(&path.to_string_lossy()),
        "xlsx" | "xlsm" | "xls" | "ods"
    )
}

impl Table {
    pub fn read(path: &Path, required: &[&str]) -> Result<Self> {
        let (name, unreadable) = (
            path.display().to_string(),
            format!("cannot read {}", path.display()),
        );
        if is_workbook(path) {
            let mut book = calamine::open_workbook_auto(path).or_input(&unreadable)?;
            let names = book.sheet_names();
            let read = |sheet: String| {
                let cells = book
                    .worksheet_range(&sheet)
                    .or_input(format_args!("{unreadable}, sheet {sheet}"))?;
                Ok((sheet, cells))
            };
            let sheets = names.into_iter().map(read).collect::<Result<Vec<_>>>()?;
            let sheet = |index: usize| -> Records {
                let cells = &sheets[index].1;
                Box::new(
                    (u64::from(cells.start().unwrap_or_default().0) + 1..)
                        .zip(cells.rows())
                        .map(|(line, row)| Ok(sheet_record(line, row))),
                )
            };
            let tables: Vec<_> = (0..sheets.len())
                .map(|index| Self::best_of(&name, required, 1, |_| sheet(index)))
                .collect();
            let fitting: Vec<_> = sheets
                .iter()
                .zip(&tables)
                .filter(|(_, table)| table.is_ok())
                .map(|(sheet, _)| &*sheet.0)
                .collect();
            if fitting.len() > 1 {
                return Err(Error::input(format!(
                    "{name} has several sheets that fit: {}",
                    fitting.join(", ")
                ))
                .hint("save the right one alone"));
            }
            return tables
                .into_iter()
                .min_by_key(Result::is_err)
                .unwrap_or_else(|| Err(Error::input(format!("{name} is empty"))));
        }
        let bytes = super::read_whole(path)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(
                Error::input(format!("{name} is not UTF-8 text")).hint("save it as \"CSV UTF-8\"")
            );
        }
        Self::best_of(&name, required, SEPARATORS.len(), |index| {
            let mut format = csv::ReaderBuilder::new();
            format
                .delimiter(SEPARATORS[index])
                .has_headers(false)
                .flexible(true)
                .trim(csv::Trim::All);
            // A record is taken to start where the last one ended, which is before its line break and any empty lines.
            let on_its_own_line = |mut cells: StringRecord| {
                let mut at = cells.position().cloned().unwrap_or_else(csv::Position::new);
                let breaks = text.as_bytes()[at.byte() as usize..]
                    .iter()
                    .take_while(|byte| b"\r\n".contains(byte));
                at.set_line(at.line() + breaks.filter(|byte| **byte == b'\n').count() as u64);
                cells.set_position(Some(at));
                cells
            };
            Box::new(
                format
                    .from_reader(text.as_bytes())
                    .into_records()
                    .map(move |cells| cells.map(on_its_own_line)),
            )
        })
    }

    /// `None` if it lacks one of these columns.
    pub fn read_if_it_has(path: &Path, required: &[&str]) -> Result<Option<Self>> {
        match Self::read(path, required) {
            Err(error) if error.message.contains(LACKS) => Ok(None),
            read => read.map(Some),
        }
    }

    /// Takes the reading and the row that give the fullest header.
    fn best_of<'a>(
        name: &str,
        required: &[&str],
        readings: usize,
        records: impl Fn(usize) -> Records<'a>,
    ) -> Result<Self> {
        let candidates =
            (0..readings).flat_map(|reading| {
                records(reading).take(TITLE_ROWS).flatten().enumerate().map(
                    move |(index, cells)| {
                        let header: Vec<_> = cells.iter().map(normalized).collect();
                        let absent = required
                            .iter()
                            .filter(|names| spelling_in(&header, names).is_none());
                        (
                            absent
                                .filter_map(|names| names.split('|').next())
                                .collect::<Vec<_>>(),
                            reading,
                            index,
                            header,
                        )
                    },
                )
            });
        // A title such as "Test" or "Version, 2" can look like a header, but a narrower one.
        let width = |header: &[String]| {
            std::cmp::Reverse(header.iter().filter(|cell| !cell.is_empty()).count().min(3))
        };
        let (absent, reading, index, header) = candidates
            .min_by_key(|candidate| (candidate.0.len(), width(&candidate.3)))
            .ok_or_else(|| Error::input(format!("{name} is empty")))?;
        if !absent.is_empty() {
            return Err(Error::input(format!(
                "{name} {LACKS} {}",
                absent.join(", ")
            )));
        }
        let mut spellings = required
            .iter()
            .filter_map(|names| Some((names.split('|').next()?, spelling_in(&header, names)?)));
        if let Some((twice, _)) = spellings
            .find(|(_, spelling)| header.iter().filter(|cell| *cell == spelling).count() > 1)
        {
            return Err(Error::input(format!(
                "{name} has two columns named {twice}"
            )));
        }

        let mut rows = records(reading)
            .skip(index + 1)
            .collect::<csv::Result<Vec<_>>>()
            .or_input(name)?;
        let repeats_header =
            |cells: &StringRecord| cells.iter().map(normalized).eq(header.iter().cloned());
        rows.retain(|cells| cells.iter().any(|cell| !cell.is_empty()) && !repeats_header(cells));
        let table = Self {
            name: name.into(),
            header,
            rows,
            decimal_mark: Cell::new(None),
            has_semicolons: readings > 1 && SEPARATORS[reading] == b';',
            is_mark_decimal: Cell::new(false),
        };
        if let Some(row) = table.rows().find(|row| {
            row.cells
                .iter()
                .skip(table.header.len())
                .any(|cell| !cell.is_empty())
        }) {
            return Err(
                row.error("it has more cells than the header; quote cells that hold the separator")
            );
        }
        Ok(table)
    }

    pub fn column(&self, names: &str) -> Option<Column> {
        let spelling = spelling_in(&self.header, names)?;
        let index = self.header.iter().position(|cell| *cell == spelling)?;
        Some(Column {
            index,
            name: names.split('|').next()?.into(),
        })
    }

    /// Those whose header holds any of these words, separated by bars.
    pub fn columns_with(&self, words: &str) -> Vec<Column> {
        let matching = self
            .header
            .iter()
            .enumerate()
            .filter(|(_, cell)| words.split('|').any(|word| cell.contains(word)));
        matching
            .map(|(index, name)| Column {
                index,
                name: name.clone(),
            })
            .collect()
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|cells| Row { table: self, cells })
    }

    /// For dates such as 03/04/2026, by any in the column that can be read only one way.
    pub fn has_day_first(&self, column: &Column) -> Result<Option<bool>> {
        let mut readings = self
            .rows()
            .filter_map(|row| match year_last(row.text(column))? {
                (13.., ..) => Some(true),
                (_, 13.., _) => Some(false),
                _ => row
                    .text(column)
                    .split(' ')
                    .next()?
                    .contains('.')
                    .then_some(true),
            });
        match readings.next() {
            Some(first) if readings.any(|other| other != first) => Err(Error::input(format!(
                "{} has dates with the day first, and others with the month first",
                self.name
            ))),
            first => Ok(first),
        }
    }
}

fn sheet_record(line: u64, cells: &[calamine::Data]) -> StringRecord {
    let text = |cell: &calamine::Data| match cell {
        calamine::Data::DateTime(length) if length.is_duration() || length.as_f64() < 1.0 => {
            format!("{}", (length.as_f64() * 86_400.0).round())
        }
        calamine::Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string().trim().to_owned(),
    };
    let (mut record, mut position) = (
        cells.iter().map(text).collect::<StringRecord>(),
        csv::Position::new(),
    );
    position.set_line(line);
    record.set_position(Some(position));
    record
}

fn may_have_thousands(number: &str) -> bool {
    number.split_once(['.', ',']).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}

/// In seconds, from `14:05`, `14:05:09` or `2:05 PM` among other words.
fn time_of_day(text: &str) -> Option<i64> {
    let text = text.to_lowercase();
    let clock = text
        .split(' ')
        .find(|word| word.contains(':'))?
        .trim_end_matches(char::is_alphabetic);
    let mut parts = clock
        .split(':')
        .map(|part| part.parse::<u8>().ok().map(i64::from));
    let (hour, minute, second) = (
        parts.next()??,
        parts.next()??,
        parts.next().flatten().unwrap_or(0),
    );
    let half_day = ["am", "pm"].iter().position(|half| text.ends_with(half));
    Some((half_day.map_or(hour, |half| hour % 12 + 12 * half as i64) * 60 + minute) * 60 + second)
}

/// The three numbers of a date that ends in its year.
fn year_last(text: &str) -> Option<(i8, i8, i16)> {
    let [first, second, year] = text
        .split(' ')
        .next()?
        .split(['/', '.', '-'])
        .collect::<Vec<_>>()[..]
    else {
        return None;
    };
    Some((
        first.parse().ok()?,
        second.parse().ok()?,
        year.parse::<i16>().ok()? % 2000 + 2000,
    ))
}

#[derive(Clone, PartialEq, Eq)]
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
        self.error(format!(
            "{} is `{}`, which is not {expected}",
            column.name,
            self.text(column)
        ))
    }

    pub fn text(&self, column: &Column) -> &str {
        self.cells.get(column.index).unwrap_or_default()
    }

    /// Without the mark that keeps a spreadsheet from running the cell.
    pub fn inert_text(&self, column: &Column) -> &str {
        let text = self.text(column);
        text.strip_prefix('\'')
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
            .unwrap_or(text)
    }

    /// As [`Self::time`], or in any other usual spelling.
    pub fn any_time(&self, column: &Column, day_first: Option<bool>) -> Result<i64> {
        let text = self.text(column);
        // A spreadsheet's count of days, in which 1970 began on day 25,569.
        if let Some(days) = text
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|days| (25_569.0..100_000.0).contains(days))
        {
            return Ok(((days - 25_569.0) * 86_400.0).round() as i64);
        }
        let spelled = |format: &&str| {
            jiff::fmt::strtime::BrokenDownTime::parse_prefix(format, text)
                .ok()?
                .0
                .to_date()
                .ok()
                .filter(|date| date.year() > 1900)
        };
        let date = match (year_last(text), day_first) {
            (Some((day, month, year)), Some(true)) | (Some((month, day, year)), Some(false)) => {
                jiff::civil::Date::new(year, month, day).ok()
            }
            (Some((day, month, year)), None) if day == month => {
                jiff::civil::Date::new(year, month, day).ok()
            }
            (Some(_), None) => {
                return Err(self
                    .error(format!("`{text}` may have the day or the month first"))
                    .hint("write dates as 2026-01-31"));
            }
            _ => [
                "%d %B %Y",
                "%d %b %Y",
                "%B %d, %Y",
                "%b %d, %Y",
                "%d-%b-%Y",
                "%d/%b/%Y",
                "%d-%b-%y",
                "%d/%b/%y",
            ]
            .iter()
            .find_map(spelled),
        };
        let midnight = date.and_then(|date| jiff::tz::TimeZone::UTC.to_timestamp(date.into()).ok());
        midnight.map_or_else(
            || self.time(column),
            |midnight| Ok(midnight.as_second() + time_of_day(text).unwrap_or(0)),
        )
    }

    /// Whether the cell is empty, or holds what R, pandas or SQL write for an empty one.
    pub fn is_blank(&self, column: &Column) -> bool {
        ["", "na", "n/a", "nan", "null", "none", "-"]
            .iter()
            .any(|blank| self.text(column).eq_ignore_ascii_case(blank))
    }

    /// A finite number that is not negative.
    pub fn amount(&self, column: &Column) -> Result<f64> {
        let text = self.text(column);
        let amount = text
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|amount: &f64| amount.is_finite() && *amount >= 0.0);
        let amount = amount.ok_or_else(|| self.bad(column, "a plain number of zero or more"))?;
        if let Some(mark) = text.chars().find(|c| matches!(c, '.' | ','))
            && self
                .table
                .decimal_mark
                .replace(Some(mark))
                .is_some_and(|earlier| earlier != mark)
        {
            let problem = format!(
                "{} is `{text}`, and the file has both `.` and `,` in its numbers",
                column.name
            );
            return Err(self
                .error(problem)
                .hint("save it without thousands separators"));
        }
        let is_doubtful =
            (text.contains(',') || self.table.has_semicolons) && may_have_thousands(text);
        if is_doubtful && !self.table.is_mark_decimal.get() {
            let mark = if text.contains(',') { ',' } else { '.' };
            let is_fraction =
                |cell: &str| cell.contains(mark) && cell.replace(mark, ".").parse::<f64>().is_ok();
            let is_decimal = |row: Row| {
                row.cells
                    .iter()
                    .any(|cell| is_fraction(cell) && !may_have_thousands(cell))
            };
            if !self.table.rows().any(is_decimal) {
                let problem = format!(
                    "{} is `{text}`, which may be thousands or a fraction",
                    column.name
                );
                return Err(self.error(problem).hint(
                    "save it without thousands separators, or with other than three decimals",
                ));
            }
            self.table.is_mark_decimal.set(true);
        }
        Ok(amount)
    }

    /// A number of seconds, or a length of time such as `0:10:11` or `10m 11s`.
    pub fn seconds(&self, column: &Column) -> Result<f64> {
        let spelled = Some(self.text(column))
            .filter(|text| text.contains(|c: char| c == ':' || c.is_alphabetic()));
        spelled
            .and_then(|text| time::parse_duration(text).ok())
            .map_or_else(|| self.amount(column), |length| Ok(length.as_secs_f64()))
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
        let seconds = text
            .strip_suffix(".0")
            .unwrap_or(text)
            .parse()
            .ok()
            .map(jiff::Timestamp::from_second);
        let time = seconds.unwrap_or_else(|| iso.parse().or_else(|_| in_utc()));
        time.map(jiff::Timestamp::as_second)
            .map_err(|_| self.bad(column, "Unix seconds or a date such as 2024-01-31 12:00"))
    }
}
