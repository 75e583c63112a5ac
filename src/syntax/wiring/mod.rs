//! A file's wiring is what it declares, and each expression in it that may lead to another class.
//!
//! Names are left as they are written. They are resolved later, when every file has been read.

mod builder;
mod model;

pub use builder::{WiringBuilder, WiringReader, read};
pub use model::{
    FILE_SCOPE, Form, Import, Member, NameKind, Scope, Term, TermId, UNKNOWN, WILDCARD, Wiring,
};
