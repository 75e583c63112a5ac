//! What Java says about generation.

use crate::language::generation::{GenerationRules, GeneratorEntry};

pub struct JavaGeneration;

impl GenerationRules for JavaGeneration {
    fn generators(&self) -> &'static [GeneratorEntry] {
        &[GeneratorEntry {
            name: "evosuite",
            description: "Search, for Java",
        }]
    }
}
