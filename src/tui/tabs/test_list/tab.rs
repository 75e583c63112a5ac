//! Loads the list of tests, runs or ticks off its tests, and lays out the tab.

use std::collections::HashMap;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Paragraph;

use super::rows;
use crate::config::Config;
use crate::domain::text::pluralize;
use crate::domain::{Outcome, TestId};
use crate::ops::order::{self, OrderedTest, SelectionRules};
use crate::ops::test::TestRequest;
use crate::ops::view::test_list;
use crate::tui::actions::{self, Action, KeyHint};
use crate::tui::shared::SharedState;
use crate::tui::tab::Tab;
use crate::tui::tabs::failures;
use crate::tui::task::Task;
use crate::tui::widgets::cursor::Cursor;
use crate::tui::widgets::layout::{padded, side_by_side, stacked};
use crate::tui::widgets::pane::{draw_empty_pane, draw_pane};

const PASSED: Action = Action::new("passed", &["P"]);
const FAILED: Action = Action::new("failed", &["F"]);
const BLOCKED: Action = Action::new("blocked", &["B"]);

/// From this width on, the reasons stand beside the list and not below it.
const WIDTH_FOR_REASONS_BESIDE: u16 = 110;
const REASONS_MAX_WIDTH: u16 = 60;
const REASONS_MAX_HEIGHT: u16 = 7;
/// A manual test needs more rows, since its steps follow its reasons.
const MANUAL_REASONS_MAX_HEIGHT: u16 = 12;

#[derive(Default)]
pub struct TestsTab {
    loading: Task<Vec<OrderedTest>>,
    load_error: Option<String>,
    tests: Vec<OrderedTest>,
    is_manual_plan: bool,
    /// The manual tests that the user has ticked off since the TUI was opened.
    ticked_off: HashMap<TestId, Outcome>,
    cursor: Cursor,
}

impl Tab for TestsTab {
    fn title(&self) -> &'static str {
        "Tests"
    }

    fn actions(&self) -> &'static [Action] {
        &[actions::AFFECTED, PASSED, FAILED, BLOCKED]
    }

    fn is_start_tab(&self, config: &Config) -> bool {
        config.test.plan.is_some()
    }

    fn refresh(&mut self, shared: &mut SharedState) {
        self.is_manual_plan = shared.workspace.config.test.plan.is_some();
        // A list that is being worked through keeps its order.
        if self.ticked_off.is_empty() {
            let workspace = shared.workspace.clone();
            self.loading
                .replace(move |job| test_list::load(&workspace, job));
        }
    }

    fn poll(&mut self, _shared: &mut SharedState) -> bool {
        match self.loading.take_result() {
            None => return false,
            Some(Ok(tests)) => {
                self.load_error = None;
                self.replace_tests(tests);
            }
            Some(Err(error)) => {
                self.load_error = Some(error.one_line());
                self.replace_tests(Vec::new());
            }
        }
        true
    }

    fn is_busy(&self) -> bool {
        self.loading.is_running()
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        if self.is_manual_plan {
            return vec![
                PASSED.hint("passed"),
                FAILED.hint("failed"),
                BLOCKED.hint("blocked"),
            ];
        }
        vec![
            actions::RUN_TESTS.hint("run all"),
            actions::AFFECTED.hint("run affected"),
            actions::RERUN.hint("run this"),
            actions::OPEN.hint("failures"),
            actions::EDIT.hint("edit"),
        ]
    }

    fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        if self.is_manual_plan {
            match action {
                PASSED => self.tick_off_selected(Outcome::Pass, shared),
                FAILED => self.tick_off_selected(Outcome::Fail, shared),
                BLOCKED => self.tick_off_selected(Outcome::Skip, shared),
                _ => self.cursor.handle_action(action, self.tests.len()),
            }
            return;
        }
        match action {
            actions::RUN_TESTS => shared.run_tests(TestRequest::default()),
            actions::AFFECTED => run_affected(shared),
            actions::RERUN => self.run_selected(shared),
            actions::OPEN => shared.tab_request = Some(failures::TITLE),
            actions::EDIT => self.edit_selected(shared),
            _ => self.cursor.handle_action(action, self.tests.len()),
        }
    }

    fn click(&mut self, position: Position) {
        self.cursor.click(position, self.tests.len());
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        let theme = &shared.theme;
        if self.tests.is_empty() {
            draw_empty_pane(frame, area, self.title(), &self.why_empty(shared), theme);
            return;
        }
        let [list_area, reasons_area] = self.split_for_reasons(area);
        self.draw_list(frame, list_area, shared);

        let inside = padded(draw_pane(frame, reasons_area, "Why", "", theme));
        if let Some(test) = self.selected() {
            let lines = rows::reason_lines(test, inside.width.into(), theme);
            frame.render_widget(Paragraph::new(lines), inside);
        }
    }
}

impl TestsTab {
    fn selected(&self) -> Option<&OrderedTest> {
        self.tests.get(self.cursor.selected)
    }

    /// The selection follows its test to its new row, unless it is at the top, where it stays.
    fn replace_tests(&mut self, tests: Vec<OrderedTest>) {
        let new_row = match self.selected() {
            Some(selected) if self.cursor.selected > 0 => {
                tests.iter().position(|test| test.id == selected.id)
            }
            _ => None,
        };
        self.cursor.selected = new_row.unwrap_or(0);
        self.tests = tests;
    }

    /// Records the outcome of the selected manual test, and moves on to the next.
    fn tick_off_selected(&mut self, outcome: Outcome, shared: &mut SharedState) {
        let Some(test) = self.selected() else {
            return;
        };
        if let Err(error) = order::manual::record_outcome(&shared.workspace, &test.id, outcome) {
            shared.show_error(&error);
            return;
        }
        self.ticked_off.insert(test.id.clone(), outcome);
        self.cursor.handle_action(actions::DOWN, self.tests.len());
    }

    fn run_selected(&self, shared: &mut SharedState) {
        if let Some(test) = self.selected() {
            shared.run_tests(TestRequest {
                only: Some(vec![test.id.clone()]),
                ..TestRequest::default()
            });
        }
    }

    fn edit_selected(&self, shared: &mut SharedState) {
        if let Some(test) = self.selected()
            && let Some(location) = &test.location
        {
            shared.request_edit(&location.path, location.line);
        }
    }

    /// Gives the area of the list, and then that of the reasons.
    fn split_for_reasons(&self, area: Rect) -> [Rect; 2] {
        if area.width >= WIDTH_FOR_REASONS_BESIDE {
            let width = (area.width / 3).min(REASONS_MAX_WIDTH);
            return side_by_side(area, [Fill(1), Length(width)]);
        }
        let max_height = if self.is_manual_plan {
            MANUAL_REASONS_MAX_HEIGHT
        } else {
            REASONS_MAX_HEIGHT
        };
        stacked(area, [Fill(1), Length((area.height / 3).min(max_height))])
    }

    fn draw_list(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        let theme = &shared.theme;
        let count = self.tests.len();
        let title = format!("{}, likeliest to fail first", pluralize(count, "test"));
        let footnote = if self.is_manual_plan {
            format!("{} of {count} ticked off", self.ticked_off.len())
        } else {
            let affected = self.tests.iter().filter(|test| test.affected).count();
            format!("{affected} affected")
        };
        let inside = draw_pane(frame, area, &title, &footnote, theme);
        self.cursor.draw_list(frame, inside, count, theme, |index| {
            let test = &self.tests[index];
            let ticked_off = self.ticked_off.get(&test.id).copied();
            let outcome = ticked_off.or_else(|| shared.test_run.outcome_of(&test.id));
            rows::test_row(test, outcome, inside.width.into(), theme)
        });
    }

    fn why_empty(&self, shared: &SharedState) -> String {
        if let Some(error) = &self.load_error {
            return error.clone();
        }
        if self.loading.is_running() {
            return "Ordering the tests…".into();
        }
        let key = shared.keymap.key_name(actions::RUN_TESTS);
        format!(
            "No test was found in the source. {key} asks the runner; \
             for a manual plan, start with --plan FILE."
        )
    }
}

fn run_affected(shared: &mut SharedState) {
    let choice = SelectionRules {
        affected_only: true,
        ..SelectionRules::default()
    };
    shared.run_tests(TestRequest {
        selection_rules: choice,
        ..TestRequest::default()
    });
}
