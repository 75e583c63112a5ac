//! The terms of Java's types. The term of a type is a value of that type.

use tree_sitter::Node;

use crate::syntax::tree::children;
use crate::syntax::wiring::{Form, NameKind, TermId, WiringBuilder};

/// How many levels above a supertype's name its `extends` or `implements` clause can be.
const SUPERTYPE_CLAUSE_DEPTH: usize = 3;

/// The term of a node that is a type.
pub fn type_term<'t>(
    builder: &mut WiringBuilder<'t>,
    node: Node<'t>,
    parent: Node<'t>,
) -> Option<TermId> {
    match node.kind() {
        "type_identifier" if parent.kind() == "type_parameter" => None,
        "type_identifier" | "scoped_type_identifier" => Some(named_type(builder, node)),
        "generic_type" => Some(generic_type(builder, node)),
        "array_type" => {
            let element = builder.term_of_field(node, "element");
            Some(builder.add_term(node, Form::container_of(element)))
        }
        "wildcard" | "annotated_type" => Some(builder.term_of(children(node).pop())),
        _ => None,
    }
}

/// Makes a type parameter stand for its first bound, until the block that it is declared in ends.
pub fn bind_type_parameter<'t>(builder: &mut WiringBuilder<'t>, parameter: Node<'t>) {
    let parts = children(parameter);
    let Some(&name) = parts.iter().find(|part| part.kind() == "type_identifier") else {
        return;
    };
    let first_bound = parts
        .last()
        .and_then(|bounds| children(*bounds).first().copied());
    let local_name = local_name_of_type_parameter(&builder.tree.text(name));
    builder.bind_local(local_name, builder.term_of(first_bound));
}

/// Type parameters are kept among the local variables, under names that no variable can have.
fn local_name_of_type_parameter(name: &str) -> String {
    format!("<{name}")
}

fn named_type(builder: &mut WiringBuilder, node: Node) -> TermId {
    let written = builder.tree.text(node);
    if let Some(bound) = builder.local(&local_name_of_type_parameter(&written)) {
        return bound;
    }
    let class = class_name_term(builder, node, &written);
    builder.add_term(node, Form::instance_of(class))
}

/// The last type argument is taken for what the type holds, as it is in a list and in a map.
fn generic_type<'t>(builder: &mut WiringBuilder<'t>, node: Node<'t>) -> TermId {
    let parts = children(node);
    let last_argument = parts
        .last()
        .and_then(|arguments| children(*arguments).pop());
    let class = builder.term_of(parts.first().copied());
    let element = builder.term_of(last_argument);
    builder.add_term(node, Form::Instance { class, element })
}

/// The term of the class itself that a name, dotted or not, stands for.
fn class_name_term(builder: &mut WiringBuilder, node: Node, written: &str) -> TermId {
    let kind = if is_in_supertype_clause(builder) {
        NameKind::Supertype
    } else {
        NameKind::Type
    };
    let mut steps = written.split('.').map(without_type_arguments);
    let mut term = builder.add_name(node, steps.next().unwrap_or_default(), kind);
    for step in steps {
        term = builder.add_access(node, term, step, NameKind::Type);
    }
    term
}

fn is_in_supertype_clause(builder: &WiringBuilder) -> bool {
    builder
        .ancestors()
        .take(SUPERTYPE_CLAUSE_DEPTH)
        .any(|ancestor| {
            matches!(
                ancestor.kind(),
                "superclass" | "super_interfaces" | "extends_interfaces"
            )
        })
}

fn without_type_arguments(step: &str) -> &str {
    match step.split_once('<') {
        Some((name, _arguments)) => name.trim(),
        None => step.trim(),
    }
}
