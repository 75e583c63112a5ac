//! Reads the wiring of a Java file: its package, imports and scopes, and the term of each node.

use tree_sitter::Node;

use super::declarations::declare;
use super::expressions::expression_term;
use super::types::type_term;
use crate::languages::java::grammar::nodes::{declared_path, is_type_declaration};
use crate::syntax::tree::{fills_field, first_line};
use crate::syntax::wiring::{TermId, WILDCARD, WiringBuilder, WiringReader};

pub struct JavaReader;

impl WiringReader for JavaReader {
    fn enter<'t>(&self, builder: &mut WiringBuilder<'t>, node: Node<'t>, parent: Node<'t>) -> bool {
        if is_type_in_signature(node, parent) {
            builder.is_in_signature = true;
        }
        match node.kind() {
            "package_declaration" => {
                builder.set_package(declared_path(builder.tree, node));
                return false;
            }
            "import_declaration" => {
                read_import(builder, node);
                return false;
            }
            // A module names no class that it uses, and a dotted name is read whole.
            "module_declaration" | "scoped_identifier" | "scoped_type_identifier" => return false,
            // No code of the classes that these name runs for this one, so they need no stub.
            "permits" | "annotation" | "marker_annotation" => return false,
            "class_body" if has_anonymous_class(parent) => {
                open_anonymous_class(builder, node, parent);
            }
            kind if has_local_variables(kind) => builder.open_block(node),
            kind if is_type_declaration(kind) => {
                builder.open_class(node, first_line(node));
                builder.current_scope().is_plain_value =
                    matches!(kind, "record_declaration" | "enum_declaration");
            }
            _ => {}
        }
        true
    }

    fn leave<'t>(
        &self,
        builder: &mut WiringBuilder<'t>,
        node: Node<'t>,
        parent: Node<'t>,
    ) -> Option<TermId> {
        let term =
            type_term(builder, node, parent).or_else(|| expression_term(builder, node, parent));
        if is_type_in_signature(node, parent) {
            builder.is_in_signature = false;
        }
        if term.is_none() {
            declare(builder, node, parent);
        }
        term
    }
}

/// Whether the node is the whole type of a field, a parameter or a result.
fn is_type_in_signature(node: Node, parent: Node) -> bool {
    match parent.kind() {
        "field_declaration"
        | "constant_declaration"
        | "formal_parameter"
        | "method_declaration" => fills_field(node, parent, "type"),
        "spread_parameter" => node.kind().contains("type"),
        _ => false,
    }
}

fn has_local_variables(kind: &str) -> bool {
    matches!(
        kind,
        "block"
            | "constructor_body"
            | "method_declaration"
            | "constructor_declaration"
            | "lambda_expression"
            | "for_statement"
            | "enhanced_for_statement"
            | "catch_clause"
            | "try_with_resources_statement"
    )
}

/// Whether a class body in this node makes an anonymous class.
fn has_anonymous_class(node: Node) -> bool {
    matches!(node.kind(), "object_creation_expression" | "enum_constant")
}

fn open_anonymous_class<'t>(builder: &mut WiringBuilder<'t>, body: Node<'t>, holder: Node<'t>) {
    builder.open_class(body, first_line(body));
    if let Some(written_type) = holder.child_by_field_name("type") {
        let supertype = builder.term_of(written_type);
        builder.current_scope().supertypes.push(supertype);
    }
}

fn read_import(builder: &mut WiringBuilder, declaration: Node) {
    let dotted = declared_path(builder.tree, declaration);
    match dotted.rsplit_once('.') {
        Some((owner, WILDCARD)) => builder.add_import(WILDCARD, owner.into()),
        Some((_, name)) => builder.add_import(name, dotted.clone()),
        None => {}
    }
}
