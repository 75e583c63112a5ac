//! Walks a file for its wiring, and keeps what every language needs on the way: the open scopes,
//! the local variables, and the term of each node.

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::model::{
    FILE_SCOPE, Form, Import, Member, NameKind, Scope, Term, TermId, UNKNOWN, Wiring,
};
use crate::syntax::parsed::Parsed;
use crate::syntax::tree::{SourceTree, Visitor, first_line, last_line, walk};

/// What the nodes of one language mean for wiring. It sees every named node but the root.
pub trait WiringReader {
    /// Takes a node before its children, and returns whether to visit them.
    fn enter<'t>(&self, builder: &mut WiringBuilder<'t>, node: Node<'t>, parent: Node<'t>) -> bool;

    /// Takes a node after its children, and returns its term if it has one.
    fn leave<'t>(
        &self,
        builder: &mut WiringBuilder<'t>,
        node: Node<'t>,
        parent: Node<'t>,
    ) -> Option<TermId>;
}

/// Walks the file, and lets `reader` say what each node adds to its wiring.
pub fn read(parsed: &Parsed, reader: impl WiringReader) -> Wiring {
    let mut visitor = WiringVisitor {
        builder: WiringBuilder::new(parsed),
        reader,
    };
    walk(parsed.tree().root(), &mut visitor);
    visitor.builder.wiring
}

struct WiringVisitor<'t, R> {
    builder: WiringBuilder<'t>,
    reader: R,
}

impl<'t, R: WiringReader> Visitor<'t> for WiringVisitor<'t, R> {
    fn enter(&mut self, node: Node<'t>) -> bool {
        if !node.is_named() {
            return false;
        }
        let visits_children = match self.builder.ancestors.last() {
            Some(&parent) => self.reader.enter(&mut self.builder, node, parent),
            None => true,
        };
        self.builder.ancestors.push(node);
        visits_children
    }

    fn leave(&mut self, node: Node<'t>) {
        if !node.is_named() {
            return;
        }
        self.builder.ancestors.pop();
        if let Some(&parent) = self.builder.ancestors.last()
            && let Some(term) = self.reader.leave(&mut self.builder, node, parent)
        {
            self.builder.terms_by_node.insert(node.id(), term);
        }
        self.builder.close_block_of(node);
    }
}

/// The wiring so far, and the state of the walk.
pub struct WiringBuilder<'t> {
    pub tree: &'t SourceTree<'t>,
    /// Whether the terms that are added now are part of a signature.
    pub is_in_signature: bool,
    /// How many of the nodes around the current one only type checkers read.
    pub hint_depth: u32,
    wiring: Wiring,
    /// The index of the innermost open scope.
    scope: usize,
    /// The named nodes around the current one, with its parent last.
    ancestors: Vec<Node<'t>>,
    /// The local variables in reach, with the latest last.
    locals: Vec<Local>,
    open_blocks: Vec<OpenBlock>,
    terms_by_node: FxHashMap<usize, TermId>,
    /// The scope and the name of each member so far, which spares a search for most new ones.
    member_names: FxHashSet<(usize, String)>,
}

struct Local {
    name: String,
    value: TermId,
}

/// A node with which some local variables or a class end, and the state to return to after it.
struct OpenBlock {
    node_id: usize,
    earlier_local_count: usize,
    earlier_scope: usize,
}

impl<'t> WiringBuilder<'t> {
    fn new(parsed: &'t Parsed<'t>) -> Self {
        let mut builder = Self {
            tree: parsed.tree(),
            is_in_signature: false,
            hint_depth: 0,
            wiring: Wiring {
                has_errors: parsed.has_errors(),
                ..Wiring::default()
            },
            scope: FILE_SCOPE,
            ancestors: Vec::new(),
            locals: Vec::new(),
            open_blocks: Vec::new(),
            terms_by_node: FxHashMap::default(),
            member_names: FxHashSet::default(),
        };
        // The first scope is `FILE_SCOPE`, and the first term is `UNKNOWN`.
        let root = parsed.tree().root();
        builder.open_class(root, first_line(root));
        builder.add_term(root, Form::Unknown);
        builder
    }

    /// The named nodes around the current one, from its parent outward.
    pub fn ancestors(&self) -> impl Iterator<Item = Node<'t>> {
        self.ancestors.iter().rev().copied()
    }

    pub fn grandparent(&self) -> Option<Node<'t>> {
        self.ancestors().nth(1)
    }

    pub fn set_package(&mut self, package: String) {
        self.wiring.package = package;
    }

    pub fn add_import(&mut self, name: &str, target: String) {
        let name = name.into();
        self.wiring.imports.push(Import { name, target });
    }

    /// The local variables that are bound from here on end with this node.
    pub fn open_block(&mut self, node: Node) {
        self.open_blocks.push(OpenBlock {
            node_id: node.id(),
            earlier_local_count: self.locals.len(),
            earlier_scope: self.scope,
        });
    }

    fn close_block_of(&mut self, node: Node) {
        if let Some(block) = self.open_blocks.pop_if(|block| block.node_id == node.id()) {
            self.locals.truncate(block.earlier_local_count);
            self.scope = block.earlier_scope;
        }
    }

    /// Opens a scope that ends with this node. `start_line` is that of its first decorator, if any.
    pub fn open_class(&mut self, node: Node, start_line: u32) {
        self.open_block(node);
        let name = self.tree.field_text(node, "name").unwrap_or_default();
        self.wiring.scopes.push(Scope {
            name: name.into(),
            outer: self.scope,
            line: first_line(node.child_by_field_name("name").unwrap_or(node)),
            lines: start_line..=last_line(node),
            supertypes: Vec::new(),
            members: Vec::new(),
            is_plain_value: false,
        });
        self.scope = self.wiring.scopes.len() - 1;
    }

    pub fn is_in_class(&self) -> bool {
        self.scope != FILE_SCOPE
    }

    pub fn current_scope(&mut self) -> &mut Scope {
        &mut self.wiring.scopes[self.scope]
    }

    /// Adds a term on the line where `node` starts.
    pub fn add_term(&mut self, node: Node, form: Form) -> TermId {
        // A signature that says `Outer.Inner` names only the inner class.
        if let Form::Access { owner, .. } = form {
            self.wiring.terms[owner].is_in_signature = false;
        }
        self.wiring.terms.push(Term {
            form,
            scope: self.scope,
            line: first_line(node),
            is_in_signature: self.is_in_signature,
            is_hint: self.hint_depth > 0,
        });
        self.wiring.terms.len() - 1
    }

    /// Adds the term `owner.name`.
    pub fn add_access(&mut self, node: Node, owner: TermId, name: &str, kind: NameKind) -> TermId {
        let name = name.into();
        self.add_term(node, Form::Access { owner, name, kind })
    }

    /// Adds a name to look up later, whatever local variables there are.
    pub fn add_name(&mut self, node: Node, name: &str, kind: NameKind) -> TermId {
        let name = name.into();
        self.add_term(node, Form::Name { name, kind })
    }

    /// The value of the local variable of that name, or else a new name to look up later.
    pub fn local_or_name(&mut self, node: Node, name: &str, kind: NameKind) -> TermId {
        match self.local(name) {
            Some(value) => value,
            None => self.add_name(node, name, kind),
        }
    }

    pub fn form_of(&self, term: TermId) -> &Form {
        &self.wiring.terms[term].form
    }

    /// The term of a node that has been left. It is `UNKNOWN` if there is no node or no term.
    pub fn term_of(&self, node: impl Into<Option<Node<'t>>>) -> TermId {
        let Some(node) = node.into() else {
            return UNKNOWN;
        };
        let term = self.terms_by_node.get(&node.id());
        term.copied().unwrap_or(UNKNOWN)
    }

    /// The term of the child that fills one of the node's fields.
    pub fn term_of_field(&self, node: Node<'t>, field: &str) -> TermId {
        self.term_of(node.child_by_field_name(field))
    }

    pub fn bind_local(&mut self, name: impl Into<String>, value: TermId) {
        let name = name.into();
        self.locals.push(Local { name, value });
    }

    /// The value of the latest local variable of that name.
    pub fn local(&self, name: &str) -> Option<TermId> {
        let local = self.locals.iter().rfind(|local| local.name == name)?;
        Some(local.value)
    }

    /// Adds a member beside any others of its name, as an overload is.
    pub fn add_member(&mut self, member: Member) {
        self.member_names.insert((self.scope, member.name.clone()));
        self.current_scope().members.push(member);
    }

    /// Adds a member in place of all earlier ones of its name.
    pub fn redefine_member(&mut self, member: Member) {
        let is_new_name = self.member_names.insert((self.scope, member.name.clone()));
        let members = &mut self.current_scope().members;
        if !is_new_name {
            members.retain(|earlier| earlier.name != member.name);
        }
        members.push(member);
    }

    /// Of a field that is set in several places, the first value with a type counts.
    pub fn declare_field(&mut self, name: &str, value: TermId, declaration: String) {
        let is_new_name = self.member_names.insert((self.scope, name.into()));
        let members = &mut self.current_scope().members;
        let known = if is_new_name {
            None
        } else {
            members
                .iter_mut()
                .find(|member| member.name == name && !member.is_method())
        };
        match known {
            Some(field) if field.value == UNKNOWN => field.value = value,
            Some(_) => {}
            None => members.push(Member {
                name: name.into(),
                line: None,
                argument_counts: None,
                value,
                declaration,
                can_be_overridden: false,
            }),
        }
    }

    /// The text of those of these fields that the node has, tidied onto one line.
    pub fn declaration_text(&self, node: Node, fields: &[&str]) -> String {
        let texts: Vec<_> = fields
            .iter()
            .filter_map(|field| self.tree.field_text(node, field))
            .collect();
        let words: Vec<_> = texts
            .iter()
            .flat_map(|text| text.split_whitespace())
            .collect();
        words
            .join(" ")
            .replacen(" (", "(", 1)
            .replace("( ", "(")
            .replace(", )", ")")
            .replace(" )", ")")
    }
}
