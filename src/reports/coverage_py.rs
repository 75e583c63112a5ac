//! Reads coverage.py's data file, which is an SQLite database.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, Row};

use super::content::{Jump, TraceReport};
use crate::domain::{Context, Result};

/// Every measured file, also one in which nothing ran, with the empty context.
const FILES_QUERY: &str = "SELECT path, '' FROM file";
/// The lines that ran, which are stored if branches were not measured.
const LINES_QUERY: &str = "SELECT path, context, numbits FROM line_bits \
    JOIN file ON file.id = file_id JOIN context ON context.id = context_id";
/// The jumps that were made, which are stored if branches were measured.
const JUMPS_QUERY: &str = "SELECT path, context, fromno, tono FROM arc \
    JOIN file ON file.id = file_id JOIN context ON context.id = context_id";

pub(super) fn read(path: &Path) -> Result<TraceReport> {
    read_database(path).or_input("is a database, but not coverage.py's data file")
}

fn read_database(path: &Path) -> rusqlite::Result<TraceReport> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // This fails on the database of any other program.
    database.query_row("SELECT version FROM coverage_schema", [], |_| Ok(()))?;

    let mut report = TraceReport::default();
    read_rows(&database, FILES_QUERY, &mut report, |_, _| Ok(()))?;
    read_rows(&database, LINES_QUERY, &mut report, |row, jumps| {
        let lines = set_bits(row.get_ref(2)?.as_blob()?);
        jumps.extend(lines.map(Jump::of_single_line));
        Ok(())
    })?;
    read_rows(&database, JUMPS_QUERY, &mut report, |row, jumps| {
        jumps.push(Jump {
            from: row.get(2)?,
            to: row.get(3)?,
        });
        Ok(())
    })?;
    Ok(report)
}

/// Runs a query whose rows start with a path and a context. `add_jumps` adds what the rest of a row
/// holds to the jumps of that path and context.
fn read_rows(
    database: &Connection,
    query: &str,
    report: &mut TraceReport,
    add_jumps: impl Fn(&Row, &mut Vec<Jump>) -> rusqlite::Result<()>,
) -> rusqlite::Result<()> {
    let mut statement = database.prepare(query)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let path = row.get_ref(0)?.as_str()?.replace('\\', "/");
        let context = row.get_ref(1)?.as_str()?;
        let contexts = report.files.entry(path).or_default();
        add_jumps(row, contexts.entry(context.into()).or_default())?;
    }
    Ok(())
}

/// The positions of the bits that are set, counted from the lowest bit of the first byte.
fn set_bits(bytes: &[u8]) -> impl Iterator<Item = i32> {
    (0..bytes.len() * 8)
        .filter(|bit| bytes[bit / 8] & (1 << (bit % 8)) != 0)
        .map(|bit| bit as i32)
}
