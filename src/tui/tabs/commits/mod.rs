//! The Commits tab, which lists the history with its risk and opens a commit's diff or tests.

mod details;
mod finding_actions;
mod generated_tests;
mod generation;
mod history;
mod label_prompt;
mod list;
mod row;
mod tab;

pub use tab::CommitsTab;
