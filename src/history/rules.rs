//! Loads what a repository and its config say about how to read its history.

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::config;
use crate::domain::{CommitId, Result};
use crate::git::{Mailmap, PathPatterns, Repository};
use crate::store;

/// Everything besides the commits themselves that decides how they are mined.
pub struct MiningRules {
    pub(super) mailmap: Mailmap,
    /// The commits that `.git-blame-ignore-revs` lists.
    reformats: FxHashSet<CommitId>,
    ignored_paths: PathPatterns,
    pub(super) fix_pattern: Option<Regex>,
    /// How many hex digits a whole commit id has in this repository.
    pub(super) id_digits: usize,
    /// This changes whenever the same commits would be mined differently.
    pub digest: u64,
}

impl MiningRules {
    pub fn load(repository: &Repository, config: &config::History) -> Result<Self> {
        let read_or_empty = |name| repository.root_file(name).map(Option::unwrap_or_default);
        let mailmap = read_or_empty(".mailmap")?;
        let ignore_revs = read_or_empty(".git-blame-ignore-revs")?;
        let attributes = read_or_empty(".gitattributes")?;
        let digest = store::digest(&(
            &mailmap,
            &ignore_revs,
            &attributes,
            config.fix_pattern.as_ref().map(Regex::as_str),
            &config.ignore,
            repository.objects.shallow_edges(),
        ));
        Ok(Self {
            mailmap: Mailmap::parse(&mailmap),
            reformats: ignore_revs.lines().filter_map(listed_commit).collect(),
            ignored_paths: PathPatterns::not_handwritten(&attributes)
                .with_ignore_patterns(&config.ignore),
            fix_pattern: config.fix_pattern.clone(),
            id_digits: repository.objects.empty_tree().kind().len_in_hex(),
            digest,
        })
    }

    pub(super) fn ignores(&self, path: &str) -> bool {
        self.ignored_paths.contains(path)
    }

    pub(super) fn is_reformat(&self, commit: CommitId) -> bool {
        self.reformats.contains(&commit)
    }
}

/// Reads a line of `.git-blame-ignore-revs`, which may end in a comment.
fn listed_commit(line: &str) -> Option<CommitId> {
    let before_comment = line.split('#').next()?;
    before_comment.trim().parse().ok()
}
