//! The one list of languages. `docs/architecture.md` says how to add one.

use super::java::Java;
use super::kotlin::Kotlin;
use super::python::Python;
use crate::language::Language;

/// Every language that forewarn understands. Where two could claim something, the earlier does.
pub const ALL: &[&dyn Language] = &[&Python, &Java, &Kotlin];
