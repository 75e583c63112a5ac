//! Marks the methods that changed since the good commit, in lines that coverage can name.

use super::method_table::{MethodTable, OldUnit};
use crate::change::{ChangeKind, FileDiff, MethodChange};
use crate::domain::{Coverage, FileCoverage, LineSet};

/// Marks the changed methods in the table, and adds those that were removed.
pub fn mark_changes(table: &mut MethodTable, diffs: &[FileDiff], coverage: &Coverage) {
    for (diff_index, diff) in diffs.iter().enumerate() {
        let Some(file) = table.files.get(diff.path.as_str()) else {
            continue;
        };
        if file.outline.is_some() && diff.new.outline.is_some() {
            mark_changed_methods(table, diff_index, diff, coverage.get(&diff.path));
        } else {
            mark_changed_lines(table, diff);
        }
    }
}

/// Where either version does not parse, only lines can be compared. The start of each hunk is
/// marked too, so that a deletion shows.
fn mark_changed_lines(table: &mut MethodTable, diff: &FileDiff) {
    let file = &table.files[diff.path.as_str()];
    let hunk_starts = diff.hunks.iter().map(|hunk| hunk.new.start + 1);
    for line in diff.changed_lines().iter().chain(hunk_starts) {
        let method = file.method_at(line);
        let changed = LineSet::from_iter([line]);
        table.methods[method].changed.add(&changed);
        table.sites[method].changed.add(&changed);
        table.sites[method].has_change = true;
    }
}

fn mark_changed_methods(
    table: &mut MethodTable,
    diff_index: usize,
    diff: &FileDiff,
    coverage: Option<&FileCoverage>,
) {
    let first_method = table.files[diff.path.as_str()].first_method;
    for change in &diff.methods {
        let method = match (change.kind, change.unit, &change.origin) {
            (ChangeKind::Added | ChangeKind::Edited, Some(unit), _) => {
                let method = first_method + unit;
                table.methods[method].changed = changed_statements(diff, change, unit, coverage);
                method
            }
            (ChangeKind::Removed, _, Some(origin)) => {
                let gap = diff.nearest_new_line(change.line);
                let method = table.add_method(&diff.path, &change.name, gap);
                let old_unit = OldUnit {
                    diff: diff_index,
                    unit: origin.unit,
                };
                table.removed.insert(old_unit, method);
                method
            }
            _ => continue,
        };
        let site = &mut table.sites[method];
        site.changed = change.changed_lines.clone();
        site.is_removed = change.unit.is_none();
        site.has_change = true;
    }
}

/// A method's change as lines that coverage can name: the first line of each changed statement,
/// and a neighbouring statement for code that was only deleted. `unit` is the method's index in the
/// new outline.
fn changed_statements(
    diff: &FileDiff,
    change: &MethodChange,
    unit: usize,
    coverage: Option<&FileCoverage>,
) -> LineSet {
    let Some(outline) = &diff.new.outline else {
        return LineSet::default();
    };
    let mut statements = LineSet::default();
    if let Some(coverage) = coverage {
        statements = coverage
            .executable
            .filtered(|line| outline.unit_on_line(line) == unit);
    }

    let mut lines = change.changed_lines.filtered(|line| outline.has_code(line));
    lines.add(&neighbours_of_deletions(diff, change, &lines, &statements));
    if statements.is_empty() {
        return lines;
    }
    // A line above the first statement belongs to the signature.
    let signature_line = outline.units[unit].line;
    let statement_start = |line: u32| statements.iter().rfind(|&start| start <= line);
    lines
        .iter()
        .map(|line| statement_start(line).unwrap_or(signature_line))
        .collect()
}

/// For each hunk that deletes code of the method and adds none to it, the statement after the gap,
/// or else the line before it.
fn neighbours_of_deletions(
    diff: &FileDiff,
    change: &MethodChange,
    changed_code: &LineSet,
    statements: &LineSet,
) -> LineSet {
    let Some(old_outline) = &diff.old.outline else {
        return LineSet::default();
    };
    let Some(origin) = &change.origin else {
        return LineSet::default();
    };
    let was_own_code =
        |line: u32| old_outline.unit_on_line(line) == origin.unit && old_outline.has_code(line);
    let mut neighbours = Vec::new();
    for hunk in &diff.hunks {
        // Hunks count lines from zero.
        let deletes_code = hunk.old.clone().any(|line| was_own_code(line + 1));
        let adds_code = hunk.new.clone().any(|line| changed_code.contains(line + 1));
        if deletes_code && !adds_code {
            let line_before = hunk.new.start;
            let statement_after = statements.iter().find(|&line| line > line_before);
            neighbours.push(statement_after.unwrap_or(line_before));
        }
    }
    neighbours.into_iter().collect()
}
