//! How a test looks as a row of the list, and how the reasons for its place read.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::domain::Outcome;
use crate::domain::text::percent;
use crate::ops::order::OrderedTest;
use crate::ops::view::test_list::name_from_suite;
use crate::tui::theme::Theme;
use crate::tui::widgets::text::{bar, bulleted, fitted, wrapped};

const BAR_WIDTH: usize = 5;
const RECENT_OUTCOMES_WIDTH: usize = 10;
/// The columns of the mark, the chance, the bar, the time and the recent outcomes, with their gaps.
const FIXED_WIDTH: usize = 2 + 5 + (BAR_WIDTH + 1) + 8 + RECENT_OUTCOMES_WIDTH;

/// From these chances of failing on, a test is coloured like a commit of high or medium risk.
const HIGH_CHANCE: f32 = 0.3;
const MEDIUM_CHANCE: f32 = 0.1;

/// `outcome` is the one that the test has had since the TUI was opened, if any.
pub fn test_row(
    test: &OrderedTest,
    outcome: Option<Outcome>,
    width: usize,
    theme: &Theme,
) -> Line<'static> {
    let mark = match outcome {
        Some(outcome) => outcome_mark(outcome, "✓", theme),
        None => Span::raw(" "),
    };
    let flaky_tag = if test.flaky { " flaky" } else { "" };
    let name_width = width.saturating_sub(FIXED_WIDTH + flaky_tag.len());
    let name_style = if test.affected {
        Style::new()
    } else {
        theme.faint
    };
    let duration = describe_duration(test.seconds);
    let padding = " ".repeat(RECENT_OUTCOMES_WIDTH - test.recent_outcomes.len());

    let mut spans = vec![
        mark,
        chance_of_failing(test.probability, theme),
        Span::styled(fitted_test_name(test, name_width), name_style),
        Span::styled(flaky_tag, theme.medium),
        Span::styled(format!("{duration:>7} {padding}"), theme.faint),
    ];
    for &outcome in &test.recent_outcomes {
        spans.push(outcome_mark(outcome, "•", theme));
    }
    Line::from(spans)
}

fn outcome_mark(outcome: Outcome, pass_mark: &'static str, theme: &Theme) -> Span<'static> {
    match outcome {
        Outcome::Pass => Span::styled(pass_mark, theme.covered),
        Outcome::Fail => Span::styled("✗", theme.uncovered),
        Outcome::Skip => Span::styled("-", theme.faint),
    }
}

fn chance_of_failing(probability: f32, theme: &Theme) -> Span<'static> {
    let style = if probability >= HIGH_CHANCE {
        theme.high
    } else if probability >= MEDIUM_CHANCE {
        theme.medium
    } else {
        theme.faint
    };
    let percent = percent(probability.into());
    let bar = bar(probability.into(), BAR_WIDTH);
    Span::styled(format!(" {percent:>4} {bar} "), style)
}

/// Folders and packages are left out of every row alike. The reasons give the whole id.
fn fitted_test_name(test: &OrderedTest, width: usize) -> String {
    let id = &test.id;
    if let Some(manual) = &test.manual {
        return fitted(&format!("{}  {}", id.0, manual.title), width);
    }
    // The end of an id tells most about it, so the start gives way.
    let mut name = name_from_suite(id);
    if name.width() <= width {
        return fitted(name, width);
    }
    while !name.is_empty() && name.width() >= width {
        name = &name[name.ceil_char_boundary(1)..];
    }
    fitted(&format!("…{name}"), width)
}

fn describe_duration(seconds: Option<f32>) -> String {
    match seconds {
        Some(seconds) if seconds >= 1.0 => format!("{seconds:.1}s"),
        Some(seconds) if seconds > 0.0 => format!("{:.0}ms", (seconds * 1000.0).ceil()),
        _ => String::new(),
    }
}

/// The test's full name, the reasons for its place and, for a manual test, its steps.
pub fn reason_lines(test: &OrderedTest, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let name = match &test.manual {
        Some(manual) => &manual.title,
        None => &test.id.0,
    };
    let mut lines = wrapped(name, width, theme.title);
    for reason in &test.reasons {
        lines.extend(bulleted(reason, width, Style::new()));
    }
    if let Some(manual) = &test.manual {
        for step in manual.steps.lines() {
            lines.extend(wrapped(step, width, theme.accent));
        }
    }
    lines
}
