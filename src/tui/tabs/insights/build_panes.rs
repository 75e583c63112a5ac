//! Draws the panes of the page on CI, apart from the what-if panel.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::domain::Build;
use crate::domain::text::pluralize;
use crate::domain::time::date;
use crate::ops::view::builds::{BatchingOutlook, BuildHistory, failure_count, failure_trend};
use crate::tui::theme::Theme;
use crate::tui::widgets::chart::{AxisEnd, AxisRange, Curve, LineChart};
use crate::tui::widgets::layout::stacked;
use crate::tui::widgets::pane::draw_pane;
use crate::tui::widgets::text::{bar, fitted, wrapped_after};

const POLICY_NAME_WIDTH: usize = 9;
/// The columns of a saving's number, with the gap before its bar.
const SAVING_WIDTH: usize = 8;
/// The columns of a policy's row that are not for its two bars.
const POLICY_FIXED_WIDTH: usize = 28;
/// A full bar stands for at least this saving in percent, so that tiny savings look tiny.
const SMALLEST_FULL_BAR: f64 = 5.0;
/// In a higher pane, a blank line sets the recommendation apart.
const CRAMPED_HEIGHT: u16 = 12;

/// Charts the share of failing builds, and marks the latest builds below it. There must be some.
pub fn draw_record(frame: &mut Frame, area: Rect, builds: &[Build], theme: &Theme) {
    let count = pluralize(builds.len(), "build");
    let footnote = format!("{count}, {} failed", failure_count(builds));
    let inside = draw_pane(frame, area, "Builds", &footnote, theme);
    let [chart_area, latest_area] = stacked(inside, [Fill(1), Length(1)]);
    let latest = latest_builds(builds, latest_area.width.into(), theme);
    frame.render_widget(latest, latest_area);
    failure_chart(builds, theme).draw(frame, chart_area, theme);
}

fn latest_builds(builds: &[Build], width: usize, theme: &Theme) -> Line<'static> {
    let heading = Span::styled(" latest ", theme.faint);
    let room = width.saturating_sub(heading.width() + 1);
    let mut spans = vec![heading];
    for build in &builds[builds.len().saturating_sub(room)..] {
        if build.failed() {
            spans.push(Span::styled("✗", theme.high));
        } else {
            spans.push(Span::styled("·", theme.low));
        }
    }
    Line::from(spans)
}

fn failure_chart(builds: &[Build], theme: &Theme) -> LineChart {
    let trend = failure_trend(builds);
    let mut points = Vec::new();
    // The axis ends at the next tenth above the highest share, and at one tenth if none failed.
    let mut highest_share: f64 = 0.01;
    for point in &trend {
        points.push((point.builds_so_far as f64, point.share_failing));
        highest_share = highest_share.max(point.share_failing);
    }
    let first_date = date(builds[0].started_at);
    let last_date = date(builds[builds.len() - 1].started_at);
    LineChart {
        curves: vec![Curve {
            name: "share failing".into(),
            style: theme.high,
            points,
        }],
        x_axis: AxisRange {
            low: AxisEnd::new(trend[0].builds_so_far as f64, first_date),
            high: AxisEnd::new(builds.len() as f64, last_date),
        },
        y_axis: AxisRange::percent_up_to((highest_share * 10.0).ceil() / 10.0),
    }
}

pub fn draw_next_build(frame: &mut Frame, area: Rect, history: &BuildHistory, theme: &Theme) {
    let Some(forecast) = &history.next_build else {
        return;
    };
    let accuracy = match &history.replay {
        Ok(replay) => replay.accuracy.as_str(),
        Err(_) => "",
    };
    let inside = draw_pane(frame, area, "Next build", accuracy, theme);
    let width = usize::from(inside.width);
    let style = if forecast.should_run {
        theme.medium
    } else {
        theme.low
    };
    let mut lines = wrapped_after(" ", &forecast.summary(), width, style);
    for reason in &forecast.reasons {
        lines.extend(wrapped_after(" • ", reason, width, Style::new()));
    }
    frame.render_widget(Paragraph::new(lines), inside);
}

/// Draws what each policy saves in CI time and in waiting, and then which one to use.
pub fn draw_savings(frame: &mut Frame, area: Rect, outlook: &BatchingOutlook, theme: &Theme) {
    let width = usize::from(area.width);
    let bar_width = width.saturating_sub(POLICY_FIXED_WIDTH) / 2;
    let policies = &outlook.policies;
    let ci_column = SavingsColumn::fitting(policies.iter().map(|policy| policy.ci_saved));
    let wait_column = SavingsColumn::fitting(policies.iter().map(|policy| policy.wait_saved));

    let column_width = SAVING_WIDTH + bar_width;
    let headings = format!("{:11}{:column_width$}waiting", "", "CI time");
    let mut lines = vec![Line::styled(headings, theme.faint)];
    for policy in policies {
        let name = format!(" {}", fitted(&policy.name, POLICY_NAME_WIDTH));
        let name_style = if policy.is_recommended {
            theme.accent
        } else {
            Style::new()
        };
        let mut spans = vec![Span::styled(name, name_style)];
        spans.extend(ci_column.cell(policy.ci_saved, bar_width, theme));
        spans.extend(wait_column.cell(policy.wait_saved, bar_width, theme));
        lines.push(Line::from(spans));
    }
    if area.height > CRAMPED_HEIGHT {
        lines.push(Line::default());
    }
    let recommendation = &outlook.recommendation;
    lines.extend(wrapped_after(" ", recommendation, width, theme.title));
    frame.render_widget(Paragraph::new(lines), area);
}

/// A column of savings in percent, whose bars share one scale.
struct SavingsColumn {
    /// The saving, or the loss, that fills a bar.
    full_bar: f64,
}

impl SavingsColumn {
    fn fitting(savings: impl Iterator<Item = f64>) -> Self {
        Self {
            full_bar: savings.map(f64::abs).fold(SMALLEST_FULL_BAR, f64::max),
        }
    }

    fn cell(&self, saving: f64, bar_width: usize, theme: &Theme) -> [Span<'static>; 2] {
        let style = if saving < 0.0 { theme.high } else { theme.low };
        [
            Span::raw(format!("{saving:>6.1}% ")),
            Span::styled(bar(saving.abs() / self.full_bar, bar_width), style),
        ]
    }
}
