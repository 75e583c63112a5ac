//! What came of generating tests for a commit.

use serde::{Deserialize, Serialize};

use super::TestId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum GenerationVerdict {
    Defect,
    NoDefectFound,
    /// No kept test reached a changed line.
    Inconclusive,
}

impl GenerationVerdict {
    pub fn into_str(self) -> &'static str {
        match self {
            Self::Defect => "defect",
            Self::NoDefectFound => "no-defect-found",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// The record stores this as JSON, so fields may only be added, and with defaults.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct GenerationResult {
    pub files: Vec<GeneratedFile>,
    pub notes: Vec<String>,
}

/// Tests that pass reliably on the parent, and still build on the commit.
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
    pub reaches_change: bool,
    /// Present if it fails on the commit.
    pub difference: Option<BehaviourDifference>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BehaviourDifference {
    /// The statement that held on the parent.
    pub old: String,
    /// How it fails now.
    pub new: String,
}

impl GenerationResult {
    /// Those that fail come first, and then those that reach the change.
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

    /// The finding in a sentence.
    pub fn summary(&self) -> String {
        let tests = self.tests();
        let kept = super::text::pluralize(tests.len(), "kept test");
        let (failing, reaching) = (
            tests
                .iter()
                .filter(|(_, test)| test.difference.is_some())
                .count(),
            tests.iter().filter(|(_, test)| test.reaches_change).count(),
        );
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
