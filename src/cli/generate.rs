//! `generate` writes tests for a change, and reports those that fail after it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::console::{BAD, Console, DOUBTFUL, FAINT, GOOD, painted, print_error};
use super::{args, status};
use crate::domain::text::{pluralize, printable};
use crate::domain::{
    BehaviourDifference, CommitId, ErrorKind, GeneratedFile, GeneratedTest, GenerationVerdict,
    ReachedMethod, Result, Severity,
};
use crate::ops::Workspace;
use crate::ops::generate::{self, Aim, GenerationReport};

const FAILURES_SHOWN: usize = 5;
/// A longer step is mostly a helper of the tests, which can be read in the file.
const LINES_OF_A_STEP: usize = 5;

/// A kept test, with the path at which the user can read it.
struct KeptTest<'a> {
    test: &'a GeneratedTest,
    file: &'a GeneratedFile,
    readable_path: String,
}

pub fn run(
    mut workspace: Workspace,
    arguments: args::Generate,
    console: &mut Console,
) -> Result<u8> {
    if !arguments.for_hook.is_empty() {
        run_for_hook(&workspace.with_own_config()?, &arguments, console)?;
        return Ok(status::DONE);
    }
    apply_flags(&arguments, &mut workspace);
    let report = get_report(&workspace, &arguments, console)?;
    let saved = if arguments.save {
        generate::save(&workspace, &report)?
    } else {
        Vec::new()
    };
    let tests = list_tests(&workspace, &report, &saved)?;
    let json = GenerationJson::new(&report, &tests, &saved);
    console.result(&json, || text(&report, &tests, &saved))?;
    match report.generated.verdict() {
        GenerationVerdict::Defect => Ok(status::FINDING),
        GenerationVerdict::NoDefectFound | GenerationVerdict::Inconclusive => Ok(status::DONE),
    }
}

fn apply_flags(arguments: &args::Generate, workspace: &mut Workspace) {
    arguments.running.apply(workspace);
    let settings = &mut workspace.config.generate;
    if let Some(generator) = &arguments.generator {
        settings.generator = Some(generator.clone());
    }
    if let Some(budget) = arguments.budget {
        settings.budget = Some(budget);
    }
}

fn get_report(
    workspace: &Workspace,
    arguments: &args::Generate,
    console: &mut Console,
) -> Result<GenerationReport> {
    // This is written as `diff` reads it, where a lone commit is compared with the working tree.
    let range = match arguments.revision.as_deref() {
        None if arguments.worktree => Some("HEAD".to_owned()),
        None if arguments.cover => None,
        Some(range) if range.contains("..") => Some(range.to_owned()),
        revision => {
            let commit = workspace.repository.resolve(revision.unwrap_or("HEAD"))?;
            if !arguments.cover {
                return recall_or_generate(workspace, commit, arguments, console);
            }
            Some(format!("{commit}^!"))
        }
    };
    let aim = if arguments.cover {
        Aim::CoverNewCode
    } else {
        Aim::FindDifferences
    };
    let runner_arguments = &arguments.running.arguments;
    console.with_children(|job| {
        generate::run_unrecorded(
            workspace,
            range.as_deref(),
            aim,
            arguments.seed,
            runner_arguments,
            job,
        )
    })
}

fn recall_or_generate(
    workspace: &Workspace,
    commit: CommitId,
    arguments: &args::Generate,
    console: &mut Console,
) -> Result<GenerationReport> {
    if arguments.cached
        && let Some(report) = generate::recall(workspace, commit)?
    {
        return Ok(report);
    }
    let runner_arguments = &arguments.running.arguments;
    console.with_children(|job| {
        generate::run(workspace, commit, arguments.seed, runner_arguments, job)
    })
}

/// Lists the failing tests first. A test that was not saved can be read in a copy of its file.
fn list_tests<'a>(
    workspace: &Workspace,
    report: &'a GenerationReport,
    saved: &[String],
) -> Result<Vec<KeptTest<'a>>> {
    let mut tests = Vec::new();
    for (file, test) in report.generated.tests() {
        let readable_path = if saved.contains(&file.path) {
            file.path.clone()
        } else {
            generate::write_copy(workspace, file)?.display().to_string()
        };
        tests.push(KeptTest {
            test,
            file,
            readable_path,
        });
    }
    Ok(tests)
}

/// The hook starts this in the background. Its output goes to a log, and its findings to the
/// record. One commit's failure does not keep the others from their turn.
fn run_for_hook(
    workspace: &Workspace,
    arguments: &args::Generate,
    console: &mut Console,
) -> Result<()> {
    let _lock = generate::lock_for_hook(workspace)?;
    for revision in &arguments.for_hook {
        let commit = workspace.repository.resolve(revision)?;
        if generate::recall(workspace, commit)?.is_some() {
            continue;
        }
        let seed = arguments.seed;
        match console.with_children(|job| generate::run(workspace, commit, seed, &[], job)) {
            Ok(report) => {
                let summary = report.generated.summary();
                console.lines(&[format!("{} {summary}", commit.short())])?;
            }
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            Err(error) => print_error(&error),
        }
    }
    Ok(())
}

fn text(report: &GenerationReport, tests: &[KeptTest], saved: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    for listed in tests.iter().take(FAILURES_SHOWN) {
        if let Some(difference) = &listed.test.difference {
            let was_meant = report.was_meant(difference);
            lines.extend(difference_lines(listed, difference, was_meant));
        }
    }
    let style = match report.generated.verdict() {
        GenerationVerdict::Defect if is_crash(report) && !report.is_intended => BAD,
        GenerationVerdict::Defect => DOUBTFUL,
        GenerationVerdict::NoDefectFound => GOOD,
        GenerationVerdict::Inconclusive => DOUBTFUL,
    };
    lines.push(painted(style, report.generated.summary()));
    // The lines above give a path only with a difference, and the tests of `--cover` have none.
    if saved.is_empty() && tests.iter().all(|listed| listed.test.difference.is_none()) {
        for path in BTreeSet::from_iter(tests.iter().map(|listed| &listed.readable_path)) {
            lines.push(format!("read them in {}", printable(path)));
        }
    }
    for remark in remarks(report, saved) {
        lines.push(painted(FAINT, printable(&remark)));
    }
    lines
}

fn difference_lines(
    listed: &KeptTest,
    difference: &BehaviourDifference,
    was_meant: bool,
) -> Vec<String> {
    let severity = match difference.severity {
        _ if was_meant => painted(FAINT, "meant "),
        Severity::Crash => painted(BAD, "crash "),
        Severity::Change => painted(DOUBTFUL, "change"),
    };
    let mut details = Vec::new();
    for step in &difference.steps {
        let lines: Vec<_> = step.lines().map(printable).collect();
        if lines.len() > LINES_OF_A_STEP {
            details.push(format!("  {} …", lines[0]));
        } else {
            details.extend(lines.iter().map(|line| format!("  {line}")));
        }
    }
    details.push(format!("old: {}", printable(&difference.old)));
    details.push(format!("new: {}", printable(&difference.new)));
    if let Some(method) = &difference.method {
        let place = format!("through {}, {}:{}", method.name, method.path, method.line);
        details.push(printable(&place));
    }
    details.push(painted(FAINT, printable(&listed.readable_path)));

    let mut lines = vec![format!("{severity}  {}", printable(&listed.test.id.0))];
    lines.extend(details.iter().map(|detail| format!("        {detail}")));
    lines
}

fn is_crash(report: &GenerationReport) -> bool {
    report.generated.severity() == Some(Severity::Crash)
}

/// The notes of the search, and then what the user can do next.
fn remarks(report: &GenerationReport, saved: &[String]) -> Vec<String> {
    let id = report.commit.short();
    let mut remarks = report.generated.notes.clone();
    if report.is_recorded && report.generated.verdict() == GenerationVerdict::Defect {
        remarks.push(if report.is_intended {
            format!("{id} is labelled clean, so this counts as intended")
        } else if is_crash(report) {
            format!("if the change is intended, say so with `forewarn label {id} clean`")
        } else {
            format!("was this meant? `forewarn label {id} clean` says yes, and `defective` says no")
        });
    }
    if !saved.is_empty() {
        let files = pluralize(saved.len(), "file");
        remarks.push(format!("saved {files}: {}", saved.join(", ")));
    } else if !report.generated.files.is_empty() {
        let command = if report.is_recorded {
            format!("forewarn generate {id} --cached --save")
        } else {
            "--save".into()
        };
        remarks.push(format!("`{command}` adds the kept tests to the project"));
    }
    remarks
}

#[derive(Serialize)]
struct GenerationJson<'a> {
    commit: String,
    notes: &'a [String],
    saved: &'a [String],
    severity: Option<Severity>,
    tests: Vec<TestJson<'a>>,
    verdict: &'static str,
}

#[derive(Serialize)]
struct TestJson<'a> {
    fails: bool,
    generator: &'a str,
    id: &'a str,
    method: Option<&'a ReachedMethod>,
    new: Option<&'a str>,
    old: Option<&'a str>,
    path: &'a str,
    reaches_change: bool,
    severity: Option<Severity>,
}

impl<'a> GenerationJson<'a> {
    fn new(report: &'a GenerationReport, tests: &'a [KeptTest], saved: &'a [String]) -> Self {
        Self {
            commit: report.commit.to_string(),
            notes: &report.generated.notes,
            saved,
            severity: report.generated.severity(),
            tests: tests.iter().map(TestJson::new).collect(),
            verdict: report.generated.verdict().into_str(),
        }
    }
}

impl<'a> TestJson<'a> {
    fn new(listed: &'a KeptTest) -> Self {
        let difference = listed.test.difference.as_ref();
        Self {
            fails: difference.is_some(),
            generator: &listed.file.generator,
            id: &listed.test.id.0,
            method: difference.and_then(|difference| difference.method.as_ref()),
            new: difference.map(|difference| difference.new.as_str()),
            old: difference.map(|difference| difference.old.as_str()),
            path: &listed.readable_path,
            reaches_change: listed.test.reaches_change,
            severity: difference.map(|difference| difference.severity),
        }
    }
}
