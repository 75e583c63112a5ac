//! Finds the keywords, strings and comments of a source file, for the TUI to colour.

pub use crate::syntax::{Highlight, HighlightKind};

use crate::languages;

/// The pieces to colour, in order. A file of an unknown language has none.
pub fn of_file(path: &str, text: &[u8]) -> Vec<Highlight> {
    languages::highlights(path, text)
}
