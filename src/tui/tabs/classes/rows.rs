//! How a step of the integration order looks, as a row of the list and in detail.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::domain::text::{pluralize, printable};
use crate::ops::view::classes::{CycleLink, IntegrationOrder, LinkKind, Stub};
use crate::tui::theme::Theme;
use crate::tui::widgets::text::{fitted_name, wrapped, wrapped_after};

/// The columns of the step's number and of its stubs, with their gaps.
const FIXED_WIDTH: usize = 6 + 11;
const MAX_DEPENDENTS_NAMED: usize = 40;

pub fn step_row(
    order: &IntegrationOrder,
    step: usize,
    width: usize,
    theme: &Theme,
) -> Line<'static> {
    let name = fitted_name(order.class_name(step), width.saturating_sub(FIXED_WIDTH));
    let mut stubs = String::new();
    if order.stub_count(step) > 0 {
        stubs = pluralize(order.stub_count(step), "stub");
    }
    Line::from(vec![
        Span::styled(format!("{:>5} ", step + 1), theme.faint),
        Span::raw(name),
        Span::styled(format!("{stubs:>10} "), theme.medium),
    ])
}

pub fn detail_lines(
    order: &IntegrationOrder,
    step: usize,
    width: usize,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let details = order.details(step);
    let weights = format!(
        "importance {:.2}, fault-proneness {:.2}",
        details.importance, details.fault_proneness
    );
    let mut lines = wrapped(&weights, width, theme.faint);
    if !details.cycle.is_empty() {
        lines.extend(cycle_section(order.class_name(step), &details.cycle, theme));
    }
    lines.extend(stubs_section(&details.stubs, width, theme));
    lines.extend(dependents_section(&details.dependents, width, theme));
    lines
}

/// A blank line and a heading.
fn start_section(heading: String, theme: &Theme) -> Vec<Line<'static>> {
    vec![Line::default(), Line::styled(heading, theme.title)]
}

fn cycle_section(class: &str, cycle: &[CycleLink], theme: &Theme) -> Vec<Line<'static>> {
    let mut lines = start_section("Cycle".into(), theme);
    lines.push(Line::from(vec![
        Span::styled("╭▸ ", theme.accent),
        Span::raw(short_name(class)),
    ]));
    for (index, link) in cycle.iter().enumerate() {
        let is_last = index + 1 == cycle.len();
        let rail = if is_last { "╰─ " } else { "│  " };
        let verb = match link.kind {
            LinkKind::Extends => Span::styled("which extends ", theme.faint),
            LinkKind::Stubs => Span::styled("which stubs ", theme.medium),
            LinkKind::Uses => Span::styled("which uses ", theme.faint),
        };
        lines.push(Line::from(vec![
            Span::styled(rail, theme.accent),
            verb,
            Span::raw(short_name(link.class)),
        ]));
    }
    lines
}

fn stubs_section(stubs: &[Stub], width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let heading = match stubs.len() {
        0 => "No stub is needed".into(),
        count => format!("{} to write", pluralize(count, "stub")),
    };
    let mut lines = start_section(heading, theme);
    for stub in stubs {
        let last_step = stub.replaced_at + 1;
        let remark = format!("  until step {last_step}");
        lines.push(Line::from(vec![
            Span::styled(short_name(stub.class), theme.medium),
            Span::styled(remark, theme.faint),
        ]));
        for need in &stub.needs {
            lines.extend(wrapped_after("  • ", need, width, Style::new()));
        }
    }
    lines
}

fn dependents_section(dependents: &[&str], width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let mut names = Vec::new();
    for class in dependents.iter().take(MAX_DEPENDENTS_NAMED) {
        names.push(short_name(class));
    }
    if dependents.len() > MAX_DEPENDENTS_NAMED {
        names.push("…".into());
    }
    let mut lines = start_section(pluralize(dependents.len(), "dependent"), theme);
    lines.extend(wrapped(&names.join(", "), width, Style::new()));
    lines
}

/// A class's name without its package, and without any remark in brackets that follows it.
fn short_name(class: &str) -> String {
    let qualified = class.split(" (").next().unwrap_or(class);
    printable(qualified.rsplit('.').next().unwrap_or(qualified))
}
