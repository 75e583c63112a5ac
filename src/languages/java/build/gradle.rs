//! What to tell Gradle. Each job has an init script, which leaves the build's own files alone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::build_log::{self, LoggedOutcome};
use super::build_tool::{self, Artifact, BuildTool, SourceSet};
use super::facts::BuildFacts;
use super::inputs::BuildInputs;
use super::installation;
use super::run::run_tests;
use crate::domain::{Error, Installation, Result, TestId};
use crate::language::runner::{
    FinishedRun, PhaseReader, ProjectFiles, ProjectPlace, Runner, RunnerInputs, RunnerSetup,
    Session,
};
use crate::languages::java::files::GRADLE_FILES;

pub struct Gradle;

impl Runner for Gradle {
    fn name(&self) -> &'static str {
        "gradle"
    }

    fn title(&self) -> &'static str {
        "Gradle"
    }

    fn is_project_file(&self, file_name: &str) -> bool {
        GRADLE_FILES.contains(&file_name)
    }

    fn has_work_in(&self, files: ProjectFiles, directory: &str) -> bool {
        build_tool::has_jvm_code(files, directory)
    }

    fn find_program(&self, place: &ProjectPlace) -> Result<PathBuf> {
        let wrapper_jar = "gradle/wrapper/gradle-wrapper.jar";
        if let Some(wrapper) = build_tool::find_wrapper(place, "gradlew", wrapper_jar) {
            return Ok(wrapper);
        }
        which::which("gradle").map_err(|_| {
            Error::environment("Gradle is not installed")
                .hint("install it with `sdk install gradle` or `brew install gradle`")
        })
    }

    fn run(&self, session: &Session) -> Result<FinishedRun> {
        run_tests(self, session)
    }

    fn phase_reader(&self) -> Option<PhaseReader> {
        Some(|line| Some(line.strip_prefix("> Task ")?.split(' ').next()?.into()))
    }

    fn inputs(&self) -> Option<&'static dyn RunnerInputs> {
        Some(&BuildInputs)
    }

    fn current_installation(&self, _setup: &RunnerSetup, recorded: &Installation) -> Installation {
        installation::current(recorded)
    }

    fn selection_arguments(&self, tests: &[&TestId]) -> Option<Vec<String>> {
        let filters = build_tool::distinct_functions(tests)
            .into_iter()
            .map(|function| format!("--tests={}", function.replace('#', ".")));
        Some(filters.collect())
    }
}

impl BuildTool for Gradle {
    fn test_command(
        &self,
        session: &Session,
        agent_option: &str,
        gathers_facts: bool,
    ) -> Result<Command> {
        let mut scripts = vec![("init.gradle", include_str!("init.gradle"))];
        if gathers_facts {
            scripts.insert(0, ("facts.gradle", include_str!("facts.gradle")));
        }
        let mut command = start(session, &scripts)?;
        command.env("FOREWARN_AGENT", agent_option);
        command.args(["--continue", "test"]);
        command.args(session.arguments());
        Ok(command)
    }

    fn read_facts(&self, session: &Session, _log: &str) -> Option<BuildFacts> {
        serde_json::from_slice(&fs::read(session.file("facts")).ok()?).ok()
    }

    fn plain_test_command(&self, session: &Session) -> Command {
        let mut command = build_tool::start_program(session, "gradlew");
        command.args(["--no-daemon", "--console=plain", "test"]);
        command.args(session.arguments());
        command
    }

    fn insists_on_tests(&self, _session: &Session) -> bool {
        false
    }

    fn outcome_in_log(&self, log: &str, has_succeeded: bool) -> LoggedOutcome {
        build_log::of_gradle(log, has_succeeded)
    }

    fn fails_when_a_test_fails(&self) -> bool {
        true
    }

    /// `init.gradle` prints this.
    fn skipped_coverage_check(&self, log: &str) -> bool {
        log.contains("forewarn skips the coverage rules of")
    }

    fn class_folders(&self) -> &'static [&'static str] {
        &[
            "build/classes/java/main",
            "build/classes/java/test",
            "build/classes/kotlin/main",
            "build/classes/groovy/main",
        ]
    }

    fn class_path(&self, session: &Session, module: &str, set: SourceSet) -> Result<Vec<PathBuf>> {
        let mut command = start(
            session,
            &[("class_path.gradle", include_str!("class_path.gradle"))],
        )?;
        command.env("FOREWARN_SOURCE_SET", set.into_str());
        command.arg("forewarnClassPath");
        session.require(&mut command, "the build")?;
        let output_folder = session.request.root.join(module).join("build");
        Ok(build_tool::listed_class_path(&output_folder))
    }

    fn fetch_command(&self, session: &Session, jar: &Artifact, into: &Path) -> Result<Command> {
        let mut command = start(session, &[("fetch.gradle", include_str!("fetch.gradle"))])?;
        command.env("FOREWARN_JAR", jar.coordinates());
        command.env("FOREWARN_JAR_FOLDER", into);
        command.arg("forewarnFetch");
        Ok(command)
    }
}

/// Takes the name and the text of each init script.
fn start(session: &Session, init_scripts: &[(&str, &str)]) -> Result<Command> {
    let mut command = build_tool::start_program(session, "gradlew");
    // A daemon would outlive us, and a cached configuration would keep the last run's agent.
    command.args([
        "--no-daemon",
        "--console=plain",
        "-Dorg.gradle.configuration-cache=false",
    ]);
    for (name, text) in init_scripts {
        fs::write(session.file(name), text)?;
        command.arg("--init-script").arg(session.file(name));
    }
    Ok(command)
}
