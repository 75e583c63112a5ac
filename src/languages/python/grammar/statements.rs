//! Finds Python's statements as coverage.py counts them, without running an interpreter.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use crate::domain::LineSet;
use crate::syntax::Statements;
use crate::syntax::tree::{SourceTree, children, first_line, last_line};

/// A statement on an `excluded` line is left out, with the block that it heads.
pub fn find(tree: &SourceTree, excluded: &LineSet) -> Statements {
    let mut finder = StatementFinder {
        tree,
        excluded,
        statements: Statements::default(),
        executable_lines: Vec::new(),
    };
    let top_level = Context {
        is_counted: true,
        is_in_function: false,
    };
    finder.visit_block(tree.root(), top_level, Docstring::Possible);

    let mut statements = finder.statements;
    statements.executable = finder.executable_lines.into_iter().collect();
    // A choice between code and excluded code is no branch.
    let executable = &statements.executable;
    statements
        .branches
        .retain(|_, body| body.clone().any(|line| executable.contains(line)));
    statements
}

/// What the code around a statement means for it.
#[derive(Clone, Copy)]
struct Context {
    /// This is false in code that is excluded, or that the compiler drops as unreachable.
    is_counted: bool,
    is_in_function: bool,
}

impl Context {
    fn counted_only_if(self, condition: bool) -> Self {
        Self {
            is_counted: self.is_counted && condition,
            ..self
        }
    }

    /// The context of the block that `statement` heads.
    fn inside(self, statement: Node) -> Self {
        let is_in_function = match statement.kind() {
            "function_definition" => true,
            "class_definition" => false,
            _ => self.is_in_function,
        };
        Self {
            is_in_function,
            ..self
        }
    }
}

/// Whether a string at the start of a block is a docstring, which does not run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Docstring {
    Possible,
    Impossible,
}

impl Docstring {
    fn in_block_of(statement: Node) -> Self {
        match statement.kind() {
            "function_definition" | "class_definition" => Self::Possible,
            _ => Self::Impossible,
        }
    }
}

/// What the compiler knows of a statement's condition.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Condition {
    AlwaysTrue,
    AlwaysFalse,
    /// The condition is no constant, or the statement has none.
    Unknown,
}

struct StatementFinder<'a> {
    tree: &'a SourceTree<'a>,
    excluded: &'a LineSet,
    statements: Statements,
    executable_lines: Vec<u32>,
}

impl StatementFinder<'_> {
    fn visit_block(&mut self, block: Node, mut context: Context, docstring: Docstring) {
        for (index, statement) in children(block).into_iter().enumerate() {
            let is_docstring =
                docstring == Docstring::Possible && index == 0 && self.is_plain_string(statement);
            self.visit_statement(statement, context.counted_only_if(!is_docstring));
            context = context.counted_only_if(!never_continues(statement));
        }
    }

    /// Each decorator is a statement of its own, but excluding one excludes the whole definition.
    fn visit_decorated(&mut self, node: Node, definition: Node, context: Context) {
        let is_excluded = self.is_excluded(first_line(node)..=end_of_header(definition));
        for part in children(node) {
            self.visit_statement(part, context.counted_only_if(!is_excluded));
        }
    }

    fn visit_statement(&mut self, node: Node, context: Context) {
        if let Some(definition) = node.child_by_field_name("definition") {
            self.visit_decorated(node, definition, context);
            return;
        }
        let start = self.statements.first_line_of(first_line(node));
        let header_end = end_of_header(node);
        for line in start + 1..=header_end {
            self.statements.continuations.insert(line, start);
        }
        let own_context = context.counted_only_if(!self.is_excluded(start..=header_end));
        if own_context.is_counted && compiles_to_code(node, context) {
            self.executable_lines.push(start);
        }

        let condition = self.condition_of(node);
        for part in children(node) {
            if part.kind() == "block" {
                let body_context = own_context
                    .inside(node)
                    .counted_only_if(condition != Condition::AlwaysFalse);
                self.visit_block(part, body_context, Docstring::in_block_of(node));
                let has_two_ways_out = condition != Condition::AlwaysTrue && self.can_branch(node);
                if own_context.is_counted && has_two_ways_out && first_line(part) > start {
                    let body = header_end + 1..=last_line(part);
                    self.statements.branches.insert(start, body);
                }
            } else if is_clause(part) {
                // Excluding a header does not exclude the clauses that follow its block.
                let is_reachable = condition != Condition::AlwaysTrue;
                self.visit_statement(part, context.counted_only_if(is_reachable));
            }
        }
    }

    fn is_excluded(&self, mut lines: RangeInclusive<u32>) -> bool {
        lines.any(|line| self.excluded.contains(line))
    }

    fn condition_of(&self, statement: Node) -> Condition {
        match self.tree.field_text(statement, "condition").as_deref() {
            Some("True" | "1") => Condition::AlwaysTrue,
            Some("False" | "0") => Condition::AlwaysFalse,
            _ => Condition::Unknown,
        }
    }

    /// Whether the statement is only a string, and neither a formatted one nor bytes.
    fn is_plain_string(&self, statement: Node) -> bool {
        if statement.kind() != "expression_statement" {
            return false;
        }
        let [expression] = children(statement)[..] else {
            return false;
        };
        if !matches!(expression.kind(), "string" | "concatenated_string") {
            return false;
        }
        let literal = self.tree.bytes(expression);
        let mut prefix = literal.iter().take_while(|byte| byte.is_ascii_alphabetic());
        !prefix.any(|letter| b"fFbB".contains(letter))
    }

    /// Whether the statement decides between entering its block and passing it by.
    fn can_branch(&self, statement: Node) -> bool {
        match statement.kind() {
            "if_statement" | "elif_clause" | "for_statement" | "while_statement" => true,
            "case_clause" => statement
                .named_child(0)
                .is_some_and(|pattern| self.tree.text(pattern) != "_"),
            _ => false,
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
fn end_of_header(statement: Node) -> u32 {
    let colon = statement
        .children(&mut statement.walk())
        .find(|child| child.kind() == ":");
    last_line(colon.unwrap_or(statement))
}

fn compiles_to_code(statement: Node, context: Context) -> bool {
    match statement.kind() {
        "else_clause" | "finally_clause" | "global_statement" | "nonlocal_statement" => false,
        "expression_statement" if context.is_in_function => {
            !statement.named_child(0).is_some_and(is_bare_annotation)
        }
        _ => true,
    }
}

/// Whether the expression gives a variable a type and no value, as `count: int` does.
fn is_bare_annotation(expression: Node) -> bool {
    expression.kind() == "assignment"
        && expression.child_by_field_name("right").is_none()
        && expression
            .child_by_field_name("left")
            .is_some_and(|target| target.kind() == "identifier")
}

/// Whether the statement after this one is unreachable, as far as the compiler sees.
fn never_continues(statement: Node) -> bool {
    match statement.kind() {
        "return_statement" | "raise_statement" | "break_statement" | "continue_statement" => true,
        "block" => children(statement).into_iter().any(never_continues),
        "if_statement" => {
            let has_else = blocks_and_clauses(statement).any(|part| part.kind() == "else_clause");
            has_else && blocks_and_clauses(statement).all(never_continues)
        }
        "elif_clause" | "else_clause" => blocks_and_clauses(statement).all(never_continues),
        _ => false,
    }
}

fn blocks_and_clauses(statement: Node) -> impl Iterator<Item = Node> {
    children(statement)
        .into_iter()
        .filter(|part| part.kind() == "block" || is_clause(*part))
}
