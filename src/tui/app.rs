//! The frame around the tabs: their bar, the footer, the help, and which of them gets a key.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph};

use super::changes::ChangesTab;
use super::classes::Classes;
use super::commits::Commits;
use super::editor::Place;
use super::failures::Failures;
use super::insights::InsightsTab;
use super::keys::{Action, EVERYWHERE, MOVES, Offer};
use super::tab::{Shared, Tab};
use super::tests::Tests;
use super::widgets::{bar, fitted, key_hints, pane};
use crate::domain::text::{clipped, printable};
use crate::domain::{Progress, Result};
use crate::ops::Workspace;

const FAILURES_TAB: usize = 2;
const TESTS_TAB: usize = 3;
const WHEEL_ROWS: usize = 3;
const HELP_COLUMN: usize = 52;

pub struct App {
    shared: Shared,
    tabs: Vec<Box<dyn Tab>>,
    /// Hidden tabs catch up only when they are shown.
    outdated: Vec<bool>,
    current: usize,
    place: String,
    progress: Option<Progress>,
    help_open: bool,
    suspend_requested: bool,
    done: bool,
}

impl App {
    pub fn new(workspace: Workspace) -> Result<Self> {
        let tabs: Vec<Box<dyn Tab>> = vec![
            Box::new(Commits::default()),
            Box::new(ChangesTab::default()),
            Box::new(Failures::default()),
            Box::new(Tests::default()),
            Box::new(Classes::default()),
            Box::new(InsightsTab::default()),
        ];
        Ok(Self {
            place: place(&workspace),
            current: if workspace.config.test.plan.is_some() {
                TESTS_TAB
            } else {
                0
            },
            shared: Shared::new(workspace)?,
            outdated: vec![true; tabs.len()],
            tabs,
            progress: None,
            help_open: false,
            suspend_requested: false,
            done: false,
        })
    }

    pub fn is_done(&self) -> bool {
        self.done
    }

    pub fn is_busy(&self) -> bool {
        self.shared.tests.is_running() || self.tabs.iter().any(|tab| tab.is_busy())
    }

    /// Keys typed ahead are then meant for whoever gets the terminal.
    pub fn wants_the_terminal(&self) -> bool {
        self.done || self.shared.edit_request.is_some()
    }

    pub fn workspace(&self) -> &Workspace {
        &self.shared.workspace
    }

    pub fn take_edit_request(&mut self) -> Option<Place> {
        self.shared.edit_request.take()
    }

    pub fn after_edit(&mut self, outcome: Result<()>) {
        self.shared.or_complain(outcome);
        self.refresh();
    }

    pub fn take_suspend_request(&mut self) -> bool {
        std::mem::take(&mut self.suspend_requested)
    }

    pub fn refresh(&mut self) {
        if let Some(mut workspace) = self.shared.or_complain(self.shared.workspace.reopen()) {
            // It may have come from the command line.
            workspace.config.test.plan = self
                .shared
                .workspace
                .config
                .test
                .plan
                .take()
                .or(workspace.config.test.plan);
            self.place = place(&workspace);
            self.shared.workspace = workspace;
            self.outdated.fill(true);
        }
    }

    /// Says whether the picture changed.
    pub fn poll(&mut self) -> bool {
        if std::mem::take(&mut self.outdated[self.current]) {
            self.tabs[self.current].refresh(&mut self.shared);
        }
        self.tabs[self.current].tend(&mut self.shared);
        let tested = self.shared.poll_tests();
        let changed = self
            .tabs
            .iter_mut()
            .fold(tested, |changed, tab| tab.poll(&mut self.shared) | changed);
        let progress = self
            .shared
            .tests
            .progress()
            .or_else(|| self.tabs[self.current].progress())
            .or_else(|| self.tabs.iter().find_map(|tab| tab.progress()));
        changed | (std::mem::replace(&mut self.progress, progress) != self.progress)
    }

    /// Says whether the picture may have changed.
    pub fn handle(&mut self, event: &Event) -> bool {
        let (tab, shared) = (&mut self.tabs[self.current], &mut self.shared);
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(*key),
            Event::Mouse(mouse) => match mouse.kind {
                MouseEventKind::ScrollUp => {
                    (0..WHEEL_ROWS).for_each(|_| tab.act(Action::Up, shared))
                }
                MouseEventKind::ScrollDown => {
                    (0..WHEEL_ROWS).for_each(|_| tab.act(Action::Down, shared))
                }
                MouseEventKind::Down(MouseButton::Left) if mouse.row == 0 => {
                    self.click_tab(mouse.column.into())
                }
                MouseEventKind::Down(MouseButton::Left) => {
                    tab.click(Position::new(mouse.column, mouse.row), shared)
                }
                _ => return false,
            },
            _ => {}
        }
        true
    }

    fn press(&mut self, key: KeyEvent) {
        self.shared.notice = None;
        let (tab, action) = (&mut self.tabs[self.current], self.shared.keymap.action(key));
        let with_control = key.modifiers.contains(KeyModifiers::CONTROL);
        if tab.prompt(&self.shared).is_some()
            && !(with_control && matches!(action, Some(Action::Quit | Action::Suspend)))
        {
            return tab.type_key(key, &mut self.shared);
        }
        if std::mem::take(&mut self.help_open) && action != Some(Action::Quit) {
            return;
        }
        match (action, key.code) {
            (Some(Action::Quit), _) => self.done = true,
            (Some(Action::Help), _) => self.help_open = true,
            (Some(Action::Suspend), _) => self.suspend_requested = true,
            (Some(Action::Refresh), _) => self.refresh(),
            (Some(Action::Triage), _) => {
                self.current = FAILURES_TAB;
                self.tabs[FAILURES_TAB].act(Action::Triage, &mut self.shared);
            }
            (Some(Action::Cancel), _) => {
                self.shared.tests.cancel();
                self.tabs.iter_mut().for_each(|tab| tab.cancel());
            }
            (Some(action), _) => tab.act(action, &mut self.shared),
            (None, KeyCode::Char(digit @ '1'..='9'))
                if usize::from(digit as u8 - b'1') < self.tabs.len() =>
            {
                self.current = usize::from(digit as u8 - b'1');
            }
            _ => {}
        }
        if std::mem::take(&mut self.shared.wants_failures) {
            self.current = FAILURES_TAB;
        }
    }

    fn click_tab(&mut self, column: usize) {
        let mut end = 0;
        let hit = self.tab_titles().position(|title| {
            end += title.width();
            column < end
        });
        self.current = hit.unwrap_or(self.current);
    }

    fn tab_titles(&self) -> impl Iterator<Item = Span<'static>> {
        let theme = &self.shared.theme;
        self.tabs.iter().enumerate().map(|(index, tab)| {
            let style = if index == self.current {
                theme.selection.patch(theme.title)
            } else {
                theme.faint
            };
            Span::styled(format!(" {} {} ", index + 1, tab.title()), style)
        })
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let [top, body, bottom] = frame.area().layout(&Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(1),
        ]));
        let titles = Line::from_iter(self.tab_titles());
        let room = usize::from(top.width).saturating_sub(titles.width() + 2);
        let status = match &self.progress {
            Some(Progress {
                activity,
                done,
                total,
            }) if *total > 0 => {
                let share = format!(" {} {done}/{total}", bar(*done as f64 / *total as f64, 10));
                clipped(activity, room.saturating_sub(share.chars().count())) + &share
            }
            Some(progress) => progress.activity.clone(),
            None => self.place.clone(),
        };
        frame.render_widget(
            Line::from(Span::styled(
                clipped(&status, room) + " ",
                self.shared.theme.accent,
            ))
            .right_aligned(),
            top,
        );
        frame.render_widget(titles, top);
        self.tabs[self.current].draw(frame, body, &self.shared);
        let footer = self.tabs[self.current]
            .prompt(&self.shared)
            .or_else(|| self.shared.notice.clone());
        frame.render_widget(
            footer.unwrap_or_else(|| self.hints(bottom.width.into())),
            bottom.inner(ratatui::layout::Margin::new(1, 0)),
        );
        if self.help_open {
            self.draw_help(frame, frame.area());
        }
    }

    fn offers(&self) -> Vec<Offer> {
        let stop = self
            .shared
            .tests
            .is_running()
            .then_some((Action::Cancel, "stop"));
        stop.into_iter()
            .chain(self.tabs[self.current].offers())
            .collect()
    }

    /// As many of the tab's keys as fit, and always the way to the rest and out.
    fn hints(&self, width: usize) -> Line<'static> {
        let mut offers = self.offers();
        loop {
            let shown = offers.iter().chain(&EVERYWHERE[EVERYWHERE.len() - 2..]);
            let keyed = shown.filter_map(|(action, what)| {
                Some((self.shared.keymap.keys(*action).next()?, *what))
            });
            let line = Line::from(key_hints(keyed, &self.shared.theme));
            if line.width() <= width || offers.pop().is_none() {
                return line;
            }
        }
    }

    fn draw_help(&self, frame: &mut Frame, area: Rect) {
        let Shared { theme, keymap, .. } = &self.shared;
        let offers = [&self.offers(), MOVES, EVERYWHERE].concat();
        let keyed = offers
            .iter()
            .map(|(action, what)| (keymap.keys(*action).collect::<Vec<_>>().join(" "), *what));
        let rows = keyed
            .chain([("1-9".into(), "switch tab")])
            .map(|(keys, what)| {
                Line::from(vec![
                    Span::styled(
                        format!(" {}", fitted(&keys, HELP_COLUMN - 22)),
                        theme.accent,
                    ),
                    Span::raw(what),
                ])
            });
        let rows: Vec<Line> = rows.collect();
        let area = area.centered(
            Constraint::Length(HELP_COLUMN as u16 + 2),
            Constraint::Length(rows.len() as u16 + 2),
        );
        frame.render_widget(Clear, area);
        let inside = pane(frame, area, "Keys", "any key closes", theme);
        frame.render_widget(Paragraph::new(rows), inside);
    }
}

/// The repository's name and branch.
fn place(workspace: &Workspace) -> String {
    let repository = &workspace.repository;
    let branch = repository
        .branch()
        .ok()
        .flatten()
        .unwrap_or_else(|| "detached".into());
    printable(&format!(
        "{} · {branch}",
        repository
            .root()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
    ))
}
