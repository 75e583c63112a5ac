//! Matches commits against the text of a search.

use gix_hash::Prefix;
use regex::{Regex, RegexBuilder};

use crate::domain::CommitId;
use crate::git::LogEntry;

/// A search by subject, author or the start of an id, in any letter case.
pub struct CommitQuery {
    /// Lowering the case of every subject instead would be too slow for a key press.
    text: Option<Regex>,
    /// This is present if the query can be read as the start of an id.
    id_prefix: Option<Prefix>,
}

impl CommitQuery {
    pub fn new(query: &str) -> Self {
        let query = query.to_lowercase();
        let text = RegexBuilder::new(&regex::escape(&query))
            .case_insensitive(true)
            .build();
        Self {
            text: text.ok(),
            id_prefix: Prefix::from_hex(&query).ok(),
        }
    }

    pub fn matches(&self, entry: &LogEntry) -> bool {
        self.matches_text(&entry.subject)
            || self.matches_text(&entry.author)
            || self.matches_id(entry.id)
    }

    fn matches_text(&self, text: &str) -> bool {
        self.text.as_ref().is_some_and(|query| query.is_match(text))
    }

    fn matches_id(&self, id: CommitId) -> bool {
        let Some(prefix) = self.id_prefix else {
            return false;
        };
        prefix.hex_len() <= id.0.kind().len_in_hex() && prefix.cmp_oid(&id.0).is_eq()
    }
}
