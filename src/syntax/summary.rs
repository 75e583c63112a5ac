//! What a file imports and names, and which tests it defines. Found without running or building it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::tree::{Step, children, first_line, walk};
use super::{GrammarKind, Parsed, java};

const TEST_ANNOTATIONS: [&str; 5] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SourceSummary {
    /// Java's.
    pub package: String,
    /// Dotted names of modules or of what is in them. Python's may start with dots, and Java's may end in `*`.
    pub imports: Vec<String>,
    /// Java's capitalised names, which may be of classes.
    pub type_names: Vec<String>,
    pub tests: Vec<DefinedTest>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DefinedTest {
    /// The id without the file or package: `Class::test`, or `Outer$Inner#test`.
    pub name: String,
    pub line: u32,
    /// False in a class that only its heirs run.
    pub runs: bool,
    /// The [`name_hash`] of each name in its body, sorted.
    pub mentions: Vec<u32>,
}

pub fn name_hash(name: &[u8]) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name) as u32
}

impl SourceSummary {
    pub fn of(parsed: &Parsed) -> Self {
        let (mut summary, mut type_names) = (Self::default(), BTreeSet::new());
        let is_java = parsed.language == GrammarKind::Java;
        walk(parsed.tree.root_node(), |step| {
            let Step::Enter(node) = step else {
                return false;
            };
            let dotted = |node: Node| {
                parsed.text(
                    node.child_by_field_name("name")
                        .filter(|_| node.kind() == "aliased_import")
                        .unwrap_or(node),
                )
            };
            let named = || {
                children(node)
                    .into_iter()
                    .filter(|part| !part.kind().ends_with("annotation"))
                    .map(dotted)
            };
            match node.kind() {
                "package_declaration" => summary.package = named().collect(),
                "import_declaration" => summary.imports.push(named().collect::<Vec<_>>().join(".")),
                "import_statement" => summary.imports.extend(named().map(String::from)),
                "import_from_statement" => {
                    let module = named().next().unwrap_or_default();
                    let dot = if module.ends_with('.') { "" } else { "." };
                    summary
                        .imports
                        .extend(named().skip(1).map(|name| format!("{module}{dot}{name}")));
                }
                "identifier" | "type_identifier"
                    if is_java
                        && parsed
                            .source
                            .get(node.start_byte())
                            .is_some_and(u8::is_ascii_uppercase) =>
                {
                    type_names.insert(parsed.text(node));
                }
                _ => return true,
            }
            false
        });
        summary.type_names = type_names.into_iter().map(String::from).collect();
        summary.find_tests(
            parsed,
            parsed.tree.root_node(),
            &Scope {
                prefix: String::new(),
                runs: true,
                by_name: !is_java,
            },
        );
        summary
    }

    fn find_tests(&mut self, parsed: &Parsed, body: Node, scope: &Scope) {
        for node in children(body)
            .into_iter()
            .map(|node| node.child_by_field_name("definition").unwrap_or(node))
        {
            let Some(name) = parsed.field(node, "name") else {
                continue;
            };
            let bases = parsed
                .field(node, "superclasses")
                .or(parsed.field(node, "superclass"))
                .unwrap_or_default();
            let inner = match node.kind() {
                "class_definition" => {
                    let runs =
                        scope.runs && (name.starts_with("Test") || bases.contains("TestCase"));
                    Scope {
                        prefix: format!("{}{name}::", scope.prefix),
                        runs,
                        by_name: true,
                    }
                }
                "class_declaration" | "interface_declaration" => {
                    let runs =
                        node.kind() == "class_declaration" && !java::has_modifier(node, "abstract");
                    Scope {
                        prefix: format!("{}{name}#", scope.prefix.replace('#', "$")),
                        runs,
                        by_name: bases.contains("TestCase"),
                    }
                }
                "function_definition" | "method_declaration" => {
                    let annotations = java::modifiers(node)
                        .into_iter()
                        .filter_map(|modifier| parsed.field(modifier, "name"));
                    let mut annotations = annotations
                        .map(|name| name.rsplit('.').next().unwrap_or_default().to_owned());
                    if (scope.by_name && name.starts_with("test"))
                        || annotations.any(|name| TEST_ANNOTATIONS.contains(&&*name))
                    {
                        let (name, line) = (format!("{}{name}", scope.prefix), first_line(node));
                        self.tests.push(DefinedTest {
                            name,
                            line,
                            runs: scope.runs,
                            mentions: mentions(parsed, node),
                        });
                    }
                    continue;
                }
                _ => continue,
            };
            node.child_by_field_name("body")
                .into_iter()
                .for_each(|body| self.find_tests(parsed, body, &inner));
        }
    }
}

struct Scope {
    prefix: String,
    runs: bool,
    /// A name that starts with `test` is enough.
    by_name: bool,
}

fn mentions(parsed: &Parsed, test: Node) -> Vec<u32> {
    let mut found = BTreeSet::new();
    walk(test, |step| {
        if let Step::Enter(node) = step
            && node.kind().ends_with("identifier")
        {
            found.insert(name_hash(&parsed.source[node.byte_range()]));
        }
        true
    });
    found.into_iter().collect()
}
