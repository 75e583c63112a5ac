//! What a language says about generation.

pub trait GenerationRules: Sync {}
