//! Any other runner: a configured command, and the reports that it writes.

use super::session::{ProcessEnd, Session};
use super::{FinishedRun, reports};
use crate::coverage::place;
use crate::domain::text::extension;
use crate::domain::{Error, Outcome, Result};
use crate::git::PathPatterns;

pub fn run(session: &Session) -> Result<FinishedRun> {
    let settings = &session.runner.settings;
    if session.request.plan.share.is_some() {
        return Err(Error::input("a configured command cannot be sharded")
            .hint("split the tests with the command's own options"));
    }
    let script = settings.command.as_deref().unwrap_or_default().trim_end();
    let mut shell = session.shell(&if session.arguments().next().is_some() {
        format!("{script} \"$@\"")
    } else {
        script.into()
    });
    let end = session.watch(shell.args(session.arguments()), &mut |_| {
        session.job.report(script, 0, 0);
        Ok(false)
    })?;

    let named = settings
        .reports
        .iter()
        .map(|pattern| pattern.trim_start_matches("./").to_owned())
        .collect::<Vec<_>>();
    let patterns = PathPatterns::default().with_ignore_patterns(&named);
    let is_report = |path: &str| match &named[..] {
        [] => matches!(&*extension(path), "xml" | "info" | "lcov"),
        _ => patterns.contains(path),
    };
    let mut finished = FinishedRun {
        cut_short: !matches!(end, ProcessEnd::Exited(_)),
        ..FinishedRun::default()
    };
    finished.notes.extend(
        session
            .request
            .plan
            .selects()
            .then(|| "a configured command cannot leave tests out, so all of them ran".into()),
    );
    for (_, path) in reports::written(session, is_report) {
        match place(&path, session.request.sources, session.job) {
            Ok(placed) => finished.observations.add(placed.observations),
            Err(error) if !named.is_empty() => finished.notes.push(error.one_line()),
            Err(_) => session.job.check_cancelled()?,
        }
    }
    let seen = &finished.observations;
    if matches!(end, ProcessEnd::OutOfTime) {
        return Ok(finished);
    }
    if finished.cut_short || (end.code() != Some(0) && seen.count(Outcome::Fail) == 0) {
        finished.broken = Some(session.failure("the test command", &end));
    } else if seen.results.is_empty() {
        let hint = "have it write JUnit XML, and name the files in test.reports";
        finished.broken =
            Some(Error::environment("the test command wrote no test results").hint(hint));
    }
    Ok(finished)
}
