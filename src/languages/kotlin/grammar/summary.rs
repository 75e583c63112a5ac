//! Finds a Kotlin file's package, its imports, the names that it declares and uses, and its tests.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::nodes::{
    class_body, declared_name, declared_path, has_modifier, has_test_annotation, is_class, names_in,
};
use crate::syntax::tree::{SourceTree, children};
use crate::syntax::{DefinedTest, SourceSummary};

pub fn summarize(tree: &SourceTree) -> SourceSummary {
    let mut summary = SourceSummary::default();
    // A function or a property of the same package needs no import, so any name may be one.
    let mut used_names = BTreeSet::new();
    for node in children(tree.root()) {
        match node.kind() {
            "package_header" => summary.package = declared_path(tree, node),
            "import_list" => {
                let headers = children(node).into_iter();
                summary
                    .imports
                    .extend(headers.map(|header| declared_path(tree, header)));
            }
            _ => {
                summary.top_level_names.extend(declared_name(tree, node));
                used_names.extend(names_in(tree, node, &[]));
                find_tests(tree, node, "", &mut summary.tests);
            }
        }
    }
    summary.type_names = used_names.into_iter().collect();
    summary
}

/// `outer_classes` is empty, or ends in `$`.
fn find_tests(tree: &SourceTree, class: Node, outer_classes: &str, tests: &mut Vec<DefinedTest>) {
    if !is_class(class.kind()) {
        return;
    }
    let Some((body, name)) = class_body(class).zip(declared_name(tree, class)) else {
        return;
    };
    let suite = format!("{outer_classes}{name}");
    let mut cursor = class.walk();
    let is_interface = class
        .children(&mut cursor)
        .any(|it| it.kind() == "interface");
    let runs_tests = !is_interface && !has_modifier(tree, class, "abstract");
    for member in children(body) {
        if member.kind() == "function_declaration"
            && has_test_annotation(tree, member)
            && let Some(function) = declared_name(tree, member)
        {
            let id = format!("{suite}#{function}");
            tests.push(DefinedTest::new(tree, member, id, runs_tests));
        }
        find_tests(tree, member, &format!("{suite}$"), tests);
    }
}
