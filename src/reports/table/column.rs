//! The names that a column may have, and a column that has been found.

/// A column to look for in a header. A plain `&str` converts to one with no other spellings.
#[derive(Debug, Clone, Copy)]
pub struct ColumnName<'a> {
    /// What messages call the column. It is also the last spelling that is tried.
    pub(super) label: &'a str,
    /// The spellings to try before the label, best first. They may include the label.
    spellings: &'a [&'a str],
}

impl<'a> ColumnName<'a> {
    pub const fn new(label: &'a str, spellings: &'a [&'a str]) -> Self {
        Self { label, spellings }
    }

    /// The position of the best spelling in a header whose cells are normalized.
    pub(super) fn position_in(&self, header: &[String]) -> Option<usize> {
        let spellings = self.spellings.iter().chain([&self.label]);
        spellings
            .map(|spelling| normalized_name(spelling))
            .find_map(|spelling| header.iter().position(|cell| *cell == spelling))
    }
}

impl<'a> From<&'a str> for ColumnName<'a> {
    fn from(label: &'a str) -> Self {
        Self::new(label, &[])
    }
}

/// A column of one table.
#[derive(Clone, PartialEq, Eq)]
pub struct Column {
    pub(super) index: usize,
    /// What messages call the column.
    pub(super) label: String,
}

/// Keeps only letters and digits, in lower case, so that `Found after (days)` and
/// `found_after_days` are the same name.
pub(super) fn normalized_name(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
