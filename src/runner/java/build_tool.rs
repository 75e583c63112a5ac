//! What to tell Maven and Gradle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use super::Kit;
use crate::config::RunnerKind;
use crate::domain::Result;
use crate::runner::session::Session;

/// Checks that have no say in what the tests do, and that would stop a build with files laid over it,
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

pub fn is_maven(session: &Session) -> bool {
    session.runner.kind == RunnerKind::Maven
}

pub fn test_command(session: &Session, kit: &Kit) -> Result<Command> {
    let mut command = start(session, "init.gradle", include_str!("init.gradle"))?;
    let agent = format!(
        "-javaagent:{}={}",
        kit.agent.display(),
        session.file("").display()
    );
    if !is_maven(session) {
        command
            .env("FOREWARN_AGENT", agent)
            .args(["--continue", "test"])
            .args(session.arguments());
        return Ok(command);
    }
    // Unlike argLine, this is never overridden by the build.
    command.arg(format!("-Dmaven.surefire.debug=\"{agent}\""));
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
    if session.request.root != session.runner.origin {
        command.args(SKIPPED_IN_SCRATCH.map(|plugin| format!("-D{plugin}.skip=true")));
    }
    command.args(session.arguments());
    if session.request.only.is_some() {
        // Old versions of Surefire match a method only in classes that are not nested or parameterised.
        let classes: BTreeSet<_> = chosen(session)
            .into_keys()
            .flat_map(|class| [class, class.split('$').next().unwrap_or(class)])
            .collect();
        command.arg(format!(
            "-Dtest={}",
            classes.into_iter().collect::<Vec<_>>().join(",")
        ));
    }
    command.arg("test");
    Ok(command)
}

pub fn gradle_filters(session: &Session) -> Vec<String> {
    let filters = |(class, methods): (&str, BTreeSet<&str>)| {
        if methods.contains("") {
            vec![class.to_owned()]
        } else {
            methods
                .iter()
                .map(|method| format!("{class}.{method}*"))
                .collect()
        }
    };
    chosen(session).into_iter().flat_map(filters).collect()
}

/// Methods by class. An empty name stands for the whole class.
fn chosen<'a>(session: &'a Session) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    let mut chosen = BTreeMap::<_, BTreeSet<_>>::new();
    let neighbours = session.request.neighbours;
    for id in session
        .request
        .only
        .unwrap_or_default()
        .iter()
        .chain(neighbours.unwrap_or_default())
    {
        let method = id
            .without_parameters()
            .split_once('#')
            .map_or("", |(_, method)| method);
        let is_method = neighbours.is_none()
            && method != "initializationError"
            && method.chars().all(|c| c.is_alphanumeric() || c == '_');
        chosen
            .entry(id.suite())
            .or_default()
            .insert(if is_method { method } else { "" });
    }
    chosen
}

/// Leaves each module's class path in `forewarn-class-path`, in its output folder.
pub fn class_path_command(session: &Session) -> Result<Command> {
    let mut command = start(
        session,
        "class_path.gradle",
        include_str!("class_path.gradle"),
    )?;
    if is_maven(session) {
        command
            .args(SKIPPED_IN_SCRATCH.map(|plugin| format!("-D{plugin}.skip=true")))
            .args(session.arguments());
        command
            .args([
                "-Dmdep.outputFile=target/forewarn-class-path",
                "test-compile",
            ])
            .arg(format!("{DEPENDENCY_PLUGIN}:build-classpath"));
    } else {
        command.arg("forewarnClassPath");
    }
    Ok(command)
}

/// Copies a jar, given as `group:artifact:version:classifier`, from the build's repositories.
pub fn fetch_command(session: &Session, jar: &str, into: &Path) -> Result<Command> {
    let mut command = start(session, "fetch.gradle", include_str!("fetch.gradle"))?;
    if !is_maven(session) {
        command
            .env("FOREWARN_JAR", jar.trim_end_matches(':'))
            .env("FOREWARN_JAR_FOLDER", into)
            .arg("forewarnFetch");
        return Ok(command);
    }
    // Of the user's arguments, only those that say where artifacts come from.
    let mut given = session.arguments();
    while let Some(argument) = given.next() {
        match argument.as_str() {
            "-s" | "--settings" | "-gs" | "--global-settings" => {
                command.arg(argument).args(given.next())
            }
            _ => command
                .args(Some(argument).filter(|argument| argument.starts_with("-Dmaven.repo.local"))),
        };
    }
    let (coordinates, classifier) = jar.rsplit_once(':').unwrap_or_default();
    command
        .arg("--non-recursive")
        .arg(format!("{DEPENDENCY_PLUGIN}:copy"));
    command.arg(format!("-Dartifact={coordinates}:jar:{classifier}").trim_end_matches(':'));
    command.arg(format!("-DoutputDirectory={}", into.display()));
    Ok(command)
}

fn start(session: &Session, script_name: &str, gradle_script: &str) -> Result<Command> {
    let program = &session.runner.program;
    let wrapper = program
        .strip_prefix(&session.runner.origin)
        .ok()
        .filter(|path| path.ends_with("gradlew") || path.ends_with("mvnw"));
    // A wrapper is the checkout's own, and often lacks its executable bit.
    let mut command = session.command(if wrapper.is_some() {
        "sh".as_ref()
    } else {
        program.as_os_str()
    });
    command.args(wrapper.map(|wrapper| session.request.root.join(wrapper)));
    if is_maven(session) {
        command.arg("--batch-mode");
    } else {
        fs::write(session.file(script_name), gradle_script)?;
        // A daemon would outlive us, and a cached configuration would keep the last run's agent.
        command.args([
            "--no-daemon",
            "--console=plain",
            "-Dorg.gradle.configuration-cache=false",
            "--init-script",
        ]);
        command.arg(session.file(script_name));
    }
    Ok(command)
}
