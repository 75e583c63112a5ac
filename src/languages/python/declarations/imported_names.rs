//! Says where each name that a Python file imports comes from.

use std::collections::BTreeMap;

use tree_sitter::Node;

use crate::domain::text::{file_name, folder};
use crate::syntax::tree::{SourceTree, children, descend};

/// One name that an import statement brings in.
pub struct ImportedName {
    /// The name that the file knows it by, which is `*` for a wildcard.
    pub bound: String,
    /// The dotted name that is imported. That of a relative import starts with a dot, and then
    /// with the name of the package that the dots stand for.
    pub loaded: String,
    /// The dotted name of what `bound` means. `import a.b` loads `a.b`, and binds `a`.
    pub meaning: String,
}

/// All the names that a file imports, also inside functions.
pub struct ImportedNames {
    /// A name has several meanings where it is imported from one place or else from another.
    meanings: BTreeMap<String, Vec<String>>,
}

impl ImportedNames {
    pub fn of(path: &str, tree: &SourceTree) -> Self {
        let mut meanings = BTreeMap::<_, Vec<_>>::new();
        descend(tree.root(), |node| {
            if !is_import(node) {
                return true;
            }
            for name in names_imported_by(path, tree, node) {
                meanings.entry(name.bound).or_default().push(name.meaning);
            }
            false
        });
        Self { meanings }
    }

    /// Whether the name is imported, or may have come in with a wildcard.
    pub fn may_include(&self, name: &str) -> bool {
        self.meanings.contains_key(name) || self.meanings.contains_key("*")
    }

    /// The full dotted names that a chain such as `path.join` may stand for. There are none if its
    /// first name is not imported.
    pub fn meanings_of(&self, chain: &[String]) -> Vec<String> {
        let Some((first, attributes)) = chain.split_first() else {
            return Vec::new();
        };
        let mut full_names = self.meanings.get(first).cloned().unwrap_or_default();
        for full_name in &mut full_names {
            for attribute in attributes {
                *full_name = format!("{full_name}.{attribute}");
            }
        }
        full_names
    }

    /// Whether the chain starts with an imported name, and all that it may stand for passes `test`.
    pub fn always_means(&self, chain: &[String], test: fn(&str) -> bool) -> bool {
        let meanings = self.meanings_of(chain);
        !meanings.is_empty() && meanings.iter().all(|meaning| test(meaning))
    }
}

pub fn is_import(node: Node) -> bool {
    matches!(
        node.kind(),
        "import_statement" | "import_from_statement" | "future_import_statement"
    )
}

/// `path` is that of the file which holds the statement.
pub fn names_imported_by(path: &str, tree: &SourceTree, statement: Node) -> Vec<ImportedName> {
    let mut items = children(statement);
    let module = match statement.kind() {
        "import_from_statement" => Some(module_of(path, &tree.text(items.remove(0)))),
        "future_import_statement" => Some("__future__".into()),
        _ => None,
    };
    let mut names = Vec::new();
    for item in items {
        let written = tree.field_text(item, "name").unwrap_or(tree.text(item));
        let alias = tree.field_text(item, "alias");
        let loaded = match &module {
            Some(module) => format!("{module}.{written}"),
            None => written.to_string(),
        };
        let first_step = written.split('.').next().unwrap_or_default();
        let meaning = if module.is_some() || alias.is_some() {
            loaded.clone()
        } else {
            first_step.into()
        };
        names.push(ImportedName {
            bound: alias.as_deref().unwrap_or(first_step).into(),
            loaded,
            meaning,
        });
    }
    names
}

/// The names of a chain of attributes such as `os.path.join`. Any other expression has none.
pub fn chain_of(tree: &SourceTree, expression: Node) -> Option<Vec<String>> {
    let mut names = Vec::new();
    let mut node = expression;
    while node.kind() == "attribute" {
        names.push(tree.field_text(node, "attribute")?.into_owned());
        node = node.child_by_field_name("object")?;
    }
    if node.kind() != "identifier" {
        return None;
    }
    names.push(tree.text(node).into_owned());
    names.reverse();
    Some(names)
}

fn module_of(importer: &str, written: &str) -> String {
    let name = written.trim_start_matches('.');
    if name.len() == written.len() {
        return name.into();
    }
    let mut package = importer;
    for _ in name.len()..written.len() {
        package = folder(package);
    }
    if name.is_empty() {
        return format!(".{}", file_name(package));
    }
    format!(".{}.{name}", file_name(package))
}
