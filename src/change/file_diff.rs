//! One file's two versions, and which line became which.
//!
//! Lines are counted from one, except in the ranges of a [`Hunk`], which count from zero.

use super::method_change::MethodChange;
use crate::domain::{Job, LineSet, ObjectId, Result};
use crate::git::{Blob, FileChange, FileContent, Hunk, LineDiff, Objects};
use crate::syntax::Outline;

/// What a change did to one file.
#[derive(Clone)]
pub struct FileDiff {
    /// The file's new path, or its old one if it was deleted.
    pub path: String,
    pub renamed_from: Option<String>,
    pub status: FileStatus,
    /// Why its lines or its methods could not be compared.
    pub note: Option<&'static str>,
    pub old: FileVersion,
    pub new: FileVersion,
    pub hunks: Vec<Hunk>,
    /// This is empty until `find_methods` has run.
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

impl FileStatus {
    fn of(change: &FileChange) -> Self {
        if change.old.is_none() {
            Self::Added
        } else if change.new.is_none() {
            Self::Deleted
        } else if change.renamed_from().is_some() {
            Self::Renamed
        } else {
            Self::Modified
        }
    }
}

/// A file before or after a change. Where it did not exist, its text is empty.
#[derive(Clone, Default)]
pub struct FileVersion {
    pub text: Vec<u8>,
    /// This is `None` until `find_methods` has run, and stays so if the file cannot be parsed.
    pub outline: Option<Outline>,
}

impl FileVersion {
    fn of_text(text: Vec<u8>) -> Self {
        Self {
            text,
            outline: None,
        }
    }
}

/// Compares the lines of each file that differs between two trees. The result is sorted by path.
pub fn compare(
    objects: &Objects,
    old_tree: ObjectId,
    new_tree: ObjectId,
    job: &Job,
) -> Result<Vec<FileDiff>> {
    let mut diffs = Vec::new();
    for change in &objects.changes(old_tree, new_tree)? {
        job.check_cancelled()?;
        diffs.push(FileDiff::of(objects, change)?);
    }
    Ok(diffs)
}

fn content_or_empty(objects: &Objects, blob: Option<&Blob>) -> Result<FileContent> {
    match blob {
        Some(blob) => objects.content(blob.id),
        None => Ok(FileContent::Text(Vec::new())),
    }
}

impl FileDiff {
    /// Reads and compares the two versions of a changed file.
    pub fn of(objects: &Objects, change: &FileChange) -> Result<Self> {
        let path = change.path();
        let old = content_or_empty(objects, change.old.as_ref())?;
        let new = content_or_empty(objects, change.new.as_ref())?;
        let mut diff = match (old, new) {
            (FileContent::Text(old), FileContent::Text(new)) => Self::between(path, old, new),
            (FileContent::Binary, _) | (_, FileContent::Binary) => {
                Self::uncompared(path, "binary file")
            }
            _ => Self::uncompared(path, "too large to compare"),
        };
        diff.status = FileStatus::of(change);
        diff.renamed_from = change.renamed_from().map(String::from);
        Ok(diff)
    }

    /// Compares two texts as the versions of a modified file.
    pub fn between(path: &str, old: Vec<u8>, new: Vec<u8>) -> Self {
        let hunks = LineDiff::new(&old, &new).hunks();
        Self {
            path: path.into(),
            renamed_from: None,
            status: FileStatus::Modified,
            note: None,
            old: FileVersion::of_text(old),
            new: FileVersion::of_text(new),
            hunks,
            methods: Vec::new(),
        }
    }

    fn uncompared(path: &str, reason: &'static str) -> Self {
        Self {
            note: Some(reason),
            ..Self::between(path, Vec::new(), Vec::new())
        }
    }

    pub fn old_path(&self) -> &str {
        self.renamed_from.as_deref().unwrap_or(&self.path)
    }

    /// How many lines the change added.
    pub fn added_line_count(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.new.len()).sum()
    }

    /// How many lines the change deleted.
    pub fn deleted_line_count(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.old.len()).sum()
    }

    /// What to say beside the file's path: where it was renamed from, or else its note.
    pub fn remark(&self) -> Option<String> {
        match &self.renamed_from {
            Some(old_path) => Some(format!("renamed from {old_path}")),
            None => self.note.map(String::from),
        }
    }

    /// The lines of the new version that were added or rewritten.
    pub fn changed_lines(&self) -> LineSet {
        self.hunks
            .iter()
            .flat_map(|hunk| hunk.new.start + 1..=hunk.new.end)
            .collect()
    }

    /// The lines of the old version that were removed or rewritten.
    pub fn removed_lines(&self) -> LineSet {
        self.hunks
            .iter()
            .flat_map(|hunk| hunk.old.start + 1..=hunk.old.end)
            .collect()
    }

    /// Where an old line is in the new version. If the change removed it, this is the line before
    /// which it would go back.
    pub fn nearest_new_line(&self, old_line: u32) -> u32 {
        let index = old_line - 1;
        match self.hunks.iter().find(|hunk| hunk.old.contains(&index)) {
            Some(hunk) if index == hunk.old.start => hunk.new.start + 1,
            Some(hunk) => hunk.new.end + 1,
            None => self.new_line(old_line).unwrap_or(1),
        }
    }

    /// Where an old line is in the new version, or `None` if the change touched it.
    pub fn new_line(&self, old_line: u32) -> Option<u32> {
        let earlier_hunks = self.hunks.partition_point(|hunk| hunk.old.start < old_line);
        match self.hunks[..earlier_hunks].last() {
            Some(hunk) if old_line <= hunk.old.end => None,
            Some(hunk) => Some(old_line - hunk.old.end + hunk.new.end),
            None if self.status == FileStatus::Deleted => None,
            None => Some(old_line),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A pattern for texts whose lines often repeat, which makes a diff ambiguous.
    const SHORT_LINES: &str = "([a-d]\n){0,30}";

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn untouched_lines_map_onto_exactly_the_unchanged_ones(
            old in SHORT_LINES,
            new in SHORT_LINES,
        ) {
            let diff = FileDiff::between("a", old.clone().into(), new.clone().into());
            let new_lines: Vec<_> = new.lines().collect();
            let mut accounted_for: Vec<_> = diff.changed_lines().iter().collect();
            for (old_line, text) in (1..).zip(old.lines()) {
                let new_line = diff.new_line(old_line);
                prop_assert_eq!(new_line.is_none(), diff.removed_lines().contains(old_line));
                if let Some(new_line) = new_line {
                    prop_assert_eq!(text, new_lines[new_line as usize - 1]);
                    accounted_for.push(new_line);
                }
            }
            accounted_for.sort_unstable();
            prop_assert_eq!(accounted_for, Vec::from_iter(1..=new_lines.len() as u32));
        }
    }
}
