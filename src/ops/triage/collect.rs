//! Gathers what a ranking needs: from the record, and by running what that lacks.

use std::time::{Duration, Instant};

use super::{FailureEvidence, Question, failures};
use crate::coverage::Sources;
use crate::domain::text::{common_prefix_depth, folder, pluralize};
use crate::domain::{Error, Job, Observations, Outcome, Result, Role, TestId, TestResult};
use crate::languages::file_defines;
use crate::languages::role_of;
use crate::store::{Record, RunConditions, RunOrigin};
use crate::workspace::Workspace;
use crate::workspace::overlay::run_with_tests_of;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec, TestedCode};

/// Each rerun halves the chance that a test which fails half the time goes unnoticed.
const RERUNS: u8 = 4;
/// No rerun but the first starts after this long.
const RERUN_TIME: Duration = Duration::from_millis(700);
/// With fewer tests than this in the failing tests' own files, others nearby run too.
const ENOUGH_NEIGHBOURS: usize = 20;
const MAX_OTHER_SUITES: usize = 4;
/// In commits. Each try goes twice as far.
const FARTHEST_BACK: usize = 8;

impl FailureEvidence {
    fn new(subject: TestedCode, arguments: Vec<String>) -> Self {
        let (failing, flaky, here, on_good, notes) = Default::default();
        Self {
            subject,
            failing,
            flaky,
            here,
            good: None,
            on_good,
            arguments,
            notes,
            runs: 0,
        }
    }

    /// Moves the failures that passed in this run to the flaky ones.
    fn set_aside(&mut self, seen: &[TestResult]) {
        let passed = |failure: &mut TestResult| {
            seen.iter()
                .any(|result| result.id == failure.id && result.outcome == Outcome::Pass)
        };
        self.flaky.extend(self.failing.extract_if(.., passed));
    }

    fn failing_ids(&self) -> Vec<TestId> {
        self.failing
            .iter()
            .map(|failure| failure.id.clone())
            .collect()
    }
}

pub fn from_record(workspace: &Workspace) -> Result<Option<FailureEvidence>> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(None);
    };
    let Some((run, failing)) = failures::latest(&record)? else {
        return Ok(None);
    };
    let subject = TestedCode {
        tree: run.conditions.tree,
        commit: run.conditions.commit,
        dirty: run.conditions.dirty,
    };
    let mut material = FailureEvidence {
        failing,
        ..FailureEvidence::new(subject, run.conditions.arguments)
    };
    material.here = traced_runs(&record, subject)?;
    material.good = failures::good_commit(workspace, &record, subject, &material.failing)?;
    material.on_good = material
        .good
        .map(|good| traced_runs(&record, good))
        .transpose()?
        .unwrap_or_default();
    Ok(Some(material))
}

/// The latest result and footprint of each test that ran on this very code.
fn traced_runs(record: &Record, subject: TestedCode) -> Result<Observations> {
    let mut seen = Observations::default();
    let runs = record.runs()?;
    for run in runs
        .iter()
        .filter(|run| {
            run.conditions.tree == subject.tree && run.conditions.origin != RunOrigin::Probe
        })
        .take(8)
    {
        seen.fill_from(record.observations(run.id)?);
    }
    Ok(seen)
}

pub fn by_running(
    workspace: &Workspace,
    question: &Question,
    job: &Job,
) -> Result<FailureEvidence> {
    let subject = TestedCode::resolve(workspace, None)?;
    let good = question
        .good
        .as_deref()
        .map(|good| TestedCode::of_commit(workspace, workspace.repository.resolve(good)?))
        .transpose()?;
    let record = Record::open(&workspace.state_dir)?;
    let latest = failures::latest(&record)?;
    let remembered = latest
        .as_ref()
        .filter(|_| question.tests.is_empty())
        .map(|(run, _)| run.conditions.arguments.clone());
    let mut material = FailureEvidence::new(
        subject,
        question
            .arguments
            .clone()
            .or(remembered)
            .unwrap_or_default(),
    );
    let mut lab = RecordingRunner::open(workspace, subject, &material.arguments)?;
    let here = RunSpec {
        in_place: workspace.repository.work_tree.is_some(),
        ..RunSpec::on(subject, RunOrigin::Probe)
    };

    let (is_current, recorded) = latest.map_or((false, Vec::new()), |(run, failing)| {
        (run.conditions.tree == subject.tree, failing)
    });
    let is_named = |result: &TestResult| {
        question.tests.is_empty()
            || question
                .tests
                .iter()
                .any(|name| crate::languages::test_is_named(&result.id, &name.0))
    };
    let mut names = question.tests.clone();
    material.failing.extend(
        recorded
            .iter()
            .filter(|result| is_current && is_named(result))
            .cloned(),
    );
    if names.is_empty() {
        names = recorded.into_iter().map(|failure| failure.id).collect();
    }
    if !names.is_empty() {
        run_named(&mut lab, workspace, &here, &names, &mut material, job)?;
    }
    if question.tests.is_empty() && !is_current && material.failing.is_empty() {
        let all = lab
            .recall_or_run(
                &RunSpec {
                    origin: RunOrigin::Test,
                    ..here.clone()
                },
                job,
            )?
            .or_broken()?;
        material.failing = all
            .observations
            .results
            .iter()
            .filter(|result| result.is_failure())
            .cloned()
            .collect();
        material.here = all.observations;
    }
    if let Some(unknown) = question.tests.iter().find(|name| {
        !material.here.results.iter().any(|result| {
            crate::languages::test_is_named(&result.id, &name.0) || name.suite() == result.id.0
        })
    }) {
        return Err(Error::input(format!("there is no test `{unknown}`"))
            .hint("name tests as `forewarn test` prints them"));
    }
    material.here.fill_from(traced_runs(&record, subject)?);

    let started = Instant::now();
    for attempt in
        (1..=RERUNS).take_while(|attempt| *attempt == 1 || started.elapsed() < RERUN_TIME)
    {
        if !material.failing.is_empty() {
            let again = RunSpec {
                only: Some(material.failing_ids()),
                coverage: false,
                attempt,
                ..here.clone()
            };
            material.set_aside(&lab.run(&again, job)?.observations.results);
        }
    }
    if !material.flaky.is_empty() {
        // So that the order of tests learns of it.
        let results = material.flaky.iter().map(|test| TestResult {
            flaky: true,
            ..TestResult::new(test.id.clone(), Outcome::Pass, test.seconds)
        });
        let setting = RunConditions {
            arguments: material.arguments.clone(),
            ..subject.setting(RunOrigin::Test)
        };
        record.add_run(
            &setting,
            &Observations {
                results: results.collect(),
                ..Observations::default()
            },
            &[],
        )?;
    }
    material.good = good.map_or_else(
        || failures::good_commit(workspace, &record, subject, &material.failing),
        |good| Ok(Some(good)),
    )?;
    if let Some(good) = material.good.filter(|_| !material.failing.is_empty()) {
        run_on_good(&mut lab, workspace, good, &mut material, job)?;
    } else if !material.failing.is_empty() {
        look_for_good(&mut lab, workspace, &mut material, job)?;
    }
    Ok(FailureEvidence {
        runs: lab.runs,
        ..material
    })
}

fn run_named(
    lab: &mut RecordingRunner,
    workspace: &Workspace,
    here: &RunSpec,
    names: &[TestId],
    material: &mut FailureEvidence,
    job: &Job,
) -> Result<()> {
    let sources = Sources::of(
        &workspace.objects(),
        here.subject.tree,
        workspace.repository.root(),
    )?;
    let experiment = RunSpec {
        only: Some(names.to_vec()),
        neighbours: Some(other_suites(&sources, names)),
        ..here.clone()
    };
    let finished = lab.run(&experiment, job)?.or_broken()?;
    material.notes.extend(finished.notes);
    material.set_aside(&finished.observations.results);
    let is_named = |result: &&TestResult| {
        names.iter().any(|name| {
            crate::languages::test_is_named(&result.id, &name.0) || name.suite() == result.id.0
        })
    };
    material.failing = finished
        .observations
        .results
        .iter()
        .filter(|result| result.is_failure())
        .filter(is_named)
        .cloned()
        .collect();
    material.here = finished.observations;
    Ok(())
}

/// Test files nearest to those of the named tests, until there seem to be enough tests.
fn other_suites(sources: &Sources, names: &[TestId]) -> Vec<TestId> {
    let size = |path: &str| {
        let text = sources.read(path).unwrap_or_default();
        ["def test", "@Test", "@ParameterizedTest"]
            .iter()
            .map(|mark| memchr::memmem::find_iter(&text, mark).count())
            .sum::<usize>()
    };
    let is_code = |path: &&str| {
        role_of(path) == Role::Test
            && path.ends_with(if names[0].is_python() { ".py" } else { ".java" })
    };
    let (own, mut others): (Vec<_>, Vec<_>) = sources
        .paths()
        .filter(is_code)
        .partition(|path| names.iter().any(|name| file_defines(path, name)));
    let shared = |path: &str| {
        own.iter()
            .map(|own| common_prefix_depth(folder(own), folder(path)))
            .max()
    };
    others.sort_by_key(|path| (std::cmp::Reverse(shared(path)), path.matches('/').count()));
    let (mut tests, mut suites) = (own.iter().map(|path| size(path)).sum::<usize>(), Vec::new());
    for path in others {
        if tests >= ENOUGH_NEIGHBOURS + names.len() || suites.len() == MAX_OTHER_SUITES {
            break;
        }
        let more = size(path);
        tests += more;
        suites.extend((more > 0).then(|| TestId::of_file(path)));
    }
    suites
}

/// Where neither the record nor a branch gives a good commit, as after a push to the main one.
fn look_for_good(
    lab: &mut RecordingRunner,
    workspace: &Workspace,
    material: &mut FailureEvidence,
    job: &Job,
) -> Result<()> {
    let (objects, wanted, notes) = (
        workspace.repository.objects.open()?,
        material.failing_ids(),
        material.notes.len(),
    );
    let line = std::iter::successors(material.subject.commit, |commit| {
        objects.parents(*commit).ok()?.first().copied()
    });
    for (_, commit) in line
        .take(FARTHEST_BACK + 1)
        .enumerate()
        .filter(|(back, _)| back.is_power_of_two())
    {
        let candidate = TestedCode::of_commit(workspace, commit)?;
        run_on_good(lab, workspace, candidate, material, job)?;
        if material
            .on_good
            .results
            .iter()
            .any(|result| result.outcome == Outcome::Pass && wanted.contains(&result.id))
        {
            material.good = Some(candidate);
            break;
        }
        material.notes.truncate(notes);
        material.on_good = Observations::default();
    }
    Ok(())
}

fn run_on_good(
    lab: &mut RecordingRunner,
    workspace: &Workspace,
    good: TestedCode,
    material: &mut FailureEvidence,
    job: &Job,
) -> Result<()> {
    let wanted = material.failing_ids();
    let experiment = RunSpec {
        only: Some(wanted.clone()),
        ..RunSpec::on(good, RunOrigin::Probe)
    };
    let mut finished = run_with_tests_of(lab, workspace, material.subject.tree, &experiment, job)?;
    if finished.broken.is_some() {
        finished = lab.recall_or_run(&experiment, job)?;
    }
    let name = good.commit.map(|commit| commit.short()).unwrap_or_default();
    let results = &finished.observations.results;
    let also_failing = results
        .iter()
        .filter(|result| result.is_failure() && wanted.contains(&result.id))
        .count();
    if let Some(broken) = &finished.broken {
        material.notes.push(format!(
            "the tests cannot run on {name}, so coverage is not compared: {}",
            broken.message.lines().next().unwrap_or_default()
        ));
    } else if also_failing > 0 {
        material.notes.push(format!(
            "{} on {name} too, so the fault may be older, or in the test",
            pluralize(also_failing, "failing test")
                + if also_failing > 1 { " fail" } else { " fails" }
        ));
    }
    material.on_good = finished.observations;
    Ok(())
}
