//! What a file imports and names, and which tests it defines, as far as its source tells.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::tree::{SourceTree, descend, first_line};

/// What can be learned of a file without running or building it. Summaries are cached on disk.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SourceSummary {
    /// The package that the file declares. It is empty if the file declares none.
    pub package: String,
    /// The dotted names of modules, or of what is in them. A relative import starts with dots,
    /// and a wildcard ends in `*`.
    pub imports: Vec<String>,
    /// The names that may be of classes, in a language that can use a class without importing it.
    pub type_names: Vec<String>,
    /// What the file declares for its package, in such a language.
    pub top_level_names: Vec<String>,
    pub tests: Vec<DefinedTest>,
}

/// A test function or method, as its source shows it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DefinedTest {
    /// The test's id without the file or package, such as `Class::test` or `Outer$Inner#test`.
    pub name: String,
    pub line: u32,
    /// This is false in a class whose tests only run in its subclasses.
    pub runs_itself: bool,
    /// The [`name_hash`] of each name in its body, sorted.
    pub mentions: Vec<u32>,
}

impl DefinedTest {
    /// Describes the test that the node `definition` defines.
    pub fn new(tree: &SourceTree, definition: Node, name: String, runs: bool) -> Self {
        Self {
            name,
            line: first_line(definition),
            runs_itself: runs,
            mentions: mentioned_names(tree, definition),
        }
    }
}

/// A short stand-in for an identifier, which keeps the cached summaries small.
pub fn name_hash(name: &[u8]) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name) as u32
}

fn mentioned_names(tree: &SourceTree, definition: Node) -> Vec<u32> {
    let mut hashes = BTreeSet::new();
    descend(definition, |node| {
        if node.kind().ends_with("identifier") {
            hashes.insert(name_hash(tree.bytes(node)));
        }
        true
    });
    hashes.into_iter().collect()
}
