//! A view of a commit's files that needs no repository behind it.

use crate::git::Sources;

/// The files of one version of a project, by their paths from its root.
pub trait FileTree {
    /// The paths of all files, sorted.
    fn paths(&self) -> Box<dyn Iterator<Item = &str> + '_>;

    fn has(&self, path: &str) -> bool;

    /// Gives `None` if there is no such file, or it cannot be read.
    fn read(&self, path: &str) -> Option<Vec<u8>>;
}

impl FileTree for Sources {
    fn paths(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        Box::new(Sources::paths(self))
    }

    fn has(&self, path: &str) -> bool {
        Sources::has(self, path)
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        Sources::read(self, path)
    }
}

/// A test gives the text of each file by its path.
#[cfg(test)]
impl FileTree for std::collections::BTreeMap<&str, &str> {
    fn paths(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        Box::new(self.keys().copied())
    }

    fn has(&self, path: &str) -> bool {
        self.contains_key(path)
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.get(path).map(|text| text.as_bytes().to_vec())
    }
}
