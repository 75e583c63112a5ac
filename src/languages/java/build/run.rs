//! Follows one run of a build tool's tests, and judges how it ended.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use super::agent_jars::AgentJars;
use super::agent_plan::write_plan;
use super::build_tool::BuildTool;
use super::measurement::AgentMeasurement;
use crate::domain::text::{file_name, folder};
use crate::domain::{Outcome, Result, TestResult};
use crate::language::runner::{
    EventReader, FinishedRun, ProcessEnd, Session, Tally, new_report_files,
};
use crate::languages::java::jdk::jdk_tool;

/// Where Maven and Gradle leave a module's JUnit XML reports.
const REPORT_FOLDERS: [&str; 2] = ["target/surefire-reports/", "build/test-results/"];
const OUTPUT_FOLDERS: [&str; 2] = ["target", "build"];

pub fn run_tests(tool: &dyn BuildTool, session: &Session) -> Result<FinishedRun> {
    let request = session.request;
    if request.only.is_some_and(|tests| tests.is_empty()) {
        return Ok(FinishedRun::default());
    }
    let jars = AgentJars::prepare(tool, session)?;
    write_plan(tool, session, &jars)?;
    let mut events = EventReader::create(&session.file("events"))?;
    let mut tally = Tally::default();
    let mut measurement = AgentMeasurement::new(request);

    let session_folder = session.file("");
    let agent_option = format!(
        "-javaagent:{}={}",
        jars.forewarn.display(),
        session_folder.display()
    );
    let mut build = tool.test_command(session, &agent_option)?;
    let end = tally.follow(session, &mut build, &mut events, &mut measurement)?;
    // This quotes the log, so it is made before any other command writes there.
    let build_failure = session.failure(
        &format!("the build is broken: {}", session.setup.name),
        &end,
    );

    let mut notes = Vec::new();
    let unheard = results_that_the_agent_missed(session, &measurement.heard_folders)?;
    if request.measures_coverage && !unheard.is_empty() {
        let note = "some tests have no coverage of their own: \
                    that needs JUnit 4 or later, in a forked JVM";
        notes.push(note.to_owned());
    }
    tally.results.extend(unheard);
    if request.measures_coverage && !tally.results.is_empty() {
        let mut analysis = coverage_analysis_command(session, &jars)?;
        let analysis_end = tally.follow(
            session.untimed(),
            &mut analysis,
            &mut events,
            &mut measurement,
        )?;
        if !analysis_end.succeeded() {
            notes.push(
                session
                    .failure("reading the coverage", &analysis_end)
                    .one_line(),
            );
        }
    }

    let mut finished = tally.close(&end, "", request);
    finished.notes.extend(notes);
    measurement.finish(&mut finished.observations);
    if !end.succeeded() && !matches!(end, ProcessEnd::OutOfTime) {
        if !was_stopped_by_failing_tests(session, &finished) {
            finished.broken = Some(build_failure);
        }
        finished.cut_short = true;
    }
    Ok(finished)
}

/// The agent stores only probes while tests run. This turns them into events about lines.
fn coverage_analysis_command(session: &Session, jars: &AgentJars) -> Result<Command> {
    let mut command = session.command(jdk_tool("java")?);
    command.arg("-XX:TieredStopAtLevel=1");
    command.arg("-cp").arg(&jars.forewarn);
    command.arg("forewarn.Lines").arg(session.file(""));
    Ok(command)
}

/// A build can insist on stopping at failed tests, and then those are all that is wrong.
fn was_stopped_by_failing_tests(session: &Session, finished: &FinishedRun) -> bool {
    if finished.observations.count(Outcome::Fail) == 0 {
        return false;
    }
    if finished.cut_short {
        return true;
    }
    let output = session.output();
    output.contains("There are test failures") && !output.contains("COMPILATION ERROR")
}

/// Reads the reports of the modules in which the agent heard nothing: those that use TestNG, or
/// that run their tests inside the build's own JVM.
fn results_that_the_agent_missed(
    session: &Session,
    heard_folders: &BTreeSet<String>,
) -> Result<Vec<TestResult>> {
    let request = session.request;
    let reports = new_report_files(session, |path| match module_of_report(path) {
        Some(module) => !was_heard(&session.directory().join(module), heard_folders),
        None => false,
    });
    let mut results = Vec::new();
    for path in reports {
        if let Ok(report) = (request.readers.read_report)(&path, request.sources, session.job) {
            results.extend(report.results);
        }
    }
    session.job.check_cancelled()?;
    Ok(results)
}

/// Gives `None` if the file is no report of a module's tests.
fn module_of_report(path: &str) -> Option<&str> {
    // TestNG writes a second copy of its results into `junitreports`.
    let is_report = file_name(path).starts_with("TEST-")
        && path.ends_with(".xml")
        && !folder(path).ends_with("junitreports");
    if !is_report {
        return None;
    }
    let (module, _) = REPORT_FOLDERS
        .iter()
        .find_map(|reports| path.split_once(reports))?;
    Some(module)
}

/// A test JVM runs in its module's folder, or somewhere in that module's output.
fn was_heard(module: &Path, heard_folders: &BTreeSet<String>) -> bool {
    heard_folders.iter().map(Path::new).any(|heard| {
        heard == module
            || OUTPUT_FOLDERS
                .iter()
                .any(|name| heard.starts_with(module.join(name)))
    })
}
