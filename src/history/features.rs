//! The numbers that describe a commit.

use serde::{Deserialize, Serialize};

/// Kamei's 14 features of a commit, and three of our own. Each field's comment gives the short
/// name under which the literature and exported data know it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Features {
    /// Whether the commit is itself a fix (`fix`).
    pub is_fix: bool,
    /// How many top-level folders it changes (`ns`).
    pub subsystems: f32,
    /// How many folders it changes (`nd`).
    pub folders: f32,
    /// How many files it changes (`nf`).
    pub files: f32,
    /// How evenly its changed lines are spread over the files, in bits (`entropy`).
    pub entropy: f32,
    /// How many lines it adds, of any kind (`la`).
    pub lines_added: f32,
    /// How many lines it deletes, of any kind (`ld`).
    pub lines_deleted: f32,
    /// The mean length of its files beforehand (`lt`).
    pub lines_before: f32,
    /// How many people had changed its files (`ndev`).
    pub earlier_authors: f32,
    /// The mean number of days since its files last changed (`age`).
    pub days_unchanged: f32,
    /// How many commits had changed its files (`nuc`).
    pub earlier_changes: f32,
    /// How many commits its author had made (`exp`).
    pub experience: f32,
    /// The same commits, weighted toward the recent ones (`rexp`).
    pub recent_experience: f32,
    /// How many of those commits changed one of the same top-level folders (`sexp`).
    pub subsystem_experience: f32,
    /// How many lines of production code it adds.
    pub code_added: f32,
    /// How many lines of production code it deletes.
    pub code_deleted: f32,
    /// The most fixes that one of its changed code files had in the past year.
    pub recent_fixes: f32,
}

impl Features {
    pub fn changes_code(&self) -> bool {
        self.code_added + self.code_deleted > 0.0
    }
}
