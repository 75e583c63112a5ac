//! What to tell Maven.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::build_tool::{self, Artifact, BuildTool, CLASS_PATH_FILE};
use super::inputs::BuildInputs;
use super::run::run_tests;
use crate::domain::{Result, TestId};
use crate::language::runner::{
    FinishedRun, ProjectFiles, ProjectPlace, Runner, RunnerInputs, Session,
};
use crate::language::tools::SystemPackage;

/// Checks that have no say in what the tests do, and would stop a build with files laid over it,
/// and formatters, which would move the lines of those files.
const SKIPPED_IN_SCRATCH: [&str; 11] = [
    "rat",
    "checkstyle",
    "enforcer",
    "animal.sniffer",
    "license",
    "spotless.check",
    "spotless.apply",
    "fmt",
    "formatter",
    "impsort",
    "spring-javaformat",
];
const DEPENDENCY_PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1";
const MAVEN_PACKAGE: SystemPackage = SystemPackage {
    title: "Maven",
    debian: "maven",
    homebrew: "maven",
};

pub struct Maven;

impl Runner for Maven {
    fn name(&self) -> &'static str {
        "maven"
    }

    fn title(&self) -> &'static str {
        "Maven"
    }

    fn is_project_file(&self, file_name: &str) -> bool {
        file_name == "pom.xml"
    }

    fn has_work_in(&self, files: ProjectFiles, directory: &str) -> bool {
        build_tool::has_jvm_code(files, directory)
    }

    /// The project's wrapper is used only where no Maven is installed.
    fn find_program(&self, place: &ProjectPlace) -> Result<PathBuf> {
        let installed = MAVEN_PACKAGE.find_program("mvn");
        let wrapper = place.directory.join("mvnw");
        if installed.is_err() && wrapper.is_file() {
            return Ok(wrapper);
        }
        installed
    }

    fn run(&self, session: &Session) -> Result<FinishedRun> {
        run_tests(self, session)
    }

    fn inputs(&self) -> Option<&'static dyn RunnerInputs> {
        Some(&BuildInputs)
    }

    fn selection_arguments(&self, tests: &[&TestId]) -> Option<Vec<String>> {
        if tests.is_empty() {
            return Some(Vec::new());
        }
        let functions = build_tool::distinct_functions(tests);
        Some(vec![format!("-Dtest={}", functions.join(","))])
    }
}

impl BuildTool for Maven {
    fn test_command(&self, session: &Session, agent_option: &str) -> Result<Command> {
        let mut command = start(session);
        // Unlike argLine, this property is never overridden by the build.
        command.arg(format!("-Dmaven.surefire.debug=\"{agent_option}\""));
        command.args([
            "-Djacoco.skip=true",
            "-Dmaven.test.failure.ignore=true",
            "--fail-at-end",
        ]);
        // Without these, a choice of tests fails in every module that has none of them.
        command.args([
            "-Dsurefire.failIfNoSpecifiedTests=false",
            "-DfailIfNoTests=false",
        ]);
        if session.is_in_scratch_checkout() {
            skip_checks_and_formatters(&mut command);
        }
        command.args(session.arguments());
        if session.request.only.is_some() {
            command.arg(format!("-Dtest={}", chosen_class_names(session).join(",")));
        }
        command.arg("test");
        Ok(command)
    }

    fn class_folders(&self) -> &'static [&'static str] {
        &["target/classes", "target/test-classes"]
    }

    fn class_path(&self, session: &Session, module: &str) -> Result<Vec<PathBuf>> {
        let mut command = start(session);
        skip_checks_and_formatters(&mut command);
        command.args(session.arguments());
        command.arg(format!("-Dmdep.outputFile=target/{CLASS_PATH_FILE}"));
        command.arg("test-compile");
        command.arg(format!("{DEPENDENCY_PLUGIN}:build-classpath"));
        session.require(&mut command, "the build")?;

        let output_folder = session.request.root.join(module).join("target");
        let mut class_path = build_tool::listed_class_path(&output_folder);
        // Maven lists only the dependencies.
        let own_classes = output_folder.join("classes");
        if own_classes.exists() {
            class_path.insert(0, own_classes);
        }
        Ok(class_path)
    }

    fn fetch_command(&self, session: &Session, jar: &Artifact, into: &Path) -> Result<Command> {
        let Artifact {
            group,
            name,
            version,
            classifier,
        } = jar;
        let mut artifact = format!("-Dartifact={group}:{name}:{version}:jar");
        if let Some(classifier) = classifier {
            artifact += &format!(":{classifier}");
        }
        let mut command = start(session);
        command.args(repository_arguments(session));
        command.arg("--non-recursive");
        command.arg(format!("{DEPENDENCY_PLUGIN}:copy"));
        command.arg(artifact);
        command.arg(format!("-DoutputDirectory={}", into.display()));
        Ok(command)
    }
}

fn start(session: &Session) -> Command {
    let mut command = build_tool::start_program(session, "mvnw");
    command.arg("--batch-mode");
    command
}

fn skip_checks_and_formatters(command: &mut Command) {
    command.args(SKIPPED_IN_SCRATCH.map(|plugin| format!("-D{plugin}.skip=true")));
}

/// Whole classes are chosen, with the classes around them, because old versions of Surefire match
/// a method only in classes that are neither nested nor parameterised.
fn chosen_class_names<'a>(session: &Session<'a>) -> Vec<&'a str> {
    let mut names = BTreeSet::new();
    for class in build_tool::chosen_classes(session.request).into_keys() {
        names.insert(class);
        if let Some((outermost_class, _)) = class.split_once('$') {
            names.insert(outermost_class);
        }
    }
    names.into_iter().collect()
}

/// Those of the user's arguments that say where artifacts come from.
fn repository_arguments<'a>(session: &'a Session) -> Vec<&'a String> {
    let mut kept = Vec::new();
    let mut arguments = session.arguments();
    while let Some(argument) = arguments.next() {
        if matches!(
            argument.as_str(),
            "-s" | "--settings" | "-gs" | "--global-settings"
        ) {
            kept.push(argument);
            kept.extend(arguments.next());
        } else if argument.starts_with("-Dmaven.repo.local") {
            kept.push(argument);
        }
    }
    kept
}
