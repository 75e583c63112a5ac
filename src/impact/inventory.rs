//! The source files of one tree, with what they import and define.

use crate::deps::FileGraph;
use crate::domain::Role;
use crate::language::imports::SummarizedFile;
use crate::languages::{self, role_of};

/// The source files of a tree, and the imports between them. A file is identified by its index.
pub struct Inventory {
    /// These are sorted by path.
    pub files: Vec<SummarizedFile>,
    pub graph: FileGraph,
}

impl Inventory {
    /// The files must be sorted by path.
    pub fn new(files: Vec<SummarizedFile>) -> Self {
        let graph = FileGraph::new(&files);
        Self { files, graph }
    }

    pub fn index_of(&self, path: &str) -> Option<usize> {
        self.files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()
    }
}

/// Picks the files of a tree that belong in its inventory, and sorts them by path. They are the
/// hand-written source files of the known languages. If there is no test among them, none
/// is worth reading.
pub fn inventoried_files<T>(mut files: Vec<T>, path_of: fn(&T) -> &str) -> Vec<T> {
    files.retain(|file| {
        let path = path_of(file);
        languages::of_source_file(path).is_some() && role_of(path) != Role::Ignored
    });
    let is_test = |file: &T| role_of(path_of(file)) == Role::Test;
    if !files.iter().any(is_test) {
        return Vec::new();
    }
    files.sort_by(|first, second| path_of(first).cmp(path_of(second)));
    files
}

#[cfg(test)]
mod tests {
    use super::inventoried_files;

    #[test]
    fn only_hand_written_source_in_a_tree_with_tests_is_read() {
        let cases: [(&[&str], &[&str]); 2] = [
            (
                &["tests/test_a.py", "a.py", "a.pyi", "vendor/b.py", "a.md"],
                &["a.py", "tests/test_a.py"],
            ),
            (&["a.py", "tests/a.spec.js"], &[]),
        ];
        for (paths, expected) in cases {
            assert_eq!(inventoried_files(paths.to_vec(), |path| path), expected);
        }
    }
}
