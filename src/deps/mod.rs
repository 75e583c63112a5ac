//! Who depends on whom, from source alone. Knows nothing of git or of tests.

mod files;
mod modules;

pub use files::FileGraph;
