//! The words for a file's coverage and its methods, which the text and the Markdown share.

use crate::change::{FileDiff, MethodChange};
use crate::coverage::CoverageDelta;

/// Something about the coverage of some lines that the reader should look at.
pub(super) struct Finding {
    pub label: &'static str,
    pub tone: Tone,
    /// The lines, ready to print.
    pub lines: String,
}

/// Whether a finding is good or bad news.
#[derive(Clone, Copy)]
pub(super) enum Tone {
    Good,
    Doubtful,
    Bad,
}

/// The findings of one file, in the order that they are shown.
pub(super) fn findings(delta: &CoverageDelta) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut add = |label, tone, lines: String| {
        if !lines.is_empty() {
            findings.push(Finding { label, tone, lines });
        }
    };
    add("untested", Tone::Bad, delta.uncovered.to_ranges_text());
    add("branches missed", Tone::Doubtful, missed_branches(delta));
    add("lost coverage", Tone::Bad, delta.lost.to_ranges_text());
    add("gained coverage", Tone::Good, delta.gained.to_ranges_text());
    add("branches moved", Tone::Doubtful, moved_branches(delta));
    findings
}

fn missed_branches(delta: &CoverageDelta) -> String {
    let mut lines = Vec::new();
    for (line, branches) in &delta.missed_branches {
        lines.push(format!("{line} ({} of {})", branches.taken, branches.total));
    }
    lines.join(", ")
}

fn moved_branches(delta: &CoverageDelta) -> String {
    let mut lines = Vec::new();
    for (line, shift) in &delta.branch_shifts {
        lines.push(format!(
            "{line} ({} → {} of {})",
            shift.before.taken, shift.after.taken, shift.after.total
        ));
    }
    lines.join(", ")
}

/// The file that a method came from, or else the name that it had, if that is worth saying.
pub(super) fn origin_of<'a>(method: &'a MethodChange, diff: &FileDiff) -> Option<&'a str> {
    let origin = method.origin.as_ref()?;
    if origin.path != diff.old_path() {
        Some(&origin.path)
    } else if !method.kind.is_new_code() && origin.name != method.name {
        Some(&origin.name)
    } else {
        None
    }
}
