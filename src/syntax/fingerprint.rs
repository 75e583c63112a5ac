//! Hashes a part of a syntax tree, so that a change of layout or comments leaves the hash as it is.

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::grammar::Contribution;
use super::parsed::Parsed;
use super::tree::{Visitor, walk};

/// Hashes the code of `node`, without the nodes that are `left_out`. Documentation counts by its
/// exact text, since code can read it. Parts with a different `seed` get different hashes.
pub fn fingerprint(parsed: &Parsed, node: Node, left_out: &[Node], seed: u64) -> u64 {
    let mut hasher = Hasher {
        parsed,
        left_out,
        ancestors: Vec::new(),
        hash: seed,
    };
    walk(node, &mut hasher);
    hasher.hash
}

/// Hashes a text that is no part of the tree, to serve as a seed or to extend a fingerprint.
pub fn fingerprint_text(text: &str, seed: u64) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), seed)
}

struct Hasher<'a, 't> {
    parsed: &'a Parsed<'a>,
    left_out: &'a [Node<'a>],
    ancestors: Vec<Ancestor<'t>>,
    hash: u64,
}

struct Ancestor<'t> {
    node: Node<'t>,
    /// Whether its kind is in the hash. Then its end is too, which records the nesting.
    is_hashed: bool,
}

impl<'t> Visitor<'t> for Hasher<'_, 't> {
    fn enter(&mut self, node: Node<'t>) -> bool {
        let parent = self.ancestors.last().map_or(node, |parent| parent.node);
        let tree = self.parsed.tree();
        let is_left_out = self.left_out.iter().any(|other| other.id() == node.id());
        let contribution = if node.is_extra() || is_left_out {
            Contribution::Nothing
        } else {
            self.parsed.grammar.contribution(tree, node, parent)
        };
        let mut is_hashed = false;
        let mut visits_children = false;
        match contribution {
            Contribution::Nothing => {}
            Contribution::ChildrenOnly => visits_children = true,
            Contribution::Everything if node.child_count() > 0 => {
                self.add(&node.kind_id().to_le_bytes());
                is_hashed = true;
                visits_children = true;
            }
            Contribution::Everything | Contribution::Documentation(_) => self.add(tree.bytes(node)),
            Contribution::Text(text) => self.add(text.as_bytes()),
        }
        self.ancestors.push(Ancestor { node, is_hashed });
        visits_children
    }

    fn leave(&mut self, _node: Node<'t>) {
        if self.ancestors.pop().is_some_and(|left| left.is_hashed) {
            self.add(b")");
        }
    }
}

impl Hasher<'_, '_> {
    fn add(&mut self, bytes: &[u8]) {
        self.hash = xxh3_64_with_seed(bytes, self.hash);
    }
}
