//! A table once it has been read, and the text of its cells.

use std::cell::Cell;
use std::fmt::Display;

use csv::StringRecord;

use super::column::{Column, ColumnName, normalized_name};
use crate::domain::{Error, Result};

/// An empty cell, and what R, pandas or SQL write for one.
const BLANK_SPELLINGS: [&str; 7] = ["", "na", "n/a", "nan", "null", "none", "-"];
/// A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A header, and the rows below it that have content.
pub struct Table {
    /// The path of the file, for messages.
    pub(super) file_name: String,
    /// The normalized names of the columns.
    header: Vec<String>,
    rows: Vec<StringRecord>,
    pub(super) number_style: NumberStyle,
}

/// What is known of how a table writes numbers. More is learned as they are read.
#[derive(Default)]
pub(super) struct NumberStyle {
    /// Whether semicolons separate the cells, as in countries where a point separates thousands.
    pub has_semicolons: bool,
    /// The `.` or `,` that the numbers so far have had.
    pub mark: Cell<Option<char>>,
    /// Whether some cell has shown that the mark is a decimal one.
    pub is_mark_decimal: Cell<bool>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) table: &'a Table,
    pub(super) cells: &'a StringRecord,
}

impl Table {
    /// Makes a table of the rows below a header, without those that are empty or repeat the header.
    pub(super) fn new(
        file_name: &str,
        header: Vec<String>,
        mut rows: Vec<StringRecord>,
        number_style: NumberStyle,
    ) -> Result<Self> {
        rows.retain(|cells| {
            let is_empty = cells.iter().all(str::is_empty);
            !is_empty && !repeats_header(cells, &header)
        });
        let table = Self {
            file_name: file_name.into(),
            header,
            rows,
            number_style,
        };
        for row in table.rows() {
            let mut cells_past_header = row.cells.iter().skip(table.header.len());
            if cells_past_header.any(|cell| !cell.is_empty()) {
                return Err(row.error(
                    "it has more cells than the header; quote cells that hold the separator",
                ));
            }
        }
        Ok(table)
    }

    pub fn column<'a>(&self, name: impl Into<ColumnName<'a>>) -> Option<Column> {
        let name = name.into();
        Some(Column {
            index: name.position_in(&self.header)?,
            label: name.label.into(),
        })
    }

    /// One of the columns that were required when the table was read. Any other name may panic.
    pub fn required_column<'a>(&self, name: impl Into<ColumnName<'a>>) -> Column {
        self.column(name)
            .expect("reading a table checks for its required columns")
    }

    /// The columns whose normalized name contains any of the words.
    pub fn columns_containing(&self, words: &[&str]) -> Vec<Column> {
        let mut columns = Vec::new();
        for (index, name) in self.header.iter().enumerate() {
            if words.iter().any(|word| name.contains(word)) {
                let label = name.clone();
                columns.push(Column { index, label });
            }
        }
        columns
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|cells| Row { table: self, cells })
    }
}

fn repeats_header(cells: &StringRecord, header: &[String]) -> bool {
    cells.iter().map(normalized_name).eq(header.iter().cloned())
}

impl<'a> Row<'a> {
    /// The text of a cell, which is empty if the row ends before it.
    pub fn text(&self, column: &Column) -> &'a str {
        self.cells.get(column.index).unwrap_or_default()
    }

    /// The text of a cell, without the apostrophe that keeps a spreadsheet from running it.
    pub fn unescaped_text(&self, column: &Column) -> &'a str {
        let text = self.text(column);
        match text.strip_prefix('\'') {
            Some(formula) if formula.starts_with(FORMULA_STARTS) => formula,
            _ => text,
        }
    }

    /// Whether the cell is empty, or holds a word such as `NA` or `null` that stands for that.
    pub fn is_blank(&self, column: &Column) -> bool {
        let text = self.text(column);
        BLANK_SPELLINGS
            .iter()
            .any(|blank| text.eq_ignore_ascii_case(blank))
    }

    /// An optional column, if the table has it and this row has a value in it.
    pub fn filled<'c>(&self, column: &'c Option<Column>) -> Option<&'c Column> {
        column.as_ref().filter(|column| !self.is_blank(column))
    }

    /// Reads a yes or a no.
    pub fn flag(&self, column: &Column) -> Result<bool> {
        match self.text(column).to_ascii_lowercase().as_str() {
            "1" | "1.0" | "1,0" | "true" | "yes" | "y" => Ok(true),
            "0" | "0.0" | "0,0" | "false" | "no" | "n" => Ok(false),
            _ => Err(self.unexpected_value(column, "0 or 1")),
        }
    }

    /// An error that names the file and this row's line in it.
    pub fn error(&self, problem: impl Display) -> Error {
        let line = self.cells.position().map_or(0, csv::Position::line);
        Error::input(format!("{}, line {line}: {problem}", self.table.file_name))
    }

    /// An error that quotes a cell and says what is wrong with it.
    pub(super) fn cell_error(&self, column: &Column, problem: impl Display) -> Error {
        let text = self.text(column);
        self.error(format_args!("{} is `{text}`, {problem}", column.label))
    }

    pub(super) fn unexpected_value(&self, column: &Column, expected: &str) -> Error {
        self.cell_error(column, format_args!("which is not {expected}"))
    }
}
