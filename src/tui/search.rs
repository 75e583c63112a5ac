//! The line in which a search is typed.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::text::{Line, Span};

use super::keys::Action;
use super::theme::Theme;
use super::widgets::key_hints;
use crate::domain::text::printable;

#[derive(Default)]
pub struct Search {
    pub query: String,
    pub is_open: bool,
}

impl Search {
    /// Gives the move that the key stands for, if it is one.
    pub fn type_key(&mut self, key: KeyEvent) -> Option<Action> {
        self.is_open = !matches!(key.code, KeyCode::Enter | KeyCode::Esc);
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Esc, _) | (KeyCode::Char('u'), true) => self.query.clear(),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => _ = self.query.pop(),
            (KeyCode::Char(c), false) => self.query.push(c),
            (KeyCode::Up, _) => return Some(Action::Up),
            (KeyCode::Down, _) => return Some(Action::Down),
            _ => {}
        }
        None
    }

    pub fn prompt(&self, theme: &Theme) -> Option<Line<'static>> {
        let hints = key_hints([("Enter".into(), "keep"), ("Esc".into(), "clear")], theme);
        self.is_open.then(|| {
            [Span::raw(format!("/{}▏  ", printable(&self.query)))]
                .into_iter()
                .chain(hints)
                .collect()
        })
    }

    pub fn titled(&self, title: &str) -> String {
        if self.query.is_empty() {
            title.into()
        } else {
            format!("{title} matching \"{}\"", self.query)
        }
    }
}
