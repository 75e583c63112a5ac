//! The record's tests that were found to depend on the runner's own order.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::params;

use super::record::Record;
use crate::domain::{Result, TestId};

impl Record {
    /// Notes that the test needs these suites to run whole, and in the runner's own order.
    pub fn add_order_dependence(&self, test: &TestId, suites: &BTreeSet<String>) -> Result<()> {
        self.in_transaction(|database| {
            let sql = "INSERT OR IGNORE INTO order_dependences VALUES (?, ?)";
            let mut insert = database.prepare(sql)?;
            for suite in suites {
                insert.execute(params![test.0, suite])?;
            }
            Ok(())
        })
    }

    /// The suites that each such test needs.
    pub fn order_dependences(&self) -> Result<BTreeMap<TestId, BTreeSet<String>>> {
        self.with_database(|database| {
            let mut query = database.prepare("SELECT test, suite FROM order_dependences")?;
            let mut rows = query.query([])?;
            let mut dependences: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
            while let Some(row) = rows.next()? {
                let suites = dependences.entry(TestId(row.get("test")?)).or_default();
                suites.insert(row.get("suite")?);
            }
            Ok(dependences)
        })
    }

    /// Turns a run whose outcomes our order had falsified into a probe, so that it is no part of
    /// the tests' history and stands in for no other run.
    pub fn discredit_run(&self, run: i64) -> Result<()> {
        self.in_transaction(|database| {
            let sql = "UPDATE runs SET origin = 'probe', whole = 0, recipe = 0 WHERE id = ?";
            database.execute(sql, [run])?;
            Ok(())
        })
    }
}
