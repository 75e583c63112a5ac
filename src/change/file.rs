//! One file's two versions, and which line became which. Lines are counted from one.

use super::MethodChange;
use crate::domain::{Job, LineSet, ObjectId, Result};
use crate::git::{Blob, Content, FileChange, Hunk, LineDiff, Objects};
use crate::syntax::Outline;

#[derive(Clone)]
pub struct FileDiff {
    /// The old path, if the file was deleted.
    pub path: String,
    pub renamed_from: Option<String>,
    pub status: FileStatus,
    /// Why there are no lines, or no methods.
    pub note: Option<&'static str>,
    pub old: FileVersion,
    pub new: FileVersion,
    pub hunks: Vec<Hunk>,
    /// Empty until [`super::find_methods`] has run.
    pub methods: Vec<MethodChange>,
}

/// What a change did to a file as a whole. It displays as the letter that git uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum FileStatus {
    #[strum(to_string = "A")]
    Added,
    #[strum(to_string = "D")]
    Deleted,
    #[strum(to_string = "M")]
    Modified,
    #[strum(to_string = "R")]
    Renamed,
    /// The file is listed only because its coverage moved.
    #[strum(to_string = " ")]
    Unchanged,
}

#[derive(Clone, Default)]
pub struct FileVersion {
    pub text: Vec<u8>,
    pub outline: Option<Outline>,
}

/// Sorted by path.
pub fn compare(
    objects: &Objects,
    old_tree: ObjectId,
    new_tree: ObjectId,
    job: &Job,
) -> Result<Vec<FileDiff>> {
    let changes = objects.changes(old_tree, new_tree)?;
    changes
        .iter()
        .map(|change| {
            job.check_cancelled()
                .and_then(|()| FileDiff::of(objects, change))
        })
        .collect()
}

impl FileDiff {
    pub fn of(objects: &Objects, change: &FileChange) -> Result<Self> {
        let status = match (&change.old, &change.new, change.renamed_from()) {
            (None, _, _) => FileStatus::Added,
            (_, None, _) => FileStatus::Deleted,
            (_, _, Some(_)) => FileStatus::Renamed,
            _ => FileStatus::Modified,
        };
        let read = |side: &Option<Blob>| {
            side.as_ref().map_or(Ok(Content::Text(Vec::new())), |blob| {
                objects.content(blob.id)
            })
        };
        let (old, new, note) = match (read(&change.old)?, read(&change.new)?) {
            (Content::Text(old), Content::Text(new)) => (old, new, None),
            (Content::Binary, _) | (_, Content::Binary) => {
                (Vec::new(), Vec::new(), Some("binary file"))
            }
            _ => (Vec::new(), Vec::new(), Some("too large to compare")),
        };
        let renamed_from = change.renamed_from().map(Into::into);
        Ok(Self {
            renamed_from,
            status,
            note,
            ..Self::between(change.path(), old, new)
        })
    }

    pub fn between(path: &str, old: Vec<u8>, new: Vec<u8>) -> Self {
        let hunks = LineDiff::new(&old, &new).hunks();
        let [old, new] = [old, new].map(|text| FileVersion {
            text,
            outline: None,
        });
        Self {
            path: path.into(),
            renamed_from: None,
            status: FileStatus::Modified,
            note: None,
            old,
            new,
            hunks,
            methods: Vec::new(),
        }
    }

    pub fn old_path(&self) -> &str {
        self.renamed_from.as_deref().unwrap_or(&self.path)
    }

    pub fn added(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.new.len()).sum()
    }

    pub fn deleted(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.old.len()).sum()
    }

    pub fn remark(&self) -> Option<String> {
        self.renamed_from
            .as_ref()
            .map(|old| format!("renamed from {old}"))
            .or(self.note.map(Into::into))
    }

    /// Lines of the new version that were added or rewritten.
    pub fn changed(&self) -> LineSet {
        self.hunks
            .iter()
            .flat_map(|hunk| hunk.new.start + 1..=hunk.new.end)
            .collect()
    }

    /// Lines of the old version that were removed or rewritten.
    pub fn removed(&self) -> LineSet {
        self.hunks
            .iter()
            .flat_map(|hunk| hunk.old.start + 1..=hunk.old.end)
            .collect()
    }

    /// Where an old line is now, or else the line before which it would go back.
    pub fn place_of(&self, old_line: u32) -> u32 {
        let hunk = self
            .hunks
            .iter()
            .find(|hunk| hunk.old.contains(&(old_line - 1)));
        let gap = |hunk: &Hunk| {
            if hunk.old.start + 1 == old_line {
                hunk.new.start
            } else {
                hunk.new.end
            }
        };
        hunk.map(|hunk| gap(hunk) + 1)
            .or(self.new_line(old_line))
            .unwrap_or(1)
    }

    /// Where an old line is now; `None` if the change touched it.
    pub fn new_line(&self, old_line: u32) -> Option<u32> {
        let Some(hunk) =
            self.hunks[..self.hunks.partition_point(|hunk| hunk.old.start < old_line)].last()
        else {
            return (self.status != FileStatus::Deleted).then_some(old_line);
        };
        (old_line > hunk.old.end).then(|| old_line - hunk.old.end + hunk.new.end)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn untouched_lines_map_onto_exactly_the_unchanged_ones(old in "([a-d]\n){0,30}", new in "([a-d]\n){0,30}") {
            let diff = FileDiff::between("a", old.clone().into(), new.clone().into());
            let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
            let mut reached = diff.changed().iter().collect::<Vec<_>>();
            for line in 1..=old.len() as u32 {
                prop_assert_eq!(diff.new_line(line).is_none(), diff.removed().contains(line));
                if let Some(now) = diff.new_line(line) {
                    prop_assert_eq!(old[line as usize - 1], new[now as usize - 1]);
                    reached.push(now);
                }
            }
            reached.sort_unstable();
            prop_assert_eq!(reached, (1..=new.len() as u32).collect::<Vec<_>>());
        }
    }
}
