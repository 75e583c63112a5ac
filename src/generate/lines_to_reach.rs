//! The lines that a test has to run in order to say anything about a commit.

use std::collections::BTreeMap;

use crate::domain::{Footprint, LineSet};
use crate::languages;
use crate::syntax::{Statements, Unit};

/// The lines by which a test reaches a commit's change, in both versions of the code.
#[derive(Default)]
pub struct ChangeToReach {
    pub on_parent: LinesToReach,
    pub on_commit: LinesToReach,
}

/// The changed lines of one version by their file's path, numbered as coverage reports them.
#[derive(Default)]
pub struct LinesToReach {
    by_path: BTreeMap<String, LineSet>,
}

impl LinesToReach {
    pub fn is_reached_by(&self, footprint: &Footprint) -> bool {
        self.by_path
            .iter()
            .any(|(path, lines)| match footprint.files.get(path) {
                Some(executed) => !executed.lines.intersection(lines).is_empty(),
                None => false,
            })
    }

    /// Adds the changed lines of a method in the file with this path and source.
    pub(super) fn add(&mut self, path: &str, source: &[u8], method: &Unit, changed: &LineSet) {
        let mut lines = statement_starts(path, source, changed);
        // A signature does not run as part of a test, so any line of its method stands in for it.
        if lines.iter().any(|line| line <= method.line) {
            lines = method.lines.clone().collect();
        }
        self.by_path.entry(path.into()).or_default().add(&lines);
    }
}

/// Some coverage tools report a statement of several lines by its first line alone.
fn statement_starts(path: &str, source: &[u8], lines: &LineSet) -> LineSet {
    let Some(language) = languages::of_path(path) else {
        return lines.clone();
    };
    let statements = Statements::of(&language.parse(source), &LineSet::default());
    lines
        .iter()
        .map(|line| statements.first_line_of(line))
        .collect()
}
