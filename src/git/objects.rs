//! Reads commits, trees and blobs from the object database.

use std::path::PathBuf;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use gix_object::{
    CommitRef, CommitRefIter, Data, Exists, Find, FindHeader, Header, Kind, TagRefIter, TreeRefIter,
};
use gix_pack::cache::lru::MemoryCappedHashmap;

use super::commit::{Commit, Person};
use super::object_store::ObjectStore;
use crate::domain::{CommitId, Context, ObjectId, Result};

/// Larger files are treated as data and not compared.
pub const MAX_TEXT_BYTES: usize = 2 << 20;
/// Git looks this far for a NUL when it decides whether a file is binary.
const BINARY_PROBE_BYTES: usize = 8000;
/// Versions of a file are stored as deltas of each other, so each reader keeps the recent ones.
const DELTA_CACHE_BYTES: usize = 32 << 20;
pub(super) const UNREADABLE: &str = "cannot read the repository's objects";

/// A reader of the objects in an [`ObjectStore`], for one thread.
pub struct Objects {
    store: ObjectStore,
    pub(super) database: LayeredDatabase,
    buffer: Vec<u8>,
}

/// The repository's object database, with our own layers over it.
pub(super) struct LayeredDatabase {
    repository: gix_odb::Handle,
    layers: Vec<gix_odb::Handle>,
}

impl LayeredDatabase {
    /// The layer that has the object, or else the repository's own database.
    fn holder_of(&self, id: &gix_hash::oid) -> &gix_odb::Handle {
        let layer = self.layers.iter().find(|layer| layer.exists(id));
        layer.unwrap_or(&self.repository)
    }
}

impl FindHeader for LayeredDatabase {
    fn try_header(&self, id: &gix_hash::oid) -> gix_error::Result<Option<Header>> {
        self.holder_of(id).try_header(id)
    }
}

impl Find for LayeredDatabase {
    fn try_find<'a>(
        &self,
        id: &gix_hash::oid,
        buffer: &'a mut Vec<u8>,
    ) -> gix_error::Result<Option<Data<'a>>> {
        self.holder_of(id).try_find(id, buffer)
    }
}

/// The content of a file, if it has lines to compare.
pub enum FileContent {
    Text(Vec<u8>),
    Binary,
    /// The file is text larger than [`MAX_TEXT_BYTES`], or a partial clone left it out for its size.
    Oversized,
}

impl ObjectStore {
    pub fn open(&self) -> Result<Objects> {
        let open_folder =
            |folder: &PathBuf| gix_odb::at(folder, self.hash_kind).or_environment(UNREADABLE);
        let layers = self.layers.iter().map(open_folder).collect::<Result<_>>()?;
        let repository = match self.opened.get() {
            Some(opened) => opened.to_cache(),
            None => open_folder(&self.folder)?,
        };
        self.opened.get_or_init(|| repository.store());
        let repository =
            repository.with_pack_cache(|| Box::new(MemoryCappedHashmap::new(DELTA_CACHE_BYTES)));
        Ok(Objects {
            store: self.clone(),
            database: LayeredDatabase { repository, layers },
            buffer: Vec::new(),
        })
    }
}

impl Objects {
    pub fn store(&self) -> &ObjectStore {
        &self.store
    }

    /// Follows tags to a commit. Returns `None` if the object is absent or leads to something else.
    pub fn peel_to_commit(&mut self, mut id: ObjectId) -> Result<Option<CommitId>> {
        let hash_kind = self.store.hash_kind;
        if id.kind() != hash_kind {
            return Ok(None);
        }
        loop {
            let found = self.database.try_find(&id, &mut self.buffer);
            let Some(object) = found.or_environment(UNREADABLE)? else {
                return Ok(None);
            };
            match object.kind {
                Kind::Commit => return Ok(Some(CommitId(id))),
                Kind::Tree | Kind::Blob => return Ok(None),
                Kind::Tag => {
                    let tag = TagRefIter::from_bytes(object.data, hash_kind);
                    id = tag.target_id().or_environment(UNREADABLE)?;
                }
            }
        }
    }

    /// The parents of a commit, without decoding the rest. One at a shallow edge has none.
    pub fn parents(&self, id: CommitId) -> Result<Vec<CommitId>> {
        if self.store.is_shallow_edge(id) {
            return Ok(Vec::new());
        }
        let mut buffer = Vec::new();
        let bytes = self.read(id.0, &mut buffer)?;
        let commit = CommitRefIter::from_bytes(bytes, self.store.hash_kind);
        Ok(commit.parent_ids().map(CommitId).collect())
    }

    pub fn tree_of(&self, id: CommitId) -> Result<ObjectId> {
        let mut buffer = Vec::new();
        let bytes = self.read(id.0, &mut buffer)?;
        CommitRefIter::from_bytes(bytes, self.store.hash_kind)
            .tree_id()
            .or_environment(format_args!("commit {id} is malformed"))
    }

    pub fn commit(&self, id: CommitId) -> Result<Commit> {
        let mut buffer = Vec::new();
        let bytes = self.read(id.0, &mut buffer)?;
        let commit = CommitRef::from_bytes(bytes, self.store.hash_kind)
            .or_environment(format_args!("commit {id} is malformed"))?;
        let declared_encoding = commit.encoding.and_then(|label| Encoding::for_label(label));
        let encoding = declared_encoding.unwrap_or(UTF_8);
        let at_shallow_edge = self.store.is_shallow_edge(id) && !commit.parents.is_empty();
        let parents = if at_shallow_edge {
            Vec::new()
        } else {
            commit.parents().map(CommitId).collect()
        };
        // Old imports have signatures that do not parse, and git accepts them.
        let author = commit.author().unwrap_or_default();
        let committer = commit.committer().unwrap_or_default();
        Ok(Commit {
            id,
            tree: commit.tree(),
            parents,
            at_shallow_edge,
            author: Person {
                name: decode(author.name.trim(), encoding),
                email: decode(author.email.trim(), encoding),
            },
            authored_at: author.seconds(),
            committed_at: committer.seconds(),
            message: decode(commit.message, encoding),
        })
    }

    /// The bytes of a file, whatever they are.
    pub fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        let mut buffer = Vec::new();
        let length = self.read(id, &mut buffer)?.len();
        buffer.truncate(length);
        Ok(buffer)
    }

    /// The size of an object in bytes, found without reading it. A file that the clone left out for
    /// its size counts as larger than any.
    pub(super) fn size(&self, id: ObjectId) -> Result<u64> {
        match self.database.try_header(&id).or_environment(UNREADABLE)? {
            Some(header) => Ok(header.size),
            None if self.store.lacks_only_large_files() => Ok(u64::MAX),
            None => Err(self.store.missing_object_error(id)),
        }
    }

    pub fn content(&self, id: ObjectId) -> Result<FileContent> {
        let bytes = match self.blob(id) {
            Err(_) if self.size(id)? > MAX_TEXT_BYTES as u64 => return Ok(FileContent::Oversized),
            bytes => bytes?,
        };
        let start = &bytes[..bytes.len().min(BINARY_PROBE_BYTES)];
        if memchr::memchr(0, start).is_some() {
            return Ok(FileContent::Binary);
        }
        if bytes.len() > MAX_TEXT_BYTES {
            return Ok(FileContent::Oversized);
        }
        Ok(FileContent::Text(bytes))
    }

    /// The bytes of the regular file at `path` in a commit, if there is one.
    pub fn file_at(&self, commit: CommitId, path: &str) -> Result<Option<Vec<u8>>> {
        self.file_in(self.tree_of(commit)?, path)
    }

    /// The bytes of the regular file at `path` in a tree, if there is one.
    pub fn file_in(&self, tree: ObjectId, path: &str) -> Result<Option<Vec<u8>>> {
        let mut root_buffer = Vec::new();
        let mut subtree_buffer = Vec::new();
        let entry = self
            .tree_entries(tree, &mut root_buffer)?
            .lookup_entry_by_path(&self.database, &mut subtree_buffer, path)
            .or_environment(UNREADABLE)?;
        match entry {
            Some(entry) if entry.mode.is_blob() => Ok(Some(self.blob(entry.oid)?)),
            _ => Ok(None),
        }
    }

    pub(super) fn tree_entries<'a>(
        &self,
        tree: ObjectId,
        buffer: &'a mut Vec<u8>,
    ) -> Result<TreeRefIter<'a>> {
        let bytes = self.read(tree, buffer)?;
        Ok(TreeRefIter::from_bytes(bytes, self.store.hash_kind))
    }

    /// The bytes of an object, which lie at the start of `buffer`.
    fn read<'a>(&self, id: ObjectId, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        // Git knows the empty tree without storing it.
        if id == self.store.empty_tree() {
            return Ok(&[]);
        }
        let found = self.database.try_find(&id, buffer);
        match found.or_environment(UNREADABLE)? {
            Some(object) => Ok(object.data),
            None => Err(self.store.missing_object_error(id)),
        }
    }
}

fn decode(bytes: &[u8], encoding: &'static Encoding) -> String {
    let (text, _, _) = encoding.decode(bytes);
    text.into_owned()
}
