//! Reads the source files of a tree into an inventory, and caches their summaries by blob.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change_range::ChangeRange;
use super::open::Workspace;
use crate::domain::{Job, ObjectId, Result, Role};
use crate::git::{Blob, FileContent, Objects};
use crate::impact::{Inventory, inventoried_files};
use crate::language::imports::SummarizedFile;
use crate::languages::{self, role_of};
use crate::store::derived;
use crate::syntax::SourceSummary;

const CACHE_FILE: &str = "cache.sources";

/// Raise this when a summary would come out differently.
const CACHE_VERSION: u64 = 2;

/// Once the cache has this many summaries for each file of the tree, it keeps only the tree's own.
const MAX_SUMMARIES_PER_FILE: usize = 2;

type SummariesByBlob = FxHashMap<ObjectId, SourceSummary>;

/// How closely an inventory follows the imports of changed production code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InventoryAccuracy {
    Exact,
    /// Production code is taken to import what it did before the change. That saves the hook from
    /// parsing it.
    Quick,
}

/// The inventory of the newer end of the range. This runs none of the project's code.
pub fn load_inventory(
    workspace: &Workspace,
    range: &ChangeRange,
    accuracy: InventoryAccuracy,
    job: &Job,
) -> Result<Inventory> {
    let all_blobs = range.objects.open()?.files(range.new_tree)?;
    let mut blobs = inventoried_files(all_blobs, |blob| &blob.path);
    let cache_path = workspace.state_dir.join(CACHE_FILE);
    let mut summaries: SummariesByBlob =
        derived::load(&cache_path, CACHE_VERSION).unwrap_or_default();
    if accuracy == InventoryAccuracy::Quick {
        substitute_cached_versions(&mut blobs, range, &summaries)?;
    }

    let unread: Vec<_> = blobs
        .iter()
        .filter(|blob| !summaries.contains_key(&blob.id))
        .collect();
    job.report("reading the source", 0, 0);
    if !unread.is_empty() {
        summaries.extend(summarize_all(&unread, range, job));
        drop_unused_summaries(&mut summaries, &blobs);
        // What was read before a cancel is saved too, so that the hook gets further each time.
        derived::save(&cache_path, CACHE_VERSION, &summaries);
    }
    job.check_cancelled()?;

    let mut files = Vec::with_capacity(blobs.len());
    for blob in blobs {
        files.push(SummarizedFile {
            summary: summaries.get(&blob.id).cloned().unwrap_or_default(),
            path: blob.path,
        });
    }
    Ok(Inventory::new(files))
}

/// Points each changed production file at its older version, if that one's summary is cached. The
/// blobs must be sorted by path.
fn substitute_cached_versions(
    blobs: &mut [Blob],
    range: &ChangeRange,
    summaries: &SummariesByBlob,
) -> Result<()> {
    let objects = range.objects.open()?;
    for change in objects.changes_without_renames(range.old_tree, range.new_tree)? {
        if let Some(old) = &change.old
            && summaries.contains_key(&old.id)
            && role_of(&old.path) == Role::Code
            && let Ok(index) = blobs.binary_search_by(|blob| blob.path.as_str().cmp(change.path()))
        {
            blobs[index].id = old.id;
        }
    }
    Ok(())
}

/// Parses the files in parallel. Those that cannot be read, or come after a cancel, are left out.
fn summarize_all(blobs: &[&Blob], range: &ChangeRange, job: &Job) -> SummariesByBlob {
    let open_objects = || range.objects.open().ok();
    let summarize_blob = |objects: &mut Option<Objects>, blob: &&Blob| {
        job.check_cancelled().ok()?;
        Some((blob.id, summarize(objects.as_ref()?, blob)?))
    };
    let summaries = blobs.par_iter().map_init(open_objects, summarize_blob);
    summaries.flatten().collect()
}

/// A file that is binary or too large has an empty summary.
fn summarize(objects: &Objects, blob: &Blob) -> Option<SourceSummary> {
    let language = languages::of_path(&blob.path)?;
    match objects.content(blob.id).ok()? {
        FileContent::Text(text) => Some(SourceSummary::of(&language.parse(&text).recovered())),
        _ => Some(SourceSummary::default()),
    }
}

fn drop_unused_summaries(summaries: &mut SummariesByBlob, blobs: &[Blob]) {
    let in_tree: FxHashSet<_> = blobs.iter().map(|blob| blob.id).collect();
    if summaries.len() > MAX_SUMMARIES_PER_FILE * in_tree.len() {
        summaries.retain(|id, _| in_tree.contains(id));
    }
}
