//! Words what a check found as a list, which every format lays out in its own way.

use std::ops::RangeInclusive;

use strum::IntoStaticStr;

use super::behaviour::BehaviourChange;
use super::report::{CheckReport, UntestedFile};
use crate::domain::text::{clipped, percent, pluralize};
use crate::domain::{Severity, TestResult};
use crate::ops::risk::{ScoredCommit, risky_among};
use crate::ops::triage::Suspect;

const MESSAGE_COLUMNS: usize = 160;
const SUBJECT_COLUMNS: usize = 50;

/// Items come in this order, with facts before chances. Each name is the label that users see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum ItemKind {
    #[strum(serialize = "new failure")]
    NewFailure,
    Suspect,
    Crash,
    Coverage,
    Change,
    Untested,
    #[strum(serialize = "new cycle")]
    NewCycle,
    #[strum(serialize = "known failure")]
    KnownFailure,
    Risk,
    #[strum(serialize = "not checked")]
    NotChecked,
}

impl ItemKind {
    pub fn fails_the_check(self) -> bool {
        matches!(self, Self::NewFailure | Self::Crash | Self::Coverage)
    }

    pub fn asks_for_a_look(self) -> bool {
        matches!(
            self,
            Self::Suspect | Self::Change | Self::Untested | Self::NewCycle
        )
    }
}

/// One thing that the user should know. Its text may hold any character.
#[derive(Clone)]
pub struct Item {
    pub kind: ItemKind,
    pub text: String,
    pub place: Option<Place>,
}

#[derive(Clone)]
pub struct Place {
    pub path: String,
    pub lines: RangeInclusive<u32>,
}

impl Place {
    fn at(path: &str, line: u32) -> Self {
        Self {
            path: path.into(),
            lines: line..=line,
        }
    }

    pub fn path_and_line(&self) -> String {
        format!("{}:{}", self.path, self.lines.start())
    }
}

impl Item {
    fn nowhere(kind: ItemKind, text: String) -> Self {
        Self {
            kind,
            text,
            place: None,
        }
    }
}

impl CheckReport {
    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for failure in &self.new_failures {
            items.push(failure_item(ItemKind::NewFailure, failure));
        }
        items.extend(self.suspects.iter().map(suspect_item));
        let (crashes, changes) = self.behaviour_changes.split_at(self.crash_count());
        items.extend(crashes.iter().map(behaviour_item));
        if let Some(shortfall) = &self.coverage_shortfall {
            items.push(Item::nowhere(ItemKind::Coverage, shortfall.clone()));
        }
        items.extend(changes.iter().map(behaviour_item));
        items.extend(self.untested.iter().flat_map(untested_items));
        for cycle in &self.new_cycles {
            items.push(Item {
                kind: ItemKind::NewCycle,
                text: cycle.chain(),
                place: Some(Place::at(&cycle.path, cycle.line)),
            });
        }
        for failure in &self.known_failures {
            items.push(failure_item(ItemKind::KnownFailure, failure));
        }
        items.extend(risky_among(&self.commits).into_iter().map(risk_item));
        for text in &self.not_checked {
            items.push(Item::nowhere(ItemKind::NotChecked, text.clone()));
        }
        items
    }

    /// Keeps the first few items of each kind, and all that say what was not checked.
    pub fn abridged_items(&self, most_of_a_kind: usize) -> Vec<Item> {
        let mut abridged = Vec::new();
        for of_kind in self.items().chunk_by(|item, next| item.kind == next.kind) {
            let kind = of_kind[0].kind;
            if of_kind.len() <= most_of_a_kind || kind == ItemKind::NotChecked {
                abridged.extend_from_slice(of_kind);
                continue;
            }
            let (shown, hidden) = of_kind.split_at(most_of_a_kind - 1);
            abridged.extend_from_slice(shown);
            abridged.push(Item::nowhere(kind, format!("and {} more", hidden.len())));
        }
        abridged
    }
}

fn failure_item(kind: ItemKind, result: &TestResult) -> Item {
    let mut item = Item::nowhere(kind, result.id.0.clone());
    if let Some(failure) = &result.failure {
        if let Some(line) = failure.message.lines().find(|line| !line.trim().is_empty()) {
            item.text += &format!(": {}", clipped(line.trim(), MESSAGE_COLUMNS));
        }
        let frame = failure.frames.first();
        item.place = frame.map(|frame| Place::at(&frame.path, frame.line));
    }
    item
}

fn suspect_item(suspect: &Suspect) -> Item {
    let site = &suspect.site;
    let text = match suspect.reasons.first() {
        Some(reason) => format!("{}: {reason}", site.name),
        None => site.name.clone(),
    };
    Item {
        kind: ItemKind::Suspect,
        text,
        place: Some(Place::at(&site.path, suspect.line_to_open())),
    }
}

fn behaviour_item(change: &BehaviourChange) -> Item {
    let method = change.difference.method.as_ref();
    Item {
        kind: match change.difference.severity {
            Severity::Crash => ItemKind::Crash,
            Severity::Change => ItemKind::Change,
        },
        text: change.summary(),
        place: method.map(|method| Place::at(&method.path, method.line)),
    }
}

/// There is one for each run of consecutive lines.
fn untested_items(file: &UntestedFile) -> Vec<Item> {
    let lines: Vec<_> = file.lines.iter().collect();
    let runs = lines.chunk_by(|line, next| line + 1 == *next);
    runs.map(|run| Item {
        kind: ItemKind::Untested,
        text: format!("no test ran {}", pluralize(run.len(), "changed line")),
        place: Some(Place {
            path: file.path.clone(),
            lines: run[0]..=run[run.len() - 1],
        }),
    })
    .collect()
}

fn risk_item(commit: &ScoredCommit) -> Item {
    let assessment = commit.assessment;
    let text = format!(
        "{} {} {}, {}: {}",
        commit.id.map(|id| id.short()).unwrap_or_default(),
        assessment.level.into_str(),
        percent(assessment.probability.into()),
        clipped(&commit.subject, SUBJECT_COLUMNS),
        commit.reasons[0]
    );
    Item::nowhere(ItemKind::Risk, text)
}
