//! Mines commits in stream order. Each is measured against those before it, and then remembered
//! for those after it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::authors::{Experience, author_key};
use super::checkpointed_map::{CacheAtCheckpoint, CheckpointedMap, MapName};
use super::clock::StreamClock;
use super::commit_diff::CommitDiff;
use super::features::Features;
use super::file_histories::{FileHistories, IdentifiedFile};
use super::fixes::{self, FixMessage, MAX_FILES_IN_FOCUSED_FIX};
use super::measure::CommitEdits;
use super::mined_commit::{CommitKind, MinedCommit};
use super::rules::MiningRules;
use super::versions::NewLineOrigin;
use super::{blame, missing_files};
use crate::domain::{ObjectId, Result, Role};
use crate::git::Commit;
use crate::languages;
use crate::store::Cache;

/// A fix that deletes more lines than this is a clean-up, and those lines say little.
const MAX_DELETED_LINES_IN_FOCUSED_FIX: f32 = 2000.0;
const MAX_CODE_ADDED_BY_UNANNOUNCED_FIX: f32 = 50.0;
/// A commit is an import if it adds more files than this, and they make up this share of its files.
const IMPORT_NEW_FILES: usize = 50;
const IMPORT_NEW_FILES_PERCENT: usize = 90;

/// What a checkpoint holds of the miner. The histories of files and authors are stored apart.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct MinerState {
    pub stream_length: u32,
    pub clock: StreamClock,
    file_count: u32,
}

/// A file that still exists, under its present path, with the number of fixes to its code.
#[derive(Debug, Clone)]
pub struct FixedFile {
    pub path: String,
    pub fixes: usize,
}

/// Holds all that is known of files and authors at the end of a stream, and extends that stream.
pub struct Miner<'a> {
    rules: &'a MiningRules,
    base: CacheAtCheckpoint<'a>,
    stream_length: u32,
    clock: StreamClock,
    histories: FileHistories<'a>,
    authors: CheckpointedMap<'a, Experience>,
    /// The positions of the commits mined since `base`, for messages that name one of them.
    new_positions: BTreeMap<ObjectId, u32>,
}

impl<'a> Miner<'a> {
    pub fn resume(cache: &'a Cache, state: MinerState, rules: &'a MiningRules) -> Self {
        let base = CacheAtCheckpoint {
            cache,
            stream_length: state.stream_length,
        };
        Self {
            rules,
            base,
            stream_length: state.stream_length,
            clock: state.clock,
            histories: FileHistories::resume(base, state.file_count),
            authors: CheckpointedMap::new(MapName::Authors, base),
            new_positions: BTreeMap::new(),
        }
    }

    pub fn state(&self) -> MinerState {
        MinerState {
            stream_length: self.stream_length,
            clock: self.clock,
            file_count: self.histories.file_count(),
        }
    }

    /// Stores the histories of the files and authors that changed since the last save.
    pub fn save_histories(&mut self) -> Result<()> {
        self.histories.save(self.stream_length)?;
        self.authors.save(self.stream_length)
    }

    /// Files with equal numbers of fixes come in the order of their paths.
    pub fn most_fixed_files(&mut self) -> Result<Vec<FixedFile>> {
        let mut fixed_files = Vec::new();
        for id in 1..=self.histories.file_count() {
            let history = self.histories.get(id)?;
            if let Some(path) = &history.path
                && !history.fixed_at.is_empty()
            {
                fixed_files.push(FixedFile {
                    path: path.clone(),
                    fixes: history.fixed_at.len(),
                });
            }
        }
        fixed_files.sort_by(|a, b| b.fixes.cmp(&a.fixes).then_with(|| a.path.cmp(&b.path)));
        Ok(fixed_files)
    }

    /// Mines the next commit of the stream. For a merge, `merged_commits` says how many of the
    /// commits just before it the merge brings in.
    pub fn mine(&mut self, diff: &CommitDiff, merged_commits: u32) -> Result<MinedCommit> {
        let commit = &diff.commit;
        let position = self.stream_length;
        self.histories
            .prefer_first_parent(position - merged_commits..position)?;
        let mut files = Vec::new();
        for file in &diff.files {
            if !self.rules.ignores(&file.path) {
                files.push(self.histories.identify(file)?);
            }
        }

        let stream_time = self.clock.advance(commit.committed_at);
        let mut mined = unmeasured_commit(diff, &files, stream_time);
        let origin = match mined.kind {
            CommitKind::Merge | CommitKind::ShallowEdge => NewLineOrigin::Unknown,
            CommitKind::Ordinary | CommitKind::Import => {
                self.measure_and_remember(commit, &files, &mut mined)?;
                if self.rules.is_reformat(commit.id) {
                    NewLineOrigin::Reformat
                } else {
                    NewLineOrigin::Commit(position)
                }
            }
        };
        for file in &files {
            self.histories.record_change(file, origin, position)?;
        }
        self.new_positions.insert(commit.id.0, position);
        self.stream_length += 1;
        Ok(mined)
    }

    fn measure_and_remember(
        &mut self,
        commit: &Commit,
        files: &[IdentifiedFile],
        mined: &mut MinedCommit,
    ) -> Result<()> {
        let fix = fixes::recognize(&commit.message, self.rules.fix_pattern.as_ref());
        let edits = CommitEdits {
            files,
            author: author_key(&self.rules.mailmap.resolve(&commit.author)),
            authored_at: commit.authored_at,
            position: self.stream_length,
            is_fix: fix.is_some(),
        };
        let experience = self.authors.get(edits.author)?;
        let measurements = edits.measure(&mut self.histories, experience)?;
        mined.features = measurements.features;
        mined.riskiest_file = measurements.riskiest_file;
        mined.missing_files = missing_files::find(files, &mut self.histories)?;

        let is_focused = files.len() <= MAX_FILES_IN_FOCUSED_FIX
            && mined.features.lines_deleted <= MAX_DELETED_LINES_IN_FOCUSED_FIX;
        if is_focused && mined.features.changes_code() && !self.rules.is_reformat(commit.id) {
            if let Some(fix) = fix {
                mined.indicted_positions = Vec::from_iter(self.indicted_by(&fix, files)?);
                self.remember_fix(&edits)?;
            } else if is_shaped_like_a_fix(files, &mined.features)
                && fixes::may_mend_an_issue(&commit.message)
            {
                // This is too unsure to count among a file's fixes, and only gives labels.
                let indicted = self.indicted_by(&FixMessage::default(), files)?;
                mined.indicted_positions = Vec::from_iter(indicted);
            }
        }
        self.remember_edits(&edits)
    }

    /// A fix indicts the commits that its message names, since its author knows best. Failing
    /// that, it indicts those that wrote the code which it deletes.
    fn indicted_by(&mut self, fix: &FixMessage, files: &[IdentifiedFile]) -> Result<BTreeSet<u32>> {
        let mut positions = BTreeSet::new();
        for abbreviation in &fix.named_commits {
            if let Some(position) = self.position_of(abbreviation)? {
                positions.insert(position);
            }
        }
        if !positions.is_empty() {
            return Ok(positions);
        }
        for file in files {
            if let Some(&Some(version)) = file.parent_version_ids.first() {
                let lines = file.mined.deleted_code.iter().cloned().flatten().collect();
                blame::add_writers(&mut self.histories, version, lines, &mut positions)?;
            }
        }
        Ok(positions)
    }

    /// The position of the commit whose id starts with `abbreviation`, if there is exactly one.
    fn position_of(&self, abbreviation: &str) -> Result<Option<u32>> {
        let Some(lowest) = padded_id(abbreviation, "0", self.rules.id_digits) else {
            return Ok(None);
        };
        let Some(highest) = padded_id(abbreviation, "f", self.rules.id_digits) else {
            return Ok(None);
        };
        let cache = self.base.cache;
        let mut positions = cache.positions_between(lowest, highest, self.base.stream_length)?;
        for (_, &position) in self.new_positions.range(lowest..=highest) {
            positions.push(position);
        }
        match positions[..] {
            [position] => Ok(Some(position)),
            _ => Ok(None),
        }
    }

    fn remember_fix(&mut self, edits: &CommitEdits) -> Result<()> {
        for file in edits.files {
            if file.mined.lines.changes_code() {
                let history = self.histories.edit(file.id)?;
                history.fixed_at.push(edits.authored_at);
            }
        }
        Ok(())
    }

    fn remember_edits(&mut self, edits: &CommitEdits) -> Result<()> {
        for file in edits.files {
            let history = self.histories.edit(file.id)?;
            history.changed_at_positions.push(edits.position);
            history.last_changed_at = edits.authored_at;
            if !history.authors.contains(&edits.author) {
                history.authors.push(edits.author);
            }
        }
        missing_files::remember_co_change(edits.files, &mut self.histories)?;
        let experience = self.authors.edit(edits.author)?;
        experience.add_commit(edits.authored_at, edits.subsystems());
        Ok(())
    }
}

/// All that can be said of a commit without the histories of its files and its author.
fn unmeasured_commit(diff: &CommitDiff, files: &[IdentifiedFile], stream_time: i64) -> MinedCommit {
    let commit = &diff.commit;
    let landed_at = if StreamClock::is_far_in_the_future(commit.committed_at) {
        stream_time
    } else {
        stream_time.max(commit.committed_at)
    };
    MinedCommit {
        id: commit.id,
        patch: diff.patch,
        kind: kind_of(commit, files),
        subject: commit.subject(),
        authored_at: commit.authored_at,
        committed_at: commit.committed_at.min(stream_time),
        stream_time,
        landed_at,
        features: Features::default(),
        changes_known_language: files.iter().any(|file| {
            matches!(file.mined.role, Role::Code | Role::Test)
                && languages::of_path(&file.mined.path).is_some()
        }),
        riskiest_file: None,
        missing_files: Vec::new(),
        indicted_positions: Vec::new(),
    }
}

/// A fix mostly comes with a test, and with little new code and no new file of it.
fn is_shaped_like_a_fix(files: &[IdentifiedFile], features: &Features) -> bool {
    let mut files = files.iter().map(|file| file.mined);
    features.code_added <= MAX_CODE_ADDED_BY_UNANNOUNCED_FIX
        && !files
            .clone()
            .any(|file| file.role == Role::Code && file.is_new())
        && files.any(|file| file.role == Role::Test && file.lines.added > 0)
}

fn kind_of(commit: &Commit, files: &[IdentifiedFile]) -> CommitKind {
    match commit.parents.len() {
        0 if commit.at_shallow_edge => CommitKind::ShallowEdge,
        0 => CommitKind::Import,
        1 if is_mostly_many_new_files(files) => CommitKind::Import,
        1 => CommitKind::Ordinary,
        _ => CommitKind::Merge,
    }
}

fn is_mostly_many_new_files(files: &[IdentifiedFile]) -> bool {
    let new_files = files.iter().filter(|file| file.mined.is_new()).count();
    new_files > IMPORT_NEW_FILES && new_files * 100 >= files.len() * IMPORT_NEW_FILES_PERCENT
}

/// Fills an abbreviation out to a whole id. Returns `None` if it is longer than an id.
fn padded_id(abbreviation: &str, filler: &str, id_digits: usize) -> Option<ObjectId> {
    let padding = filler.repeat(id_digits.checked_sub(abbreviation.len())?);
    ObjectId::from_hex(format!("{abbreviation}{padding}").as_bytes()).ok()
}
