//! Reads a table from CSV and its relatives. The separator is the one that gives the best header.

use std::path::Path;

use csv::{Position, ReaderBuilder, StringRecord, Trim};

use super::column::ColumnName;
use super::header::{Header, MAX_HEADER_ROW, empty_file_error};
use super::rows::{NumberStyle, Table};
use crate::domain::{Context, Error, Result};
use crate::reports::whole_file::read_whole_file;

const SEPARATORS: [u8; 4] = *b",;\t|";

pub(super) fn read(path: &Path, required: &[ColumnName]) -> Result<Table> {
    let file_name = path.display().to_string();
    let bytes = read_whole_file(path)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let message = format!("{file_name} is not UTF-8 text");
        return Err(Error::input(message).hint("save it as \"CSV UTF-8\""));
    }

    let mut headers = Vec::new();
    for separator in SEPARATORS {
        let top_rows = records(&text, separator).take(MAX_HEADER_ROW).flatten();
        if let Some(header) = Header::find(top_rows, required) {
            headers.push((separator, header));
        }
    }
    let (separator, header) = headers
        .into_iter()
        .min_by_key(|(_, header)| header.misfit())
        .ok_or_else(|| empty_file_error(&file_name))?;
    let mut rows = records(&text, separator)
        .collect::<csv::Result<Vec<_>>>()
        .or_input(&file_name)?;
    if let Some(line) = rows.iter().find_map(|row| line_of_open_quote(row, &text)) {
        let message = format!("{file_name}, line {line}: a quote is opened and not closed");
        return Err(Error::input(message).hint("close it, and double each quote inside the cell"));
    }
    header.check(&file_name, required)?;
    rows.drain(..=header.row_index);
    let number_style = NumberStyle {
        has_semicolons: separator == b';',
        ..NumberStyle::default()
    };
    Table::new(&file_name, header.names, rows, number_style)
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes())
        .into_records()
        .map(|record| Ok(with_true_line_number(record?, text)))
}

/// The csv crate takes a record to start where the last one ended, which may be before that one's
/// line break and before any empty lines.
fn with_true_line_number(mut record: StringRecord, text: &str) -> StringRecord {
    let mut position = record.position().cloned().unwrap_or_else(Position::new);
    let line_breaks = text.as_bytes()[position.byte() as usize..]
        .iter()
        .take_while(|byte| matches!(byte, b'\r' | b'\n'))
        .filter(|byte| **byte == b'\n')
        .count();
    position.set_line(position.line() + line_breaks as u64);
    record.set_position(Some(position));
    record
}

/// The csv crate lets an open quote swallow the rows after it. A cell that rightly spans lines
/// stands in the text as it was read, and is followed by its closing quote.
fn line_of_open_quote(row: &StringRecord, text: &str) -> Option<u64> {
    let position = row.position()?;
    let mut unread = &text[position.byte() as usize..];
    for cell in row.iter().filter(|cell| cell.contains(['\n', '\r'])) {
        match unread.split_once(&cell.replace('"', "\"\"")) {
            Some((_, rest)) if rest.trim_start().starts_with('"') => unread = rest,
            _ => return Some(position.line()),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_quote_that_stays_open_is_reported() {
        let cases = [
            ("C1,\"Open\nLog in twice\",\"Open\nLog in\"\n", None),
            ("C1,\"Open\nLog in\",\"Open\nLog in\nC2,x,y\n", Some(1)),
        ];
        for (text, expected) in cases {
            let row = records(text, b',').next().unwrap().unwrap();
            assert_eq!(line_of_open_quote(&row, text), expected, "{text}");
        }
    }
}
