//! How the Failures tab looks.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::Failures;
use crate::domain::text::{clipped, file_name, pluralize, printable_source};
use crate::ops::triage::{Group, Proof, Suspect};
use crate::tui::keys::Action;
use crate::tui::tab::Shared;
use crate::tui::theme::Theme;
use crate::tui::widgets::{bar, fitted, fitted_name, list, pane, placeholder, wrapped};

const GROUP_ROWS: usize = 6;
const BAR_CELLS: usize = 6;
const LEGEND: &str = "▶ suspicious  + changed  ▲ newly run  ▼ no longer run";

impl Failures {
    pub(super) fn draw_panes(&mut self, frame: &mut Frame, area: Rect, shared: &Shared) {
        let theme = &shared.theme;
        let Some(findings) = self
            .findings
            .as_ref()
            .filter(|findings| !findings.groups.is_empty())
        else {
            let inside = pane(frame, area, "Failures", "", theme);
            return placeholder(frame, inside, &self.why_empty(shared), theme);
        };
        let side = (area.width * 2 / 5).clamp(32, 70);
        let [left, right] = area.layout(&Layout::horizontal([
            Constraint::Length(side),
            Constraint::Fill(1),
        ]));
        let evidence = self.evidence(usize::from(right.width).saturating_sub(4), shared);
        let rows = |rows: usize| Constraint::Length(rows as u16 + 2);
        let [top, bottom] = left.layout(&Layout::vertical([
            rows(findings.groups.len().min(GROUP_ROWS)),
            Constraint::Fill(1),
        ]));
        let [source, why] = right.layout(&Layout::vertical([
            Constraint::Fill(1),
            rows(evidence.len().min(usize::from(area.height) / 3)),
        ]));

        let flaky = if findings.flaky.is_empty() {
            String::new()
        } else {
            format!("and {} flaky", findings.flaky.len())
        };
        let top = pane(
            frame,
            top,
            &pluralize(findings.failures().count(), "failure"),
            &flaky,
            theme,
        );
        list(
            frame,
            top,
            &mut self.groups,
            findings.groups.len(),
            theme.selection,
            |index| group_row(&findings.groups[index], top.width.into(), theme),
        );

        let since = findings.good.map_or("no good commit".into(), |good| {
            format!("since {}", good.short())
        });
        let (bottom, mut cursor) = (
            pane(frame, bottom, "Suspects", &since, theme),
            std::mem::take(&mut self.suspects),
        );
        let shown = self.shown();
        list(
            frame,
            bottom,
            &mut cursor,
            shown.len(),
            theme.selection,
            |index| {
                suspect_row(
                    index,
                    shown[index],
                    shown[0].score,
                    bottom.width.into(),
                    theme,
                )
            },
        );
        self.suspects = cursor;

        let why = pane(frame, why, "Why", "", theme).inner(Margin::new(1, 0));
        frame.render_widget(Paragraph::new(evidence), why);
        let source = if self.shows_trace || self.suspect().is_none() {
            self.draw_trace(frame, source, theme)
        } else {
            self.draw_source(frame, source, theme)
        };
        self.areas = [top, bottom, source];
    }

    fn why_empty(&self, Shared { keymap, .. }: &Shared) -> String {
        let (test, triage) = (keymap.key(Action::Test), keymap.key(Action::Triage));
        match &self.findings {
            _ if self.working.is_running() => "Running tests…".into(),
            _ if self.reading.is_running() => "Reading the last run…".into(),
            Some(findings) if !findings.flaky.is_empty() => {
                format!(
                    "No test fails every time. Flaky: {}",
                    findings
                        .flaky
                        .iter()
                        .map(|test| &*test.id.0)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            _ if self.as_of_run.is_some() => format!("No test is failing. {test} runs them again."),
            _ => format!(
                "No test has run yet. {test} runs them; {triage} also ranks the suspects if any fails."
            ),
        }
    }

    fn evidence(&self, width: usize, Shared { theme, keymap, .. }: &Shared) -> Vec<Line<'static>> {
        let (mut lines, Some(findings), Some(group)) = (Vec::new(), &self.findings, self.group())
        else {
            return Vec::new();
        };
        let message = group.failures[0]
            .failure
            .as_ref()
            .and_then(|failure| failure.message.lines().next());
        lines.extend(message.map(|message| Line::styled(clipped(message, width), theme.error)));
        for culprit in self.culprits.iter().flat_map(|answer| &answer.culprits) {
            lines.push(Line::styled(
                clipped(
                    &format!("culprit: {} {}", culprit.commit.short(), culprit.subject),
                    width,
                ),
                theme.id,
            ));
        }
        for (index, said) in self
            .suspect()
            .into_iter()
            .flat_map(|suspect| suspect.evidence.iter().enumerate())
        {
            let is_proof = index == 0
                && self
                    .suspect()
                    .is_some_and(|suspect| suspect.proof.is_some_and(Proof::cures));
            lines.extend(wrapped(
                "• ",
                said,
                width,
                if is_proof {
                    theme.covered
                } else {
                    Style::new()
                },
            ));
        }
        let deeper = (findings.runs == 0).then(|| {
            format!(
                "From the record alone; {} reruns the failures, here and on the good commit.",
                keymap.key(Action::Triage)
            )
        });
        lines.extend(
            findings
                .notes
                .iter()
                .chain(&deeper)
                .flat_map(|note| wrapped("", note, width, theme.faint)),
        );
        lines
    }

    /// The first row to show of `rows`, with `wanted` as the unscrolled one.
    fn first_row(&mut self, wanted: isize, rows: usize, height: u16) -> usize {
        let last = rows.saturating_sub(height.into()) as isize;
        let start = wanted.clamp(0, last);
        self.scroll = (start + self.scroll).clamp(0, last) - start;
        (start + self.scroll) as usize
    }

    fn draw_trace(&mut self, frame: &mut Frame, area: Rect, theme: &Theme) -> Rect {
        let inside = pane(frame, area, "Trace", "", theme);
        let mut lines = Vec::new();
        for test in self
            .group()
            .into_iter()
            .flat_map(|group| &group.failures)
            .take(GROUP_ROWS)
        {
            let trace = test.failure.iter().flat_map(|failure| {
                if failure.trace.is_empty() {
                    &failure.message
                } else {
                    &failure.trace
                }
                .lines()
            });
            let style = |line: &str| {
                if line.starts_with("E ") || line.starts_with("Caused by") {
                    theme.deleted
                } else {
                    Style::new()
                }
            };
            lines.push(Line::styled(printable_source(&test.id.0, 0), theme.title));
            lines.extend(
                trace
                    .map(|line| Line::styled(printable_source(line, 0), style(line)))
                    .chain([Line::default()]),
            );
        }
        // A runner may show the whole test before the line that failed.
        let cause = lines
            .iter()
            .position(|line| crate::languages::is_cause_in_trace(&line.to_string()))
            .unwrap_or(0);
        let first = self.first_row(
            cause as isize + 4 - inside.height as isize,
            lines.len(),
            inside.height,
        );
        frame.render_widget(Paragraph::new(lines.split_off(first)), inside);
        inside
    }

    fn draw_source(&mut self, frame: &mut Frame, area: Rect, theme: &Theme) -> Rect {
        let Some(suspect) = self.suspect().cloned() else {
            return area;
        };
        let (site, focus) = (&suspect.site, suspect.focus());
        let path = if site.path.len() + 12 > area.width.into() {
            file_name(&site.path)
        } else {
            &site.path
        };
        let inside = pane(
            frame,
            area,
            &format!("{path}:{focus}"),
            if area.width > 60 { LEGEND } else { "" },
            theme,
        );
        let length = self
            .colours
            .as_ref()
            .map_or(0, |(_, colours)| colours.line_count());
        // From the method's name if the line to look at is in sight from there.
        let top = (site.line as isize - 2).max(focus as isize - inside.height as isize * 2 / 3);
        let first = self.first_row(top, length as usize, inside.height) as u32;
        let (Some((_, colours)), Some(findings)) = (
            self.colours
                .as_ref()
                .filter(|(known, _)| *known == site.path),
            &self.findings,
        ) else {
            return inside;
        };
        // A narrow pane has no room for the indentation that all its lines share.
        let text = &findings.sources[&site.path];
        let indent = |line| {
            let shown: String = colours
                .spans(text, line, 0, theme)
                .iter()
                .map(|span| &*span.content)
                .collect();
            shown.find(|c| c != ' ')
        };
        let margin = (first + 1..=length)
            .take(inside.height.into())
            .filter_map(indent)
            .min()
            .unwrap_or(0);
        for (line, place) in (first + 1..=length).zip(inside.rows()) {
            let (mark, style) = match line {
                _ if site.changed.contains(line) => {
                    (Span::styled("+", theme.added), theme.added_line)
                }
                _ if suspect.lost.contains(line) => {
                    (Span::styled("▼", theme.uncovered), Style::new())
                }
                _ if suspect.gained.contains(line) => {
                    (Span::styled("▲", theme.covered), Style::new())
                }
                _ => (Span::raw(" "), Style::new()),
            };
            let pointer = Span::styled(
                if suspect.lines.contains(line) {
                    "▶"
                } else {
                    " "
                },
                theme.high,
            );
            let lead = [
                pointer,
                Span::styled(format!("{line:>5} "), theme.faint),
                mark,
                Span::raw(" "),
            ];
            let code = colours.spans(text, line, margin, theme);
            frame.render_widget(
                lead.into_iter().chain(code).collect::<Line>().style(style),
                place,
            );
        }
        inside
    }
}

fn group_row(group: &Group, width: usize, theme: &Theme) -> Line<'static> {
    let id = &group.failures[0].id;
    let more = if group.failures.len() > 1 {
        format!(" +{}", group.failures.len() - 1)
    } else {
        String::new()
    };
    let room = width.saturating_sub(2 + more.len());
    let short = Some(id.0[id.suite().len()..].trim_start_matches([':', '#']))
        .filter(|short| id.0.len() > room && !short.is_empty());
    Line::from(vec![
        Span::styled("✗ ", theme.error),
        Span::raw(fitted(short.unwrap_or(&id.0), room)),
        Span::styled(more, theme.faint),
    ])
}

fn suspect_row(
    index: usize,
    suspect: &Suspect,
    best: f64,
    width: usize,
    theme: &Theme,
) -> Line<'static> {
    let mark = match suspect.proof {
        Some(Proof::Cures(..)) => Span::styled("✓ ", theme.covered),
        Some(_) => Span::styled("· ", theme.faint),
        None => Span::styled(
            if suspect.site.has_change() {
                "+ "
            } else {
                "  "
            },
            theme.added,
        ),
    };
    let name = if suspect.site.name == "<module>" {
        file_name(&suspect.site.path)
    } else {
        &suspect.site.name
    };
    Line::from(vec![
        Span::styled(format!("{:>3} ", index + 1), theme.faint),
        mark,
        Span::raw(fitted_name(name, width.saturating_sub(7 + BAR_CELLS))),
        Span::styled(
            format!(" {}", bar(suspect.score / best, BAR_CELLS)),
            if index == 0 { theme.high } else { theme.medium },
        ),
    ])
}
