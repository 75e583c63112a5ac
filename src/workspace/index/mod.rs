//! The index: a cached stream of scored commits that is kept level with HEAD. Other tips are
//! scored beside it, from the latest checkpoint that they share with it.

mod checkpoints;
mod context;
mod diffs;
pub(super) mod dqn_files;
mod entry;
mod open;
mod stream;
mod training_window;

pub use entry::IndexEntry;
pub use open::{Index, update};
pub use stream::ScoredStream;

pub use crate::store::Locking;
