//! Reads tables as spreadsheets save them: with any usual separator or as a workbook, with a title
//! above the header, with empty rows, and with headers in any letter case.

mod column;
mod dates;
mod delimited;
mod header;
mod numbers;
mod read;
mod rows;
mod time_spellings;
mod workbook;

pub use column::{Column, ColumnName};
pub use read::is_table;
pub use rows::{Row, Table};

pub(super) use time_spellings::DateOrder;
