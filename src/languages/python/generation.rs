//! What Python says about generation.

use crate::language::generation::{GenerationRules, GeneratorEntry};

pub struct PythonGeneration;

impl GenerationRules for PythonGeneration {
    fn generators(&self) -> &'static [GeneratorEntry] {
        &[GeneratorEntry {
            name: "pynguin",
            description: "Search, for Python",
        }]
    }
}
