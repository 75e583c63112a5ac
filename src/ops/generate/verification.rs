//! Puts an amplifier's tests into files, and keeps those that do under the project's own test runner
//! what they did in the search.

use std::collections::{BTreeMap, BTreeSet};

use crate::domain::{GeneratedFile, GeneratedTest, Result, TestId, WrittenTest};
use crate::generate::{RunResults, TestedVersion, describe_finding};
use crate::language::generation::TestFile;
use crate::language::generation::amplifier::{Amplifier, CoveringTest, Finding};
use crate::workspace::CheckoutRunner;

pub(super) struct Verification<'a, 'checkout> {
    pub generator_name: &'static str,
    pub amplifier: &'static dyn Amplifier,
    pub runner: CheckoutRunner<'a, 'checkout>,
}

#[derive(Default)]
pub(super) struct Verified {
    pub files: Vec<GeneratedFile>,
    pub dropped_count: usize,
    /// The lines that the kept covering tests run.
    pub covered_lines: BTreeSet<(String, u32)>,
}

/// A test that is yet to be tried.
struct Candidate<'a> {
    id: TestId,
    path: &'a str,
    /// This tells it from the other tests of its file.
    name: String,
    origin: Origin<'a>,
    /// The form of the test that expects the new behaviour has passed on the commit.
    can_expect_new: bool,
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    Finding { finding: &'a Finding, rank: usize },
    Covering(&'a CoveringTest),
}

/// Picks one form of a candidate's test, if it has that form.
type PickTest = for<'a> fn(&'a Origin) -> Option<&'a WrittenTest>;

impl Verification<'_, '_> {
    pub fn run(&mut self, findings: &[Finding], covering: &[CoveringTest]) -> Result<Verified> {
        let mut candidates = Vec::new();
        for (rank, finding) in findings.iter().enumerate() {
            candidates.push(self.candidate(&candidates, Origin::Finding { finding, rank }));
        }
        for test in covering {
            candidates.push(self.candidate(&candidates, Origin::Covering(test)));
        }
        let candidate_count = candidates.len();

        let on_parent = self.try_on(TestedVersion::Parent, &candidates, test_of_old)?;
        candidates.retain(|each| test_of_old(&each.origin).is_none() || on_parent.passed(&each.id));
        let on_commit = self.try_on(TestedVersion::Commit, &candidates, reported_test)?;
        candidates.retain(|each| match each.origin {
            Origin::Finding { .. } => on_commit.failure(&each.id).is_some(),
            Origin::Covering(_) => on_commit.passed(&each.id),
        });
        let expecting_new = self.try_on(TestedVersion::Commit, &candidates, test_of_new)?;

        let mut verified = Verified {
            dropped_count: candidate_count - candidates.len(),
            ..Verified::default()
        };
        // The dropped tests have left gaps in the numbers that tell equal names apart.
        let mut kept = Vec::new();
        for candidate in candidates {
            let can_expect_new = expecting_new.passed(&candidate.id);
            let mut renamed = self.candidate(&kept, candidate.origin);
            renamed.can_expect_new = can_expect_new;
            kept.push(renamed);
        }
        for file in self.files_of(&kept, reported_test) {
            let own = kept.iter().filter(|each| each.path == file.path);
            verified.files.push(GeneratedFile {
                tests: own.map(Candidate::as_kept).collect(),
                path: file.path,
                generator: self.generator_name.into(),
                source: file.source,
            });
        }
        for candidate in &kept {
            if let Origin::Covering(test) = candidate.origin {
                verified.covered_lines.extend(test.lines.iter().cloned());
            }
        }
        Ok(verified)
    }

    /// Gives the test a name that none of the `earlier` ones in its file has.
    fn candidate<'a>(&self, earlier: &[Candidate], origin: Origin<'a>) -> Candidate<'a> {
        let (path, test) = match origin {
            Origin::Finding { finding, .. } => (&finding.path, &finding.test),
            Origin::Covering(covering) => (&covering.path, &covering.test),
        };
        let wanted_name = &test.name;
        let mut name = wanted_name.clone();
        let mut number = 1;
        while earlier
            .iter()
            .any(|other| other.path == path && other.name == name)
        {
            number += 1;
            name = format!("{wanted_name}_{number}");
        }
        let renamed = WrittenTest {
            name: name.clone(),
            ..test.clone()
        };
        let source = self.amplifier.write_file(&[renamed]);
        let file = TestFile::new(self.runner.rules.test_syntax(), path, &source);
        Candidate {
            id: file
                .tests()
                .pop()
                .map_or_else(|| file.suite_id(), |it| it.id),
            path,
            name,
            origin,
            can_expect_new: false,
        }
    }

    fn try_on(
        &mut self,
        version: TestedVersion,
        candidates: &[Candidate],
        pick: PickTest,
    ) -> Result<RunResults> {
        let files = self.files_of(candidates, pick);
        if files.is_empty() {
            return Ok(RunResults::default());
        }
        let finished = self.runner.run_all(version, &files, false)?;
        Ok(RunResults::of(finished.observations))
    }

    fn files_of(&self, candidates: &[Candidate], pick: PickTest) -> Vec<TestFile> {
        let mut tests_by_path = BTreeMap::<&str, Vec<WrittenTest>>::new();
        for candidate in candidates {
            if let Some(test) = candidate.written(pick) {
                tests_by_path.entry(candidate.path).or_default().push(test);
            }
        }
        let syntax = self.runner.rules.test_syntax();
        let mut files = Vec::new();
        for (path, tests) in tests_by_path {
            files.push(TestFile::new(
                syntax,
                path,
                &self.amplifier.write_file(&tests),
            ));
        }
        files
    }
}

impl Candidate<'_> {
    fn written(&self, pick: PickTest) -> Option<WrittenTest> {
        Some(WrittenTest {
            name: self.name.clone(),
            ..pick(&self.origin)?.clone()
        })
    }

    fn as_kept(&self) -> GeneratedTest {
        GeneratedTest {
            id: self.id.clone(),
            reaches_change: true,
            difference: match self.origin {
                Origin::Finding { finding, rank } => Some(describe_finding(finding, rank)),
                Origin::Covering(_) => None,
            },
            written: self.written(reported_test),
            written_expecting_new: if self.can_expect_new {
                self.written(test_of_new)
            } else {
                None
            },
        }
    }
}

fn reported_test<'a>(origin: &'a Origin) -> Option<&'a WrittenTest> {
    match origin {
        Origin::Finding { finding, .. } => Some(&finding.test),
        Origin::Covering(covering) => Some(&covering.test),
    }
}

/// A test of new code has no old behaviour to expect.
fn test_of_old<'a>(origin: &'a Origin) -> Option<&'a WrittenTest> {
    match origin {
        Origin::Finding { finding, .. } if finding.old.is_some() => Some(&finding.test),
        _ => None,
    }
}

fn test_of_new<'a>(origin: &'a Origin) -> Option<&'a WrittenTest> {
    match origin {
        Origin::Finding { finding, .. } => finding.test_of_new.as_ref(),
        Origin::Covering(_) => None,
    }
}
