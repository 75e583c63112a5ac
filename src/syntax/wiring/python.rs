//! Python's declarations and expressions. A variable has the type of its hint, or of its latest value.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::builder::{Builder, is_field};
use super::{FILE, Form, Member, Sort, TermId, UNKNOWN};
use crate::syntax::tree::children;

/// Hints that say nothing of a value's class.
const WRAPPERS: [&str; 7] = [
    "None",
    "Optional",
    "Union",
    "Final",
    "ClassVar",
    "Annotated",
    "Mapped",
];

pub fn enter<'a>(builder: &mut Builder<'a>, node: Node<'a>, _: Node<'a>) -> bool {
    match node.kind() {
        "import_statement" | "import_from_statement" => import(builder, node),
        "class_definition" => builder.open_class(node, Vec::new()),
        "function_definition" | "lambda" => builder.open_block(node),
        _ => {}
    }
    !matches!(
        node.kind(),
        "import_statement" | "import_from_statement" | "type"
    )
}

pub fn leave<'a>(builder: &mut Builder<'a>, node: Node<'a>, parent: Node<'a>) -> Option<TermId> {
    let term = expression(builder, node, parent);
    if parent.kind() == "for_statement" && is_field(parent, "right", node) {
        let element = builder.add(node, Form::Element(term.unwrap_or(UNKNOWN)));
        assign(builder, parent.child_by_field_name("left")?, element);
    }
    declare(builder, node, parent);
    term
}

/// Whether the nearest definition around is a function.
fn in_function(builder: &Builder) -> bool {
    let mut definitions = builder.ancestors.iter().map(Node::kind);
    definitions
        .rfind(|kind| matches!(*kind, "function_definition" | "class_definition" | "lambda"))
        .is_some_and(|kind| kind != "class_definition")
}

fn import<'a>(builder: &mut Builder<'a>, node: Node<'a>) {
    let (parsed, module) = (builder.parsed, node.child_by_field_name("module_name"));
    for part in children(node)
        .into_iter()
        .filter(|part| Some(*part) != module)
    {
        let (name, alias) = (
            parsed.field(part, "name").unwrap_or(parsed.text(part)),
            parsed.field(part, "alias"),
        );
        let (bound, target) = match module.map(|module| parsed.text(module)) {
            Some(module) if name == "*" => ("*", module.into()),
            Some(module) => (
                &*name,
                format!(
                    "{module}{}{name}",
                    if module.ends_with('.') { "" } else { "." }
                ),
            ),
            None if alias.is_some() => (&*name, name.to_string()),
            None => name
                .split('.')
                .next()
                .map(|top| (top, top.to_owned()))
                .unwrap_or_default(),
        };
        let bound = alias.as_deref().unwrap_or(bound);
        if in_function(builder) {
            let term = builder.add(node, Form::Import(target));
            builder.bind(bound, term);
        } else {
            builder.wiring.imports.push((bound.into(), target));
        }
    }
}

fn expression<'a>(builder: &mut Builder<'a>, node: Node<'a>, parent: Node<'a>) -> Option<TermId> {
    let form = match node.kind() {
        "identifier" if is_read(node, parent) => {
            return Some(builder.name(node, &builder.parsed.text(node), Sort::Any));
        }
        "type" => return Some(hint(builder, node, parent)),
        "attribute" => {
            let name = node.child_by_field_name("attribute")?;
            let form = Form::Dot(
                builder.term_of(node, "object"),
                builder.parsed.text(name).into(),
                Sort::Any,
            );
            return Some(builder.add(name, form));
        }
        "call" if builder.parsed.field(node, "function")? == "super" => Form::Super,
        "call" => Form::Call(builder.term_of(node, "function"), None),
        // `Base[T]`.
        "subscript" if builder.ancestors.iter().nth_back(1)?.kind() == "class_definition" => {
            return Some(builder.term_of(node, "value"));
        }
        "subscript" => Form::Element(builder.term_of(node, "value")),
        "list" | "set" => Form::Instance(
            UNKNOWN,
            Some(builder.term(node.named_child(0))).filter(|term| *term != UNKNOWN)?,
        ),
        "list_comprehension" => Form::Instance(UNKNOWN, builder.term_of(node, "body")),
        "parenthesized_expression" | "await" | "conditional_expression" => {
            return Some(builder.term(node.named_child(0)));
        }
        "boolean_operator" => {
            return ["left", "right"]
                .map(|side| builder.term_of(node, side))
                .into_iter()
                .find(|term| *term != UNKNOWN);
        }
        _ => return None,
    };
    Some(builder.add(node, form))
}

fn is_read(node: Node, parent: Node) -> bool {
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
        "assignment" | "for_statement" | "for_in_clause" => !is_field(parent, "left", node),
        "dotted_name" => parent.named_child(0) == Some(node),
        _ => !is_field(parent, "name", node) && !is_field(parent, "attribute", node),
    }
}

/// Read from its text, since a hint may be a string. The first name is the class, and the last what it holds.
fn hint<'a>(builder: &mut Builder<'a>, node: Node<'a>, parent: Node<'a>) -> TermId {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"Literal\[[^\]]*\]|#.*|([\p{L}_][\w.]*)").expect("the pattern is valid")
    });
    let written = builder.parsed.text(node);
    let is_attribute = parent
        .child_by_field_name("left")
        .is_none_or(|left| left.kind() == "attribute");
    builder.in_signature = is_attribute || !in_function(builder);
    let names = NAME
        .captures_iter(&written)
        .filter_map(|found| Some(found.get(1)?.as_str()));
    let classes: Vec<_> = names
        .filter_map(|name| match name.rsplit('.').next()? {
            "Self" => Some(builder.add(node, Form::This)),
            last => (!WRAPPERS.contains(&last)).then(|| builder.dotted(node, name, Sort::Any)),
        })
        .collect();
    builder.in_signature = false;
    let element = classes
        .last()
        .filter(|_| classes.len() > 1 && written.contains('['));
    let element = element.map_or(UNKNOWN, |class| {
        builder.add(node, Form::Instance(*class, UNKNOWN))
    });
    builder.add(
        node,
        Form::Instance(classes.first().copied().unwrap_or(UNKNOWN), element),
    )
}

fn declare<'a>(builder: &mut Builder<'a>, node: Node<'a>, parent: Node<'a>) -> Option<()> {
    match node.kind() {
        _ if matches!(parent.kind(), "parameters" | "lambda_parameters") => {
            parameter(builder, node, parent)?
        }
        "argument_list" if parent.kind() == "class_definition" => {
            builder.current().supertypes = children(node)
                .into_iter()
                .map(|base| builder.term(base))
                .collect();
        }
        "assignment" => {
            let source = node
                .child_by_field_name("type")
                .or(node.child_by_field_name("right"));
            assign(
                builder,
                node.child_by_field_name("left")?,
                builder.term(source),
            );
        }
        "named_expression" => assign(
            builder,
            node.child_by_field_name("name")?,
            builder.term_of(node, "value"),
        ),
        "as_pattern" => {
            let value = builder.add(
                node,
                Form::Instance(builder.term(node.named_child(0)), UNKNOWN),
            );
            assign(
                builder,
                node.child_by_field_name("alias")?.named_child(0)?,
                value,
            );
        }
        "function_definition" if in_function(builder) => {}
        "function_definition" => {
            let (name, holds) = (
                builder.parsed.field(node, "name")?,
                builder.term_of(node, "return_type"),
            );
            let result = builder
                .parsed
                .field(node, "return_type")
                .map(|result| format!(" -> {result}"));
            let declaration =
                builder.spelled(node, &["name", "parameters"]) + &result.unwrap_or_default();
            if has_decorator(builder, parent, &["property", ".setter", ".deleter"]) {
                builder.declare_field(&name, holds, name.to_string());
                return None;
            }
            let can_be_overridden = builder.scope != FILE && name != "__init__";
            let members = &mut builder.current().members;
            // The last definition is the one behind its overloads.
            members.retain(|member| member.name != name);
            let arguments = Some(0..=usize::MAX);
            members.push(Member {
                name: name.into(),
                arguments,
                holds,
                declaration,
                can_be_overridden,
            });
        }
        _ => {}
    }
    Some(())
}

fn has_decorator(builder: &Builder, definition: Node, endings: &[&str]) -> bool {
    let decorators = children(definition)
        .into_iter()
        .take_while(|part| part.kind() == "decorator");
    definition.kind() == "decorated_definition"
        && decorators
            .map(|part| builder.parsed.text(part))
            .any(|text| endings.iter().any(|end| text.ends_with(end)))
}

fn parameter<'a>(builder: &mut Builder<'a>, node: Node<'a>, list: Node<'a>) -> Option<()> {
    let written = builder.parsed.text(node);
    let name = written
        .trim_start_matches('*')
        .split([':', '=', ' '])
        .next()?;
    // Outward from the function.
    let around = || builder.ancestors.iter().rev().skip(2);
    let is_receiver = list.named_child(0) == Some(node)
        && list.kind() == "parameters"
        && around()
            .find(|outer| matches!(outer.kind(), "class_definition" | "function_definition"))
            .is_some_and(|outer| outer.kind() == "class_definition")
        && !has_decorator(builder, *around().next()?, &["staticmethod"]);
    let term = match builder.term_of(node, "type") {
        _ if is_receiver => builder.add(node, Form::This),
        each if written.starts_with('*') => builder.add(node, Form::Instance(UNKNOWN, each)),
        hinted => hinted,
    };
    builder.bind(name, term);
    Some(())
}

fn assign<'a>(builder: &mut Builder<'a>, target: Node<'a>, value: TermId) {
    let parsed = builder.parsed;
    match target.kind() {
        "identifier" if !in_function(builder) => {
            builder.declare_field(&parsed.text(target), value, parsed.text(target).into())
        }
        // `x = None` or `x = f(x)` seldom changes the type that is known.
        "identifier" if value == UNKNOWN && builder.local(&parsed.text(target)).is_some() => {}
        "identifier" => builder.bind(parsed.text(target), value),
        "attribute"
            if matches!(
                builder.wiring.terms[builder.term_of(target, "object")].form,
                Form::This
            ) =>
        {
            let name = parsed.field(target, "attribute").unwrap_or_default();
            builder.declare_field(&name, value, name.to_string());
        }
        "pattern_list" | "tuple_pattern" | "list_pattern" => {
            let names = children(target)
                .into_iter()
                .filter(|part| part.kind() == "identifier");
            names.for_each(|name| assign(builder, name, UNKNOWN));
        }
        _ => {}
    }
}
