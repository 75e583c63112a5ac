//! Completes the coverage of a tree on which only some tests have run, as after `test --affected`.
//! A test that was left out still runs the lines that it ran last time, so those are not untested.

use std::collections::{BTreeMap, HashSet};

use crate::change::{self, FileDiff};
use crate::domain::{Coverage, Footprint, Job, ObjectId, Result, TestId};
use crate::git::Objects;
use crate::store::{Record, RunOrigin, StoredRun};

/// Tests are looked for in at most this many earlier runs.
const MOST_EARLIER_RUNS: usize = 20;

/// Adds to `coverage`, which comes from the `partial_runs` of `tree`, the lines of the other tests.
pub(super) fn add_their_lines(
    coverage: &mut Coverage,
    partial_runs: &[&StoredRun],
    record: &Record,
    objects: &Objects,
    tree: ObjectId,
    job: &Job,
) -> Result<()> {
    let mut tests_with_newer_result: HashSet<TestId> = HashSet::new();
    for run in partial_runs {
        tests_with_newer_result.extend(record.results(run.id)?.into_iter().map(|test| test.id));
    }
    let mut earlier_runs = record.runs()?;
    earlier_runs.retain(|run| {
        run.has_footprints
            && run.conditions.origin == RunOrigin::Test
            && run.conditions.tree != tree
    });
    for run in earlier_runs.iter().take(MOST_EARLIER_RUNS) {
        // A tree that git has dropped cannot be compared.
        let Ok(diffs) = change::compare(objects, run.conditions.tree, tree, job) else {
            return job.check_cancelled();
        };
        let diffs = BTreeMap::from_iter(diffs.iter().map(|diff| (diff.old_path(), diff)));
        for (test, footprint) in record.observations(run.id)?.footprints {
            if tests_with_newer_result.insert(test) && is_untouched(&footprint, &diffs) {
                add_footprint(coverage, &footprint, &diffs);
            }
        }
        if run.is_complete() {
            break;
        }
    }
    Ok(())
}

/// A test that ran a changed line, or the line before or after new ones, may now go another way.
fn is_untouched(footprint: &Footprint, diffs: &BTreeMap<&str, &FileDiff>) -> bool {
    footprint.files.iter().all(|(path, executed)| {
        let Some(diff) = diffs.get(path.as_str()) else {
            return true;
        };
        // Hunks count lines from zero, so this range has one line more on each side.
        let mut surroundings = diff
            .hunks
            .iter()
            .map(|hunk| hunk.old.start..=hunk.old.end + 1);
        diff.note.is_none()
            && !surroundings.any(|mut lines| lines.any(|line| executed.lines.contains(line)))
    })
}

fn add_footprint(
    coverage: &mut Coverage,
    footprint: &Footprint,
    diffs: &BTreeMap<&str, &FileDiff>,
) {
    for (old_path, executed) in &footprint.files {
        let diff = diffs.get(old_path.as_str());
        let path = diff.map_or(old_path, |diff| &diff.path);
        let Some(file) = coverage.get_mut(path) else {
            continue;
        };
        let new_line = |line| diff.map_or(Some(line), |diff| diff.new_line(line));
        let lines = executed.lines.iter().filter_map(new_line);
        let lines = lines
            .filter(|line| file.executable.contains(*line))
            .collect();
        file.covered.add(&lines);
        // Which ways the tests took between them is not known, so none is called missed.
        for line in executed.branches.keys().copied().filter_map(new_line) {
            file.branches.remove(&line);
        }
    }
}
