//! Divides an area of the screen.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

/// Splits an area from left to right.
pub fn side_by_side<const N: usize>(area: Rect, widths: [Constraint; N]) -> [Rect; N] {
    area.layout(&Layout::horizontal(widths))
}

/// Splits an area from top to bottom.
pub fn stacked<const N: usize>(area: Rect, heights: [Constraint; N]) -> [Rect; N] {
    area.layout(&Layout::vertical(heights))
}

/// The area without its first and last column, so that text does not touch a border.
pub fn padded(area: Rect) -> Rect {
    area.inner(Margin::new(1, 0))
}
