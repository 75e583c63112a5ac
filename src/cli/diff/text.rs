//! Writes a diff as lines for the terminal.

use unicode_width::UnicodeWidthStr;

use super::wording::{Tone, findings, origin_of};
use crate::change::MethodChange;
use crate::cli::console::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, painted};
use crate::coverage::ChangedFile;
use crate::domain::text::{pluralize, printable};
use crate::ops::changes::Changes;

/// The names of methods are padded to the longest in their file, up to this width.
const MAX_NAME_COLUMNS: usize = 56;

pub(super) fn render(changes: &Changes) -> Vec<String> {
    let title = changes.range.title();
    if changes.files.is_empty() {
        return vec![format!("No changes: {title}.")];
    }
    let mut lines = vec![painted(FAINT, title)];
    for file in &changes.files {
        lines.push(file_heading(file, changes));
        lines.extend(method_lines(file));
        lines.extend(finding_lines(file));
    }
    lines.push(String::new());
    lines.extend(cycle_lines(changes));
    lines.push(painted(BOLD, changes.summary()));
    lines.extend(advice(changes));
    lines
}

fn cycle_lines(changes: &Changes) -> Vec<String> {
    let Some(cycles) = &changes.new_cycles else {
        let text = "in a tree this large, only `forewarn check` looks for new dependency cycles";
        return vec![painted(FAINT, text)];
    };
    let mut lines = Vec::new();
    for cycle in cycles {
        let label = painted(DOUBTFUL, "new dependency cycle:");
        let text = format!("{}, at {}:{}", cycle.chain(), cycle.path, cycle.line);
        lines.push(format!("{label} {}", printable(&text)));
    }
    lines
}

/// Says what is wrong with the coverage, or how to get more of it.
fn advice(changes: &Changes) -> Option<String> {
    let test_command = match changes.range.tip {
        Some(tip) => format!("forewarn test --commit {}", tip.short()),
        None => "forewarn test".into(),
    };
    if let Some(reason) = &changes.stale_reason {
        let reason = printable(reason);
        let text = format!("the coverage is stale: {reason}; `{test_command}` records it again");
        return Some(painted(DOUBTFUL, text));
    }

    let unmeasured_files = changes.totals().unmeasured_files;
    if unmeasured_files > 0 && changes.has_coverage {
        let files = pluralize(unmeasured_files, "file");
        let text = format!("{files} unmeasured, and left out of that");
        return Some(painted(DOUBTFUL, text));
    }
    if unmeasured_files > 0 {
        let text = format!("`{test_command}` records it, or give a report with --coverage");
        return Some(painted(FAINT, text));
    }
    if changes.has_coverage && changes.is_from_partial_runs {
        let text = format!("to see coverage gained and lost, run all the tests: `{test_command}`");
        return Some(painted(FAINT, text));
    }
    if changes.has_coverage && !changes.has_base_coverage {
        let base = changes.range.base?.short();
        let text = format!("to see coverage gained and lost, run `forewarn test --commit {base}`");
        return Some(painted(FAINT, text));
    }
    None
}

fn file_heading(file: &ChangedFile, changes: &Changes) -> String {
    let diff = &file.diff;
    let mut parts = vec![
        diff.status.to_string(),
        painted(BOLD, printable(&diff.path)),
    ];
    if diff.added_line_count() > 0 {
        parts.push(painted(GOOD, format_args!("+{}", diff.added_line_count())));
    }
    if diff.deleted_line_count() > 0 {
        parts.push(painted(BAD, format_args!("-{}", diff.deleted_line_count())));
    }
    // Each of the remaining parts starts with a space, which sets it further apart.
    let executable = file.delta.executable_count();
    if executable > 0 {
        let covered = file.delta.covered.len();
        parts.push(format!(" {covered} of {executable} covered"));
    }
    // Without any coverage, the summary says so once for all files.
    if file.is_unmeasured && changes.has_coverage {
        parts.push(painted(DOUBTFUL, " unmeasured"));
    }
    if let Some(remark) = diff.remark() {
        parts.push(painted(FAINT, format_args!(" {}", printable(&remark))));
    }
    parts.join(" ")
}

fn method_lines(file: &ChangedFile) -> Vec<String> {
    let methods = &file.diff.methods;
    let names: Vec<_> = methods
        .iter()
        .map(|method| format!("{}:{}", printable(&method.name), method.line))
        .collect();
    let widest_name = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let name_columns = widest_name.min(MAX_NAME_COLUMNS);

    let mut lines = Vec::new();
    for (method, name) in methods.iter().zip(&names) {
        let padding = " ".repeat(name_columns.saturating_sub(name.width()));
        let description = describe_method(method, file);
        lines.push(format!("    {name}{padding}  {description}"));
    }
    lines
}

/// Says what happened to a method, and how many of its changed lines are untested.
fn describe_method(method: &MethodChange, file: &ChangedFile) -> String {
    let kind = method.kind.into_str();
    let mut description = match origin_of(method, &file.diff) {
        Some(origin) => painted(FAINT, format_args!("{kind} from {}", printable(origin))),
        None => painted(FAINT, kind),
    };
    let untested = method
        .changed_lines
        .intersection(&file.delta.uncovered)
        .len();
    if untested > 0 {
        let lines = pluralize(untested, "line");
        description += &painted(BAD, format_args!("  {lines} untested"));
    }
    description
}

fn finding_lines(file: &ChangedFile) -> Vec<String> {
    let mut lines = Vec::new();
    for finding in findings(&file.delta) {
        let style = match finding.tone {
            Tone::Good => GOOD,
            Tone::Doubtful => DOUBTFUL,
            Tone::Bad => BAD,
        };
        let label = painted(style, format_args!("{}:", finding.label));
        lines.push(format!("    {label} {}", finding.lines));
    }
    lines
}
