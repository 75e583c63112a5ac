//! Works out which files define the names that a source file uses. It relies on rustfmt's layout.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::source_files::SourceFile;

/// The library's files, by the steps of their module's path.
pub type Modules<'a> = BTreeMap<Vec<String>, &'a SourceFile>;

static USE_DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^ *(pub\S* )?use ([^;]+);").unwrap());
static QUALIFIED_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b\w+(::\w+)+").unwrap());

/// One name that a `use` declaration brings into a file.
struct Import {
    name: String,
    path: String,
    is_re_export: bool,
}

/// A re-export does not count as a use. Whoever uses it imports the file that defines the name.
pub fn imported_files<'a>(file: &'a SourceFile, modules: &Modules<'a>) -> Vec<&'a SourceFile> {
    let imports = imports_of(file);
    let mut paths: Vec<String> = Vec::new();
    for import in imports.iter().filter(|import| !import.is_re_export) {
        paths.push(import.path.clone());
    }
    let body = USE_DECLARATION.replace_all(&file.code, "");
    for found in QUALIFIED_NAME.find_iter(&body) {
        paths.push(found.as_str().to_owned());
    }
    paths.sort();
    paths.dedup();
    paths
        .iter()
        .filter_map(|path| defining_file(file, path, modules))
        .filter(|defining| defining.path != file.path)
        .collect()
}

/// Follows a path as `file` writes it. This gives `None` for a module or another crate's name.
fn defining_file<'a>(
    file: &'a SourceFile,
    path: &str,
    modules: &Modules<'a>,
) -> Option<&'a SourceFile> {
    let mut module = file.module.clone();
    let steps: Vec<_> = path.split("::").collect();
    for (index, step) in steps.iter().enumerate() {
        match *step {
            "crate" => module.clear(),
            "super" => {
                module.pop();
            }
            "self" => {}
            name => {
                module.push(name.to_owned());
                if !modules.contains_key(&module) {
                    module.pop();
                    return follow_name(modules.get(&module)?, name, &steps[index + 1..], modules);
                }
            }
        }
    }
    None
}

/// Finds where `name`, followed by `rest`, leads from a file that defines or imports it.
fn follow_name<'a>(
    file: &'a SourceFile,
    name: &str,
    rest: &[&str],
    modules: &Modules<'a>,
) -> Option<&'a SourceFile> {
    let Some(import) = imports_of(file)
        .into_iter()
        .find(|import| import.name == name)
    else {
        return Some(file);
    };
    // `use clap::clap` and the like would lead back to themselves.
    if import.path.split("::").next() == Some(name) && !is_child_module(file, name, modules) {
        return None;
    }
    let mut steps = vec![import.path.as_str()];
    steps.extend(rest);
    defining_file(file, &steps.join("::"), modules)
}

fn is_child_module(file: &SourceFile, name: &str, modules: &Modules) -> bool {
    let mut module = file.module.clone();
    module.push(name.to_owned());
    modules.contains_key(&module)
}

fn imports_of(file: &SourceFile) -> Vec<Import> {
    let mut imports = Vec::new();
    for declaration in USE_DECLARATION.captures_iter(&file.code) {
        for written in flatten_use_tree(&declaration[2]) {
            let (path, alias) = match written.split_once(" as ") {
                Some((path, alias)) => (path, Some(alias)),
                None => (written.as_str(), None),
            };
            let path = path.trim_end_matches("::self");
            imports.push(Import {
                name: alias.or(path.rsplit("::").next()).unwrap().to_owned(),
                path: path.to_owned(),
                is_re_export: declaration.get(1).is_some(),
            });
        }
    }
    imports
}

/// Turns `a::{b, c::{d, e}}` into `a::b`, `a::c::d` and `a::c::e`.
fn flatten_use_tree(tree: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut open_prefixes: Vec<&str> = Vec::new();
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let text = piece.trim_end_matches(['{', '}', ',']).trim();
        if piece.ends_with('{') {
            open_prefixes.push(text);
            continue;
        }
        if !text.is_empty() {
            paths.push(open_prefixes.concat() + text);
        }
        if piece.ends_with('}') {
            open_prefixes.pop();
        }
    }
    paths
}

#[test]
fn a_nested_use_tree_is_flattened() {
    let paths = flatten_use_tree("a::{self, b as c,\n    d::{e, f},\n}");
    assert_eq!(paths, ["a::self", "a::b as c", "a::d::e", "a::d::f"]);
}
