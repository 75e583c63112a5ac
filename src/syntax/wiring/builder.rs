//! What reading Java and reading Python share: scopes, local variables, and the term of each node.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::{FILE, Form, Member, Scope, Sort, Term, TermId, UNKNOWN, Wiring};
use crate::syntax::Parsed;
use crate::syntax::tree::{Step, first_line, last_line, walk};

pub struct Builder<'a> {
    pub parsed: &'a Parsed<'a>,
    pub wiring: Wiring,
    pub scope: usize,
    /// The nodes around the current one.
    pub ancestors: Vec<Node<'a>>,
    pub in_signature: bool,
    locals: Vec<(String, TermId)>,
    /// Each open block's node, with the number of locals and the scope from before it.
    blocks: Vec<(usize, usize, usize)>,
    terms_by_node: FxHashMap<usize, TermId>,
}

/// Takes a node and its parent, and says whether to go into the node.
type Enter<'a> = fn(&mut Builder<'a>, Node<'a>, Node<'a>) -> bool;
/// Takes a node and its parent, and gives the node's term.
type Leave<'a> = fn(&mut Builder<'a>, Node<'a>, Node<'a>) -> Option<TermId>;

impl<'a> Builder<'a> {
    pub fn new(parsed: &'a Parsed<'a>) -> Self {
        let wiring = Wiring {
            has_errors: parsed.has_errors(),
            ..Wiring::default()
        };
        let (ancestors, locals, blocks, terms_by_node) = Default::default();
        let mut builder = Self {
            parsed,
            wiring,
            scope: FILE,
            ancestors,
            in_signature: false,
            locals,
            blocks,
            terms_by_node,
        };
        builder.open_class(parsed.tree.root_node(), Vec::new());
        builder.add(parsed.tree.root_node(), Form::Unknown);
        builder
    }

    pub fn read(mut self, enter: Enter<'a>, leave: Leave<'a>) -> Wiring {
        walk(self.parsed.tree.root_node(), |step| match step {
            Step::Enter(node) if node.is_named() => {
                let goes_in = self
                    .ancestors
                    .last()
                    .copied()
                    .is_none_or(|parent| enter(&mut self, node, parent));
                self.ancestors.push(node);
                goes_in
            }
            Step::Leave(node) if node.is_named() => {
                self.ancestors.pop();
                let term = self
                    .ancestors
                    .last()
                    .copied()
                    .and_then(|parent| leave(&mut self, node, parent));
                self.terms_by_node
                    .extend(term.map(|term| (node.id(), term)));
                if let Some((_, locals, scope)) = self.blocks.pop_if(|block| block.0 == node.id()) {
                    self.locals.truncate(locals);
                    self.scope = scope;
                }
                false
            }
            _ => false,
        });
        self.wiring
    }

    /// Locals end with this node.
    pub fn open_block(&mut self, node: Node) {
        self.blocks.push((node.id(), self.locals.len(), self.scope));
    }

    pub fn open_class(&mut self, node: Node, supertypes: Vec<TermId>) {
        self.open_block(node);
        let name = self.parsed.field(node, "name").unwrap_or_default().into();
        let whole = self
            .ancestors
            .last()
            .filter(|parent| parent.kind() == "decorated_definition")
            .unwrap_or(&node);
        let (line, lines) = (
            first_line(node.child_by_field_name("name").unwrap_or(node)),
            first_line(*whole)..=last_line(node),
        );
        self.wiring.scopes.push(Scope {
            name,
            outer: self.scope,
            line,
            lines,
            supertypes,
            members: Vec::new(),
        });
        self.scope = self.wiring.scopes.len() - 1;
    }

    pub fn current(&mut self) -> &mut Scope {
        &mut self.wiring.scopes[self.scope]
    }

    pub fn add(&mut self, at: Node, form: Form) -> TermId {
        if let Form::Dot(qualifier, ..) = form {
            self.wiring.terms[qualifier].in_signature = false;
        }
        self.wiring.terms.push(Term {
            form,
            scope: self.scope,
            line: first_line(at),
            in_signature: self.in_signature,
        });
        self.wiring.terms.len() - 1
    }

    pub fn term(&self, node: impl Into<Option<Node<'a>>>) -> TermId {
        node.into()
            .and_then(|node| self.terms_by_node.get(&node.id()))
            .copied()
            .unwrap_or(UNKNOWN)
    }

    pub fn term_of(&self, node: Node<'a>, field: &str) -> TermId {
        self.term(node.child_by_field_name(field))
    }

    pub fn bind(&mut self, name: impl Into<String>, term: TermId) {
        self.locals.push((name.into(), term));
    }

    pub fn local(&self, name: &str) -> Option<TermId> {
        self.locals
            .iter()
            .rfind(|local| local.0 == name)
            .map(|local| local.1)
    }

    /// The local of that name, or else a name to look up later.
    pub fn name(&mut self, at: Node, name: &str, sort: Sort) -> TermId {
        self.local(name)
            .unwrap_or_else(|| self.add(at, Form::Name(name.into(), sort)))
    }

    pub fn dotted(&mut self, at: Node, dotted: &str, sort: Sort) -> TermId {
        let mut steps = dotted.split('.').map(str::trim);
        let first = self.name(at, steps.next().unwrap_or_default(), sort);
        steps.fold(first, |qualifier, step| {
            self.add(at, Form::Dot(qualifier, step.into(), sort))
        })
    }

    /// Of a field that is set in several places, the first value with a type counts.
    pub fn declare_field(&mut self, name: &str, holds: TermId, declaration: String) {
        let members = &mut self.current().members;
        match members
            .iter_mut()
            .find(|member| member.name == name && member.arguments.is_none())
        {
            Some(known) if known.holds == UNKNOWN => known.holds = holds,
            Some(_) => {}
            None => members.push(Member {
                name: name.into(),
                arguments: None,
                holds,
                declaration,
                can_be_overridden: false,
            }),
        }
    }

    /// Those of the node's fields that it has, on one line.
    pub fn spelled(&self, node: Node, fields: &[&str]) -> String {
        let parts: Vec<_> = fields
            .iter()
            .filter_map(|field| self.parsed.field(node, field))
            .collect();
        let words = parts
            .iter()
            .flat_map(|part| part.split_whitespace())
            .collect::<Vec<_>>()
            .join(" ");
        words
            .replacen(" (", "(", 1)
            .replace("( ", "(")
            .replace(", )", ")")
            .replace(" )", ")")
    }
}

pub fn is_field(parent: Node, field: &str, node: Node) -> bool {
    parent.child_by_field_name(field) == Some(node)
}
