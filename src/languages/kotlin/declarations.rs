//! What a Kotlin file declares, and which names each declaration and each body mentions.
//!
//! As in Java, a changed member counts as a change to its class. But the compiler copies inline
//! functions and constants into their callers, so those are followed by their own names too.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::grammar::nodes::{
    child_of_kind, class_body, declared_name, declared_path, has_modifier, has_test_annotation,
    is_class, name_node, names_in,
};
use crate::domain::text::file_name;
use crate::language::declarations::{
    Declaration, DeclarationKind, DeclarationRules, Import, Mention, Step,
};
use crate::syntax::tree::{children, descend, first_line, last_line};
use crate::syntax::{Parsed, fingerprint, fingerprint_text};

pub struct KotlinDeclarations;

impl DeclarationRules for KotlinDeclarations {
    fn declarations(&self, _path: &str, parsed: &Parsed) -> Vec<Declaration> {
        let mut reader = Reader {
            parsed,
            file_header: String::new(),
            declarations: Vec::new(),
        };
        reader.read_members(parsed.tree().root(), "");
        reader.declarations
    }

    fn module_name<'a>(&self, path: &'a str) -> &'a str {
        file_name(path).trim_end_matches(".kt")
    }

    fn is_used_without_module_name(&self) -> bool {
        true
    }
}

struct Reader<'a> {
    parsed: &'a Parsed<'a>,
    /// The package and the file's annotations, which bear on all that it declares.
    file_header: String,
    declarations: Vec<Declaration>,
}

impl Reader<'_> {
    fn read_members(&mut self, body: Node, class: &str) {
        let tree = self.parsed.tree();
        for node in children(body) {
            match node.kind() {
                "package_header" => self.file_header += &declared_path(tree, node),
                "file_annotation" => self.file_header += tree.text(node).trim(),
                "import_list" => self.read_members(node, class),
                "import_header" => self.read_import(node),
                "function_declaration" | "secondary_constructor" => self.read_function(node, class),
                "companion_object" => self.read_companion(node, class),
                kind if is_class(kind) => self.read_class(node, class),
                _ => self.read_whole(DeclarationKind::Variable, node, class),
            }
        }
    }

    fn read_import(&mut self, node: Node) {
        let tree = self.parsed.tree();
        let is_wildcard = declared_path(tree, node).ends_with('*');
        let import = Import {
            is_wildcard,
            ..Import::default()
        };
        let mut declaration = self.declare(DeclarationKind::Import(import), node, "", &[]);
        let names = names_in(tree, node, &[]);
        if !is_wildcard {
            declaration.names.extend(names.last().cloned());
        }
        declaration.mentions = names.into_iter().map(Mention::Global).collect();
        declaration.is_private = true;
        // An import may bring in an operator, which code uses without spelling its name.
        declaration.has_effects = declaration.names.iter().any(|name| is_operator_name(name));
        self.declarations.push(declaration);
    }

    fn read_class(&mut self, node: Node, outer_class: &str) {
        let body = class_body(node);
        let kind = DeclarationKind::Class {
            bases: Vec::new(),
            watches_subclasses: false,
        };
        let declaration = self.declare(kind, node, outer_class, &Vec::from_iter(body));
        let class = declaration.dotted_name();
        self.declarations.push(declaration);
        if let Some(body) = body {
            self.read_members(body, &class);
        }
    }

    /// Callers name the class around a companion, so its members count as that class's.
    fn read_companion(&mut self, node: Node, class: &str) {
        let body = class_body(node);
        let header = self.declare(
            DeclarationKind::Variable,
            node,
            class,
            &Vec::from_iter(body),
        );
        self.declarations.push(header);
        if let Some(body) = body {
            self.read_members(body, class);
        }
    }

    /// The whole function is one step, since JaCoCo misses the lines that an exception cuts short.
    fn read_function(&mut self, node: Node, class: &str) {
        let tree = self.parsed.tree();
        let is_test = has_test_annotation(tree, node);
        let block = child_of_kind(node, "function_body").or(child_of_kind(node, "statements"));
        let Some(block) = block.filter(|block| is_test || !self.shows_in_callers(node, *block))
        else {
            let kind = DeclarationKind::Function {
                body: None,
                is_test,
            };
            self.read_whole(kind, node, class);
            return;
        };
        let body = Some(Step {
            lines: first_line(node)..=last_line(node),
            leaves_a_trace: true,
            fingerprint: fingerprint(self.parsed, block, &[], 0),
            mentions: self.mentions_in(node, &[]),
            blocks: Vec::new(),
        });
        let kind = DeclarationKind::Function { body, is_test };
        let mut declaration = self.declare(kind, node, class, &[block]);
        // The compiler copies constants into annotations, those of parameters too, where a
        // framework reads them without running the function.
        declaration.mentions.clear();
        descend(node, |part| {
            if part.kind() == "annotation" {
                declaration.mentions.extend(self.mentions_in(part, &[]));
            }
            part != block
        });
        self.declarations.push(declaration);
    }

    /// Whether callers are compiled from the body itself, or from a type that is inferred from it.
    fn shows_in_callers(&self, function: Node, body: Node) -> bool {
        let tree = self.parsed.tree();
        let before_body = body.prev_named_sibling().map(|node| node.kind());
        let infers_type = tree.bytes(body).starts_with(b"=")
            && !before_body.is_some_and(|it| it.ends_with("_type"));
        infers_type || has_modifier(tree, function, "inline")
    }

    /// Reads a declaration of which any part may matter to code that never runs it.
    fn read_whole(&mut self, kind: DeclarationKind, node: Node, class: &str) {
        let declaration = self.declare(kind, node, class, &[]);
        let has_keyword = |keyword| has_modifier(self.parsed.tree(), node, keyword);
        // These are listed again as top-level, since only such names are followed into other files.
        if !class.is_empty() && (has_keyword("inline") || has_keyword("const")) {
            self.declarations.push(Declaration {
                class: String::new(),
                ..declaration.clone()
            });
        }
        self.declarations.push(declaration);
    }

    fn declare(
        &self,
        kind: DeclarationKind,
        node: Node,
        class: &str,
        left_out: &[Node],
    ) -> Declaration {
        let tree = self.parsed.tree();
        let name = declared_name(tree, node);
        // An accessor does not hold its property's name.
        let seed = fingerprint_text(&format!("{} {class} {name:?}", self.file_header), 0);
        let mut unmentioned = left_out.to_vec();
        unmentioned.extend(name_node(node));
        let is_found_by_types =
            node.child_by_field_name("receiver").is_some() || has_modifier(tree, node, "inline");
        Declaration {
            names: Vec::from_iter(name),
            fingerprint: fingerprint(self.parsed, node, left_out, seed),
            mentions: self.mentions_in(node, &unmentioned),
            // Such an operator is used by code that never names it.
            has_effects: is_found_by_types && has_modifier(tree, node, "operator"),
            ..Declaration::new(kind, class, first_line(node)..=last_line(node))
        }
    }

    fn mentions_in(&self, root: Node, left_out: &[Node]) -> BTreeSet<Mention> {
        let names = names_in(self.parsed.tree(), root, left_out).into_iter();
        let both_ways = |name: String| [Mention::Global(name.clone()), Mention::Local(name)];
        names.flat_map(both_ways).collect()
    }
}

/// The names of the functions that Kotlin calls for a symbol, a loop or a delegate.
fn is_operator_name(name: &str) -> bool {
    const NAMES: &str = "plus minus times div rem rangeTo rangeUntil contains get set invoke \
        compareTo iterator next hasNext inc dec not unaryPlus unaryMinus getValue setValue \
        provideDelegate component";
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    let stem = stem.trim_end_matches("Assign");
    NAMES.split(' ').any(|known| known == stem)
}
