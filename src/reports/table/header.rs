//! Finds the header among the first rows of a table.

use std::cmp::Reverse;

use csv::StringRecord;

use super::column::{ColumnName, normalized_name};
use crate::domain::{Error, Result};

/// The header is among this many rows at the top.
pub(super) const MAX_HEADER_ROW: usize = 30;
/// A row with this many filled cells is too wide to be a title.
const WIDER_THAN_A_TITLE: usize = 3;
const MISSING_COLUMN_PHRASE: &str = "has no column named";

/// A row that may be the header.
pub(super) struct Header<'a> {
    /// The number of rows above it.
    pub row_index: usize,
    /// Its cells, normalized.
    pub names: Vec<String>,
    /// The labels of the required columns that it lacks.
    missing: Vec<&'a str>,
}

/// How unlike a header a row is. Fields are compared in their order, and the least wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Misfit {
    missing_columns: usize,
    /// A title such as "Test" or "Version, 2" can look like a header, but a narrower one.
    width: Reverse<usize>,
}

impl<'a> Header<'a> {
    /// The first of the rows that fit best, or `None` if there are no rows.
    pub fn find(
        top_rows: impl Iterator<Item = StringRecord>,
        required: &[ColumnName<'a>],
    ) -> Option<Self> {
        top_rows
            .enumerate()
            .map(|(row_index, cells)| Self::new(row_index, &cells, required))
            .min_by_key(Self::misfit)
    }

    fn new(row_index: usize, cells: &StringRecord, required: &[ColumnName<'a>]) -> Self {
        let names: Vec<_> = cells.iter().map(normalized_name).collect();
        let missing = required
            .iter()
            .filter(|column| column.position_in(&names).is_none())
            .map(|column| column.label)
            .collect();
        Self {
            row_index,
            names,
            missing,
        }
    }

    pub fn misfit(&self) -> Misfit {
        let width = self.names.iter().filter(|name| !name.is_empty()).count();
        Misfit {
            missing_columns: self.missing.len(),
            width: Reverse(width.min(WIDER_THAN_A_TITLE)),
        }
    }

    /// Fails unless the header has each required column exactly once.
    pub fn check(&self, file_name: &str, required: &[ColumnName]) -> Result<()> {
        if !self.missing.is_empty() {
            let missing = self.missing.join(", ");
            let message = format!("{file_name} {MISSING_COLUMN_PHRASE} {missing}");
            return Err(Error::input(message));
        }
        for column in required {
            if let Some(position) = column.position_in(&self.names)
                && self.names[position + 1..].contains(&self.names[position])
            {
                let message = format!("{file_name} has two columns named {}", column.label);
                return Err(Error::input(message));
            }
        }
        Ok(())
    }
}

pub(super) fn is_missing_column_error(error: &Error) -> bool {
    error.message.contains(MISSING_COLUMN_PHRASE)
}

pub(super) fn empty_file_error(file_name: &str) -> Error {
    Error::input(format!("{file_name} is empty"))
}
