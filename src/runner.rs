//! SCAFFOLD: remove when unused.

pub use crate::language::runner::*;
pub use crate::workspace::{Edits, ScratchCheckout};
