//! How a diff's files, methods and lines look.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::rows::Part;
use crate::change::MethodChange;
use crate::domain::text::printable;
use crate::ops::changes::ChangedFile;
use crate::tui::source::Colouring;
use crate::tui::theme::Theme;
use crate::tui::widgets::{fitted_name, fitted_path};

pub const LEGEND: &str = "│ ran  ✗ untested  ◐ branch missed  ▲ gained  ▼ lost";

pub fn line(
    file: &ChangedFile,
    part: Part,
    [old, new]: &[Colouring; 2],
    sideways: usize,
    theme: &Theme,
) -> Line<'static> {
    let diff = &file.diff;
    let (number, sign, style) = match part {
        Part::Gap => return Line::default(),
        Part::Heading => {
            let remarks: Vec<_> = diff
                .remark()
                .into_iter()
                .chain(file.unmeasured.then(|| "unmeasured".into()))
                .collect();
            let remarks =
                Span::styled(printable(&format!("  {}", remarks.join(", "))), theme.faint);
            return Line::from(vec![
                Span::styled(printable(&diff.path), theme.title),
                remarks,
            ]);
        }
        Part::Same(line) => (line, Span::raw(" "), Style::new()),
        Part::Added(line) => (line, Span::styled("+", theme.added), theme.added_line),
        Part::Deleted(line, _) => (line, Span::styled("-", theme.deleted), theme.deleted_line),
    };
    let (mark, code) = match part {
        Part::Deleted(..) => (
            Span::raw(" "),
            old.spans(&diff.old.text, number, sideways, theme),
        ),
        _ => (
            gutter(file, number, matches!(part, Part::Added(_)), theme),
            new.spans(&diff.new.text, number, sideways, theme),
        ),
    };
    let lead = [
        Span::styled(format!("{number:>5} "), theme.faint),
        mark,
        Span::raw(" "),
        sign,
    ];
    lead.into_iter().chain(code).collect::<Line>().style(style)
}

/// Each state has a shape of its own, so that colour is not needed.
fn gutter(
    ChangedFile {
        coverage, delta, ..
    }: &ChangedFile,
    line: u32,
    is_changed: bool,
    theme: &Theme,
) -> Span<'static> {
    let Some(coverage) = coverage
        .as_ref()
        .filter(|coverage| coverage.executable.contains(line))
    else {
        return Span::raw(" ");
    };
    let shift = delta
        .shifts
        .get(&line)
        .map(|shift| shift.after.taken > shift.before.taken);
    match coverage.covered.contains(line) {
        _ if delta.lost.contains(line) || shift == Some(false) => {
            Span::styled("▼", theme.uncovered)
        }
        _ if delta.gained.contains(line) || shift == Some(true) => Span::styled("▲", theme.covered),
        true if coverage
            .branches
            .get(&line)
            .is_some_and(|ways| ways.taken < ways.total) =>
        {
            Span::styled("◐", theme.medium)
        }
        true => Span::styled("│", theme.covered),
        false => Span::styled(
            "✗",
            if is_changed {
                theme.uncovered
            } else {
                theme.faint
            },
        ),
    }
}

pub fn file_row(file: &ChangedFile, width: usize, theme: &Theme) -> Line<'static> {
    let counts = [
        counted('✗', file.delta.uncovered.len(), theme.uncovered),
        counted('▼', file.delta.lost.len(), theme.uncovered),
        counted('▲', file.delta.gained.len(), theme.covered),
        counted('+', file.diff.added(), theme.added),
        counted('-', file.diff.deleted(), theme.deleted),
    ];
    let path = fitted_path(
        &file.diff.path,
        width.saturating_sub(2 + counts.iter().map(Span::width).sum::<usize>()),
    );
    [
        Span::styled(format!("{} ", file.diff.status), theme.faint),
        Span::raw(path),
    ]
    .into_iter()
    .chain(counts)
    .collect()
}

pub fn method_row(
    file: &ChangedFile,
    method: &MethodChange,
    width: usize,
    theme: &Theme,
) -> Line<'static> {
    let tail = match method.changed.intersection(&file.delta.uncovered).len() {
        0 => Span::styled(format!(" {}", method.kind.into_str()), theme.faint),
        untested => counted('✗', untested, theme.uncovered),
    };
    let style = if method.kind.is_new_code() {
        theme.function
    } else {
        theme.faint
    };
    let name = Span::styled(
        fitted_name(&method.name, width.saturating_sub(4 + tail.width())),
        style,
    );
    Line::from(vec![Span::raw("    "), name, tail])
}

fn counted(sign: char, count: usize, style: Style) -> Span<'static> {
    Span::styled(
        if count > 0 {
            format!(" {sign}{count}")
        } else {
            String::new()
        },
        style,
    )
}
