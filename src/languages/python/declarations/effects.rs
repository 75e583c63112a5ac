//! Judges whether Python code that runs on import may do more than work out a value.

use tree_sitter::Node;

use super::imported_names::chain_of;
use super::libraries;
use super::mentions::Module;
use crate::syntax::tree::{children, descend};

impl Module<'_> {
    /// Whether the code of `root`, without the nodes that are `left_out`, calls anything that is
    /// not known to be pure. To apply a decorator is to call it.
    pub fn has_effects(&self, root: Node, left_out: &[Node]) -> bool {
        let mut has_effects = false;
        descend(root, |node| {
            if left_out.iter().any(|other| other.id() == node.id()) {
                return false;
            }
            let callee = match node.kind() {
                "lambda" => return false,
                "call" | "decorator" => callee_of(node),
                _ => None,
            };
            has_effects |= callee.is_some_and(|callee| !self.is_pure(callee));
            !has_effects
        });
        has_effects
    }

    /// Whether a call or a decorator is one of pytest's, whose effects stay with the tests of the
    /// file.
    pub fn calls_pytest(&self, node: Node) -> bool {
        let chain = callee_of(node).and_then(|callee| chain_of(self.parsed.tree(), callee));
        chain.is_some_and(|chain| self.imported.always_means(&chain, libraries::is_of_pytest))
    }

    /// The simple names of a class's bases, without those that are known to ignore their
    /// subclasses. A base that is worked out by an expression gets a name that no class has.
    pub fn doubtful_bases(&self, class: Node) -> Vec<String> {
        let tree = self.parsed.tree();
        let mut bases = Vec::new();
        for argument in class_arguments(class) {
            let base = match argument.kind() {
                "keyword_argument" => continue,
                "subscript" => argument.child_by_field_name("value").unwrap_or(argument),
                _ => argument,
            };
            let Some(chain) = chain_of(tree, base) else {
                bases.push(tree.text(base).into_owned());
                continue;
            };
            let is_plain = match self.imported.meanings_of(&chain).first() {
                Some(_) => self.imported.always_means(&chain, libraries::is_plain_base),
                None => libraries::is_builtin_base(&chain[0]),
            };
            if !is_plain {
                bases.extend(chain.last().cloned());
            }
        }
        bases
    }

    /// Whether the class has a metaclass that is not from the standard library.
    pub fn has_own_metaclass(&self, class: Node) -> bool {
        let tree = self.parsed.tree();
        class_arguments(class).into_iter().any(|argument| {
            if tree.field_text(argument, "name").as_deref() != Some("metaclass") {
                return false;
            }
            let value = argument.child_by_field_name("value");
            let chain = value.and_then(|value| chain_of(tree, value));
            !chain.is_some_and(|chain| self.imported.always_means(&chain, libraries::is_standard))
        })
    }

    fn is_pure(&self, callee: Node) -> bool {
        let tree = self.parsed.tree();
        if let Some(chain) = chain_of(tree, callee) {
            if !self.imported.meanings_of(&chain).is_empty() {
                return self
                    .imported
                    .always_means(&chain, libraries::is_pure_callable);
            }
            if let [name] = &chain[..] {
                return libraries::is_pure_builtin(name);
            }
        }
        let method = tree.field_text(callee, "attribute");
        method.is_some_and(|method| libraries::is_pure_method(&method))
    }
}

/// What a call calls, or what a decorator is made from.
pub fn callee_of(node: Node) -> Option<Node> {
    let expression = match node.kind() {
        "decorator" => *children(node).first()?,
        _ => node,
    };
    if expression.kind() == "call" {
        return expression.child_by_field_name("function");
    }
    Some(expression)
}

fn class_arguments(class: Node) -> Vec<Node> {
    match class.child_by_field_name("superclasses") {
        Some(arguments) => children(arguments),
        None => Vec::new(),
    }
}
