//! Rates how fault-prone each file is, by the fixes among the newest commits.
//!
//! It agrees with the miner on what a fix is, and on which fixes are too large to count. Unlike
//! the miner it reads no file contents and follows no renames, so it needs no index.

use std::collections::HashMap;

use super::fixes::MAX_FILES_IN_FOCUSED_FIX;

/// Fixes that lie further back than this many commits need not be looked for.
pub const COMMITS_CONSIDERED: usize = 3000;
/// A fix counts half after this many later commits.
const HALF_LIFE_IN_COMMITS: f64 = 1000.0;
/// A file with this many fresh fixes is rated one half.
const FIXES_FOR_HALF: f64 = 3.0;

/// A fix among the newest commits.
pub struct RecentFix {
    /// How many commits came after it.
    pub commits_ago: usize,
    /// The files that it modified or deleted.
    pub existing_paths: Vec<String>,
    /// How many files it added. They were not at fault, but they count toward its size.
    pub added_files: usize,
}

/// Rates each fixed file from 0 to 1. A file that was never fixed is left out.
pub fn by_path(fixes: Vec<RecentFix>) -> HashMap<String, f64> {
    let mut weighted_fixes = HashMap::<String, f64>::new();
    for fix in fixes {
        if fix.existing_paths.len() + fix.added_files > MAX_FILES_IN_FOCUSED_FIX {
            continue;
        }
        let weight = 0.5_f64.powf(fix.commits_ago as f64 / HALF_LIFE_IN_COMMITS);
        for path in fix.existing_paths {
            *weighted_fixes.entry(path).or_default() += weight;
        }
    }
    weighted_fixes
        .into_iter()
        .map(|(path, fixes)| (path, fixes / (fixes + FIXES_FOR_HALF)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fix(commits_ago: usize, path: &str, added_files: usize) -> RecentFix {
        RecentFix {
            commits_ago,
            existing_paths: vec![path.into()],
            added_files,
        }
    }

    #[test]
    fn a_file_is_rated_by_its_recent_focused_fixes() {
        let cases = [
            ("no fixes", vec![], None),
            ("a fix elsewhere", vec![fix(0, "other", 0)], None),
            ("one fresh fix", vec![fix(0, "file", 0)], Some(0.25)),
            ("an old fix", vec![fix(1000, "file", 0)], Some(0.5 / 3.5)),
            (
                "fixes add up",
                vec![fix(0, "file", 0), fix(2000, "file", 0)],
                Some(1.25 / 4.25),
            ),
            ("a fix of 50 files", vec![fix(0, "file", 49)], Some(0.25)),
            ("a fix of 51 files", vec![fix(0, "file", 50)], None),
        ];
        for (case, fixes, rating) in cases {
            assert_eq!(by_path(fixes).get("file").copied(), rating, "{case}");
        }
    }
}
