//! Completes the coverage of a tree on which only some tests have run, as after `test --affected`.
//! A test that was left out still runs the lines that it ran last time, so those are not untested.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use bstr::ByteSlice;

use crate::change::{self, FileDiff};
use crate::domain::{Coverage, Footprint, Job, LineSet, ObjectId, Result, Role, TestId};
use crate::git::{Hunk, Objects};
use crate::languages::role_of;
use crate::store::{Record, RunOrigin, StoredRun};
use crate::syntax::CodeLines;

/// Tests are looked for in at most this many earlier runs.
const MOST_EARLIER_RUNS: usize = 20;

/// What has happened to one file since an earlier run.
struct EditedFile<'a> {
    diff: &'a FileDiff,
    /// The old lines whose code changed, with the line before and the line after each change. A
    /// test that ran any of them may now go another way.
    lines_near_changed_code: LineSet,
}

/// The edited files, by the paths that they had in the earlier run.
type EditedFiles<'a> = BTreeMap<&'a str, EditedFile<'a>>;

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
        let edited = edited_files(&diffs);
        for (test, footprint) in record.observations(run.id)?.footprints {
            if tests_with_newer_result.insert(test) && is_untouched(&footprint, &edited) {
                add_footprint(coverage, &footprint, &edited);
            }
        }
        if run.is_complete() {
            break;
        }
    }
    Ok(())
}

fn edited_files(diffs: &[FileDiff]) -> EditedFiles<'_> {
    let mut edited = EditedFiles::new();
    for diff in diffs {
        let code_hunks = diff.hunks.iter().filter(|hunk| changes_code(hunk, diff));
        // Hunks count lines from zero and coverage from one, so this adds a line on either side.
        let near_lines = code_hunks.flat_map(|hunk| hunk.old.start..=hunk.old.end + 1);
        let file = EditedFile {
            diff,
            lines_near_changed_code: near_lines.collect(),
        };
        edited.insert(diff.old_path(), file);
    }
    edited
}

fn is_untouched(footprint: &Footprint, edited: &EditedFiles) -> bool {
    footprint.files.iter().all(|(path, executed)| {
        let Some(file) = edited.get(path.as_str()) else {
            return true;
        };
        // An edit anywhere in a file of tests, such as that of an annotation, may switch one off.
        if role_of(path) != Role::Code || file.diff.note.is_some() {
            return false;
        }
        let mut near_lines = file.lines_near_changed_code.iter();
        !near_lines.any(|line| executed.lines.contains(line))
    })
}

fn changes_code(hunk: &Hunk, diff: &FileDiff) -> bool {
    has_code(&diff.path, &diff.old.text, &hunk.old)
        || has_code(&diff.path, &diff.new.text, &hunk.new)
}

/// Whether any of these lines, counted from zero, holds more than a comment.
fn has_code(path: &str, text: &[u8], lines: &Range<u32>) -> bool {
    let code_lines = CodeLines::new(path, text, text.len());
    let mut start = 0;
    for (line, number) in text.lines_with_terminator().zip(0..lines.end) {
        let end = start + line.len();
        if lines.contains(&number) && code_lines.append_code(start..end, &mut Vec::new()) {
            return true;
        }
        start = end;
    }
    false
}

fn add_footprint(coverage: &mut Coverage, footprint: &Footprint, edited: &EditedFiles) {
    for (old_path, executed) in &footprint.files {
        let diff = edited.get(old_path.as_str()).map(|file| file.diff);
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
