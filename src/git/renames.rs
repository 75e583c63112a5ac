//! Pairs deleted files with added ones, by git's rule: at least half of the content is shared.

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::{Blob, Content, FileChange, Objects};
use crate::domain::Result;
use crate::domain::text::file_name;

const MIN_SIMILARITY: f64 = 0.5;
/// Comparing every pair is quadratic. Past this, as past git's `diff.renameLimit`, only files
/// that kept their name are compared.
const MAX_PAIRS: usize = 1000 * 1000;

pub(super) fn pair(objects: &Objects, changes: Vec<FileChange>) -> Result<Vec<FileChange>> {
    let (mut paired, mut deleted, mut added) = (Vec::new(), Vec::new(), Vec::new());
    for change in changes {
        match change {
            FileChange {
                old: Some(old),
                new: None,
            } => deleted.push(Some(old)),
            FileChange {
                old: None,
                new: Some(new),
            } => added.push(Some(new)),
            edit => paired.push(edit),
        }
    }
    for matcher in [identical, similar] {
        if deleted.iter().all(Option::is_none) || added.iter().all(Option::is_none) {
            break;
        }
        for (from, to) in matcher(objects, &deleted, &added)? {
            if deleted[from].is_some() && added[to].is_some() {
                paired.push(FileChange {
                    old: deleted[from].take(),
                    new: added[to].take(),
                });
            }
        }
    }
    paired.extend(deleted.into_iter().flatten().map(|old| FileChange {
        old: Some(old),
        new: None,
    }));
    paired.extend(added.into_iter().flatten().map(|new| FileChange {
        old: None,
        new: Some(new),
    }));
    Ok(paired)
}

/// Candidate pairs of indexes into the deleted and the added files, best first.
type Matches = Result<Vec<(usize, usize)>>;

fn unpaired(blobs: &[Option<Blob>]) -> impl Iterator<Item = (usize, &Blob)> {
    blobs
        .iter()
        .enumerate()
        .filter_map(|(index, blob)| Some((index, blob.as_ref()?)))
}

fn identical(_: &Objects, deleted: &[Option<Blob>], added: &[Option<Blob>]) -> Matches {
    let mut matches = Vec::new();
    for same_name in [true, false] {
        let key = |blob: &Blob| (blob.id, same_name.then(|| file_name(&blob.path).to_owned()));
        let mut sources: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (from, blob) in unpaired(deleted) {
            sources.entry(key(blob)).or_default().push(from);
        }
        sources.values_mut().for_each(|sources| sources.reverse());
        matches.extend(
            unpaired(added)
                .filter_map(|(to, blob)| Some((sources.get_mut(&key(blob))?.pop()?, to))),
        );
    }
    Ok(matches)
}

fn similar(objects: &Objects, deleted: &[Option<Blob>], added: &[Option<Blob>]) -> Matches {
    let (sources, targets) = (
        Sketch::of_all(objects, deleted)?,
        Sketch::of_all(objects, added)?,
    );
    let compare_all = sources.len() * targets.len() <= MAX_PAIRS;
    let mut groups: FxHashMap<&str, Vec<&Sketch>> = FxHashMap::default();
    for source in &sources {
        groups
            .entry(if compare_all { "" } else { source.name })
            .or_default()
            .push(source);
    }
    let mut scored = Vec::new();
    for target in &targets {
        for source in groups
            .get(if compare_all { "" } else { target.name })
            .into_iter()
            .flatten()
        {
            let similarity = source.similarity(target);
            if similarity >= MIN_SIMILARITY {
                scored.push((similarity, source.index, target.index));
            }
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(scored.into_iter().map(|(_, from, to)| (from, to)).collect())
}

/// A file as the sorted hashes and lengths of its lines.
struct Sketch<'a> {
    index: usize,
    name: &'a str,
    bytes: usize,
    lines: Vec<(u64, usize)>,
}

impl<'a> Sketch<'a> {
    fn of_all(objects: &Objects, blobs: &'a [Option<Blob>]) -> Result<Vec<Self>> {
        let mut sketches = Vec::new();
        for (index, blob) in
            unpaired(blobs).filter(|(_, blob)| !(objects.store().is_ignored_file)(&blob.path))
        {
            if let Content::Text(text) = objects.content(blob.id)? {
                let hashed = |line: &[u8]| (xxhash_rust::xxh3::xxh3_64(line), line.len() + 1);
                let mut lines: Vec<_> = text.lines().map(hashed).collect();
                lines.sort_unstable();
                let bytes = lines.iter().map(|line| line.1).sum();
                sketches.push(Self {
                    index,
                    name: file_name(&blob.path),
                    bytes,
                    lines,
                });
            }
        }
        Ok(sketches)
    }

    fn similarity(&self, other: &Self) -> f64 {
        let larger = self.bytes.max(other.bytes).max(1) as f64;
        if (self.bytes.min(other.bytes) as f64) < larger * MIN_SIMILARITY {
            return 0.0;
        }
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.lines.get(ours), other.lines.get(theirs)) {
            shared += if a == b { a.1 } else { 0 };
            ours += usize::from(a <= b);
            theirs += usize::from(b <= a);
        }
        shared as f64 / larger
    }
}
