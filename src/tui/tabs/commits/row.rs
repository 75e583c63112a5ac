//! How one commit looks as a row of the list.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::history::LoadedCommits;
use crate::domain::text::percent;
use crate::domain::time::date;
use crate::domain::{CommitLabel, RiskLevel};
use crate::ops::view::commits::{CommitRisk, LogEntry};
use crate::tui::theme::Theme;
use crate::tui::widgets::text::{bar, fitted};

const BAR_WIDTH: usize = 5;
const DATE_WIDTH: usize = 10;
const AUTHOR_WIDTH: usize = 16;
/// The columns that are set aside for the unpushed mark, the risk and the id.
const LEADING_WIDTH: usize = 28;
/// The author and the date are left out before the subject gets less than this.
const SUBJECT_MIN_WIDTH: usize = 44;

pub fn commit_row(
    entry: &LogEntry,
    history: &LoadedCommits,
    width: usize,
    theme: &Theme,
) -> Line<'static> {
    let is_unpushed = history.unpushed.contains(&entry.id);
    let unpushed_mark = if is_unpushed { "↑" } else { " " };
    let mut spans = vec![Span::styled(unpushed_mark, theme.unpushed)];

    let risk = history.risks.get(&entry.id);
    match risk {
        Some(risk) => spans.extend(risk_columns(risk, theme)),
        None => spans.push(unscored_columns(entry, theme)),
    }
    spans.push(Span::styled(entry.id.short() + " ", theme.id));
    if let Some(label) = risk.and_then(|risk| risk.scored.label) {
        spans.push(label_tag(label, theme));
    }

    let used_width: usize = spans.iter().map(Span::width).sum();
    let free_width = width.saturating_sub(used_width);
    spans.extend(subject_and_byline(entry, width, free_width, theme));
    Line::from(spans)
}

fn risk_columns(risk: &CommitRisk, theme: &Theme) -> [Span<'static>; 2] {
    let level = risk.scored.assessment.level;
    let probability = f64::from(risk.scored.assessment.probability);
    let text = format!(" {:<6} {:>3} ", level.into_str(), percent(probability));
    let text_style = if level == RiskLevel::Low {
        theme.faint
    } else {
        theme.for_risk(level)
    };
    [
        Span::styled(bar(probability, BAR_WIDTH), theme.for_risk(level)),
        Span::styled(text, text_style),
    ]
}

/// Fills the columns of the risk for a merge, or for a commit that is still being scored.
fn unscored_columns(entry: &LogEntry, theme: &Theme) -> Span<'static> {
    let text = if entry.is_merge { "merge" } else { "…" };
    Span::styled(format!("{:BAR_WIDTH$} {text:<11}", ""), theme.faint)
}

fn label_tag(label: CommitLabel, theme: &Theme) -> Span<'static> {
    let style = match label {
        CommitLabel::Defective => theme.high,
        CommitLabel::Clean => theme.low,
    };
    Span::styled(format!("[{}] ", label.into_str()), style)
}

/// Fills `free_width` with the subject and, in a row that is wide enough, the author and the date.
fn subject_and_byline(
    entry: &LogEntry,
    row_width: usize,
    free_width: usize,
    theme: &Theme,
) -> [Span<'static>; 2] {
    let mut byline = String::new();
    let mut subject_width = free_width;
    // The columns are added from the right, so the date is the last to be left out.
    for (column, column_width) in [
        (date(entry.authored_at), DATE_WIDTH),
        (fitted(&entry.author, AUTHOR_WIDTH), AUTHOR_WIDTH),
    ] {
        let needed_width = LEADING_WIDTH + SUBJECT_MIN_WIDTH + column_width + byline.len();
        if row_width > needed_width && subject_width > column_width {
            byline = format!(" {column}{byline}");
            subject_width -= column_width + 1;
        }
    }
    let subject_style = if entry.is_merge {
        theme.faint
    } else {
        Style::new()
    };
    [
        Span::styled(fitted(&entry.subject, subject_width), subject_style),
        Span::styled(byline, theme.faint),
    ]
}
