//! Reads a table from a spreadsheet's own file, as the text that a CSV export would hold.

use std::path::Path;

use calamine::{Data, Range, Reader};
use csv::{Position, StringRecord};

use super::column::ColumnName;
use super::dates::SECONDS_PER_DAY;
use super::header::{Header, MAX_HEADER_ROW, empty_file_error};
use super::rows::{NumberStyle, Table};
use crate::domain::{Context, Error, Result};

/// Reads the one sheet that has the required columns. If none has, the error is the first sheet's.
pub(super) fn read(path: &Path, required: &[ColumnName]) -> Result<Table> {
    let file_name = path.display().to_string();
    let mut workbook =
        calamine::open_workbook_auto(path).or_input(format_args!("cannot read {file_name}"))?;
    let mut fitting_sheets = Vec::new();
    let mut found_table = None;
    let mut first_error = None;
    for sheet in workbook.sheet_names() {
        let cells = workbook
            .worksheet_range(&sheet)
            .or_input(format_args!("cannot read {file_name}, sheet {sheet}"))?;
        match read_sheet(&cells, &file_name, required) {
            Ok(table) => {
                fitting_sheets.push(sheet);
                found_table = Some(table);
            }
            Err(error) => {
                first_error.get_or_insert(error);
            }
        }
    }
    if fitting_sheets.len() > 1 {
        let sheets = fitting_sheets.join(", ");
        let message = format!("{file_name} has several sheets that fit: {sheets}");
        return Err(Error::input(message).hint("save the right one alone"));
    }
    match found_table {
        Some(table) => Ok(table),
        None => Err(first_error.unwrap_or_else(|| empty_file_error(&file_name))),
    }
}

fn read_sheet(cells: &Range<Data>, file_name: &str, required: &[ColumnName]) -> Result<Table> {
    let header = Header::find(records(cells).take(MAX_HEADER_ROW), required)
        .ok_or_else(|| empty_file_error(file_name))?;
    header.check(file_name, required)?;
    let rows = records(cells).skip(header.row_index + 1).collect();
    Table::new(file_name, header.names, rows, NumberStyle::default())
}

/// The rows as text, each with the number that the spreadsheet shows beside it.
fn records(cells: &Range<Data>) -> impl Iterator<Item = StringRecord> {
    let (empty_rows_above, _) = cells.start().unwrap_or_default();
    let row_numbers = u64::from(empty_rows_above) + 1..;
    row_numbers.zip(cells.rows()).map(|(row_number, row)| {
        let mut record: StringRecord = row.iter().map(cell_text).collect();
        let mut position = Position::new();
        position.set_line(row_number);
        record.set_position(Some(position));
        record
    })
}

fn cell_text(cell: &Data) -> String {
    let Data::DateTime(value) = cell else {
        return cell.to_string().trim().to_owned();
    };
    // A time with no date is taken for a duration too, and is given in seconds.
    let days = value.as_f64();
    if value.is_duration() || days < 1.0 {
        return (days * SECONDS_PER_DAY).round().to_string();
    }
    let (year, month, day, hour, minute, second, _) = value.to_ymd_hms_milli();
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
}
