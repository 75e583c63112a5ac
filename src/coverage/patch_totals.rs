//! Patch coverage: the share of a change's lines that the tests ran.

use super::changed_file::ChangedFile;
use crate::domain::text::pluralize;

/// The coverage of all the changed lines together.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PatchTotals {
    /// The changed lines that ran.
    pub covered: usize,
    /// The changed lines that are known to be able to run.
    pub executable: usize,
    /// The files with new code and no coverage. Their lines are in neither count.
    pub unmeasured_files: usize,
}

impl PatchTotals {
    pub fn of(files: &[ChangedFile]) -> Self {
        let mut totals = Self::default();
        for file in files {
            totals.covered += file.delta.covered.len();
            totals.executable += file.delta.executable_count();
            totals.unmeasured_files += usize::from(file.is_unmeasured);
        }
        totals
    }

    /// Returns `None` if no changed line is known to be able to run.
    pub fn percent(self) -> Option<f64> {
        if self.executable == 0 {
            return None;
        }
        Some(100.0 * self.covered as f64 / self.executable as f64)
    }

    /// A phrase such as `patch coverage 75.0% (3 of 4 changed lines)`.
    pub fn summary(self) -> String {
        match self.percent() {
            Some(percent) => {
                // Rounding down means that 100% is shown only if every line ran.
                let rounded = (percent * 10.0).floor() / 10.0;
                format!(
                    "patch coverage {rounded:.1}% ({} of {} changed lines)",
                    self.covered, self.executable
                )
            }
            None if self.unmeasured_files == 0 => "no changed line needs coverage".into(),
            None => "no coverage of the changed code".into(),
        }
    }

    /// Says why the change does not reach `required_percent`, or returns `None` if it does.
    pub fn shortfall(self, required_percent: f64) -> Option<String> {
        match self.percent() {
            Some(percent) if percent < required_percent => {
                Some(format!("{} is under {required_percent}%", self.summary()))
            }
            // Knowing nothing is no reason to pass.
            None if self.unmeasured_files > 0 && required_percent > 0.0 => {
                let files = pluralize(self.unmeasured_files, "changed file");
                Some(format!(
                    "--fail-under is not met: there is no coverage of {files}"
                ))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTHING_TO_COVER: PatchTotals = measured(0, 0);
    const ONLY_UNMEASURED: PatchTotals = PatchTotals {
        unmeasured_files: 2,
        ..NOTHING_TO_COVER
    };

    const fn measured(covered: usize, executable: usize) -> PatchTotals {
        PatchTotals {
            covered,
            executable,
            unmeasured_files: 0,
        }
    }

    #[test]
    fn the_summary_never_rounds_up() {
        let cases = [
            (
                measured(3, 4),
                "patch coverage 75.0% (3 of 4 changed lines)",
            ),
            (
                measured(2, 3),
                "patch coverage 66.6% (2 of 3 changed lines)",
            ),
            (
                measured(9999, 10000),
                "patch coverage 99.9% (9999 of 10000 changed lines)",
            ),
            (NOTHING_TO_COVER, "no changed line needs coverage"),
            (ONLY_UNMEASURED, "no coverage of the changed code"),
        ];
        for (totals, expected) in cases {
            assert_eq!(totals.summary(), expected);
        }
    }

    #[test]
    fn a_change_that_was_not_measured_does_not_pass() {
        let cases = [
            (measured(3, 4), 75.0, true),
            (measured(3, 4), 75.1, false),
            (NOTHING_TO_COVER, 100.0, true),
            (ONLY_UNMEASURED, 1.0, false),
            (ONLY_UNMEASURED, 0.0, true),
        ];
        for (totals, required_percent, passes) in cases {
            let shortfall = totals.shortfall(required_percent);
            assert_eq!(shortfall.is_none(), passes, "{totals:?} {required_percent}");
        }
    }
}
