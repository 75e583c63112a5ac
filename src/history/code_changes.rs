//! Tells the edits to a file that change what its code does from those that only change its
//! comments, its layout or its annotations.

use std::ops::Range;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::git::{DiffSide, Hunk, LineDiff};
use crate::language::style::StyleRules;
use crate::languages::{self, indentation_matters};
use crate::syntax::CodeLines;

/// A hunk is judged by its spacing alone if no line this near above it is fit to start reading at.
const MAX_CONTEXT_LINES: usize = 60;

/// The changes to a file of production code.
#[derive(Default)]
pub(super) struct CodeChanges {
    /// The hunks of a diff that ignores whitespace.
    pub hunks: Vec<Hunk>,
    /// The lines of code in those hunks that changed only in style, in order.
    pub restyled_lines: Vec<RestyledLine>,
    /// How many lines of code were added.
    pub added: u32,
    /// Which lines of code were deleted.
    pub deleted: Vec<Range<u32>>,
}

/// A line that says in a new way what an old line said, so that the blame stays with that one.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct RestyledLine {
    pub new: u32,
    /// There is none for a line that does nothing, such as the import of a type.
    pub old: Option<u32>,
}

impl CodeChanges {
    /// `may_be_respaced` says that some deleted line comes back, perhaps with other spacing.
    pub fn of(path: &str, diff: &LineDiff, exact_hunks: &[Hunk], may_be_respaced: bool) -> Self {
        // The second diff is costly, and can only differ if some line was respaced.
        let hunks = if may_be_respaced {
            diff.hunks_ignoring_whitespace()
        } else {
            exact_hunks.to_vec()
        };
        let old = Side::new(path, &diff.old, hunks.iter().map(|hunk| hunk.old.clone()));
        let new = Side::new(path, &diff.new, hunks.iter().map(|hunk| hunk.new.clone()));
        let style = languages::of_path(path).and_then(|language| language.style());

        let mut changes = Self::default();
        for hunk in &hunks {
            changes.add_hunk(hunk, &old, &new, style);
        }
        let changes_nothing = changes.added == 0 && changes.deleted.is_empty();
        if changes_nothing && may_be_respaced && indentation_matters(path) {
            changes.added = reindented_lines(path, diff, exact_hunks);
        }
        changes.hunks = hunks;
        changes
    }

    fn add_hunk(&mut self, hunk: &Hunk, old: &Side, new: &Side, style: Option<&dyn StyleRules>) {
        let old_code = old.code_on(hunk.old.clone());
        let new_code = new.code_on(hunk.new.clone());
        if old_code.text == new_code.text {
            self.restyled_lines.extend(new_code.traced_to(&old_code));
            return;
        }
        // A file that comes or goes whole is a change, whatever it holds.
        let is_edit = !old.lines.text.is_empty() && !new.lines.text.is_empty();
        if let Some(style) = style
            && is_edit
            && let Some(old_essence) = old.essence_of(hunk.old.clone(), style)
            && let Some(new_essence) = new.essence_of(hunk.new.clone(), style)
            && old_essence.text == new_essence.text
        {
            self.restyled_lines
                .extend(new_essence.traced_to(&old_essence));
            return;
        }
        self.added += new_code.lines.len() as u32;
        let runs = old_code
            .lines
            .chunk_by(|line, next| line.number + 1 == next.number);
        for run in runs {
            let first = run[0].number;
            self.deleted.push(first..first + run.len() as u32);
        }
    }
}

/// One version of the file.
struct Side<'a> {
    lines: &'a DiffSide<'a>,
    code: CodeLines<'a>,
}

impl<'a> Side<'a> {
    /// The text is scanned for comments only as far as its last changed line.
    fn new(path: &str, lines: &'a DiffSide<'a>, changed: impl Iterator<Item = Range<u32>>) -> Self {
        let last_line = changed.filter_map(Iterator::max).max();
        let end = last_line.map_or(0, |line| lines.byte_range(line).end);
        Self {
            lines,
            code: CodeLines::new(path, lines.text, end),
        }
    }

    fn code_on(&self, lines: Range<u32>) -> CompactCode {
        let mut compact = CompactCode::default();
        let mut code = Vec::new();
        for number in lines {
            code.clear();
            if self
                .code
                .append_code(self.lines.byte_range(number), &mut code)
            {
                compact.push(number, &code);
            }
        }
        compact
    }

    /// Like [`Self::code_on`], but without what is a matter of style. The lines before and one line
    /// after are read too, since they decide what is an annotation or a trailing comma.
    fn essence_of(&self, lines: Range<u32>, style: &dyn StyleRules) -> Option<CompactCode> {
        let mut compact = CompactCode::default();
        if lines.is_empty() {
            return Some(compact);
        }
        let text = self.lines.text;
        let hunk_end = self.lines.byte_range(lines.end - 1).end;
        let mut code = Vec::new();
        for bytes in self.context_above(lines.start, style)? {
            self.code.append_code(bytes, &mut code);
            code.push(b'\n');
        }
        let mut wanted = Vec::new();
        for number in lines {
            let start = code.len();
            if self
                .code
                .append_code(self.lines.byte_range(number), &mut code)
            {
                wanted.push((number, start..code.len()));
            }
            code.push(b'\n');
        }
        code.extend_from_slice(text[hunk_end..].lines().next().unwrap_or_default());
        style.blank_out_style(&mut code);
        for (number, bytes) in wanted {
            compact.push(number, &code[bytes]);
        }
        Some(compact)
    }

    /// Where the lines lie that must be read before this one, from the top down.
    fn context_above(&self, line: u32, style: &dyn StyleRules) -> Option<Vec<Range<usize>>> {
        let text = self.lines.text;
        let mut bytes = self.lines.byte_range(line);
        let mut context = Vec::new();
        while bytes.start > 0 && !style.can_start_at(&text[bytes.clone()]) {
            if context.len() == MAX_CONTEXT_LINES {
                return None;
            }
            let earlier_break = text[..bytes.start - 1].rfind_byte(b'\n');
            bytes = earlier_break.map_or(0, |offset| offset + 1)..bytes.start;
            context.push(bytes.clone());
        }
        context.reverse();
        Some(context)
    }
}

/// The code on some lines, run together without comments or whitespace.
#[derive(Default)]
struct CompactCode {
    text: Vec<u8>,
    /// Only the lines that have code are here.
    lines: Vec<CompactLine>,
}

struct CompactLine {
    number: u32,
    /// Where its code starts in the text.
    start: usize,
}

impl CompactCode {
    fn push(&mut self, number: u32, code: &[u8]) {
        let start = self.text.len();
        self.lines.push(CompactLine { number, start });
        self.text
            .extend(code.iter().filter(|byte| !byte.is_ascii_whitespace()));
    }

    /// Pairs each line with the line on which its code starts in `old`, which has the same text.
    fn traced_to(&self, old: &Self) -> impl Iterator<Item = RestyledLine> {
        self.lines.iter().map(|line| {
            let up_to_line = old.lines.partition_point(|other| other.start <= line.start);
            RestyledLine {
                new: line.number,
                old: old.lines[..up_to_line].last().map(|other| other.number),
            }
        })
    }
}

/// Counts the statements whose indentation alone changed. Where indentation matters, moving one
/// into or out of a block changes what it does.
fn reindented_lines(path: &str, diff: &LineDiff, hunks: &[Hunk]) -> u32 {
    let side = Side::new(path, &diff.new, hunks.iter().map(|hunk| hunk.new.clone()));
    let mut count = 0;
    for (old, new) in hunks
        .iter()
        .flat_map(|hunk| hunk.old.clone().zip(hunk.new.clone()))
    {
        let old_line = diff.old.line(old).trim_ascii_end();
        let new_line = diff.new.line(new).trim_ascii_end();
        let is_reindented = old_line != new_line && old_line.trim_ascii() == new_line.trim_ascii();
        if is_reindented && starts_statement(&side, new) {
            count += 1;
        }
    }
    count
}

fn starts_statement(side: &Side, line: u32) -> bool {
    let own = side.code_on(line..line + 1).text;
    let above = &side.lines.text[..side.lines.byte_range(line).start];
    let is_continued = above
        .trim_ascii_end()
        .last()
        .is_some_and(|last| b"([{,\\".contains(last));
    !is_continued && own.first().is_some_and(|first| !b")]}".contains(first))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line of the table is an extension, whether the edit changes code, the old text and the
    /// new one. The table lies apart because it names languages.
    const EDITS: &str = include_str!("../languages/style_cases.txt");

    #[test]
    fn edits_of_style_change_no_code() {
        for case in EDITS.lines() {
            let case = case.replace("\\n", "\n");
            let [extension, kind, old, new] = case.split(" | ").collect::<Vec<_>>()[..] else {
                panic!("{case}");
            };
            let old = format!("{old}\n");
            let new = format!("{new}\n");
            let diff = LineDiff::new(old.as_bytes(), new.as_bytes());
            let changes = CodeChanges::of(&format!("a.{extension}"), &diff, &diff.hunks(), true);
            let changes_code = changes.added > 0 || !changes.deleted.is_empty();
            assert_eq!(changes_code, kind == "code", "{case}");
        }
    }
}
