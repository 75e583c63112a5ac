//! Lines over a shared axis, with their names above them.

use ratatui::Frame;
use ratatui::layout::{Alignment, Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Axis, Chart, Dataset, GraphType};

use super::theme::Theme;

pub struct Curve {
    pub name: String,
    pub style: Style,
    pub points: Vec<(f64, f64)>,
}

/// The ends of an axis, each with its label.
pub type Ends = [(f64, String); 2];

/// The first curve is drawn on top.
pub fn draw(frame: &mut Frame, area: Rect, curves: &[Curve], [x, y]: [Ends; 2], theme: &Theme) {
    let [legend, plot] = area.layout(&Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
    ]));
    let names = curves.iter().flat_map(|curve| {
        [
            Span::styled(" ━ ", curve.style),
            Span::raw(curve.name.clone()),
        ]
    });
    frame.render_widget(Line::from_iter(names), legend);
    let line = |curve: &'_ Curve| {
        Dataset::default()
            .marker(Marker::Braille)
            .graph_type(GraphType::Line)
            .style(curve.style)
    };
    let axis = |[low, high]: Ends| {
        Axis::default()
            .style(theme.border)
            .bounds([low.0, high.0])
            .labels([low.1, high.1].map(|label| Span::styled(label, theme.faint)))
    };
    let lines = curves
        .iter()
        .rev()
        .map(|curve| line(curve).data(&curve.points))
        .collect();
    frame.render_widget(
        Chart::new(lines)
            .x_axis(axis(x).labels_alignment(Alignment::Right))
            .y_axis(axis(y)),
        plot,
    );
}
