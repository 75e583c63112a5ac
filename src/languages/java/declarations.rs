//! What a Java file declares, and which names each declaration and each body mentions.
//!
//! Members are not followed by their own names. Whoever uses a member has named its class, or has
//! run one of its constructors, so a changed member counts as a change to its class.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::grammar::nodes::{
    declared_path, has_modifier, has_test_annotation, is_type_declaration, last_step, modifiers,
};
use crate::domain::text::file_name;
use crate::language::declarations::{
    Declaration, DeclarationKind, DeclarationRules, Import, Mention, Step,
};
use crate::syntax::tree::{children, descend, first_line, last_line};
use crate::syntax::{Parsed, fingerprint, fingerprint_text};

/// Serialization finds these members by their names, even if they are private.
const SERIALIZATION_MEMBERS: [&str; 7] = [
    "readObject",
    "readObjectNoData",
    "readResolve",
    "writeObject",
    "writeReplace",
    "serialVersionUID",
    "serialPersistentFields",
];

pub struct JavaDeclarations;

impl DeclarationRules for JavaDeclarations {
    fn declarations(&self, _path: &str, parsed: &Parsed) -> Vec<Declaration> {
        let mut reader = Reader {
            parsed,
            package: String::new(),
            declarations: Vec::new(),
        };
        reader.read_members(parsed.tree().root(), "");
        reader.declarations
    }

    fn module_name<'a>(&self, path: &'a str) -> &'a str {
        file_name(path).trim_end_matches(".java")
    }
}

struct Reader<'a> {
    parsed: &'a Parsed<'a>,
    package: String,
    declarations: Vec<Declaration>,
}

impl Reader<'_> {
    fn read_members(&mut self, body: Node, class: &str) {
        for node in children(body) {
            match node.kind() {
                "package_declaration" => self.package = declared_path(self.parsed.tree(), node),
                "import_declaration" => self.read_import(node),
                "enum_body_declarations" => self.read_members(node, class),
                "method_declaration"
                | "constructor_declaration"
                | "compact_constructor_declaration" => self.read_method(node, class),
                kind if is_type_declaration(kind) => self.read_class(node, class),
                _ => self.read_field_or_initializer(node, class),
            }
        }
    }

    fn read_import(&mut self, node: Node) {
        let path = declared_path(self.parsed.tree(), node);
        let import = Import {
            is_wildcard: path.ends_with('*'),
            ..Import::default()
        };
        let is_wildcard = import.is_wildcard;
        let mut declaration = self.declare(DeclarationKind::Import(import), node, "", &[]);
        if !is_wildcard {
            declaration.names.push(last_step(&path).into());
        }
        declaration.mentions = self.mentions_in(node, &[]);
        declaration
            .mentions
            .retain(|mention| matches!(mention, Mention::Global(_)));
        declaration.is_private = true;
        self.declarations.push(declaration);
    }

    fn read_class(&mut self, node: Node, outer_class: &str) {
        let body = Vec::from_iter(node.child_by_field_name("body"));
        let kind = DeclarationKind::Class {
            bases: Vec::new(),
            watches_subclasses: false,
        };
        let mut declaration = self.declare(kind, node, outer_class, &body);
        declaration.names = self.name_of(node);
        // A sealed class does not depend on the subclasses that it permits.
        let mut unmentioned = body.clone();
        unmentioned.extend(node.child_by_field_name("permits"));
        declaration.mentions = self.mentions_in(node, &unmentioned);
        let class = declaration.dotted_name();
        self.declarations.push(declaration);
        for members in body {
            self.read_members(members, &class);
        }
    }

    /// The whole method is one step, since JaCoCo misses the lines that an exception cuts short.
    fn read_method(&mut self, node: Node, class: &str) {
        let block = node.child_by_field_name("body");
        let body = block.map(|block| Step {
            lines: first_line(node)..=last_line(node),
            leaves_a_trace: true,
            fingerprint: fingerprint(self.parsed, block, &[], 0),
            mentions: self.mentions_in(node, &[]),
            blocks: Vec::new(),
        });
        let is_test = has_test_annotation(self.parsed.tree(), node);
        let kind = DeclarationKind::Function { body, is_test };
        let mut declaration = self.declare(kind, node, class, &Vec::from_iter(block));
        declaration.names = self.name_of(node);
        declaration.mentions = self.mentions_in_annotations(node, block);
        declaration.is_private =
            node.kind() == "method_declaration" && is_plainly_private(node, &declaration.names);
        self.declarations.push(declaration);
    }

    fn read_field_or_initializer(&mut self, node: Node, class: &str) {
        let mut declaration = self.declare(DeclarationKind::Variable, node, class, &[]);
        let mut unmentioned = Vec::from_iter(node.child_by_field_name("type"));
        for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
            declaration.names.extend(self.name_of(declarator));
            unmentioned.extend(declarator.child_by_field_name("name"));
        }
        declaration.mentions = self.mentions_in(node, &unmentioned);
        declaration.is_private = has_modifier(node, "static")
            && is_plainly_private(node, &declaration.names)
            && !runs_code(node);
        self.declarations.push(declaration);
    }

    fn declare(
        &self,
        kind: DeclarationKind,
        node: Node,
        class: &str,
        left_out: &[Node],
    ) -> Declaration {
        let seed = fingerprint_text(&format!("{}.{class}", self.package), 0);
        Declaration {
            fingerprint: fingerprint(self.parsed, node, left_out, seed),
            ..Declaration::new(kind, class, first_line(node)..=last_line(node))
        }
    }

    fn name_of(&self, node: Node) -> Vec<String> {
        let name = self.parsed.tree().field_text(node, "name");
        Vec::from_iter(name.map(String::from))
    }

    /// The compiler copies constants into annotations, where a framework reads them without
    /// running the method.
    fn mentions_in_annotations(&self, method: Node, body: Option<Node>) -> BTreeSet<Mention> {
        let mut mentions = BTreeSet::new();
        descend(method, |node| {
            if node.kind().ends_with("annotation") {
                mentions.extend(self.mentions_in(node, &[]));
                return false;
            }
            Some(node) != body
        });
        mentions
    }

    fn mentions_in(&self, root: Node, left_out: &[Node]) -> BTreeSet<Mention> {
        let mut mentions = BTreeSet::new();
        descend(root, |node| {
            if left_out.iter().any(|other| other.id() == node.id()) {
                return false;
            }
            if matches!(node.kind(), "identifier" | "type_identifier") {
                let name = self.parsed.tree().text(node).into_owned();
                mentions.insert(Mention::Global(name.clone()));
                mentions.insert(Mention::Local(name));
            }
            true
        });
        mentions
    }
}

/// Whether a member is private, with no annotation or name by which a library would find it.
fn is_plainly_private(member: Node, names: &[String]) -> bool {
    let is_annotated = modifiers(member)
        .iter()
        .any(|modifier| modifier.kind().ends_with("annotation"));
    let serves_serialization = names
        .iter()
        .any(|name| SERIALIZATION_MEMBERS.contains(&name.as_str()));
    has_modifier(member, "private") && !is_annotated && !serves_serialization
}

/// An initializer that calls something may throw, which fails every user of its class.
fn runs_code(field: Node) -> bool {
    let mut has_call = false;
    descend(field, |node| {
        has_call |= matches!(
            node.kind(),
            "method_invocation" | "object_creation_expression"
        );
        !has_call
    });
    has_call
}
