//! The files of one tree, found by the paths that other machines and tools give them.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::domain::text::{file_name, folder};
use crate::domain::{ObjectId, Result};
use crate::git::{ObjectStore, Objects};

/// Below one of these lies an installed package, whose whole path must match.
const INSTALL_FOLDERS: [&str; 3] = ["/site-packages/", "/dist-packages/", "/node_modules/"];

enum Content {
    Stored(ObjectId),
    Edited(Vec<u8>),
}

pub struct Sources {
    objects: Objects,
    /// The checkout's absolute path, with a final slash.
    root: String,
    files: BTreeMap<String, Content>,
    by_name: FxHashMap<String, Vec<String>>,
}

impl Sources {
    pub fn of(objects: &ObjectStore, tree: ObjectId, root: &Path) -> Result<Self> {
        Self::edited(objects, tree, root, &BTreeMap::new())
    }

    /// With files laid over the tree, or taken out of it.
    pub fn edited(
        objects: &ObjectStore,
        tree: ObjectId,
        root: &Path,
        edits: &BTreeMap<String, Option<Vec<u8>>>,
    ) -> Result<Self> {
        let objects = objects.open()?;
        let stored = objects
            .files(tree)?
            .into_iter()
            .filter(|blob| !edits.contains_key(&blob.path));
        let edited = edits
            .iter()
            .filter_map(|(path, content)| Some((path.clone(), Content::Edited(content.clone()?))));
        let files: BTreeMap<_, _> = stored
            .map(|blob| (blob.path, Content::Stored(blob.id)))
            .chain(edited)
            .collect();
        let mut by_name: FxHashMap<String, Vec<String>> = FxHashMap::default();
        files.keys().for_each(|path| {
            by_name
                .entry(file_name(path).to_lowercase())
                .or_default()
                .push(path.clone())
        });
        Ok(Self {
            objects,
            root: format!("{}/", root.display()),
            files,
            by_name,
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self.files.get(path)? {
            Content::Stored(id) => self.objects.blob(*id).ok(),
            Content::Edited(content) => Some(content.clone()),
        }
    }

    /// An absolute path in the checkout, from its root.
    pub fn relative<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(&self.root)
    }

    /// The files that a path may mean: those that share the longest ending with it.
    pub fn matching(&self, reported: &str) -> Vec<&str> {
        let reported = normalized(reported);
        let installed = INSTALL_FOLDERS
            .iter()
            .filter_map(|marker| Some(reported.rsplit_once(marker)?.1))
            .next();
        if let Some(path) = self.relative(&reported).filter(|_| installed.is_none()) {
            return self
                .files
                .get_key_value(path)
                .map(|(path, _)| path.as_str())
                .into_iter()
                .collect();
        }
        let wanted = installed.unwrap_or(&reported);
        let fit = |path: &str| {
            let shared = path
                .rsplit('/')
                .zip(wanted.rsplit('/'))
                .take_while(|(a, b)| a.eq_ignore_ascii_case(b))
                .count();
            let is_whole = |path: &str| shared == path.split('/').count();
            let fits = is_whole(wanted) || (installed.is_none() && is_whole(path));
            // Letter case only breaks ties, since Windows tools change it.
            fits.then(|| (shared, path.ends_with(wanted) || wanted.ends_with(path)))
        };
        let best = self.named(wanted).filter_map(fit).max();
        self.named(wanted)
            .filter(|path| best.is_some() && fit(path) == best)
            .collect()
    }

    /// As [`Self::matching`], for a package path such as `org/example/A.java`, which folders need not mirror.
    pub fn in_package(&self, reported: &str) -> Vec<&str> {
        let mirrored = self.named(reported).filter(|path| {
            path.strip_suffix(reported)
                .is_some_and(|start| start.is_empty() || start.ends_with('/'))
        });
        let mirrored: Vec<_> = mirrored.collect();
        if !mirrored.is_empty() && reported.contains('/') {
            return mirrored;
        }
        let package = folder(reported).replace('/', ".");
        let declares = |path: &&str| {
            let source = String::from_utf8_lossy(&self.read(path).unwrap_or_default()).into_owned();
            let declared = source
                .lines()
                .find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
            declared.unwrap_or_default().trim() == package
        };
        self.named(reported).filter(declares).collect()
    }

    fn named(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.by_name
            .get(&file_name(path).to_lowercase())
            .into_iter()
            .flatten()
            .map(String::as_str)
    }
}

/// With forward slashes, and without `.`, `..` and empty steps.
pub(super) fn normalized(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    format!(
        "{}{}",
        if path.starts_with('/') { "/" } else { "" },
        steps.join("/")
    )
}
