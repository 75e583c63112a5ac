//! The Tests tab: the order to run them in, and their results as they come.

mod panes;

use std::collections::HashMap;

use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use super::cursor::Cursor;
use super::keys::{Action, Offer};
use super::tab::{Shared, Tab};
use super::task::Task;
use crate::domain::{Outcome, Progress, TestId};
use crate::ops::order::{self, Choice, Ordered, Question};
use crate::ops::test::Order;

#[derive(Default)]
pub struct Tests {
    tests: Vec<Ordered>,
    is_manual: bool,
    failure: Option<String>,
    /// Ticked off since the view was opened.
    ticked: HashMap<TestId, Outcome>,
    loading: Task<Vec<Ordered>>,
    cursor: Cursor,
    list_area: Rect,
}

impl Tests {
    fn selected(&self) -> Option<&Ordered> {
        self.tests.get(self.cursor.index)
    }

    /// In this view's own run or ticks.
    fn outcome(&self, test: &Ordered, shared: &Shared) -> Option<Outcome> {
        self.ticked
            .get(&test.id)
            .or(shared.outcomes.get(&test.id))
            .copied()
    }

    fn tick(&mut self, outcome: Outcome, shared: &mut Shared) {
        let Some(id) = self.selected().map(|test| test.id.clone()) else {
            return;
        };
        if shared
            .or_complain(order::manual::tick(&shared.workspace, &id, outcome))
            .is_some()
        {
            self.ticked.insert(id, outcome);
            self.cursor.act(Action::Down, self.tests.len());
        }
    }
}

impl Tab for Tests {
    fn title(&self) -> &'static str {
        "Tests"
    }

    fn refresh(&mut self, shared: &mut Shared) {
        let workspace = shared.workspace.clone();
        let plan = workspace
            .config
            .test
            .plan
            .as_ref()
            .map(|plan| workspace.repository.root().join(plan));
        self.is_manual = plan.is_some();
        // A list that is being worked through keeps its order.
        if self.ticked.is_empty() {
            self.loading.replace(move |job, emit| {
                order::tests(
                    &workspace,
                    &Question {
                        plan,
                        ..Question::default()
                    },
                    job,
                )
                .map(|found| emit(found.tests))
            });
        }
    }

    fn poll(&mut self, _: &mut Shared) -> bool {
        let Some(loaded) = self.loading.poll().pop() else {
            return false;
        };
        let selected = self
            .selected()
            .filter(|_| self.cursor.index > 0)
            .map(|test| test.id.clone());
        self.failure = loaded.as_ref().err().map(|error| error.one_line());
        self.tests = loaded.unwrap_or_default();
        self.cursor.index = self
            .tests
            .iter()
            .position(|test| Some(&test.id) == selected.as_ref())
            .unwrap_or(0);
        true
    }

    fn is_busy(&self) -> bool {
        self.loading.is_running()
    }

    fn progress(&self) -> Option<Progress> {
        None
    }

    fn offers(&self) -> Vec<Offer> {
        if self.is_manual {
            return vec![
                (Action::Passed, "passed"),
                (Action::Failed, "failed"),
                (Action::Blocked, "blocked"),
            ];
        }
        vec![
            (Action::Test, "run all"),
            (Action::Affected, "run affected"),
            (Action::Rerun, "run this"),
            (Action::Open, "failures"),
            (Action::Edit, "edit"),
        ]
    }

    fn act(&mut self, action: Action, shared: &mut Shared) {
        match action {
            Action::Passed if self.is_manual => self.tick(Outcome::Pass, shared),
            Action::Failed if self.is_manual => self.tick(Outcome::Fail, shared),
            Action::Blocked if self.is_manual => self.tick(Outcome::Skip, shared),
            _ if self.is_manual => self.cursor.act(action, self.tests.len()),
            Action::Test => shared.run_tests(Order::default()),
            Action::Affected => shared.run_tests(Order {
                choice: Choice {
                    affected: true,
                    ..Choice::default()
                },
                ..Order::default()
            }),
            Action::Rerun => self.selected().into_iter().for_each(|test| {
                shared.run_tests(Order {
                    only: Some(vec![test.id.clone()]),
                    ..Order::default()
                })
            }),
            Action::Open => shared.wants_failures = true,
            Action::Edit => self
                .selected()
                .and_then(|test| test.place.as_ref())
                .into_iter()
                .for_each(|(path, line)| shared.edit(path, *line)),
            _ => self.cursor.act(action, self.tests.len()),
        }
    }

    fn click(&mut self, at: Position, _: &mut Shared) {
        if self.list_area.contains(at) {
            self.cursor
                .click((at.y - self.list_area.y).into(), self.tests.len());
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &Shared) {
        self.draw_panes(frame, area, shared);
    }
}
