//! The walkers that find the structure of source text, for any [`Grammar`].
//!
//! Everything here takes bytes and gives values. What a node of a syntax tree means is the
//! grammar's to say, and the grammars lie with their languages.

mod code_lines;
mod comment_markers;
mod fingerprint;
mod grammar;
mod highlight;
pub mod lexer;
mod licence_header;
pub mod masks;
mod members;
mod outline;
mod parsed;
mod pieces;
mod recovery;
pub mod skim;
mod statement_spans;
mod statements;
mod summary;
pub mod tree;
mod unit;
pub mod wiring;

pub use code_lines::CodeLines;
pub use fingerprint::{fingerprint, fingerprint_text};
pub use grammar::{Contribution, Grammar, PieceHeader, PieceKind, UnitStart};
pub use highlight::{Highlight, HighlightKind, highlight};
pub use licence_header::licence_header;
pub use members::member_lines;
pub use outline::{FILE_UNIT_NAME, Outline};
pub use parsed::Parsed;
pub use pieces::{Piece, pieces};
pub use statement_spans::StatementSpans;
pub use statements::Statements;
pub use summary::{DefinedTest, SourceSummary, name_hash};
pub use unit::{Unit, UnitKind};
