//! A diff for the terminal.

use unicode_width::UnicodeWidthStr;

use super::{findings, what_happened};
use crate::cli::console::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, painted};
use crate::domain::text::{pluralize, printable};
use crate::ops::changes::{ChangedFile, Changes};

const NAME_COLUMNS: usize = 56;

pub fn lines(changes: &Changes) -> Vec<String> {
    if changes.files.is_empty() {
        return vec![format!("No changes: {}.", changes.span.title())];
    }
    let mut lines = vec![painted(FAINT, changes.span.title())];
    lines.extend(
        changes
            .files
            .iter()
            .flat_map(|file| file_lines(file, changes.has_coverage)),
    );
    lines.extend([String::new(), painted(BOLD, changes.summary())]);
    let unmeasured = changes.unmeasured().len();
    let record = changes.span.tip.map_or("forewarn test".into(), |tip| {
        format!("forewarn test --commit {}", tip.short())
    });
    if let Some(cause) = &changes.stale {
        lines.push(painted(
            DOUBTFUL,
            format_args!(
                "the coverage is stale: {}; `{record}` records it again",
                printable(cause)
            ),
        ));
    } else if unmeasured > 0 && changes.has_coverage {
        lines.push(painted(
            DOUBTFUL,
            format_args!(
                "{} unmeasured, and left out of that",
                pluralize(unmeasured, "file")
            ),
        ));
    } else if unmeasured > 0 {
        lines.push(painted(
            FAINT,
            format_args!("`{record}` records it, or give a report with --coverage"),
        ));
    } else if let Some(base) = changes
        .span
        .base
        .filter(|_| changes.has_coverage && !changes.has_base_coverage)
    {
        lines.push(painted(
            FAINT,
            format_args!(
                "to see coverage gained and lost, run `forewarn test --commit {}`",
                base.short()
            ),
        ));
    }
    lines
}

fn file_lines(file: &ChangedFile, has_coverage: bool) -> Vec<String> {
    let (diff, delta) = (&file.diff, &file.delta);
    let mut heading = vec![painted(BOLD, printable(&diff.path))];
    heading.extend((diff.added() > 0).then(|| painted(GOOD, format_args!("+{}", diff.added()))));
    heading.extend((diff.deleted() > 0).then(|| painted(BAD, format_args!("-{}", diff.deleted()))));
    let executable = delta.covered.len() + delta.uncovered.len();
    heading.extend(
        (executable > 0).then(|| format!(" {} of {executable} covered", delta.covered.len())),
    );
    heading.extend((file.unmeasured && has_coverage).then(|| painted(DOUBTFUL, " unmeasured")));
    heading.extend(
        diff.remark()
            .map(|remark| painted(FAINT, format_args!(" {}", printable(&remark)))),
    );

    let mut lines = vec![format!("{} {}", diff.status, heading.join(" "))];
    let names: Vec<_> = diff
        .methods
        .iter()
        .map(|method| format!("{}:{}", printable(&method.name), method.line))
        .collect();
    let columns = names
        .iter()
        .map(|name| name.width())
        .max()
        .unwrap_or(0)
        .min(NAME_COLUMNS);
    for (method, name) in diff.methods.iter().zip(&names) {
        let untested = method.changed.intersection(&delta.uncovered).len();
        let untested = if untested > 0 {
            painted(
                BAD,
                format_args!("  {} untested", pluralize(untested, "line")),
            )
        } else {
            String::new()
        };
        let padding = " ".repeat(columns.saturating_sub(name.width()));
        lines.push(format!(
            "    {name}{padding}  {}{untested}",
            painted(FAINT, printable(&what_happened(file, method)))
        ));
    }
    for (label, places) in findings(file) {
        let style = match label {
            "untested" | "lost coverage" => BAD,
            "gained coverage" => GOOD,
            _ => DOUBTFUL,
        };
        lines.push(format!(
            "    {} {places}",
            painted(style, format_args!("{label}:"))
        ));
    }
    lines
}
