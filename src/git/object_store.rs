//! Says where a repository's objects are, without opening them.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use crate::domain::{CommitId, Error, ObjectId, Result};
use crate::process::WorkFolder;

/// A clone that leaves out smaller files than this would lack ordinary source.
const LEAST_HARMLESS_LIMIT: i64 = 100 << 10;

/// Where the objects are. It is cheap to clone and to send to a thread, which then opens a reader
/// of its own.
#[derive(Clone)]
pub struct ObjectStore {
    /// The repository's own object folder.
    pub(super) folder: PathBuf,
    /// Its pack indexes, which all readers share, since opening a large one takes a millisecond.
    pub(super) opened: Arc<OnceLock<Arc<gix_odb::Store>>>,
    /// Object folders of our own, which hold the objects of uncommitted work.
    pub(super) layers: Vec<PathBuf>,
    /// Keeps a temporary layer on disk for as long as anyone can read it.
    pub(super) temporary_folder: Option<Arc<WorkFolder>>,
    pub(super) hash_kind: gix_hash::Kind,
    /// Whether nobody wrote a file by hand, so that the search for renames need not read it.
    pub(super) is_ignored_file: fn(&str) -> bool,
    shallow_edges: Arc<FxHashSet<CommitId>>,
    config_file: PathBuf,
    lacks_only_large_files: Arc<OnceLock<bool>>,
}

impl ObjectStore {
    pub(super) fn new(
        folder: PathBuf,
        common_dir: &Path,
        hash_kind: gix_hash::Kind,
    ) -> Result<Self> {
        let shallow_file = fs::read_to_string(common_dir.join("shallow")).unwrap_or_default();
        let shallow_edges = shallow_file
            .lines()
            .map(str::parse)
            .collect::<Result<_>>()?;
        Ok(Self {
            folder,
            opened: Arc::default(),
            layers: Vec::new(),
            temporary_folder: None,
            hash_kind,
            is_ignored_file: |_| false,
            shallow_edges: Arc::new(shallow_edges),
            config_file: common_dir.join("config"),
            lacks_only_large_files: Arc::default(),
        })
    }

    /// A store that also has the objects in `folder`, if that exists.
    pub fn with_layer(&self, folder: &Path) -> Self {
        let mut store = self.clone();
        if folder.is_dir() && !self.layers.iter().any(|layer| layer == folder) {
            store.layers.push(folder.to_owned());
        }
        store
    }

    /// All the folders, as git's variables list them. They are quoted, since a bare colon would
    /// split a path.
    pub(super) fn folders_for_git(&self) -> String {
        let mut quoted = Vec::new();
        for folder in std::iter::once(&self.folder).chain(&self.layers) {
            let bytes = folder.as_os_str().as_bytes();
            let escaped: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
            quoted.push(format!("\"{escaped}\""));
        }
        quoted.join(":")
    }

    /// The commits at which a shallow clone's history stops, sorted.
    pub fn shallow_edges(&self) -> Vec<CommitId> {
        let mut edges: Vec<_> = self.shallow_edges.iter().copied().collect();
        edges.sort();
        edges
    }

    pub fn is_shallow_edge(&self, id: CommitId) -> bool {
        self.shallow_edges.contains(&id)
    }

    pub fn empty_tree(&self) -> ObjectId {
        ObjectId::empty_tree(self.hash_kind)
    }

    pub(super) fn missing_object_error(&self, id: ObjectId) -> Error {
        if self.is_partial_clone() {
            let message = format!("this partial clone lacks old file contents (object {id})");
            return Error::environment(message).hint(
                "get them with `git config --unset remote.origin.partialclonefilter \
                 && git fetch --refetch`",
            );
        }
        Error::environment(format!("object {id} is missing from the repository"))
            .hint("`git fsck` shows what is lost; `git fetch --refetch` gets it again")
    }

    /// Whether this is a partial clone that has every file small enough to be written by hand.
    pub fn lacks_only_large_files(&self) -> bool {
        let read_filters = || {
            let config = git2::Config::open(&self.config_file).ok()?;
            let mut entries = config.entries(Some("^remote.*partialclonefilter$")).ok()?;
            let mut limits = Vec::new();
            while let Some(entry) = entries.next() {
                let filter = String::from_utf8_lossy(entry.ok()?.value_bytes()).into_owned();
                limits.push(git2::Config::parse_i64(filter.strip_prefix("blob:limit=")?).ok()?);
            }
            limits.into_iter().min()
        };
        *self.lacks_only_large_files.get_or_init(|| {
            self.is_partial_clone()
                && read_filters().is_some_and(|limit| limit >= LEAST_HARMLESS_LIMIT)
        })
    }

    /// A partial clone marks its packs with `.promisor` files.
    fn is_partial_clone(&self) -> bool {
        let Ok(entries) = fs::read_dir(self.folder.join("pack")) else {
            return false;
        };
        entries
            .flatten()
            .any(|entry| entry.path().extension() == Some("promisor".as_ref()))
    }
}
