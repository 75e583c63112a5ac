//! What the record keeps of `check`, so that a later call, the hook and the TUI need not run it.

use std::collections::BTreeSet;

use rusqlite::params;
use strum::IntoStaticStr;

use super::record::Record;
use crate::domain::{ObjectId, Result};

/// The record stores these names in lower case.
#[derive(Clone, Copy, IntoStaticStr)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum RunMark {
    /// A probe that ran a branch's base as it is, with no files laid over it.
    Base,
    /// A run of a check in which nothing broke, so that a later check may go on from its passes.
    Unbroken,
}

impl Record {
    /// Notes that all the tests which the change from `base_tree` to `tree` affects have run.
    pub fn add_check(&self, tree: ObjectId, base_tree: ObjectId) -> Result<()> {
        self.with_database(|database| {
            let sql = "INSERT OR IGNORE INTO checks VALUES (?, ?)";
            database.execute(sql, [tree.to_string(), base_tree.to_string()])?;
            Ok(())
        })
    }

    /// Without a `base_tree`, a check against any base counts.
    pub fn has_check(&self, tree: ObjectId, base_tree: Option<ObjectId>) -> Result<bool> {
        let sql = "SELECT 1 FROM checks WHERE tree = ? AND base_tree = coalesce(?, base_tree)";
        let trees = params![tree.to_string(), base_tree.map(|id| id.to_string())];
        self.with_database(|database| database.prepare(sql)?.exists(trees))
    }

    pub fn mark_run(&self, run: i64, mark: RunMark) -> Result<()> {
        self.with_database(|database| {
            let sql = "INSERT INTO run_marks VALUES (?, ?)";
            database.execute(sql, params![run, mark.into_str()])?;
            Ok(())
        })
    }

    pub fn runs_marked(&self, mark: RunMark) -> Result<BTreeSet<i64>> {
        self.with_database(|database| {
            let mut query = database.prepare("SELECT run FROM run_marks WHERE mark = ?")?;
            query
                .query_map([mark.into_str()], |row| row.get(0))?
                .collect()
        })
    }

    /// Notes that the test of the difference with this identity passes on the tree.
    pub fn add_mended_difference(&self, tree: ObjectId, identity: &str) -> Result<()> {
        self.with_database(|database| {
            let sql = "INSERT OR IGNORE INTO mended_differences VALUES (?, ?)";
            database.execute(sql, params![tree.to_string(), identity])?;
            Ok(())
        })
    }

    pub fn mended_differences(&self, tree: ObjectId) -> Result<BTreeSet<String>> {
        self.with_database(|database| {
            let sql = "SELECT difference FROM mended_differences WHERE tree = ?";
            let mut query = database.prepare(sql)?;
            query
                .query_map([tree.to_string()], |row| row.get(0))?
                .collect()
        })
    }
}
