//! Starts each module's test JVM as the build would, with our launcher in place of the build's.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitStatus};

use walkdir::WalkDir;

use crate::domain::{Result, TestId};
use crate::language::runner::{FinishedRun, ProcessEnd, RunRequest, Session};
use crate::languages::java::build::agent_jars::AgentJars;
use crate::languages::java::build::build_tool::chosen_classes;
use crate::languages::java::build::facts::{BuildFacts, TestJvm};
use crate::languages::java::build::recording::Recording;

/// `Launcher.java` ends with one of these if it got through its tests.
const ALL_PASSED: i32 = 100;
const SOME_FAILED: i32 = 101;

pub enum WarmRun {
    Finished(Box<FinishedRun>),
    /// The build tool must have the run after all, for a reason in words that follow "since".
    GivenUp(String),
}

pub fn run_tests(session: &Session, jars: &AgentJars, facts: &BuildFacts) -> Result<WarmRun> {
    let request = session.request;
    let mut launches: Vec<_> = facts
        .jvms
        .iter()
        .map(|jvm| (jvm, classes_to_run(jvm, request)))
        .collect();
    if let Some(chosen) = request.only.and_then(|only| first_missing(only, &launches)) {
        return Ok(WarmRun::GivenUp(format!(
            "it has not run the module of {chosen} yet"
        )));
    }
    if request.only.is_none()
        && let Some(class) = facts.jvms.iter().find_map(first_new_class)
    {
        return Ok(WarmRun::GivenUp(format!("{class} is new")));
    }
    launches.retain(|(_, classes)| !classes.is_empty());
    if !request.plan.keeps_order
        && let Some(likeliest) = request.plan.order.first()
    {
        launches.sort_by_key(|(_, classes)| !classes.iter().any(|each| each == likeliest.suite()));
    }

    let mut recording = Recording::start(session, jars)?;
    let mut end = ProcessEnd::Exited(ExitStatus::default());
    let mut has_failed = false;
    for (jvm, classes) in launches {
        let mut command = launch_command(session, jvm, &classes, &recording.agent_option())?;
        end = recording.follow(&mut command)?;
        has_failed |= end.code() == Some(SOME_FAILED);
        match end {
            ProcessEnd::Exited(_) if matches!(end.code(), Some(ALL_PASSED | SOME_FAILED)) => {}
            ProcessEnd::Exited(_) => {
                return Ok(WarmRun::GivenUp("a test JVM ended early without it".into()));
            }
            ProcessEnd::Hung(_) | ProcessEnd::OutOfTime => break,
        }
    }
    let is_hung = matches!(end, ProcessEnd::Hung(_));
    let finished = recording.finish(&end, 0)?;
    if finished.is_green() && (has_failed || is_hung) {
        return Ok(WarmRun::GivenUp("JUnit failed, though no test did".into()));
    }
    Ok(WarmRun::Finished(Box::new(finished)))
}

fn launch_command(
    session: &Session,
    jvm: &TestJvm,
    classes: &[String],
    agent_option: &str,
) -> Result<Command> {
    let mut orders = vec![format!("framework {}", jvm.framework)];
    orders.extend(classes.iter().map(|class| format!("class {class}")));
    for (name, value) in &jvm.properties {
        orders.push(format!("property {name}={value}"));
    }
    fs::write(session.file("launch"), orders.join("\0"))?;
    fs::create_dir_all(&jvm.directory)?;

    let mut command = session.command(&jvm.java);
    command
        .current_dir(&jvm.directory)
        .env("PWD", &jvm.directory);
    command.envs(&jvm.variables);
    command.args(&jvm.arguments).arg(agent_option);
    command.arg("-cp").arg(jvm.class_path.join(":"));
    command.arg("forewarn.Launcher").arg(session.file("launch"));
    Ok(command)
}

fn classes_to_run(jvm: &TestJvm, request: &RunRequest) -> Vec<String> {
    let mut classes = match &jvm.classes {
        // A class that is asked for by name runs, whatever patterns the build has for its tests.
        Some(listed) if request.only.is_none() => listed.clone(),
        _ => compiled_classes(jvm),
    };
    if request.only.is_some() {
        let chosen = chosen_classes(request);
        classes.retain(|class| chosen.keys().any(|name| is_chosen_by(class, name)));
    }
    let plan = request.plan;
    let running: BTreeSet<_> = plan
        .order
        .iter()
        .map(|test| outermost(test.suite()))
        .collect();
    let idle: BTreeSet<_> = plan.idle_suites().into_iter().map(outermost).collect();
    classes.retain(|class| running.contains(outermost(class)) || !idle.contains(outermost(class)));
    classes
}

/// Where the build chooses classes by patterns, only it knows whether a new one is a test.
fn first_new_class(jvm: &TestJvm) -> Option<String> {
    jvm.classes.as_ref()?;
    let mut classes = compiled_classes(jvm).into_iter();
    classes.find(|class| !class.contains('$') && !jvm.known_classes.contains(class))
}

fn first_missing<'a>(
    only: &'a [TestId],
    launches: &[(&TestJvm, Vec<String>)],
) -> Option<&'a TestId> {
    let compiled: Vec<_> = launches
        .iter()
        .flat_map(|(jvm, _)| compiled_classes(jvm))
        .collect();
    only.iter().find(|test| {
        !compiled
            .iter()
            .any(|class| is_chosen_by(class, test.suite()))
    })
}

/// A user may name a class without its package. A nested class runs within the one around it.
fn is_chosen_by(class: &str, name: &str) -> bool {
    let simple_name = class.rsplit('.').next().unwrap_or(class);
    [name, outermost(name)]
        .iter()
        .any(|name| [class, simple_name].contains(name))
}

fn outermost(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

/// Leaves out the classes that have no name.
pub fn compiled_classes(jvm: &TestJvm) -> Vec<String> {
    let mut classes = Vec::new();
    for folder in &jvm.test_class_folders {
        for entry in WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .flatten()
        {
            let path = entry.path().strip_prefix(folder).unwrap_or(Path::new(""));
            let Some(name) = path.to_str().and_then(|path| path.strip_suffix(".class")) else {
                continue;
            };
            let is_numbered = |part: &str| part.starts_with(|first: char| first.is_ascii_digit());
            if !name.contains('-') && !name.split('$').any(is_numbered) {
                classes.push(name.replace('/', "."));
            }
        }
    }
    classes
}
