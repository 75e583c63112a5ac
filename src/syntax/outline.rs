//! A file as methods: their names, their lines, and what they say whatever their layout.

use std::ops::RangeInclusive;

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::tree::{Step, first_line, last_line, walk};
use super::{GrammarKind, Parsed, java, python};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnitKind {
    /// Code outside every class and function.
    File,
    /// A class's own lines, without its methods.
    Class,
    /// A Java class's fields and initializer blocks, the static ones or the others.
    Initializer,
    Method,
}

#[derive(Debug, Clone)]
pub struct Unit {
    pub kind: UnitKind,
    /// `Class.method`, `function` or `outer.inner`; in Java with the parameter types.
    pub name: String,
    /// Where the name stands.
    pub line: u32,
    /// Decorators and annotations included.
    pub lines: RangeInclusive<u32>,
    /// Of its own code, apart from its name, layout, comments and the units inside it.
    pub fingerprint: u64,
    pub tokens: u32,
}

impl Unit {
    pub fn name_without_parameters(&self) -> &str {
        self.name.split('(').next().unwrap_or_default()
    }

    pub fn simple_name(&self) -> &str {
        self.name_without_parameters()
            .rsplit('.')
            .next()
            .unwrap_or_default()
    }
}

#[derive(Debug, Clone)]
pub struct Outline {
    /// The file's own unit comes first.
    pub units: Vec<Unit>,
    /// By line number.
    owners: Vec<u32>,
    has_code: Vec<bool>,
}

/// A node that starts a unit.
pub(super) struct Opening<'t> {
    pub kind: UnitKind,
    pub label: String,
    pub parameters: String,
    pub name: Option<Node<'t>>,
}

/// What a node adds to a fingerprint.
pub(super) enum Meaning {
    Nothing,
    /// Only what its children add.
    Transparent,
    /// Its kind and its children, or its text if it has none.
    Usual,
    Text(String),
    /// As text, but its lines are not code.
    Prose(String),
}

struct Open {
    unit: usize,
    node: usize,
    name: Option<usize>,
    /// What the names of the units inside start with.
    prefix: String,
}

impl Outline {
    /// `None` if the file does not parse.
    pub fn of(parsed: &Parsed) -> Option<Self> {
        if parsed.has_errors() {
            return None;
        }
        let root = parsed.tree.root_node();
        let lines = last_line(root) as usize + 1;
        let whole = 1..=last_line(root);
        let file = Unit {
            kind: UnitKind::File,
            name: "<module>".into(),
            line: 1,
            lines: whole,
            fingerprint: 0,
            tokens: 0,
        };
        let mut builder = Builder {
            parsed,
            outline: Self {
                units: vec![file],
                owners: vec![0; lines],
                has_code: vec![false; lines],
            },
            open: vec![Open {
                unit: 0,
                node: root.id(),
                name: None,
                prefix: String::new(),
            }],
            ancestors: Vec::new(),
        };
        walk(root, |step| builder.visit(step));
        Some(builder.outline)
    }

    /// The index of the innermost unit on that line.
    pub fn owner(&self, line: u32) -> usize {
        self.owners
            .get(line as usize)
            .map_or(0, |unit| *unit as usize)
    }

    /// Whether the line has more than space, comments and docstrings.
    pub fn has_code(&self, line: u32) -> bool {
        self.has_code.get(line as usize).is_some_and(|has| *has)
    }
}

struct Builder<'p, 't> {
    parsed: &'p Parsed<'p>,
    outline: Outline,
    open: Vec<Open>,
    /// Each with whether its end is part of the fingerprint.
    ancestors: Vec<(Node<'t>, bool)>,
}

impl<'t> Builder<'_, 't> {
    fn visit(&mut self, step: Step<'t>) -> bool {
        let node = match step {
            Step::Enter(node) => node,
            Step::Leave(node) => {
                if self.ancestors.pop().is_some_and(|(_, marked)| marked) {
                    self.mix(b")");
                }
                self.open.pop_if(|open| open.node == node.id());
                return false;
            }
        };
        let parent = self.ancestors.last().map_or(node, |(parent, _)| *parent);
        self.ancestors.push((node, false));
        if node.is_extra() {
            return false;
        }
        let (opening, meaning) = match self.parsed.language {
            GrammarKind::Java => (
                java::opening(self.parsed, node, parent),
                java::meaning(node),
            ),
            GrammarKind::Python => (
                python::opening(self.parsed, node, parent),
                python::meaning(self.parsed, node, parent),
            ),
        };
        if let Some(opening) = opening {
            self.start_unit(node, opening);
        }
        let is_leaf = node.child_count() == 0;
        match meaning {
            Meaning::Transparent => return true,
            Meaning::Usual if !is_leaf => {
                self.mix(&node.kind_id().to_le_bytes());
                *self.ancestors.last_mut().expect("just pushed") = (node, true);
                return true;
            }
            Meaning::Nothing => return false,
            _ if self.current().name == Some(node.id()) => {}
            Meaning::Usual => self.mix(&self.parsed.source[node.byte_range()]),
            Meaning::Text(text) => self.mix(text.as_bytes()),
            Meaning::Prose(text) => {
                self.mix(text.as_bytes());
                return false;
            }
        }
        let unit = self.current().unit;
        self.outline.units[unit].tokens += 1;
        self.outline.has_code[first_line(node) as usize..=last_line(node) as usize].fill(true);
        false
    }

    fn current(&self) -> &Open {
        self.open
            .last()
            .expect("the file's unit is open throughout")
    }

    fn mix(&mut self, bytes: &[u8]) {
        let unit = self.current().unit;
        let fingerprint = &mut self.outline.units[unit].fingerprint;
        *fingerprint = xxh3_64_with_seed(bytes, *fingerprint);
    }

    fn start_unit(
        &mut self,
        node: Node,
        Opening {
            kind,
            label,
            parameters,
            name: name_node,
        }: Opening,
    ) {
        let outer = self.current().prefix.clone();
        let name = format!("{outer}{label}{parameters}");
        let prefix = if kind == UnitKind::Initializer {
            outer
        } else {
            format!("{outer}{label}.")
        };
        let (units, lines) = (&mut self.outline.units, first_line(node)..=last_line(node));
        // A class's fields and blocks lie apart, and run as one method.
        let earlier = (kind == UnitKind::Initializer)
            .then(|| units.iter().rposition(|unit| unit.name == name));
        let unit = earlier.flatten().unwrap_or_else(|| {
            let line = first_line(name_node.unwrap_or(node));
            units.push(Unit {
                kind,
                name,
                line,
                lines: lines.clone(),
                fingerprint: 0,
                tokens: 0,
            });
            units.len() - 1
        });
        units[unit].lines = *units[unit].lines.start()..=*lines.end();
        // The first and last lines of an anonymous class run as part of the code around it.
        if kind != UnitKind::Class || name_node.is_some() {
            self.outline.owners[*lines.start() as usize..=*lines.end() as usize].fill(unit as u32);
        }
        self.open.push(Open {
            unit,
            node: node.id(),
            name: name_node.map(|name| name.id()),
            prefix,
        });
    }
}
