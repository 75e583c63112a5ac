//! What a language says about classes, and the index in which it looks their names up.

mod index;
mod meaning;
mod model;
pub mod stubs;

pub use index::{ClassIndex, WiredFile};
pub use meaning::{ClassId, LookupBudget, Meaning, ResolvedMember, Value};
pub use model::{ClassModel, ClassRules, NameLookup};
