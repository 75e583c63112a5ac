//! What a tab must provide. The tab bar, the keymap, the footer and the help are built from this.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use super::actions::{self, Action, KeyHint};
use super::shared::SharedState;
use crate::config::Config;
use crate::domain::Progress;

/// One screen of the TUI, with its state, its keys and its drawing.
pub trait Tab {
    fn title(&self) -> &'static str;

    /// The actions that this tab adds to the keymap.
    ///
    /// All tabs share one keymap, so an action that several respond to need be listed only once.
    fn actions(&self) -> &'static [Action];

    /// The actions that work from any tab, by bringing this one to the front. A tab whose key hints
    /// offer one of them keeps it for itself.
    fn actions_from_any_tab(&self) -> &'static [Action] {
        &[]
    }

    /// Whether the TUI should open on this tab, and not on the first.
    fn is_start_tab(&self, _config: &Config) -> bool {
        false
    }

    /// Starts loading. This is called when the tab is first shown, and whenever it is shown after
    /// the repository has changed.
    fn refresh(&mut self, shared: &mut SharedState);

    /// This is called many times a second, but only while the tab is shown.
    fn tick(&mut self, _shared: &mut SharedState) {}

    /// Takes in what background work has finished, and says whether that changes the picture.
    /// This is called for hidden tabs too.
    fn poll(&mut self, shared: &mut SharedState) -> bool;

    /// Stops the tab's own long work.
    fn cancel(&mut self) {}

    /// Whether background work is running, in which case the tab is polled more often.
    fn is_busy(&self) -> bool;

    /// The progress to show in the top bar.
    fn progress(&self) -> Option<Progress> {
        None
    }

    /// What works at the moment besides moving the cursor, most useful first.
    fn key_hints(&self) -> Vec<KeyHint>;

    /// Carries out an action, or ignores it if it means nothing here.
    fn handle_action(&mut self, action: Action, shared: &mut SharedState);

    fn click(&mut self, _position: Position) {}

    /// A question to the user. While there is one, it replaces the footer, and keys go to
    /// [`Tab::handle_prompt_key`] without being turned into actions.
    fn prompt(&self, _shared: &SharedState) -> Option<Line<'static>> {
        None
    }

    fn handle_prompt_key(&mut self, _key: KeyEvent, _shared: &mut SharedState) {}

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState);
}

/// Every action that can be bound, once each and in the order in which an error lists them.
pub fn all_actions(tabs: &[Box<dyn Tab>]) -> Vec<Action> {
    let mut all = actions::NAVIGATION.to_vec();
    let of_tabs = tabs.iter().flat_map(|tab| tab.actions());
    for action in of_tabs.chain(actions::APP_WIDE) {
        if !all.contains(action) {
            all.push(*action);
        }
    }
    all
}
