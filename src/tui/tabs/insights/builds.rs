//! The page on CI: the builds on record, the next build, and what batching would save.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Min};
use ratatui::layout::Rect;

use super::build_panes::{draw_next_build, draw_record, draw_savings};
use super::what_if::WhatIfPanel;
use crate::domain::Result;
use crate::ops::Workspace;
use crate::ops::view::builds::{self, BatchingOutlook, BuildHistory, Calibration};
use crate::tui::actions::Action;
use crate::tui::task::Task;
use crate::tui::theme::Theme;
use crate::tui::widgets::layout::{side_by_side, stacked};
use crate::tui::widgets::pane::{draw_empty_pane, draw_pane, draw_placeholder};

const NO_BUILDS: &str = "No builds are on record. \
    `forewarn import FILE` takes a CSV, or the JSON of `gh run list` or GitLab.";
const SIMULATION_MIN_HEIGHT: u16 = 13;
const WHAT_IF_WIDTH: u16 = 28;

#[derive(Default)]
pub struct BuildsPage {
    loading: Task<BuildHistory>,
    history: Option<Result<BuildHistory>>,
    what_if: WhatIfPanel,
    simulating: Task<BatchingOutlook>,
    outlook: Option<Result<BatchingOutlook>>,
}

impl BuildsPage {
    pub fn refresh(&mut self, workspace: &Workspace) {
        let workspace = workspace.clone();
        self.loading
            .replace(move |job| builds::load(&workspace, job));
    }

    /// Takes in what has been loaded or simulated, and says whether there was anything.
    pub fn poll(&mut self) -> bool {
        let mut has_changed = false;
        if let Some(history) = self.loading.take_result() {
            self.history = Some(history);
            if let Some(team) = self.supposed_team() {
                self.simulate(team);
            }
            has_changed = true;
        }
        if let Some(outlook) = self.simulating.take_result() {
            self.outlook = Some(outlook);
            has_changed = true;
        }
        has_changed
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_running() || self.simulating.is_running()
    }

    /// A step that leads to an impossible team, such as one without a server, is taken back.
    pub fn handle_action(&mut self, action: Action) {
        let previous_steps = self.what_if.steps;
        self.what_if.handle_action(action);
        if self.what_if.steps == previous_steps {
            return;
        }
        match self.supposed_team() {
            Some(team) => self.simulate(team),
            None => self.what_if.steps = previous_steps,
        }
    }

    /// The recorded team after the user's steps, if there is one and it is possible.
    fn supposed_team(&self) -> Option<Calibration> {
        let Some(Ok(history)) = &self.history else {
            return None;
        };
        let replay = history.replay.as_ref().ok()?;
        self.what_if.steps.apply_to(&replay.calibration)
    }

    fn simulate(&mut self, team: Calibration) {
        self.simulating
            .replace(move |job| builds::simulate(team, job));
    }

    pub fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme) {
        let remark = match &self.history {
            None => "Reading the builds…".into(),
            Some(Err(error)) => error.one_line(),
            Some(Ok(history)) if history.builds.is_empty() => NO_BUILDS.into(),
            Some(Ok(history)) => {
                self.draw_panes(frame, area, history, theme);
                return;
            }
        };
        draw_empty_pane(frame, area, "Builds", &remark, theme);
    }

    fn draw_panes(&self, frame: &mut Frame, area: Rect, history: &BuildHistory, theme: &Theme) {
        let [top, bottom] = stacked(area, [Fill(2), Min(SIMULATION_MIN_HEIGHT)]);
        let [left, right] = side_by_side(top, [Fill(1), Fill(1)]);
        draw_record(frame, left, &history.builds, theme);
        draw_next_build(frame, right, history, theme);

        let [left, right] = side_by_side(bottom, [Length(WHAT_IF_WIDTH), Fill(1)]);
        let what_if_area = draw_pane(frame, left, "What if", "", theme);
        let savings_area = draw_pane(frame, right, "Saved by batching", "", theme);
        if let Err(error) = &history.replay {
            draw_placeholder(frame, savings_area, &error.one_line(), theme);
            return;
        }
        match &self.outlook {
            None => draw_placeholder(frame, savings_area, "Simulating…", theme),
            Some(Err(error)) => draw_placeholder(frame, savings_area, &error.one_line(), theme),
            Some(Ok(outlook)) => {
                self.what_if.draw(frame, what_if_area, outlook, theme);
                draw_savings(frame, savings_area, outlook, theme);
            }
        }
    }
}
