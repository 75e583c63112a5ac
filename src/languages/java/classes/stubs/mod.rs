//! Writes a test class that has Mockito's stand-ins for the stubs of one step.

mod fakes;
mod source;
mod type_names;

use crate::language::FileTree;
use crate::language::classes::stubs::{Skeleton, StubWriter, StubbedStep};
use crate::languages::java::build::inputs::is_build_script;
use crate::languages::java::generation::framework::Framework;
use fakes::Fakes;
use type_names::TypeNames;

pub struct MockitoWriter;

impl StubWriter for MockitoWriter {
    fn skeleton(&self, step: &StubbedStep, files: &dyn FileTree) -> Skeleton {
        let subject = step.subject;
        let subject_name = subject.nesting.concat();
        let class_name = format!("{subject_name}WithStubsTest");
        let scripts = files
            .paths()
            .filter(|it| is_build_script(it) || it.ends_with(".toml"));
        let build_text = bstr::concat(scripts.filter_map(|path| files.read(path)));
        let build_text = String::from_utf8_lossy(&build_text);
        let framework = Framework::mentioned_in(&(nearest_test(step, files) + &build_text));

        let mut names = TypeNames::new(&subject.qualifier);
        let test = names.spell(framework.test_annotation);
        let before = names.spell(framework.before_annotation);
        let after = names.spell(framework.after_annotation);
        let mut fakes = Fakes::new(files, &subject.qualifier, names);
        for members in step.by_receiver() {
            fakes.add(&members);
        }

        let mut sections = Vec::new();
        if !subject.qualifier.is_empty() {
            sections.push(format!("package {};", subject.qualifier));
        }
        sections.push(format!(
            "import static {};\nimport static org.mockito.Mockito.*;",
            framework.assertions
        ));
        sections.push(fakes.names.imports().join("\n"));
        sections.push(format!(
            "/** Tests {subject_name} with stubs for what comes later in the integration order. */\n\
             @SuppressWarnings({{\"unchecked\", \"rawtypes\", \"deprecation\"}})\n\
             public class {class_name} {{\n{}",
            indented(&fakes.fields, 1)
        ));
        sections.push(method(&before, "createStubs", &fakes.setup()));
        if !fakes.closings.is_empty() {
            sections.push(method(&after, "removeStubs", &fakes.closings));
        }
        let mut body = vec![format!(
            "// Call {subject_name} with the stubs here, and assert what it does."
        )];
        body.extend(fakes.checks.iter().cloned());
        sections.push(method(&test, "worksWithStubs", &body) + "\n}\n");

        let folder = subject.qualifier.replace('.', "/");
        let mut missing_library = None;
        if !build_text.contains("mockito") && !build_text.contains("spring-boot-starter-test") {
            missing_library = Some("org.mockito:mockito-core 5");
        }
        Skeleton {
            path: format!("{folder}/{class_name}.java")
                .trim_start_matches('/')
                .into(),
            text: sections.join("\n\n"),
            missing_library,
        }
    }

    fn usual_folder(&self, path: &str) -> String {
        let module = path.split_once("src/main/").unwrap_or_default().0;
        format!("{module}src/test/java")
    }
}

/// The text of some test in the subject's module, which shows the framework best.
fn nearest_test(step: &StubbedStep, files: &dyn FileTree) -> String {
    let folder = MockitoWriter.usual_folder(&step.subject.path);
    let mut paths = files.paths();
    let path = paths.find(|path| path.starts_with(&folder) && path.ends_with("Test.java"));
    let text = path.and_then(|path| files.read(path)).unwrap_or_default();
    String::from_utf8_lossy(&text).into()
}

fn method(annotation: &str, name: &str, body: &[String]) -> String {
    let body = indented(body, 2);
    format!("    @{annotation}\n    public void {name}() throws Throwable {{\n{body}\n    }}")
}

fn indented(lines: &[String], levels: usize) -> String {
    textwrap::indent(&lines.join("\n"), &"    ".repeat(levels))
}
