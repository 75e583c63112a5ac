//! Sets of line numbers, counted from one.

use std::ops::RangeInclusive;

use serde::Serialize;

/// The numbers are kept sorted and without repeats.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct LineSet(Vec<u32>);

impl LineSet {
    /// Gives the lines in ascending order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = u32> + '_ {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, line: u32) -> bool {
        self.0.binary_search(&line).is_ok()
    }

    /// The first line that lies in the range.
    pub fn first_within(&self, range: RangeInclusive<u32>) -> Option<u32> {
        let earlier_count = self.0.partition_point(|line| line < range.start());
        let line = *self.0.get(earlier_count)?;
        range.contains(&line).then_some(line)
    }

    pub fn filtered(&self, mut keep: impl FnMut(u32) -> bool) -> Self {
        Self(self.iter().filter(|line| keep(*line)).collect())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.filtered(|line| other.contains(line))
    }

    pub fn difference(&self, other: &Self) -> Self {
        self.filtered(|line| !other.contains(line))
    }

    /// Adds all the lines of `other`.
    pub fn add(&mut self, other: &Self) {
        if other.iter().any(|line| !self.contains(line)) {
            *self = self.iter().chain(other.iter()).collect();
        }
    }

    /// Writes the lines as ranges, such as `3, 7-9`.
    pub fn to_ranges_text(&self) -> String {
        let mut ranges = Vec::new();
        for consecutive in self.0.chunk_by(|line, next| line + 1 == *next) {
            ranges.push(match consecutive {
                [first, .., last] => format!("{first}-{last}"),
                _ => consecutive[0].to_string(),
            });
        }
        ranges.join(", ")
    }
}

impl FromIterator<u32> for LineSet {
    fn from_iter<I: IntoIterator<Item = u32>>(lines: I) -> Self {
        let mut lines: Vec<u32> = lines.into_iter().collect();
        // The stable sort merges runs that are already in order, which is the usual input.
        lines.sort();
        lines.dedup();
        lines.shrink_to_fit();
        Self(lines)
    }
}
