//! The past of each file, followed through renames and across branches.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::diff::{FileDiff, Source};
use super::facts::{Facts, Past, Topic};
use super::origins::{Version, VersionId, Writer};
use crate::domain::{Result, Role};

pub(super) type FileId = u32;

/// How many recent changes of a file say which files go with it.
const HABIT_CHANGES: usize = 10;
const HABIT_MIN_TOGETHER: usize = 5;
const HABIT_MIN_SHARE: f64 = 0.9;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FileHistory {
    /// `None` once deleted.
    pub path: Option<String>,
    pub versions: Vec<Version>,
    /// The positions of the commits that changed it.
    pub changes: Vec<u32>,
    pub authors: Vec<u64>,
    pub last_changed: i64,
    pub fixed_at: Vec<i64>,
    /// The files of each of its latest small commits.
    pub company: VecDeque<Vec<FileId>>,
}

impl FileHistory {
    pub fn remember_company(&mut self, files: &[FileId]) {
        if self.company.len() == HABIT_CHANGES {
            self.company.pop_front();
        }
        self.company.push_back(files.to_vec());
    }

    /// The files that nearly always changed with this one, and how often.
    pub fn habitual_company(&self) -> Vec<(FileId, usize)> {
        let mut counts = BTreeMap::new();
        for &file in self.company.iter().flatten() {
            *counts.entry(file).or_insert(0) += 1;
        }
        let needed = HABIT_MIN_TOGETHER.max((HABIT_MIN_SHARE * self.company.len() as f64).ceil() as usize);
        counts.into_iter().filter(|(_, together)| *together >= needed).collect()
    }
}

/// A changed file, matched with its past.
pub(super) struct Touched<'d> {
    pub diff: &'d FileDiff,
    pub id: FileId,
    /// One for each of the diff's sources.
    pub previous: Vec<Option<VersionId>>,
}

pub(super) struct Files<'a> {
    past: Past<'a>,
    histories: Facts<FileHistory>,
    /// Every file that has had a path, oldest first. A rename leaves the old entry, because other
    /// branches may go on editing the file there.
    by_path: Facts<Vec<FileId>>,
    pub count: u32,
}

impl<'a> Files<'a> {
    pub fn new(past: Past<'a>, count: u32) -> Self {
        Self { past, histories: Facts::new(Topic::File), by_path: Facts::new(Topic::Path), count }
    }

    pub fn get(&mut self, id: FileId) -> Result<&FileHistory> {
        self.histories.get(self.past, id.into())
    }

    pub fn edit(&mut self, id: FileId) -> Result<&mut FileHistory> {
        self.histories.edit(self.past, id.into())
    }

    pub fn save(&mut self, length: u32) -> Result<()> {
        self.histories.save(self.past.cache, length)?;
        self.by_path.save(self.past.cache, length)
    }

    pub fn identify<'d>(&mut self, diff: &'d FileDiff) -> Result<Touched<'d>> {
        let previous = diff.sources.iter().map(|source| self.version_of(diff, source)).collect::<Result<Vec<_>>>()?;
        let old_path = diff.sources.first().and_then(|source| source.renamed_from.as_ref()).unwrap_or(&diff.path);
        let latest_there = self.by_path.get(self.past, xxh3_64(old_path.as_bytes()))?.last().copied();
        let id = match (previous.iter().flatten().next(), latest_there) {
            (Some(version), _) => version.file,
            // A file that is added where one still stands was added on two branches.
            (None, Some(id)) if !diff.sources.is_empty() || self.get(id)?.path.as_ref() == Some(&diff.path) => id,
            (None, _) => {
                self.count += 1;
                self.count
            }
        };
        Ok(Touched { diff, id, previous })
    }

    /// Versions are found by content, so a branch needs no state of its own however long ago it forked.
    fn version_of(&mut self, diff: &FileDiff, source: &Source) -> Result<Option<VersionId>> {
        let path = source.renamed_from.as_ref().unwrap_or(&diff.path);
        for &file in self.by_path.get(self.past, xxh3_64(path.as_bytes()))?.iter().rev() {
            let versions = &self.histories.get(self.past, file.into())?.versions;
            if let Some(index) = versions.iter().rposition(|version| version.content == source.content) {
                return Ok(Some(VersionId { file, index: index as u32 }));
            }
        }
        Ok(None)
    }

    pub fn add_version(&mut self, Touched { diff, id, previous }: &Touched, writer: Writer) -> Result<()> {
        let path_key = xxh3_64(diff.path.as_bytes());
        if self.by_path.get(self.past, path_key)?.last() != Some(id) {
            let files = self.by_path.edit(self.past, path_key)?;
            files.retain(|file| file != id);
            files.push(*id);
        }
        let history = self.edit(*id)?;
        history.path = diff.content.map(|_| diff.path.clone());
        // A second root, or a branch, that adds what the file already was did not write those lines.
        let is_copy =
            diff.sources.is_empty() && history.versions.iter().any(|known| Some(known.content) == diff.content);
        if let (Some(content), Role::Code, false) = (diff.content, diff.role, is_copy) {
            let parents = previous.iter().zip(&diff.sources).map(|(version, source)| (*version, source.hunks.clone()));
            history.versions.push(Version { content, writer, parents: parents.collect() });
        }
        Ok(())
    }
}
