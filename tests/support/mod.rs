//! What the integration tests share: a sealed repository for each test, and ways to drive
//! forewarn in it.

mod arguments;
pub mod builds;
pub mod chat;
mod checks;
mod commands;
mod histories;
mod json;
mod output;
pub mod projects;
mod pushes;
mod repo;
mod terminal;
mod tools;

pub use checks::{assert_has, assert_lacks, eventually, seeded_cases};
pub use histories::unique_lines;
pub use json::JsonExt;
pub use output::{CsvRow, Output, assert_tests, csv_rows, name_set, test_name, test_names};
pub use repo::{DAY, Repo, START_TIME};
pub use terminal::keys;
pub use tools::{BUILT_FOREWARN, FOREWARN, ROOT, Tool, WORKER, cache_path};
