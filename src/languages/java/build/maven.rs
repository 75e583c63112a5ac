//! What to tell Maven.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use bstr::ByteSlice;

use super::build_log::{self, LoggedOutcome};
use super::build_tool::{self, Artifact, BuildTool, CLASS_PATH_FILE, SourceSet};
use super::facts::BuildFacts;
use super::inputs::BuildInputs;
use super::run::run_tests;
use super::{installation, maven_facts};
use crate::domain::{Installation, Result, TestId};
use crate::language::runner::{
    FinishedRun, PhaseReader, ProjectFiles, ProjectPlace, Runner, RunnerInputs, RunnerSetup,
    Session,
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
/// Unless these are off, a choice of tests fails in every module that has none of them.
const EMPTY_MODULE_SETTINGS: [&str; 2] = ["surefire.failIfNoSpecifiedTests", "failIfNoTests"];
/// The phases that run Surefire, and those that run Failsafe as well.
const UNIT_TEST_PHASES: [&str; 4] = ["test", "prepare-package", "package", "pre-integration-test"];
const INTEGRATION_PHASES: [&str; 5] = [
    "integration-test",
    "post-integration-test",
    "verify",
    "install",
    "deploy",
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

    fn find_program(&self, place: &ProjectPlace) -> Result<PathBuf> {
        let wrapper_settings = ".mvn/wrapper/maven-wrapper.properties";
        match build_tool::find_wrapper(place, "mvnw", wrapper_settings) {
            Some(wrapper) => Ok(wrapper),
            None => MAVEN_PACKAGE.find_program("mvn"),
        }
    }

    fn run(&self, session: &Session) -> Result<FinishedRun> {
        run_tests(self, session)
    }

    fn phase_reader(&self) -> Option<PhaseReader> {
        Some(maven_facts::phase_in)
    }

    fn inputs(&self) -> Option<&'static dyn RunnerInputs> {
        Some(&BuildInputs)
    }

    fn current_installation(&self, _setup: &RunnerSetup, recorded: &Installation) -> Installation {
        installation::current(recorded)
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
    fn test_command(
        &self,
        session: &Session,
        agent_option: &str,
        gathers_facts: bool,
    ) -> Result<Command> {
        let mut command = start(session);
        if gathers_facts {
            command.args(maven_facts::ARGUMENTS);
        }
        // Unlike argLine, these properties are never overridden by the build.
        for plugin in ["surefire", "failsafe"] {
            command.arg(format!("-Dmaven.{plugin}.debug=\"{agent_option}\""));
        }
        command.args(["-Djacoco.skip=true", "--fail-at-end"]);
        // One failing test would keep the modules that depend on its own from running. But code
        // that fails its tests must never be published.
        if !names_phase(session, &["install", "deploy"]) {
            command.arg("-Dmaven.test.failure.ignore=true");
        }
        if build_tool::leaves_tests_out(session.request) {
            command.args(EMPTY_MODULE_SETTINGS.map(|setting| format!("-D{setting}=false")));
        }
        add_users_arguments(session, &mut command);
        // With `-Dtest`, Surefire would run Failsafe's classes too, and find some modules empty.
        // Where that does harm, the agent chooses the classes by itself.
        let may_name_classes =
            !names_phase(session, &INTEGRATION_PHASES) && !self.insists_on_tests(session);
        if session.request.only.is_some() && may_name_classes {
            command.arg(format!("-Dtest={}", chosen_class_names(session).join(",")));
        }
        Ok(command)
    }

    fn read_facts(&self, session: &Session, log: &str) -> Option<BuildFacts> {
        maven_facts::read(session, log)
    }

    fn plain_test_command(&self, session: &Session) -> Command {
        let mut command = start(session);
        add_users_arguments(session, &mut command);
        command
    }

    /// A setting in a build file wins over the command line.
    fn insists_on_tests(&self, session: &Session) -> bool {
        let sources = session.request.sources;
        sources.with_same_name("pom.xml").any(|pom| {
            let text = sources.read(pom).unwrap_or_default();
            text.contains_str("<failIfNoTests>true") || text.contains_str("SpecifiedTests>true")
        })
    }

    fn outcome_in_log(&self, log: &str, has_succeeded: bool) -> LoggedOutcome {
        build_log::of_maven(log, has_succeeded)
    }

    fn fails_when_a_test_fails(&self) -> bool {
        false
    }

    /// The goal's heading reads `jacoco-maven-plugin:0.8.14:check`, or `jacoco:0.8.14:check`.
    fn skipped_coverage_check(&self, log: &str) -> bool {
        log.lines()
            .any(|line| line.contains("--- jacoco") && line.contains(":check ("))
    }

    fn class_folders(&self) -> &'static [&'static str] {
        &["target/classes", "target/test-classes"]
    }

    fn class_path(&self, session: &Session, module: &str, set: SourceSet) -> Result<Vec<PathBuf>> {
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
        if set == SourceSet::Test {
            class_path.insert(0, output_folder.join("test-classes"));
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

fn add_users_arguments(session: &Session, command: &mut Command) {
    if session.is_in_scratch_checkout() {
        skip_checks_and_formatters(command);
    }
    // The log is one of our witnesses, and the user does not see it anyway.
    let is_quiet_flag = |argument: &&String| matches!(argument.as_str(), "-q" | "--quiet");
    command.args(
        session
            .arguments()
            .filter(|argument| !is_quiet_flag(argument)),
    );
    if !names_phase(session, &UNIT_TEST_PHASES) && !names_phase(session, &INTEGRATION_PHASES) {
        command.arg("test");
    }
}

fn names_phase(session: &Session, phases: &[&str]) -> bool {
    let mut arguments = session.arguments();
    arguments.any(|argument| phases.contains(&argument.as_str()))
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
