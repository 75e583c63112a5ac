//! Bordered panes, and the remark that stands in an empty one.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Paragraph, Wrap};

use crate::domain::text::{clipped, printable};
use crate::tui::theme::Theme;

/// The rows, and likewise the columns, that a pane's two opposite borders take.
pub const BORDERS: u16 = 2;

const PLACEHOLDER_HEIGHT: u16 = 4;

/// The columns that are left for text between a pane's borders, with a space at each end.
pub fn text_width(pane: Rect) -> usize {
    usize::from(pane.width.saturating_sub(BORDERS + 2))
}

/// Draws a border with a title at the top left and a footnote, unless that is empty, at the bottom
/// right. Gives the area inside the border.
pub fn draw_pane(
    frame: &mut Frame,
    area: Rect,
    title: &str,
    footnote: &str,
    theme: &Theme,
) -> Rect {
    let title = format!(" {} ", clipped(title, text_width(area)));
    let mut block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme.border)
        .title(Line::styled(title, theme.title));
    if !footnote.is_empty() {
        let footnote = Line::styled(format!(" {footnote} "), theme.faint);
        block = block.title_bottom(footnote.right_aligned());
    }
    let inside = block.inner(area);
    frame.render_widget(block, area);
    inside
}

/// Draws a remark in the middle of an area that is otherwise empty.
pub fn draw_placeholder(frame: &mut Frame, area: Rect, remark: &str, theme: &Theme) {
    let paragraph = Paragraph::new(printable(remark))
        .style(theme.faint)
        .centered()
        .wrap(Wrap { trim: true });
    let middle = area.centered_vertically(Constraint::Length(PLACEHOLDER_HEIGHT));
    frame.render_widget(paragraph, middle);
}

/// Draws a pane that holds nothing but a remark.
pub fn draw_empty_pane(frame: &mut Frame, area: Rect, title: &str, remark: &str, theme: &Theme) {
    let inside = draw_pane(frame, area, title, "", theme);
    draw_placeholder(frame, inside, remark, theme);
}
