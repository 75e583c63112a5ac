//! The side pane: why the selected commit has its score, what to do, and what it changed.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::history::{History, Judged};
use crate::domain::text::{clipped, percent, pluralize};
use crate::domain::time::date;
use crate::domain::{Advice, CommitId, CommitLabel};
use crate::git::LogEntry;
use crate::ops::changes::Changes;
use crate::risk::THIN_HISTORY;
use crate::tui::diff::file_row;
use crate::tui::theme::Theme;
use crate::tui::widgets::{pane, wrapped};

/// Below this, blank lines between sections cost too much.
const ROOMY_HEIGHT: u16 = 16;

pub fn draw(
    frame: &mut Frame,
    area: Rect,
    entry: Option<&LogEntry>,
    history: &History,
    patch: Option<&(String, Changes)>,
    theme: &Theme,
) {
    let title = entry.map_or("Details".into(), |entry| {
        format!(
            "{} · {} · {}",
            entry.id.short(),
            entry.author,
            date(entry.authored_at)
        )
    });
    let unpushed = entry.is_some_and(|entry| history.unpushed.contains(&entry.id));
    let inside = pane(
        frame,
        area,
        &title,
        if unpushed { "↑ unpushed" } else { "" },
        theme,
    )
    .inner(Margin::new(1, 0));
    let Some(entry) = entry else { return };
    let (width, roomy) = (inside.width.into(), inside.height >= ROOMY_HEIGHT);

    let subject = if roomy {
        wrapped("", &entry.subject, width, theme.title)
    } else {
        vec![Line::styled(clipped(&entry.subject, width), theme.title)]
    };
    let mut sections = vec![subject.into_iter().take(4).collect()];
    match (history.scores.get(&entry.id), &history.failure) {
        (Some(judged), _) => sections.extend(verdict(judged, width, theme)),
        _ if entry.is_merge => sections.push(wrapped(
            "",
            "Merges are not scored; the commits that they bring in are.",
            width,
            theme.faint,
        )),
        (_, Some(failure)) => sections.push(wrapped("", failure, width, theme.error)),
        _ => sections.push(vec![Line::styled("Scoring…", theme.faint)]),
    }
    if let Some((message, patch)) = patch {
        let heading =
            roomy.then(|| Line::styled(pluralize(patch.files.len(), "file"), theme.title));
        sections.push(
            heading
                .into_iter()
                .chain(
                    patch
                        .files
                        .iter()
                        .take(inside.height.into())
                        .map(|file| file_row(file, width, theme)),
                )
                .collect(),
        );
        let body = message
            .trim()
            .split_once("\n\n")
            .map_or("", |(_, body)| body);
        sections.push(
            body.lines()
                .take(inside.height.into())
                .flat_map(|line| wrapped("", &line.replace('\t', "  "), width, theme.faint))
                .collect(),
        );
    }
    sections.retain(|section| !section.is_empty());
    let gap: &[Line] = if roomy { &[Line::default()] } else { &[] };
    frame.render_widget(Paragraph::new(sections.join(gap)), inside);
}

fn verdict(
    Judged { scored, fixed_by }: &Judged,
    width: usize,
    theme: &Theme,
) -> [Vec<Line<'static>>; 2] {
    let said = scored.assessment;
    let chance = format!(
        "  {} chance of a fix, usually {}",
        percent(said.probability.into()),
        percent(said.base_rate.into())
    );
    let mut risk = vec![Line::from(vec![
        Span::styled(
            format!("{} risk", said.level.into_str()),
            theme.level(said.level),
        ),
        Span::styled(chance, theme.faint),
    ])];
    risk.extend(
        scored
            .remarks()
            .iter()
            .flat_map(|remark| wrapped("• ", remark, width, Style::new())),
    );
    if !fixed_by.is_empty() {
        let fixes: Vec<_> = fixed_by.iter().take(4).map(CommitId::short).collect();
        let more = if fixed_by.len() > fixes.len() {
            format!(" and {} more", fixed_by.len() - fixes.len())
        } else {
            String::new()
        };
        risk.extend(wrapped(
            "• ",
            &format!("later fixed by {}{more}", fixes.join(", ")),
            width,
            theme.medium,
        ));
    }
    let [result, prediction, advice, tests] = scored.outputs().map(|(_, value)| value);
    let marked = |on: bool, style| if on { style } else { Style::new() };
    let row = |name, value: Span<'static>, remark: String| {
        Line::from(vec![
            Span::styled(name, theme.title),
            value,
            Span::styled(remark, theme.faint),
        ])
    };
    let mut advice = vec![
        row(
            "Advice  ",
            Span::styled(
                advice,
                marked(said.advice == Advice::GenerateTests, theme.accent),
            ),
            String::new(),
        ),
        row(
            "Tests   ",
            Span::styled(
                tests,
                if scored.finding.is_some() {
                    Style::new()
                } else {
                    theme.faint
                },
            ),
            String::new(),
        ),
        row(
            "Result  ",
            Span::styled(
                result,
                marked(scored.label == Some(CommitLabel::Defective), theme.high),
            ),
            format!("  predicted {prediction}"),
        ),
    ];
    advice.extend(
        said.thin_history
            .then(|| wrapped("", THIN_HISTORY, width, theme.faint))
            .into_iter()
            .flatten(),
    );
    [risk, advice]
}
