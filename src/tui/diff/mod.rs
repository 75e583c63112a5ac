//! A diff, with its files and methods on the left and all their lines on the right.
//!
//! The Commits tab shows one for a commit, and the Changes tab shows one for the branch.

mod colourings;
mod document;
mod lines;
mod outline;
mod view;

pub use outline::file_row;
pub use view::{ACTIONS, DiffView};
