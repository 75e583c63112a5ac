//! How the Classes tab looks.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::Classes;
use crate::class_order::places;
use crate::domain::text::{pluralize, printable};
use crate::ops::classes::Plan;
use crate::tui::keys::Action;
use crate::tui::tab::Shared;
use crate::tui::theme::Theme;
use crate::tui::widgets::{fitted_name, list, pane, placeholder, wrapped};

/// The number, stubs and running cost, with their gaps.
const FIXED_CELLS: usize = 6 + 10 + 9;
const DEPENDENTS_SHOWN: usize = 40;

impl Classes {
    pub(super) fn draw_panes(&mut self, frame: &mut Frame, area: Rect, shared: &Shared) {
        let (theme, key) = (&shared.theme, |action| shared.keymap.key(action));
        let title = self.search.titled(if self.changed_only {
            "Changed classes and their dependents"
        } else {
            "Integration order"
        });
        let Some((plan, _)) = self.plan.as_ref().zip(self.shown.first()) else {
            let why = match (&self.failure, &self.plan) {
                _ if self.loading.is_running() => "Ordering the classes…".into(),
                (Some(failure), _) => failure.clone(),
                (_, None) => format!("Stopped. {} starts again.", key(Action::Refresh)),
                (_, Some(plan)) if plan.steps.is_empty() => {
                    format!(
                        "This branch changes no class. {} shows them all.",
                        key(Action::Affected)
                    )
                }
                _ => format!("No class matches. {} shows them all.", key(Action::Back)),
            };
            let inside = pane(frame, area, &title, "", theme);
            return placeholder(frame, inside, &why, theme);
        };
        let halves = [Constraint::Fill(1); 2];
        let [main, side] = area.layout(&if area.width >= 110 {
            Layout::horizontal(halves)
        } else {
            Layout::vertical(halves)
        });
        let rows = pane(frame, main, &title, &plan.summary(), theme);
        list(
            frame,
            rows,
            &mut self.cursor,
            self.shown.len(),
            theme.selection,
            |index| row(plan, self.shown[index], rows.width.into(), theme),
        );

        let (step, height) = (
            self.shown[self.cursor.index],
            usize::from(side.height.saturating_sub(2)),
        );
        let lines = details(plan, step, usize::from(side.width.saturating_sub(4)), theme);
        self.scroll = self.scroll.min(lines.len().saturating_sub(height));
        let more = if self.scroll + height < lines.len() {
            format!("{} more", key(Action::Right))
        } else {
            String::new()
        };
        let inside = pane(
            frame,
            side,
            plan.system.name_of(plan.steps[step].class),
            &more,
            theme,
        )
        .inner(Margin::new(1, 0));
        frame.render_widget(Paragraph::new(lines[self.scroll..].to_vec()), inside);
        self.areas = [rows, inside];
    }
}

fn row(plan: &Plan, number: usize, width: usize, theme: &Theme) -> Line<'static> {
    let step = &plan.steps[number];
    let stubs = if step.stubs.is_empty() {
        String::new()
    } else {
        pluralize(step.stubs.len(), "stub")
    };
    Line::from(vec![
        Span::styled(format!("{:>5} ", number + 1), theme.faint),
        Span::raw(fitted_name(
            plan.system.name_of(step.class),
            width.saturating_sub(FIXED_CELLS),
        )),
        Span::styled(format!("{stubs:>10}"), theme.medium),
        Span::styled(
            format!("{:>8.3} ", step.cost_so_far),
            if step.stubs.is_empty() {
                theme.faint
            } else {
                Style::new()
            },
        ),
    ])
}

fn details(plan: &Plan, number: usize, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let (step, edges, places) = (
        &plan.steps[number],
        &plan.problem.edges,
        places(&plan.solution.order),
    );
    let short = |class: usize| {
        printable(
            plan.system
                .name_of(class)
                .split(" (")
                .next()
                .and_then(|name| name.rsplit('.').next())
                .unwrap_or_default(),
        )
    };
    let heading = |text: String| [Line::default(), Line::styled(text, theme.title)];
    let (importance, fault) = (
        plan.problem.importance[step.class],
        plan.problem.fault[step.class],
    );
    let mut lines = wrapped(
        "",
        &format!("importance {importance:.2}, fault-proneness {fault:.2}"),
        width,
        theme.faint,
    );

    let cycle = plan.cycles.through(step.class, step.stubs.first().copied());
    if !cycle.is_empty() {
        lines.extend(heading("Cycle".into()));
        lines.push(Line::from(vec![
            Span::styled("╭▸ ", theme.accent),
            Span::raw(short(step.class)),
        ]));
    }
    for (index, edge) in cycle.iter().map(|edge| &edges[*edge]).enumerate() {
        let (how, style) = match (edge.inherits, places[edge.from] < places[edge.to]) {
            (true, _) => ("extends ", theme.faint),
            (_, true) => ("stubs ", theme.medium),
            _ => ("uses ", theme.faint),
        };
        let rail = if index + 1 == cycle.len() {
            "╰─ "
        } else {
            "│  "
        };
        lines.push(Line::from(vec![
            Span::styled(rail, theme.accent),
            Span::styled(format!("which {how}"), style),
            Span::raw(short(edge.to)),
        ]));
    }

    lines.extend(heading(if step.stubs.is_empty() {
        "No stub is needed".into()
    } else {
        format!("{} to write", pluralize(step.stubs.len(), "stub"))
    }));
    for &edge in &step.stubs {
        let until = format!(
            "  cost {:.3}, until step {}",
            edges[edge].cost,
            places[edges[edge].to] + 1
        );
        lines.push(Line::from(vec![
            Span::styled(short(edges[edge].to), theme.medium),
            Span::styled(until, theme.faint),
        ]));
        for ((need, what), uses) in &plan.system.graph.dependencies[edge].needs {
            lines.extend(wrapped(
                "  • ",
                &format!("{} {what}, line {}", need.into_str(), uses.to_ranges_text()),
                width,
                Style::new(),
            ));
        }
    }

    let dependents: Vec<_> = edges
        .iter()
        .filter(|edge| edge.to == step.class)
        .map(|edge| short(edge.from))
        .collect();
    lines.extend(heading(pluralize(dependents.len(), "dependent")));
    let rest = if dependents.len() > DEPENDENTS_SHOWN {
        ", …"
    } else {
        ""
    };
    lines.extend(wrapped(
        "",
        &(dependents[..dependents.len().min(DEPENDENTS_SHOWN)].join(", ") + rest),
        width,
        Style::new(),
    ));
    lines
}
