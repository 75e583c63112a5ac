//! Builds the class graphs of trees, and caches the wiring of each file by its blob.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::open::Workspace;
use crate::deps::classes::{self, ClassGraph, SourceFile};
use crate::domain::{Job, ObjectId, Result};
use crate::git::{Blob, Objects};
use crate::language::classes::WiredFile;
use crate::store::derived;
use crate::syntax::wiring::Wiring;

const CACHE_FILE: &str = "cache.wirings";

/// Raise this when a wiring would come out differently.
const CACHE_VERSION: u64 = 1;

/// The wirings that are known, by blob.
pub struct Wirings {
    cache_path: PathBuf,
    by_blob: FxHashMap<ObjectId, Wiring>,
    used_blobs: FxHashSet<ObjectId>,
    has_new_wirings: bool,
}

/// The production files of a tree that lie under `chosen` and can hold classes.
pub fn class_files(objects: &Objects, tree: ObjectId, chosen: &Path) -> Result<Vec<Blob>> {
    let mut blobs = objects.files(tree)?;
    blobs.retain(|blob| classes::is_production_source(&blob.path, chosen));
    Ok(blobs)
}

impl Wirings {
    pub fn load(workspace: &Workspace) -> Self {
        let cache_path = workspace.state_dir.join(CACHE_FILE);
        Self {
            by_blob: derived::load(&cache_path, CACHE_VERSION).unwrap_or_default(),
            cache_path,
            used_blobs: FxHashSet::default(),
            has_new_wirings: false,
        }
    }

    pub fn graph_of(
        &mut self,
        blobs: Vec<Blob>,
        objects: &Objects,
        job: &Job,
    ) -> Result<ClassGraph> {
        let mut unread = Vec::new();
        for blob in blobs.iter().filter(|it| !self.by_blob.contains_key(&it.id)) {
            let source = SourceFile {
                path: blob.path.clone(),
                text: objects.blob(blob.id)?,
            };
            unread.push((blob.id, source));
        }
        self.has_new_wirings |= !unread.is_empty();
        let read = |(id, source)| Some((id, classes::read_wiring(source, job)?.wiring));
        self.by_blob
            .par_extend(unread.into_par_iter().filter_map(read));
        self.used_blobs.extend(blobs.iter().map(|blob| blob.id));

        let wired = |blob: Blob| {
            let wiring = self.by_blob.get(&blob.id)?.clone();
            let path = blob.path;
            Some(WiredFile { path, wiring })
        };
        classes::graph_of_wired_files(blobs.into_iter().filter_map(wired).collect(), job)
    }

    /// Keeps only the wirings that were used. Looking at a diff leaves no trace in a repository where
    /// forewarn has stored nothing yet.
    pub fn save(mut self) {
        if self.has_new_wirings && self.cache_path.parent().is_some_and(Path::is_dir) {
            self.by_blob.retain(|id, _| self.used_blobs.contains(id));
            derived::save(&self.cache_path, CACHE_VERSION, &self.by_blob);
        }
    }
}
