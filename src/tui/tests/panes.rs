//! How the Tests tab looks.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use super::Tests;
use crate::domain::Outcome;
use crate::domain::text::{percent, pluralize};
use crate::ops::order::Ordered;
use crate::tui::keys::Action;
use crate::tui::tab::Shared;
use crate::tui::theme::Theme;
use crate::tui::widgets::{bar, fitted, list, pane, placeholder, wrapped};

const RECENT_CELLS: usize = 10;
/// The mark, chance, bar, time and recent outcomes, with their gaps.
const FIXED_CELLS: usize = 2 + 5 + 6 + 8 + RECENT_CELLS;

impl Tests {
    pub(super) fn draw_panes(&mut self, frame: &mut Frame, area: Rect, shared: &Shared) {
        let theme = &shared.theme;
        if self.tests.is_empty() {
            let none = format!(
                "No test was found in the source. {} asks the runner; for a manual plan, start with --plan FILE.",
                shared.keymap.key(Action::Test)
            );
            let why = self
                .failure
                .as_deref()
                .unwrap_or(if self.loading.is_running() {
                    "Ordering the tests…"
                } else {
                    &none
                });
            let inside = pane(frame, area, "Tests", "", theme);
            return placeholder(frame, inside, why, theme);
        }
        let layout = match area.width {
            110.. => Layout::horizontal([
                Constraint::Fill(1),
                Constraint::Length((area.width / 3).min(60)),
            ]),
            _ => Layout::vertical([
                Constraint::Fill(1),
                Constraint::Length((area.height / 3).min(if self.is_manual { 12 } else { 7 })),
            ]),
        };
        let [main, side] = area.layout(&layout);
        let corner = match self.is_manual {
            true => format!("{} of {} ticked off", self.ticked.len(), self.tests.len()),
            false => format!(
                "{} affected",
                self.tests.iter().filter(|test| test.affected).count()
            ),
        };
        self.list_area = pane(
            frame,
            main,
            &format!(
                "{}, likeliest to fail first",
                pluralize(self.tests.len(), "test")
            ),
            &corner,
            theme,
        );
        let (mut cursor, width) = (
            std::mem::take(&mut self.cursor),
            self.list_area.width.into(),
        );
        list(
            frame,
            self.list_area,
            &mut cursor,
            self.tests.len(),
            theme.selection,
            |index| {
                row(
                    &self.tests[index],
                    self.outcome(&self.tests[index], shared),
                    width,
                    theme,
                )
            },
        );
        self.cursor = cursor;

        let inside = pane(frame, side, "Why", "", theme).inner(Margin::new(1, 0));
        let (Some(test), width) = (self.selected(), inside.width.into()) else {
            return;
        };
        let mut lines = wrapped(
            "",
            test.manual
                .as_ref()
                .map_or(&test.id.0, |manual| &manual.title),
            width,
            theme.title,
        );
        lines.extend(
            test.reasons
                .iter()
                .flat_map(|reason| wrapped("• ", reason, width, Style::new())),
        );
        lines.extend(
            test.manual
                .iter()
                .flat_map(|manual| manual.steps.lines())
                .flat_map(|step| wrapped("", step, width, theme.accent)),
        );
        frame.render_widget(Paragraph::new(lines), inside);
    }
}

fn mark(outcome: Outcome, passed: &'static str, theme: &Theme) -> Span<'static> {
    match outcome {
        Outcome::Pass => Span::styled(passed, theme.covered),
        Outcome::Fail => Span::styled("✗", theme.uncovered),
        Outcome::Skip => Span::styled("-", theme.faint),
    }
}

fn row(test: &Ordered, outcome: Option<Outcome>, width: usize, theme: &Theme) -> Line<'static> {
    let style = match test.probability {
        0.3.. => theme.high,
        0.1.. => theme.medium,
        _ => theme.faint,
    };
    let flaky = if test.flaky { " flaky" } else { "" };
    let (id, room) = (&test.id.0, width.saturating_sub(FIXED_CELLS + flaky.len()));
    // Folders and packages go first where room is short, and then the file or class.
    let short = crate::languages::short_test_name(&test.id);
    let own = &id[test
        .id
        .without_parameters()
        .rfind([':', '#'])
        .map_or(0, |at| at + 1)..];
    let name = test.manual.as_ref().map_or_else(
        || {
            [id, short]
                .into_iter()
                .find(|form| form.width() <= room)
                .unwrap_or(own)
                .into()
        },
        |manual| format!("{id}  {}", manual.title),
    );
    let seconds = match test.seconds.filter(|seconds| *seconds > 0.0) {
        Some(seconds @ 1.0..) => format!("{seconds:.1}s"),
        Some(seconds) => format!("{:.0}ms", (seconds * 1000.0).ceil()),
        None => String::new(),
    };
    let lead = [
        outcome.map_or(Span::raw(" "), |outcome| mark(outcome, "✓", theme)),
        Span::styled(
            format!(
                " {:>4} {} ",
                percent(test.probability.into()),
                bar(test.probability.into(), 5)
            ),
            style,
        ),
        Span::styled(
            fitted(&name, room),
            if test.affected {
                Style::new()
            } else {
                theme.faint
            },
        ),
        Span::styled(flaky, theme.medium),
        Span::styled(
            format!(
                "{seconds:>7} {}",
                " ".repeat(RECENT_CELLS - test.recent.len())
            ),
            theme.faint,
        ),
    ];
    lead.into_iter()
        .chain(test.recent.iter().map(|outcome| mark(*outcome, "•", theme)))
        .collect()
}
