//! Writes the statements that create the stubs of one step, and that fake their members.

use super::source::{ClassSource, ParameterType, Signature};
use super::type_names::TypeNames;
use crate::language::FileTree;
use crate::language::classes::stubs::{ClassAddress, FakedKind, FakedMember};
use crate::languages::java::grammar::nodes::has_modifier;

/// Mockito needs these for itself.
const UNFAKEABLE_METHODS: [&str; 3] = ["equals", "hashCode", "finalize"];

/// The lines of each part of the test class.
pub struct Fakes<'a> {
    pub names: TypeNames,
    pub fields: Vec<String>,
    pub closings: Vec<String>,
    pub checks: Vec<String>,
    /// These run first, so that no class is initialized while another's statics are faked.
    loadings: Vec<String>,
    instance_lines: Vec<String>,
    /// These fake static methods and constructors, for the length of one test.
    scoped_lines: Vec<String>,
    files: &'a dyn FileTree,
    package: &'a str,
    /// The name of each field, after the class and the role that it is for.
    variables: Vec<(String, String)>,
}

impl<'a> Fakes<'a> {
    pub fn new(files: &'a dyn FileTree, package: &'a str, names: TypeNames) -> Self {
        Self {
            names,
            fields: Vec::new(),
            closings: Vec::new(),
            checks: Vec::new(),
            loadings: Vec::new(),
            instance_lines: Vec::new(),
            scoped_lines: Vec::new(),
            files,
            package,
            variables: Vec::new(),
        }
    }

    pub fn setup(&self) -> Vec<String> {
        [&self.loadings[..], &self.instance_lines, &self.scoped_lines].concat()
    }

    /// Adds the members of one class. What cannot be faked is named in a comment.
    pub fn add(&mut self, members: &[&FakedMember]) {
        let receiver = &members[0].receiver;
        let text = self.files.read(&receiver.path).unwrap_or_default();
        let source = ClassSource::new(&text, receiver, self.files, self.package);
        let Some(class) = source.class() else {
            for member in members {
                self.leave_out(member, "this package cannot name its class");
            }
            return;
        };
        let is_closed = class.kind() == "enum_declaration" || has_modifier(class, "sealed");
        let is_abstract =
            class.kind() == "interface_declaration" || has_modifier(class, "abstract");

        let mut instance_lines = Vec::new();
        let mut needs_instance = false;
        for member in members {
            let statements = self.statements_for(member);
            let is_on_instance = !statements.is_empty() || member.kind == FakedKind::Type;
            if is_on_instance && is_closed {
                self.leave_out(member, "an enum or a sealed type cannot be mocked");
            } else if is_on_instance {
                needs_instance = true;
                instance_lines.extend(statements);
            }
        }
        if needs_instance {
            self.add_instance(receiver, &instance_lines);
        }
        if let Some(constructor) = members.iter().find(|it| it.kind == FakedKind::Constructor) {
            if is_abstract || is_closed {
                self.leave_out(constructor, "only a subclass can call it");
            } else {
                self.add_construction(receiver, &instance_lines);
            }
        }
    }

    /// Gives those that fake the member on an instance called `{}`. A static method is added here.
    fn statements_for(&mut self, member: &FakedMember) -> Vec<String> {
        let text = self.files.read(&member.declarer.path).unwrap_or_default();
        let source = ClassSource::new(&text, &member.declarer, self.files, self.package);
        let name = &member.name;
        let mut statements = Vec::new();
        match member.kind {
            FakedKind::Type | FakedKind::Constructor => {}
            FakedKind::Field => match source.assignable_field(name) {
                Some(written) => statements.push(format!("{{}}.{name} = {};", zero_of(&written))),
                None => self.leave_out(member, "the test cannot assign to this field"),
            },
            FakedKind::Method => {
                let overloads = member.lines.iter();
                let signatures =
                    Vec::from_iter(overloads.filter_map(|it| source.method_at(*it, name)));
                if signatures.is_empty() || UNFAKEABLE_METHODS.contains(&name.as_str()) {
                    self.leave_out(member, "it keeps Mockito's default answer");
                    return statements;
                }
                for signature in signatures {
                    let call = format!("{name}({})", self.matchers(&signature));
                    if member.lines.len() > 1 && call.contains("any()") {
                        // The compiler could not tell which overload is meant.
                        self.leave_out(member, "one overload keeps Mockito's default answer");
                    } else if !signature.is_static {
                        statements.push(format!("{}.when({{}}).{call};", answer(&signature)));
                    } else if source.class().is_some() {
                        self.add_static(&member.declarer, &call, &signature);
                    } else {
                        self.leave_out(member, "this package cannot name its class");
                    }
                }
            }
        }
        statements
    }

    fn add_instance(&mut self, class: &ClassAddress, statements: &[String]) {
        let name = self.names.spell(&class.dotted_name());
        let (variable, _) = self.variable_for(class, "Stub");
        self.fields.push(format!("private {name} {variable};"));
        self.instance_lines
            .push(format!("{variable} = mock({name}.class);"));
        let on_variable = statements.iter().map(|line| line.replace("{}", &variable));
        self.instance_lines.extend(on_variable);
        self.checks
            .push(format!("assertTrue(mockingDetails({variable}).isMock());"));
    }

    fn add_construction(&mut self, class: &ClassAddress, statements: &[String]) {
        let name = self.names.spell(&class.dotted_name());
        let (variable, _) = self.variable_for(class, "Constructions");
        self.add_scoped_field("org.mockito.MockedConstruction", &name, &variable);
        let opening =
            format!("{variable} = mockConstruction({name}.class, (created, context) -> {{");
        self.scoped_lines.push(opening);
        let on_created = statements.iter().map(|line| line.replace("{}", "created"));
        self.scoped_lines
            .extend(on_created.map(|line| format!("    {line}")));
        self.scoped_lines.push("});".into());
    }

    fn add_static(&mut self, class: &ClassAddress, call: &str, signature: &Signature) {
        let name = self.names.spell(&class.dotted_name());
        let (variable, is_new) = self.variable_for(class, "Statics");
        if is_new {
            self.add_scoped_field("org.mockito.MockedStatic", &name, &variable);
            self.scoped_lines
                .push(format!("{variable} = mockStatic({name}.class);"));
        }
        let result = zero_of(&signature.result);
        self.scoped_lines.push(format!(
            "{variable}.when(() -> {name}.{call}).thenAnswer(call -> {result});"
        ));
    }

    fn add_scoped_field(&mut self, holder: &str, class: &str, variable: &str) {
        let holder = self.names.spell(holder);
        self.fields
            .push(format!("private {holder}<{class}> {variable};"));
        let loading = format!("Class.forName({class}.class.getName());");
        if !self.loadings.contains(&loading) {
            self.loadings.push(loading);
        }
        self.closings.push(format!("{variable}.close();"));
        self.checks
            .push(format!("assertFalse({variable}.isClosed());"));
    }

    /// Gives a field's name, and says whether it is asked for the first time.
    fn variable_for(&mut self, class: &ClassAddress, role: &str) -> (String, bool) {
        let key = format!("{} {role}", class.dotted_name());
        if let Some((_, known)) = self.variables.iter().find(|(other, _)| *other == key) {
            return (known.clone(), false);
        }
        let mut letters = class.nesting.last().map_or("", String::as_str).chars();
        let first: String = letters
            .next()
            .into_iter()
            .flat_map(char::to_lowercase)
            .collect();
        let mut variable = format!("{first}{}{role}", letters.as_str());
        if self.variables.iter().any(|(_, other)| *other == variable) {
            variable += &self.variables.len().to_string();
        }
        self.variables.push((key, variable.clone()));
        (variable, true)
    }

    fn matchers(&mut self, signature: &Signature) -> String {
        let matcher = |parameter: &ParameterType| match parameter {
            ParameterType::Primitive(name) => {
                format!("any{}{}()", name[..1].to_uppercase(), &name[1..])
            }
            ParameterType::Known { name, dimensions } => {
                let brackets = "[]".repeat(*dimensions);
                format!("nullable({}{brackets}.class)", self.names.spell(name))
            }
            ParameterType::Unknown => "any()".into(),
        };
        Vec::from_iter(signature.parameters.iter().map(matcher)).join(", ")
    }

    fn leave_out(&mut self, member: &FakedMember, reason: &str) {
        let class = member.receiver.dotted_name();
        let name = match member.kind {
            FakedKind::Type => class,
            FakedKind::Constructor => format!("The constructor of {class}"),
            _ => format!("{class}.{}", member.name),
        };
        self.instance_lines
            .push(format!("// {name} is not faked: {reason}."));
    }
}

fn answer(signature: &Signature) -> String {
    match signature.result.as_str() {
        "void" => "doNothing()".into(),
        result => format!("doReturn({})", zero_of(result)),
    }
}

/// The plainest value of a type, for the user to replace.
fn zero_of(written_type: &str) -> &'static str {
    match written_type {
        "boolean" => "false",
        "byte" => "(byte) 0",
        "char" => "'\\0'",
        "short" => "(short) 0",
        "int" => "0",
        "long" => "0L",
        "float" => "0f",
        "double" => "0.0",
        "String" => "\"\"",
        _ => "null",
    }
}
