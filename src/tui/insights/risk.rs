//! The backtest over time, the tests that it saves, and the files fixed most often.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::domain::text::pluralize;
use crate::domain::time::date;
use crate::learn::metrics::{Quality, ratio};
use crate::ops::insights::{Insights, Point};
use crate::tui::chart::{self, Curve, Ends};
use crate::tui::cursor::Cursor;
use crate::tui::theme::Theme;
use crate::tui::widgets::{bar, fitted_path, list, pane, placeholder};

pub const FIGURES: [&str; 3] = ["G-mean", "Precision", "Recall"];
const CHART_COLUMNS: u16 = 40;
const BAR: usize = 8;

pub fn draw(
    frame: &mut Frame,
    area: Rect,
    insights: &Insights,
    first: usize,
    files: &mut Cursor,
    theme: &Theme,
) {
    let [top, bottom] = area.layout(&Layout::vertical([Constraint::Fill(1); 2]));
    let shown = usize::from(top.width / CHART_COLUMNS).clamp(1, FIGURES.len());
    for (place, figure) in Layout::horizontal(vec![Constraint::Fill(1); shown])
        .split(top)
        .iter()
        .zip(first..)
    {
        draw_figure(frame, *place, insights, figure % FIGURES.len(), theme);
    }
    let [left, right] = bottom.layout(&Layout::horizontal([
        Constraint::Fill(3),
        Constraint::Fill(2),
    ]));
    draw_savings(frame, left, insights, theme);

    let inside = pane(frame, right, "Fixed most often", "", theme);
    let Some((_, most)) = insights.fixed_files.first() else {
        return placeholder(frame, inside, "No fix has been traced yet.", theme);
    };
    list(
        frame,
        inside,
        files,
        insights.fixed_files.len(),
        theme.selection,
        |index| {
            let (path, fixes) = &insights.fixed_files[index];
            let cells = if inside.width < CHART_COLUMNS {
                BAR / 2
            } else {
                BAR
            };
            Line::from(vec![
                Span::raw(format!("{fixes:>4} ")),
                Span::styled(bar(*fixes as f64 / *most as f64, cells), theme.medium),
                Span::raw(format!(
                    " {}",
                    fitted_path(path, usize::from(inside.width).saturating_sub(cells + 6))
                )),
            ])
        },
    );
}

fn draw_figure(frame: &mut Frame, area: Rect, insights: &Insights, figure: usize, theme: &Theme) {
    let inside = pane(
        frame,
        area,
        &format!("{} over time", FIGURES[figure]),
        "",
        theme,
    );
    if insights.backtest.defective == 0 {
        return placeholder(
            frame,
            inside,
            "No defect is known yet. Fixes and labels fill this chart.",
            theme,
        );
    }
    let line = |name, quality: &Quality, side: usize, style| {
        let overall = [quality.g_mean, quality.precision, quality.recall][figure];
        let name = format!(
            "{name} {}",
            overall.map_or("-".into(), |value| format!("{value:.2}"))
        );
        curve(insights, name, style, |point| point.figures[figure][side])
    };
    let backtest = &insights.backtest;
    let curves = [
        line("forewarn", &backtest.model, 0, theme.accent),
        line("lines added", &backtest.lines_added, 1, theme.faint),
    ];
    chart::draw(
        frame,
        inside,
        &curves,
        [dates(insights), [(0.0, "0".into()), (1.0, "1".into())]],
        theme,
    );
}

fn draw_savings(frame: &mut Frame, area: Rect, insights: &Insights, theme: &Theme) {
    let tried = format!(
        "generated for {}, {} found",
        pluralize(insights.trials, "commit"),
        pluralize(insights.finds, "defect")
    );
    let inside = pane(frame, area, "Tests saved, defects found", &tried, theme);
    let Some(last) = insights.points.last() else {
        return placeholder(
            frame,
            inside,
            "No commit is old enough to be judged yet.",
            theme,
        );
    };
    let curves = [
        curve(
            insights,
            format!("{}/{} skipped", last.skipped, last.commits),
            theme.low,
            |point| ratio(point.skipped, point.commits),
        ),
        curve(
            insights,
            format!("{}/{} defects tested", last.defects_tested, last.defects),
            theme.high,
            |point| ratio(point.defects_tested, point.defects),
        ),
    ];
    chart::draw(
        frame,
        inside,
        &curves,
        [dates(insights), [(0.0, "0%".into()), (1.0, "100%".into())]],
        theme,
    );
}

/// Commits are evenly spaced, so that quiet years take no room.
fn curve(
    insights: &Insights,
    name: String,
    style: Style,
    value: impl Fn(&Point) -> Option<f64>,
) -> Curve {
    let points = insights
        .points
        .iter()
        .filter_map(|point| Some((point.commits as f64, value(point)?)));
    Curve {
        name,
        style,
        points: points.collect(),
    }
}

fn dates(insights: &Insights) -> Ends {
    [insights.points.first(), insights.points.last()].map(|end| {
        end.map(|end| (end.commits as f64, date(end.time)))
            .unwrap_or_default()
    })
}
