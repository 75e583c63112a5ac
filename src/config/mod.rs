//! The settings, and how they are read from the user's, the repository's and the clone's files.
//!
//! The repository's file arrives as text, so this module knows nothing of git. The keys of each
//! language arrive as [`Extensions`], so it knows no language either.

mod extensions;
mod file;
mod generation;
mod hook;
mod load;
mod risk;
mod settings;
mod testing;
mod torch;
mod trust;
mod values;

pub use extensions::{Extensions, LanguageKey, Table, ValueKind};
pub use generation::Generate;
pub use load::{CLONE_FILE, REPOSITORY_FILE, read_text, user_folder};
pub use risk::{RiskModel, SelectorKind};
pub use settings::{Config, History, Tui};
pub use testing::Test;
pub use torch::{Device, Torch};
pub use values::checked_share;
