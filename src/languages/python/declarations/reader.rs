//! Turns the statements at the top of a Python file, and in its classes, into declarations.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::effects::callee_of;
use super::imported_names::{ImportedNames, is_import, names_imported_by};
use super::libraries;
use super::mentions::{Module, mentions_of_import};
use super::steps::{blocks_in, docstring_of};
use crate::language::declarations::{Declaration, DeclarationKind, Import, Mention, Step};
use crate::languages::python::grammar::nodes::without_decorators;
use crate::syntax::tree::{children, descend, first_line, last_line};
use crate::syntax::{Parsed, fingerprint, fingerprint_text};

pub fn read_declarations(path: &str, parsed: &Parsed) -> Vec<Declaration> {
    let mut reader = Reader {
        module: Module {
            path,
            parsed,
            imported: ImportedNames::of(path, parsed.tree()),
        },
        declarations: Vec::new(),
    };
    reader.read_block(parsed.tree().root(), &Place::default());
    reader.declarations
}

struct Reader<'a> {
    module: Module<'a>,
    declarations: Vec<Declaration>,
}

/// The classes and the conditions around a statement.
#[derive(Clone, Default)]
struct Place {
    class: String,
    /// A hash of the place, which makes a statement differ from an equal one elsewhere.
    seed: u64,
    /// What the conditions mention.
    mentions: BTreeSet<Mention>,
}

impl Reader<'_> {
    fn read_block(&mut self, block: Node, place: &Place) {
        for statement in children(block) {
            match without_decorators(statement).kind() {
                "pass_statement" => {}
                "function_definition" => self.read_function(statement, place),
                "class_definition" => self.read_class(statement, place),
                "if_statement" if self.is_main_guard(statement) => {
                    self.read_main_guard(statement, place);
                }
                "if_statement" | "try_statement" => self.read_branches(statement, place),
                _ if is_import(statement) => self.read_import(statement, place),
                _ if Some(statement) == docstring_of(block) => {
                    let mut docstring =
                        self.declare(DeclarationKind::Variable, statement, place, &[]);
                    docstring.names.push("__doc__".into());
                    self.declarations.push(docstring);
                }
                _ => self.read_other_statement(statement, place),
            }
        }
    }

    fn read_function(&mut self, statement: Node, place: &Place) {
        let module = &self.module;
        let function = without_decorators(statement);
        let name = self.name_of(function);
        let Some(block) = function.child_by_field_name("body") else {
            return;
        };
        let decorators = decorators_of(statement);
        let mut header_mentions = module.mentions_in(statement, &[block]);
        header_mentions.remove(&Mention::Local(name.clone()));

        // Defaults and annotations matter to those who run the function.
        let mut body = module.body_of(function);
        if let Some(body) = &mut body {
            body.mentions.clone_from(&header_mentions);
        }
        let left_out = Vec::from_iter(body.as_ref().and(Some(block)));
        let is_test = name.starts_with("test") && !self.has_fixture_decorator(&decorators);
        let kind = DeclarationKind::Function { body, is_test };
        let mut declaration = self.declare(kind, statement, place, &left_out);
        if let Some(docstring) = docstring_of(block) {
            declaration.fingerprint =
                fingerprint(module.parsed, docstring, &[], declaration.fingerprint);
        }

        // Python itself and pytest look for functions with such names.
        let is_hook =
            place.class.is_empty() && name.starts_with("__") || name.starts_with("pytest_");
        declaration.has_effects = is_hook || module.has_effects(statement, &[block]);
        // A framework's decorator may read the annotations, as when it validates a request.
        let has_foreign_decorator = decorators.iter().any(|&decorator| {
            module.has_effects(decorator, &[]) && !module.calls_pytest(decorator)
        });
        if has_foreign_decorator || left_out.is_empty() && is_test {
            declaration.mentions.extend(header_mentions);
        } else {
            for &decorator in &decorators {
                declaration
                    .mentions
                    .extend(module.mentions_in(decorator, &[]));
            }
            declaration
                .mentions
                .extend(self.mentions_in_defaults(function));
        }
        declaration.names.push(name);
        self.declarations.push(declaration);
    }

    /// A default is worked out once, and reflection can read it without running the function.
    fn mentions_in_defaults(&self, function: Node) -> BTreeSet<Mention> {
        let parameters = function.child_by_field_name("parameters").map(children);
        let mut mentions = BTreeSet::new();
        for parameter in parameters.unwrap_or_default() {
            if let Some(default) = parameter.child_by_field_name("value") {
                mentions.extend(self.module.mentions_in(default, &[]));
            }
        }
        mentions
    }

    fn read_class(&mut self, statement: Node, place: &Place) {
        let module = &self.module;
        let class = without_decorators(statement);
        let name = self.name_of(class);
        let Some(block) = class.child_by_field_name("body") else {
            return;
        };
        let has_own_metaclass = module.has_own_metaclass(class);
        let has_subclass_hook = children(block)
            .into_iter()
            .any(|member| self.name_of(without_decorators(member)) == "__init_subclass__");
        let kind = DeclarationKind::Class {
            bases: module.doubtful_bases(class),
            watches_subclasses: has_own_metaclass || has_subclass_hook,
        };
        let mut declaration = self.declare(kind, statement, place, &[block]);
        let mut unmentioned = vec![block];
        unmentioned.extend(class.child_by_field_name("name"));
        declaration
            .mentions
            .extend(module.mentions_in(statement, &unmentioned));
        declaration.has_effects = has_own_metaclass || module.has_effects(statement, &[block]);
        declaration.names.push(name.clone());

        let inside = Place {
            class: declaration.dotted_name(),
            seed: fingerprint_text(&name, place.seed),
            mentions: BTreeSet::new(),
        };
        self.declarations.push(declaration);
        self.read_block(block, &inside);
    }

    /// Each statement in a branch is a declaration of its own, which includes the conditions.
    fn read_branches(&mut self, statement: Node, place: &Place) {
        let blocks = blocks_in(statement);
        let mut inside = place.clone();
        inside.seed = fingerprint(self.module.parsed, statement, &blocks, place.seed);
        inside
            .mentions
            .extend(self.module.mentions_in(statement, &blocks));
        // Whether the rest of a `try` runs depends on whether anything in its first block fails.
        if statement.kind() == "try_statement"
            && let Some(&attempt) = blocks.first()
        {
            inside.seed = fingerprint(self.module.parsed, attempt, &[], inside.seed);
            inside
                .mentions
                .extend(self.module.mentions_in(attempt, &[]));
        }
        if self.module.has_effects(statement, &blocks) {
            let mut conditions =
                self.declare(DeclarationKind::Statement, statement, &inside, &blocks);
            conditions.has_effects = true;
            self.declarations.push(conditions);
        }
        for block in blocks {
            inside.seed = fingerprint_text("next branch", inside.seed);
            self.read_block(block, &inside);
        }
    }

    fn is_main_guard(&self, statement: Node) -> bool {
        let tree = self.module.parsed.tree();
        let condition = tree.field_text(statement, "condition").unwrap_or_default();
        condition.replace('\'', "\"") == "__name__ == \"__main__\""
            && blocks_in(statement).len() == 1
    }

    /// What runs only when the file is a script is like the body of a function with no name.
    fn read_main_guard(&mut self, statement: Node, place: &Place) {
        let blocks = blocks_in(statement);
        let body = Step {
            lines: first_line(blocks[0])..=last_line(blocks[0]),
            leaves_a_trace: true,
            fingerprint: fingerprint(self.module.parsed, blocks[0], &[], 0),
            mentions: self.module.mentions_in(blocks[0], &[]),
            blocks: Vec::new(),
        };
        let kind = DeclarationKind::Function {
            body: Some(body),
            is_test: false,
        };
        self.declarations
            .push(self.declare(kind, statement, place, &blocks));
    }

    fn read_import(&mut self, statement: Node, place: &Place) {
        let tree = self.module.parsed.tree();
        for name in names_imported_by(self.module.path, tree, statement) {
            let steps = name.loaded.split('.');
            let modules = steps.filter(|step| !step.is_empty() && *step != "*");
            let import = Import {
                modules: modules.map(String::from).collect(),
                is_standard: libraries::is_standard(&name.loaded),
                is_wildcard: name.bound == "*",
            };
            let is_wildcard = import.is_wildcard;
            let mut declaration =
                self.declare(DeclarationKind::Import(import), statement, place, &[]);
            let spelled_alone = format!("{} as {}", name.loaded, name.bound);
            declaration.fingerprint = fingerprint_text(&spelled_alone, place.seed);
            declaration.mentions.extend(mentions_of_import(&name));
            // Such an import changes how the whole file is compiled.
            if name.loaded.starts_with("__future__.") {
                declaration.kind = DeclarationKind::Variable;
                declaration.has_effects = true;
            }
            if !is_wildcard {
                declaration.names.push(name.bound);
            }
            self.declarations.push(declaration);
        }
    }

    fn read_other_statement(&mut self, statement: Node, place: &Place) {
        let module = &self.module;
        let mut declaration = self.declare(DeclarationKind::Variable, statement, place, &[]);
        descend(statement, |node| {
            declaration.names.extend(module.names_bound_by(node));
            if matches!(node.kind(), "function_definition" | "class_definition") {
                declaration.names.push(self.name_of(node));
            }
            true
        });
        let expression = children(statement).first().copied();
        let own_name = expression.and_then(|expression| expression.child_by_field_name("left"));
        let unmentioned = Vec::from_iter(own_name.filter(|name| name.kind() == "identifier"));
        declaration
            .mentions
            .extend(module.mentions_in(statement, &unmentioned));

        let is_for_pytest = declaration
            .names
            .iter()
            .any(|name| name.starts_with("pytest"))
            || expression.is_some_and(|expression| module.calls_pytest(expression));
        if is_for_pytest {
            declaration.has_effects = true;
        } else if only_binds_names(statement) {
            declaration.has_effects = module.has_effects(statement, &[]);
        } else {
            declaration.kind = DeclarationKind::Statement;
            declaration.has_effects = true;
        }
        self.declarations.push(declaration);
    }

    fn declare(
        &self,
        kind: DeclarationKind,
        statement: Node,
        place: &Place,
        left_out: &[Node],
    ) -> Declaration {
        let lines = first_line(statement)..=last_line(statement);
        Declaration {
            fingerprint: fingerprint(self.module.parsed, statement, left_out, place.seed),
            mentions: place.mentions.clone(),
            ..Declaration::new(kind, &place.class, lines)
        }
    }

    fn name_of(&self, definition: Node) -> String {
        let name = self.module.parsed.tree().field_text(definition, "name");
        name.unwrap_or_default().into_owned()
    }

    fn has_fixture_decorator(&self, decorators: &[Node]) -> bool {
        let mut callees = decorators
            .iter()
            .filter_map(|&decorator| callee_of(decorator));
        callees.any(|callee| {
            self.module
                .parsed
                .tree()
                .bytes(callee)
                .contains_str("fixture")
        })
    }
}

fn decorators_of(statement: Node) -> Vec<Node> {
    let mut parts = children(statement);
    parts.retain(|part| part.kind() == "decorator");
    parts
}

/// Whether the statement changes no object, apart from what the calls in it may do.
fn only_binds_names(statement: Node) -> bool {
    let mut expression = match statement.kind() {
        "type_alias_statement" => return true,
        "expression_statement" => children(statement).first().copied(),
        _ => return false,
    };
    if expression.is_some_and(|bare| matches!(bare.kind(), "string" | "ellipsis")) {
        return true;
    }
    let mut is_assignment = false;
    while let Some(assignment) = expression.filter(|node| node.kind() == "assignment") {
        let mut sets_part_of_object = false;
        if let Some(target) = assignment.child_by_field_name("left") {
            descend(target, |node| {
                sets_part_of_object |= matches!(node.kind(), "attribute" | "subscript");
                true
            });
        }
        if sets_part_of_object {
            return false;
        }
        is_assignment = true;
        expression = assignment.child_by_field_name("right");
    }
    is_assignment
}
