//! Asks the user whether a commit is defective or clean, and records the answer.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::text::{Line, Span};

use super::history::LoadedCommits;
use crate::domain::{CommitId, CommitLabel};
use crate::ops::view::commits;
use crate::tui::shared::SharedState;
use crate::tui::theme::Theme;
use crate::tui::widgets::text::key_with_label;

/// The open question about one commit's label.
pub struct LabelPrompt {
    pub commit: CommitId,
}

impl LabelPrompt {
    pub fn line(&self, theme: &Theme) -> Line<'static> {
        let mut spans = vec![Span::raw(format!("Label {}:  ", self.commit.short()))];
        spans.extend(key_with_label("d".into(), "defective", theme));
        spans.extend(key_with_label("c".into(), "clean", theme));
        spans.extend(key_with_label("x".into(), "no label", theme));
        spans.extend(key_with_label("Esc".into(), "cancel", theme));
        Line::from(spans)
    }

    /// Any key that is not one of the answers cancels the question.
    pub fn answer(self, key: KeyEvent, history: &mut LoadedCommits, shared: &mut SharedState) {
        let label = match key.code {
            KeyCode::Char('d') => Some(CommitLabel::Defective),
            KeyCode::Char('c') => Some(CommitLabel::Clean),
            KeyCode::Char('x') => None,
            _ => return,
        };
        if let Err(error) = commits::set_label(&shared.workspace, self.commit, label) {
            shared.show_error(&error);
            return;
        }
        let commit = self.commit.short();
        match label {
            Some(label) => shared.show_notice(format!("Labelled {commit} {}", label.into_str())),
            None => shared.show_notice(format!("Withdrew the label of {commit}")),
        }
        // The row shows the label at once, without waiting for the commits to be scored again.
        if let Some(risk) = history.risks.get_mut(&self.commit) {
            risk.scored.label = label;
        }
    }
}
