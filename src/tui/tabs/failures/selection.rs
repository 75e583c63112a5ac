//! Keeps track of the selected group of failures, the selected suspect and the dismissed suspects.

use std::collections::HashSet;

use ratatui::layout::Position;

use crate::ops::triage::{Cause, FailureGroup, Findings, Suspect};
use crate::tui::actions::{self, Action};
use crate::tui::widgets::cursor::Cursor;

/// The findings of triage, and where the user stands in them.
#[derive(Default)]
pub struct Selection {
    findings: Option<Findings>,
    dismissed: HashSet<SuspectKey>,
    pub group_cursor: Cursor,
    /// This counts only the suspects that have not been dismissed.
    pub suspect_cursor: Cursor,
}

/// Names a suspect in a way that still holds when the ranking is made again.
#[derive(PartialEq, Eq, Hash)]
struct SuspectKey {
    path: String,
    name: String,
}

impl SuspectKey {
    fn of(suspect: &Suspect) -> Self {
        Self {
            path: suspect.site.path.clone(),
            name: suspect.site.name.clone(),
        }
    }
}

impl Selection {
    pub fn findings(&self) -> Option<&Findings> {
        self.findings.as_ref()
    }

    pub fn groups(&self) -> &[FailureGroup] {
        match &self.findings {
            Some(findings) => &findings.groups,
            None => &[],
        }
    }

    pub fn group(&self) -> Option<&FailureGroup> {
        self.groups().get(self.group_cursor.selected)
    }

    pub fn cause(&self) -> Option<&Cause> {
        self.group()?.cause.as_ref()
    }

    /// The suspects of the selected group that have not been dismissed, best first.
    pub fn suspects(&self) -> Vec<&Suspect> {
        let Some(group) = self.group() else {
            return Vec::new();
        };
        let suspects = group.suspects.iter();
        suspects
            .filter(|suspect| !self.is_dismissed(suspect))
            .collect()
    }

    pub fn suspect(&self) -> Option<&Suspect> {
        self.suspects().get(self.suspect_cursor.selected).copied()
    }

    /// Shows other findings from their top. Dismissed suspects stay dismissed.
    pub fn start_over(&mut self, findings: Option<Findings>) {
        self.findings = findings;
        self.group_cursor = Cursor::default();
        self.suspect_cursor = Cursor::default();
    }

    /// Shows a new ranking of the same failures, and follows the selected suspect to its new rank.
    pub fn update_findings(&mut self, findings: Findings) {
        let selected = self.suspect().map(SuspectKey::of);
        self.findings = Some(findings);
        let rank = selected.and_then(|key| self.rank_of(&key));
        self.suspect_cursor.selected = rank.unwrap_or(0);
    }

    fn rank_of(&self, key: &SuspectKey) -> Option<usize> {
        let mut suspects = self.suspects().into_iter();
        suspects.position(|suspect| SuspectKey::of(suspect) == *key)
    }

    pub fn has_dismissed(&self) -> bool {
        !self.dismissed.is_empty()
    }

    fn is_dismissed(&self, suspect: &Suspect) -> bool {
        // Making a key allocates, and usually nothing has been dismissed.
        self.has_dismissed() && self.dismissed.contains(&SuspectKey::of(suspect))
    }

    pub fn dismiss_suspect(&mut self) {
        if let Some(suspect) = self.suspect() {
            self.dismissed.insert(SuspectKey::of(suspect));
        }
        self.suspect_cursor.keep_within(self.suspects().len());
    }

    pub fn restore_dismissed(&mut self) {
        self.dismissed.clear();
    }

    /// Goes to another group, wrapping round at the ends, or else moves among the suspects.
    pub fn handle_move(&mut self, action: Action) {
        let group_count = self.groups().len().max(1);
        let group = self.group_cursor.selected;
        match action {
            actions::NEXT_SECTION => self.select_group((group + 1) % group_count),
            actions::PREVIOUS_SECTION => self.select_group((group + group_count - 1) % group_count),
            _ => {
                let suspect_count = self.suspects().len();
                self.suspect_cursor.handle_action(action, suspect_count);
            }
        }
    }

    fn select_group(&mut self, group: usize) {
        self.group_cursor.selected = group;
        self.suspect_cursor.selected = 0;
    }

    /// Selects the group or suspect at `position`, and says whether either list was hit.
    pub fn click(&mut self, position: Position) -> bool {
        let group_count = self.groups().len();
        if self.group_cursor.click(position, group_count) {
            self.suspect_cursor.selected = 0;
            return true;
        }
        let suspect_count = self.suspects().len();
        self.suspect_cursor.click(position, suspect_count)
    }
}
