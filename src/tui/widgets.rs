//! Small pieces that several views draw.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Wrap};
use unicode_width::UnicodeWidthStr;

use super::cursor::Cursor;
use super::theme::Theme;
use crate::domain::text::{clipped, printable};

/// Draws a titled border, and gives the room inside it.
pub fn pane(frame: &mut Frame, area: Rect, title: &str, corner: &str, theme: &Theme) -> Rect {
    let mut block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme.border);
    block = block.title(Line::styled(
        format!(
            " {} ",
            clipped(title, usize::from(area.width).saturating_sub(4))
        ),
        theme.title,
    ));
    if !corner.is_empty() {
        block =
            block.title_bottom(Line::styled(format!(" {corner} "), theme.faint).right_aligned());
    }
    let inside = block.inner(area);
    frame.render_widget(block, area);
    inside
}

/// Only the rows in sight are built, so a list may be of any length.
pub fn list<'a>(
    frame: &mut Frame,
    area: Rect,
    cursor: &mut Cursor,
    len: usize,
    selection: Style,
    mut row: impl FnMut(usize) -> Line<'a>,
) {
    for (index, place) in cursor.window(area.height, len).zip(area.rows()) {
        let line = row(index);
        let style = if index == cursor.index {
            line.style.patch(selection)
        } else {
            line.style
        };
        frame.render_widget(line.style(style), place);
    }
}

/// A remark in the middle of an otherwise empty pane.
pub fn placeholder(frame: &mut Frame, area: Rect, text: &str, theme: &Theme) {
    let remark = Paragraph::new(printable(text))
        .style(theme.faint)
        .centered()
        .wrap(Wrap { trim: true });
    frame.render_widget(remark, area.centered_vertically(Constraint::Length(4)));
}

/// `share` of `cells`, to half a cell.
pub fn bar(share: f64, cells: usize) -> String {
    let halves = ((share.clamp(0.0, 1.0) * (cells * 2) as f64).round() as usize).max(1);
    fitted(&("━".repeat(halves / 2) + &"╸".repeat(halves % 2)), cells)
}

/// Printable text, cut or padded to exactly `cells`.
pub fn fitted(text: &str, cells: usize) -> String {
    let text = clipped(text, cells);
    let padding = " ".repeat(cells.saturating_sub(text.width()));
    text + &padding
}

/// A path that loses its first folders, not its name, where room is short.
pub fn fitted_path(path: &str, cells: usize) -> String {
    let path = printable(path);
    let tails = path
        .match_indices('/')
        .map(|(at, _)| format!("…{}", &path[at..]));
    let fitting = std::iter::once(path.clone())
        .chain(tails)
        .find(|shown| shown.width() <= cells);
    fitted(
        &fitting.unwrap_or_else(|| crate::domain::text::file_name(&path).into()),
        cells,
    )
}

/// A method that loses its parameters, and then its classes, where room is short.
pub fn fitted_name(name: &str, cells: usize) -> String {
    let bare = name.split('(').next().unwrap_or(name);
    let tails = bare
        .match_indices('.')
        .map(|(at, _)| format!("…{}", &bare[at + 1..]));
    let forms: Vec<String> = [name.into(), bare.into()]
        .into_iter()
        .chain(tails)
        .collect();
    fitted(
        forms
            .iter()
            .find(|form| form.width() <= cells)
            .unwrap_or(&forms[forms.len() - 1]),
        cells,
    )
}

/// Prose broken into lines, the first led by `bullet` and the others indented to match.
pub fn wrapped(bullet: &str, text: &str, cells: usize, style: Style) -> Vec<Line<'static>> {
    let indent = " ".repeat(bullet.width());
    let options = textwrap::Options::new(cells.max(8))
        .initial_indent(bullet)
        .subsequent_indent(&indent);
    textwrap::wrap(&printable(text), options)
        .into_iter()
        .map(|line| Line::styled(line.into_owned(), style))
        .collect()
}

/// `key what  key what`.
pub fn key_hints(
    hints: impl IntoIterator<Item = (String, &'static str)>,
    theme: &Theme,
) -> Vec<Span<'static>> {
    hints
        .into_iter()
        .flat_map(|(key, what)| {
            [
                Span::styled(key, theme.accent),
                Span::styled(format!(" {what}  "), theme.faint),
            ]
        })
        .collect()
}
