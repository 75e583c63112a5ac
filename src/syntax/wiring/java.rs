//! Java's declarations and expressions. The term of a type is a value of that type.

use tree_sitter::Node;

use super::builder::{Builder, is_field};
use super::{Form, Member, Sort, TermId, UNKNOWN};
use crate::syntax::java::{TYPE_DECLARATIONS, has_modifier};
use crate::syntax::tree::children;

pub fn enter<'a>(builder: &mut Builder<'a>, node: Node<'a>, parent: Node<'a>) -> bool {
    builder.in_signature |= is_signature(node, parent);
    match node.kind() {
        "package_declaration" | "import_declaration" => {
            let parts = children(node)
                .into_iter()
                .filter(|part| !part.kind().ends_with("annotation"));
            let dotted = parts
                .map(|part| builder.parsed.text(part))
                .collect::<Vec<_>>()
                .join(".");
            match dotted.rsplit_once('.') {
                _ if node.kind() == "package_declaration" => builder.wiring.package = dotted,
                Some((owner, "*")) => builder.wiring.imports.push(("*".into(), owner.into())),
                Some((_, name)) => builder.wiring.imports.push((name.into(), dotted)),
                None => {}
            }
            return false;
        }
        "module_declaration" | "scoped_identifier" | "scoped_type_identifier" => return false,
        "class_body"
            if matches!(
                parent.kind(),
                "object_creation_expression" | "enum_constant"
            ) =>
        {
            let supertype = parent
                .child_by_field_name("type")
                .map(|written| builder.term(written));
            builder.open_class(node, Vec::from_iter(supertype));
        }
        "block"
        | "constructor_body"
        | "method_declaration"
        | "constructor_declaration"
        | "lambda_expression"
        | "for_statement"
        | "enhanced_for_statement"
        | "catch_clause"
        | "try_with_resources_statement" => builder.open_block(node),
        kind if TYPE_DECLARATIONS.contains(&kind) => builder.open_class(node, Vec::new()),
        _ => {}
    }
    true
}

pub fn leave<'a>(builder: &mut Builder<'a>, node: Node<'a>, parent: Node<'a>) -> Option<TermId> {
    let term = type_term(builder, node, parent).or_else(|| expression(builder, node, parent));
    builder.in_signature &= !is_signature(node, parent);
    if term.is_none() {
        declare(builder, node, parent);
    }
    term
}

fn is_signature(node: Node, parent: Node) -> bool {
    match parent.kind() {
        "field_declaration"
        | "constant_declaration"
        | "formal_parameter"
        | "method_declaration" => is_field(parent, "type", node),
        "spread_parameter" => node.kind().contains("type"),
        _ => false,
    }
}

/// In the list of locals, a type parameter is told from a variable by this mark.
fn type_variable(name: &str) -> String {
    format!("<{name}")
}

fn type_term<'a>(builder: &mut Builder<'a>, node: Node<'a>, parent: Node<'a>) -> Option<TermId> {
    let form = match node.kind() {
        "type_identifier" if parent.kind() == "type_parameter" => return None,
        "type_identifier" | "scoped_type_identifier" => {
            let written = builder.parsed.text(node);
            if let Some(bound) = builder.local(&type_variable(&written)) {
                return Some(bound);
            }
            let class = type_name(builder, node, &written);
            Form::Instance(class, UNKNOWN)
        }
        "generic_type" => {
            let parts = children(node);
            let last = parts
                .last()
                .and_then(|arguments| children(*arguments).pop());
            Form::Instance(builder.term(parts.first().copied()), builder.term(last))
        }
        "array_type" => Form::Instance(UNKNOWN, builder.term_of(node, "element")),
        "wildcard" | "annotated_type" => return Some(builder.term(children(node).pop())),
        _ => return None,
    };
    Some(builder.add(node, form))
}

fn type_name(builder: &mut Builder, at: Node, written: &str) -> TermId {
    let mut steps = written
        .split('.')
        .map(|step| step.split('<').next().unwrap_or(step).trim().to_owned());
    let is_header = builder.ancestors.iter().rev().take(3).any(|outer| {
        matches!(
            outer.kind(),
            "superclass" | "super_interfaces" | "extends_interfaces"
        )
    });
    let sort = if is_header {
        Sort::Supertype
    } else {
        Sort::Type
    };
    let first = builder.add(at, Form::Name(steps.next().unwrap_or_default(), sort));
    steps.fold(first, |qualifier, step| {
        builder.add(at, Form::Dot(qualifier, step, Sort::Type))
    })
}

fn expression<'a>(builder: &mut Builder<'a>, node: Node<'a>, parent: Node<'a>) -> Option<TermId> {
    let arguments = || {
        node.child_by_field_name("arguments")
            .map(|list| children(list).len())
    };
    let form = match node.kind() {
        "identifier" if is_variable(node, parent) => {
            return Some(builder.name(node, &builder.parsed.text(node), Sort::Value));
        }
        "annotation" | "marker_annotation" => {
            return Some(type_name(
                builder,
                node,
                &builder.parsed.field(node, "name")?,
            ));
        }
        "this" => Form::This,
        "super" => Form::Super,
        "field_access" => {
            let (object, field) = (
                builder.term_of(node, "object"),
                builder.parsed.field(node, "field")?,
            );
            if matches!(&*field, "this" | "super") {
                Form::Instance(object, UNKNOWN)
            } else {
                Form::Dot(object, field.into(), Sort::Value)
            }
        }
        "method_invocation" => {
            let (at, sort) = (node.child_by_field_name("name")?, Sort::Method(arguments()));
            let name = builder.parsed.text(at).into();
            let method = match node.child_by_field_name("object") {
                Some(object) => Form::Dot(builder.term(object), name, sort),
                None => Form::Name(name, sort),
            };
            Form::Call(builder.add(at, method), None)
        }
        "method_reference" => match children(node)[..] {
            [owner, .., name] if name.kind() == "identifier" => Form::Dot(
                builder.term(owner),
                builder.parsed.text(name).into(),
                Sort::Method(None),
            ),
            [class, ..] => Form::Call(builder.term(class), None),
            [] => return None,
        },
        "object_creation_expression" => Form::Call(builder.term_of(node, "type"), arguments()),
        "explicit_constructor_invocation" => {
            Form::Call(builder.term_of(node, "constructor"), arguments())
        }
        "array_access" => Form::Element(builder.term_of(node, "array")),
        "cast_expression" => return Some(builder.term_of(node, "type")),
        "assignment_expression" => return Some(builder.term_of(node, "left")),
        "parenthesized_expression" | "ternary_expression" => {
            return Some(builder.term(children(node).pop()));
        }
        _ => return None,
    };
    Some(builder.add(node, form))
}

/// Whether an identifier is read as a value, and not declared or a part of something larger.
fn is_variable(node: Node, parent: Node) -> bool {
    match parent.kind() {
        "method_reference" => parent.child(0) == Some(node),
        "inferred_parameters"
        | "labeled_statement"
        | "break_statement"
        | "continue_statement"
        | "type_pattern"
        | "record_pattern_component" => false,
        _ => !["name", "field", "key", "parameters"]
            .iter()
            .any(|field| is_field(parent, field, node)),
    }
}

fn declare<'a>(builder: &mut Builder<'a>, node: Node<'a>, parent: Node<'a>) -> Option<()> {
    let (parsed, parts) = (builder.parsed, || children(node));
    let name = || parsed.field(node, "name");
    // `var` takes the type of its value.
    let typed = |builder: &Builder<'a>, declaration: Node<'a>, value: TermId| {
        if parsed
            .field(declaration, "type")
            .is_some_and(|written| written == "var")
        {
            value
        } else {
            builder.term_of(declaration, "type")
        }
    };
    match node.kind() {
        "superclass" | "type_list" if parent.kind() != "permits" => {
            let supertypes: Vec<_> = parts()
                .into_iter()
                .map(|written| builder.term(written))
                .collect();
            builder.current().supertypes.extend(supertypes);
        }
        "type_parameter" => {
            let name = parts()
                .into_iter()
                .find(|part| part.kind() == "type_identifier")?;
            let bound = parts()
                .pop()
                .and_then(|bound| children(bound).first().copied());
            builder.bind(type_variable(&parsed.text(name)), builder.term(bound));
        }
        "variable_declarator"
            if matches!(parent.kind(), "field_declaration" | "constant_declaration") =>
        {
            let declaration = format!("{} {}", builder.spelled(parent, &["type"]), name()?);
            builder.declare_field(&name()?, builder.term_of(parent, "type"), declaration);
        }
        "variable_declarator" if parent.kind() == "spread_parameter" => {
            let array = builder.add(
                node,
                Form::Instance(UNKNOWN, builder.term(node.prev_named_sibling())),
            );
            builder.bind(name()?, array);
        }
        "variable_declarator" => builder.bind(
            name()?,
            typed(builder, parent, builder.term_of(node, "value")),
        ),
        "formal_parameter"
            if builder.ancestors.iter().nth_back(1)?.kind() == "record_declaration" =>
        {
            let (holds, declaration) = (
                builder.term_of(node, "type"),
                builder.spelled(node, &["type", "name"]),
            );
            builder.declare_field(&name()?, holds, declaration.clone());
            let (name, declaration) = (name()?.into(), declaration + "()");
            let accessor = Member {
                name,
                arguments: Some(0..=0),
                holds,
                declaration,
                can_be_overridden: true,
            };
            builder.current().members.push(accessor);
        }
        "formal_parameter" | "resource" => builder.bind(
            name()?,
            typed(builder, node, builder.term_of(node, "value")),
        ),
        "catch_formal_parameter" => {
            let caught = parts()
                .into_iter()
                .find(|part| part.kind() == "catch_type")?;
            builder.bind(name()?, builder.term(caught.named_child(0)));
        }
        "instanceof_expression" => builder.bind(name()?, builder.term_of(node, "right")),
        "type_pattern" | "record_pattern_component" => builder.bind(
            parsed.text(parts().pop()?),
            builder.term(parts().first().copied()),
        ),
        "identifier" if parent.kind() == "enhanced_for_statement" => {
            builder.bind(parsed.text(node), builder.term_of(parent, "type"))
        }
        "identifier" if matches!(parent.kind(), "inferred_parameters" | "lambda_expression") => {
            builder.bind(parsed.text(node), UNKNOWN)
        }
        "enum_constant" => {
            let own = builder.add(node, Form::This);
            builder.declare_field(&name()?, own, name()?.into());
        }
        "method_declaration"
        | "constructor_declaration"
        | "annotation_type_element_declaration" => {
            let parameters = node
                .child_by_field_name("parameters")
                .map(children)
                .unwrap_or_default();
            let spreads = parameters
                .last()
                .is_some_and(|last| last.kind() == "spread_parameter");
            let is_constructor = node.kind() == "constructor_declaration";
            let method = Member {
                name: if is_constructor {
                    "<init>".into()
                } else {
                    name()?.into()
                },
                arguments: Some(if spreads {
                    parameters.len() - 1..=usize::MAX
                } else {
                    parameters.len()..=parameters.len()
                }),
                holds: builder.term_of(node, "type"),
                declaration: builder.spelled(node, &["type", "name", "parameters"]),
                can_be_overridden: !is_constructor
                    && !has_modifier(node, "static")
                    && !has_modifier(node, "private"),
            };
            builder.current().members.push(method);
        }
        _ => {}
    }
    Some(())
}
