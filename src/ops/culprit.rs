//! Which commits made tests fail.

use std::collections::{BTreeMap, BTreeSet};

use super::{Workspace, label};
use crate::domain::text::pluralize;
use crate::domain::{
    CommitId, CommitLabel, Error, Job, ObjectId, Observations, Outcome, Result, Role, TestId,
};
use crate::languages::role_of;
use crate::runner::FinishedRun;
use crate::store::RunOrigin;
use crate::triage::search::{self, Strategy, Verdicts};
use crate::workspace::overlay::run_with_tests_of;
use crate::workspace::recording_runner::{RecordingRunner, RunSpec, TestedCode};

/// The weight of a commit that touches no code that the test ran. It can still be at fault, through a flag or a file.
const UNLIKELY: f64 = 0.05;

#[derive(Clone)]
pub struct Question {
    pub range: String,
    /// None for every test that fails at the range's end.
    pub tests: Vec<TestId>,
    pub strategy: Strategy,
    pub arguments: Vec<String>,
}

#[derive(Default)]
pub struct Answer {
    /// Oldest first.
    pub culprits: Vec<Culprit>,
    pub runs: usize,
    pub notes: Vec<String>,
}

pub struct Culprit {
    pub commit: CommitId,
    pub subject: String,
    pub tests: Vec<TestId>,
    /// Commits just before it that do not build, any of which may be the one.
    pub unbuilt: Vec<CommitId>,
    pub labelled: bool,
}

struct CulpritSearch<'a> {
    workspace: &'a Workspace,
    lab: RecordingRunner<'a>,
    strategy: Strategy,
    /// The run at the bad end.
    at_bad: FinishedRun,
    job: &'a Job,
    answer: Answer,
}

pub fn find(workspace: &Workspace, question: &Question, job: &Job) -> Result<Answer> {
    let revisions = workspace.repository.revisions(&question.range)?;
    let ([bad], [good]) = (&revisions.tips[..], &revisions.hidden[..]) else {
        return Err(
            Error::input(format!("`{}` is not a range GOOD..BAD", question.range))
                .hint("try one such as main..HEAD"),
        );
    };
    if workspace.repository.first_parents(*good, *bad)?.is_empty() {
        return Err(Error::input(format!("`{}` has no commits", question.range))
            .hint("the good commit comes first"));
    }
    let end = TestedCode::of_commit(workspace, *bad)?;
    let lab = RecordingRunner::open(workspace, end, &question.arguments)?;
    let mut hunt = CulpritSearch {
        workspace,
        lab,
        strategy: question.strategy,
        at_bad: FinishedRun::default(),
        job,
        answer: Answer::default(),
    };
    let (tests, source) = hunt.failing_at(end, &question.tests)?;

    // A test that fails at the good end only in its new form was broken by an edit to itself, or needs newer code.
    let with_new_tests = hunt.verdicts(*good, &tests, Some(source))?;
    let (regressed, rest) = split(tests, &with_new_tests);
    let as_it_was = hunt.verdicts(*good, &rest, None)?;
    let (rewritten, older) = split(rest, &as_it_was);
    if as_it_was.iter().any(Option::is_none) && regressed.is_empty() && rewritten.is_empty() {
        return Err(hunt.lab.pointing_to_log(Error::environment(format!(
            "the good commit {} does not build",
            good.short()
        ))));
    }
    hunt.answer.notes.extend(older.iter().map(|test| {
        format!(
            "{test} does not pass at {} either; try an older good commit",
            good.short()
        )
    }));
    hunt.search(*good, *bad, &regressed, Some(source))?;
    hunt.search(*good, *bad, &rewritten, None)?;

    let order = workspace.repository.list(&revisions, None)?;
    let mut answer = Answer {
        runs: hunt.lab.runs,
        ..hunt.answer
    };
    answer.culprits.sort_by_key(|culprit| {
        std::cmp::Reverse(order.iter().position(|commit| *commit == culprit.commit))
    });
    let labels = label::Labels::load(workspace)?;
    for culprit in answer
        .culprits
        .iter_mut()
        .filter(|culprit| culprit.unbuilt.is_empty() && order.contains(&culprit.commit))
    {
        if labels
            .verdicts
            .latest(culprit.commit, None)
            .is_none_or(|label| label.value != Some(CommitLabel::Defective))
        {
            label::record(workspace, culprit.commit, Some(CommitLabel::Defective))?;
        }
        culprit.labelled = true;
    }
    Ok(answer)
}

/// Those that pass, and the others.
fn split(tests: Vec<TestId>, verdicts: &Verdicts) -> (Vec<TestId>, Vec<TestId>) {
    let mut verdicts = verdicts.iter();
    tests
        .into_iter()
        .partition(|_| verdicts.next() == Some(&Some(false)))
}

impl CulpritSearch<'_> {
    /// The tests that fail twice at the bad end, and the tree to take them from: the working tree if they are not committed.
    fn failing_at(&mut self, end: TestedCode, names: &[TestId]) -> Result<(Vec<TestId>, ObjectId)> {
        let experiment = RunSpec {
            only: Some(names.to_vec()).filter(|names| !names.is_empty()),
            ..RunSpec::on(end, RunOrigin::Probe)
        };
        let unknown = |seen: &Observations| {
            names.iter().find(|name| {
                !seen.results.iter().any(|result| {
                    crate::languages::test_is_named(&result.id, &name.0)
                        || name.suite() == result.id.0
                })
            })
        };
        let mut source = end.tree;
        self.at_bad = self.lab.recall_or_run(&experiment, self.job)?.or_broken()?;
        if unknown(&self.at_bad.observations).is_some() {
            source = TestedCode::resolve(self.workspace, None)?.tree;
            self.at_bad =
                run_with_tests_of(&mut self.lab, self.workspace, source, &experiment, self.job)?
                    .or_broken()?;
        }
        if let Some(name) = unknown(&self.at_bad.observations) {
            return Err(Error::input(format!("there is no test `{name}`"))
                .hint("name tests as `forewarn test` prints them"));
        }
        let is_named = |id: &TestId| {
            names.is_empty()
                || names.iter().any(|name| {
                    crate::languages::test_is_named(id, &name.0) || name.suite() == id.0
                })
        };
        let failed = self
            .at_bad
            .observations
            .results
            .iter()
            .filter(|result| result.is_failure() && is_named(&result.id));
        let failed: Vec<_> = failed
            .map(|result| result.id.clone())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        if failed.is_empty() {
            self.answer
                .notes
                .push("no test fails at the end of the range".into());
            return Ok((failed, source));
        }
        let again = RunSpec {
            only: Some(failed.clone()),
            coverage: false,
            attempt: 1,
            ..experiment
        };
        let again = run_with_tests_of(&mut self.lab, self.workspace, source, &again, self.job)?;
        let (flaky, steady): (Vec<_>, Vec<_>) = failed
            .into_iter()
            .partition(|test| again.outcome_of(test) == Some(Outcome::Pass));
        self.answer.notes.extend(
            flaky
                .iter()
                .map(|test| format!("{test} is flaky: it passed when run again")),
        );
        Ok((steady, source))
    }

    /// With no `source`, the commit's own tests run, and one that it lacks has not failed yet.
    fn verdicts(
        &mut self,
        commit: CommitId,
        tests: &[TestId],
        source: Option<ObjectId>,
    ) -> Result<Verdicts> {
        if tests.is_empty() {
            return Ok(Vec::new());
        }
        let subject = TestedCode::of_commit(self.workspace, commit)?;
        let experiment = RunSpec {
            only: Some(tests.to_vec()),
            coverage: false,
            ..RunSpec::on(subject, RunOrigin::Probe)
        };
        let job = self.job.prefixed(format!(
            "{} on {}: ",
            pluralize(self.lab.runs + 1, "run"),
            commit.short()
        ));
        let finished = run_with_tests_of(
            &mut self.lab,
            self.workspace,
            source.unwrap_or(subject.tree),
            &experiment,
            &job,
        )?;
        let verdict = |test: &TestId| match finished.outcome_of(test) {
            Some(Outcome::Skip) if source.is_some() => None,
            Some(outcome) => Some(outcome == Outcome::Fail),
            None => (finished.broken.is_none()
                && !finished.cut_short
                && (source.is_none() || test.0 == test.suite()))
            .then_some(false),
        };
        Ok(tests.iter().map(verdict).collect())
    }

    fn search(
        &mut self,
        good: CommitId,
        bad: CommitId,
        tests: &[TestId],
        source: Option<ObjectId>,
    ) -> Result<()> {
        if tests.is_empty() {
            return Ok(());
        }
        let (repository, objects) = (&self.workspace.repository, self.workspace.objects().open()?);
        let line: Vec<_> = [good]
            .into_iter()
            .chain(repository.first_parents(good, bad)?)
            .collect();
        let trees = line
            .iter()
            .map(|commit| objects.tree_of(*commit))
            .collect::<Result<Vec<_>>>()?;
        let touched = trees
            .windows(2)
            .map(|pair| objects.changes_without_renames(pair[0], pair[1]))
            .collect::<Result<Vec<_>>>()?;
        let seen = &self.at_bad.observations;
        let weights = |test: &TestId| {
            let ran = seen
                .footprints
                .get(test)
                .filter(|footprint| !footprint.incomplete);
            let matters = |path: &str| match role_of(path) {
                Role::Docs => false,
                Role::Code | Role::Test => ran.is_none_or(|ran| {
                    ran.files.contains_key(path) || seen.outside_tests.files.contains_key(path)
                }),
                _ => true,
            };
            let weight = |changes: &Vec<crate::git::FileChange>| {
                if changes.iter().any(|change| matters(change.path())) {
                    1.0
                } else {
                    UNLIKELY
                }
            };
            [0.0]
                .into_iter()
                .chain(touched.iter().map(weight))
                .collect()
        };
        let suspicion: Vec<_> = tests.iter().map(weights).collect();

        // Whole runs on record cost nothing, where the tests are the commit's own.
        let mut known = BTreeMap::new();
        let recorded = if self.strategy == Strategy::Auto {
            self.lab.recorded_trees()?
        } else {
            BTreeSet::new()
        };
        for index in (1..line.len() - 1).filter(|index| recorded.contains(&trees[*index])) {
            let newer =
                objects.changes_without_renames(trees[index], source.unwrap_or(trees[index]))?;
            if newer
                .iter()
                .all(|change| role_of(change.path()) != Role::Test)
            {
                known.insert(index, self.verdicts(line[index], tests, source)?);
            }
        }
        let breaks = search::search(self.strategy, &suspicion, known, &mut |index| {
            self.verdicts(line[index], tests, source)
        })?;

        let mut by_commit = BTreeMap::<_, Vec<TestId>>::new();
        tests.iter().zip(breaks).for_each(|(test, found)| {
            by_commit
                .entry((found.first_bad, found.last_good))
                .or_default()
                .push(test.clone())
        });
        for ((first_bad, last_good), tests) in by_commit {
            let tests = self.follow_merge(line[first_bad], tests, source)?;
            let (commit, unbuilt) = (line[first_bad], line[last_good + 1..first_bad].to_vec());
            match self
                .answer
                .culprits
                .iter_mut()
                .find(|known| known.commit == commit)
            {
                _ if tests.is_empty() => {}
                Some(known) => known.tests.extend(tests),
                None => self.answer.culprits.push(Culprit {
                    commit,
                    subject: objects.commit(commit)?.subject(),
                    tests,
                    unbuilt,
                    labelled: false,
                }),
            }
        }
        Ok(())
    }

    /// Searches the branch that a merge brought in, for the tests that broke there. Gives back the others.
    fn follow_merge(
        &mut self,
        merge: CommitId,
        mut tests: Vec<TestId>,
        source: Option<ObjectId>,
    ) -> Result<Vec<TestId>> {
        let repository = &self.workspace.repository;
        let parents = repository.objects.open()?.parents(merge)?;
        for branch in parents.iter().skip(1) {
            let Some(fork) = repository.merge_base(parents[0], &[branch.to_string()])? else {
                continue;
            };
            let (at_tip, at_fork) = (
                self.verdicts(*branch, &tests, source)?,
                self.verdicts(fork, &tests, source)?,
            );
            let mut ends = at_tip.into_iter().zip(at_fork);
            let broke_there: Vec<_> = tests
                .extract_if(.., |_| ends.next() == Some((Some(true), Some(false))))
                .collect();
            self.search(fork, *branch, &broke_there, source)?;
        }
        Ok(tests)
    }
}
