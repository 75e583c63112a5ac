//! The record's labels, and its trials of generated tests.

use rusqlite::{Connection, params};

use super::Record;
use crate::domain::{
    CommitLabel, Context, Feedback, GenerationResult, GenerationVerdict, PatchId, Result,
};

impl Record {
    /// `None` withdraws the earlier label.
    pub fn add_label(&self, label: &Feedback<Option<CommitLabel>>) -> Result<()> {
        self.with(|database| insert_label(database, label, label.value))
    }

    pub fn add_trial(
        &self,
        trial: &Feedback<&GenerationResult>,
        labels_defective: bool,
    ) -> Result<()> {
        let tests = serde_json::to_string(trial.value).expect("plain values serialize");
        let (patch, finding) = (
            trial.patch.map(|patch| patch.0.cast_signed()),
            trial.value.verdict().into_str(),
        );
        self.change(|database| {
            let sql = "INSERT INTO trials (commit_id, patch_id, verdict, recorded_at, tests) VALUES (?, ?, ?, ?, ?)";
            database.execute(sql, params![trial.commit.to_string(), patch, finding, trial.recorded_at, tests])?;
            if labels_defective { insert_label(database, trial, Some(CommitLabel::Defective)) } else { Ok(()) }
        })
    }

    /// In the order given.
    pub fn labels(&self) -> Result<Vec<Feedback<Option<CommitLabel>>>> {
        self.feedback("labels", |_, word| {
            [CommitLabel::Defective, CommitLabel::Clean]
                .into_iter()
                .find(|known| word == known.into_str())
        })
    }

    /// In the order run, each with the number by which [`Self::generated`] knows it.
    pub fn trials(&self) -> Result<Vec<Feedback<(GenerationVerdict, i64)>>> {
        let finding = |word: &str| {
            [GenerationVerdict::Defect, GenerationVerdict::NoDefectFound]
                .into_iter()
                .find(|known| word == known.into_str())
        };
        self.feedback("trials", |id, word| {
            (finding(word).unwrap_or(GenerationVerdict::Inconclusive), id)
        })
    }

    pub fn generated(&self, trial: i64) -> Result<GenerationResult> {
        let tests: String = self.with(|database| {
            database.query_row("SELECT tests FROM trials WHERE id = ?", [trial], |row| {
                row.get(0)
            })
        })?;
        serde_json::from_str(&tests).or_environment("cannot read the generated tests on record")
    }

    fn feedback<T>(&self, table: &str, said: impl Fn(i64, &str) -> T) -> Result<Vec<Feedback<T>>> {
        let sql = format!(
            "SELECT id, commit_id, patch_id, coalesce(verdict, ''), recorded_at FROM {table} ORDER BY id"
        );
        let rows: Vec<(i64, String, Option<i64>, String, i64)> = self.with(|database| {
            database
                .prepare(&sql)?
                .query_map([], |row| row.try_into())?
                .collect()
        })?;
        let feedback =
            |(id, commit, patch, word, recorded_at): (i64, String, Option<i64>, String, i64)| {
                let patch = patch.map(|patch| PatchId(patch.cast_unsigned()));
                Ok(Feedback {
                    commit: commit.parse()?,
                    patch,
                    value: said(id, &word),
                    recorded_at,
                })
            };
        rows.into_iter().map(feedback).collect()
    }
}

fn insert_label<T>(
    database: &Connection,
    on: &Feedback<T>,
    verdict: Option<CommitLabel>,
) -> rusqlite::Result<()> {
    let patch = on.patch.map(|patch| patch.0.cast_signed());
    let sql = "INSERT INTO labels (commit_id, patch_id, verdict, recorded_at) VALUES (?, ?, ?, ?)";
    database
        .execute(
            sql,
            params![
                on.commit.to_string(),
                patch,
                verdict.map(CommitLabel::into_str),
                on.recorded_at
            ],
        )
        .map(drop)
}
