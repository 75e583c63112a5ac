//! Finds the statements that a change edited, since a coverage tool names only some of their lines.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::change::FileDiff;
use crate::domain::LineSet;
use crate::syntax::StatementSpans;

/// Maps each `executable` line whose statement was edited to the line that stands for it in the
/// change: itself if it was changed, and else the first changed line that belongs to it.
pub fn changed_statements(diff: &FileDiff, executable: &LineSet) -> BTreeMap<u32, u32> {
    let changed = diff.changed_lines();
    let mut statements: BTreeMap<_, _> = changed
        .intersection(executable)
        .iter()
        .map(|line| (line, line))
        .collect();
    let spans = StatementSpans::of(&diff.path, &diff.new.text);
    for line in changed.difference(executable).iter() {
        if let Some(span) = spans.statement_at(line)
            && let Some(measured) = nearest_executable(line, span, executable)
        {
            statements.entry(measured).or_insert(line);
        }
    }
    for line in lines_after_deleted_code(diff) {
        if let Some(span) = spans.statement_at(line)
            && *span.start() < line
            && let Some(measured) = nearest_executable(line - 1, span, executable)
        {
            statements.entry(measured).or_insert(measured);
        }
    }
    statements
}

/// Whether any line that the change added or rewrote holds more than space and comments.
pub fn has_new_code(diff: &FileDiff) -> bool {
    let spans = StatementSpans::of(&diff.path, &diff.new.text);
    diff.changed_lines().iter().any(|line| spans.has_code(line))
}

/// Prefers the last executable line up to `line`, since a tool names the line on which code starts.
fn nearest_executable(line: u32, span: RangeInclusive<u32>, executable: &LineSet) -> Option<u32> {
    let mut earlier_lines = (*span.start()..=line).rev();
    let earlier = earlier_lines.find(|earlier| executable.contains(*earlier));
    earlier.or_else(|| executable.first_within(span))
}

/// The new lines before which code was taken out, with nothing put in its place.
fn lines_after_deleted_code(diff: &FileDiff) -> Vec<u32> {
    let mut deletions: Vec<_> = diff.hunks.iter().collect();
    deletions.retain(|hunk| hunk.new.is_empty());
    if deletions.is_empty() {
        return Vec::new();
    }
    let old_spans = StatementSpans::of(&diff.path, &diff.old.text);
    deletions.retain(|hunk| hunk.old.clone().any(|index| old_spans.has_code(index + 1)));
    deletions.iter().map(|hunk| hunk.new.start + 1).collect()
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    #[test]
    fn an_edit_of_any_line_counts_once_for_its_statement() {
        let old = indoc! {"
            total = max(
                price - 5,
                # At least nothing.
                0,
            )
            pay(total)
        "};
        let cases = [
            ("- 5", "- 7", vec![(1, 2)]),
            ("max(\n    price - 5", "min(\n    price - 7", vec![(1, 1)]),
            ("    0,\n", "", vec![(1, 1)]),
            ("nothing", "zero", vec![]),
            ("    # At least nothing.\n", "", vec![]),
        ];
        for (from, to, expected) in cases {
            let diff = FileDiff::between("a.py", old.into(), old.replace(from, to).into());
            let found = changed_statements(&diff, &[1].into_iter().collect());
            assert_eq!(Vec::from_iter(found), expected, "{from} to {to}");
        }
    }
}
