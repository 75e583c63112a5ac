//! Finds a Python file's imports, and the tests that pytest collects from it by default.

use std::borrow::Cow;

use tree_sitter::Node;

use super::nodes::{name_in_module, without_decorators};
use crate::syntax::tree::{SourceTree, children, descend};
use crate::syntax::{DefinedTest, SourceSummary};

pub fn summarize(tree: &SourceTree) -> SourceSummary {
    let mut tests = Vec::new();
    let file = TestHolder {
        id_prefix: String::new(),
        runs_tests: true,
    };
    find_tests(tree, tree.root(), &file, &mut tests);
    SourceSummary {
        imports: find_imports(tree),
        tests,
        ..SourceSummary::default()
    }
}

/// The dotted names of all that the file imports, also inside functions.
fn find_imports(tree: &SourceTree) -> Vec<String> {
    let mut imports = Vec::new();
    descend(tree.root(), |node| {
        match node.kind() {
            "import_statement" => imports.extend(names_in_import(tree, node).map(String::from)),
            "import_from_statement" => {
                let mut names = names_in_import(tree, node);
                let module = names.next().unwrap_or_default();
                imports.extend(names.map(|name| name_in_module(&module, &name)));
            }
            _ => return true,
        }
        false
    });
    imports
}

/// The names in an import statement without their aliases. After `from`, the first is the module.
fn names_in_import<'s>(
    tree: &SourceTree<'s>,
    statement: Node,
) -> impl Iterator<Item = Cow<'s, str>> {
    children(statement)
        .into_iter()
        .map(|name| tree.text(without_alias(name)))
}

fn without_alias(name: Node) -> Node {
    match name.kind() {
        "aliased_import" => name.child_by_field_name("name").unwrap_or(name),
        _ => name,
    }
}

/// The class or the file whose body is being searched for tests.
struct TestHolder {
    /// What the ids of its tests start with, such as `TestOuter::TestInner::`.
    id_prefix: String,
    /// The tests of a class that pytest does not collect run only in its subclasses.
    runs_tests: bool,
}

fn find_tests(tree: &SourceTree, body: Node, holder: &TestHolder, tests: &mut Vec<DefinedTest>) {
    for statement in children(body) {
        let definition = without_decorators(statement);
        let Some(name) = tree.field_text(definition, "name") else {
            continue;
        };
        match definition.kind() {
            "class_definition" => {
                if let Some(class_body) = definition.child_by_field_name("body") {
                    let class = class_in(holder, tree, definition, &name);
                    find_tests(tree, class_body, &class, tests);
                }
            }
            "function_definition" if name.starts_with("test") => {
                let id = format!("{}{name}", holder.id_prefix);
                tests.push(DefinedTest::new(tree, definition, id, holder.runs_tests));
            }
            _ => {}
        }
    }
}

fn class_in(outer: &TestHolder, tree: &SourceTree, class: Node, name: &str) -> TestHolder {
    let bases = tree.field_text(class, "superclasses").unwrap_or_default();
    let is_collected = name.starts_with("Test") || bases.contains("TestCase");
    TestHolder {
        id_prefix: format!("{}{name}::", outer.id_prefix),
        runs_tests: outer.runs_tests && is_collected,
    }
}
