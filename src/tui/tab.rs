//! What a tab is, and what all tabs share.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use super::keys::{Action, Keymap, Offer};
use super::theme::Theme;
use crate::domain::text::printable;
use crate::domain::{Error, Progress, Result};
use crate::ops::Workspace;

pub struct Shared {
    pub workspace: Workspace,
    pub theme: Theme,
    pub keymap: Keymap,
    /// Shown in the footer until the next key.
    pub notice: Option<Line<'static>>,
}

impl Shared {
    pub fn tell(&mut self, news: impl AsRef<str>) {
        self.notice = Some(Line::styled(printable(news.as_ref()), self.theme.accent));
    }

    pub fn complain(&mut self, error: &Error) {
        self.notice = Some(Line::styled(printable(&error.one_line()), self.theme.error));
    }

    pub fn or_complain<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.complain(error)).ok()
    }
}

pub trait Tab {
    fn title(&self) -> &'static str;

    /// Called when the tab is first shown, and when it is shown after the repository changed.
    fn refresh(&mut self, shared: &mut Shared);

    /// Takes in what background work has finished, and says whether that changes the picture.
    fn poll(&mut self, shared: &mut Shared) -> bool;

    fn is_busy(&self) -> bool;

    fn progress(&self) -> Option<Progress>;

    /// What works here now besides moving, most useful first.
    fn offers(&self) -> Vec<Offer>;

    fn act(&mut self, action: Action, shared: &mut Shared);

    fn click(&mut self, at: Position, shared: &mut Shared);

    /// While there is one, it replaces the footer and keys go to [`Tab::type_key`].
    fn prompt(&self, _: &Shared) -> Option<Line<'static>> {
        None
    }

    fn type_key(&mut self, _: KeyEvent, _: &mut Shared) {}

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &Shared);
}
