//! `hook install`, `hook uninstall` and `hook pre-push`.

use std::io::{IsTerminal, Read};
use std::panic::AssertUnwindSafe;
use std::path::Path;

use serde_json::json;

use super::args::PrePush;
use super::console::{BAD, BOLD, Console, FAINT, painted, to_stderr};
use super::risk::{Row, headline};
use super::status;
use crate::domain::text::{clipped, pluralize, printable};
use crate::domain::{Advice, Outcome, Result, RiskLevel};
use crate::git::Repository;
use crate::ops::hook::{self, Installed, Review, Untested};
use crate::ops::risk::Scored;
use crate::ops::{self, Workspace};
use crate::risk::{THIN_HISTORY, missing_file};

const COMMITS_SHOWN: usize = 3;
const SUBJECT_COLUMNS: usize = 60;
const LEFTHOOK_ADVICE: &str = "\
Lefthook rewrites that file when its config changes. To keep forewarn, add this to lefthook-local.yml:
  pre-push:
    commands:
      forewarn:
        run: forewarn hook pre-push {1} {2}
        use_stdin: true";

pub fn install(console: &mut Console) -> Result<()> {
    let workspace = Workspace::open(Path::new("."))?;
    let Installed {
        path,
        moved,
        under_lefthook,
        shared,
    } = hook::install(&workspace.repository)?;
    let mut commits = 0;
    if workspace.repository.head.is_some() {
        commits = console
            .with_progress(|job| ops::index::update(&workspace, false, job))?
            .commits;
        console.with_progress(|job| ops::order::prepare(&workspace, job))?;
    }
    console.result(&json!({"path": path.to_string_lossy(), "commits": commits}), || {
        let mut lines = vec![format!(
            "Installed the pre-push hook at {}, and indexed {}.",
            shown(&path),
            pluralize(commits, "commit")
        )];
        lines.extend(moved.map(|moved| format!("The hook that was there still runs, from {}.", shown(&moved))));
        lines.extend(
            shared.then(|| {
                "core.hooksPath leads out of this repository, so others that share it run forewarn too.".into()
            }),
        );
        lines.extend(under_lefthook.then(|| LEFTHOOK_ADVICE.into()));
        lines
    })
}

/// Reads no config, so that a broken one cannot trap the user.
pub fn uninstall(console: &mut Console) -> Result<()> {
    let changed = hook::uninstall(&Repository::discover(Path::new("."))?)?;
    let paths: Vec<_> = changed.iter().map(|path| path.to_string_lossy()).collect();
    console.result(&json!({"paths": paths}), || match &changed[..] {
        [] => vec!["forewarn is not in this repository's pre-push hook.".into()],
        _ => changed
            .iter()
            .map(|path| format!("Took forewarn out of {}.", shown(path)))
            .collect(),
    })
}

fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    printable(&path.strip_prefix(here).unwrap_or(path).to_string_lossy())
}

/// Nothing but a gate may stop a push: not our errors, and not a panic.
pub fn pre_push(entered: Result<()>, arguments: &PrePush, console: &mut Console) -> u8 {
    std::panic::set_hook(Box::new(|panic| {
        let _nowhere_left_to_complain = Console::new(Default::default()).lines(&[format!(
            "forewarn: internal error: {}",
            printable(&panic.to_string())
        )]);
    }));
    let reviewed = std::panic::catch_unwind(AssertUnwindSafe(|| {
        let review = entered.and_then(|()| read_and_review(arguments));
        let _a_closed_pipe_changes_nothing = match &review {
            Ok(review) => {
                let commits: Vec<Row> = review.scored.iter().map(Row::from).collect();
                let json = json!({"commits": commits, "provisional": review.provisional, "stopped": review.stopped_by.is_some(), "tests": review.first_tests, "build": review.build.as_ref().map(super::ci::as_json), "generating": review.generating.iter().map(ToString::to_string).collect::<Vec<_>>()});
                console.result(&json, || {
                    lines(review)
                        .iter()
                        .map(|line| format!("forewarn: {line}"))
                        .collect()
                })
            }
            Err(error) => console.lines(&[format!(
                "forewarn: this push was not checked: {}",
                printable(&error.one_line())
            )]),
        };
        review.is_ok_and(|review| review.stopped_by.is_some() || tests_stop_it(&review, console))
    }));
    if reviewed.unwrap_or(false) {
        arguments.gate_status
    } else {
        status::DONE
    }
}

/// Runs the tests if the user has asked for that. Only a failing test stops the push, and only if they asked for that too.
fn tests_stop_it(review: &Review, console: &mut Console) -> bool {
    let workspace = Workspace::open(Path::new("."))
        .ok()
        .filter(|workspace| !workspace.config.hook.tests.is_zero());
    let Some((workspace, (base, tip))) = workspace.zip(review.ends) else {
        return false;
    };
    let tested = console.with_children(|job| {
        hook::tests::run(&workspace, base, tip, workspace.config.hook.tests, job)
    });
    let (mut lines, stops) =
        match tested.and_then(|tested| tested.finished.broken.clone().map_or(Ok(tested), Err)) {
            Ok(tested) => (
                super::test::lines(&tested),
                workspace.config.hook.stop_on_failure
                    && tested.finished.observations.count(Outcome::Fail) > 0,
            ),
            Err(error) => (
                vec![format!(
                    "the tests did not run: {}",
                    printable(&error.one_line())
                )],
                false,
            ),
        };
    lines.extend(stops.then(|| {
        painted(
            BAD,
            "push stopped by hook.stop_on_failure; `git push --no-verify` goes ahead",
        )
    }));
    lines
        .iter()
        .for_each(|line| to_stderr(format_args!("forewarn: {line}")));
    stops
}

fn read_and_review(arguments: &PrePush) -> Result<Review> {
    let mut refs = Vec::new();
    if !std::io::stdin().is_terminal() {
        std::io::stdin().read_to_end(&mut refs)?;
    }
    let remote = arguments.remote.first().and_then(|name| name.to_str());
    hook::review(
        &Workspace::open(Path::new("."))?,
        remote,
        &String::from_utf8_lossy(&refs),
    )
}

fn lines(review: &Review) -> Vec<String> {
    if review.pushed == 0 {
        return Vec::new();
    }
    let commits = pluralize(review.pushed, "commit");
    if review.scored.is_empty() {
        return vec![format!(
            "{commits} not scored in time; indexing goes on in the background"
        )];
    }
    let mut risky: Vec<&Scored> = review
        .scored
        .iter()
        .filter(|commit| commit.assessment.level > RiskLevel::Low)
        .collect();
    risky.sort_by(|a, b| {
        b.assessment.level.cmp(&a.assessment.level).then(
            b.assessment
                .probability
                .total_cmp(&a.assessment.probability),
        )
    });
    let partly = review.scored.len() < review.pushed;
    let scored = if partly {
        format!("the newest {} of {commits}", review.scored.len())
    } else {
        commits
    };
    let mut summary = match risky.len() {
        0 => format!("{scored}, low risk; no need to generate tests"),
        n => format!("{scored}, {n} risky"),
    };
    if review.provisional {
        summary += &painted(FAINT, " (provisional: indexing goes on in the background)");
    } else if review.scored[0].assessment.thin_history {
        summary += &painted(FAINT, format_args!(" ({THIN_HISTORY})"));
    }
    let mut lines = vec![summary];
    for commit in risky.iter().take(COMMITS_SHOWN) {
        lines.push(format!(
            "{}  {}",
            headline(commit),
            clipped(&commit.subject, SUBJECT_COLUMNS)
        ));
        lines.push(format!("  {}", printable(&commit.reasons.join("; "))));
    }
    if !risky.is_empty() {
        lines.extend(review.scored.iter().flat_map(left_out).take(COMMITS_SHOWN));
        lines.push(advice(&risky));
    } else if let Some(warning) = review.scored.iter().flat_map(left_out).next() {
        lines[0] += &format!("; {warning}");
    }
    if !review.first_tests.is_empty() {
        let first = format!(
            "run first: {}",
            review
                .first_tests
                .iter()
                .map(|test| printable(&test.0))
                .collect::<Vec<_>>()
                .join(", ")
        );
        if risky.is_empty() {
            lines[0] += &format!("; {first}")
        } else {
            lines.push(first)
        }
    }
    lines.extend((!review.generating.is_empty()).then(|| {
        format!(
            "generating tests for {} in the background; `forewarn risk` will show the result",
            pluralize(review.generating.len(), "commit")
        )
    }));
    lines.extend(review.build.as_ref().map(|build| {
        format!(
            "{} ({})",
            build.forecast.summary(),
            printable(&build.forecast.reasons[0])
        )
    }));
    lines.extend(review.untested.as_ref().map(untested));
    lines.extend(review.stopped_by.map(|gate| {
        let stopped = painted(
            BAD,
            format_args!("push stopped by hook.gate = \"{}\"", gate.into_str()),
        );
        format!("{stopped}; after review, `forewarn label REV clean` or `git push --no-verify`")
    }));
    lines
}

fn untested(found: &Untested) -> String {
    let lines = found.first.as_ref().map(|(path, line)| {
        format!(
            "{} of {} untested, from {}:{line}",
            found.lines,
            pluralize(found.executable, "changed line"),
            printable(path)
        )
    });
    let files = (found.unmeasured > 0)
        .then(|| format!("{} unmeasured", pluralize(found.unmeasured, "changed file")));
    format!(
        "{}; see `forewarn diff`",
        lines
            .into_iter()
            .chain(files)
            .collect::<Vec<_>>()
            .join("; ")
    )
}

fn left_out(commit: &Scored) -> impl Iterator<Item = String> {
    let id = commit.id.map(|id| id.short()).unwrap_or_default();
    commit
        .missing
        .iter()
        .map(move |companion| format!("{id} {}", printable(&missing_file(companion))))
}

fn advice(risky: &[&Scored]) -> String {
    let advised = risky.iter().filter(|commit| {
        commit.assessment.advice == Advice::GenerateTests && commit.finding.is_none()
    });
    let ids: Vec<String> = advised
        .filter_map(|commit| Some(commit.id?.short()))
        .collect();
    let (named, rest) = ids.split_at(ids.len().min(COMMITS_SHOWN));
    match (named.join(", "), rest.len()) {
        (named, _) if named.is_empty() => {
            "advice: skip test generation; a second look should do".into()
        }
        (named, 0) => painted(BOLD, format_args!("advice: generate tests for {named}")),
        (named, more) => painted(
            BOLD,
            format_args!("advice: generate tests for {named} and {more} more"),
        ),
    }
}
