//! What Kotlin's syntax means. The names of node kinds are those of tree-sitter-kotlin.

mod masks;
pub(super) mod nodes;
mod summary;
pub(super) mod units;

use std::borrow::Cow;
use std::sync::LazyLock;

use tree_sitter::{Node, Query};

use crate::syntax::lexer::CommentSyntax;
use crate::syntax::masks::Mask;
use crate::syntax::skim::{SkimmedFunction, Skimmer};
use crate::syntax::tree::SourceTree;
use crate::syntax::{Contribution, Grammar, PieceHeader, PieceKind, SourceSummary, UnitStart};

pub struct KotlinGrammar;

impl Grammar for KotlinGrammar {
    fn tree_sitter_language(&self) -> tree_sitter::Language {
        tree_sitter_kotlin_sg::LANGUAGE.into()
    }

    fn highlight_query(&self) -> &'static Query {
        static QUERY: LazyLock<Query> = LazyLock::new(|| {
            let language = KotlinGrammar.tree_sitter_language();
            Query::new(&language, tree_sitter_kotlin_sg::HIGHLIGHTS_QUERY)
                .expect("a grammar's own query is valid")
        });
        &QUERY
    }

    fn comment_syntax(&self) -> CommentSyntax {
        masks::COMMENTS
    }

    fn skimmer(&self) -> &'static dyn Skimmer {
        &NoSkimming
    }

    fn masks(&self, text: &[u8]) -> Vec<Mask> {
        masks::find(text)
    }

    fn respell(&self, text: &[u8]) -> Option<Vec<u8>> {
        Some(masks::with_semicolons_before_braces(text))
    }

    fn unit_start<'t>(
        &self,
        tree: &SourceTree,
        node: Node<'t>,
        parent: Node<'t>,
    ) -> Option<UnitStart<'t>> {
        units::unit_start(tree, node, parent)
    }

    fn contribution(&self, tree: &SourceTree, node: Node, _parent: Node) -> Contribution {
        units::contribution(tree, node)
    }

    fn piece_header<'t, 's>(&self, tree: &SourceTree<'s>, node: Node<'t>) -> PieceHeader<'t, 's> {
        let kind = match node.kind() {
            "package_header" => PieceKind::Package,
            "import_list" => PieceKind::Import,
            "function_declaration" => PieceKind::Function,
            kind if nodes::is_class(kind) => PieceKind::Class,
            _ => PieceKind::Other,
        };
        PieceHeader {
            kind,
            name: nodes::declared_name(tree, node).map(Cow::Owned),
            class_body: nodes::class_body(node),
        }
    }

    fn summary(&self, tree: &SourceTree) -> SourceSummary {
        summary::summarize(tree)
    }

    fn indentation_matters(&self) -> bool {
        false
    }
}

/// A brace after a round bracket may open a class or a lambda too, so only the parser can find
/// functions, and each file is parsed whole.
struct NoSkimming;

impl Skimmer for NoSkimming {
    fn outermost_functions(&self, _text: &[u8]) -> Vec<SkimmedFunction> {
        Vec::new()
    }

    fn are_adjacent(&self, _text: &[u8], _: &SkimmedFunction, _: &SkimmedFunction) -> bool {
        false
    }

    fn placeholder(&self, _number: usize) -> String {
        String::new()
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::syntax::{Outline, Parsed};

    const SOURCE: &str = indoc! {"
        package shop
        import shop.prices.*
        import kotlin.test.Test as Check
        const val LIMIT = 3
        fun List<Int>.doubled(vararg more: String?) = map { it * 2 }
        class Cart(val size: Int) {
            val isEmpty: Boolean
                get() = size == 0
            constructor(text: String) : this(text.length)
            companion object { fun empty() = Cart(0) }
            @Test fun `doesn't overflow`() {}
            @Nested inner class Full {
                @ParameterizedTest fun refuses(item: Int) {}
            }
        }
        enum class Unit { GRAM, KILO { override fun toString() = \"kg\" } }
    "};

    #[test]
    fn functions_accessors_and_constructors_are_units() {
        let parsed = Parsed::new(&KotlinGrammar, SOURCE.as_bytes());
        let outline = Outline::of(&parsed, "Cart").unwrap();
        let name_on = |line| outline.units[outline.unit_on_line(line)].name.as_str();
        let expected = [
            (4, "<clinit>"),
            (5, "doubled(List, String)"),
            (7, "Cart.<init>"),
            (8, "Cart.isEmpty()"),
            (9, "Cart.constructor(String)"),
            (10, "Cart.empty()"),
            (11, "Cart.doesn't overflow()"),
            (16, "Unit.KILO.toString()"),
        ];
        assert_eq!(expected.map(|(line, _)| (line, name_on(line))), expected);
    }

    #[test]
    fn tests_have_the_names_that_the_jvm_gives_them() {
        let summary = SourceSummary::of(&Parsed::new(&KotlinGrammar, SOURCE.as_bytes()));
        let tests: Vec<_> = summary.tests.iter().map(|test| &test.name).collect();
        assert_eq!(tests, ["Cart#doesn't overflow", "Cart$Full#refuses"]);
        assert_eq!(summary.imports, ["shop.prices.*", "kotlin.test.Test"]);
        assert_eq!(
            summary.top_level_names,
            ["LIMIT", "doubled", "Cart", "Unit"]
        );
    }
}
