//! Reads a data file for `eval risk`: a table of commits, with the columns of `export risk`.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::domain::{Error, Result};
use crate::history::Features;
use crate::reports::table::{Column, Row, Table};
use crate::risk::data_set::{DataFileRow, DataSet};

/// Larger values count as this, so that nothing computed from them overflows.
const MAX_FEATURE_VALUE: f64 = 1e12;

type FeatureField = fn(&mut Features) -> &mut f32;

/// The columns of Kamei's numeric features, each with the field that it fills.
const FEATURE_COLUMNS: [(&str, FeatureField); 13] = [
    ("ns", |features| &mut features.subsystems),
    ("nd", |features| &mut features.folders),
    ("nf", |features| &mut features.files),
    ("entropy", |features| &mut features.entropy),
    ("la", |features| &mut features.lines_added),
    ("ld", |features| &mut features.lines_deleted),
    ("lt", |features| &mut features.lines_before),
    ("ndev", |features| &mut features.earlier_authors),
    ("age", |features| &mut features.days_unchanged),
    ("nuc", |features| &mut features.earlier_changes),
    ("exp", |features| &mut features.experience),
    ("rexp", |features| &mut features.recent_experience),
    ("sexp", |features| &mut features.subsystem_experience),
];

pub fn read_data_file(path: &Path) -> Result<DataSet> {
    let mut required = vec!["commit", "time", "fix", "found_after_days"];
    required.extend(FEATURE_COLUMNS.map(|(name, _)| name));
    let table = Table::read(path, &required)?;
    let columns = Columns::find(&table);

    let mut rows = Vec::new();
    let mut seen_ids = FxHashSet::default();
    for row in table.rows() {
        let id = row.text(&columns.commit);
        if id.is_empty() || !seen_ids.insert(id.to_owned()) {
            let problem = format!("each row needs a commit id of its own, and this one has `{id}`");
            return Err(row.error(problem));
        }
        rows.push(columns.read(&row)?);
    }

    let name = path.display();
    if rows.is_empty() {
        return Err(Error::input(format!("{name} has no rows below its header")));
    }
    if mostly_runs_backwards(&rows) {
        let error = Error::input(format!("{name} runs backwards in time"));
        return Err(error.hint("sort it oldest first"));
    }
    Ok(DataSet::from_rows(rows))
}

/// Some steps back are usual, since author dates do not follow the order of history.
fn mostly_runs_backwards(rows: &[DataFileRow]) -> bool {
    let steps_back = rows
        .windows(2)
        .filter(|pair| pair[0].authored_at > pair[1].authored_at)
        .count();
    2 * steps_back > rows.len()
}

struct Columns {
    commit: Column,
    time: Column,
    fix: Column,
    found_after_days: Column,
    features: [(Column, FeatureField); FEATURE_COLUMNS.len()],
    defective: Option<Column>,
    test_finds: Option<Column>,
}

impl Columns {
    fn find(table: &Table) -> Self {
        Self {
            commit: table.required_column("commit"),
            time: table.required_column("time"),
            fix: table.required_column("fix"),
            found_after_days: table.required_column("found_after_days"),
            features: FEATURE_COLUMNS.map(|(name, field)| (table.required_column(name), field)),
            defective: table.column("defective"),
            test_finds: table.column("test_finds"),
        }
    }

    fn read(&self, row: &Row) -> Result<DataFileRow> {
        let mut features = self.read_numeric_features(row)?;
        let authored_at = row.time(&self.time)?;
        let found_after_days = if row.is_blank(&self.found_after_days) {
            None
        } else {
            Some(row.amount(&self.found_after_days)?)
        };
        features.is_fix = row.flag(&self.fix)?;
        let tests_would_find = match &self.test_finds {
            Some(column) => Some(flag_unless_blank(row, column)?.unwrap_or(false)),
            None => None,
        };
        let is_defective = match &self.defective {
            Some(column) => flag_unless_blank(row, column)?,
            None => Some(found_after_days.is_some()),
        };
        Ok(DataFileRow {
            id: row.text(&self.commit).to_owned(),
            authored_at,
            features,
            found_after_days,
            is_defective,
            tests_would_find,
        })
    }

    fn read_numeric_features(&self, row: &Row) -> Result<Features> {
        let mut features = Features::default();
        for (column, field) in &self.features {
            *field(&mut features) = row.amount(column)?.min(MAX_FEATURE_VALUE) as f32;
        }
        // A data file does not say which lines are production code, so all are taken to be.
        features.code_added = features.lines_added;
        features.code_deleted = features.lines_deleted;
        Ok(features)
    }
}

fn flag_unless_blank(row: &Row, column: &Column) -> Result<Option<bool>> {
    if row.is_blank(column) {
        return Ok(None);
    }
    Ok(Some(row.flag(column)?))
}
