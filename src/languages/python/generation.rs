//! What Python says about generation.

use crate::language::generation::GenerationRules;

pub struct PythonGeneration;

impl GenerationRules for PythonGeneration {}
