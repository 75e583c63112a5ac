//! What a repository says about reading its own history.

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::config;
use crate::domain::{CommitId, Result};
use crate::git::{Mailmap, PathPatterns, Repository};

pub struct Rules {
    pub(super) mailmap: Mailmap,
    pub(super) ignored_revisions: FxHashSet<CommitId>,
    pub(super) ignored_paths: PathPatterns,
    pub(super) fix_pattern: Option<Regex>,
    pub(super) id_digits: usize,
    /// Changes whenever the same commits would be read differently.
    pub digest: u64,
}

impl Rules {
    pub fn load(repository: &Repository, config: &config::History) -> Result<Self> {
        let read = |name| repository.root_file(name).map(Option::unwrap_or_default);
        let (mailmap, revisions, attributes) = (
            read(".mailmap")?,
            read(".git-blame-ignore-revs")?,
            read(".gitattributes")?,
        );
        let listed = |line: &str| line.split('#').next()?.trim().parse().ok();
        let pattern = config.fix_pattern.as_ref().map(Regex::as_str);
        let sources = (
            &mailmap,
            &revisions,
            &attributes,
            pattern,
            &config.ignore,
            repository.objects.shallow_edges(),
        );
        Ok(Self {
            mailmap: Mailmap::parse(&mailmap),
            ignored_revisions: revisions.lines().filter_map(listed).collect(),
            ignored_paths: PathPatterns::not_handwritten(&attributes)
                .with_ignore_patterns(&config.ignore),
            fix_pattern: config.fix_pattern.clone(),
            id_digits: repository.objects.empty_tree().kind().len_in_hex(),
            digest: crate::store::digest(&sources),
        })
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.ignored_paths.contains(path)
    }
}
