//! Filters a generated file down to the tests that can be believed, and runs those on the commit.
//!
//! The filters are TestGen-LLM's: a test must build, pass on the parent, perhaps add coverage, and
//! pass again and again. A failure on the commit must be as reliable, and must not come from a mere
//! change of an API.

use super::difference::describe_difference;
use super::lines_to_reach::{ChangeToReach, LinesToReach};
use super::run_results::RunResults;
use crate::domain::text::pluralize;
use crate::domain::{
    Failure, Footprint, GeneratedFile, GeneratedTest, Result, Role, Severity, TestId,
};
use crate::language::generation::{GenerationRules, TestFile};
use crate::language::runner::FinishedRun;
use crate::languages;

/// The version of the project's code on which generated tests are run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestedVersion {
    Parent,
    Commit,
}

/// Runs a generated file on either version of the code.
pub trait VersionRunner {
    /// Runs the file's tests and no others. A broken build is a finished run, and not an error.
    fn run(
        &mut self,
        version: TestedVersion,
        file: &TestFile,
        with_coverage: bool,
    ) -> Result<FinishedRun>;

    /// The content of a file as the commit has it.
    fn read_on_commit(&self, path: &str) -> Option<Vec<u8>>;
}

/// Filters the files that one generator wrote for one target.
pub struct TestFilter<'a> {
    pub rules: &'a dyn GenerationRules,
    pub runner: &'a mut dyn VersionRunner,
    pub change: &'a ChangeToReach,
    /// The name of the generator, which is recorded with its tests.
    pub generator: &'a str,
    /// What other tests cover. If this is given, each test must add to it, and is then added.
    pub covered: Option<&'a mut Footprint>,
    /// The filter adds a note here each time that it drops tests.
    pub notes: &'a mut Vec<String>,
}

/// A file on its way through the filters.
struct CandidateFile {
    file: TestFile,
    /// How many tests it had after the last filter.
    test_count: usize,
}

/// The first run on the commit.
struct CommitRun {
    results: RunResults,
    /// The file as it was then, since the failures count its lines.
    file: TestFile,
}

impl TestFilter<'_> {
    /// Gives the tests that are kept, with their results on the commit, or `None` if none is kept.
    pub fn apply(&mut self, file: TestFile) -> Result<Option<GeneratedFile>> {
        let mut candidate = CandidateFile {
            test_count: file.tests().len(),
            file,
        };
        let on_parent = self.filter_on_parent(&mut candidate)?;
        let on_commit = self.filter_on_commit(&mut candidate)?;
        let file = candidate.file;
        let tests: Vec<GeneratedTest> = file
            .tests()
            .into_iter()
            .map(|test| self.judge(test.id, &on_parent, &on_commit))
            .collect();
        if tests.is_empty() {
            return Ok(None);
        }
        Ok(Some(GeneratedFile {
            path: file.path,
            generator: self.generator.into(),
            source: file.source,
            tests,
        }))
    }

    /// Gives the results of the first run, which measured coverage.
    fn filter_on_parent(&mut self, candidate: &mut CandidateFile) -> Result<RunResults> {
        let first = self.run(TestedVersion::Parent, &mut candidate.file, true)?;
        self.note_dropped(candidate, "did not build");

        candidate.file.retain_tests(|test| first.passed(test));
        self.note_dropped(candidate, "did not pass on the parent");

        if let Some(covered) = &mut self.covered {
            let adding = tests_adding_coverage(&first, covered);
            candidate.file.retain_tests(|test| adding.contains(&test));
            self.note_dropped(candidate, "added no coverage");
        }

        for _ in 1..self.rules.required_runs().passes_on_parent {
            let rerun = self.run(TestedVersion::Parent, &mut candidate.file, false)?;
            candidate.file.retain_tests(|test| rerun.passed(test));
        }
        self.note_dropped(candidate, "did not pass reliably");
        Ok(first)
    }

    fn filter_on_commit(&mut self, candidate: &mut CandidateFile) -> Result<CommitRun> {
        let first = self.run(TestedVersion::Commit, &mut candidate.file, true)?;
        let file_as_run = candidate.file.clone();
        let failed = |test: &TestId| first.failure(test).is_some();

        candidate
            .file
            .retain_tests(|test| match first.failure(test) {
                Some(failure) => !self.rules.is_api_change(&file_as_run, failure),
                None => true,
            });
        self.note_dropped(candidate, "no longer built, since an API changed");

        for _ in 1..self.rules.required_runs().failures_on_commit {
            if !candidate.file.tests().iter().any(|test| failed(&test.id)) {
                break;
            }
            let rerun = self.run(TestedVersion::Commit, &mut candidate.file, false)?;
            candidate
                .file
                .retain_tests(|test| !(failed(test) && rerun.passed(test)));
        }
        self.note_dropped(candidate, "failed only at times on the commit");
        Ok(CommitRun {
            results: first,
            file: file_as_run,
        })
    }

    /// Runs the file, and takes out whatever keeps it from building until it does.
    fn run(
        &mut self,
        version: TestedVersion,
        file: &mut TestFile,
        with_coverage: bool,
    ) -> Result<RunResults> {
        while file.has_tests() {
            let finished = self.runner.run(version, file, with_coverage)?;
            if finished.broken.is_none() {
                return Ok(RunResults::of(finished.observations));
            }
            let Some(failure) = loading_failure(file, &finished) else {
                if self.rules.remove_uncompilable(file, &finished.output) {
                    continue;
                }
                return Ok(RunResults::of(finished.or_broken()?.observations));
            };
            if self.remove_unloadable(file, failure) {
                continue;
            }
            if let Some(error) = self.rules.missing_dependency(failure) {
                return Err(error);
            }
            // The project's own code crashes while it is loaded. On the commit, that is a find.
            match version {
                TestedVersion::Commit => return Ok(RunResults::all_failing(file, failure)),
                TestedVersion::Parent => file.retain_tests(|_| false),
            }
        }
        Ok(RunResults::default())
    }

    /// Takes out what kept the file from loading, and says whether the cause lay in the file.
    fn remove_unloadable(&self, file: &mut TestFile, failure: &Failure) -> bool {
        let line = match failure.frames.first() {
            Some(innermost) if innermost.path == file.path => innermost.line,
            _ => return false,
        };
        self.rules.remove_missing_import(file, line, failure)
            || file.remove_lines(&[line].into_iter().collect())
    }

    /// Notes how many tests the file has lost since the last call, if it has lost any.
    fn note_dropped(&mut self, candidate: &mut CandidateFile, reason: &str) {
        let test_count = candidate.file.tests().len();
        if test_count < candidate.test_count {
            let dropped = pluralize(candidate.test_count - test_count, "test");
            self.notes.push(format!("dropped {dropped} that {reason}"));
        }
        candidate.test_count = test_count;
    }

    /// Gives `None` if the failure did not arise in production code.
    fn is_crash(&self, failure: &Failure) -> Option<bool> {
        let innermost = failure.frames.first()?;
        if languages::role_of(&innermost.path) != Role::Code {
            return None;
        }
        let source = self.runner.read_on_commit(&innermost.path)?;
        let source = String::from_utf8_lossy(&source);
        let line = source
            .lines()
            .nth((innermost.line as usize).checked_sub(1)?)?;
        Some(self.rules.is_crash(failure, line))
    }

    fn judge(&self, id: TestId, on_parent: &RunResults, on_commit: &CommitRun) -> GeneratedTest {
        if let Some(failure) = on_commit.results.failure(&id) {
            let mut difference = describe_difference(self.rules, &on_commit.file, failure);
            if self.is_crash(failure) == Some(true) {
                difference.severity = Severity::Crash;
            }
            return GeneratedTest {
                id,
                reaches_change: true,
                difference: Some(difference),
                written: None,
                written_expecting_new: None,
            };
        }
        // A test that the commit skipped says nothing of the change, whatever it ran before.
        let passed_on_commit = on_commit
            .results
            .get(&id)
            .is_some_and(|result| result.has_pass);
        let ran_changed_line = reaches(&id, on_parent, &self.change.on_parent)
            || reaches(&id, &on_commit.results, &self.change.on_commit);
        GeneratedTest {
            id,
            reaches_change: passed_on_commit && ran_changed_line,
            difference: None,
            written: None,
            written_expecting_new: None,
        }
    }
}

/// The failure that the runner reports for the file as a whole, if it could not load it.
fn loading_failure<'a>(file: &TestFile, finished: &'a FinishedRun) -> Option<&'a Failure> {
    let suite = file.suite_id();
    let result = finished
        .observations
        .results
        .iter()
        .find(|result| result.id == suite)?;
    result.failure.as_deref()
}

fn reaches(test: &TestId, results: &RunResults, lines: &LinesToReach) -> bool {
    results
        .get(test)
        .is_some_and(|result| lines.is_reached_by(&result.footprint))
}

/// Adds each passing test to what is `covered`, and gives those that made it grow.
fn tests_adding_coverage<'a>(results: &'a RunResults, covered: &mut Footprint) -> Vec<&'a TestId> {
    let mut adding = Vec::new();
    for (test, result) in results.passing() {
        if add_coverage(covered, &result.footprint) {
            adding.push(test);
        }
    }
    adding
}

/// Says whether the test runs a line or takes a branch of production code that no other did.
fn add_coverage(covered: &mut Footprint, test: &Footprint) -> bool {
    let mut has_grown = false;
    for (path, executed) in &test.files {
        if languages::role_of(path) == Role::Test {
            continue;
        }
        let known = covered.files.entry(path.clone()).or_default();
        let known_before = known.clone();
        known.add(executed);
        has_grown |= *known != known_before;
    }
    has_grown
}
