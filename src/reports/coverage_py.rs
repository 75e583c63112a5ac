//! coverage.py's data file, an SQLite database.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::{Kind, Report};
use crate::domain::{Context, Result};

pub(super) fn read(path: &Path) -> Result<Report> {
    let mut report = Report::new(Kind::CoveragePy);
    let mut read = || -> rusqlite::Result<()> {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        database.query_row("SELECT version FROM coverage_schema", [], |_| Ok(()))?;
        let mut add = |path: &str, context: &str, arcs: &mut dyn Iterator<Item = (i32, i32)>| {
            let contexts = report.traces.entry(path.replace('\\', "/")).or_default();
            contexts.entry(context.into()).or_default().extend(arcs);
        };
        let joined = "JOIN file ON file.id = file_id JOIN context ON context.id = context_id";
        let sources = [
            "SELECT path, '', x'', NULL FROM file".to_owned(),
            format!("SELECT path, context, numbits, NULL FROM line_bits {joined}"),
            format!("SELECT path, context, fromno, tono FROM arc {joined}"),
        ];
        for sql in sources {
            let mut query = database.prepare(&sql)?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                let (path, context) = (row.get_ref(0)?.as_str()?, row.get_ref(1)?.as_str()?);
                match row.get(3)? {
                    Some(to) => add(path, context, &mut [(row.get(2)?, to)].into_iter()),
                    None => add(
                        path,
                        context,
                        &mut set_bits(row.get_ref(2)?.as_blob()?).map(|line| (line, 0)),
                    ),
                }
            }
        }
        Ok(())
    };
    read().or_input("is a database, but not coverage.py's data file")?;
    Ok(report)
}

fn set_bits(bytes: &[u8]) -> impl Iterator<Item = i32> {
    (0..bytes.len() * 8)
        .filter(|bit| bytes[bit / 8] & (1 << (bit % 8)) != 0)
        .map(|bit| bit as i32)
}
