//! Lays out a diff as one document of rows, with an outline of its files and methods.

use std::ops::RangeInclusive;

use bstr::ByteSlice;

use crate::ops::changes::{ChangedFile, Changes};
use crate::ops::view::diff::MethodChange;

/// So many unchanged lines are shown on either side of an interesting one.
const CONTEXT_LINES: u32 = 3;

/// The rows of all changed files, one file after the other.
#[derive(Default)]
pub struct Document {
    pub rows: Vec<Row>,
    /// The entries are in the order of their rows.
    pub outline: Vec<OutlineEntry>,
}

/// One line of the diff on the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Row {
    /// An index into the changed files.
    pub file: usize,
    pub content: RowContent,
}

/// What a row shows. Lines count from one, and are of the new version unless they are called old.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowContent {
    FileHeading,
    /// The blank row after each passage.
    Gap,
    Unchanged {
        line: u32,
    },
    Added {
        line: u32,
    },
    Deleted {
        old_line: u32,
        /// The line of the new version that it stood before.
        before_line: u32,
    },
}

/// A file or one of its changed methods, and the row where it starts.
pub struct OutlineEntry {
    pub file: usize,
    /// An index into the file's changed methods, or `None` for the file itself.
    pub method: Option<usize>,
    pub row: usize,
}

impl Row {
    /// The nearest line of the new version. Headings and gaps have none.
    pub fn new_line(self) -> Option<u32> {
        match self.content {
            RowContent::Unchanged { line } | RowContent::Added { line } => Some(line),
            RowContent::Deleted { before_line, .. } => Some(before_line),
            RowContent::FileHeading | RowContent::Gap => None,
        }
    }

    pub fn is_change(self) -> bool {
        matches!(
            self.content,
            RowContent::Added { .. } | RowContent::Deleted { .. }
        )
    }
}

impl Document {
    pub fn of(changes: &Changes) -> Self {
        let mut document = Self::default();
        for (index, file) in changes.files.iter().enumerate() {
            document.add_file(index, file);
        }
        document.outline.sort_by_key(|entry| entry.row);
        document
    }

    /// The rows at which files start, in order.
    pub fn heading_rows(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.outline
            .iter()
            .filter(|entry| entry.method.is_none())
            .map(|entry| entry.row)
    }

    /// The index of the outline's entry that this row lies under.
    pub fn outline_entry_at(&self, row: usize) -> usize {
        let entries_so_far = self.outline.partition_point(|entry| entry.row <= row);
        entries_so_far.saturating_sub(1)
    }

    fn add_file(&mut self, index: usize, file: &ChangedFile) {
        let heading_row = self.rows.len();
        self.outline.push(OutlineEntry {
            file: index,
            method: None,
            row: heading_row,
        });
        let contents = row_contents(file);
        let changed_rows = ChangedRows::of(&contents);
        for (method_index, method) in file.diff.methods.iter().enumerate() {
            self.outline.push(OutlineEntry {
                file: index,
                method: Some(method_index),
                row: heading_row + changed_rows.first_row_of(method),
            });
        }
        self.rows.extend(contents.into_iter().map(|content| Row {
            file: index,
            content,
        }));
    }
}

/// The added and deleted rows of one file, for looking up by line. Rows count from its heading.
#[derive(Default)]
struct ChangedRows {
    added: Vec<RowOfLine>,
    deleted_by_old_line: Vec<RowOfLine>,
    deleted_by_new_line: Vec<RowOfLine>,
}

struct RowOfLine {
    line: u32,
    row: usize,
}

impl ChangedRows {
    fn of(contents: &[RowContent]) -> Self {
        let mut rows = Self::default();
        for (row, content) in contents.iter().enumerate() {
            let at_line = |line| RowOfLine { line, row };
            match *content {
                RowContent::Added { line } => rows.added.push(at_line(line)),
                RowContent::Deleted {
                    old_line,
                    before_line,
                } => {
                    rows.deleted_by_old_line.push(at_line(old_line));
                    rows.deleted_by_new_line.push(at_line(before_line));
                }
                _ => {}
            }
        }
        rows
    }

    fn first_row_of(&self, method: &MethodChange) -> usize {
        if let Some(line) = method.changed_lines.iter().next() {
            return first_row_from(&self.added, line);
        }
        // The method has only lost lines. Its line is of the old version if it is gone altogether.
        let still_exists = method.unit.is_some();
        if still_exists {
            first_row_from(&self.deleted_by_new_line, method.line)
        } else {
            first_row_from(&self.deleted_by_old_line, method.line)
        }
    }
}

/// The first of `rows` that is at or after `line`, or the heading's row if there is none.
fn first_row_from(rows: &[RowOfLine], line: u32) -> usize {
    let index = rows.partition_point(|row| row.line < line);
    rows.get(index).map_or(0, |found| found.row)
}

/// A file's heading, followed by each of its passages and a gap.
fn row_contents(file: &ChangedFile) -> Vec<RowContent> {
    let diff = &file.diff;
    let line_count = diff.new.text.lines().count() as u32;
    let added_lines = diff.changed_lines();
    let mut hunks = diff.hunks.iter().peekable();

    let mut contents = vec![RowContent::FileHeading];
    for passage in passages(file, line_count) {
        for line in passage {
            // The lines of a hunk count from zero.
            if let Some(hunk) = hunks.next_if(|hunk| hunk.new.start + 1 == line) {
                contents.extend(hunk.old.clone().map(|index| RowContent::Deleted {
                    old_line: index + 1,
                    before_line: line,
                }));
            }
            if line > line_count {
                continue;
            }
            if added_lines.contains(line) {
                contents.push(RowContent::Added { line });
            } else {
                contents.push(RowContent::Unchanged { line });
            }
        }
        contents.push(RowContent::Gap);
    }
    contents
}

/// The stretches to show: changed lines and those whose coverage moved, each with its context.
///
/// The last may reach one line past the end of the file, where lines may have been deleted.
fn passages(file: &ChangedFile, line_count: u32) -> Vec<RangeInclusive<u32>> {
    let with_context = |first: u32, last: u32| {
        first.saturating_sub(CONTEXT_LINES).max(1)..=(last + CONTEXT_LINES).min(line_count + 1)
    };
    let mut stretches = Vec::new();
    for hunk in &file.diff.hunks {
        stretches.push(with_context(hunk.new.start + 1, hunk.new.end));
    }
    let delta = &file.delta;
    let gained_or_lost = delta.gained.iter().chain(delta.lost.iter());
    for line in gained_or_lost.chain(delta.branch_shifts.keys().copied()) {
        stretches.push(with_context(line, line));
    }
    join_touching(stretches)
}

/// Sorts the stretches, and makes one of any that overlap or follow each other directly.
fn join_touching(mut stretches: Vec<RangeInclusive<u32>>) -> Vec<RangeInclusive<u32>> {
    stretches.sort_by_key(|lines| *lines.start());
    let mut joined: Vec<RangeInclusive<u32>> = Vec::new();
    for next in stretches {
        match joined.last_mut() {
            Some(last) if *next.start() <= last.end() + 1 => {
                *last = *last.start()..=*last.end().max(next.end());
            }
            _ => joined.push(next),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::join_touching;

    #[test]
    fn stretches_that_overlap_or_touch_become_one_passage() {
        let stretches = vec![12..=14, 1..=7, 2..=3, 8..=10];
        assert_eq!(join_touching(stretches), [1..=10, 12..=14]);
    }
}
