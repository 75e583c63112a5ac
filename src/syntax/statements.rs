//! Python's statements as coverage.py counts them, found without running an interpreter.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::Parsed;
use super::tree::{children, first_line, last_line};
use crate::domain::LineSet;

#[derive(Debug, Default)]
pub struct Statements {
    /// The first line of each statement that can run.
    pub executable: LineSet,
    /// Each line with two ways out, and the lines of the body that one of them enters.
    pub choices: BTreeMap<u32, RangeInclusive<u32>>,
    /// Only for lines that continue a statement.
    starts: BTreeMap<u32, u32>,
}

impl Statements {
    /// A statement on an `excluded` line is left out, with the block that it heads.
    pub fn of(parsed: &Parsed, excluded: &LineSet) -> Self {
        let mut finder = Finder {
            parsed,
            excluded,
            found: Self::default(),
            executable: Vec::new(),
        };
        finder.block(
            parsed.tree.root_node(),
            Place {
                live: true,
                in_function: false,
            },
            true,
        );
        let executable: LineSet = finder.executable.into_iter().collect();
        // A choice between code and excluded code is no choice.
        finder
            .found
            .choices
            .retain(|_, body| body.clone().any(|line| executable.contains(line)));
        Self {
            executable,
            ..finder.found
        }
    }

    /// The first line of the statement on this line.
    pub fn start(&self, line: u32) -> u32 {
        self.starts.get(&line).copied().unwrap_or(line)
    }
}

#[derive(Clone, Copy)]
struct Place {
    /// Neither excluded, nor dropped by the compiler as unreachable.
    live: bool,
    in_function: bool,
}

struct Finder<'a> {
    parsed: &'a Parsed<'a>,
    excluded: &'a LineSet,
    found: Statements,
    executable: Vec<u32>,
}

impl Finder<'_> {
    fn block(&mut self, block: Node, mut place: Place, has_docstring: bool) {
        for (index, statement) in children(block).into_iter().enumerate() {
            let is_docstring = has_docstring && index == 0 && self.is_text(statement);
            self.statement(
                statement,
                Place {
                    live: place.live && !is_docstring,
                    ..place
                },
            );
            place.live &= !never_continues(statement);
        }
    }

    fn statement(&mut self, node: Node, mut place: Place) {
        if let Some(definition) = node.child_by_field_name("definition") {
            place.live &= !self.is_excluded(first_line(node)..=header_end(definition));
            return children(node)
                .into_iter()
                .for_each(|part| self.statement(part, place));
        }
        let (start, end) = (self.found.start(first_line(node)), header_end(node));
        self.found
            .starts
            .extend((start + 1..=end).map(|line| (line, start)));
        let live = place.live && !self.is_excluded(start..=end);
        if live && makes_code(node, place) {
            self.executable.push(start);
        }
        let condition = self.parsed.field(node, "condition");
        let is = |constants: [&str; 2]| {
            condition
                .as_ref()
                .is_some_and(|condition| constants.contains(&&**condition))
        };
        let (always, never) = (is(["True", "1"]), is(["False", "0"]));
        for part in children(node) {
            if part.kind() == "block" {
                let in_function = match node.kind() {
                    "function_definition" => true,
                    "class_definition" => false,
                    _ => place.in_function,
                };
                self.block(
                    part,
                    Place {
                        live: live && !never,
                        in_function,
                    },
                    node.kind().ends_with("_definition"),
                );
                if live && !always && self.is_choice(node) && first_line(part) > start {
                    self.found.choices.insert(start, end + 1..=last_line(part));
                }
            } else if is_clause(part) {
                self.statement(
                    part,
                    Place {
                        live: place.live && !always,
                        ..place
                    },
                );
            }
        }
    }

    fn is_excluded(&self, mut lines: RangeInclusive<u32>) -> bool {
        lines.any(|line| self.excluded.contains(line))
    }

    fn is_text(&self, statement: Node) -> bool {
        let is_plain = |text: Node| {
            let prefix = self
                .parsed
                .text(text)
                .chars()
                .take_while(char::is_ascii_alphabetic)
                .collect::<String>();
            matches!(text.kind(), "string" | "concatenated_string")
                && !prefix.contains(['f', 'F', 'b', 'B'])
        };
        statement.kind() == "expression_statement"
            && matches!(children(statement)[..], [only] if is_plain(only))
    }

    fn is_choice(&self, node: Node) -> bool {
        match node.kind() {
            "case_clause" => node
                .named_child(0)
                .is_some_and(|pattern| self.parsed.text(pattern) != "_"),
            kind => matches!(
                kind,
                "if_statement" | "elif_clause" | "for_statement" | "while_statement"
            ),
        }
    }
}

fn is_clause(node: Node) -> bool {
    matches!(
        node.kind(),
        "elif_clause" | "else_clause" | "except_clause" | "except_group_clause" | "finally_clause"
    )
}

/// The line of the colon before a block, or the last line of a statement that has none.
fn header_end(node: Node) -> u32 {
    last_line(
        node.children(&mut node.walk())
            .find(|child| child.kind() == ":")
            .unwrap_or(node),
    )
}

fn makes_code(node: Node, place: Place) -> bool {
    let is_bare_annotation = |inner: Node| {
        inner.kind() == "assignment"
            && inner.child_by_field_name("right").is_none()
            && inner
                .child_by_field_name("left")
                .is_some_and(|name| name.kind() == "identifier")
    };
    match node.kind() {
        "else_clause" | "finally_clause" | "global_statement" | "nonlocal_statement" => false,
        "expression_statement" => {
            !(place.in_function && node.named_child(0).is_some_and(is_bare_annotation))
        }
        _ => true,
    }
}

fn never_continues(statement: Node) -> bool {
    let parts = || {
        children(statement)
            .into_iter()
            .filter(|part| part.kind() == "block" || is_clause(*part))
    };
    match statement.kind() {
        "return_statement" | "raise_statement" | "break_statement" | "continue_statement" => true,
        "block" => children(statement).into_iter().any(never_continues),
        "if_statement" => {
            parts().any(|part| part.kind() == "else_clause") && parts().all(never_continues)
        }
        "elif_clause" | "else_clause" => parts().all(never_continues),
        _ => false,
    }
}
