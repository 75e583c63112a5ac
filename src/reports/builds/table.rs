//! Builds as rows of a table.

use std::path::Path;

use super::{Builds, ending};
use crate::domain::{Build, BuildOutcome, BuiltChange, CommitId, Result};
use crate::reports::manual::ID as TEST_ID;
use crate::reports::table::{Column, Table};

const BUILD: &str = "build|build|build id|build number|build no|pipeline|pipeline id";
const REQUIRED: [&str; 4] = [
    BUILD,
    "time|time|started|started at|start|start time|date|created at",
    "seconds|seconds|duration|duration seconds|duration s",
    "result|result|status|outcome|conclusion|state",
];

/// A tester's sheet may name the build too, but it has a column for the test.
pub(super) fn read(
    path: &Path,
    resolve: &dyn Fn(&str) -> Option<CommitId>,
) -> Result<Option<Builds>> {
    let holds_builds =
        |table: Table| table.column(TEST_ID).is_none() || table.column("is_pull_request").is_some();
    Table::read_if_it_has(path, &[BUILD])?
        .is_some_and(holds_builds)
        .then(|| read_required(path, resolve))
        .transpose()
}

pub(super) fn read_required(
    path: &Path,
    resolve: &dyn Fn(&str) -> Option<CommitId>,
) -> Result<Builds> {
    let table = Table::read(path, &REQUIRED)?;
    let [id, time, seconds, result] =
        REQUIRED.map(|names| table.column(names).expect("it is required"));
    let [commit, branch, is_main, is_pull_request] = [
        "commit|commit|commit id|sha|head sha",
        "branch",
        "branch_is_main",
        "is_pull_request",
    ]
    .map(|names| table.column(names));
    let sizes = [
        "commits",
        "src_churn",
        "test_churn",
        "files_added",
        "files_deleted",
        "files_modified",
    ]
    .map(|name| table.column(name));
    let (day_first, mut read) = (table.has_day_first(&time)?, Builds::default());
    for row in table.rows() {
        let filled =
            |column: &Option<Column>| column.clone().filter(|column| !row.is_blank(column));
        let word = row.text(&result);
        let unknown = || {
            row.error(format!(
                "the result `{word}` is not passed, failed, errored or cancelled"
            ))
        };
        let is_timed = |ending: &BuildOutcome| {
            !row.is_blank(&seconds)
                || matches!(ending, BuildOutcome::Cancelled | BuildOutcome::Errored)
        };
        let Some(ending) = ending(word).ok_or_else(unknown)?.filter(is_timed) else {
            read.left_out += 1;
            continue;
        };
        if row.text(&id).is_empty() {
            return Err(row.error("this build has no id"));
        }
        let is_rounded = |text: &&str| {
            text.to_uppercase()
                .split_once("E+")
                .is_some_and(|(_, power)| power.parse::<u8>().is_ok())
        };
        if let Some(rounded) = [Some(&id), commit.as_ref()]
            .into_iter()
            .flatten()
            .map(|column| row.text(column))
            .find(is_rounded)
        {
            return Err(row
                .error(format!("a spreadsheet has rounded an id to `{rounded}`"))
                .hint("export it again, with that column as text"));
        }
        let mut amounts = [0.0; 6];
        for (amount, column) in amounts.iter_mut().zip(&sizes) {
            *amount = filled(column)
                .map_or(Ok(0.0), |column| row.amount(&column))?
                .min(1e12) as f32;
        }
        let [commits, code_lines, other_lines, added, deleted, modified] = amounts;
        let change = BuiltChange {
            commits,
            code_lines,
            other_lines,
            files: added + deleted + modified,
            risk: None,
        };
        let flag = |column| filled(column).map(|column| row.flag(&column)).transpose();
        let commit = filled(&commit).map(|commit| row.text(&commit).to_lowercase());
        read.builds.push(Build {
            source: "table".into(),
            id: row.inert_text(&id).into(),
            attempt: 1,
            workflow: String::new(),
            commit: commit.and_then(|commit| commit.parse().ok().or_else(|| resolve(&commit))),
            branch: filled(&branch)
                .map(|branch| row.inert_text(&branch).into())
                .unwrap_or_default(),
            is_main: flag(&is_main)?,
            is_pull_request: flag(&is_pull_request)?.unwrap_or(false),
            started_at: row.any_time(&time, day_first)?,
            seconds: if row.is_blank(&seconds) {
                0.0
            } else {
                row.seconds(&seconds)?
            },
            outcome: ending,
            change: filled(&sizes[1]).map(|_| change),
        });
    }
    Ok(read)
}
