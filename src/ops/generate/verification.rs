//! Puts an amplifier's tests into files, and keeps those that do under the project's own test runner
//! what they did in the search.

use std::collections::{BTreeMap, BTreeSet};

use crate::domain::{GeneratedFile, GeneratedTest, Result, TestId};
use crate::generate::{RunResults, TestedVersion, describe_finding};
use crate::language::generation::TestFile;
use crate::language::generation::amplifier::{Amplifier, CoveringTest, Finding, WrittenTest};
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
}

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
            let origin = Origin::Finding { finding, rank };
            self.add_candidate(&mut candidates, &finding.path, &finding.test.name, origin);
        }
        for test in covering {
            self.add_candidate(
                &mut candidates,
                &test.path,
                &test.test.name,
                Origin::Covering(test),
            );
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
        for file in self.files_of(&candidates, reported_test) {
            let own = candidates.iter().filter(|each| each.path == file.path);
            let guarding_new = own.clone().filter(|each| expecting_new.passed(&each.id));
            let file_expecting_new = self.files_of(guarding_new, test_of_new).pop();
            verified.files.push(GeneratedFile {
                tests: own.map(Candidate::as_kept).collect(),
                path: file.path,
                generator: self.generator_name.into(),
                source: file.source,
                source_expecting_new: file_expecting_new.map(|file| file.source),
            });
        }
        for candidate in &candidates {
            if let Origin::Covering(test) = candidate.origin {
                verified.covered_lines.extend(test.lines.iter().cloned());
            }
        }
        Ok(verified)
    }

    fn add_candidate<'a>(
        &self,
        candidates: &mut Vec<Candidate<'a>>,
        path: &'a str,
        wanted_name: &str,
        origin: Origin<'a>,
    ) {
        let mut name = wanted_name.to_owned();
        let mut number = 1;
        while candidates
            .iter()
            .any(|other| other.path == path && other.name == name)
        {
            number += 1;
            name = format!("{wanted_name}_{number}");
        }
        let prefix = self.runner.rules.test_syntax().test_id_prefix(path, "");
        let id = TestId(format!("{prefix}{name}"));
        candidates.push(Candidate {
            id,
            path,
            name,
            origin,
        });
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

    fn files_of<'a>(
        &self,
        candidates: impl IntoIterator<Item = &'a Candidate<'a>>,
        pick: PickTest,
    ) -> Vec<TestFile> {
        let mut tests_by_path = BTreeMap::<&str, Vec<WrittenTest>>::new();
        for candidate in candidates {
            if let Some(test) = pick(&candidate.origin) {
                let renamed = WrittenTest {
                    name: candidate.name.clone(),
                    ..test.clone()
                };
                tests_by_path
                    .entry(candidate.path)
                    .or_default()
                    .push(renamed);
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
    fn as_kept(&self) -> GeneratedTest {
        GeneratedTest {
            id: self.id.clone(),
            reaches_change: true,
            difference: match self.origin {
                Origin::Finding { finding, rank } => Some(describe_finding(finding, rank)),
                Origin::Covering(_) => None,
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
