//! Loads builds from a file or from the record, and finds in git what each of them built.

use std::collections::BTreeSet;
use std::path::Path;

use crate::ci::one_build_per_push;
use crate::domain::{Build, BuiltChange, Job, Result};
use crate::reports;
use crate::store::Record;
use crate::workspace::Workspace;
use crate::workspace::index::{Index, IndexEntry, Locking, ScoredStream};

/// A build is taken to cover all commits since the one built before, if that one lies no more than
/// this many commits back.
const LONGEST_GAP: u32 = 20;

/// One build for each push that the file lists, oldest first.
pub fn builds_in_file(path: &Path) -> Result<Vec<Build>> {
    let runs = reports::builds::read_without_repository(path)?.builds;
    Ok(one_build_per_push(runs))
}

/// One build for each push on record, oldest first. A build of a commit in HEAD's history knows its
/// change and the risk of that change.
pub fn builds_on_record(workspace: &Workspace, job: &Job) -> Result<Vec<Build>> {
    newest_on_record(workspace, u32::MAX, job)
}

/// Like [`builds_on_record`], but reads no more than the newest `run_limit` runs.
pub(super) fn newest_on_record(
    workspace: &Workspace,
    run_limit: u32,
    job: &Job,
) -> Result<Vec<Build>> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(Vec::new());
    };
    let builds = one_build_per_push(record.builds(run_limit)?);
    let names_commits = builds.iter().any(|build| build.commit.is_some());
    match workspace.repository.head {
        Some(head) if names_commits => Index::with(workspace, Locking::IfFree, job, |index| {
            with_changes(&builds, &index.stream_to(head)?)
        }),
        _ => Ok(builds),
    }
}

/// Copies the builds, and gives its change to each whose commit is in the stream.
fn with_changes(builds: &[Build], stream: &ScoredStream) -> Result<Vec<Build>> {
    let mut builds = builds.to_vec();
    let mut built_positions: BTreeSet<u32> = BTreeSet::new();
    for build in &mut builds {
        let Some(commit) = build.commit else {
            continue;
        };
        let Some(position) = stream.position(commit)? else {
            continue;
        };
        let within_gap = position.saturating_sub(LONGEST_GAP)..position;
        let first_position = match built_positions.range(within_gap).next_back() {
            Some(built_before) => built_before + 1,
            None => position,
        };
        let entries = stream.entries(first_position..position + 1)?;
        build.change = Some(combined_change(&entries));
        built_positions.insert(position);
    }
    Ok(builds)
}

/// Adds up the size and the risk of some commits. Those that have no score, such as merges, do not
/// count.
pub(super) fn combined_change(entries: &[IndexEntry]) -> BuiltChange {
    let mut change = BuiltChange::default();
    let mut chance_all_clean = 1.0;
    for entry in entries {
        let Some(assessment) = entry.assessment else {
            continue;
        };
        let features = &entry.commit.features;
        let code_lines = features.code_added + features.code_deleted;
        change.commits += 1.0;
        change.files += features.files;
        change.code_lines += code_lines;
        change.other_lines += (features.lines_added + features.lines_deleted - code_lines).max(0.0);
        chance_all_clean *= 1.0 - assessment.probability;
    }
    change.risk = Some(1.0 - chance_all_clean);
    change
}
