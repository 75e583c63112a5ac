//! The terms of Python's expressions.

use tree_sitter::Node;

use super::hints::hint_term;
use crate::syntax::tree::fills_field;
use crate::syntax::wiring::{Form, NameKind, TermId, UNKNOWN, WiringBuilder};

/// The term of a node that is an expression or a type hint, if it may lead to a class.
pub fn expression_term<'t>(
    builder: &mut WiringBuilder<'t>,
    node: Node<'t>,
    parent: Node<'t>,
) -> Option<TermId> {
    let tree = builder.tree;
    let term = match node.kind() {
        "identifier" if is_read_as_value(node, parent) => {
            builder.local_or_name(node, &tree.text(node), NameKind::Any)
        }
        "type" => hint_term(builder, node, parent),
        "attribute" => {
            let name = node.child_by_field_name("attribute")?;
            let owner = builder.term_of_field(node, "object");
            builder.add_access(name, owner, &tree.text(name), NameKind::Any)
        }
        "call" => call(builder, node)?,
        "subscript" => subscript(builder, node)?,
        "list" | "set" => {
            let first_element = known(builder.term_of(node.named_child(0)))?;
            builder.add_term(node, Form::container_of(first_element))
        }
        "list_comprehension" => {
            let element = builder.term_of_field(node, "body");
            builder.add_term(node, Form::container_of(element))
        }
        "parenthesized_expression" | "await" | "conditional_expression" => {
            builder.term_of(node.named_child(0))
        }
        "boolean_operator" => {
            let left = known(builder.term_of_field(node, "left"));
            let right = known(builder.term_of_field(node, "right"));
            left.or(right)?
        }
        _ => return None,
    };
    Some(term)
}

fn known(term: TermId) -> Option<TermId> {
    if term == UNKNOWN { None } else { Some(term) }
}

/// Whether an identifier is read, rather than assigned to or a part of something larger.
fn is_read_as_value(identifier: Node, parent: Node) -> bool {
    match parent.kind() {
        "parameters"
        | "lambda_parameters"
        | "typed_parameter"
        | "list_splat_pattern"
        | "dictionary_splat_pattern"
        | "pattern_list"
        | "tuple_pattern"
        | "list_pattern"
        | "as_pattern_target" => false,
        "assignment" | "for_statement" | "for_in_clause" => {
            !fills_field(identifier, parent, "left")
        }
        "dotted_name" => parent.named_child(0) == Some(identifier),
        _ => {
            !fills_field(identifier, parent, "name")
                && !fills_field(identifier, parent, "attribute")
        }
    }
}

fn call<'t>(builder: &mut WiringBuilder<'t>, node: Node<'t>) -> Option<TermId> {
    let function = node.child_by_field_name("function")?;
    let form = match builder.tree.bytes(function) {
        b"super" => Form::Super,
        _ => Form::call_of(builder.term_of(function)),
    };
    Some(builder.add_term(node, form))
}

/// Indexing gives an element, except that `Base[T]` among a class's bases stands for `Base`.
fn subscript<'t>(builder: &mut WiringBuilder<'t>, node: Node<'t>) -> Option<TermId> {
    let container = builder.term_of_field(node, "value");
    if builder.grandparent()?.kind() == "class_definition" {
        return Some(container);
    }
    Some(builder.add_term(node, Form::Element { container }))
}
