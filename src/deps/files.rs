//! Which files import which.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::modules::Modules;
use crate::domain::text::{file_name, folder};
use crate::syntax::SourceSummary;

/// Files are named by their place in the list that the graph was made from.
pub struct FileGraph {
    importers: Vec<Vec<usize>>,
}

impl FileGraph {
    pub fn new(files: &[(&str, &SourceSummary)]) -> Self {
        let modules = Modules::new(files.iter().map(|(path, _)| *path).collect());
        let places: FxHashMap<_, _> = files
            .iter()
            .enumerate()
            .map(|(index, (path, _))| (*path, index))
            .collect();
        let mut classes = FxHashMap::<_, Vec<usize>>::default();
        for (index, (path, summary)) in files.iter().enumerate() {
            file_name(path)
                .strip_suffix(".java")
                .into_iter()
                .for_each(|class| {
                    classes
                        .entry((&*summary.package, class))
                        .or_default()
                        .push(index)
                });
        }

        let mut importers = vec![Vec::new(); files.len()];
        for (index, (path, summary)) in files.iter().enumerate() {
            let mut imported: Vec<usize> = Vec::new();
            if path.ends_with(".java") {
                let open = summary
                    .imports
                    .iter()
                    .filter_map(|import| import.strip_suffix(".*"))
                    .chain([&*summary.package]);
                let unqualified = open.flat_map(|package| {
                    summary
                        .type_names
                        .iter()
                        .map(move |name| (package, name.as_str()))
                });
                // Any step of an import may be the top-level class.
                let steps = summary.imports.iter().flat_map(|import| {
                    import.match_indices('.').map(|(at, _)| {
                        (
                            &import[..at],
                            import[at + 1..].split('.').next().unwrap_or_default(),
                        )
                    })
                });
                imported.extend(
                    unqualified
                        .chain(steps)
                        .filter_map(|class| classes.get(&class))
                        .flatten(),
                );
            } else {
                imported.extend(
                    summary
                        .imports
                        .iter()
                        .flat_map(|import| modules.along(index, import))
                        .map(|(module, _)| module),
                );
                // Pytest loads these for every test below them.
                let above = std::path::Path::new(folder(path))
                    .ancestors()
                    .filter(|_| !summary.tests.is_empty());
                imported.extend(
                    above.filter_map(|folder| places.get(folder.join("conftest.py").to_str()?)),
                );
            }
            imported.sort_unstable();
            imported.dedup();
            imported
                .into_iter()
                .filter(|other| *other != index)
                .for_each(|other| importers[other].push(index));
        }
        Self { importers }
    }

    /// For each file that leads to one of `targets`, the fewest imports that it takes, and that target.
    pub fn distances_to(
        &self,
        targets: impl IntoIterator<Item = usize>,
    ) -> Vec<Option<(u32, usize)>> {
        let mut found = vec![None; self.importers.len()];
        let mut queue: VecDeque<_> = targets
            .into_iter()
            .map(|target| (target, 0, target))
            .collect();
        while let Some((file, distance, target)) = queue.pop_front() {
            if found[file].is_none() {
                found[file] = Some((distance, target));
                queue.extend(
                    self.importers[file]
                        .iter()
                        .map(|importer| (*importer, distance + 1, target)),
                );
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::LegacyLanguage;

    fn distances(files: &[(&str, &str)]) -> Vec<Option<u32>> {
        let summary = |(path, text): &(&str, &str)| {
            SourceSummary::of(&LegacyLanguage::of(path).unwrap().parse(text.as_bytes()))
        };
        let summaries: Vec<_> = files.iter().map(summary).collect();
        let graph = FileGraph::new(
            &files
                .iter()
                .map(|file| file.0)
                .zip(&summaries)
                .collect::<Vec<_>>(),
        );
        graph
            .distances_to([0])
            .into_iter()
            .map(|found| Some(found?.0))
            .collect()
    }

    #[test]
    fn python_imports_are_followed_in_every_spelling() {
        let files = [
            ("src/app/json.py", ""),
            ("src/app/__init__.py", ""),
            ("src/app/sub/a.py", "from ..json import *"),
            ("src/app/b.py", "def f():\n    from . import json as j"),
            ("tests/conftest.py", "import app.sub.a as a"),
            ("tests/test_a.py", "def test_a(): pass"),
            ("other.py", "import json"),
        ];
        assert_eq!(
            distances(&files),
            [Some(0), None, Some(1), Some(1), Some(2), Some(3), None]
        );
    }

    #[test]
    fn java_names_are_followed_through_packages_and_imports() {
        let files = [
            ("a/A.java", "package a; class A {}"),
            ("a/B.java", "package a; class B { int x = A.Y; }"),
            ("b/C.java", "package b; import a.*; class C extends B {}"),
            (
                "b/D.java",
                "package b; import static a.A.Inner.f; class D {}",
            ),
            ("b/E.java", "package b; class E { A other; }"),
        ];
        assert_eq!(
            distances(&files),
            [Some(0), Some(1), Some(2), Some(1), None]
        );
    }
}
