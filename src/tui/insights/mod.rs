//! The Insights tab: how far to trust the predictor here, what following it saves, and the same for CI.

mod builds;
mod risk;

use builds::BuildsPage;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use super::cursor::Cursor;
use super::keys::{Action, Offer};
use super::tab::{Shared, Tab};
use super::task::Task;
use super::widgets::{pane, placeholder};
use crate::domain::{Progress, Result};
use crate::ops::insights::{self, Insights};

#[derive(Default)]
pub struct InsightsTab {
    insights: Option<Result<Insights>>,
    loading: Task<Insights>,
    /// Which figure is charted where there is room for one only.
    figure: usize,
    files: Cursor,
    builds: BuildsPage,
    shows_builds: bool,
}

impl Tab for InsightsTab {
    fn title(&self) -> &'static str {
        "Insights"
    }

    fn refresh(&mut self, shared: &mut Shared) {
        self.builds.refresh(&shared.workspace);
        let workspace = shared.workspace.clone();
        self.loading
            .replace(move |job, emit| insights::gather(&workspace, job).map(emit));
    }

    fn poll(&mut self, _: &mut Shared) -> bool {
        self.loading
            .poll()
            .pop()
            .map(|insights| self.insights = Some(insights))
            .is_some()
            | self.builds.poll()
    }

    fn is_busy(&self) -> bool {
        self.loading.is_running() || self.builds.is_busy()
    }

    fn progress(&self) -> Option<Progress> {
        self.loading.progress()
    }

    fn offers(&self) -> Vec<Offer> {
        match self.shows_builds {
            true => vec![
                (Action::NextFile, "commit risk"),
                (Action::More, "more"),
                (Action::Less, "less"),
                (Action::Back, "as recorded"),
            ],
            false => vec![
                (Action::NextFile, "builds"),
                (Action::Right, "next figure"),
                (Action::Edit, "edit file"),
            ],
        }
    }

    fn act(&mut self, action: Action, shared: &mut Shared) {
        if matches!(action, Action::NextFile | Action::PreviousFile) {
            return self.shows_builds ^= true;
        }
        if self.shows_builds {
            return self.builds.act(action);
        }
        let Some(Ok(insights)) = &self.insights else {
            return;
        };
        match action {
            Action::Right => self.figure = (self.figure + 1) % risk::FIGURES.len(),
            Action::Left => {
                self.figure = (self.figure + risk::FIGURES.len() - 1) % risk::FIGURES.len()
            }
            Action::Edit => insights
                .fixed_files
                .get(self.files.index)
                .into_iter()
                .for_each(|(path, _)| shared.edit(path, 1)),
            _ => self.files.act(action, insights.fixed_files.len()),
        }
    }

    fn click(&mut self, _: Position, _: &mut Shared) {}

    fn draw(&mut self, frame: &mut Frame, area: Rect, Shared { theme, .. }: &Shared) {
        if self.shows_builds {
            return self.builds.draw(frame, area, theme);
        }
        let remark = match &self.insights {
            Some(Ok(insights)) => {
                return risk::draw(frame, area, insights, self.figure, &mut self.files, theme);
            }
            Some(Err(error)) => error.one_line(),
            None => "Replaying the history…".into(),
        };
        let inside = pane(frame, area, "Insights", "", theme);
        placeholder(frame, inside, &remark, theme);
    }
}
