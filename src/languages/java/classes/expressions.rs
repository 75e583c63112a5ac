//! The terms of Java's expressions.

use tree_sitter::Node;

use crate::syntax::tree::{children, fills_field};
use crate::syntax::wiring::{Form, NameKind, TermId, WiringBuilder};

/// The term of a node that is an expression, if it may lead to a class.
pub fn expression_term<'t>(
    builder: &mut WiringBuilder<'t>,
    node: Node<'t>,
    parent: Node<'t>,
) -> Option<TermId> {
    let tree = builder.tree;
    let term = match node.kind() {
        "identifier" if is_read_as_value(node, parent) => {
            builder.local_or_name(node, &tree.text(node), NameKind::Value)
        }
        "this" => builder.add_term(node, Form::This),
        "super" => builder.add_term(node, Form::Super),
        "field_access" => field_access(builder, node)?,
        "method_invocation" => method_invocation(builder, node)?,
        "method_reference" => method_reference(builder, node)?,
        "object_creation_expression" => constructor_call(builder, node, "type"),
        "explicit_constructor_invocation" => constructor_call(builder, node, "constructor"),
        "array_access" => {
            let container = builder.term_of_field(node, "array");
            builder.add_term(node, Form::Element { container })
        }
        "cast_expression" => builder.term_of_field(node, "type"),
        "assignment_expression" => builder.term_of_field(node, "left"),
        "parenthesized_expression" | "ternary_expression" => builder.term_of(children(node).pop()),
        _ => return None,
    };
    Some(term)
}

/// Whether an identifier is read, rather than declared or a part of something larger.
fn is_read_as_value(identifier: Node, parent: Node) -> bool {
    match parent.kind() {
        "method_reference" => parent.child(0) == Some(identifier),
        "inferred_parameters"
        | "labeled_statement"
        | "break_statement"
        | "continue_statement"
        | "type_pattern"
        | "record_pattern_component" => false,
        _ => !["name", "field", "key", "parameters"]
            .iter()
            .any(|field| fills_field(identifier, parent, field)),
    }
}

fn field_access<'t>(builder: &mut WiringBuilder<'t>, node: Node<'t>) -> Option<TermId> {
    let owner = builder.term_of_field(node, "object");
    let field = builder.tree.field_text(node, "field")?;
    // `Outer.this` is an instance of the class that it names.
    if field == "this" || field == "super" {
        return Some(builder.add_term(node, Form::instance_of(owner)));
    }
    Some(builder.add_access(node, owner, &field, NameKind::Value))
}

fn method_invocation<'t>(builder: &mut WiringBuilder<'t>, node: Node<'t>) -> Option<TermId> {
    let name_node = node.child_by_field_name("name")?;
    let name = builder.tree.text(name_node);
    let kind = NameKind::Method {
        argument_count: argument_count(node),
    };
    let method = match node.child_by_field_name("object") {
        Some(object) => builder.add_access(name_node, builder.term_of(object), &name, kind),
        None => builder.add_name(name_node, &name, kind),
    };
    Some(builder.add_term(node, Form::call_of(method)))
}

/// Reads `Owner::method`, or `Class::new`, which counts as a call to a constructor.
fn method_reference<'t>(builder: &mut WiringBuilder<'t>, node: Node<'t>) -> Option<TermId> {
    match children(node)[..] {
        [owner, .., method] if method.kind() == "identifier" => {
            let name = builder.tree.text(method);
            let kind = NameKind::Method {
                argument_count: None,
            };
            Some(builder.add_access(node, builder.term_of(owner), &name, kind))
        }
        [class, ..] => Some(builder.add_term(node, Form::call_of(builder.term_of(class)))),
        [] => None,
    }
}

/// `class_field` is the field of the node that says which class is constructed.
fn constructor_call<'t>(
    builder: &mut WiringBuilder<'t>,
    node: Node<'t>,
    class_field: &str,
) -> TermId {
    let call = Form::Call {
        callee: builder.term_of_field(node, class_field),
        argument_count: argument_count(node),
    };
    builder.add_term(node, call)
}

fn argument_count(call: Node) -> Option<usize> {
    let arguments = call.child_by_field_name("arguments")?;
    Some(children(arguments).len())
}
