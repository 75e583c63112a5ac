//! Loads and computes what the TUI shows, with one file for each subject.
//!
//! The TUI reaches git, the store and the languages only through `ops`. So these files also
//! re-export the plain result types that it draws.

pub mod builds;
pub mod classes;
pub mod commit_search;
pub mod commits;
pub mod diff;
pub mod editor;
pub mod failures;
pub mod generation;
pub mod highlights;
pub mod insights;
pub mod repository;
pub mod test_list;
pub mod watch;
