//! What Java's syntax means. The names of node kinds are those of tree-sitter-java.

mod masks;
pub(super) mod nodes;
mod pieces;
mod skimmer;
mod summary;
mod units;

use std::sync::LazyLock;

use tree_sitter::{Node, Query};

use crate::syntax::lexer::CommentSyntax;
use crate::syntax::masks::Mask;
use crate::syntax::skim::Skimmer;
use crate::syntax::tree::SourceTree;
use crate::syntax::{Contribution, Grammar, PieceHeader, SourceSummary, UnitStart};

pub struct JavaGrammar;

impl Grammar for JavaGrammar {
    fn tree_sitter_language(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn highlight_query(&self) -> &'static Query {
        static QUERY: LazyLock<Query> = LazyLock::new(|| {
            let language = JavaGrammar.tree_sitter_language();
            Query::new(&language, tree_sitter_java::HIGHLIGHTS_QUERY)
                .expect("a grammar's own query is valid")
        });
        &QUERY
    }

    fn comment_syntax(&self) -> CommentSyntax {
        skimmer::COMMENTS
    }

    fn skimmer(&self) -> &'static dyn Skimmer {
        &skimmer::JavaSkimmer
    }

    fn masks(&self, text: &[u8]) -> Vec<Mask> {
        masks::find(text)
    }

    fn unit_start<'t>(
        &self,
        tree: &SourceTree,
        node: Node<'t>,
        parent: Node<'t>,
    ) -> Option<UnitStart<'t>> {
        units::unit_start(tree, node, parent)
    }

    fn contribution(&self, _tree: &SourceTree, node: Node, _parent: Node) -> Contribution {
        units::contribution(node)
    }

    fn piece_header<'t, 's>(&self, tree: &SourceTree<'s>, node: Node<'t>) -> PieceHeader<'t, 's> {
        pieces::header(tree, node)
    }

    fn summary(&self, tree: &SourceTree) -> SourceSummary {
        summary::summarize(tree)
    }

    fn indentation_matters(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::syntax::Parsed;

    #[test]
    fn tests_are_found_by_annotation_or_by_the_rule_of_junit_3() {
        let source = indoc! {"
            package shop.cart;
            import static org.junit.Assert.*;
            abstract class Base {
                @org.junit.Test void inherited() {}
                void testNothing() {}
                class Old extends TestCase { void testTotal() {} }
            }
        "};
        let summary = SourceSummary::of(&Parsed::new(&JavaGrammar, source.as_bytes()));
        let tests: Vec<_> = summary
            .tests
            .iter()
            .map(|test| (test.name.as_str(), test.runs_itself))
            .collect();
        assert_eq!(summary.package, "shop.cart");
        assert_eq!(summary.imports, ["org.junit.Assert.*"]);
        assert_eq!(summary.type_names, ["Base", "Old", "Test", "TestCase"]);
        assert_eq!(
            tests,
            [("Base#inherited", false), ("Base$Old#testTotal", true)]
        );
    }
}
