//! Which files and which classes depend on which, as far as their source tells.
//!
//! It takes text that has already been read, and runs none of it.

pub mod classes;
mod files;
mod modules;

pub use files::FileGraph;
