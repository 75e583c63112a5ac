//! The files of one tree, found by the paths that other machines and tools give them.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::object_store::ObjectStore;
use super::objects::Objects;
use crate::domain::text::file_name;
use crate::domain::{ObjectId, Result};

/// An installed package lies below one of these folders.
const INSTALL_FOLDERS: [&str; 3] = ["/site-packages/", "/dist-packages/", "/node_modules/"];

/// The regular files of one tree, by their paths from its root.
pub struct Sources {
    objects: Objects,
    /// The checkout's absolute path, with a final slash.
    root: String,
    files: BTreeMap<String, Source>,
    /// The paths of the files, by their file names in lower case.
    paths_by_name: FxHashMap<String, Vec<String>>,
}

/// Where the content of a file is.
enum Source {
    Stored(ObjectId),
    Edited(Vec<u8>),
}

impl Sources {
    /// Lists the files of `tree`, which is checked out at `root`.
    pub fn of(objects: &ObjectStore, tree: ObjectId, root: &Path) -> Result<Self> {
        Self::with_edits(objects, tree, root, &BTreeMap::new())
    }

    /// Lists the files of `tree` with `edits` laid over them. An edit of `None` removes its file.
    pub fn with_edits(
        objects: &ObjectStore,
        tree: ObjectId,
        root: &Path,
        edits: &BTreeMap<String, Option<Vec<u8>>>,
    ) -> Result<Self> {
        let objects = objects.open()?;
        let mut files: BTreeMap<String, Source> = objects
            .files(tree)?
            .into_iter()
            .map(|blob| (blob.path, Source::Stored(blob.id)))
            .collect();
        for (path, edit) in edits {
            match edit {
                Some(content) => files.insert(path.clone(), Source::Edited(content.clone())),
                None => files.remove(path),
            };
        }

        let mut paths_by_name: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for path in files.keys() {
            let name = file_name(path).to_lowercase();
            paths_by_name.entry(name).or_default().push(path.clone());
        }
        Ok(Self {
            objects,
            root: format!("{}/", root.display()),
            files,
            paths_by_name,
        })
    }

    /// The paths of all files, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// The content of a file, or `None` if there is no such file or it cannot be read.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self.files.get(path)? {
            Source::Stored(id) => self.objects.blob(*id).ok(),
            Source::Edited(content) => Some(content.clone()),
        }
    }

    /// The id of a file's content. A file that is missing, or is laid over the tree, has none.
    pub fn content_id(&self, path: &str) -> Option<ObjectId> {
        match self.files.get(path)? {
            Source::Stored(id) => Some(*id),
            Source::Edited(_) => None,
        }
    }

    /// Turns an absolute path inside the checkout into a path from its root.
    pub fn path_from_root<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(&self.root)
    }

    /// The files that a reported path may mean: those that share the longest ending with it.
    pub fn files_matching(&self, reported: &str) -> Vec<&str> {
        let reported = normalized_path(reported);
        if let Some(installed) = path_in_installed_package(&reported) {
            return self.best_matches(installed, PathStart::InstalledPackage);
        }
        let Some(relative) = self.path_from_root(&reported) else {
            return self.best_matches(&reported, PathStart::Unknown);
        };
        match self.files.get_key_value(relative) {
            Some((path, _)) => vec![path],
            None => Vec::new(),
        }
    }

    /// The files with the same file name as `path`, in any folder and any letter case.
    pub fn with_same_name(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        let paths = self.paths_by_name.get(&file_name(path).to_lowercase());
        paths.into_iter().flatten().map(String::as_str)
    }

    fn best_matches(&self, reported: &str, origin: PathStart) -> Vec<&str> {
        let score = |path: &str| EndingMatch::between(path, reported, origin);
        let Some(best) = self.with_same_name(reported).filter_map(score).max() else {
            return Vec::new();
        };
        self.with_same_name(reported)
            .filter(|path| score(path) == Some(best))
            .collect()
    }
}

/// What is known of the place that a reported path starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PathStart {
    /// The path starts at the top of an installed package, so all of it must match.
    InstalledPackage,
    /// The path may start above the repository's root, or below it.
    Unknown,
}

/// How well the end of a file's path matches a reported path. A greater match is a better one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EndingMatch {
    shared_components: usize,
    /// Letter case only breaks ties, since Windows tools change it.
    has_same_case: bool,
}

impl EndingMatch {
    /// Returns `None` unless one of the paths is the end of the other.
    fn between(path: &str, reported: &str, origin: PathStart) -> Option<Self> {
        let shared_components = path
            .rsplit('/')
            .zip(reported.rsplit('/'))
            .take_while(|(ours, theirs)| ours.eq_ignore_ascii_case(theirs))
            .count();
        let is_all_shared = |path: &str| shared_components == path.split('/').count();
        let matches =
            is_all_shared(reported) || (origin == PathStart::Unknown && is_all_shared(path));
        if !matches {
            return None;
        }
        Some(Self {
            shared_components,
            has_same_case: path.ends_with(reported) || reported.ends_with(path),
        })
    }
}

fn path_in_installed_package(path: &str) -> Option<&str> {
    let (_, below) = INSTALL_FOLDERS
        .iter()
        .find_map(|folder| path.rsplit_once(folder))?;
    Some(below)
}

/// The path with forward slashes, and without `.`, `..` and empty components.
pub fn normalized_path(path: &str) -> String {
    let mut components = Vec::new();
    for component in path.split(['/', '\\']) {
        match component {
            "" | "." => {}
            ".." => {
                components.pop();
            }
            _ => components.push(component),
        }
    }
    let start = if path.starts_with('/') { "/" } else { "" };
    format!("{start}{}", components.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_normalized() {
        let cases = [
            ("./src//app.c", "src/app.c"),
            ("/ci/build/../src/app.c", "/ci/src/app.c"),
            (r"src\util\app.c", "src/util/app.c"),
            ("../app.c", "app.c"),
        ];
        for (path, expected) in cases {
            assert_eq!(normalized_path(path), expected, "{path}");
        }
    }

    #[test]
    fn one_path_must_be_the_end_of_the_other() {
        let cases = [
            ("src/app.c", "/ci/src/app.c", PathStart::Unknown, Some(2)),
            ("lib/src/app.c", "src/app.c", PathStart::Unknown, Some(2)),
            ("src/app.c", "SRC/App.c", PathStart::Unknown, Some(2)),
            ("src/app.c", "lib/app.c", PathStart::Unknown, None),
            ("app.c", "other/app.c", PathStart::InstalledPackage, None),
            (
                "src/a/app.c",
                "a/app.c",
                PathStart::InstalledPackage,
                Some(2),
            ),
        ];
        for (path, reported, origin, expected) in cases {
            let found = EndingMatch::between(path, reported, origin);
            let shared = found.map(|found| found.shared_components);
            assert_eq!(shared, expected, "{path} and {reported}");
        }
    }
}
