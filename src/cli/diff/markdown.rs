//! Writes a diff as Markdown, for a comment on a pull request.

use super::wording::{findings, origin_of};
use crate::change::FileDiff;
use crate::cli::markdown::code_span;
use crate::coverage::ChangedFile;
use crate::ops::changes::Changes;

const MAX_METHODS_PER_FILE: usize = 12;
const MAX_CYCLES: usize = 10;
/// GitHub refuses a comment of more than 65,536 characters.
const MAX_PAGE_BYTES: usize = 60_000;

pub(super) fn render(changes: &Changes) -> String {
    let mut page = format!("### {}\n", title(changes));
    if let Some(reason) = &changes.stale_reason {
        page += &format!("\n**The coverage is stale:** {}.\n", code_span(reason));
    }
    for cycle in changes.new_cycles.iter().flatten().take(MAX_CYCLES) {
        let place = code_span(&format!("{}:{}", cycle.path, cycle.line));
        page += &format!(
            "\n**New dependency cycle:** {}, at {place}.\n",
            code_span(&cycle.chain())
        );
    }
    let files = files_to_show(changes);
    if !files.is_empty() {
        page += "\n| File | Covered | To look at | Methods |\n";
        page += "| --- | ---: | --- | --- |\n";
    }
    for (shown, file) in files.iter().enumerate() {
        let row = table_row(file);
        if page.len() + row.len() > MAX_PAGE_BYTES {
            page += &format!("\nFiles not shown: {}.\n", files.len() - shown);
            break;
        }
        page += &row;
    }
    page
}

fn title(changes: &Changes) -> String {
    if changes.files.is_empty() {
        return "No changes".into();
    }
    let mut summary = changes.summary();
    summary[..1].make_ascii_uppercase();
    summary
}

/// The files of which there is something to say. Those with untested lines come first, and then
/// the unmeasured ones, since the end of the table may be cut off.
fn files_to_show(changes: &Changes) -> Vec<&ChangedFile> {
    let mut files: Vec<_> = changes
        .files
        .iter()
        .filter(|file| {
            file.is_unmeasured || file.coverage.is_some() || !file.diff.methods.is_empty()
        })
        .collect();
    files.sort_by_key(|file| {
        let has_untested_lines = !file.delta.uncovered.is_empty() || !file.delta.lost.is_empty();
        (!has_untested_lines, !file.is_unmeasured)
    });
    files
}

fn table_row(file: &ChangedFile) -> String {
    let findings: Vec<_> = findings(&file.delta)
        .iter()
        .map(|finding| format!("{}: {}", finding.label, finding.lines))
        .collect();
    format!(
        "| {} | {} | {} | {} |\n",
        code_span(&file.diff.path),
        covered_cell(file),
        findings.join("<br>"),
        methods_cell(&file.diff)
    )
}

fn covered_cell(file: &ChangedFile) -> String {
    if file.is_unmeasured {
        return "unmeasured".into();
    }
    match file.delta.executable_count() {
        0 => String::new(),
        executable => format!("{} of {executable}", file.delta.covered.len()),
    }
}

fn methods_cell(diff: &FileDiff) -> String {
    let mut lines = Vec::new();
    for method in diff.methods.iter().take(MAX_METHODS_PER_FILE) {
        let mut line = format!("{} {}", code_span(&method.name), method.kind.into_str());
        if let Some(origin) = origin_of(method, diff) {
            line += &format!(" from {}", code_span(origin));
        }
        lines.push(line);
    }
    let not_shown = diff.methods.len() - lines.len();
    if not_shown > 0 {
        lines.push(format!("and {not_shown} more"));
    }
    lines.join("<br>")
}
