//! A line chart, with the names of its curves above it.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Alignment, Rect};
use ratatui::style::Style;
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Axis, Chart, Dataset, GraphType};

use super::layout::stacked;
use crate::tui::theme::Theme;

pub struct LineChart {
    /// The first curve is drawn on top.
    pub curves: Vec<Curve>,
    pub x_axis: AxisRange,
    pub y_axis: AxisRange,
}

pub struct Curve {
    pub name: String,
    pub style: Style,
    /// Each point is its `x` and its `y`.
    pub points: Vec<(f64, f64)>,
}

pub struct AxisRange {
    pub low: AxisEnd,
    pub high: AxisEnd,
}

/// The value at one end of an axis, and the label that is written there.
#[derive(Default)]
pub struct AxisEnd {
    pub value: f64,
    pub label: String,
}

impl AxisEnd {
    pub fn new(value: f64, label: impl Into<String>) -> Self {
        Self {
            value,
            label: label.into(),
        }
    }
}

impl AxisRange {
    /// An axis for shares from zero to `highest`, labelled in percent.
    pub fn percent_up_to(highest: f64) -> Self {
        Self {
            low: AxisEnd::new(0.0, "0%"),
            high: AxisEnd::new(highest, format!("{:.0}%", highest * 100.0)),
        }
    }

    fn to_axis(&self, theme: &Theme) -> Axis<'_> {
        Axis::default()
            .style(theme.border)
            .bounds([self.low.value, self.high.value])
            .labels([
                Span::styled(&self.low.label, theme.faint),
                Span::styled(&self.high.label, theme.faint),
            ])
    }
}

impl Curve {
    fn to_dataset(&self) -> Dataset<'_> {
        Dataset::default()
            .marker(Marker::Braille)
            .graph_type(GraphType::Line)
            .style(self.style)
            .data(&self.points)
    }
}

impl LineChart {
    pub fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme) {
        let [legend_area, plot_area] = stacked(area, [Length(1), Fill(1)]);
        frame.render_widget(self.legend(), legend_area);

        let datasets = self.curves.iter().rev().map(Curve::to_dataset).collect();
        let x_axis = self.x_axis.to_axis(theme);
        let chart = Chart::new(datasets)
            .x_axis(x_axis.labels_alignment(Alignment::Right))
            .y_axis(self.y_axis.to_axis(theme));
        frame.render_widget(chart, plot_area);
    }

    fn legend(&self) -> Line<'_> {
        let mut spans = Vec::new();
        for curve in &self.curves {
            spans.push(Span::styled(" ━ ", curve.style));
            spans.push(Span::raw(&curve.name));
        }
        Line::from(spans)
    }
}
