//! Lays the items of a check out for a terminal, a pull request, GitHub Actions or an editor.

use anstyle::Style;

use crate::cli::console::{BAD, DOUBTFUL, FAINT, GOOD, painted};
use crate::cli::markdown::code_span;
use crate::domain::text::{clipped, printable};
use crate::ops::check::{CheckReport, Item, ItemKind};

/// With this many items of each kind, the text fits on one screen.
const ITEMS_OF_A_KIND_IN_TEXT: usize = 3;
const ITEMS_OF_A_KIND_IN_MARKDOWN: usize = 15;
/// This keeps a comment far below GitHub's limit of 65,536 characters.
const MARKDOWN_CELL_COLUMNS: usize = 300;
const LABEL_COLUMNS: usize = 13;

pub fn text(report: &CheckReport) -> Vec<String> {
    let verdict_style = if !report.is_ok() {
        BAD
    } else if report.not_checked.is_empty() && report.behaviour_changes.is_empty() {
        GOOD
    } else {
        DOUBTFUL
    };
    let mut lines = vec![
        painted(verdict_style, report.verdict()),
        painted(FAINT, report.basis()),
    ];
    for item in report.abridged_items(ITEMS_OF_A_KIND_IN_TEXT) {
        let label = format!("{:<LABEL_COLUMNS$}", item.kind.into_str());
        let mut line = format!(
            "{}  {}",
            painted(style_of(item.kind), label),
            printable(&item.text)
        );
        if let Some(place) = &item.place {
            line += &painted(
                FAINT,
                format_args!("  {}", printable(&place.path_and_line())),
            );
        }
        lines.push(line);
    }
    if let Some(change) = report.behaviour_changes.first() {
        let id = change.commit.short();
        let advice = format!(
            "`forewarn generate {id} --cached` shows the tests; if it was meant, `forewarn label {id} clean`"
        );
        lines.push(painted(FAINT, advice));
    } else if report.is_ok() && report.has_only_unsearched_commits() {
        let advice =
            "no commit was risky enough for generated tests; `forewarn generate` makes them anyway";
        lines.push(painted(FAINT, advice));
    }
    lines
}

fn style_of(kind: ItemKind) -> Style {
    if kind.fails_the_check() {
        BAD
    } else if kind.asks_for_a_look() {
        DOUBTFUL
    } else {
        FAINT
    }
}

pub fn markdown(report: &CheckReport) -> Vec<String> {
    let mut lines = vec![
        format!("### {}", report.verdict()),
        String::new(),
        report.basis(),
    ];
    let items = report.abridged_items(ITEMS_OF_A_KIND_IN_MARKDOWN);
    if !items.is_empty() {
        lines.extend(["", "| | What | Where |", "| --- | --- | --- |"].map(String::from));
    }
    for item in items {
        let place = item.place.map(|place| code_span(&place.path_and_line()));
        lines.push(format!(
            "| {} | {} | {} |",
            item.kind.into_str(),
            code_span(&clipped(&item.text, MARKDOWN_CELL_COLUMNS)),
            place.unwrap_or_default()
        ));
    }
    lines
}

/// These are workflow commands, which GitHub Actions shows beside the lines of a pull request.
pub fn github_annotations(report: &CheckReport) -> Vec<String> {
    let mut lines: Vec<_> = report.items().iter().map(annotation).collect();
    lines.push(format!("{}. {}", report.verdict(), report.basis()));
    lines
}

fn annotation(item: &Item) -> String {
    let level = if item.kind.fails_the_check() {
        "error"
    } else if item.kind.asks_for_a_look() {
        "warning"
    } else {
        "notice"
    };
    let mut properties = format!("title={}", item.kind.into_str());
    if let Some(place) = &item.place {
        let path = escaped(&place.path).replace(':', "%3A").replace(',', "%2C");
        let lines = &place.lines;
        properties = format!(
            "file={path},line={},endLine={},{properties}",
            lines.start(),
            lines.end()
        );
    }
    format!("::{level} {properties}::{}", escaped(&item.text))
}

/// A line break in a test's message could otherwise start a command of its own.
fn escaped(text: &str) -> String {
    printable(text).replace('%', "%25")
}

/// Gives the lines of the form `path:line: message`, and apart from them those that have no place.
pub fn lines_for_editors(report: &CheckReport) -> (Vec<String>, Vec<String>) {
    let mut placed = Vec::new();
    let mut others = Vec::new();
    for item in report.items() {
        let message = format!("{}: {}", item.kind.into_str(), item.text);
        match item.place {
            Some(place) => placed.push(printable(&format!("{}: {message}", place.path_and_line()))),
            None => others.push(printable(&message)),
        }
    }
    others.push(report.verdict());
    (placed, others)
}
