//! Reading commits, trees and blobs from the object database.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use gix_object::{CommitRef, CommitRefIter, Data, Exists, Find, Kind, TagRefIter, TreeRefIter};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::domain::{CommitId, Context, Error, ObjectId, Result};

/// Larger files are treated as data and not compared.
pub const MAX_TEXT_BYTES: usize = 2 << 20;
/// Git looks this far for a NUL when it decides that a file is binary.
const BINARY_PROBE_BYTES: usize = 8000;
/// Per reader. Versions of a file are deltas of each other, so recent ones are worth keeping.
const DELTA_CACHE_BYTES: usize = 32 << 20;
const UNREADABLE: &str = "cannot read the repository's objects";

/// Where the objects are. Cheap to clone and to send to a thread, which opens its own reader.
#[derive(Clone)]
pub struct ObjectStore {
    pub(super) folder: PathBuf,
    /// Folders of our own, with the objects of uncommitted work.
    pub(super) layers: Vec<PathBuf>,
    /// A layer that lasts as long as anyone can read it.
    pub(super) temporary: Option<Arc<crate::process::WorkFolder>>,
    pub(super) is_ignored_file: fn(&str) -> bool,
    hash: gix_hash::Kind,
    shallow: Arc<FxHashSet<CommitId>>,
}

pub struct Objects {
    store: ObjectStore,
    pub(super) database: Database,
    buffer: Vec<u8>,
}

pub(super) struct Database {
    own: gix_odb::Handle,
    layers: Vec<gix_odb::Handle>,
}

impl Find for Database {
    fn try_find<'a>(
        &self,
        id: &gix_hash::oid,
        buffer: &'a mut Vec<u8>,
    ) -> gix_error::Result<Option<Data<'a>>> {
        self.layers
            .iter()
            .find(|layer| layer.exists(id))
            .unwrap_or(&self.own)
            .try_find(id, buffer)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    pub email: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Commit {
    pub id: CommitId,
    pub tree: ObjectId,
    pub parents: Vec<CommitId>,
    /// It has parents that this shallow clone lacks, so `parents` is empty.
    pub at_shallow_edge: bool,
    pub author: Person,
    pub authored_at: i64,
    pub committed_at: i64,
    pub message: String,
}

impl Commit {
    /// The first paragraph on one line, as git shows it.
    pub fn subject(&self) -> String {
        let lines = self.message.trim_start().lines().map(str::trim_end);
        lines
            .take_while(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

pub enum Content {
    Text(Vec<u8>),
    Binary,
    Oversized,
}

impl ObjectStore {
    pub(super) fn new(folder: PathBuf, common_dir: &Path, sha256: bool) -> Result<Self> {
        let edges = std::fs::read_to_string(common_dir.join("shallow")).unwrap_or_default();
        Ok(Self {
            folder,
            layers: Vec::new(),
            temporary: None,
            // SCAFFOLD: make this `|_| false` once the workspace calls `with_ignored_files`.
            is_ignored_file: |_| false,
            hash: if sha256 {
                gix_hash::Kind::Sha256
            } else {
                gix_hash::Kind::Sha1
            },
            shallow: Arc::new(edges.lines().map(str::parse).collect::<Result<_>>()?),
        })
    }

    pub fn open(&self) -> Result<Objects> {
        let open = |folder: &PathBuf| gix_odb::at(folder, self.hash).or_environment(UNREADABLE);
        let cache = || {
            Box::new(gix_pack::cache::lru::MemoryCappedHashmap::new(
                DELTA_CACHE_BYTES,
            )) as _
        };
        let layers = self.layers.iter().map(open).collect::<Result<_>>()?;
        let database = Database {
            own: open(&self.folder)?.with_pack_cache(cache),
            layers,
        };
        Ok(Objects {
            store: self.clone(),
            database,
            buffer: Vec::new(),
        })
    }

    /// With the objects in `folder` too, if it exists.
    pub fn with_layer(&self, folder: &Path) -> Self {
        let mut store = self.clone();
        store.layers.extend(
            Some(folder.to_owned())
                .filter(|folder| folder.is_dir() && !self.layers.contains(folder)),
        );
        store
    }

    /// The commits at which a shallow clone's history stops, sorted.
    pub fn shallow_edges(&self) -> Vec<CommitId> {
        let mut edges: Vec<_> = self.shallow.iter().copied().collect();
        edges.sort();
        edges
    }

    pub fn is_shallow_edge(&self, id: CommitId) -> bool {
        self.shallow.contains(&id)
    }

    pub fn empty_tree(&self) -> ObjectId {
        ObjectId::empty_tree(self.hash)
    }

    pub(super) fn missing(&self, id: ObjectId) -> Error {
        let packs = std::fs::read_dir(self.folder.join("pack"))
            .into_iter()
            .flatten()
            .flatten();
        if packs
            .into_iter()
            .any(|pack| pack.path().extension().is_some_and(|e| e == "promisor"))
        {
            return Error::environment(format!("this partial clone lacks old file contents (object {id})"))
                .hint("get them with `git config --unset remote.origin.partialclonefilter && git fetch --refetch`");
        }
        Error::environment(format!("object {id} is missing from the repository"))
            .hint("`git fsck` shows what is lost; `git fetch --refetch` gets it again")
    }
}

impl Objects {
    pub fn store(&self) -> &ObjectStore {
        &self.store
    }

    pub(super) fn read<'b>(&self, id: ObjectId, buffer: &'b mut Vec<u8>) -> Result<Data<'b>> {
        if id == self.store.empty_tree() {
            return Ok(Data::new(&[], Kind::Tree, self.store.hash));
        }
        let found = self
            .database
            .try_find(&id, buffer)
            .or_environment(UNREADABLE)?;
        found.ok_or_else(|| self.store.missing(id))
    }

    /// Follows tags to a commit. `None` if the object is absent or leads to something else.
    pub fn peel(&mut self, mut id: ObjectId) -> Result<Option<CommitId>> {
        while id.kind() == self.store.hash {
            match self
                .database
                .try_find(&id, &mut self.buffer)
                .or_environment(UNREADABLE)?
            {
                Some(Data {
                    kind: Kind::Commit, ..
                }) => return Ok(Some(CommitId(id))),
                Some(Data {
                    kind: Kind::Tag,
                    data,
                    ..
                }) => {
                    id = TagRefIter::from_bytes(data, self.store.hash)
                        .target_id()
                        .or_environment(UNREADABLE)?;
                }
                _ => break,
            }
        }
        Ok(None)
    }

    pub fn parents(&self, id: CommitId) -> Result<Vec<CommitId>> {
        if self.store.is_shallow_edge(id) {
            return Ok(Vec::new());
        }
        let mut buffer = Vec::new();
        let commit = CommitRefIter::from_bytes(self.read(id.0, &mut buffer)?.data, self.store.hash);
        Ok(commit.parent_ids().map(CommitId).collect())
    }

    pub fn tree_of(&self, id: CommitId) -> Result<ObjectId> {
        let mut buffer = Vec::new();
        let mut commit =
            CommitRefIter::from_bytes(self.read(id.0, &mut buffer)?.data, self.store.hash);
        commit
            .tree_id()
            .or_environment(format_args!("commit {id} is malformed"))
    }

    pub fn commit(&self, id: CommitId) -> Result<Commit> {
        let mut buffer = Vec::new();
        let commit = CommitRef::from_bytes(self.read(id.0, &mut buffer)?.data, self.store.hash)
            .or_environment(format_args!("commit {id} is malformed"))?;
        let encoding = commit
            .encoding
            .and_then(|label| encoding_rs::Encoding::for_label(label));
        let text = |bytes: &[u8]| {
            encoding
                .unwrap_or(encoding_rs::UTF_8)
                .decode(bytes)
                .0
                .into_owned()
        };
        // Old imports have signatures that do not parse, and git accepts them.
        let author = commit.author().unwrap_or_default();
        let at_shallow_edge = self.store.is_shallow_edge(id) && !commit.parents.is_empty();
        Ok(Commit {
            id,
            tree: commit.tree(),
            parents: commit
                .parents()
                .filter(|_| !at_shallow_edge)
                .map(CommitId)
                .collect(),
            at_shallow_edge,
            author: Person {
                name: text(author.name.trim()),
                email: text(author.email.trim()),
            },
            authored_at: author.seconds(),
            committed_at: commit.committer().unwrap_or_default().seconds(),
            message: text(commit.message),
        })
    }

    pub fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        let mut buffer = Vec::new();
        let length = self.read(id, &mut buffer)?.data.len();
        buffer.truncate(length);
        Ok(buffer)
    }

    pub fn content(&self, id: ObjectId) -> Result<Content> {
        let bytes = self.blob(id)?;
        Ok(
            if memchr::memchr(0, &bytes[..bytes.len().min(BINARY_PROBE_BYTES)]).is_some() {
                Content::Binary
            } else if bytes.len() > MAX_TEXT_BYTES {
                Content::Oversized
            } else {
                Content::Text(bytes)
            },
        )
    }

    pub fn file_at(&self, commit: CommitId, path: &str) -> Result<Option<Vec<u8>>> {
        self.file_in(self.tree_of(commit)?, path)
    }

    pub fn file_in(&self, tree: ObjectId, path: &str) -> Result<Option<Vec<u8>>> {
        let (mut root, mut scratch) = (Vec::new(), Vec::new());
        let tree = self.tree_entries(tree, &mut root)?;
        let entry = tree
            .lookup_entry_by_path(&self.database, &mut scratch, path)
            .or_environment(UNREADABLE)?;
        entry
            .filter(|entry| entry.mode.is_blob())
            .map(|entry| self.blob(entry.oid))
            .transpose()
    }

    pub(super) fn tree_entries<'b>(
        &self,
        id: ObjectId,
        buffer: &'b mut Vec<u8>,
    ) -> Result<TreeRefIter<'b>> {
        Ok(TreeRefIter::from_bytes(
            self.read(id, buffer)?.data,
            self.store.hash,
        ))
    }
}
