//! One commit as a row of the list.

use ratatui::text::{Line, Span};

use super::history::History;
use crate::domain::text::percent;
use crate::domain::time::date;
use crate::domain::{CommitLabel, RiskLevel};
use crate::git::LogEntry;
use crate::tui::theme::Theme;
use crate::tui::widgets::{bar, fitted};

const BAR: usize = 5;
const AUTHOR: usize = 16;
/// The author and the date are left out before the subject gets less than this.
const SUBJECT: usize = 44;

pub fn line(entry: &LogEntry, history: &History, width: usize, theme: &Theme) -> Line<'static> {
    let judged = history.scores.get(&entry.id);
    let risk = match judged.map(|judged| judged.scored.assessment) {
        Some(said) => {
            let probability = said.probability.into();
            let style = if said.level == RiskLevel::Low {
                theme.faint
            } else {
                theme.level(said.level)
            };
            vec![
                Span::styled(bar(probability, BAR), theme.level(said.level)),
                Span::styled(
                    format!(" {:<6} {:>3} ", said.level.into_str(), percent(probability)),
                    style,
                ),
            ]
        }
        None => {
            vec![Span::styled(
                format!(
                    "{:BAR$} {:<11}",
                    "",
                    if entry.is_merge { "merge" } else { "…" }
                ),
                theme.faint,
            )]
        }
    };
    let mut spans = vec![Span::styled(
        if history.unpushed.contains(&entry.id) {
            "↑"
        } else {
            " "
        },
        theme.unpushed,
    )];
    spans.extend(risk);
    spans.push(Span::styled(entry.id.short() + " ", theme.id));
    spans.extend(
        judged
            .and_then(|judged| judged.scored.label)
            .map(|verdict| {
                Span::styled(
                    format!("[{}] ", verdict.into_str()),
                    if verdict == CommitLabel::Defective {
                        theme.high
                    } else {
                        theme.low
                    },
                )
            }),
    );

    let mut room = width.saturating_sub(spans.iter().map(Span::width).sum());
    let mut trailer = String::new();
    for (column, cells) in [
        (date(entry.authored_at), 10),
        (fitted(&entry.author, AUTHOR), AUTHOR),
    ] {
        if width > 28 + SUBJECT + cells + trailer.len() && room > cells {
            (trailer, room) = (format!(" {column}{trailer}"), room - cells - 1);
        }
    }
    let subject = Span::raw(fitted(&entry.subject, room));
    spans.extend([
        if entry.is_merge {
            subject.style(theme.faint)
        } else {
            subject
        },
        Span::styled(trailer, theme.faint),
    ]);
    Line::from(spans)
}
