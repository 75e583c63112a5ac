//! Which file a Python import means.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::text::{common_prefix_depth, folder};

pub struct Modules<'a> {
    paths: Vec<&'a str>,
    /// By every ending of the module's path, since any folder may be on the search path.
    by_ending: FxHashMap<&'a str, Vec<usize>>,
    packages: FxHashSet<&'a str>,
}

/// `a/b` for `a/b.py` and for `a/b/__init__.py`.
pub fn stem(path: &str) -> &str {
    path.strip_suffix("/__init__.py")
        .or(path.strip_suffix(".py"))
        .unwrap_or(path)
}

impl<'a> Modules<'a> {
    /// Files are named by their place in `paths`. Those of other languages are passed over.
    pub fn new(paths: Vec<&'a str>) -> Self {
        let packages: FxHashSet<_> = paths
            .iter()
            .filter_map(|path| path.strip_suffix("/__init__.py"))
            .collect();
        let mut by_ending = FxHashMap::<_, Vec<usize>>::default();
        for (index, whole) in paths
            .iter()
            .enumerate()
            .filter(|(_, path)| path.ends_with(".py"))
            .map(|(index, path)| (index, stem(path)))
        {
            // Inside a package, `json.py` is not `json`.
            let starts = whole
                .match_indices('/')
                .filter(|(at, _)| !packages.contains(&whole[..*at]))
                .map(|(at, _)| at + 1);
            [0].into_iter()
                .chain(starts)
                .for_each(|start| by_ending.entry(&whole[start..]).or_default().push(index));
        }
        Self {
            paths,
            by_ending,
            packages,
        }
    }

    /// From its outermost package. Outside any, from the root or from `src`.
    pub fn name_of(&self, path: &str) -> String {
        let folders = std::iter::successors(Some(folder(path)), |path| {
            (!path.is_empty()).then(|| folder(path))
        });
        let root = folders
            .filter(|path| self.packages.contains(path))
            .last()
            .map(folder);
        let inside = root.map_or(path.trim_start_matches("src/"), |root| {
            path[root.len()..].trim_start_matches('/')
        });
        stem(inside).replace('/', ".")
    }

    /// The module of exactly this name, as the file `from` sees it.
    pub fn find(&self, from: usize, dotted: &str) -> Option<usize> {
        let (name, importer) = (dotted.trim_start_matches('.'), self.paths[from]);
        let mut wanted = name.replace('.', "/");
        if name.len() < dotted.len() {
            let base = (name.len()..dotted.len()).fold(importer, |path, _| folder(path));
            wanted = format!("{base}/{wanted}").trim_matches('/').to_owned();
            return self
                .by_ending
                .get(&*wanted)?
                .iter()
                .copied()
                .find(|file| stem(self.paths[*file]) == wanted);
        }
        let shared = |file: &usize| common_prefix_depth(self.paths[*file], importer);
        self.by_ending
            .get(&*wanted)?
            .iter()
            .copied()
            .max_by_key(|file| (shared(file), std::cmp::Reverse(self.paths[*file].len())))
    }

    /// The modules that importing this name runs, innermost first, each with the rest of the name.
    pub fn along<'n>(
        &self,
        from: usize,
        dotted: &'n str,
    ) -> impl Iterator<Item = (usize, &'n str)> {
        let dots = dotted.len() - dotted.trim_start_matches('.').len();
        let inner = dotted
            .rmatch_indices('.')
            .map(|(at, _)| at)
            .filter(move |at| *at > dots);
        let ends = [dotted.len()]
            .into_iter()
            .chain(inner)
            .chain((dots > 0).then_some(dots));
        ends.filter_map(move |end| {
            Some((
                self.find(from, &dotted[..end])?,
                dotted[end..].trim_start_matches('.'),
            ))
        })
    }
}
