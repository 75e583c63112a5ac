//! Divides the body of a Python function into its statements and their blocks.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::imported_names::{is_import, names_imported_by};
use super::mentions::Module;
use crate::language::declarations::Step;
use crate::languages::python::grammar::nodes::without_decorators;
use crate::syntax::tree::{children, descend, first_line, last_line};
use crate::syntax::{fingerprint, fingerprint_text};

/// Python allows no more levels of indentation than this, so deeper blocks are not told apart.
const MAX_DEPTH: usize = 100;

/// No version of Python works these out as it compiles them.
const EVALUATED_EXPRESSIONS: [&str; 7] = [
    "call",
    "augmented_assignment",
    "await",
    "yield",
    "identifier",
    "attribute",
    "subscript",
];

impl Module<'_> {
    /// The statements of a function, as one step. Gives `None` if none of them leaves a trace.
    pub fn body_of(&self, function: Node) -> Option<Step> {
        let block = function.child_by_field_name("body")?;
        let mut steps = self.steps_in(block, 0);
        if docstring_of(block).is_some() {
            steps.remove(0);
        }
        if !steps.iter().any(|step| step.leaves_a_trace) {
            return None;
        }
        Some(Step {
            lines: *steps[0].lines.start()..=last_line(block),
            leaves_a_trace: true,
            fingerprint: self.scope_fingerprint(block, 0),
            mentions: BTreeSet::new(),
            blocks: vec![steps],
        })
    }

    fn steps_in(&self, block: Node, depth: usize) -> Vec<Step> {
        let statements = children(block).into_iter();
        statements.map(|node| self.step(node, depth)).collect()
    }

    fn step(&self, statement: Node, depth: usize) -> Step {
        let definition = without_decorators(statement);
        let is_definition = matches!(
            definition.kind(),
            "function_definition" | "class_definition"
        );
        let blocks = if depth < MAX_DEPTH {
            blocks_in(statement)
        } else {
            Vec::new()
        };
        let mut hash = fingerprint(self.parsed, statement, &blocks, 0);
        if is_definition && let Some(&block) = blocks.first() {
            hash = self.scope_fingerprint(block, hash);
            if let Some(docstring) = docstring_of(block) {
                hash = fingerprint(self.parsed, docstring, &[], hash);
            }
        }
        let inner_steps = blocks.iter().map(|&block| self.steps_in(block, depth + 1));
        Step {
            lines: first_line(statement)..=last_line(statement),
            leaves_a_trace: leaves_a_trace(statement),
            fingerprint: hash,
            mentions: self.mentions_in(statement, &blocks),
            blocks: inner_steps.collect(),
        }
    }

    /// A statement that never runs can still make a name local, or the function a generator. This
    /// hashes all that has such an effect on the whole function.
    fn scope_fingerprint(&self, body: Node, seed: u64) -> u64 {
        let tree = self.parsed.tree();
        let mut facts = BTreeSet::new();
        descend(body, |node| {
            match node.kind() {
                "yield" | "await" => {
                    facts.insert(node.kind().to_owned());
                }
                "global_statement" | "nonlocal_statement" => {
                    facts.insert(tree.text(node).into_owned());
                }
                "function_definition" | "class_definition" => {
                    facts.extend(tree.field_text(node, "name").map(String::from));
                    return false;
                }
                "lambda" => return false,
                _ if is_import(node) => {
                    let names = names_imported_by(self.path, tree, node);
                    facts.extend(names.into_iter().map(|name| name.bound));
                }
                _ => facts.extend(self.names_bound_by(node)),
            }
            true
        });
        facts
            .iter()
            .fold(seed, |hash, fact| fingerprint_text(fact, hash))
    }

    /// The plain names that an assignment, a loop, a `del`, an `as` or a pattern binds.
    pub fn names_bound_by(&self, node: Node) -> Vec<String> {
        let target = match node.kind() {
            "assignment" | "augmented_assignment" | "for_statement" | "type_alias_statement" => {
                node.child_by_field_name("left")
            }
            "named_expression" => node.child_by_field_name("name"),
            "as_pattern_target" | "delete_statement" | "case_pattern" => Some(node),
            _ => None,
        };
        let mut names = Vec::new();
        let Some(target) = target else {
            return names;
        };
        descend(target, |part| {
            if part.kind() == "identifier" {
                names.push(self.parsed.tree().text(part).into_owned());
            }
            !matches!(part.kind(), "attribute" | "subscript")
        });
        names
    }
}

/// The statement at the start of a block, if it is a string.
pub fn docstring_of(block: Node) -> Option<Node> {
    let statement = *children(block).first()?;
    let expression = *children(statement).first()?;
    let is_string = matches!(expression.kind(), "string" | "concatenated_string");
    if statement.kind() == "expression_statement" && is_string {
        return Some(statement);
    }
    None
}

/// The blocks of statements that lie directly in a compound statement, or in its clauses.
pub fn blocks_in(statement: Node) -> Vec<Node> {
    let mut blocks = Vec::new();
    descend(statement, |node| {
        // The block of a `match` holds its cases, which are tried in turn and are no statements.
        let holds_cases = node.kind() == "block"
            && children(node)
                .first()
                .is_some_and(|first| first.kind() == "case_clause");
        if node.kind() == "block" && !holds_cases {
            blocks.push(node);
            return false;
        }
        true
    });
    blocks
}

/// Some versions of Python compile these statements to nothing, or jump past them.
fn leaves_a_trace(statement: Node) -> bool {
    match statement.kind() {
        "pass_statement" | "break_statement" | "continue_statement" | "global_statement"
        | "nonlocal_statement" => false,
        "expression_statement" => {
            children(statement)
                .iter()
                .any(|expression| match expression.kind() {
                    "assignment" => expression.child_by_field_name("right").is_some(),
                    kind => EVALUATED_EXPRESSIONS.contains(&kind),
                })
        }
        // The condition may be a constant, so that there is nothing to run.
        "if_statement" | "while_statement" => {
            let condition = statement.child_by_field_name("condition");
            !condition.is_some_and(|condition| matches!(condition.kind(), "false" | "integer"))
        }
        _ => true,
    }
}
