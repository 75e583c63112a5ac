//! How a changed file and a changed method look in the outline of a diff.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::document::OutlineEntry;
use crate::ops::changes::{ChangedFile, Changes};
use crate::ops::view::diff::MethodChange;
use crate::tui::theme::Theme;
use crate::tui::widgets::text::{fitted_name, fitted_path};

const METHOD_INDENT: &str = "    ";

pub fn entry_row(
    entry: &OutlineEntry,
    changes: &Changes,
    width: usize,
    theme: &Theme,
) -> Line<'static> {
    let file = &changes.files[entry.file];
    match entry.method {
        Some(method) => method_row(file, &file.diff.methods[method], width, theme),
        None => file_row(file, width, theme),
    }
}

/// A file's status and path, with its numbers of untested, lost, gained, added and deleted lines.
pub fn file_row(file: &ChangedFile, width: usize, theme: &Theme) -> Line<'static> {
    let status = Span::styled(format!("{} ", file.diff.status), theme.faint);
    let counts = [
        count_unless_zero('✗', file.delta.uncovered.len(), theme.uncovered),
        count_unless_zero('▼', file.delta.lost.len(), theme.uncovered),
        count_unless_zero('▲', file.delta.gained.len(), theme.covered),
        count_unless_zero('+', file.diff.added_line_count(), theme.added),
        count_unless_zero('-', file.diff.deleted_line_count(), theme.deleted),
    ];
    let counts_width: usize = counts.iter().map(Span::width).sum();
    let path_width = width.saturating_sub(status.width() + counts_width);
    let path = Span::raw(fitted_path(&file.diff.path, path_width));
    [status, path].into_iter().chain(counts).collect()
}

/// A method's name, with its number of untested lines or else the kind of its change.
fn method_row(
    file: &ChangedFile,
    method: &MethodChange,
    width: usize,
    theme: &Theme,
) -> Line<'static> {
    let remark = match method
        .changed_lines
        .intersection(&file.delta.uncovered)
        .len()
    {
        0 => Span::styled(format!(" {}", method.kind.into_str()), theme.faint),
        untested => count_unless_zero('✗', untested, theme.uncovered),
    };
    let style = if method.kind.is_new_code() {
        theme.function
    } else {
        theme.faint
    };
    let name_width = width.saturating_sub(METHOD_INDENT.len() + remark.width());
    let name = Span::styled(fitted_name(&method.name, name_width), style);
    Line::from(vec![Span::raw(METHOD_INDENT), name, remark])
}

fn count_unless_zero(sign: char, count: usize, style: Style) -> Span<'static> {
    if count == 0 {
        return Span::default();
    }
    Span::styled(format!(" {sign}{count}"), style)
}
