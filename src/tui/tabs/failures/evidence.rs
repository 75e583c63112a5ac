//! Writes the "Why" pane: the failure's message, its culprits and the case against the suspect.

use ratatui::style::Style;
use ratatui::text::Line;

use super::selection::Selection;
use crate::domain::text::clipped;
use crate::ops::culprit::CulpritReport;
use crate::ops::triage::Suspect;
use crate::tui::actions;
use crate::tui::shared::SharedState;
use crate::tui::theme::Theme;
use crate::tui::widgets::text::{bulleted, wrapped};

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
    if let Some(suspect) = selection.suspect() {
        lines.extend(case_against(suspect, width, theme));
    }
    for note in &findings.notes {
        lines.extend(wrapped(note, width, theme.faint));
    }
    if findings.run_count == 0 {
        let key = shared.keymap.key_name(actions::TRIAGE);
        let note = format!(
            "From the record alone; {key} reruns the failures, here and on the good commit."
        );
        lines.extend(wrapped(&note, width, theme.faint));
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
