//! The difference between two trees, as lines and as methods. It knows nothing of tests.

mod file_diff;
mod method_change;
mod methods;
mod outlines;
mod pairing;
mod pieces;

pub use file_diff::{FileDiff, FileStatus, compare};
pub use method_change::{ChangeKind, MethodChange};
pub use methods::find_methods;
pub use outlines::OutlineDetail;
pub use pieces::{Piece, PieceKind, PieceSet, Pieces};
