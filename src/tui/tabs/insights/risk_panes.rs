//! Draws the panes of the page on the risk of commits.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::domain::text::pluralize;
use crate::domain::time::date;
use crate::ops::insights::Insights;
use crate::ops::view::insights::{
    ComparedModel, FixedFile, QualityMeasure, TrendPoint, overall_quality, recent_quality,
    share_of_defects_tested, share_skipped,
};
use crate::tui::theme::Theme;
use crate::tui::widgets::chart::{AxisEnd, AxisRange, Curve, LineChart};
use crate::tui::widgets::cursor::Cursor;
use crate::tui::widgets::pane::{draw_pane, draw_placeholder};
use crate::tui::widgets::text::{bar, fitted_path};

const BAR_WIDTH: usize = 8;
/// In a narrower list of files, the bars are half as long.
const WIDTH_FOR_FULL_BARS: usize = 40;
/// The columns of a file's number of fixes, and of the gaps around its bar.
const FILE_FIXED_WIDTH: usize = 6;

/// Charts one measure over time, for forewarn and for the baseline.
pub fn draw_quality(
    frame: &mut Frame,
    area: Rect,
    insights: &Insights,
    measure: QualityMeasure,
    theme: &Theme,
) {
    let title = match measure {
        QualityMeasure::GMean => "G-mean over time",
        QualityMeasure::Precision => "Precision over time",
        QualityMeasure::Recall => "Recall over time",
    };
    let inside = draw_pane(frame, area, title, "", theme);
    if insights.backtest.defective == 0 {
        let remark = "No defect is known yet. Fixes and labels fill this chart.";
        draw_placeholder(frame, inside, remark, theme);
        return;
    }
    let chart = LineChart {
        curves: vec![
            quality_curve(insights, measure, ComparedModel::Forewarn, theme),
            quality_curve(insights, measure, ComparedModel::CodeAdded, theme),
        ],
        x_axis: history_axis(insights),
        y_axis: AxisRange {
            low: AxisEnd::new(0.0, "0"),
            high: AxisEnd::new(1.0, "1"),
        },
    };
    chart.draw(frame, inside, theme);
}

fn quality_curve(
    insights: &Insights,
    measure: QualityMeasure,
    model: ComparedModel,
    theme: &Theme,
) -> Curve {
    let overall = match overall_quality(insights, measure, model) {
        Some(value) => format!("{value:.2}"),
        None => "-".into(),
    };
    let points = over_history(insights, |point| recent_quality(point, measure, model));
    match model {
        ComparedModel::Forewarn => Curve {
            name: format!("forewarn {overall}"),
            style: theme.accent,
            points,
        },
        ComparedModel::CodeAdded => Curve {
            name: format!("code added {overall}"),
            style: theme.faint,
            points,
        },
    }
}

/// Charts how many commits needed no generated tests, and how many defects still got them.
pub fn draw_savings(frame: &mut Frame, area: Rect, insights: &Insights, theme: &Theme) {
    let footnote = format!(
        "generated for {}, {} found",
        pluralize(insights.commits_tested, "commit"),
        pluralize(insights.defects_found, "defect")
    );
    let inside = draw_pane(frame, area, "Tests saved, defects found", &footnote, theme);
    let Some(last) = insights.points.last() else {
        let remark = "No commit is old enough to be judged yet.";
        draw_placeholder(frame, inside, remark, theme);
        return;
    };
    let skipped = Curve {
        name: format!("{}/{} skipped", last.skipped, last.commits),
        style: theme.low,
        points: over_history(insights, share_skipped),
    };
    let defects_tested = Curve {
        name: format!("{}/{} defects tested", last.defects_tested, last.defects),
        style: theme.high,
        points: over_history(insights, share_of_defects_tested),
    };
    let chart = LineChart {
        curves: vec![skipped, defects_tested],
        x_axis: history_axis(insights),
        y_axis: AxisRange::percent_up_to(1.0),
    };
    chart.draw(frame, inside, theme);
}

/// The points of a curve. Commits are evenly spaced along it, so that quiet years take no room.
fn over_history(
    insights: &Insights,
    value_at: impl Fn(&TrendPoint) -> Option<f64>,
) -> Vec<(f64, f64)> {
    let mut points = Vec::new();
    for point in &insights.points {
        if let Some(value) = value_at(point) {
            points.push((point.commits as f64, value));
        }
    }
    points
}

fn history_axis(insights: &Insights) -> AxisRange {
    let end_at = |point: &TrendPoint| AxisEnd::new(point.commits as f64, date(point.time));
    AxisRange {
        low: insights.points.first().map(end_at).unwrap_or_default(),
        high: insights.points.last().map(end_at).unwrap_or_default(),
    }
}

pub fn draw_fixed_files(
    frame: &mut Frame,
    area: Rect,
    insights: &Insights,
    cursor: &mut Cursor,
    theme: &Theme,
) {
    let inside = draw_pane(frame, area, "Fixed most often", "", theme);
    let files = &insights.most_fixed;
    let Some(first) = files.first() else {
        draw_placeholder(frame, inside, "No fix has been traced yet.", theme);
        return;
    };
    cursor.draw_list(frame, inside, files.len(), theme, |index| {
        fixed_file_row(&files[index], first.fixes, inside.width.into(), theme)
    });
}

fn fixed_file_row(
    file: &FixedFile,
    most_fixes: usize,
    width: usize,
    theme: &Theme,
) -> Line<'static> {
    let bar_width = if width < WIDTH_FOR_FULL_BARS {
        BAR_WIDTH / 2
    } else {
        BAR_WIDTH
    };
    let bar = bar(file.fixes as f64 / most_fixes as f64, bar_width);
    let path_width = width.saturating_sub(FILE_FIXED_WIDTH + bar_width);
    let path = fitted_path(&file.path, path_width);
    Line::from(vec![
        Span::raw(format!("{:>4} ", file.fixes)),
        Span::styled(bar, theme.medium),
        Span::raw(format!(" {path}")),
    ])
}
