//! What a language says about imports.

pub trait ImportRules: Sync {}
