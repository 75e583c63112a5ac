//! Finds a Java file's package, imports, possible class names and JUnit tests.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::nodes::{declared_path, has_modifier, has_test_annotation};
use crate::syntax::tree::{SourceTree, children, descend};
use crate::syntax::{DefinedTest, SourceSummary};

pub fn summarize(tree: &SourceTree) -> SourceSummary {
    let mut summary = SourceSummary::default();
    let mut capitalised_names = BTreeSet::new();
    descend(tree.root(), |node| {
        match node.kind() {
            "package_declaration" => summary.package = declared_path(tree, node),
            "import_declaration" => summary.imports.push(declared_path(tree, node)),
            "identifier" | "type_identifier" if is_capitalised(tree, node) => {
                capitalised_names.insert(tree.text(node));
            }
            _ => return true,
        }
        false
    });
    summary.type_names = capitalised_names.into_iter().map(String::from).collect();

    for node in children(tree.root()) {
        summary
            .top_level_names
            .extend(tree.field_text(node, "name").map(String::from));
    }

    let file = TestHolder {
        id_prefix: String::new(),
        runs_tests: true,
        extends_test_case: false,
    };
    find_tests(tree, tree.root(), &file, &mut summary.tests);
    summary
}

fn is_capitalised(tree: &SourceTree, name: Node) -> bool {
    let first_byte = tree.source().get(name.start_byte());
    first_byte.is_some_and(u8::is_ascii_uppercase)
}

/// The class or the file whose body is being searched for tests.
struct TestHolder {
    /// What the ids of its tests start with, such as `Outer$Inner#`.
    id_prefix: String,
    /// The tests of an interface or an abstract class run only in its subclasses.
    runs_tests: bool,
    /// In a JUnit 3 class, a name that starts with `test` is enough to make a test.
    extends_test_case: bool,
}

fn find_tests(tree: &SourceTree, body: Node, holder: &TestHolder, tests: &mut Vec<DefinedTest>) {
    for node in children(body) {
        let Some(name) = tree.field_text(node, "name") else {
            continue;
        };
        match node.kind() {
            "class_declaration" | "interface_declaration" => {
                if let Some(class_body) = node.child_by_field_name("body") {
                    let class = class_in(holder, tree, node, &name);
                    find_tests(tree, class_body, &class, tests);
                }
            }
            "method_declaration" => {
                let is_test_by_name = holder.extends_test_case && name.starts_with("test");
                if is_test_by_name || has_test_annotation(tree, node) {
                    let id = format!("{}{name}", holder.id_prefix);
                    tests.push(DefinedTest::new(tree, node, id, holder.runs_tests));
                }
            }
            _ => {}
        }
    }
}

fn class_in(outer: &TestHolder, tree: &SourceTree, class: Node, name: &str) -> TestHolder {
    let superclass = tree.field_text(class, "superclass").unwrap_or_default();
    TestHolder {
        id_prefix: format!("{}{name}#", outer.id_prefix.replace('#', "$")),
        runs_tests: class.kind() == "class_declaration" && !has_modifier(class, "abstract"),
        extends_test_case: superclass.contains("TestCase"),
    }
}
