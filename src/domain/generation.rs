//! What came of generating tests for a commit.

use std::cmp::Reverse;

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
    /// Kept tests or varied ones ran changed lines, and none of them fails.
    NoDefectFound,
    /// No kept test reached a changed line.
    Inconclusive,
}

/// How sure it is that a difference in behaviour is a defect. The graver one is the greater.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum Severity {
    /// Only a person can say whether it was meant.
    #[default]
    Change,
    /// Code that worked now hangs, or ends in an error that nobody raised on purpose.
    Crash,
}

/// The tests that were kept for one commit.
///
/// The record stores this as JSON, so fields may only be added, and with defaults.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct GenerationResult {
    pub files: Vec<GeneratedFile>,
    pub notes: Vec<String>,
    /// How many variants of the project's tests ran the change. Few of those are kept.
    #[serde(default)]
    pub variants_reaching_change: usize,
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
    /// The test as it stands in its file, where the generator gives it in parts.
    #[serde(default)]
    pub written: Option<WrittenTest>,
    /// The test as it should be if the difference was meant, where the generator can say.
    #[serde(default)]
    pub written_expecting_new: Option<WrittenTest>,
}

/// A test in parts, so that any choice of tests can share one file.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct WrittenTest {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: String,
    /// The imports, helpers and fixtures that it needs, each with its place in the file.
    pub definitions: Vec<(usize, String)>,
}

/// Which side of a difference a saved test guards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expectation {
    /// The test is saved as it was generated.
    OldBehaviour,
    NewBehaviour,
}

/// How a commit changed what a generated test sees.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct BehaviourDifference {
    /// The statement that held on the parent.
    pub old: String,
    /// How that statement fails on the commit.
    pub new: String,
    #[serde(default)]
    pub severity: Severity,
    /// The statements that show the difference, where the generator gives them.
    #[serde(default)]
    pub steps: Vec<String>,
    #[serde(default)]
    pub method: Option<ReachedMethod>,
    /// The lowest is the most surprising. Generators that do not rank their finds leave it zero.
    #[serde(default)]
    pub rank: usize,
}

impl BehaviourDifference {
    /// The text by which the difference is known again when tests are generated anew.
    pub fn identity(&self) -> String {
        format!("{}\n{}\n{}", self.steps.join("\n"), self.old, self.new)
    }
}

/// The changed method that a test went through.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReachedMethod {
    pub path: String,
    pub name: String,
    pub line: u32,
}

impl GenerationResult {
    /// Lists every test with its file: first those that fail, with crashes leading, and then those
    /// that reach the change.
    pub fn tests(&self) -> Vec<(&GeneratedFile, &GeneratedTest)> {
        let mut tests: Vec<_> = self
            .files
            .iter()
            .flat_map(|file| file.tests.iter().map(move |test| (file, test)))
            .collect();
        tests.sort_by_key(|(_, test)| {
            let difference = test.difference.as_ref();
            let severity = difference.map(|difference| difference.severity);
            let rank = difference.map(|difference| difference.rank);
            (Reverse(severity), rank, !test.reaches_change)
        });
        tests
    }

    /// The severity of the gravest difference, if there is any.
    pub fn severity(&self) -> Option<Severity> {
        let (_, first) = *self.tests().first()?;
        Some(first.difference.as_ref()?.severity)
    }

    pub fn verdict(&self) -> GenerationVerdict {
        match self.tests().first() {
            Some((_, test)) if test.difference.is_some() => GenerationVerdict::Defect,
            Some((_, test)) if test.reaches_change => GenerationVerdict::NoDefectFound,
            _ if self.variants_reaching_change > 0 => GenerationVerdict::NoDefectFound,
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
            GenerationVerdict::Defect if self.severity() == Some(Severity::Crash) => {
                format!("defect: a crash, with {failing} of {kept} failing")
            }
            GenerationVerdict::Defect => format!("behaviour changed for {failing} of {kept}"),
            GenerationVerdict::NoDefectFound if reaching == 0 => {
                let variants = pluralize(self.variants_reaching_change, "varied test");
                format!("no defect found: {variants} ran the change")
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
