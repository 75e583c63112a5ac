//! Finds the names that a piece of Python code mentions.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::imported_names::{ImportedName, ImportedNames, chain_of, is_import, names_imported_by};
use crate::domain::text::file_name;
use crate::language::declarations::Mention;
use crate::syntax::Parsed;
use crate::syntax::tree::{children, descend};

/// Any longer string is prose or data, and not the name of something.
const MAX_NAME_BYTES: usize = 200;

/// A parsed file, with what is needed to tell what its names mean.
pub struct Module<'a> {
    pub path: &'a str,
    pub parsed: &'a Parsed<'a>,
    pub imported: ImportedNames,
}

impl Module<'_> {
    /// What the code of `root` mentions, without the nodes that are `left_out`.
    pub fn mentions_in(&self, root: Node, left_out: &[Node]) -> BTreeSet<Mention> {
        let tree = self.parsed.tree();
        let mut mentions = BTreeSet::new();
        // These name an attribute or a keyword argument, and so nothing that the file declares.
        let mut labels = Vec::new();
        descend(root, |node| {
            if labels.contains(&node.id()) || left_out.iter().any(|other| other.id() == node.id()) {
                return false;
            }
            if let Some(chain) = chain_of(tree, node) {
                self.add_chain(&chain, &mut mentions);
                return false;
            }
            if is_import(node) {
                for name in names_imported_by(self.path, tree, node) {
                    mentions.extend(mentions_of_import(&name));
                }
                return false;
            }
            match node.kind() {
                "attribute" => labels.extend(node.child_by_field_name("attribute").map(id_of)),
                "keyword_argument" => labels.extend(node.child_by_field_name("name").map(id_of)),
                "string_content" => self.add_string(&tree.text(node), &mut mentions),
                "dotted_name" => {
                    let steps = children(node).into_iter();
                    let chain: Vec<_> = steps.map(|step| tree.text(step).into_owned()).collect();
                    self.add_chain(&chain, &mut mentions);
                    return false;
                }
                _ if self.reaches_own_namespace(node) => {
                    mentions.insert(Mention::OwnFile);
                }
                _ => {}
            }
            true
        });
        mentions
    }

    fn reaches_own_namespace(&self, node: Node) -> bool {
        let tree = self.parsed.tree();
        match node.kind() {
            "subscript" => tree.bytes(node).ends_with(b"modules[__name__]"),
            "call" => {
                let arguments = node.child_by_field_name("arguments").map(children);
                let has_other_namespace = arguments.is_some_and(|arguments| arguments.len() > 1);
                match tree.field_text(node, "function").as_deref() {
                    Some("globals") => true,
                    Some("eval" | "exec") => !has_other_namespace,
                    _ => false,
                }
            }
            _ => false,
        }
    }

    fn add_chain(&self, chain: &[String], mentions: &mut BTreeSet<Mention>) {
        let Some(first) = chain.first() else {
            return;
        };
        mentions.insert(Mention::Local(first.clone()));
        if chain.iter().any(|name| name == "__subclasses__") {
            mentions.insert(Mention::Subclasses);
        }
        // A module can get into any other variable only where it is mentioned as a value.
        if self.imported.may_include(first) {
            add_path_through_modules(chain, mentions);
        }
    }

    /// A string may be a forward reference, the target of a patch, or the name of a file.
    fn add_string(&self, text: &str, mentions: &mut BTreeSet<Mention>) {
        if text.len() > MAX_NAME_BYTES {
            return;
        }
        let name = file_name(text);
        if name.contains('.') && !name.contains(char::is_whitespace) {
            mentions.insert(Mention::File(name.into()));
        }
        for term in text.split(['[', ']', ',', '|']).map(str::trim) {
            let chain: Vec<_> = term.split(['.', ':']).map(String::from).collect();
            if !chain.iter().all(|name| is_identifier(name)) {
                continue;
            }
            mentions.insert(Mention::Local(chain[0].clone()));
            if chain.len() > 1 {
                add_path_through_modules(&chain, mentions);
            }
        }
    }
}

/// An import depends on the name that it takes from a module. A module that is given another name
/// is not recognised under it, so such an import depends on the whole module.
pub fn mentions_of_import(name: &ImportedName) -> BTreeSet<Mention> {
    let mut steps = name.loaded.rsplit('.').filter(|step| !step.is_empty());
    let last = steps.next().unwrap_or_default();
    let module = steps.next();
    let mut mentions = BTreeSet::new();
    match module {
        Some(module) if last == "*" => {
            mentions.insert(Mention::Module(module.into()));
        }
        Some(module) => {
            mentions.insert(Mention::Member {
                module: module.into(),
                name: last.into(),
            });
        }
        None => {}
    }
    if name.meaning == name.loaded && name.bound != last {
        mentions.insert(Mention::Module(last.into()));
    }
    mentions
}

/// Any step of the chain may be a module, from which the next step is taken.
fn add_path_through_modules(chain: &[String], mentions: &mut BTreeSet<Mention>) {
    for pair in chain.windows(2) {
        let module = pair[0].clone();
        let name = pair[1].clone();
        if name == "__dict__" {
            mentions.insert(Mention::Module(module));
        } else {
            mentions.insert(Mention::Member { module, name });
        }
    }
    mentions.extend(chain.last().cloned().map(Mention::Module));
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|character| character.is_alphanumeric() || character == '_')
}

fn id_of(node: Node) -> usize {
    node.id()
}
