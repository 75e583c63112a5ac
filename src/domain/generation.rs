//! What came of generating tests for a commit.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::TestId;
use super::text::pluralize;

/// What the generated tests say about the commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum GenerationVerdict {
    /// A kept test passes on the parent and fails on the commit.
    Defect,
    /// Kept tests ran changed lines, and none of them fails.
    NoDefectFound,
    /// No kept test reached a changed line.
    Inconclusive,
}

/// The tests that were kept for one commit.
///
/// The record stores this as JSON, so fields may only be added, and with defaults.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct GenerationResult {
    pub files: Vec<GeneratedFile>,
    pub notes: Vec<String>,
}

/// A file of tests that pass reliably on the parent, and still build on the commit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GeneratedFile {
    /// Where it belongs in the project.
    pub path: String,
    pub generator: String,
    pub source: String,
    pub tests: Vec<GeneratedTest>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GeneratedTest {
    pub id: TestId,
    /// The test runs a line that the commit changed.
    pub reaches_change: bool,
    /// This is present if the test fails on the commit.
    pub difference: Option<BehaviourDifference>,
}

/// How a commit changed what a generated test sees.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BehaviourDifference {
    /// The statement that held on the parent.
    pub old: String,
    /// How that statement fails on the commit.
    pub new: String,
}

impl GenerationResult {
    /// Lists every test with its file: first those that fail, then those that reach the change.
    pub fn tests(&self) -> Vec<(&GeneratedFile, &GeneratedTest)> {
        let mut tests: Vec<_> = self
            .files
            .iter()
            .flat_map(|file| file.tests.iter().map(move |test| (file, test)))
            .collect();
        tests.sort_by_key(|(_, test)| (test.difference.is_none(), !test.reaches_change));
        tests
    }

    pub fn verdict(&self) -> GenerationVerdict {
        match self.tests().first() {
            Some((_, test)) if test.difference.is_some() => GenerationVerdict::Defect,
            Some((_, test)) if test.reaches_change => GenerationVerdict::NoDefectFound,
            _ => GenerationVerdict::Inconclusive,
        }
    }

    /// Gives the verdict in a sentence.
    pub fn summary(&self) -> String {
        let tests = self.tests();
        let kept = pluralize(tests.len(), "kept test");
        let failing = tests
            .iter()
            .filter(|(_, test)| test.difference.is_some())
            .count();
        let reaching = tests.iter().filter(|(_, test)| test.reaches_change).count();
        match self.verdict() {
            GenerationVerdict::Defect => {
                format!("defect: behaviour changed for {failing} of {kept}")
            }
            GenerationVerdict::NoDefectFound => {
                format!("no defect found: {reaching} of {kept} ran the change, and none fails")
            }
            GenerationVerdict::Inconclusive if tests.is_empty() => {
                "inconclusive: no test was kept".into()
            }
            GenerationVerdict::Inconclusive => {
                format!("inconclusive: {kept}, and none ran a changed line")
            }
        }
    }
}
