//! Running forewarn, and shortcuts for the commands that tests read their results from.

use std::process::{Child, Stdio};

use rusqlite::Connection;
use rusqlite::types::FromSql;
use serde_json::Value;

use super::arguments::Arguments;
use super::json::JsonExt;
use super::output::{CsvRow, Output, csv_rows};
use super::repo::Repo;
use super::tools::FOREWARN;

impl Repo {
    /// Runs forewarn.
    pub fn run(&self, arguments: impl Arguments) -> Output {
        self.exec(FOREWARN, arguments)
    }

    /// Runs forewarn, asserts that it succeeds, and returns its text.
    #[track_caller]
    pub fn ok(&self, arguments: impl Arguments) -> String {
        self.run(arguments).succeeded().stdout
    }

    /// Runs forewarn, asserts that it succeeds, and returns its JSON.
    #[track_caller]
    pub fn json(&self, arguments: impl Arguments) -> Value {
        let output = self.run(arguments.after("--format json"));
        output.succeeded().json()
    }

    /// Starts forewarn without waiting for it, and discards its standard output.
    pub fn start(&self, arguments: impl Arguments) -> Child {
        let mut command = self.command(FOREWARN, arguments);
        command.stdout(Stdio::null()).spawn().unwrap()
    }

    /// Runs `forewarn --format json test`.
    pub fn test(&self, arguments: impl Arguments) -> Output {
        self.run(arguments.after("--format json test"))
    }

    /// Runs `forewarn --format json generate`.
    pub fn generate(&self, arguments: impl Arguments) -> Output {
        self.run(arguments.after("--format json generate"))
    }

    /// Returns what `forewarn risk` says of one revision, or of `--staged` or `--worktree`.
    #[track_caller]
    pub fn score(&self, revision: &str) -> Value {
        self.json(["risk", revision])["commits"][0].take()
    }

    /// Returns the rows of `forewarn export risk`, oldest first.
    pub fn exported_commits(&self) -> Vec<CsvRow> {
        csv_rows(&self.ok("export risk"))
    }

    /// Returns one commit's row of `forewarn export risk`.
    #[track_caller]
    pub fn exported(&self, commit: &str) -> CsvRow {
        let mut rows = self.exported_commits().into_iter();
        rows.find(|row| row["commit"] == commit)
            .expect("the commit is exported")
    }

    /// Returns one file's entry in `forewarn diff`.
    #[track_caller]
    pub fn diff_of(&self, path: &str, arguments: impl Arguments) -> Value {
        self.json(arguments.after("diff")).file(path).clone()
    }

    /// Writes a report beside the repository, imports it, and returns what forewarn says of it.
    #[track_caller]
    pub fn import(&self, name: &str, content: impl AsRef<[u8]>) -> Value {
        let path = format!("../{name}");
        self.write(&path, content);
        self.json(["import", &path])["reports"][0].take()
    }

    /// Returns the first value that a query of the stored record gives.
    #[track_caller]
    pub fn query_record<Answer: FromSql>(&self, sql: &str) -> Answer {
        let record = Connection::open(self.path.join(".git/forewarn/record.sqlite")).unwrap();
        record.query_row(sql, [], |row| row.get(0)).unwrap()
    }
}
