//! What Java's syntax means.

use crate::syntax::{Grammar, GrammarKind};

pub struct JavaGrammar;

impl Grammar for JavaGrammar {
    fn kind(&self) -> GrammarKind {
        GrammarKind::Java
    }
}
