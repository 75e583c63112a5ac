//! What a language says about failures.

pub trait FailureRules: Sync {}
