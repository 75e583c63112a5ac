//! What a language says about classes.

pub trait ClassModel: Sync {}
