//! One file's coverage laid over its change. Lines are those of the new version.

use std::collections::BTreeMap;

use crate::change::FileDiff;
use crate::domain::{Branches, FileCoverage, LineSet};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Delta {
    /// Changed lines that a test ran.
    pub covered: LineSet,
    pub uncovered: LineSet,
    /// Changed lines that ran without taking every branch.
    pub partial: BTreeMap<u32, Branches>,
    /// Unchanged lines that run now and did not before.
    pub gained: LineSet,
    pub lost: LineSet,
    /// Unchanged lines that still run, and take more or fewer branches.
    pub shifts: BTreeMap<u32, Shift>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shift {
    pub before: Branches,
    pub after: Branches,
}

impl Delta {
    /// With no `diff`, the file is unchanged.
    pub fn of(
        diff: Option<&FileDiff>,
        before: Option<&FileCoverage>,
        after: &FileCoverage,
    ) -> Self {
        let changed = diff
            .map(FileDiff::changed)
            .unwrap_or_default()
            .intersection(&after.executable);
        let covered = changed.intersection(&after.covered);
        let partial = after
            .branches
            .iter()
            .filter(|(line, ways)| ways.taken < ways.total && covered.contains(**line));
        let partial = partial.map(|(line, ways)| (*line, *ways)).collect();
        let mut delta = Self {
            uncovered: changed.difference(&covered),
            covered,
            partial,
            ..Self::default()
        };
        let Some(before) = before else { return delta };

        let (mut gained, mut lost) = (Vec::new(), Vec::new());
        for old in before.executable.iter() {
            let new = diff.map_or(Some(old), |diff| diff.new_line(old));
            let Some(new) = new.filter(|new| after.executable.contains(*new)) else {
                continue;
            };
            match (before.covered.contains(old), after.covered.contains(new)) {
                (false, true) => gained.push(new),
                (true, false) => lost.push(new),
                (true, true) => {
                    let ways = before.branches.get(&old).zip(after.branches.get(&new));
                    let moved = ways.filter(|(before, after)| before.taken != after.taken);
                    delta.shifts.extend(moved.map(|(before, after)| {
                        (
                            new,
                            Shift {
                                before: *before,
                                after: *after,
                            },
                        )
                    }));
                }
                (false, false) => {}
            }
        }
        Self {
            gained: gained.into_iter().collect(),
            lost: lost.into_iter().collect(),
            ..delta
        }
    }

    pub fn has_moved(&self) -> bool {
        !(self.gained.is_empty() && self.lost.is_empty() && self.shifts.is_empty())
    }
}
