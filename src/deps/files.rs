//! The graph of which files import which. Each language finds the imports among its own files.

use std::collections::VecDeque;

use crate::language::imports::SummarizedFile;
use crate::languages;

/// The imports between files, which are identified by their index in the list that the graph was
/// made from.
pub struct FileGraph {
    /// For each file, the files that import it, in ascending order.
    importers: Vec<Vec<usize>>,
}

/// The shortest chain of imports that leads from a file to one of some target files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ImportChain {
    /// How many imports it takes. This is zero if the file is itself a target.
    pub length: u32,
    pub target: usize,
}

impl FileGraph {
    pub fn new(files: &[SummarizedFile]) -> Self {
        let mut importers = vec![Vec::new(); files.len()];
        for language in languages::ALL {
            for import in language.imports().imports_among(files) {
                if import.importer != import.imported {
                    importers[import.imported].push(import.importer);
                }
            }
        }
        for importers_of_file in &mut importers {
            importers_of_file.sort_unstable();
            importers_of_file.dedup();
        }
        Self { importers }
    }

    /// For each file, its shortest chain of imports to any of `targets`, if it has one.
    pub fn chains_to(&self, targets: impl IntoIterator<Item = usize>) -> Vec<Option<ImportChain>> {
        let mut chains = vec![None; self.importers.len()];
        let mut queue = VecDeque::new();
        for target in targets {
            queue.push_back((target, ImportChain { length: 0, target }));
        }
        while let Some((file, chain)) = queue.pop_front() {
            if chains[file].is_some() {
                continue;
            }
            chains[file] = Some(chain);
            let longer_chain = ImportChain {
                length: chain.length + 1,
                ..chain
            };
            for &importer in &self.importers[file] {
                queue.push_back((importer, longer_chain));
            }
        }
        chains
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::syntax::SourceSummary;

    /// Takes each file's path and text, and how many imports should lead from it to the first file.
    fn check_distances(cases: &[(&str, &str, Option<u32>)]) {
        let mut files = Vec::new();
        for &(path, text, _) in cases {
            let language = languages::of_path(path).unwrap();
            files.push(SummarizedFile {
                path: path.into(),
                summary: SourceSummary::of(&language.parse(text.as_bytes())),
            });
        }
        let chains = FileGraph::new(&files).chains_to([0]);
        for (chain, (path, _, expected)) in chains.iter().zip(cases) {
            assert_eq!(chain.map(|chain| chain.length), *expected, "{path}");
        }
    }

    #[test]
    fn python_imports_are_followed_in_every_spelling() {
        let import_in_function = indoc! {"
            def load():
                from . import json as codec
        "};
        check_distances(&[
            ("src/app/json.py", "", Some(0)),
            ("src/app/__init__.py", "", None),
            ("src/app/sub/a.py", "from ..json import *", Some(1)),
            ("src/app/b.py", import_in_function, Some(1)),
            ("tests/conftest.py", "import app.sub.a as a", Some(2)),
            ("tests/test_a.py", "def test_a(): pass", Some(3)),
            ("other.py", "import json", None),
        ]);
    }

    #[test]
    fn java_names_are_followed_through_packages_and_imports() {
        let wildcard_import = "package b; import a.*; class C extends B {}";
        let static_import = "package b; import static a.A.Inner.f; class D {}";
        check_distances(&[
            ("a/A.java", "package a; class A {}", Some(0)),
            ("a/B.java", "package a; class B { int x = A.Y; }", Some(1)),
            ("b/C.java", wildcard_import, Some(2)),
            ("b/D.java", static_import, Some(1)),
            ("b/E.java", "package b; class E { A other; }", None),
        ]);
    }
}
