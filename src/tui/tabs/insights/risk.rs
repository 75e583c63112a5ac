//! The page on the risk of commits: the backtest, the tests saved and the files fixed most often.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::Paragraph;

use super::risk_panes::{draw_fixed_files, draw_quality, draw_savings};
use crate::domain::{Progress, Result};
use crate::ops::Workspace;
use crate::ops::insights::{self, Insights};
use crate::ops::view::insights::QualityMeasure;
use crate::tui::actions::{self, Action};
use crate::tui::shared::SharedState;
use crate::tui::task::Task;
use crate::tui::theme::Theme;
use crate::tui::widgets::cursor::Cursor;
use crate::tui::widgets::layout::{padded, side_by_side, stacked};
use crate::tui::widgets::pane::draw_empty_pane;
use crate::tui::widgets::text::wrapped;

/// Each of these has a chart, and as many charts stand side by side as there is room for.
const MEASURES: [QualityMeasure; 3] = [
    QualityMeasure::GMean,
    QualityMeasure::Precision,
    QualityMeasure::Recall,
];
const CHART_MIN_WIDTH: u16 = 40;

#[derive(Default)]
pub struct RiskPage {
    loading: Task<Insights>,
    insights: Option<Result<Insights>>,
    /// The index of the measure that the leftmost chart shows.
    first_measure: usize,
    file_cursor: Cursor,
}

impl RiskPage {
    pub fn refresh(&mut self, workspace: &Workspace) {
        let workspace = workspace.clone();
        self.loading
            .replace(move |job| insights::gather(&workspace, job));
    }

    /// Takes in the insights, and says whether they have just arrived.
    pub fn poll(&mut self) -> bool {
        let Some(insights) = self.loading.take_result() else {
            return false;
        };
        self.insights = Some(insights);
        true
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_running()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.loading.progress()
    }

    pub fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        let Some(Ok(insights)) = &self.insights else {
            return;
        };
        let files = &insights.most_fixed;
        let count = MEASURES.len();
        match action {
            actions::RIGHT => self.first_measure = (self.first_measure + 1) % count,
            actions::LEFT => self.first_measure = (self.first_measure + count - 1) % count,
            actions::EDIT => {
                if let Some(file) = files.get(self.file_cursor.selected) {
                    shared.request_edit(&file.path, 1);
                }
            }
            _ => self.file_cursor.handle_action(action, files.len()),
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, theme: &Theme) {
        let insights = match &self.insights {
            Some(Ok(insights)) => insights,
            Some(Err(error)) => {
                draw_empty_pane(frame, area, "Insights", &error.one_line(), theme);
                return;
            }
            None => {
                draw_empty_pane(frame, area, "Insights", "Replaying the history…", theme);
                return;
            }
        };
        let headline = insights.backtest.headline().unwrap_or_default();
        let headline = wrapped(&headline, padded(area).width.into(), theme.title);
        let headline_height = Length(headline.len() as u16);
        let [lead, top, bottom] = stacked(area, [headline_height, Fill(1), Fill(1)]);
        frame.render_widget(Paragraph::new(headline), padded(lead));
        let chart_count = usize::from(top.width / CHART_MIN_WIDTH).clamp(1, MEASURES.len());
        let chart_areas = Layout::horizontal(vec![Fill(1); chart_count]).split(top);
        for (index, &chart_area) in chart_areas.iter().enumerate() {
            let measure = MEASURES[(self.first_measure + index) % MEASURES.len()];
            draw_quality(frame, chart_area, insights, measure, theme);
        }
        let [left, right] = side_by_side(bottom, [Fill(3), Fill(2)]);
        draw_savings(frame, left, insights, theme);
        draw_fixed_files(frame, right, insights, &mut self.file_cursor, theme);
    }
}
