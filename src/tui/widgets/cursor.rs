//! A list that scrolls, with one selected row.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use crate::tui::actions::{self, Action};
use crate::tui::theme::Theme;

/// So many rows are kept in sight on either side of the selection.
const CONTEXT_ROWS: usize = 2;

/// The selection and the scrolling of a list. The rows themselves stay with the list's owner, who
/// passes in their number as `length`.
#[derive(Default)]
pub struct Cursor {
    pub selected: usize,
    first_visible: usize,
    /// Where the list was last drawn.
    area: Rect,
}

impl Cursor {
    /// Moves the selection. An action that is not a move leaves it where it is.
    pub fn handle_action(&mut self, action: Action, length: usize) {
        let page = usize::from(self.area.height).saturating_sub(1).max(1);
        self.selected = match action {
            actions::UP => self.selected.saturating_sub(1),
            actions::DOWN => self.selected + 1,
            actions::PAGE_UP => self.selected.saturating_sub(page),
            actions::PAGE_DOWN => self.selected + page,
            actions::TOP => 0,
            actions::BOTTOM => length,
            _ => self.selected,
        };
        self.keep_within(length);
    }

    /// Selects the last row if the selection lies past it.
    pub fn keep_within(&mut self, length: usize) {
        self.selected = self.selected.min(length.saturating_sub(1));
    }

    /// Selects a row and scrolls it near the top, so that what follows it is in sight.
    pub fn jump_to(&mut self, row: usize) {
        self.selected = row;
        self.first_visible = row.saturating_sub(CONTEXT_ROWS);
    }

    /// Selects the row at `position` if there is one, and says whether the list's area was hit.
    pub fn click(&mut self, position: Position, length: usize) -> bool {
        if !self.area.contains(position) {
            return false;
        }
        let row = self.first_visible + usize::from(position.y - self.area.y);
        if row < length {
            self.selected = row;
        }
        true
    }

    /// Draws the list. Only the rows in sight are built, so it may be of any length.
    pub fn draw_list<'a>(
        &mut self,
        frame: &mut Frame,
        area: Rect,
        length: usize,
        theme: &Theme,
        mut build_row: impl FnMut(usize) -> Line<'a>,
    ) {
        for (row, row_area) in self.scroll_into_view(area, length).zip(area.rows()) {
            let mut line = build_row(row);
            if row == self.selected {
                line = line.patch_style(theme.selection);
            }
            frame.render_widget(line, row_area);
        }
    }

    /// Scrolls as little as it takes to show the selection, and gives the rows in sight.
    fn scroll_into_view(&mut self, area: Rect, length: usize) -> Range<usize> {
        self.area = area;
        self.keep_within(length);
        let height = usize::from(area.height);
        let context = CONTEXT_ROWS.min(height.saturating_sub(1) / 2);
        let to_show_rows_above = self.selected.saturating_sub(context);
        let to_show_rows_below = (self.selected + context + 1).saturating_sub(height.max(1));
        let to_fill_the_area = length.saturating_sub(height);
        self.first_visible = self
            .first_visible
            .min(to_show_rows_above)
            .max(to_show_rows_below)
            .min(to_fill_the_area);
        self.first_visible..length.min(self.first_visible + height)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// An action, and the height and length that the list has at that moment.
    fn any_step() -> impl Strategy<Value = (Action, u16, usize)> {
        let action = prop::sample::select(actions::NAVIGATION);
        (action, 1..30_u16, 1..100_usize)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_selection_is_always_in_sight(steps in prop::collection::vec(any_step(), 1..30)) {
            let mut cursor = Cursor::default();
            for (action, height, length) in steps {
                cursor.handle_action(action, length);
                let visible = cursor.scroll_into_view(Rect::new(0, 0, 80, height), length);
                prop_assert!(visible.contains(&cursor.selected));
                prop_assert_eq!(visible.len(), length.min(height.into()));
            }
        }
    }
}
