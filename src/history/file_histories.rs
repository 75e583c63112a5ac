//! Keeps the history of each file, followed through renames and across branches.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::authors::AuthorKey;
use super::checkpointed_map::{CacheAtCheckpoint, CheckpointedMap, MapName};
use super::mined_file::{ContentKey, MinedFile};
use super::versions::{FileId, NewLineOrigin, ParentLink, Version, VersionId};
use crate::domain::{Result, Role};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FileHistory {
    /// The file's present path, or `None` once it is deleted.
    pub path: Option<String>,
    /// Its versions in stream order. Only production code has them.
    pub versions: Vec<Version>,
    /// The stream positions of the commits that changed it.
    pub changed_at_positions: Vec<u32>,
    pub authors: Vec<AuthorKey>,
    /// The author date of its latest change.
    pub last_changed_at: i64,
    /// The author dates of the fixes to its code.
    pub fixed_at: Vec<i64>,
    /// For each of its latest small commits, all the files of that commit.
    pub co_changed_files: VecDeque<Vec<FileId>>,
}

/// A file that a commit changes, matched with its history.
pub(super) struct IdentifiedFile<'a> {
    pub mined: &'a MinedFile,
    pub id: FileId,
    /// For each of the file's parent versions, the recorded version that it is, if any.
    pub parent_version_ids: Vec<Option<VersionId>>,
}

/// A version that is no longer found by its content, because a later one has the same content.
#[derive(Clone, Copy)]
struct HiddenVersion {
    version: VersionId,
    path_key: u64,
    /// The stream position of the commit whose version hides it.
    hidden_at: u32,
}

pub(super) struct FileHistories<'a> {
    by_id: CheckpointedMap<'a, FileHistory>,
    /// For each path, every file that has had it, oldest first. A rename leaves the old entry in
    /// place, because other branches may go on editing the file there.
    ids_by_path: CheckpointedMap<'a, Vec<FileId>>,
    /// These need not be stored, since no checkpoint lies between a merge and what it brings in.
    hidden_versions: Vec<HiddenVersion>,
    file_count: u32,
}

impl<'a> FileHistories<'a> {
    pub fn resume(base: CacheAtCheckpoint<'a>, file_count: u32) -> Self {
        Self {
            by_id: CheckpointedMap::new(MapName::FileHistories, base),
            ids_by_path: CheckpointedMap::new(MapName::FilesByPath, base),
            hidden_versions: Vec::new(),
            file_count,
        }
    }

    /// How many files there have been, which is also the highest id.
    pub fn file_count(&self) -> u32 {
        self.file_count
    }

    pub fn get(&mut self, id: FileId) -> Result<&FileHistory> {
        self.by_id.get(id.into())
    }

    pub fn edit(&mut self, id: FileId) -> Result<&mut FileHistory> {
        self.by_id.edit(id.into())
    }

    pub fn save(&mut self, stream_length: u32) -> Result<()> {
        self.by_id.save(stream_length)?;
        self.ids_by_path.save(stream_length)
    }

    /// Finds which known file a changed one is, or gives it a new id.
    pub fn identify<'f>(&mut self, mined: &'f MinedFile) -> Result<IdentifiedFile<'f>> {
        let mut parent_version_ids = Vec::with_capacity(mined.parent_versions.len());
        for parent in &mined.parent_versions {
            let old_path = parent.renamed_from.as_ref().unwrap_or(&mined.path);
            parent_version_ids.push(self.latest_version(old_path, parent.content)?);
        }
        let known_id = match parent_version_ids.iter().flatten().next() {
            Some(version) => Some(version.file),
            None => self.identify_by_path(mined)?,
        };
        let id = known_id.unwrap_or_else(|| self.new_id());
        Ok(IdentifiedFile {
            mined,
            id,
            parent_version_ids,
        })
    }

    fn identify_by_path(&mut self, mined: &MinedFile) -> Result<Option<FileId>> {
        let first_parent = mined.parent_versions.first();
        let renamed_from = first_parent.and_then(|parent| parent.renamed_from.as_ref());
        let old_path = renamed_from.unwrap_or(&mined.path);
        let Some(&id) = self.ids_by_path.get(path_key(old_path))?.last() else {
            return Ok(None);
        };
        // A file that is added where one still stands was added on two branches.
        if !mined.is_new() || self.get(id)?.path.as_ref() == Some(&mined.path) {
            return Ok(Some(id));
        }
        Ok(None)
    }

    fn new_id(&mut self) -> FileId {
        self.file_count += 1;
        self.file_count
    }

    /// Versions are found by their content, so a branch needs no state of its own, however long
    /// ago it forked.
    fn latest_version(&mut self, path: &str, content: ContentKey) -> Result<Option<VersionId>> {
        for &file in self.ids_by_path.get(path_key(path))?.iter().rev() {
            let versions = &self.by_id.get(file.into())?.versions;
            let has_content = |version: &Version| version.content == content;
            if let Some(index) = versions.iter().rposition(has_content) {
                let index = index as u32;
                return Ok(Some(VersionId { file, index }));
            }
        }
        Ok(None)
    }

    /// Records the file's path after the commit at `position`, and for code its new version too.
    pub fn record_change(
        &mut self,
        file: &IdentifiedFile,
        origin: NewLineOrigin,
        position: u32,
    ) -> Result<()> {
        let mined = file.mined;
        let path_key = path_key(&mined.path);
        if mined.role == Role::Code
            && let Some(content) = mined.content
        {
            if let Some(version) = self.latest_version(&mined.path, content)? {
                self.hidden_versions.push(HiddenVersion {
                    version,
                    path_key,
                    hidden_at: position,
                });
            }
            self.edit(file.id)?.versions.push(Version {
                content,
                origin,
                position,
                parents: parent_links(file),
            });
        }
        self.edit(file.id)?.path = mined.content.map(|_| mined.path.clone());
        self.make_latest_at_path(file.id, path_key)
    }

    /// Call this before a merge, with the positions of the commits that it brings in. Where those
    /// repeated what the first parent has, as a cherry-pick or a second import does, the first
    /// parent's version counts from here on. `git blame` does the same.
    pub fn prefer_first_parent(&mut self, merged: Range<u32>) -> Result<()> {
        let first_hidden_by_merge = self
            .hidden_versions
            .partition_point(|hidden| hidden.hidden_at < merged.start);
        for index in first_hidden_by_merge..self.hidden_versions.len() {
            let hidden = self.hidden_versions[index];
            let versions = &self.get(hidden.version.file)?.versions;
            let before_merged = versions.partition_point(|version| version.position < merged.start);
            let is_first_parents_version = hidden.version.index as usize + 1 == before_merged;
            if is_first_parents_version {
                self.restore(hidden, merged.end)?;
            }
        }
        Ok(())
    }

    /// Adds an unchanged copy of the hidden version, which is then the one found by its content.
    fn restore(&mut self, hidden: HiddenVersion, position: u32) -> Result<()> {
        let versions = &mut self.edit(hidden.version.file)?.versions;
        versions.push(Version {
            content: versions[hidden.version.index as usize].content,
            origin: NewLineOrigin::Unknown,
            position,
            parents: vec![ParentLink {
                version: Some(hidden.version),
                hunks: Vec::new(),
                restyled_lines: Vec::new(),
            }],
        });
        self.make_latest_at_path(hidden.version.file, hidden.path_key)
    }

    fn make_latest_at_path(&mut self, id: FileId, path_key: u64) -> Result<()> {
        if self.ids_by_path.get(path_key)?.last() != Some(&id) {
            let ids = self.ids_by_path.edit(path_key)?;
            ids.retain(|&other| other != id);
            ids.push(id);
        }
        Ok(())
    }
}

fn path_key(path: &str) -> u64 {
    xxh3_64(path.as_bytes())
}

fn parent_links(file: &IdentifiedFile) -> Vec<ParentLink> {
    file.parent_version_ids
        .iter()
        .zip(&file.mined.parent_versions)
        .map(|(&version, parent)| ParentLink {
            version,
            hunks: parent.hunks.clone(),
            restyled_lines: parent.restyled_lines.clone(),
        })
        .collect()
}
