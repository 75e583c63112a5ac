//! Patch coverage: the share of a change's lines that the tests ran.

use super::changed_file::ChangedFile;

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
}
