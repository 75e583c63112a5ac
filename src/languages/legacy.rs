//! The closed list of two languages, for the code that does not yet ask a [`Language`].

use crate::language::Language;
use crate::syntax::Parsed;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LegacyLanguage {
    Java,
    Python,
}

impl LegacyLanguage {
    pub fn of(path: &str) -> Option<Self> {
        match super::of_path(path)?.name() {
            "Java" => Some(Self::Java),
            _ => Some(Self::Python),
        }
    }

    pub fn parse(self, source: &[u8]) -> Parsed<'_> {
        let language: &dyn Language = match self {
            Self::Java => &super::java::Java,
            Self::Python => &super::python::Python,
        };
        language.parse(source)
    }
}
