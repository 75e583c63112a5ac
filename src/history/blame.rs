//! Finds which commits wrote some lines, by following hunks that indexing has already computed.

use std::collections::BTreeSet;

use super::file_histories::FileHistories;
use super::versions::{NewLineOrigin, ParentLink, VersionId};
use crate::domain::Result;
use crate::git::Hunk;

/// Adds to `writers` the stream positions of the commits that wrote these lines of a version.
pub(super) fn add_writers(
    histories: &mut FileHistories,
    version: VersionId,
    lines: Vec<u32>,
    writers: &mut BTreeSet<u32>,
) -> Result<()> {
    let mut pending = vec![(version, lines)];
    while let Some((id, mut lines)) = pending.pop() {
        let version = &histories.get(id.file)?.versions[id.index as usize];
        for parent in &version.parents {
            let inherited = take_inherited(&mut lines, parent, version.origin);
            if let Some(parent_version) = parent.version
                && !inherited.is_empty()
            {
                pending.push((parent_version, inherited));
            }
        }
        if let NewLineOrigin::Commit(position) = version.origin
            && !lines.is_empty()
        {
            writers.insert(position);
        }
    }
    Ok(())
}

/// Removes the lines that came from a parent, and returns their numbers in that parent.
fn take_inherited(lines: &mut Vec<u32>, parent: &ParentLink, origin: NewLineOrigin) -> Vec<u32> {
    let mut inherited = Vec::with_capacity(lines.len());
    let restyled = &parent.restyled_lines;
    lines.retain(|&line| {
        if let Ok(index) = restyled.binary_search_by_key(&line, |restyled| restyled.new) {
            inherited.extend(restyled[index].old);
            return false;
        }
        let parent_line = line_in_parent(line, &parent.hunks, origin);
        inherited.extend(parent_line);
        parent_line.is_none()
    });
    inherited
}

/// The number that a line had in the parent, or `None` if this version wrote it.
fn line_in_parent(line: u32, hunks: &[Hunk], origin: NewLineOrigin) -> Option<u32> {
    let hunks_up_to_line = &hunks[..hunks.partition_point(|hunk| hunk.new.start <= line)];
    let Some(hunk) = hunks_up_to_line.last() else {
        return Some(line);
    };
    if line >= hunk.new.end {
        return Some(line - hunk.new.end + hunk.old.end);
    }
    if matches!(origin, NewLineOrigin::Reformat) && !hunk.old.is_empty() {
        // A reformatted line stands for the old line at the same relative place in the hunk.
        let offset = (line - hunk.new.start) as usize * hunk.old.len() / hunk.new.len();
        return Some(hunk.old.start + offset as u32);
    }
    None
}
