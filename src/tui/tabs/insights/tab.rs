//! Turns between the two pages of the Insights tab, and passes keys to the one that is shown.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::builds::BuildsPage;
use super::risk::RiskPage;
use super::what_if;
use crate::domain::Progress;
use crate::tui::actions::{self, Action, KeyHint};
use crate::tui::shared::SharedState;
use crate::tui::tab::Tab;

#[derive(Default)]
pub struct InsightsTab {
    current_page: Page,
    risk: RiskPage,
    builds: BuildsPage,
}

#[derive(Clone, Copy, Default)]
enum Page {
    #[default]
    Risk,
    Builds,
}

impl Tab for InsightsTab {
    fn title(&self) -> &'static str {
        "Insights"
    }

    fn actions(&self) -> &'static [Action] {
        &[what_if::MORE, what_if::LESS]
    }

    fn refresh(&mut self, shared: &mut SharedState) {
        self.builds.refresh(&shared.workspace);
        self.risk.refresh(&shared.workspace);
    }

    fn poll(&mut self, _shared: &mut SharedState) -> bool {
        let risk_has_changed = self.risk.poll();
        let builds_have_changed = self.builds.poll();
        risk_has_changed || builds_have_changed
    }

    fn is_busy(&self) -> bool {
        self.risk.is_busy() || self.builds.is_busy()
    }

    fn progress(&self) -> Option<Progress> {
        self.risk.progress()
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        match self.current_page {
            Page::Risk => vec![
                actions::NEXT_SECTION.hint("builds"),
                actions::RIGHT.hint("next figure"),
                actions::EDIT.hint("edit file"),
            ],
            Page::Builds => vec![
                actions::NEXT_SECTION.hint("commit risk"),
                what_if::MORE.hint("more"),
                what_if::LESS.hint("less"),
                actions::BACK.hint("as recorded"),
            ],
        }
    }

    fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        let turns_page = matches!(action, actions::NEXT_SECTION | actions::PREVIOUS_SECTION);
        match self.current_page {
            Page::Risk if turns_page => self.current_page = Page::Builds,
            Page::Builds if turns_page => self.current_page = Page::Risk,
            Page::Risk => self.risk.handle_action(action, shared),
            Page::Builds => self.builds.handle_action(action),
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        match self.current_page {
            Page::Risk => self.risk.draw(frame, area, &shared.theme),
            Page::Builds => self.builds.draw(frame, area, &shared.theme),
        }
    }
}
