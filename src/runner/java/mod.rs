//! Maven and Gradle, with our agent in each test JVM.

mod build_tool;
mod jars;
mod kit;
mod measurement;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use kit::Kit;
use measurement::Measurement;

use super::detect::jdk_tool;
use super::events::Events;
use super::session::{ProcessEnd, Session};
use super::tally::Tally;
use super::{FinishedRun, reports};
use crate::coverage::place;
use crate::domain::text::{file_name, folder};
use crate::domain::{Outcome, Result};

const CLASS_FOLDERS: [&str; 6] = [
    "target/classes",
    "target/test-classes",
    "build/classes/java/main",
    "build/classes/java/test",
    "build/classes/kotlin/main",
    "build/classes/groovy/main",
];

pub fn run(session: &Session) -> Result<FinishedRun> {
    let request = session.request;
    if request.only.is_some_and(<[_]>::is_empty) {
        return Ok(FinishedRun::default());
    }
    let kit = Kit::ready(session)?;
    write_plan(session, &kit)?;
    let (mut events, mut tally) = (Events::create(&session.file("events"))?, Tally::default());
    let mut measurement = Measurement::new(request.sources, request.root);
    let mut build = build_tool::test_command(session, &kit)?;
    let end = session.listen(&mut build, &mut events, &mut tally, &mut |event| {
        measurement.take(event)
    })?;

    let mut notes = Vec::new();
    let unheard = unheard_reports(session, &measurement.modules)?;
    if !unheard.is_empty() && request.coverage {
        notes.push("some tests have no coverage of their own: that needs JUnit 4 or later, in a forked JVM".into());
    }
    tally.results.extend(unheard);
    let failure = session.failure(
        &format!("the build is broken: {}", session.runner.kind.into_str()),
        &end,
    );
    if request.coverage && !tally.results.is_empty() {
        let mut lines = session.command(jdk_tool("java")?);
        lines
            .args(["-XX:TieredStopAtLevel=1", "-cp"])
            .arg(&kit.agent)
            .arg("forewarn.Lines")
            .arg(session.file(""));
        let end = session
            .untimed()
            .listen(&mut lines, &mut events, &mut tally, &mut |event| {
                measurement.take(event)
            })?;
        notes.extend(
            (end.code() != Some(0))
                .then(|| session.failure("reading the coverage", &end).one_line()),
        );
    }

    let mut finished = tally.close(&end, "", request.sources);
    finished.notes.extend(notes);
    measurement.finish(&mut finished.observations);
    // A build can insist on stopping at failed tests, and then that is all that is wrong.
    let output = session.output();
    let stopped_by_tests = finished.observations.count(Outcome::Fail) > 0
        && (finished.cut_short
            || output.contains("There are test failures") && !output.contains("COMPILATION ERROR"));
    if end.code() != Some(0) && !matches!(end, ProcessEnd::OutOfTime) {
        finished.cut_short = true;
        finished.broken = (!stopped_by_tests).then_some(failure);
    }
    Ok(finished)
}

fn write_plan(session: &Session, kit: &Kit) -> Result<()> {
    let request = session.request;
    let mut plan = vec![format!("root {}", request.root.display())];
    plan.extend(
        request
            .coverage
            .then(|| format!("jacoco {}", kit.jacoco.display())),
    );
    // A module whose classes no test loads is not covered, rather than not measured.
    let modules: BTreeSet<_> = request
        .sources
        .paths()
        .filter_map(|path| path.split_once("src/main/"))
        .map(|(module, _)| module)
        .collect();
    for module in modules
        .into_iter()
        .filter(|module| module.starts_with(&session.runner.directory))
    {
        let own = CLASS_FOLDERS
            .iter()
            .filter(|name| name.starts_with("target") == build_tool::is_maven(session));
        plan.extend(
            own.map(|name| format!("classes {}", request.root.join(module).join(name).display())),
        );
    }
    plan.extend(
        build_tool::gradle_filters(session)
            .iter()
            .map(|filter| format!("only {filter}")),
    );
    let function = |word: &'static str| {
        move |test: &crate::domain::TestId| {
            format!(
                "{word} {}",
                test.without_parameters().replace(['\n', '\r'], " ")
            )
        }
    };
    plan.extend(
        request
            .plan
            .order
            .iter()
            .map(function("run"))
            .chain(request.plan.leave_out.iter().map(function("leave"))),
    );
    plan.extend(request.plan.keeps_order.then(|| "keep order".into()));
    if let Some(share) = &request.plan.share {
        plan.push(format!("share {} {}", share.index, share.count));
        plan.extend(
            share
                .dealt
                .iter()
                .map(|(test, shard)| format!("dealt {shard} {}", test.replace(['\n', '\r'], " "))),
        );
    }
    Ok(fs::write(session.file("plan"), plan.join("\n"))?)
}

/// Results from modules where the agent heard nothing: TestNG, or tests run inside the build's own JVM.
fn unheard_reports(
    session: &Session,
    heard: &BTreeSet<String>,
) -> Result<Vec<crate::domain::TestResult>> {
    let module = |path: &str| {
        ["target/surefire-reports/", "build/test-results/"]
            .iter()
            .find_map(|place| Some(path.split_once(place)?.0.to_owned()))
    };
    let is_report = |path: &str| {
        file_name(path).starts_with("TEST-")
            && path.ends_with(".xml")
            && !folder(path).ends_with("junitreports")
    };
    let is_heard = |module: &str| {
        let module = session.directory().join(module);
        heard.iter().any(|folder| {
            Path::new(folder) == module
                || ["target", "build"]
                    .iter()
                    .any(|name| Path::new(folder).starts_with(module.join(name)))
        })
    };
    let reports = reports::written(session, |path| {
        is_report(path) && module(path).is_some_and(|module| !is_heard(&module))
    });
    let placed = reports
        .iter()
        .filter_map(|(_, path)| place(path, session.request.sources, session.job).ok());
    let results = placed
        .flat_map(|placed| placed.observations.results)
        .collect();
    session.job.check_cancelled().map(|()| results)
}
