//! The generator that has EvoSuite search for tests. The tests are made to need nothing of
//! EvoSuite's, so that the project's own build can run them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::evosuite_methods::method_list;
use super::framework::{Framework, JUNIT_4};
use crate::config;
use crate::domain::{Context, Error, Result};
use crate::language::generation::{
    Approach, GenerationRequest, Generator, GeneratorEntry, Target, TestFile, random_input_warning,
};
use crate::language::runner::Session;
use crate::languages::java::build::{Artifact, SourceSet, build_tool_of, fetch_jar};
use crate::languages::java::config_keys;
use crate::languages::java::jdk::jdk_tool;
use crate::process;

pub const ENTRY: GeneratorEntry = GeneratorEntry {
    name: "evosuite",
    description: "Search, for Java",
    approach: Approach::EachTarget(open),
    is_set_up,
};

const TITLE: &str = "EvoSuite";

/// The release on Maven Central, which works only with Java 8.
const PUBLISHED_JAR: Artifact = Artifact {
    group: "org.evosuite",
    name: "evosuite-master",
    version: "1.0.6",
    classifier: None,
};
const OTHER_WAYS: &str = "set generate.evosuite_jar to a newer EvoSuite, or use --generator llm";

/// Where a class file has the low byte of its format's version.
const CLASS_VERSION_OFFSET: usize = 7;
const JAVA_8_CLASS_VERSION: u8 = 52;

const OPTIONS: [&str; 6] = [
    // These two are the paper's settings.
    "-Dminimize=false",
    "-Dassertion_strategy=all",
    "-Dno_runtime_dependency=true",
    // A test that EvoSuite's sandbox stopped would run here without any sandbox.
    "-Dfilter_sandbox_tests=true",
    "-Dshow_progress=false",
    "-generateMOSuite",
];

/// How EvoSuite marks each test. A busy machine would pass this limit.
const WRITTEN_ANNOTATION: &str = "@Test(timeout = 4000)";

struct EvoSuite {
    /// The `java` program that runs it.
    java: PathBuf,
    /// The jar that the user has configured in place of the published one.
    own_jar: Option<PathBuf>,
}

fn is_set_up(settings: &config::Generate) -> bool {
    let keys = [&config_keys::EVOSUITE_JDK, &config_keys::EVOSUITE_JAR];
    if keys.iter().any(|key| settings.language.text(key).is_some()) {
        return true;
    }
    // No JDK after 8 has this jar.
    let compiler = jdk_tool("javac")
        .ok()
        .and_then(|path| path.canonicalize().ok());
    compiler.is_some_and(|path| path.with_file_name("../lib/tools.jar").exists())
}

fn open(settings: &config::Generate, _build_tool: &Path) -> Result<Box<dyn Generator>> {
    let java = match settings.language.text(&config_keys::EVOSUITE_JDK) {
        Some(jdk) => Path::new(jdk).join("bin/java"),
        None => jdk_tool("java")?,
    };
    let version = java_version(&java)?;
    let own_jar = match settings.language.text(&config_keys::EVOSUITE_JAR) {
        Some(jar) => Some(fs::canonicalize(jar).or_input(format_args!("cannot read {jar}"))?),
        None if version.starts_with("1.8") => None,
        None => {
            let java = java.display();
            let message = format!("EvoSuite 1.0.6 needs JDK 8, and {java} is version {version}");
            let hint = format!("set generate.evosuite_jdk to a JDK 8, {OTHER_WAYS}");
            return Err(Error::environment(message).hint(hint));
        }
    };
    Ok(Box::new(EvoSuite {
        java: java.canonicalize()?,
        own_jar,
    }))
}

/// `java -version` prints a line such as `openjdk version "1.8.0_402"`.
fn java_version(java: &Path) -> Result<String> {
    let output = process::command(java)
        .arg("-version")
        .output()
        .or_environment(format_args!("cannot run {}", java.display()))?;
    let printed = String::from_utf8_lossy(&output.stderr);
    Ok(printed.split('"').nth(1).unwrap_or("unknown").into())
}

impl Generator for EvoSuite {
    fn generate(&self, request: &GenerationRequest, session: &Session) -> Result<Vec<TestFile>> {
        let working_folder = session.file("working");
        fs::create_dir(&working_folder)?;
        let mut command = self.command(request, session, &working_folder)?;
        let end = session.wait(&mut command, TITLE)?;

        let written_path = format!("{}_ESTest.java", name_as_path(request.target));
        let Ok(source) = fs::read(working_folder.join("evosuite-tests").join(&written_path)) else {
            return Err(session.failure(TITLE, &end));
        };
        let framework = Framework::imported_by(&request.location.empty_file);
        let source = ported_to(&framework, &String::from_utf8_lossy(&source));
        let written = TestFile::new(request.syntax, &written_path, &source);
        Ok(vec![
            written.moved_to(&request.path_in(&request.location.folder)),
        ])
    }

    fn warning(&self) -> String {
        random_input_warning(TITLE)
    }
}

impl EvoSuite {
    /// Builds the target's module, fetches EvoSuite if need be, and gives the command to search.
    fn command(
        &self,
        request: &GenerationRequest,
        session: &Session,
        working_folder: &Path,
    ) -> Result<Command> {
        let target = request.target;
        let build_tool = build_tool_of(session);
        let class_path =
            build_tool.class_path(session, &request.location.module, SourceSet::Main)?;
        let class_file = find_class_file(target, &class_path)?;
        let jar = match &self.own_jar {
            Some(jar) => jar.clone(),
            None => {
                require_built_for_java_8(target, &class_file)?;
                fetch_jar(build_tool, session, &PUBLISHED_JAR)?
            }
        };
        let algorithm = best_algorithm(&jar)?;
        let class_path =
            std::env::join_paths(class_path).or_environment("cannot pass on the class path")?;
        // EvoSuite starts a second JVM, which it looks for in JAVA_HOME.
        let java_home = self.java.ancestors().nth(2).unwrap_or(working_folder);
        let seconds = request.search_time.as_secs();

        let mut command = session.command(&self.java);
        command
            .env("JAVA_HOME", java_home)
            .current_dir(working_folder);
        command.arg("-jar").arg(jar).args(OPTIONS);
        command.args(["-class", &target.name]);
        command.args(["-seed", &request.seed.to_string()]);
        command.arg("-projectCP").arg(class_path);
        command.arg(format!("-Dsearch_budget={seconds}"));
        command.arg(format!("-Dassertion_timeout={seconds}"));
        command.arg(format!("-Dalgorithm={algorithm}"));
        if let Some(methods) = method_list(&self.java, target, &class_file) {
            command.arg(format!("-Dtarget_method_list={methods}"));
        }
        Ok(command)
    }
}

/// The class's name with slashes in place of its dots.
fn name_as_path(target: &Target) -> String {
    target.name.replace('.', "/")
}

fn find_class_file(target: &Target, class_path: &[PathBuf]) -> Result<PathBuf> {
    let relative_path = format!("{}.class", name_as_path(target));
    class_path
        .iter()
        .map(|entry| entry.join(&relative_path))
        .find(|file| file.is_file())
        .ok_or_else(|| Error::environment(format!("the build made no class {}", target.name)))
}

fn require_built_for_java_8(target: &Target, class_file: &Path) -> Result<()> {
    match fs::read(class_file)?.get(CLASS_VERSION_OFFSET) {
        Some(&version) if version > JAVA_8_CLASS_VERSION => {
            let release = version - JAVA_8_CLASS_VERSION + 8;
            let message = format!(
                "EvoSuite 1.0.6 reads classes built for Java 8, and {} is built for {release}",
                target.name
            );
            Err(Error::environment(message).hint(OTHER_WAYS))
        }
        _ => Ok(()),
    }
}

/// Release 1.0.6 has only MOSA, the forerunner of DynaMOSA. A jar holds the names of its files
/// uncompressed, so it need not be unpacked to tell.
fn best_algorithm(jar: &Path) -> Result<&'static str> {
    let has_dynamosa = memchr::memmem::find(&fs::read(jar)?, b"/DynaMOSA.class").is_some();
    Ok(if has_dynamosa { "DYNAMOSA" } else { "MOSA" })
}

/// Rewrites the JUnit 4 that EvoSuite writes for the project's framework.
fn ported_to(framework: &Framework, source: &str) -> String {
    source
        .replace(&JUNIT_4.annotation_import(), &framework.annotation_import())
        .replace(JUNIT_4.assertions, framework.assertions)
        .replace(WRITTEN_ANNOTATION, framework.annotation_with_timeout)
}
