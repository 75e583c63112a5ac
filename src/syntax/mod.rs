//! The structure of source text. Takes bytes and a file name; knows nothing of git.

mod comments;
mod highlight;
mod java;
mod outline;
mod pieces;
mod python;
pub mod skim;
mod statements;
mod summary;
mod tree;
pub mod wiring;

pub use comments::CodeLines;
pub use highlight::{Highlight, Token, highlight};
pub use outline::{Outline, Unit, UnitKind};
pub use pieces::{Piece, PieceKind, pieces};
pub use statements::Statements;
pub use summary::{DefinedTest, SourceSummary, name_hash};
pub use tree::{Grammar, GrammarKind, Parsed};
