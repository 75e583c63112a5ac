//! The terms of Python's type hints. A hint may be a string, so it is read from its text.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::surroundings::is_in_function;
use crate::syntax::wiring::{Form, NameKind, TermId, UNKNOWN, WiringBuilder};

/// The names in a hint that say nothing of a value's class.
const WRAPPERS: [&str; 7] = [
    "None",
    "Optional",
    "Union",
    "Final",
    "ClassVar",
    "Annotated",
    "Mapped",
];

/// Its group is a dotted name. The other alternatives pass over literals and comments.
static DOTTED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"Literal\[[^\]]*\]|#.*|([\p{L}_][\w.]*)").expect("the pattern is valid")
});

/// A value of the hinted type. The first name is its class, and the last is what it holds.
pub fn hint_term(builder: &mut WiringBuilder, hint: Node, parent: Node) -> TermId {
    let written = builder.tree.text(hint);
    builder.is_in_signature = !is_of_local_variable(builder, parent);
    builder.hint_depth += 1;
    let classes = class_terms(builder, hint, &written);
    builder.hint_depth -= 1;
    builder.is_in_signature = false;

    let element = match classes[..] {
        [_, .., last] if written.contains('[') => builder.add_term(hint, Form::instance_of(last)),
        _ => UNKNOWN,
    };
    let class = classes.first().copied().unwrap_or(UNKNOWN);
    builder.add_term(hint, Form::Instance { class, element })
}

/// Whether the node that holds a hint assigns to a local variable.
fn is_of_local_variable(builder: &WiringBuilder, holder: Node) -> bool {
    match holder.child_by_field_name("left") {
        Some(target) => target.kind() != "attribute" && is_in_function(builder),
        None => false,
    }
}

/// Adds a term for each class that the hint names.
fn class_terms(builder: &mut WiringBuilder, hint: Node, written: &str) -> Vec<TermId> {
    let mut classes = Vec::new();
    for captures in DOTTED_NAME.captures_iter(written) {
        let Some(dotted) = captures.get(1) else {
            continue;
        };
        let dotted = dotted.as_str();
        let last_step = dotted.rsplit('.').next().unwrap_or(dotted);
        if last_step == "Self" {
            classes.push(builder.add_term(hint, Form::This));
        } else if !WRAPPERS.contains(&last_step) {
            classes.push(dotted_name_term(builder, hint, dotted));
        }
    }
    classes
}

fn dotted_name_term(builder: &mut WiringBuilder, hint: Node, dotted: &str) -> TermId {
    let mut steps = dotted.split('.');
    let mut term = builder.local_or_name(hint, steps.next().unwrap_or_default(), NameKind::Any);
    for step in steps {
        term = builder.add_access(hint, term, step, NameKind::Any);
    }
    term
}
