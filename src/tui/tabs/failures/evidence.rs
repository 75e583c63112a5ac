//! Writes the "Why" pane: the failure's message, its cause and culprits, and the case against the suspect.

use ratatui::style::Style;
use ratatui::text::Line;

use super::selection::Selection;
use crate::domain::text::clipped;
use crate::ops::culprit::CulpritReport;
use crate::ops::triage::{Cause, Suspect};
use crate::tui::actions;
use crate::tui::shared::SharedState;
use crate::tui::theme::Theme;
use crate::tui::widgets::text::{bulleted, wrapped};

const MAX_CAUSE_ROWS: usize = 10;

pub fn lines(
    selection: &Selection,
    culprits: Option<&CulpritReport>,
    width: usize,
    shared: &SharedState,
) -> Vec<Line<'static>> {
    let theme = &shared.theme;
    let Some(findings) = selection.findings() else {
        return Vec::new();
    };
    let Some(group) = selection.group() else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    if let Some(failure) = &group.failures[0].failure
        && let Some(message) = failure.message.lines().next()
    {
        lines.push(Line::styled(clipped(message, width), theme.error));
    }
    if let Some(answer) = culprits {
        for culprit in &answer.culprits {
            let text = format!("culprit: {} {}", culprit.commit.short(), culprit.subject);
            lines.push(Line::styled(clipped(&text, width), theme.id));
        }
    }
    if let Some(cause) = &group.cause {
        lines.extend(cause_lines(cause, width, theme));
    }
    if let Some(suspect) = selection.suspect() {
        lines.extend(case_against(suspect, width, theme));
    }
    for note in group.notes.iter().chain(&findings.notes) {
        lines.extend(wrapped(note, width, theme.faint));
    }
    if findings.run_count == 0 && group.cause.is_none() {
        let key = shared.keymap.key_name(actions::TRIAGE);
        let note = format!(
            "From the record alone; {key} reruns the failures, here and on the good commit."
        );
        lines.extend(wrapped(&note, width, theme.faint));
    }
    lines
}

fn cause_lines(cause: &Cause, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for method in &cause.methods {
        for hunk in &method.hunks {
            let heading = format!(
                "cause: {}:{}, {}",
                method.name,
                hunk.first_line(),
                hunk.origin()
            );
            lines.push(Line::styled(clipped(&heading, width), theme.title));
            let old_side = ('-', theme.deleted, &hunk.old_text);
            let new_side = ('+', theme.added, &hunk.new_text);
            for (sign, style, side) in [old_side, new_side] {
                for code in hunk.unindented(side) {
                    lines.push(Line::styled(format!("{sign} {code}"), style));
                }
            }
        }
    }
    if lines.len() > MAX_CAUSE_ROWS {
        lines.truncate(MAX_CAUSE_ROWS);
        lines.push(Line::styled("and more, which the patch has", theme.faint));
    }
    lines
}

/// If undoing the suspect's change cures the tests, the first item of the evidence says so.
fn case_against(suspect: &Suspect, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for (index, item) in suspect.reasons.iter().enumerate() {
        let style = if suspect.is_proven() && index == 0 {
            theme.covered
        } else {
            Style::new()
        };
        lines.extend(bulleted(item, width, style));
    }
    lines
}
