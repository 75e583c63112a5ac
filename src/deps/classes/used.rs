//! Describes the member, or the mere name, that one class uses of another.

use crate::language::classes::ClassId;
use crate::language::classes::stubs::FakedKind;
use crate::syntax::wiring::Member;

/// What one class uses of another.
pub struct Used<'a> {
    pub kind: FakedKind,
    pub name: &'a str,
    pub declarer: ClassId,
    /// The declarations that fit. There are none if the project has no source for it.
    candidates: Vec<&'a Member>,
}

impl<'a> Used<'a> {
    pub fn undeclared(kind: FakedKind, name: &'a str, receiver: ClassId) -> Self {
        Self {
            kind,
            name,
            declarer: receiver,
            candidates: Vec::new(),
        }
    }

    pub fn declared(kind: FakedKind, declarer: ClassId, candidates: Vec<&'a Member>) -> Self {
        Self {
            kind,
            name: &candidates[0].name,
            declarer,
            candidates,
        }
    }

    /// Shows the members that it may stand for.
    pub fn shown(&self) -> String {
        let declarations = self.candidates.iter().map(|it| it.declaration.as_str());
        match self.kind {
            _ if !self.candidates.is_empty() => Vec::from_iter(declarations).join(" or "),
            FakedKind::Constructor => format!("{}()", self.name),
            _ => self.name.into(),
        }
    }

    pub fn lines(&self) -> Vec<u32> {
        self.candidates.iter().filter_map(|it| it.line).collect()
    }
}
