//! Which files and which classes depend on which, as far as their source tells.
//!
//! It takes text that has already been read, and runs none of it.

pub mod classes;
mod files;
mod test_link;

pub use files::{FileGraph, ImportChain};
pub use test_link::TestLink;
