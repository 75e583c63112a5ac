//! The filters that a generated file goes through, and then its run on the commit.

use std::collections::BTreeMap;

use super::bench::{GenerationCheckout, Side};
use crate::domain::text::pluralize;
use crate::domain::{
    Error, Failure, Footprint, GeneratedFile, GeneratedTest, Job, Outcome, Result, Role, TestId,
};
use crate::generate::GeneratorKind;
use crate::generate::{Suite, oracle};
use crate::languages::LegacyLanguage;
use crate::languages::role_of;
use crate::runner::FinishedRun;

/// What became of each test function in one run, its parameter sets taken together.
#[derive(Default)]
struct Run(BTreeMap<TestId, Seen>);

#[derive(Default)]
struct Seen {
    passed: bool,
    failure: Option<Failure>,
    footprint: Footprint,
}

/// `None` if no test is kept. With `covered`, each test must add to it. `losses` hears why tests were dropped.
pub fn prove(
    bench: &mut GenerationCheckout,
    mut suite: Suite,
    generator: GeneratorKind,
    covered: Option<&mut Footprint>,
    losses: &mut Vec<String>,
    job: &Job,
) -> Result<Option<GeneratedFile>> {
    // TestGen-LLM asks for five passes. A Java run is a whole build.
    let (passes, failures) = if suite.language() == LegacyLanguage::Python {
        (5, 3)
    } else {
        (3, 2)
    };
    let mut left = suite.tests().len();
    let mut account = |suite: &Suite, why: &str| {
        let lost = std::mem::replace(&mut left, suite.tests().len()).saturating_sub(left);
        losses
            .extend((lost > 0).then(|| format!("dropped {} that {why}", pluralize(lost, "test"))));
    };

    let before = Run::of(bench, Side::Parent, &mut suite, true, job)?;
    account(&suite, "did not build");
    suite.retain(|id| before.0.get(id).is_some_and(Seen::passes));
    account(&suite, "did not pass on the parent");
    if let Some(covered) = covered {
        let adding: Vec<_> = before
            .0
            .iter()
            .filter(|(_, seen)| seen.passes() && adds_to(covered, &seen.footprint))
            .map(|(id, _)| id)
            .collect();
        suite.retain(|id| adding.contains(&id));
        account(&suite, "added no coverage");
    }
    for _ in 1..passes {
        let again = Run::of(bench, Side::Parent, &mut suite, false, job)?;
        suite.retain(|id| again.0.get(id).is_some_and(Seen::passes));
    }
    account(&suite, "did not pass reliably");

    let after = Run::of(bench, Side::Commit, &mut suite, true, job)?;
    // Lines are those of the file as it ran.
    let ran = suite.clone();
    let failure = |id: &TestId| after.0.get(id)?.failure.as_ref();
    suite.retain(|id| !failure(id).is_some_and(|failure| oracle::is_api_change(&ran, failure)));
    account(&suite, "no longer built, since an API changed");
    for _ in 1..failures {
        if suite.tests().iter().any(|(id, _)| failure(id).is_some()) {
            let again = Run::of(bench, Side::Commit, &mut suite, false, job)?;
            suite.retain(|id| failure(id).is_none() || !again.0.get(id).is_some_and(Seen::passes));
        }
    }
    account(&suite, "failed only at times on the commit");

    let test = |(id, _): (TestId, u32)| {
        let reaches = |side, run: &Run| {
            run.0
                .get(&id)
                .is_some_and(|seen| bench.reaches_change(side, &seen.footprint))
        };
        let difference = failure(&id).map(|failure| oracle::difference(&ran, failure));
        let was_judged = after.0.get(&id).is_some_and(|seen| seen.passed);
        let reaches_change = difference.is_some()
            || was_judged && (reaches(Side::Parent, &before) || reaches(Side::Commit, &after));
        GeneratedTest {
            id,
            reaches_change,
            difference,
        }
    };
    let tests: Vec<_> = suite.tests().into_iter().map(test).collect();
    Ok((!tests.is_empty()).then(|| GeneratedFile {
        path: suite.path,
        generator: generator.into_str().into(),
        source: suite.source,
        tests,
    }))
}

impl Seen {
    fn passes(&self) -> bool {
        self.passed && self.failure.is_none()
    }
}

impl Run {
    /// First takes out of the file whatever keeps it from building.
    fn of(
        bench: &mut GenerationCheckout,
        side: Side,
        suite: &mut Suite,
        coverage: bool,
        job: &Job,
    ) -> Result<Self> {
        while !suite.tests().is_empty() {
            let finished = bench.test(side, suite, coverage, job)?;
            let Some(broken) = finished.broken.clone() else {
                return Ok(Self::from(finished));
            };
            let unloadable = finished
                .observations
                .results
                .iter()
                .find(|result| result.id == suite.id());
            match (
                unloadable.and_then(|result| result.failure.as_deref()),
                side,
            ) {
                (Some(failure), _) if oracle::drop_unloadable(suite, failure) => {}
                (Some(failure), _) if failure.message.contains("ModuleNotFoundError") => {
                    return Err(lacks_package(failure));
                }
                // The commit's own code crashes on import.
                (Some(failure), Side::Commit) => {
                    let failed = || Seen {
                        failure: Some(failure.clone()),
                        ..Seen::default()
                    };
                    return Ok(Self(
                        suite
                            .tests()
                            .into_iter()
                            .map(|(id, _)| (id, failed()))
                            .collect(),
                    ));
                }
                (Some(_), Side::Parent) => suite.retain(|_| false),
                (None, _) if oracle::drop_uncompilable(suite, &finished.output) => {}
                (None, _) if finished.observations.results.is_empty() => return Err(broken),
                (None, _) => return Ok(Self::from(finished)),
            }
        }
        Ok(Self::default())
    }
}

impl From<FinishedRun> for Run {
    fn from(FinishedRun { observations, .. }: FinishedRun) -> Self {
        let mut run = Self::default();
        for result in observations.results {
            let seen = run
                .0
                .entry(TestId(result.id.without_parameters().into()))
                .or_default();
            seen.passed |= result.outcome == Outcome::Pass && !result.flaky;
            if result.is_failure() {
                seen.failure
                    .get_or_insert(result.failure.map(|failure| *failure).unwrap_or_default());
            }
            observations
                .footprints
                .get(&result.id)
                .into_iter()
                .for_each(|footprint| seen.footprint.add(footprint));
        }
        run
    }
}

/// Says whether the test runs a line or takes a branch of production code that no other did.
fn adds_to(covered: &mut Footprint, test: &Footprint) -> bool {
    let mut added = false;
    for (path, touched) in test
        .files
        .iter()
        .filter(|(path, _)| role_of(path) != Role::Test)
    {
        let known = covered.files.entry(path.clone()).or_default();
        let before = known.clone();
        known.add(touched);
        added |= *known != before;
    }
    added
}

fn lacks_package(failure: &Failure) -> Error {
    Error::environment(format!("the code cannot be loaded: {}", failure.message))
        .hint("install what it needs, or set test.python_path")
}
