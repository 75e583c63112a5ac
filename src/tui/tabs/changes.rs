//! The Changes tab, which shows the branch since its merge base, uncommitted work included.

use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use crate::tui::actions::{Action, KeyHint};
use crate::tui::diff::{self, DiffView};
use crate::tui::scanner::WorkingTreeScanner;
use crate::tui::shared::SharedState;
use crate::tui::tab::Tab;

#[derive(Default)]
pub struct ChangesTab {
    diff: DiffView,
    scanner: WorkingTreeScanner,
}

impl Tab for ChangesTab {
    fn title(&self) -> &'static str {
        "Changes"
    }

    fn actions(&self) -> &'static [Action] {
        diff::ACTIONS
    }

    fn refresh(&mut self, shared: &mut SharedState) {
        self.diff.refresh(shared);
    }

    fn tick(&mut self, shared: &mut SharedState) {
        if self.scanner.take_change() {
            self.diff.refresh(shared);
        }
        self.scanner.scan_if_due(&shared.workspace);
    }

    fn poll(&mut self, shared: &mut SharedState) -> bool {
        self.diff.poll(shared)
    }

    fn is_busy(&self) -> bool {
        self.diff.is_busy()
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        self.diff.key_hints()
    }

    fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        self.diff.handle_action(action, shared);
    }

    fn click(&mut self, position: Position) {
        self.diff.click(position);
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        self.diff.draw(frame, area, shared);
    }
}
