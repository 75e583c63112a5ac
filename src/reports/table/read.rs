//! Reads a table from a file, in the format that its name suggests.

use std::path::Path;

use super::column::ColumnName;
use super::header::is_missing_column_error;
use super::rows::Table;
use super::{delimited, workbook};
use crate::domain::Result;
use crate::domain::text::extension;

impl Table {
    /// Reads a table that must have the `required` columns. They also show which row is its header.
    pub fn read<'a>(path: &Path, required: &[impl Into<ColumnName<'a>> + Copy]) -> Result<Self> {
        let required: Vec<ColumnName> = required.iter().map(|name| (*name).into()).collect();
        if is_workbook(path) {
            workbook::read(path, &required)
        } else {
            delimited::read(path, &required)
        }
    }

    /// Like [`Self::read`], but returns `None` if the table lacks one of the columns.
    pub fn read_if_it_has(path: &Path, required: &[ColumnName]) -> Result<Option<Self>> {
        match Self::read(path, required) {
            Ok(table) => Ok(Some(table)),
            Err(error) if is_missing_column_error(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// Whether the file's name is that of a workbook, or of delimited text that may be packed.
pub fn is_table(path: &Path) -> bool {
    let unpacked_extension = extension(path.to_string_lossy().trim_end_matches(".gz"));
    is_workbook(path) || matches!(unpacked_extension.as_str(), "csv" | "tsv")
}

fn is_workbook(path: &Path) -> bool {
    let extension = extension(&path.to_string_lossy());
    matches!(extension.as_str(), "xlsx" | "xlsm" | "xls" | "ods")
}
