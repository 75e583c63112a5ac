//! The frame around the tabs, which decides who gets each key and lays out the screen.
//!
//! It knows the tabs only through [`Tab`].

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Position;
use ratatui::text::Line;

use super::actions::{self, Action, KeyHint};
use super::branch_check::BranchCheck;
use super::help;
use super::shared::SharedState;
use super::tab::{Tab, all_actions};
use super::top_bar::TopBar;
use super::widgets::layout::{padded, stacked};
use crate::domain::text::printable;
use crate::domain::{Progress, Result};
use crate::ops::Workspace;
use crate::ops::view::editor::EditTarget;
use crate::ops::view::repository;

const ROWS_PER_WHEEL_STEP: usize = 3;

/// The whole state of the TUI.
pub struct App {
    shared: SharedState,
    tabs: Vec<Box<dyn Tab>>,
    current_tab: usize,
    /// Whether each tab has yet to be refreshed. A hidden tab catches up only when it is shown.
    is_outdated: Vec<bool>,
    /// The repository's name and branch.
    location: String,
    check: BranchCheck,
    progress: Option<Progress>,
    is_help_open: bool,
    suspend_requested: bool,
    has_quit: bool,
}

impl App {
    pub fn new(workspace: Workspace, tabs: Vec<Box<dyn Tab>>) -> Result<Self> {
        let config = &workspace.config;
        let start_tab = tabs.iter().position(|tab| tab.is_start_tab(config));
        let mut check = BranchCheck::default();
        check.refresh(&workspace);
        Ok(Self {
            check,
            location: location_of(&workspace),
            shared: SharedState::new(workspace, &all_actions(&tabs))?,
            is_outdated: vec![true; tabs.len()],
            tabs,
            current_tab: start_tab.unwrap_or(0),
            progress: None,
            is_help_open: false,
            suspend_requested: false,
            has_quit: false,
        })
    }

    pub fn workspace(&self) -> &Workspace {
        &self.shared.workspace
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn is_busy(&self) -> bool {
        self.shared.test_run.is_running()
            || self.check.is_busy()
            || self.tabs.iter().any(|tab| tab.is_busy())
    }

    /// Whether the shell or the editor gets the terminal next. Keys typed ahead are then theirs.
    pub fn is_giving_up_the_terminal(&self) -> bool {
        self.has_quit || self.shared.edit_request.is_some()
    }

    pub fn take_suspend_request(&mut self) -> bool {
        std::mem::take(&mut self.suspend_requested)
    }

    pub fn take_edit_request(&mut self) -> Option<EditTarget> {
        self.shared.edit_request.take()
    }

    pub fn return_from_editor(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.shared.show_error(&error);
        }
        self.refresh();
    }

    /// Reads the repository again, and has each tab reload when it is next shown.
    pub fn refresh(&mut self) {
        match repository::reopen(&self.shared.workspace) {
            Ok(workspace) => {
                self.location = location_of(&workspace);
                self.check.refresh(&workspace);
                self.shared.workspace = workspace;
                self.is_outdated.fill(true);
            }
            Err(error) => self.shared.show_error(&error),
        }
    }

    /// Takes in the results of background work, and says whether the picture has changed.
    pub fn poll(&mut self) -> bool {
        let current = &mut self.tabs[self.current_tab];
        if self.is_outdated[self.current_tab] {
            self.is_outdated[self.current_tab] = false;
            current.refresh(&mut self.shared);
        }
        current.tick(&mut self.shared);

        let mut has_changed = self.shared.poll_test_run();
        has_changed |= self.check.poll(&mut self.shared);
        for tab in &mut self.tabs {
            has_changed |= tab.poll(&mut self.shared);
        }
        let progress = self.most_relevant_progress();
        has_changed |= progress != self.progress;
        self.progress = progress;
        has_changed
    }

    fn most_relevant_progress(&self) -> Option<Progress> {
        let of_test_run = self.shared.test_run.progress();
        of_test_run
            .or_else(|| self.check.progress())
            .or_else(|| self.tabs[self.current_tab].progress())
            .or_else(|| self.tabs.iter().find_map(|tab| tab.progress()))
    }

    /// Handles input, and says whether the picture may have changed.
    pub fn handle_event(&mut self, event: &Event) -> bool {
        match event {
            Event::Mouse(mouse) => self.handle_mouse(*mouse),
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.handle_key(*key);
                true
            }
            _ => true,
        }
    }

    fn handle_mouse(&mut self, mouse: MouseEvent) -> bool {
        match mouse.kind {
            MouseEventKind::ScrollUp => self.turn_wheel(actions::UP),
            MouseEventKind::ScrollDown => self.turn_wheel(actions::DOWN),
            MouseEventKind::Down(MouseButton::Left) => {
                self.click(Position::new(mouse.column, mouse.row));
            }
            _ => return false,
        }
        true
    }

    fn turn_wheel(&mut self, direction: Action) {
        for _ in 0..ROWS_PER_WHEEL_STEP {
            self.tabs[self.current_tab].handle_action(direction, &mut self.shared);
        }
    }

    fn click(&mut self, position: Position) {
        if position.y > 0 {
            self.tabs[self.current_tab].click(position);
        } else if let Some(tab) = self.top_bar().tab_at(position.x) {
            self.current_tab = tab;
        }
    }

    fn handle_key(&mut self, key: KeyEvent) {
        self.shared.notice = None;
        let action = self.shared.keymap.action_for(key);

        let tab = &mut self.tabs[self.current_tab];
        if tab.prompt(&self.shared).is_some() && !works_during_prompt(key, action) {
            tab.handle_prompt_key(key, &mut self.shared);
            return;
        }
        if self.is_help_open || self.check.report.is_some() {
            self.is_help_open = false;
            self.check.report = None;
            if action != Some(actions::QUIT) {
                return;
            }
        }
        match action {
            Some(action) => self.handle_action(action),
            None => self.switch_tab_by_digit(key.code),
        }
    }

    fn handle_action(&mut self, action: Action) {
        match action {
            actions::QUIT => self.has_quit = true,
            actions::HELP => self.is_help_open = true,
            actions::SUSPEND => self.suspend_requested = true,
            actions::REFRESH => self.refresh(),
            actions::CHECK => self.check.start(&mut self.shared),
            actions::WATCH => self.shared.toggle_watch(),
            actions::CANCEL => self.cancel_background_work(),
            _ => self.pass_to_tab(action),
        }
    }

    fn cancel_background_work(&mut self) {
        self.shared.test_run.cancel();
        self.check.cancel();
        for tab in &mut self.tabs {
            tab.cancel();
        }
    }

    fn pass_to_tab(&mut self, action: Action) {
        let hints = self.tabs[self.current_tab].key_hints();
        let is_offered_here = hints.iter().any(|hint| hint.action == action);
        if !is_offered_here {
            self.switch_to_tab_where(|tab| tab.actions_from_any_tab().contains(&action));
        }
        self.tabs[self.current_tab].handle_action(action, &mut self.shared);
        if let Some(title) = self.shared.tab_request.take() {
            self.switch_to_tab_where(|tab| tab.title() == title);
        }
    }

    /// Stays on the current tab if none is wanted.
    fn switch_to_tab_where(&mut self, is_wanted: impl Fn(&dyn Tab) -> bool) {
        if let Some(index) = self.tabs.iter().position(|tab| is_wanted(tab.as_ref())) {
            self.current_tab = index;
        }
    }

    fn switch_tab_by_digit(&mut self, code: KeyCode) {
        let KeyCode::Char(digit @ '1'..='9') = code else {
            return;
        };
        let index = digit as usize - '1' as usize;
        if index < self.tabs.len() {
            self.current_tab = index;
        }
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let [top, body, bottom] = stacked(frame.area(), [Length(1), Fill(1), Length(1)]);
        self.top_bar().draw(frame, top);
        self.tabs[self.current_tab].draw(frame, body, &self.shared);
        frame.render_widget(self.footer(bottom.width.into()), padded(bottom));
        self.check.draw_window(frame, &self.shared.theme);
        if self.is_help_open {
            help::draw_window(frame, &self.key_hints(), &self.shared);
        }
    }

    fn top_bar(&self) -> TopBar<'_> {
        TopBar {
            titles: self.tabs.iter().map(|tab| tab.title()).collect(),
            current_tab: self.current_tab,
            progress: self.progress.as_ref(),
            location: &self.location,
            is_watching: self.shared.test_run.is_watching(),
            branch_state: self.check.state_span(&self.shared.theme),
            theme: &self.shared.theme,
        }
    }

    fn footer(&self, width: usize) -> Line<'static> {
        if let Some(prompt) = self.tabs[self.current_tab].prompt(&self.shared) {
            return prompt;
        }
        match &self.shared.notice {
            Some(notice) => notice.clone(),
            None => help::footer(&self.key_hints(), width, &self.shared),
        }
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        let mut hints = Vec::new();
        if self.shared.test_run.is_running() || self.check.is_checking() {
            hints.push(actions::CANCEL.hint("stop"));
        }
        hints.extend(self.tabs[self.current_tab].key_hints());
        hints
    }
}

/// Ctrl-C quits and Ctrl-Z suspends even while the user is typing, but `q` is just a letter then.
fn works_during_prompt(key: KeyEvent, action: Option<Action>) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL)
        && matches!(action, Some(actions::QUIT | actions::SUSPEND))
}

fn location_of(workspace: &Workspace) -> String {
    printable(&repository::name_and_branch(workspace))
}
