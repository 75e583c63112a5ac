//! What a change did to one method, or to another unit of an outline.

use crate::domain::LineSet;

/// What happened to a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum ChangeKind {
    Added,
    Edited,
    Removed,
    /// The same code stands elsewhere, under the same simple name.
    Moved,
    /// The same code has another simple name.
    Renamed,
    /// Only layout or comments differ.
    Reformatted,
}

impl ChangeKind {
    /// Whether the method has code that the old version did not have.
    pub fn is_new_code(self) -> bool {
        matches!(self, Self::Added | Self::Edited)
    }
}

/// A unit that a change added, removed or altered.
#[derive(Debug, Clone)]
pub struct MethodChange {
    pub kind: ChangeKind,
    pub name: String,
    /// The line on which its name stands. If it was removed, this is a line of the old version.
    pub line: u32,
    /// Its index in the new outline, unless it was removed.
    pub unit: Option<usize>,
    /// What it was before, unless it was added.
    pub origin: Option<MethodOrigin>,
    /// Its own changed lines, in the new version.
    pub changed_lines: LineSet,
}

/// Where a method was, and what it was called, before the change.
#[derive(Debug, Clone)]
pub struct MethodOrigin {
    pub path: String,
    pub name: String,
    /// Its index in that file's old outline.
    pub unit: usize,
}
