//! The past of each file, followed through renames and across branches.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::diff::{ContentKey, FileDiff};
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
        let needed =
            HABIT_MIN_TOGETHER.max((HABIT_MIN_SHARE * self.company.len() as f64).ceil() as usize);
        counts
            .into_iter()
            .filter(|(_, together)| *together >= needed)
            .collect()
    }
}

/// A changed file, matched with its past.
pub(super) struct Touched<'d> {
    pub diff: &'d FileDiff,
    pub id: FileId,
    /// One for each of the diff's sources.
    pub previous: Vec<Option<VersionId>>,
}

/// A version that a later one with the same content hides.
#[derive(Clone, Copy)]
struct Shadowed {
    version: VersionId,
    path_key: u64,
    since: u32,
}

pub(super) struct Files<'a> {
    past: Past<'a>,
    histories: Facts<FileHistory>,
    /// Every file that has had a path, oldest first. A rename leaves the old entry, because other
    /// branches may go on editing the file there.
    by_path: Facts<Vec<FileId>>,
    /// Not stored: no checkpoint lies between a merge and what it brings in.
    shadowed: Vec<Shadowed>,
    pub count: u32,
}

impl<'a> Files<'a> {
    pub fn new(past: Past<'a>, count: u32) -> Self {
        Self {
            past,
            histories: Facts::new(Topic::File),
            by_path: Facts::new(Topic::Path),
            shadowed: Vec::new(),
            count,
        }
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
        let previous = diff
            .sources
            .iter()
            .map(|source| {
                self.latest_version(
                    source.renamed_from.as_ref().unwrap_or(&diff.path),
                    source.content,
                )
            })
            .collect::<Result<Vec<_>>>()?;
        let old_path = diff
            .sources
            .first()
            .and_then(|source| source.renamed_from.as_ref())
            .unwrap_or(&diff.path);
        let latest_there = self
            .by_path
            .get(self.past, xxh3_64(old_path.as_bytes()))?
            .last()
            .copied();
        let id = match (previous.iter().flatten().next(), latest_there) {
            (Some(version), _) => version.file,
            // A file that is added where one still stands was added on two branches.
            (None, Some(id))
                if !diff.sources.is_empty() || self.get(id)?.path.as_ref() == Some(&diff.path) =>
            {
                id
            }
            (None, _) => {
                self.count += 1;
                self.count
            }
        };
        Ok(Touched { diff, id, previous })
    }

    /// Versions are found by content, so a branch needs no state of its own however long ago it forked.
    fn latest_version(&mut self, path: &str, content: ContentKey) -> Result<Option<VersionId>> {
        for &file in self
            .by_path
            .get(self.past, xxh3_64(path.as_bytes()))?
            .iter()
            .rev()
        {
            let versions = &self.histories.get(self.past, file.into())?.versions;
            if let Some(index) = versions
                .iter()
                .rposition(|version| version.content == content)
            {
                return Ok(Some(VersionId {
                    file,
                    index: index as u32,
                }));
            }
        }
        Ok(None)
    }

    pub fn add_version(
        &mut self,
        Touched { diff, id, previous }: &Touched,
        writer: Writer,
        position: u32,
    ) -> Result<()> {
        let path_key = xxh3_64(diff.path.as_bytes());
        if let (Some(content), Role::Code) = (diff.content, diff.role) {
            if let Some(version) = self.latest_version(&diff.path, content)? {
                self.shadowed.push(Shadowed {
                    version,
                    path_key,
                    since: position,
                });
            }
            let parents = previous
                .iter()
                .zip(&diff.sources)
                .map(|(version, source)| (*version, source.hunks.clone()));
            self.edit(*id)?.versions.push(Version {
                content,
                writer,
                position,
                parents: parents.collect(),
            });
        }
        self.edit(*id)?.path = diff.content.map(|_| diff.path.clone());
        self.place(*id, path_key)
    }

    /// Where the commits in `merged` repeated what the first parent has (a cherry-pick, a second
    /// import), the first parent's version counts from here on, as it does for `git blame`.
    pub fn prefer_first_parent(&mut self, merged: Range<u32>) -> Result<()> {
        for index in self
            .shadowed
            .partition_point(|shadowed| shadowed.since < merged.start)
            ..self.shadowed.len()
        {
            let Shadowed {
                version, path_key, ..
            } = self.shadowed[index];
            let versions = &self.get(version.file)?.versions;
            if versions.partition_point(|version| version.position < merged.start)
                == version.index as usize + 1
            {
                let (content, parents) = (
                    versions[version.index as usize].content,
                    vec![(Some(version), Vec::new())],
                );
                self.edit(version.file)?.versions.push(Version {
                    content,
                    writer: Writer::Unknown,
                    position: merged.end,
                    parents,
                });
                self.place(version.file, path_key)?;
            }
        }
        Ok(())
    }

    fn place(&mut self, id: FileId, path_key: u64) -> Result<()> {
        if self.by_path.get(self.past, path_key)?.last() != Some(&id) {
            let files = self.by_path.edit(self.past, path_key)?;
            files.retain(|file| *file != id);
            files.push(id);
        }
        Ok(())
    }
}
