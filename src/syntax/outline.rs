//! Divides a file into units, with a fingerprint of each that does not depend on its layout.

use std::ops::{Range, RangeInclusive};

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::grammar::{Contribution, UnitStart};
use super::lexer::{Lexer, count_line_breaks};
use super::parsed::Parsed;
use super::tree::{Visitor, first_line, last_line, walk};
use super::unit::{Unit, UnitKind};

/// The usual name of the unit that holds the code outside every class and function.
pub const FILE_UNIT_NAME: &str = "<module>";

/// A file's units, and which of them each line belongs to.
#[derive(Debug, Clone)]
pub struct Outline {
    /// The file's own unit comes first.
    pub units: Vec<Unit>,
    /// The index of the innermost unit, by line number.
    owners: Vec<u32>,
    /// Whether the line holds code, by line number.
    has_code: Vec<bool>,
}

impl Outline {
    /// The index of the file's own unit.
    pub const FILE_UNIT: usize = 0;

    /// Returns `None` if the file does not parse.
    pub fn of(parsed: &Parsed, file_unit_name: &str) -> Option<Self> {
        if parsed.has_errors() {
            return None;
        }
        let mut builder = OutlineBuilder::new(parsed, file_unit_name);
        walk(parsed.tree().root(), &mut builder);
        let mut outline = builder.outline;
        for span in &parsed.opaque_spans {
            outline.add_opaque_span(parsed, span.clone());
        }
        Some(outline)
    }

    /// Counts what the parser did not see as code of the unit in which it starts.
    fn add_opaque_span(&mut self, parsed: &Parsed, span: Range<usize>) {
        let source = parsed.tree().source();
        let first_line = count_line_breaks(&source[..span.start]) + 1;
        let owner = self.unit_on_line(first_line);
        let text = &source[span];
        for lexeme in Lexer::new(parsed.grammar.comment_syntax(), text) {
            let bytes = &text[lexeme.start..lexeme.end];
            let unit = &mut self.units[owner];
            unit.fingerprint = xxh3_64_with_seed(bytes, unit.fingerprint);
            unit.token_count += 1;
            let line = (first_line + lexeme.line) as usize;
            let lines = self.has_code.iter_mut().skip(line);
            for has_code in lines.take(count_line_breaks(bytes) as usize + 1) {
                *has_code = true;
            }
        }
    }

    /// The index of the innermost unit on that line.
    pub fn unit_on_line(&self, line: u32) -> usize {
        match self.owners.get(line as usize) {
            Some(&unit) => unit as usize,
            None => Self::FILE_UNIT,
        }
    }

    /// Whether the line has more than space, comments and docstrings.
    pub fn has_code(&self, line: u32) -> bool {
        self.has_code.get(line as usize) == Some(&true)
    }
}

struct OutlineBuilder<'t> {
    parsed: &'t Parsed<'t>,
    outline: Outline,
    /// The units around the current node, with the innermost last.
    open_units: Vec<OpenUnit>,
    /// The nodes that have been entered and not yet left.
    ancestors: Vec<Ancestor<'t>>,
}

/// A unit that the walk is inside.
struct OpenUnit {
    /// Its index in the outline.
    index: usize,
    /// The id of the node with which it ends.
    node_id: usize,
    /// The id of the node that spells its name, which is no part of its fingerprint.
    name_id: Option<usize>,
    /// What the names of the units inside it start with.
    prefix: String,
}

struct Ancestor<'t> {
    node: Node<'t>,
    /// Whether its kind is in the fingerprint. Then its end is too, which records the nesting.
    is_fingerprinted: bool,
}

impl<'t> Visitor<'t> for OutlineBuilder<'t> {
    fn enter(&mut self, node: Node<'t>) -> bool {
        let parent = match self.ancestors.last() {
            Some(parent) => parent.node,
            None => node,
        };
        self.ancestors.push(Ancestor {
            node,
            is_fingerprinted: false,
        });
        if node.is_extra() {
            return false;
        }
        let grammar = self.parsed.grammar;
        let tree = self.parsed.tree();
        if let Some(start) = grammar.unit_start(tree, node, parent) {
            self.open_unit(node, start);
        }
        match grammar.contribution(tree, node, parent) {
            Contribution::ChildrenOnly => return true,
            Contribution::Everything if node.child_count() > 0 => {
                self.add_inner_node(node);
                return true;
            }
            Contribution::Everything => self.add_token(node, tree.bytes(node)),
            Contribution::Text(text) => self.add_token(node, text.as_bytes()),
            Contribution::Documentation(text) => self.add_to_fingerprint(text.as_bytes()),
            Contribution::Nothing => {}
        }
        false
    }

    fn leave(&mut self, node: Node<'t>) {
        if let Some(left) = self.ancestors.pop()
            && left.is_fingerprinted
        {
            self.add_to_fingerprint(b")");
        }
        self.open_units.pop_if(|unit| unit.node_id == node.id());
    }
}

impl<'t> OutlineBuilder<'t> {
    fn new(parsed: &'t Parsed<'t>, file_unit_name: &str) -> Self {
        let root = parsed.tree().root();
        let line_count = last_line(root);
        let file_unit = Unit {
            kind: UnitKind::File,
            name: file_unit_name.into(),
            line: 1,
            lines: 1..=line_count,
            fingerprint: 0,
            token_count: 0,
        };
        Self {
            parsed,
            outline: Outline {
                units: vec![file_unit],
                owners: vec![Outline::FILE_UNIT as u32; line_count as usize + 1],
                has_code: vec![false; line_count as usize + 1],
            },
            open_units: vec![OpenUnit {
                index: Outline::FILE_UNIT,
                node_id: root.id(),
                name_id: None,
                prefix: String::new(),
            }],
            ancestors: Vec::new(),
        }
    }

    fn innermost(&self) -> &OpenUnit {
        self.open_units
            .last()
            .expect("the file's unit is open throughout")
    }

    fn current_unit(&mut self) -> &mut Unit {
        let index = self.innermost().index;
        &mut self.outline.units[index]
    }

    fn add_to_fingerprint(&mut self, bytes: &[u8]) {
        let unit = self.current_unit();
        unit.fingerprint = xxh3_64_with_seed(bytes, unit.fingerprint);
    }

    fn add_inner_node(&mut self, node: Node) {
        self.add_to_fingerprint(&node.kind_id().to_le_bytes());
        let entered = self.ancestors.last_mut().expect("the node was entered");
        entered.is_fingerprinted = true;
    }

    fn add_token(&mut self, node: Node, text: &[u8]) {
        let is_name_of_unit = self.innermost().name_id == Some(node.id());
        if !is_name_of_unit {
            self.add_to_fingerprint(text);
        }
        self.current_unit().token_count += 1;
        self.outline.has_code[line_indices(node)].fill(true);
    }

    fn open_unit(&mut self, node: Node, start: UnitStart) {
        let outer_prefix = &self.innermost().prefix;
        let name = format!("{outer_prefix}{}{}", start.label, start.parameters);
        let prefix = match start.kind {
            UnitKind::Initializer => outer_prefix.clone(),
            _ => format!("{outer_prefix}{}.", start.label),
        };
        let index = self.add_or_extend_unit(node, &start, name);

        // The first and last lines of an anonymous class run as part of the code around it.
        let is_anonymous_class = start.kind == UnitKind::Class && start.name.is_none();
        if !is_anonymous_class {
            self.outline.owners[line_indices(node)].fill(index as u32);
        }
        self.open_units.push(OpenUnit {
            index,
            node_id: node.id(),
            name_id: start.name.map(|name| name.id()),
            prefix,
        });
    }

    /// Returns the index of the unit that the node belongs to.
    fn add_or_extend_unit(&mut self, node: Node, start: &UnitStart, name: String) -> usize {
        let units = &mut self.outline.units;
        // A class's fields and blocks lie apart, but they run as one method.
        if start.kind == UnitKind::Initializer
            && let Some(earlier) = units.iter().rposition(|unit| unit.name == name)
        {
            units[earlier].lines = *units[earlier].lines.start()..=last_line(node);
            return earlier;
        }
        units.push(Unit {
            kind: start.kind,
            name,
            line: first_line(start.name.unwrap_or(node)),
            lines: first_line(node)..=last_line(node),
            fingerprint: 0,
            token_count: 0,
        });
        units.len() - 1
    }
}

fn line_indices(node: Node) -> RangeInclusive<usize> {
    first_line(node) as usize..=last_line(node) as usize
}
