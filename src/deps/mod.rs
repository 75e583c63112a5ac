//! Who depends on whom, from source alone. Knows nothing of git or of tests.

mod classes;
mod files;
mod modules;

pub use classes::{Class, ClassGraph, Dependency, Place};
pub use files::FileGraph;
