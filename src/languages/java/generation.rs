//! What Java says about generation.

use crate::language::generation::GenerationRules;

pub struct JavaGeneration;

impl GenerationRules for JavaGeneration {}
