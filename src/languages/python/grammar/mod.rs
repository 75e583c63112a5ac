//! What Python's syntax means. The names of node kinds are those of tree-sitter-python.

mod masks;
pub(super) mod nodes;
mod pieces;
mod skimmer;
mod statements;
mod summary;
mod units;

use std::sync::LazyLock;

use tree_sitter::{Node, Query};

use crate::domain::LineSet;
use crate::syntax::lexer::CommentSyntax;
use crate::syntax::masks::Mask;
use crate::syntax::skim::Skimmer;
use crate::syntax::tree::SourceTree;
use crate::syntax::{Contribution, Grammar, PieceHeader, SourceSummary, Statements, UnitStart};

pub struct PythonGrammar;

impl Grammar for PythonGrammar {
    fn tree_sitter_language(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn highlight_query(&self) -> &'static Query {
        static QUERY: LazyLock<Query> = LazyLock::new(|| {
            let language = PythonGrammar.tree_sitter_language();
            Query::new(&language, tree_sitter_python::HIGHLIGHTS_QUERY)
                .expect("a grammar's own query is valid")
        });
        &QUERY
    }

    fn comment_syntax(&self) -> CommentSyntax {
        skimmer::COMMENTS
    }

    fn skimmer(&self) -> &'static dyn Skimmer {
        &skimmer::PythonSkimmer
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

    fn contribution(&self, tree: &SourceTree, node: Node, parent: Node) -> Contribution {
        units::contribution(tree, node, parent)
    }

    fn piece_header<'t, 's>(&self, tree: &SourceTree<'s>, node: Node<'t>) -> PieceHeader<'t, 's> {
        pieces::header(tree, node)
    }

    fn summary(&self, tree: &SourceTree) -> SourceSummary {
        summary::summarize(tree)
    }

    fn statements(&self, tree: &SourceTree, excluded: &LineSet) -> Statements {
        statements::find(tree, excluded)
    }

    fn indentation_matters(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::syntax::Parsed;

    #[test]
    fn imports_are_dotted_and_only_collected_classes_run_their_tests() {
        let source = indoc! {"
            import os.path as paths
            from . import cart
            class Shared:
                def test_inherited(self):
                    from ..shop.prices import total as sum_up
            class TestCart(Shared):
                @slow
                def test_total(self): pass
                def helper(self): pass
        "};
        let summary = SourceSummary::of(&Parsed::new(&PythonGrammar, source.as_bytes()));
        let tests: Vec<_> = summary
            .tests
            .iter()
            .map(|test| (test.name.as_str(), test.runs_itself))
            .collect();
        assert_eq!(summary.imports, ["os.path", ".cart", "..shop.prices.total"]);
        assert_eq!(
            tests,
            [
                ("Shared::test_inherited", false),
                ("TestCart::test_total", true)
            ]
        );
    }

    #[test]
    fn only_statements_that_can_run_and_are_not_excluded_count() {
        let source = indoc! {r#"
            def total(prices):
                """A docstring."""
                count: int
                if debugging:
                    log(prices)
                if any(
                    prices):
                    return 1
                else:
                    return 0
                unreachable()
        "#};
        let excluded = LineSet::from_iter([4]);
        let statements = Statements::of(&Parsed::new(&PythonGrammar, source.as_bytes()), &excluded);
        assert_eq!(statements.executable, LineSet::from_iter([1, 6, 8, 10]));
        assert_eq!(statements.first_line_of(7), 6);
        assert_eq!(Vec::from_iter(statements.branches), [(6, 8..=8)]);
    }
}
