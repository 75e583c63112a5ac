//! Records what Java's declarations introduce: supertypes, members and local variables.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::types::bind_type_parameter;
use crate::languages::java::grammar::nodes::{has_modifier, parameters};
use crate::syntax::tree::{children, first_line};
use crate::syntax::wiring::{Form, Member, TermId, UNKNOWN, WiringBuilder};

/// The JVM's name for a constructor, which no method can have.
pub const CONSTRUCTOR_NAME: &str = "<init>";

const THROWABLE_ENDINGS: [&str; 3] = ["Exception", "Error", "Throwable"];

/// Records what the node declares, if anything. Its children have been read.
pub fn declare<'t>(builder: &mut WiringBuilder<'t>, node: Node<'t>, parent: Node<'t>) {
    match node.kind() {
        "superclass" | "type_list" => add_supertypes(builder, node),
        "type_parameter" => bind_type_parameter(builder, node),
        "variable_declarator" => declare_variable(builder, node, parent),
        "formal_parameter" if is_record_component(builder) => {
            declare_record_component(builder, node);
        }
        "formal_parameter" | "resource" => {
            bind_name_of(builder, node, variable_type(builder, node, node));
        }
        "catch_formal_parameter" => bind_caught_exception(builder, node),
        "instanceof_expression" => {
            bind_name_of(builder, node, builder.term_of_field(node, "right"));
        }
        "type_pattern" | "record_pattern_component" => bind_pattern(builder, node),
        "identifier" => bind_bare_identifier(builder, node, parent),
        "enum_constant" => declare_enum_constant(builder, node),
        "constructor_declaration" => declare_constructor(builder, node),
        "method_declaration" | "annotation_type_element_declaration" => {
            declare_method(builder, node);
        }
        _ => {}
    }
}

fn add_supertypes<'t>(builder: &mut WiringBuilder<'t>, list: Node<'t>) {
    for written_type in children(list) {
        let supertype = builder.term_of(written_type);
        let name = builder.tree.text(written_type);
        let scope = builder.current_scope();
        scope.supertypes.push(supertype);
        scope.is_plain_value |=
            list.kind() == "superclass" && THROWABLE_ENDINGS.iter().any(|it| name.ends_with(it));
    }
}

/// Binds the node's `name` field as a local variable, if it has one.
fn bind_name_of(builder: &mut WiringBuilder, node: Node, value: TermId) {
    if let Some(name) = builder.tree.field_text(node, "name") {
        builder.bind_local(name, value);
    }
}

/// The type that `declaration` gives, unless that is `var`. Then it is that of the first value.
fn variable_type<'t>(
    builder: &WiringBuilder<'t>,
    declaration: Node<'t>,
    variable: Node<'t>,
) -> TermId {
    match builder.tree.field_text(declaration, "type").as_deref() {
        Some("var") => builder.term_of_field(variable, "value"),
        _ => builder.term_of_field(declaration, "type"),
    }
}

/// A declarator is the name and first value of a field, a local variable or a `Type...` parameter.
fn declare_variable<'t>(
    builder: &mut WiringBuilder<'t>,
    declarator: Node<'t>,
    declaration: Node<'t>,
) {
    let Some(name) = builder.tree.field_text(declarator, "name") else {
        return;
    };
    match declaration.kind() {
        "field_declaration" | "constant_declaration" => {
            let written_type = builder.declaration_text(declaration, &["type"]);
            let value = builder.term_of_field(declaration, "type");
            builder.declare_field(&name, value, format!("{written_type} {name}"));
        }
        "spread_parameter" => {
            let element = builder.term_of(declarator.prev_named_sibling());
            let array = builder.add_term(declarator, Form::container_of(element));
            builder.bind_local(name, array);
        }
        _ => builder.bind_local(name, variable_type(builder, declaration, declarator)),
    }
}

fn is_record_component(builder: &WiringBuilder) -> bool {
    builder
        .grandparent()
        .is_some_and(|holder| holder.kind() == "record_declaration")
}

/// A component of a record is both a field and the method that reads it.
fn declare_record_component<'t>(builder: &mut WiringBuilder<'t>, component: Node<'t>) {
    let Some(name) = builder.tree.field_text(component, "name") else {
        return;
    };
    let value = builder.term_of_field(component, "type");
    let declaration = builder.declaration_text(component, &["type", "name"]);
    let accessor = Member {
        name: name.to_string(),
        line: None,
        argument_counts: Some(0..=0),
        value,
        declaration: format!("{declaration}()"),
        can_be_overridden: true,
    };
    builder.declare_field(&name, value, declaration);
    builder.add_member(accessor);
}

/// Of several types that one clause catches, the first counts.
fn bind_caught_exception<'t>(builder: &mut WiringBuilder<'t>, parameter: Node<'t>) {
    let caught_types = children(parameter)
        .into_iter()
        .find(|part| part.kind() == "catch_type");
    if let Some(caught_types) = caught_types {
        let value = builder.term_of(caught_types.named_child(0));
        bind_name_of(builder, parameter, value);
    }
}

fn bind_pattern<'t>(builder: &mut WiringBuilder<'t>, pattern: Node<'t>) {
    let parts = children(pattern);
    if let Some(&name) = parts.last() {
        builder.bind_local(builder.tree.text(name), builder.term_of(parts[0]));
    }
}

/// Binds the variable of a for-each loop, or a lambda's parameter that has no type.
fn bind_bare_identifier<'t>(builder: &mut WiringBuilder<'t>, name: Node<'t>, parent: Node<'t>) {
    let value = match parent.kind() {
        "enhanced_for_statement" => builder.term_of_field(parent, "type"),
        "inferred_parameters" | "lambda_expression" => UNKNOWN,
        _ => return,
    };
    builder.bind_local(builder.tree.text(name), value);
}

fn declare_enum_constant(builder: &mut WiringBuilder, constant: Node) {
    if let Some(name) = builder.tree.field_text(constant, "name") {
        let own_type = builder.add_term(constant, Form::This);
        builder.declare_field(&name, own_type, name.to_string());
    }
}

fn declare_constructor(builder: &mut WiringBuilder, declaration: Node) {
    let constructor = Member {
        name: CONSTRUCTOR_NAME.into(),
        line: Some(first_line(declaration)),
        argument_counts: Some(argument_counts(declaration)),
        value: UNKNOWN,
        declaration: builder.declaration_text(declaration, &["name", "parameters"]),
        can_be_overridden: false,
    };
    builder.add_member(constructor);
}

fn declare_method<'t>(builder: &mut WiringBuilder<'t>, declaration: Node<'t>) {
    let Some(name) = builder.tree.field_text(declaration, "name") else {
        return;
    };
    let method = Member {
        name: name.into(),
        line: Some(first_line(declaration)),
        argument_counts: Some(argument_counts(declaration)),
        value: builder.term_of_field(declaration, "type"),
        declaration: builder.declaration_text(declaration, &["type", "name", "parameters"]),
        can_be_overridden: !has_modifier(declaration, "static")
            && !has_modifier(declaration, "private"),
    };
    builder.add_member(method);
}

fn argument_counts(declaration: Node) -> RangeInclusive<usize> {
    let parameters = parameters(declaration);
    match parameters.last() {
        Some(last) if last.kind() == "spread_parameter" => parameters.len() - 1..=usize::MAX,
        _ => parameters.len()..=parameters.len(),
    }
}
