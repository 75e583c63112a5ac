//! Chooses the stored runs whose coverage best describes a tree.

use std::collections::HashMap;

use crate::domain::ObjectId;
use crate::domain::text::pluralize;
use crate::store::{RunOrigin, StoredRun};

/// Only this many of the newest runs are compared with the tree. An older one counts only for the
/// very tree that it ran on.
const RECENT_RUNS: usize = 20;

/// The runs whose coverage, added up, describes a tree.
#[derive(Default)]
pub struct RunSelection<'a> {
    pub runs: Vec<&'a StoredRun>,
    /// The files that the runs saw in another version, so that their coverage must be left out.
    pub outdated_files: Vec<String>,
    /// The runner's arguments in a run that left no test out, if there is one and no file is
    /// outdated. Coverage can be compared only between runs that agree on them.
    pub full_run_arguments: Option<&'a [String]>,
}

/// Chooses among `newest_first` the runs of the same code as `tree`, or else those of the nearest.
///
/// `differing_files` lists the code and test files in which another tree differs from `tree`, and
/// returns `None` if that tree can no longer be read.
pub fn select_runs(
    newest_first: &[StoredRun],
    tree: ObjectId,
    differing_files: impl Fn(ObjectId) -> Option<Vec<String>>,
) -> RunSelection<'_> {
    let runs: Vec<_> = newest_first
        .iter()
        .filter(|run| has_usable_coverage(run))
        .collect();
    let mut same_code = runs_of_tree(&runs, tree);
    if same_code.iter().any(|run| run.conditions.is_full_run) {
        return RunSelection::of_same_code(same_code);
    }

    let mut differences = HashMap::new();
    let mut nearest: Option<NearbyTree> = None;
    for run in runs.iter().take(RECENT_RUNS) {
        let other_tree = run.conditions.tree;
        if other_tree == tree {
            continue;
        }
        let difference = differences
            .entry(other_tree)
            .or_insert_with(|| differing_files(other_tree));
        let Some(files) = difference else {
            continue;
        };
        if files.is_empty() {
            same_code.push(run);
        } else if nearest
            .as_ref()
            .is_none_or(|nearest| files.len() < nearest.differing_files.len())
        {
            nearest = Some(NearbyTree {
                tree: other_tree,
                differing_files: files.clone(),
            });
        }
    }
    match nearest {
        Some(nearest) if same_code.is_empty() => RunSelection {
            runs: without_replaced_runs(runs_of_tree(&runs, nearest.tree)),
            outdated_files: nearest.differing_files,
            full_run_arguments: None,
        },
        _ => RunSelection::of_same_code(same_code),
    }
}

struct NearbyTree {
    tree: ObjectId,
    differing_files: Vec<String>,
}

impl<'a> RunSelection<'a> {
    fn of_same_code(runs: Vec<&'a StoredRun>) -> Self {
        let full_run_arguments = runs
            .iter()
            .filter(|run| run.conditions.is_full_run)
            .map(|run| run.conditions.arguments.as_slice())
            .min_by_key(|arguments| arguments.len());
        Self {
            runs: without_replaced_runs(runs),
            outdated_files: Vec::new(),
            full_run_arguments,
        }
    }

    /// Says why the coverage may not describe the tree, or returns `None` if it does.
    pub fn stale_reason(&self) -> Option<String> {
        let (first, others) = self.outdated_files.split_first()?;
        let mut reason = format!("it was recorded with another version of {first}");
        if !others.is_empty() {
            reason += &format!(" and {}", pluralize(others.len(), "other file"));
        }
        Some(reason)
    }
}

/// A probe that ran only a few tests would make most lines look untested.
fn has_usable_coverage(run: &StoredRun) -> bool {
    let is_partial_probe = run.conditions.origin == RunOrigin::Probe && !run.conditions.is_full_run;
    run.has_coverage && !is_partial_probe
}

fn runs_of_tree<'a>(runs: &[&'a StoredRun], tree: ObjectId) -> Vec<&'a StoredRun> {
    let runs = runs.iter().copied();
    runs.filter(|run| run.conditions.tree == tree).collect()
}

/// Shards, partial runs and imports add up, but a full run of ours replaces our earlier runs that
/// had the same arguments.
fn without_replaced_runs(newest_first: Vec<&StoredRun>) -> Vec<&StoredRun> {
    let mut kept = Vec::new();
    let mut replaced_arguments = Vec::new();
    for run in newest_first {
        let conditions = &run.conditions;
        if conditions.origin != RunOrigin::Import {
            if replaced_arguments.contains(&&conditions.arguments) {
                continue;
            }
            if conditions.is_full_run {
                replaced_arguments.push(&conditions.arguments);
            }
        }
        kept.push(run);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::RunConditions;

    /// The tree that coverage is wanted for.
    const WANTED: u8 = 0;
    const ONLY_DOCS_DIFFER: u8 = 1;
    const ONE_FILE_DIFFERS: u8 = 2;
    const TWO_FILES_DIFFER: u8 = 3;
    const UNREADABLE: u8 = 4;

    fn tree_id(tree: u8) -> ObjectId {
        ObjectId::from([tree; 20])
    }

    fn differing_files(tree: ObjectId) -> Option<Vec<String>> {
        match tree.as_bytes()[0] {
            ONLY_DOCS_DIFFER => Some(Vec::new()),
            ONE_FILE_DIFFERS => Some(vec!["cart.c".into()]),
            TWO_FILES_DIFFER => Some(vec!["cart.c".into(), "tax.c".into()]),
            _ => None,
        }
    }

    fn full(tree: u8) -> RunConditions {
        RunConditions {
            origin: RunOrigin::Test,
            tree: tree_id(tree),
            commit: None,
            has_uncommitted_work: false,
            is_full_run: true,
            environment_hash: 0,
            arguments: Vec::new(),
            recorded_at: 0,
        }
    }

    fn partial(tree: u8) -> RunConditions {
        RunConditions {
            is_full_run: false,
            ..full(tree)
        }
    }

    fn from(origin: RunOrigin, run: RunConditions) -> RunConditions {
        RunConditions { origin, ..run }
    }

    /// Numbers the runs from zero, which is the newest.
    fn stored(newest_first: Vec<RunConditions>) -> Vec<StoredRun> {
        (0..)
            .zip(newest_first)
            .map(|(id, conditions)| StoredRun {
                id,
                conditions,
                test_count: 1,
                failure_count: 0,
                has_coverage: true,
                has_footprints: false,
            })
            .collect()
    }

    #[test]
    fn runs_of_the_same_code_add_up_or_replace_each_other() {
        let with_arguments = RunConditions {
            arguments: vec!["--slow".into()],
            ..full(WANTED)
        };
        let imported = from(RunOrigin::Import, full(WANTED));
        let probe = from(RunOrigin::Probe, partial(WANTED));
        let cases = [
            (vec![full(WANTED), full(WANTED)], vec![0]),
            (vec![full(WANTED), partial(WANTED)], vec![0]),
            (vec![partial(WANTED), full(WANTED)], vec![0, 1]),
            (vec![full(WANTED), with_arguments], vec![0, 1]),
            (vec![imported.clone(), imported], vec![0, 1]),
            (vec![probe, full(WANTED)], vec![1]),
            (vec![full(ONLY_DOCS_DIFFER), full(WANTED)], vec![1]),
            (vec![full(ONLY_DOCS_DIFFER), partial(WANTED)], vec![1, 0]),
            (vec![full(ONE_FILE_DIFFERS), partial(WANTED)], vec![1]),
            (vec![full(UNREADABLE)], vec![]),
        ];
        for (case, (conditions, expected)) in cases.into_iter().enumerate() {
            let runs = stored(conditions);
            let selection = select_runs(&runs, tree_id(WANTED), differing_files);
            let ids: Vec<_> = selection.runs.iter().map(|run| run.id).collect();
            assert_eq!(ids, expected, "case {case}");
            assert_eq!(selection.stale_reason(), None, "case {case}");
        }
    }

    #[test]
    fn the_nearest_other_code_gives_stale_coverage() {
        let cases = [
            (
                vec![full(TWO_FILES_DIFFER), full(ONE_FILE_DIFFERS)],
                "cart.c",
            ),
            (vec![full(TWO_FILES_DIFFER)], "cart.c and 1 other file"),
        ];
        for (conditions, files) in cases {
            let runs = stored(conditions);
            let selection = select_runs(&runs, tree_id(WANTED), differing_files);
            let reason = format!("it was recorded with another version of {files}");
            assert_eq!(selection.stale_reason(), Some(reason));
            assert_eq!(selection.full_run_arguments, None);
        }
    }
}
