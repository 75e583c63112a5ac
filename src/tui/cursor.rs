//! A selected row in a list that scrolls.

use std::ops::Range;

use super::keys::Action;

/// Rows kept in sight beyond the selection.
const MARGIN: usize = 2;

#[derive(Default)]
pub struct Cursor {
    pub index: usize,
    offset: usize,
    height: usize,
}

impl Cursor {
    /// Other actions than moves are ignored.
    pub fn act(&mut self, action: Action, len: usize) {
        let page = self.height.saturating_sub(1).max(1);
        self.index = match action {
            Action::Up => self.index.saturating_sub(1),
            Action::Down => self.index + 1,
            Action::PageUp => self.index.saturating_sub(page),
            Action::PageDown => self.index + page,
            Action::Top => 0,
            Action::Bottom => len,
            _ => self.index,
        }
        .min(len.saturating_sub(1));
    }

    /// Selects a row and shows what follows it.
    pub fn jump(&mut self, index: usize) {
        (self.index, self.offset) = (index, index.saturating_sub(MARGIN));
    }

    /// Selects the row that is drawn this far down.
    pub fn click(&mut self, row: usize, len: usize) {
        if self.offset + row < len {
            self.index = self.offset + row;
        }
    }

    /// The rows to draw.
    pub fn window(&mut self, height: u16, len: usize) -> Range<usize> {
        self.height = height.into();
        self.index = self.index.min(len.saturating_sub(1));
        let margin = MARGIN.min(self.height.saturating_sub(1) / 2);
        let lowest = (self.index + margin + 1).saturating_sub(self.height.max(1));
        self.offset = self
            .offset
            .min(self.index.saturating_sub(margin))
            .max(lowest)
            .min(len.saturating_sub(self.height));
        self.offset..len.min(self.offset + self.height)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tui::keys::MOVES;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_selection_is_always_in_sight(steps in prop::collection::vec((0..MOVES.len(), 1..30_u16, 1..100_usize), 1..30)) {
            let mut cursor = Cursor::default();
            for (action, height, len) in steps {
                cursor.act(MOVES[action].0, len);
                let window = cursor.window(height, len);
                prop_assert!(window.contains(&cursor.index));
                prop_assert_eq!(window.len(), len.min(height.into()));
            }
        }
    }
}
