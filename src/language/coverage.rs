//! What a language says about coverage.

pub trait CoverageRules: Sync {}
