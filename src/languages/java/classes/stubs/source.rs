//! Reads from a class's source all that decides how it can be faked.

use tree_sitter::Node;

use crate::domain::text::folder;
use crate::language::FileTree;
use crate::language::classes::stubs::ClassAddress;
use crate::languages::java::grammar::JavaGrammar;
use crate::languages::java::grammar::nodes::{has_modifier, is_type_declaration, parameters};
use crate::syntax::tree::{children, descend, first_line};
use crate::syntax::{Parsed, SourceSummary};

const PRIMITIVES: [&str; 8] = [
    "boolean", "byte", "char", "short", "int", "long", "float", "double",
];
/// The types of `java.lang` that overloads often differ in.
const COMMON_TYPES: [&str; 17] = [
    "Object",
    "String",
    "CharSequence",
    "StringBuilder",
    "Appendable",
    "Class",
    "Iterable",
    "Throwable",
    "Runnable",
    "Number",
    "Boolean",
    "Character",
    "Integer",
    "Long",
    "Double",
    "Float",
    "StringBuffer",
];

/// A parsed file, seen from the package in which the test will lie.
pub struct ClassSource<'a> {
    parsed: Parsed<'a>,
    address: &'a ClassAddress,
    files: &'a dyn FileTree,
    is_in_own_package: bool,
}

/// A method that the test can call.
pub struct Signature {
    pub is_static: bool,
    /// This is as it is written.
    pub result: String,
    pub parameters: Vec<ParameterType>,
}

pub enum ParameterType {
    Primitive(String),
    /// The full name of a class or a primitive, and how many dimensions follow it.
    Known {
        name: String,
        dimensions: usize,
    },
    Unknown,
}

impl<'a> ClassSource<'a> {
    pub fn new(
        text: &'a [u8],
        address: &'a ClassAddress,
        files: &'a dyn FileTree,
        test_package: &str,
    ) -> Self {
        Self {
            parsed: Parsed::new(&JavaGrammar, text).recovered(),
            address,
            files,
            is_in_own_package: address.qualifier == test_package,
        }
    }

    /// Gives `None` if the test cannot name the class, as it cannot a private or anonymous one.
    pub fn class(&self) -> Option<Node<'_>> {
        // A multi-release jar keeps its classes for later JDKs off the tests' class path.
        let after_source_root = self.address.path.split("src/main/java").nth(1);
        if after_source_root.is_some_and(|rest| !rest.starts_with('/')) {
            return None;
        }
        let mut node = self.parsed.tree().root();
        for name in &self.address.nesting {
            let mut members = members_of(node).into_iter();
            node = members.find(|it| is_type_declaration(it.kind()) && self.is_named(*it, name))?;
            if !self.is_accessible(node) {
                return None;
            }
        }
        Some(node)
    }

    /// The method that starts on this line, if the test can call it.
    pub fn method_at(&self, line: u32, name: &str) -> Option<Signature> {
        let mut found = None;
        descend(self.parsed.tree().root(), |node| {
            if node.kind() == "method_declaration"
                && first_line(node) == line
                && self.is_named(node, name)
            {
                found = Some(node);
            }
            found.is_none() && first_line(node) <= line
        });
        let method = found.filter(|method| self.is_accessible(*method))?;
        let written = parameters(method).into_iter();
        Some(Signature {
            is_static: has_modifier(method, "static"),
            result: self.parsed.tree().field_text(method, "type")?.into(),
            parameters: written.map(|it| self.parameter_type(it)).collect(),
        })
    }

    /// The type of a field that the test can assign to on an instance.
    pub fn assignable_field(&self, name: &str) -> Option<String> {
        let declares_name = |field: &Node| {
            let mut declarators = children(*field).into_iter();
            field.kind() == "field_declaration" && declarators.any(|it| self.is_named(it, name))
        };
        let field = members_of(self.class()?).into_iter().find(declares_name)?;
        let is_fixed = has_modifier(field, "final") || has_modifier(field, "static");
        if is_fixed || !self.is_accessible(field) {
            return None;
        }
        Some(self.parsed.tree().field_text(field, "type")?.into())
    }

    fn is_named(&self, declaration: Node, name: &str) -> bool {
        self.parsed
            .tree()
            .field_text(declaration, "name")
            .as_deref()
            == Some(name)
    }

    fn is_accessible(&self, declaration: Node) -> bool {
        let is_in_interface = declaration
            .parent()
            .is_some_and(|it| it.kind() == "interface_body");
        let is_public = has_modifier(declaration, "public") || is_in_interface;
        !has_modifier(declaration, "private") && (is_public || self.is_in_own_package)
    }

    fn parameter_type(&self, parameter: Node) -> ParameterType {
        let tree = self.parsed.tree();
        let mut parts = children(parameter).into_iter();
        let Some(written) = parts.find(|part| part.kind() != "modifiers") else {
            return ParameterType::Unknown;
        };
        let text = tree.text(written);
        let after_arguments = &tree.source()[written.start_byte()..parameter.end_byte()];
        let after_arguments = after_arguments.rsplit(|byte| *byte == b'>').next();
        let brackets = after_arguments
            .unwrap_or_default()
            .iter()
            .filter(|it| **it == b'[');
        let dimensions = brackets.count() + usize::from(parameter.kind() == "spread_parameter");
        let name = text.split(['<', '[']).next().unwrap_or_default().trim();
        if PRIMITIVES.contains(&name) && dimensions == 0 {
            return ParameterType::Primitive(name.into());
        }
        match self.full_name(name) {
            Some(name) => ParameterType::Known { name, dimensions },
            None => ParameterType::Unknown,
        }
    }

    /// Gives `None` for a type variable, and for a name that only the compiler could place.
    fn full_name(&self, written: &str) -> Option<String> {
        let first_step = written.split('.').next()?;
        if PRIMITIVES.contains(&written) || first_step.starts_with(char::is_lowercase) {
            return Some(written.into());
        }
        let package = &self.address.qualifier;
        let imports = SourceSummary::of(&self.parsed).imports;
        let imported_from = |it: &String| Some(it.strip_suffix(&format!(".{first_step}"))?.into());
        let has_in_project = |package: &&str| {
            let ending = format!("/{}/{first_step}.java", package.replace('.', "/"));
            let mut paths = self.files.paths();
            paths.any(|path| path.ends_with(&ending) && self.is_public(path))
        };
        let mut wildcard_packages = imports.iter().filter_map(|it| it.strip_suffix(".*"));
        let outermost = self.address.nesting.first()?;
        let sibling = format!("{}/{first_step}.java", folder(&self.address.path));
        let owner: String = if self.nested_class_is_accessible(first_step)? {
            format!("{package}.{outermost}")
        } else if let Some(owner) = imports.iter().find_map(imported_from) {
            owner
        } else if self.files.has(&sibling) && (self.is_in_own_package || self.is_public(&sibling)) {
            package.clone()
        } else if let Some(owner) = wildcard_packages.find(has_in_project) {
            owner.into()
        } else if COMMON_TYPES.contains(&first_step) {
            "java.lang".into()
        } else {
            return None;
        };
        Some(format!("{owner}.{written}").trim_start_matches('.').into())
    }

    /// Gives `Some(false)` if the file's class has no such member, and `None` if it hides it.
    fn nested_class_is_accessible(&self, name: &str) -> Option<bool> {
        let classes = members_of(self.parsed.tree().root()).into_iter();
        let mut members = classes.flat_map(members_of);
        match members.find(|it| is_type_declaration(it.kind()) && self.is_named(*it, name)) {
            Some(nested) if self.is_accessible(nested) => Some(true),
            Some(_) => None,
            None => Some(false),
        }
    }

    fn is_public(&self, path: &str) -> bool {
        let text = self.files.read(path).unwrap_or_default();
        let parsed = Parsed::new(&JavaGrammar, &text);
        let mut classes = children(parsed.tree().root()).into_iter();
        classes.any(|class| has_modifier(class, "public"))
    }
}

/// The declarations directly in a class or a file.
fn members_of(holder: Node) -> Vec<Node> {
    let mut members = children(holder.child_by_field_name("body").unwrap_or(holder));
    if let Some(after_constants) = members.pop_if(|last| last.kind() == "enum_body_declarations") {
        members.extend(children(after_constants));
    }
    members
}
