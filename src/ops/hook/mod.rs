//! The pre-push hook: putting it in place, and what it says.

mod install;
mod push;
pub mod tests;
mod untested;

pub use install::{Installed, install, uninstall};
pub use push::{Review, review};
pub use untested::Untested;
