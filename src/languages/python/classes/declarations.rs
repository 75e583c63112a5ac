//! Records what Python's definitions and assignments introduce: bases, members and local variables.
//!
//! A variable has the type of its hint, or else that of its latest value.

use tree_sitter::Node;

use super::surroundings::{has_decorator, is_in_function};
use crate::syntax::tree::{children, first_line};
use crate::syntax::wiring::{Form, Member, TermId, UNKNOWN, WiringBuilder};

pub const CONSTRUCTOR_NAME: &str = "__init__";

/// How the decorators end that make a method look like a field.
const PROPERTY_DECORATORS: [&str; 3] = ["property", ".setter", ".deleter"];

/// How the names end of the bases that make a class an exception, an enum or a record.
const VALUE_BASE_ENDINGS: [&str; 7] = [
    "Exception",
    "Error",
    "Warning",
    "Enum",
    "Flag",
    "NamedTuple",
    "TypedDict",
];

/// Records what the node declares, if anything. Its children have been read.
pub fn declare<'t>(builder: &mut WiringBuilder<'t>, node: Node<'t>, parent: Node<'t>) {
    if matches!(parent.kind(), "parameters" | "lambda_parameters") {
        bind_parameter(builder, node, parent);
        return;
    }
    match node.kind() {
        "argument_list" if parent.kind() == "class_definition" => set_bases(builder, node),
        "assignment" => {
            let hint = node.child_by_field_name("type");
            let value = builder.term_of(hint.or(node.child_by_field_name("right")));
            assign_to_field_of(builder, node, "left", value);
        }
        "named_expression" => {
            let value = builder.term_of_field(node, "value");
            assign_to_field_of(builder, node, "name", value);
        }
        "as_pattern" => bind_alias(builder, node),
        "function_definition" if !is_in_function(builder) => {
            declare_function(builder, node, parent);
        }
        _ => {}
    }
}

fn set_bases<'t>(builder: &mut WiringBuilder<'t>, list: Node<'t>) {
    let bases = children(list)
        .into_iter()
        .map(|base| builder.term_of(base))
        .collect();
    let is_value_base = |base: Node| {
        let name = builder.tree.text(base);
        VALUE_BASE_ENDINGS
            .iter()
            .any(|ending| name.ends_with(ending))
    };
    let has_value_base = children(list).into_iter().any(is_value_base);
    let scope = builder.current_scope();
    scope.supertypes = bases;
    scope.is_plain_value |= has_value_base;
}

/// Reads `X as name` after `with`, `except` or `case`, where the name gets an instance of `X`.
fn bind_alias<'t>(builder: &mut WiringBuilder<'t>, pattern: Node<'t>) {
    let class = builder.term_of(pattern.named_child(0));
    let instance = builder.add_term(pattern, Form::instance_of(class));
    if let Some(alias) = pattern.child_by_field_name("alias")
        && let Some(target) = alias.named_child(0)
    {
        assign(builder, target, instance);
    }
}

fn declare_function<'t>(builder: &mut WiringBuilder<'t>, definition: Node<'t>, parent: Node<'t>) {
    let tree = builder.tree;
    let Some(name) = tree.field_text(definition, "name") else {
        return;
    };
    let result = builder.term_of_field(definition, "return_type");
    if has_decorator(tree, parent, &PROPERTY_DECORATORS) {
        builder.declare_field(&name, result, name.to_string());
        return;
    }
    let mut declaration = builder.declaration_text(definition, &["name", "parameters"]);
    if let Some(result_hint) = tree.field_text(definition, "return_type") {
        declaration.push_str(" -> ");
        declaration.push_str(&result_hint);
    }
    let function = Member {
        can_be_overridden: builder.is_in_class() && name != CONSTRUCTOR_NAME,
        name: name.into(),
        line: Some(first_line(definition)),
        argument_counts: Some(0..=usize::MAX),
        value: result,
        declaration,
    };
    // The last definition is the one behind its overloads.
    builder.redefine_member(function);
}

fn bind_parameter<'t>(builder: &mut WiringBuilder<'t>, parameter: Node<'t>, list: Node<'t>) {
    let written = builder.tree.text(parameter);
    let hint = builder.term_of_field(parameter, "type");
    let value = if is_receiver(builder, parameter, list) {
        builder.add_term(parameter, Form::This)
    } else if written.starts_with('*') {
        builder.add_term(parameter, Form::container_of(hint))
    } else {
        hint
    };
    let mut words = written.trim_start_matches('*').split([':', '=', ' ']);
    builder.bind_local(words.next().unwrap_or_default(), value);
}

/// Whether this is the first parameter of a method that is not static, such as `self` or `cls`.
fn is_receiver(builder: &WiringBuilder, parameter: Node, list: Node) -> bool {
    /// The list of parameters and the function itself come before what lies around the function.
    const OWN_ANCESTORS: usize = 2;

    if list.kind() != "parameters" || list.named_child(0) != Some(parameter) {
        return false;
    }
    let Some(function_parent) = builder.ancestors().nth(OWN_ANCESTORS) else {
        return false;
    };
    let outer_definition = builder
        .ancestors()
        .skip(OWN_ANCESTORS)
        .find(|outer| matches!(outer.kind(), "class_definition" | "function_definition"));
    let is_method = outer_definition.is_some_and(|outer| outer.kind() == "class_definition");
    is_method && !has_decorator(builder.tree, function_parent, &["staticmethod"])
}

/// Assigns to the child that fills one of the node's fields.
fn assign_to_field_of<'t>(
    builder: &mut WiringBuilder<'t>,
    node: Node<'t>,
    field: &str,
    value: TermId,
) {
    if let Some(target) = node.child_by_field_name(field) {
        assign(builder, target, value);
    }
}

/// Gives a value to a variable, to an attribute of `self`, or to the names of a pattern.
pub fn assign<'t>(builder: &mut WiringBuilder<'t>, target: Node<'t>, value: TermId) {
    match target.kind() {
        "identifier" => assign_to_variable(builder, target, value),
        "attribute" => {
            let owner = builder.term_of_field(target, "object");
            if matches!(builder.form_of(owner), Form::This) {
                let name = builder.tree.field_text(target, "attribute");
                let name = name.unwrap_or_default();
                builder.declare_field(&name, value, name.to_string());
            }
        }
        "pattern_list" | "tuple_pattern" | "list_pattern" => {
            for part in children(target) {
                if part.kind() == "identifier" {
                    assign_to_variable(builder, part, UNKNOWN);
                }
            }
        }
        _ => {}
    }
}

fn assign_to_variable(builder: &mut WiringBuilder, identifier: Node, value: TermId) {
    let name = builder.tree.text(identifier);
    if !is_in_function(builder) {
        builder.declare_field(&name, value, name.to_string());
        return;
    }
    // An assignment such as `x = None` seldom changes the type that is already known.
    let keeps_known_type = value == UNKNOWN && builder.local(&name).is_some();
    if !keeps_known_type {
        builder.bind_local(name, value);
    }
}
