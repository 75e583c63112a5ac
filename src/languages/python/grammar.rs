//! What Python's syntax means.

use crate::syntax::{Grammar, GrammarKind};

pub struct PythonGrammar;

impl Grammar for PythonGrammar {
    fn kind(&self) -> GrammarKind {
        GrammarKind::Python
    }
}
