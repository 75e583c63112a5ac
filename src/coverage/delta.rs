//! Compares one file's coverage with its change, and with its coverage before the change.

use std::collections::BTreeMap;

use super::changed_statements::changed_statements;
use crate::change::FileDiff;
use crate::domain::{Branches, FileCoverage, LineSet};

/// What a change means for the coverage of one file. All lines are those of the new version.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CoverageDelta {
    /// The changed lines that a test ran. One line stands for all those of a statement.
    pub covered: LineSet,
    /// The changed lines that can run and that no test ran.
    pub uncovered: LineSet,
    /// The changed lines that ran without taking every branch.
    pub missed_branches: BTreeMap<u32, Branches>,
    /// The unchanged lines that run after the change and did not before.
    pub gained: LineSet,
    /// The unchanged lines that ran before the change and no longer do.
    pub lost: LineSet,
    /// The unchanged lines that still run, and take more or fewer branches.
    pub branch_shifts: BTreeMap<u32, BranchShift>,
}

/// The branches of one line, before and after a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BranchShift {
    pub before: Branches,
    pub after: Branches,
}

impl CoverageDelta {
    /// Without a `diff`, the file is unchanged. Without coverage from `before`, nothing is gained
    /// or lost.
    pub fn of(
        diff: Option<&FileDiff>,
        before: Option<&FileCoverage>,
        after: &FileCoverage,
    ) -> Self {
        let mut delta = Self::default();
        if let Some(diff) = diff {
            delta.add_changed_lines(diff, after);
        }
        if let Some(before) = before {
            delta.add_unchanged_lines(diff, before, after);
        }
        delta
    }

    /// The number of changed lines that can run.
    pub fn executable_count(&self) -> usize {
        self.covered.len() + self.uncovered.len()
    }

    /// Whether the coverage of any unchanged line differs from before.
    pub fn has_moved(&self) -> bool {
        !self.gained.is_empty() || !self.lost.is_empty() || !self.branch_shifts.is_empty()
    }

    fn add_changed_lines(&mut self, diff: &FileDiff, after: &FileCoverage) {
        let mut covered = Vec::new();
        let mut uncovered = Vec::new();
        for (measured_line, changed_line) in changed_statements(diff, &after.executable) {
            if !after.covered.contains(measured_line) {
                uncovered.push(changed_line);
                continue;
            }
            covered.push(changed_line);
            if let Some(branches) = after.branches.get(&measured_line)
                && branches.taken < branches.total
            {
                self.missed_branches.insert(changed_line, branches.clone());
            }
        }
        self.covered = covered.into_iter().collect();
        self.uncovered = uncovered.into_iter().collect();
    }

    fn add_unchanged_lines(
        &mut self,
        diff: Option<&FileDiff>,
        before: &FileCoverage,
        after: &FileCoverage,
    ) {
        let mut gained = Vec::new();
        let mut lost = Vec::new();
        for old_line in before.executable.iter() {
            let new_line = match diff {
                Some(diff) => diff.new_line(old_line),
                None => Some(old_line),
            };
            let Some(new_line) = new_line.filter(|line| after.executable.contains(*line)) else {
                continue;
            };
            let ran_before = before.covered.contains(old_line);
            let runs_after = after.covered.contains(new_line);
            if runs_after && !ran_before {
                gained.push(new_line);
            } else if ran_before && !runs_after {
                lost.push(new_line);
            } else if runs_after
                && let Some(before) = before.branches.get(&old_line)
                && let Some(after) = after.branches.get(&new_line)
                && before.taken != after.taken
            {
                let shift = BranchShift {
                    before: before.clone(),
                    after: after.clone(),
                };
                self.branch_shifts.insert(new_line, shift);
            }
        }
        self.gained = gained.into_iter().collect();
        self.lost = lost.into_iter().collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads one character for each line: `+` ran, `-` did not, and `.` cannot run. A digit is a
    /// line that ran and took that many of its two branches.
    fn coverage(marks: &str) -> FileCoverage {
        let lines_where = |is_wanted: fn(char) -> bool| {
            let numbered = (1..).zip(marks.chars());
            let wanted = numbered.filter(|(_, mark)| is_wanted(*mark));
            wanted.map(|(line, _)| line).collect()
        };
        let mut branches = BTreeMap::new();
        for (line, mark) in (1..).zip(marks.chars()) {
            if let Some(taken) = mark.to_digit(10) {
                let taken = taken as u16;
                branches.insert(line, Branches::counted(taken, 2));
            }
        }
        FileCoverage {
            executable: lines_where(|mark| mark != '.'),
            covered: lines_where(|mark| mark != '.' && mark != '-'),
            branches,
        }
    }

    /// Reads one character for each line of the two texts.
    fn diff(old: &str, new: &str) -> FileDiff {
        let text = |lines: &str| lines.bytes().flat_map(|line| [line, b'\n']).collect();
        FileDiff::between("cart.c", text(old), text(new))
    }

    fn describe(delta: &CoverageDelta) -> String {
        let parts = [
            ("covered", delta.covered.clone()),
            ("uncovered", delta.uncovered.clone()),
            ("partial", delta.missed_branches.keys().copied().collect()),
            ("gained", delta.gained.clone()),
            ("lost", delta.lost.clone()),
            ("shifted", delta.branch_shifts.keys().copied().collect()),
        ];
        let described: Vec<_> = parts
            .iter()
            .filter(|(_, lines)| !lines.is_empty())
            .map(|(name, lines)| format!("{name} {}", lines.to_ranges_text()))
            .collect();
        described.join("; ")
    }

    #[test]
    fn changed_lines_are_covered_or_not() {
        let cases = [
            ("ab", "aXYb", "++-+", "covered 2; uncovered 3"),
            ("ab", "aXb", "-.-", ""),
            ("ab", "aXb", "11+", "covered 2; partial 2"),
            ("ab", "aXb", "+2+", "covered 2"),
            ("abc", "ac", "--", ""),
        ];
        for (old, new, after, expected) in cases {
            let delta = CoverageDelta::of(Some(&diff(old, new)), None, &coverage(after));
            assert_eq!(describe(&delta), expected, "{old} to {new} with {after}");
        }
    }

    #[test]
    fn unchanged_lines_are_followed_to_their_new_place() {
        let cases = [
            ("ab", "+-", "Xab", ".-+", "gained 3; lost 2"),
            ("abc", "+-+", "ac", "++", ""),
            ("ab", "+1", "Xab", ".+2", "shifted 3"),
            ("ab", "+2", "ab", "+-", "lost 2"),
            ("ab", "++", "ab", "+.", ""),
            ("ab", "++", "aX", "+-", "uncovered 2"),
        ];
        for (old, before, new, after, expected) in cases {
            let diff = diff(old, new);
            let delta = CoverageDelta::of(Some(&diff), Some(&coverage(before)), &coverage(after));
            assert_eq!(describe(&delta), expected, "{before} to {after}");
        }
    }
}
