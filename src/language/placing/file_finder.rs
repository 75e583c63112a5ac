//! Finds the repository's file for each path in a coverage report, which may have been written on
//! another machine, in another folder or on another system.

use std::collections::BTreeMap;

use crate::domain::text::common_prefix_depth;
use crate::git::{Sources, normalized_path};
use crate::language::Language;
use crate::reports::{ReportKind, ReportedFile};

/// Looks up the paths of one report.
pub(super) struct FileFinder<'a> {
    pub sources: &'a Sources,
    pub languages: &'a [&'a dyn Language],
    pub kind: ReportKind,
    /// The folders that the report's relative paths start from.
    pub roots: &'a [String],
    /// The report's own path in the checkout. It is empty if the report lies outside.
    pub report_path: &'a str,
}

/// What became of the paths of one report.
#[derive(Default)]
pub(super) struct FoundFiles<'a> {
    /// The repository's path for each reported file, in the report's order.
    pub paths: Vec<Option<&'a str>>,
    pub unmatched: Vec<String>,
    pub ambiguous: Vec<String>,
}

/// How likely a file is to be the one that a report means. Fields are compared in their order, and
/// the greatest fit wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// How many components of the path are named by the module that the report puts the file in.
    components_in_module: usize,
    /// How many leading folders the path shares with the report's own.
    folders_shared_with_report: usize,
    is_exact_path: bool,
    is_in_production_folder: bool,
}

impl<'a> FileFinder<'a> {
    pub fn find_all<'r>(&self, files: impl Iterator<Item = &'r ReportedFile>) -> FoundFiles<'a> {
        let mut found = FoundFiles::default();
        let mut reported_paths = Vec::new();
        for file in files {
            reported_paths.push(normalized_path(&file.path));
            match self.best_candidates(file)[..] {
                [only] => found.paths.push(Some(only)),
                [] => {
                    found.paths.push(None);
                    found.unmatched.push(file.path.clone());
                }
                _ => {
                    found.paths.push(None);
                    found.ambiguous.push(file.path.clone());
                }
            }
        }
        found.reject_matches_with_wrong_root(&reported_paths);
        found
    }

    /// The files that fit best. There are several if nothing tells them apart.
    fn best_candidates(&self, file: &ReportedFile) -> Vec<&'a str> {
        let mut candidates = self.candidates(&file.path);
        candidates.sort_unstable();
        candidates.dedup();
        let best = candidates.iter().map(|path| self.fit(path, file)).max();
        candidates.retain(|path| Some(self.fit(path, file)) == best);
        candidates
    }

    fn candidates(&self, reported: &str) -> Vec<&'a str> {
        for language in self.languages {
            let rules = language.coverage();
            if let Some(files) = rules.files_named_in_report(self.kind, reported, self.sources) {
                return files;
            }
        }
        if !is_absolute(reported) {
            let below_roots = self.candidates_below_roots(reported);
            if !below_roots.is_empty() {
                return below_roots;
            }
        }
        self.sources.files_matching(reported)
    }

    fn candidates_below_roots(&self, reported: &str) -> Vec<&'a str> {
        let ending = normalized_path(reported);
        self.roots
            .iter()
            .flat_map(|root| self.sources.files_matching(&format!("{root}/{reported}")))
            .filter(|path| path.ends_with(&ending))
            .collect()
    }

    fn fit(&self, path: &str, file: &ReportedFile) -> Fit {
        let is_in_module_name =
            |component: &&str| file.module.split(['/', ':']).any(|name| name == *component);
        // With several roots, a file whose path is as short as the reported one proves nothing.
        let has_several_roots = self.roots.len() > 1;
        Fit {
            components_in_module: path.split('/').filter(is_in_module_name).count(),
            folders_shared_with_report: common_prefix_depth(path, self.report_path),
            is_exact_path: !has_several_roots && path == normalized_path(&file.path),
            is_in_production_folder: self
                .languages
                .iter()
                .any(|language| language.coverage().is_in_production_folder(path)),
        }
    }
}

impl FoundFiles<'_> {
    /// Takes back the matches that put the repository's root deeper than the other matches do.
    ///
    /// `/ci/app/gone/util.c` ends like a `util.c` at the root, but if the other paths show that the
    /// root was `/ci/app`, it is a file in a folder that no longer exists.
    fn reject_matches_with_wrong_root(&mut self, reported_paths: &[String]) {
        let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
        for (reported, path) in reported_paths.iter().zip(&self.paths) {
            if let Some(root) = implied_root(reported, *path) {
                *votes.entry(root).or_default() += 1;
            }
        }
        for (reported, path) in reported_paths.iter().zip(&mut self.paths) {
            if let Some(root) = implied_root(reported, *path)
                && is_outvoted(root, &votes)
            {
                self.unmatched.push(reported.clone());
                *path = None;
            }
        }
    }
}

/// Where the repository's root was when the report was written, if `reported` means `path`.
fn implied_root<'r>(reported: &'r str, path: Option<&str>) -> Option<&'r str> {
    reported.strip_suffix(path?)
}

/// Whether at least as many paths speak for a folder above `root` as for `root` itself.
fn is_outvoted(root: &str, votes: &BTreeMap<&str, usize>) -> bool {
    let has_as_many_votes = |folder: &str| {
        folder != root && votes.get(folder).is_some_and(|count| *count >= votes[root])
    };
    // The empty path lies above every relative path.
    if !root.starts_with('/') && has_as_many_votes("") {
        return true;
    }
    root.match_indices('/')
        .any(|(slash, _)| has_as_many_votes(&root[..=slash]))
}

/// Whether a path with forward slashes starts at the root of a file system or of a Windows drive.
fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_loses_to_a_folder_above_it_with_as_many_votes() {
        let votes = BTreeMap::from([
            ("", 1),
            ("gone/", 1),
            ("/ci/app/", 2),
            ("/ci/app/gone/", 2),
            ("/ci/app/copy/", 3),
            ("/other/", 1),
        ]);
        let cases = [
            ("", false),
            ("gone/", true),
            ("/ci/app/", false),
            ("/ci/app/gone/", true),
            ("/ci/app/copy/", false),
            ("/other/", false),
        ];
        for (root, expected) in cases {
            assert_eq!(is_outvoted(root, &votes), expected, "{root}");
        }
    }
}
