//! The record's audits: what `--affected` would have done in place of each run of all the tests.

use rusqlite::params;

use super::record::Record;
use crate::domain::{Result, TestId, time};

/// What one run of all the tests showed of the selection.
#[derive(Default)]
pub struct Audit {
    pub test_count: u32,
    /// How many tests `--affected` would have left out.
    pub left_out_count: u32,
    pub failure_count: u32,
    /// The failing tests among those that it would have left out.
    pub missed: Vec<TestId>,
}

/// The sums over all audits.
#[derive(Default)]
pub struct AuditTally {
    pub run_count: u32,
    pub test_count: u32,
    pub left_out_count: u32,
    pub failure_count: u32,
    pub missed_count: u32,
}

impl Record {
    pub fn add_audit(&self, audit: &Audit) -> Result<()> {
        let sql = "INSERT INTO audits (recorded_at, tests, left_out, failed, missed)
                   VALUES (?, ?, ?, ?, ?)";
        let values = params![
            time::now(),
            audit.test_count,
            audit.left_out_count,
            audit.failure_count,
            serde_json::json!(audit.missed).to_string(),
        ];
        self.in_transaction(|database| database.execute(sql, values).map(drop))
    }

    pub fn audit_tally(&self) -> Result<AuditTally> {
        let sql = "SELECT count(*), ifnull(sum(tests), 0), ifnull(sum(left_out), 0),
                       ifnull(sum(failed), 0), ifnull(sum(json_array_length(missed)), 0)
                   FROM audits";
        self.with_database(|database| {
            database.query_row(sql, [], |row| {
                Ok(AuditTally {
                    run_count: row.get(0)?,
                    test_count: row.get(1)?,
                    left_out_count: row.get(2)?,
                    failure_count: row.get(3)?,
                    missed_count: row.get(4)?,
                })
            })
        })
    }
}
