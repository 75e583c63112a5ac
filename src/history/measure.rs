//! Measures a commit's features against what is known of its files and its author.

use std::collections::BTreeSet;

use super::authors::{AuthorKey, Experience};
use super::features::Features;
use super::file_histories::{FileHistories, FileHistory, IdentifiedFile};
use super::mined_commit::RiskiestFile;
use super::mined_file::{LineCounts, MinedFile};
use crate::domain::Result;
use crate::domain::text::folder;
use crate::domain::time::{YEAR, days_between};

/// The files that a commit edits, with who edited them and when.
pub(super) struct CommitEdits<'a> {
    pub files: &'a [IdentifiedFile<'a>],
    pub author: AuthorKey,
    pub authored_at: i64,
    /// The commit's position in the stream.
    pub position: u32,
    pub is_fix: bool,
}

/// What one commit is found to be, when it is measured against the history before it.
pub(super) struct Measurements {
    pub features: Features,
    pub riskiest_file: Option<RiskiestFile>,
}

impl CommitEdits<'_> {
    pub fn measure(
        &self,
        histories: &mut FileHistories,
        experience: &Experience,
    ) -> Result<Measurements> {
        let mut earlier_authors = BTreeSet::<AuthorKey>::new();
        let mut earlier_changes = PositionSet::below(self.position);
        let mut days_unchanged = 0.0;
        let mut code_files = Vec::new();
        for file in self.files {
            let history = histories.get(file.id)?;
            earlier_authors.extend(&history.authors);
            for &position in &history.changed_at_positions {
                earlier_changes.insert(position);
            }
            if !history.changed_at_positions.is_empty() {
                days_unchanged += days_between(history.last_changed_at, self.authored_at);
            }
            if file.mined.lines.changes_code() {
                code_files.push(self.describe_code_file(file.mined, history));
            }
        }

        let subsystems = self.subsystems();
        let file_count = self.files.len() as f32;
        let most_recent_fixes = code_files.iter().map(|file| file.recent_fixes).max();
        let features = Features {
            is_fix: self.is_fix,
            subsystems: subsystems.len() as f32,
            folders: self.folder_count() as f32,
            files: file_count,
            entropy: self.entropy(),
            lines_added: self.total(|lines| lines.added),
            lines_deleted: self.total(|lines| lines.deleted),
            lines_before: self.total(|lines| lines.before) / file_count.max(1.0),
            earlier_authors: earlier_authors.len() as f32,
            days_unchanged: days_unchanged as f32 / file_count.max(1.0),
            earlier_changes: earlier_changes.count as f32,
            experience: experience.commits() as f32,
            recent_experience: experience.commits_weighted_by_age(self.authored_at),
            subsystem_experience: experience.commits_in(&subsystems) as f32,
            code_added: self.total(|lines| lines.code_added),
            code_deleted: self.total(|lines| lines.code_deleted),
            recent_fixes: most_recent_fixes.unwrap_or(0) as f32,
        };
        Ok(Measurements {
            features,
            riskiest_file: code_files.into_iter().max_by_key(rough_risk),
        })
    }

    /// The top-level folders of the files. Files in the root share the empty name.
    pub fn subsystems(&self) -> BTreeSet<String> {
        let mut subsystems = BTreeSet::new();
        for file in self.files {
            let (top_folder, _) = file.mined.path.split_once('/').unwrap_or_default();
            subsystems.insert(top_folder.to_owned());
        }
        subsystems
    }

    fn folder_count(&self) -> usize {
        let folders = self.files.iter().map(|file| folder(&file.mined.path));
        folders.collect::<BTreeSet<_>>().len()
    }

    fn total(&self, count: fn(&LineCounts) -> u32) -> f32 {
        let counts = self.files.iter().map(|file| count(&file.mined.lines));
        counts.map(u64::from).sum::<u64>() as f32
    }

    fn entropy(&self) -> f32 {
        let changed_lines = self.total(LineCounts::changed);
        let mut entropy = 0.0;
        for file in self.files {
            let share = file.mined.lines.changed() as f32 / changed_lines;
            if share > 0.0 {
                entropy -= share * share.log2();
            }
        }
        entropy
    }

    fn describe_code_file(&self, file: &MinedFile, history: &FileHistory) -> RiskiestFile {
        let a_year_ago = self.authored_at.saturating_sub(YEAR);
        let recent_fixes = history.fixed_at.iter().filter(|&&time| time > a_year_ago);
        RiskiestFile {
            path: file.path.clone(),
            code_added: file.lines.code_added,
            code_deleted: file.lines.code_deleted,
            is_new: file.is_new(),
            recent_fixes: recent_fixes.count() as u32,
        }
    }
}

/// Ranks the files of one commit. An added line counts twice as much as a deleted one, and two
/// recent fixes double the result.
fn rough_risk(file: &RiskiestFile) -> u64 {
    u64::from(2 * file.code_added + file.code_deleted) * u64::from(2 + file.recent_fixes)
}

/// Counts distinct stream positions. It keeps a bit for each, which is much faster than hashing
/// when files have thousands of earlier changes.
struct PositionSet {
    words: Vec<u64>,
    count: u32,
}

impl PositionSet {
    fn below(limit: u32) -> Self {
        Self {
            words: vec![0; (limit / u64::BITS) as usize + 1],
            count: 0,
        }
    }

    fn insert(&mut self, position: u32) {
        let word = &mut self.words[(position / u64::BITS) as usize];
        let bit = 1 << (position % u64::BITS);
        self.count += u32::from(*word & bit == 0);
        *word |= bit;
    }
}
