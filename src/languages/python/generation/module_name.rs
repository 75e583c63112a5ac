//! Turns the path of a Python file into the name of its module, and back.

use crate::domain::text::{file_name, folder};
use crate::language::FileTree;
use crate::language::generation::Target;

/// The dotted name of the module in this file.
pub fn of_path(path: &str, files: &dyn FileTree) -> String {
    let below_root = path[import_root_of_path(path, files).len()..].trim_start_matches('/');
    let name = below_root
        .trim_end_matches(".py")
        .trim_end_matches("/__init__")
        .replace('/', ".");
    name.trim_start_matches('.').into()
}

/// The folder from which the target's module is imported.
pub fn import_root(target: &Target) -> &str {
    let mut root = target
        .path
        .strip_suffix("/__init__.py")
        .unwrap_or(&target.path);
    for _ in target.name.split('.') {
        root = folder(root);
    }
    root
}

/// Going down from the top, the root is the first `src` folder, or the folder around the first
/// package, whichever comes first. A package below `src` needs no `__init__.py`. A file with
/// neither above it is imported from its own folder.
fn import_root_of_path<'a>(path: &'a str, files: &dyn FileTree) -> &'a str {
    for (slash, _) in path.match_indices('/') {
        let ancestor = &path[..slash];
        if files.has(&format!("{ancestor}/__init__.py")) {
            return folder(ancestor);
        }
        if file_name(ancestor) == "src" {
            return ancestor;
        }
    }
    folder(path)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    #[test]
    fn a_module_is_named_from_its_outermost_package_or_from_src() {
        let files = BTreeMap::from([
            ("app/shop/__init__.py", ""),
            ("app/shop/src/__init__.py", ""),
            ("lib/src/bank/__init__.py", ""),
        ]);
        for (path, expected) in [
            ("prices.py", "prices"),
            ("scripts/prices.py", "prices"),
            ("app/shop/__init__.py", "shop"),
            ("app/shop/cart/prices.py", "shop.cart.prices"),
            ("app/shop/src/prices.py", "shop.src.prices"),
            ("lib/src/bank/rates.py", "bank.rates"),
            ("src/namespace/rates.py", "namespace.rates"),
        ] {
            assert_eq!(super::of_path(path, &files), expected, "{path}");
        }
    }
}
