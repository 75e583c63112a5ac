//! A test that is to be given a place in the order.

use super::text::Terms;
use crate::deps::TestLink;
use crate::domain::TestId;

/// A test, with what ties it to the change.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub id: TestId,
    /// The title and steps of a manual test, or the id of an automated one.
    pub(super) text: String,
    /// The terms of that text.
    pub(super) terms: Terms,
    pub(super) links: Vec<TestLink>,
}

impl Candidate {
    pub fn new(id: TestId, text: String, links: Vec<TestLink>) -> Self {
        Self {
            terms: Terms::of(&text),
            id,
            text,
            links,
        }
    }

    /// Whether its code, its coverage or its imports tie it to the change.
    pub fn is_linked_to_change(&self) -> bool {
        !self.links.is_empty() && !self.links.contains(&TestLink::Misses)
    }
}
