//! The list of commits, which a search and a filter on risk can narrow.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use super::history::LoadedCommits;
use super::row::commit_row;
use crate::domain::{CommitId, RiskLevel};
use crate::ops::view::commit_search::CommitQuery;
use crate::ops::view::commits::LogEntry;
use crate::tui::actions::{self, Action, KeyHint};
use crate::tui::shared::SharedState;
use crate::tui::theme::Theme;
use crate::tui::widgets::cursor::Cursor;
use crate::tui::widgets::pane::{draw_pane, draw_placeholder};
use crate::tui::widgets::search::Search;

pub const RISKY_ONLY: Action = Action::new("risky", &["f"]);

#[derive(Default)]
pub struct CommitList {
    pub history: LoadedCommits,
    search: Search,
    risky_only: bool,
    /// The indexes of the history's entries that pass the search and the filter.
    matching: Vec<usize>,
    cursor: Cursor,
    /// The commit that the user moved to, which stays selected when rows come and go. Without
    /// one, the top row is selected.
    pinned_commit: Option<CommitId>,
}

impl CommitList {
    pub fn selected(&self) -> Option<&LogEntry> {
        let index = *self.matching.get(self.cursor.selected)?;
        self.history.entries.get(index)
    }

    pub fn selected_id(&self) -> Option<CommitId> {
        self.selected().map(|entry| entry.id)
    }

    pub fn is_filtered(&self) -> bool {
        self.risky_only || !self.search.query.is_empty()
    }

    /// Takes in new commits and risks, and says whether the picture has changed.
    pub fn poll(&mut self, shared: &mut SharedState) -> bool {
        let was_loading = self.history.is_loading();
        if self.history.poll(shared) {
            self.apply_filters();
            return true;
        }
        was_loading != self.history.is_loading()
    }

    fn apply_filters(&mut self) {
        let query = CommitQuery::new(&self.search.query);
        let entries = &self.history.entries;
        self.matching = (0..entries.len())
            .filter(|&index| self.passes_filters(&entries[index], &query))
            .collect();
        self.cursor.selected = self.row_of_pinned_commit().unwrap_or(0);
    }

    fn passes_filters(&self, entry: &LogEntry, query: &CommitQuery) -> bool {
        if self.risky_only && !self.is_risky(entry) {
            return false;
        }
        self.search.query.is_empty() || query.matches(entry)
    }

    fn is_risky(&self, entry: &LogEntry) -> bool {
        let risk = self.history.risks.get(&entry.id);
        risk.is_some_and(|risk| risk.scored.assessment.level > RiskLevel::Low)
    }

    fn row_of_pinned_commit(&self) -> Option<usize> {
        let pinned = self.pinned_commit?;
        let entries = &self.history.entries;
        let is_pinned = |&index: &usize| entries[index].id == pinned;
        self.matching.iter().position(is_pinned)
    }

    /// The newest commit is never pinned, so that the selection passes on to a newer one.
    fn pin_selection(&mut self) {
        let is_newest = self.matching.get(self.cursor.selected) == Some(&0);
        self.pinned_commit = if is_newest { None } else { self.selected_id() };
    }

    pub fn risky_only_hint(&self) -> KeyHint {
        if self.risky_only {
            RISKY_ONLY.hint("all commits")
        } else {
            RISKY_ONLY.hint("risky only")
        }
    }

    pub fn handle_action(&mut self, action: Action) {
        match action {
            actions::SEARCH => self.search.is_open = true,
            RISKY_ONLY => {
                self.risky_only = !self.risky_only;
                self.apply_filters();
            }
            actions::BACK => {
                if self.search.query.is_empty() {
                    self.risky_only = false;
                } else {
                    self.search.query.clear();
                }
                self.apply_filters();
            }
            _ => {
                self.cursor.handle_action(action, self.matching.len());
                self.pin_selection();
            }
        }
    }

    pub fn click(&mut self, position: Position) {
        if self.cursor.click(position, self.matching.len()) {
            self.pin_selection();
        }
    }

    pub fn search_prompt(&self, theme: &Theme) -> Option<Line<'static>> {
        self.search.prompt(theme)
    }

    pub fn handle_search_key(&mut self, key: KeyEvent) {
        let previous_query = self.search.query.clone();
        match self.search.handle_key(key) {
            Some(action) => self.handle_action(action),
            None if self.search.query == previous_query => self.pin_selection(),
            None => self.apply_filters(),
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        let theme = &shared.theme;
        let count = self.matching.len();
        let position = format!("{} of {count}", count.min(self.cursor.selected + 1));
        let inside = draw_pane(frame, area, &self.title(), &position, theme);
        self.cursor.draw_list(frame, inside, count, theme, |row| {
            let entry = &self.history.entries[self.matching[row]];
            commit_row(entry, &self.history, inside.width.into(), theme)
        });
        if count == 0 {
            draw_placeholder(frame, inside, &self.why_empty(shared), theme);
        }
    }

    fn title(&self) -> String {
        if self.risky_only {
            self.search.title_with_query("Risky commits")
        } else {
            self.search.title_with_query("Commits")
        }
    }

    fn why_empty(&self, shared: &SharedState) -> String {
        if self.history.is_loading() {
            return "Reading history…".into();
        }
        let key = shared.keymap.key_name(actions::BACK);
        format!("No commit matches. {key} shows them all.")
    }
}
