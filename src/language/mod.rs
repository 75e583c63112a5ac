//! What a language and a test runner must provide, and the machinery that all runners share.
//!
//! Nothing here knows a particular language. Shared code asks a [`Language`] and never tests for
//! one. `docs/architecture.md` says how to add a language.

pub mod classes;
pub mod coverage;
pub mod declarations;
pub mod failures;
mod file_tree;
pub mod files;
pub mod generation;
pub mod imports;
mod interface;
pub mod placing;
pub mod roles;
pub mod runner;
pub mod style;
mod test_ids;
pub mod tools;

pub use file_tree::FileTree;
pub use interface::Language;
pub use test_ids::TestIds;
