//! Covered lines: placing reports in the repository, and laying coverage over a change.
//! Runs nothing and stores nothing.

mod delta;
mod placing;
mod python;
mod sources;
mod test_names;

pub use delta::Delta;
pub use placing::{Counts, place};
pub use python::PythonTraces;
pub use sources::Sources;
pub use test_names::frames;
