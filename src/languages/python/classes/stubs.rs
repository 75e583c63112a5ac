//! Writes a pytest module with a fixture for each stub of one step, made by `create_autospec`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use crate::domain::text::identifiers;
use crate::language::FileTree;
use crate::language::classes::stubs::{
    ClassAddress, FakedKind, FakedMember, Skeleton, StubWriter, StubbedStep,
};

/// A module is looked up by its name, since a package may bind that name to something else.
const LOAD_FUNCTION: &str = r#"def load(module_name, *names):
    """Finds a module, or what it defines, and skips the test on a platform that lacks it."""
    try:
        found = pytest.importorskip(module_name)
        for name in names:
            found = getattr(found, name)
    except (AssertionError, AttributeError) as error:
        pytest.skip(f"{module_name} is not whole on this platform: {error!r}")
    return found"#;

pub struct AutospecWriter;

impl StubWriter for AutospecWriter {
    fn skeleton(&self, step: &StubbedStep, files: &dyn FileTree) -> Skeleton {
        let subject = step.subject;
        let subject_source = files.read(&subject.path).unwrap_or_default();
        let mut fixture_names = Vec::new();
        let mut fixtures = Vec::new();
        let mut checks = Vec::new();
        for members in step.by_receiver() {
            let mut name = snake_case(last_name(&members[0].receiver)) + "_stub";
            if fixture_names.contains(&name) {
                name += &format!("_{}", fixture_names.len() + 1);
            }
            let fixture = Fixture {
                subject,
                subject_source: &subject_source,
                members: &members,
            };
            fixtures.push(fixture.text(&name));
            checks.push(format!("    assert isinstance({name}, NonCallableMock)"));
            fixture_names.push(name);
        }

        let dotted = subject.dotted_name();
        let test = format!(
            "def test_with_stubs({}):\n    subject = {}\n    \
             # Call the subject with the stubs here, and assert what it does.\n    \
             assert subject is not None\n{}",
            fixture_names.join(", "),
            load_call(subject),
            checks.join("\n")
        );
        let heading = format!(
            "\"\"\"Tests {dotted} with stubs for what comes later in the integration order.\"\"\"\n\n\
             from unittest.mock import NonCallableMock, create_autospec\n\nimport pytest"
        );
        let parts = [vec![heading, LOAD_FUNCTION.into()], fixtures, vec![test]].concat();
        Skeleton {
            path: format!("test_{}_with_stubs.py", snake_case(&dotted)),
            text: parts.join("\n\n\n") + "\n",
            missing_library: None,
        }
    }

    fn usual_folder(&self, _path: &str) -> String {
        "tests".into()
    }
}

/// The stub of one class or module.
struct Fixture<'a> {
    subject: &'a ClassAddress,
    subject_source: &'a [u8],
    members: &'a [&'a FakedMember],
}

impl Fixture<'_> {
    fn text(&self, name: &str) -> String {
        let receiver = &self.members[0].receiver;
        let body = if receiver.nesting.is_empty() {
            self.module_lines(receiver)
        } else {
            self.class_lines(receiver)
        };
        let is_patching = body.iter().any(|line| line.starts_with("monkeypatch."));
        let parameters = if is_patching { "monkeypatch" } else { "" };
        format!(
            "@pytest.fixture\ndef {name}({parameters}):\n    \
             \"\"\"Stands in for {}.\"\"\"\n    {}\n    return stub",
            receiver.dotted_name(),
            body.join("\n    ")
        )
    }

    fn class_lines(&self, class: &ClassAddress) -> Vec<String> {
        let is_constructor = |member: &&FakedMember| member.kind == FakedKind::Constructor;
        let mut lines = Vec::new();
        if self.members.iter().any(is_constructor) {
            lines.push(format!(
                "stub_class = create_autospec({})",
                load_call(class)
            ));
            lines.push("stub = stub_class.return_value".into());
        } else {
            let class = load_call(class);
            lines.push(format!("stub = create_autospec({class}, instance=True)"));
        }
        for member in self.members {
            let name = &member.name;
            match member.kind {
                FakedKind::Type => {}
                FakedKind::Constructor => lines.push(self.patch_class(class)),
                FakedKind::Method => lines.push(format!("stub.{name}.return_value = None")),
                FakedKind::Field if name.starts_with("__") => {
                    lines.push(format!("# The stub has its own {name}."));
                }
                FakedKind::Field => lines.push(format!("stub.{name} = None")),
            }
        }
        lines
    }

    fn patch_class(&self, class: &ClassAddress) -> String {
        let mut holder = class.clone();
        let name = holder.nesting.pop().unwrap_or_default();
        self.patch(&holder, &name, "stub_class")
    }

    /// A whole module is not specified, since looking at all its names may run its lazy objects.
    fn module_lines(&self, module: &ClassAddress) -> Vec<String> {
        let mut lines = vec!["stub = NonCallableMock(spec=[])".to_owned()];
        for member in self.members {
            let name = &member.name;
            let real = format!("load(\"{}\", \"{name}\")", module.qualifier);
            if member.kind == FakedKind::Field {
                lines.push(format!("stub.{name} = {real}  # Put a fake value here."));
            } else {
                lines.push(format!("stub.{name} = create_autospec({real})"));
                lines.push(format!("stub.{name}.return_value = None"));
            }
            lines.push(self.patch(module, name, &format!("stub.{name}")));
        }
        lines
    }

    /// A name is patched in the subject's module if that imports it, and else where it is defined.
    fn patch(&self, holder: &ClassAddress, name: &str, value: &str) -> String {
        let mut patched = holder.clone();
        if holder.nesting.is_empty() && names_imported_by(self.subject_source).contains(name) {
            patched.qualifier.clone_from(&self.subject.qualifier);
        }
        let target = load_call(&patched);
        format!("monkeypatch.setattr({target}, \"{name}\", {value}, raising=False)")
    }
}

/// The words of the `from` imports at the top level of a file.
fn names_imported_by(source: &[u8]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut is_in_brackets = false;
    for line in source.lines() {
        if is_in_brackets || line.starts_with(b"from ") {
            let imported = line.split_str(" import ").last().unwrap_or_default();
            names.extend(identifiers(imported));
            is_in_brackets = (is_in_brackets || line.contains(&b'(')) && !line.contains(&b')');
        }
    }
    names
}

fn load_call(address: &ClassAddress) -> String {
    let names = [&address.qualifier].into_iter().chain(&address.nesting);
    let quoted: Vec<_> = names.map(|name| format!("\"{name}\"")).collect();
    format!("load({})", quoted.join(", "))
}

fn last_name(address: &ClassAddress) -> &str {
    let module = address.qualifier.rsplit('.').next().unwrap_or_default();
    address.nesting.last().map_or(module, String::as_str)
}

fn snake_case(name: &str) -> String {
    static WORD_START: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([\p{Ll}\d])(\p{Lu})").expect("the pattern is valid"));
    let separated = WORD_START.replace_all(name, "${1}_${2}");
    separated
        .to_lowercase()
        .replace(|it: char| !it.is_alphanumeric(), "_")
}
