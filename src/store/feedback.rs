//! The record's feedback on commits: the labels that they were given, and the results of
//! generating tests for them. The latter lie in the table `trials`.

use std::collections::BTreeSet;

use rusqlite::{Connection, Row, params};
use serde::Serialize;

use super::record::Record;
use crate::domain::{
    CommitId, CommitLabel, Context, Feedback, GenerationResult, GenerationVerdict, PatchId, Result,
};

/// One time that tests were generated for a commit, without the tests themselves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct StoredGeneration {
    pub verdict: GenerationVerdict,
    /// The number by which [`Record::generation_result`] finds the tests.
    pub id: i64,
}

/// The columns that both tables of feedback have.
struct FeedbackRow {
    id: i64,
    commit: String,
    patch: Option<i64>,
    /// This is empty for a label that was withdrawn.
    verdict: String,
    recorded_at: i64,
}

impl Record {
    /// Labels a commit. A value of `None` withdraws the earlier label.
    pub fn add_label(&self, label: &Feedback<Option<CommitLabel>>) -> Result<()> {
        self.with_database(|database| insert_label(database, label, label.value))
    }

    /// Stores generated tests. With `labels_defective`, the same transaction labels the commit.
    pub fn add_generation(
        &self,
        generation: &Feedback<&GenerationResult>,
        labels_defective: bool,
    ) -> Result<()> {
        let tests = serde_json::to_string(generation.value).expect("plain values serialize");
        let verdict = generation.value.verdict();
        self.in_transaction(|database| {
            database.execute(
                "INSERT INTO trials (commit_id, patch_id, verdict, recorded_at, tests)
                 VALUES (?, ?, ?, ?, ?)",
                params![
                    generation.commit.to_string(),
                    patch_column(generation.patch),
                    verdict.into_str(),
                    generation.recorded_at,
                    tests,
                ],
            )?;
            if labels_defective {
                insert_label(database, generation, Some(CommitLabel::Defective))?;
            }
            Ok(())
        })
    }

    /// Every label, in the order in which they were given.
    pub fn labels(&self) -> Result<Vec<Feedback<Option<CommitLabel>>>> {
        self.feedback_in("labels", |row| parse_label(&row.verdict))
    }

    /// Every time that tests were generated, oldest first.
    pub fn generations(&self) -> Result<Vec<Feedback<StoredGeneration>>> {
        self.feedback_in("trials", |row| StoredGeneration {
            verdict: parse_generation_verdict(&row.verdict),
            id: row.id,
        })
    }

    /// The tests and notes of the [`StoredGeneration`] with this id.
    pub fn generation_result(&self, id: i64) -> Result<GenerationResult> {
        let json: String = self.with_database(|database| {
            let sql = "SELECT tests FROM trials WHERE id = ?";
            database.query_row(sql, [id], |row| row.get(0))
        })?;
        serde_json::from_str(&json).or_environment("cannot read the generated tests on record")
    }

    /// `identity` is that of a difference which generated tests found in the commit.
    pub fn add_meant_difference(
        &self,
        commit: CommitId,
        patch: Option<PatchId>,
        identity: &str,
    ) -> Result<()> {
        self.with_database(|database| {
            let sql =
                "INSERT INTO meant_differences (commit_id, patch_id, difference) VALUES (?, ?, ?)";
            database.execute(
                sql,
                params![commit.to_string(), patch_column(patch), identity],
            )?;
            Ok(())
        })
    }

    /// The identities of what was called meant in this commit, or in another with the same change.
    pub fn meant_differences(
        &self,
        commit: CommitId,
        patch: Option<PatchId>,
    ) -> Result<BTreeSet<String>> {
        self.with_database(|database| {
            let sql =
                "SELECT difference FROM meant_differences WHERE commit_id = ? OR patch_id = ?";
            let mut query = database.prepare(sql)?;
            let keys = params![commit.to_string(), patch_column(patch)];
            query.query_map(keys, |row| row.get(0))?.collect()
        })
    }

    fn feedback_in<T>(
        &self,
        table: &str,
        value_of: impl Fn(&FeedbackRow) -> T,
    ) -> Result<Vec<Feedback<T>>> {
        let sql = format!(
            "SELECT id, commit_id, patch_id, coalesce(verdict, ''), recorded_at
             FROM {table} ORDER BY id"
        );
        let rows: Vec<FeedbackRow> = self.with_database(|database| {
            let mut query = database.prepare(&sql)?;
            query.query_map([], read_feedback_row)?.collect()
        })?;
        let mut feedback = Vec::with_capacity(rows.len());
        for row in rows {
            feedback.push(Feedback {
                commit: row.commit.parse()?,
                patch: row.patch.map(|patch| PatchId(patch.cast_unsigned())),
                value: value_of(&row),
                recorded_at: row.recorded_at,
            });
        }
        Ok(feedback)
    }
}

fn read_feedback_row(row: &Row) -> rusqlite::Result<FeedbackRow> {
    Ok(FeedbackRow {
        id: row.get(0)?,
        commit: row.get(1)?,
        patch: row.get(2)?,
        verdict: row.get(3)?,
        recorded_at: row.get(4)?,
    })
}

/// Gives the label to the commit of `occasion`, at the time of `occasion`.
fn insert_label<T>(
    database: &Connection,
    occasion: &Feedback<T>,
    label: Option<CommitLabel>,
) -> rusqlite::Result<()> {
    database.execute(
        "INSERT INTO labels (commit_id, patch_id, verdict, recorded_at) VALUES (?, ?, ?, ?)",
        params![
            occasion.commit.to_string(),
            patch_column(occasion.patch),
            label.map(|label| label.into_str()),
            occasion.recorded_at,
        ],
    )?;
    Ok(())
}

/// SQLite has only signed integers.
fn patch_column(patch: Option<PatchId>) -> Option<i64> {
    patch.map(|patch| patch.0.cast_signed())
}

fn parse_label(stored: &str) -> Option<CommitLabel> {
    [CommitLabel::Defective, CommitLabel::Clean]
        .into_iter()
        .find(|label| label.into_str() == stored)
}

fn parse_generation_verdict(stored: &str) -> GenerationVerdict {
    [GenerationVerdict::Defect, GenerationVerdict::NoDefectFound]
        .into_iter()
        .find(|verdict| verdict.into_str() == stored)
        .unwrap_or(GenerationVerdict::Inconclusive)
}
