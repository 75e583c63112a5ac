//! Finds the file that a Python module name means.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::text::{common_prefix_depth, folder};

/// What follows a package's folder in the path of the file that makes it a package.
const PACKAGE_FILE: &str = "/__init__.py";

/// The Python modules of a project. Files are identified by their index in the list of paths.
pub struct Modules<'a> {
    paths: Vec<&'a str>,
    /// The files under every ending of their module path, since any folder may be on the search
    /// path.
    files_by_ending: FxHashMap<&'a str, Vec<usize>>,
    /// The folders that hold an `__init__.py`.
    packages: FxHashSet<&'a str>,
}

impl<'a> Modules<'a> {
    /// Indexes the Python files among `paths`, and passes over those of other languages.
    pub fn new(paths: Vec<&'a str>) -> Self {
        let packages: FxHashSet<_> = paths
            .iter()
            .filter_map(|path| path.strip_suffix(PACKAGE_FILE))
            .collect();
        let mut files_by_ending = FxHashMap::<_, Vec<usize>>::default();
        for (file, path) in paths.iter().enumerate() {
            if !path.ends_with(".py") {
                continue;
            }
            let module = module_path(path);
            files_by_ending.entry(module).or_default().push(file);
            for (slash, _) in module.match_indices('/') {
                // A package is never on the search path, so its `json.py` is not `json`.
                if !packages.contains(&module[..slash]) {
                    let ending = &module[slash + 1..];
                    files_by_ending.entry(ending).or_default().push(file);
                }
            }
        }
        Self {
            paths,
            files_by_ending,
            packages,
        }
    }

    /// The dotted name of the module at `path`, starting with its outermost package. Outside any
    /// package, the name starts at the root of the repository, or at `src`.
    pub fn name_of(&self, path: &str) -> String {
        let importable_path = match self.outermost_package(path) {
            Some(package) => path[folder(package).len()..].trim_start_matches('/'),
            None => path.trim_start_matches("src/"),
        };
        module_path(importable_path).replace('/', ".")
    }

    fn outermost_package<'p>(&self, path: &'p str) -> Option<&'p str> {
        let mut outermost = None;
        let mut ancestor = path;
        while !ancestor.is_empty() {
            ancestor = folder(ancestor);
            if self.packages.contains(ancestor) {
                outermost = Some(ancestor);
            }
        }
        outermost
    }

    /// The module of exactly this name, as the file `importer` sees it. Where several files fit,
    /// the nearest one wins, and then the one with the shortest path.
    pub fn find(&self, importer: usize, dotted_name: &str) -> Option<usize> {
        let importer_path = self.paths[importer];
        let levels_up = leading_dots(dotted_name);
        let wanted = dotted_name[levels_up..].replace('.', "/");
        if levels_up > 0 {
            return self.find_relative(importer_path, levels_up, &wanted);
        }
        let candidates = self.files_by_ending.get(wanted.as_str())?;
        candidates.iter().copied().max_by_key(|&file| {
            let path = self.paths[file];
            let nearness = common_prefix_depth(path, importer_path);
            (nearness, Reverse(path.len()))
        })
    }

    fn find_relative(&self, importer_path: &str, levels_up: usize, name: &str) -> Option<usize> {
        let mut base = importer_path;
        for _ in 0..levels_up {
            base = folder(base);
        }
        let joined = format!("{base}/{name}");
        let wanted = joined.trim_matches('/');
        let mut candidates = self.files_by_ending.get(wanted)?.iter().copied();
        candidates.find(|&file| module_path(self.paths[file]) == wanted)
    }

    /// The modules that importing this name runs, innermost first. Importing `a.b.c` runs `a.b`
    /// and `a` too, and importing `..a` runs the package `..`.
    pub fn loaded_by_import(&self, importer: usize, dotted_name: &str) -> Vec<usize> {
        let dots = leading_dots(dotted_name);
        let mut loaded = Vec::from_iter(self.find(importer, dotted_name));
        for (separator, _) in dotted_name.rmatch_indices('.') {
            if separator > dots {
                loaded.extend(self.find(importer, &dotted_name[..separator]));
            }
        }
        if dots > 0 {
            loaded.extend(self.find(importer, &dotted_name[..dots]));
        }
        loaded
    }
}

/// Gives `a/b` for both `a/b.py` and `a/b/__init__.py`.
fn module_path(path: &str) -> &str {
    path.strip_suffix(PACKAGE_FILE)
        .or(path.strip_suffix(".py"))
        .unwrap_or(path)
}

/// Counts the dots that make an import relative.
fn leading_dots(dotted_name: &str) -> usize {
    dotted_name.len() - dotted_name.trim_start_matches('.').len()
}

#[cfg(test)]
mod tests {
    use super::Modules;

    const PATHS: [&str; 5] = [
        "src/shop/__init__.py",
        "src/shop/cart.py",
        "src/shop/json.py",
        "src/tool.py",
        "tests/helpers.py",
    ];

    #[test]
    fn a_module_is_named_from_its_outermost_package() {
        let modules = Modules::new(PATHS.to_vec());
        let names = PATHS.map(|path| modules.name_of(path));
        assert_eq!(
            names,
            ["shop", "shop.cart", "shop.json", "tool", "tests.helpers"]
        );
    }

    #[test]
    fn a_name_is_found_as_its_importer_sees_it() {
        let modules = Modules::new(PATHS.to_vec());
        let cart = 1;
        let cases = [
            ("shop.json", Some("src/shop/json.py")),
            (".json", Some("src/shop/json.py")),
            (".", Some("src/shop/__init__.py")),
            ("..tool", Some("src/tool.py")),
            ("json", None),
        ];
        for (name, expected) in cases {
            let found = modules.find(cart, name).map(|file| PATHS[file]);
            assert_eq!(found, expected, "{name}");
        }
    }
}
