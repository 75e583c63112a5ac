//! Reads a table from a spreadsheet's own file, as the text that a CSV export would hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use calamine::{Data, Reader, Sheets};
use csv::{Position, StringRecord};

use super::column::ColumnName;
use super::dates::SECONDS_PER_DAY;
use super::header::{Header, MAX_HEADER_ROW, empty_file_error};
use super::rows::{NumberStyle, Table};
use crate::domain::{Context, Error, Result};

const MAX_MILLIONS_OF_CELLS: usize = 20;

/// The text of the cells that have any, by their row and then their column.
type FilledCells = BTreeMap<u32, BTreeMap<u32, String>>;

/// Reads the one sheet that has the required columns. If none has, the error is the first sheet's.
pub(super) fn read(path: &Path, required: &[ColumnName]) -> Result<Table> {
    let file_name = path.display().to_string();
    let mut workbook =
        calamine::open_workbook_auto(path).or_input(format_args!("cannot read {file_name}"))?;
    let mut fitting_sheets = Vec::new();
    let mut found_table = None;
    let mut first_error = None;
    for sheet in workbook.sheet_names() {
        let cells = filled_cells(&mut workbook, &sheet)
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

/// An xlsx is read cell by cell, since the whole rectangle around one stray cell can take gigabytes.
fn filled_cells(
    workbook: &mut Sheets<BufReader<File>>,
    sheet: &str,
) -> std::result::Result<FilledCells, calamine::Error> {
    let mut cells = FilledCells::new();
    let mut add = |(row, column): (u32, u32), value: &Data| {
        let text = cell_text(value);
        if !text.is_empty() {
            cells.entry(row).or_default().insert(column, text);
        }
    };
    if let Sheets::Xlsx(workbook) = workbook {
        let mut reader = match workbook.worksheet_cells_reader(sheet) {
            // This is a sheet that holds only a chart.
            Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(cells),
            reader => reader?,
        };
        while let Some(cell) = reader.next_cell()? {
            add(cell.get_position(), &cell.get_value().clone().into());
        }
    } else {
        let range = workbook.worksheet_range(sheet)?;
        let (top, _) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            add((top + row as u32, column as u32), value);
        }
    }
    Ok(cells)
}

fn read_sheet(cells: &FilledCells, file_name: &str, required: &[ColumnName]) -> Result<Table> {
    if cells.len() * filled_columns(cells).len() > MAX_MILLIONS_OF_CELLS * 1_000_000 {
        return Err(Error::input(format!(
            "{file_name} is over the limit of {MAX_MILLIONS_OF_CELLS} million cells"
        )));
    }
    let header = Header::find(records(cells).take(MAX_HEADER_ROW), required)
        .ok_or_else(|| empty_file_error(file_name))?;
    header.check(file_name, required)?;
    let rows = records(cells).skip(header.row_index + 1).collect();
    Table::new(file_name, header.names, rows, NumberStyle::default())
}

/// The rows as text, each with the number that the spreadsheet shows beside it. Empty rows and
/// columns are left out.
fn records(cells: &FilledCells) -> impl Iterator<Item = StringRecord> {
    let columns = filled_columns(cells);
    cells.iter().map(move |(row_index, row)| {
        let text_in = |column| row.get(column).map_or("", String::as_str);
        let mut record: StringRecord = columns.iter().map(text_in).collect();
        let mut position = Position::new();
        position.set_line(u64::from(*row_index) + 1);
        record.set_position(Some(position));
        record
    })
}

fn filled_columns(cells: &FilledCells) -> BTreeSet<u32> {
    cells.values().flat_map(|row| row.keys().copied()).collect()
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
