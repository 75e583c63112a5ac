//! The prompt in which a search is typed.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::text::{Line, Span};

use super::text::key_with_label;
use crate::domain::text::printable;
use crate::tui::actions::{self, Action};
use crate::tui::theme::Theme;

/// The text of a search, which goes on applying after its prompt has closed.
#[derive(Default)]
pub struct Search {
    pub query: String,
    pub is_open: bool,
}

impl Search {
    /// Edits the query. An arrow key moves through the matches instead, and gives that action.
    pub fn handle_key(&mut self, key: KeyEvent) -> Option<Action> {
        self.is_open = !matches!(key.code, KeyCode::Enter | KeyCode::Esc);
        let with_control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::Up => return Some(actions::UP),
            KeyCode::Down => return Some(actions::DOWN),
            KeyCode::Char(character) if !with_control => self.query.push(character),
            // From here on, a character comes with Ctrl.
            KeyCode::Esc | KeyCode::Char('u') => self.query.clear(),
            KeyCode::Backspace | KeyCode::Char('h') => {
                self.query.pop();
            }
            _ => {}
        }
        None
    }

    pub fn prompt(&self, theme: &Theme) -> Option<Line<'static>> {
        if !self.is_open {
            return None;
        }
        let mut spans = vec![Span::raw(format!("/{}▏  ", printable(&self.query)))];
        spans.extend(key_with_label("Enter".into(), "keep", theme));
        spans.extend(key_with_label("Esc".into(), "clear", theme));
        Some(Line::from(spans))
    }

    /// The title of the searched list, followed by the query if there is one.
    pub fn title_with_query(&self, title: &str) -> String {
        if self.query.is_empty() {
            title.into()
        } else {
            format!("{title} matching \"{}\"", self.query)
        }
    }
}
