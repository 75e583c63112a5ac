//! The cases of a benchmark, as `eval triage` reads them from JSON, ranks them and scores them.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::case::{Case, FailingTest, LinesByMethod, Method, MethodFrame, MethodIndex};
use super::metrics::{JudgedMethod, RankingQuality};
use super::technique::{Technique, rank_ungrouped};
use crate::domain::{Error, Result, Role};
use crate::languages::role_of;

/// Line numbers by the id of their method.
type RecordedLines = BTreeMap<String, Vec<u32>>;

/// The ids of the faulty methods, by the id of the case.
pub type FaultyMethods = HashMap<String, Vec<String>>;

/// One red run of a benchmark.
#[derive(Deserialize)]
// Messages about a malformed file call it by this name.
#[serde(expecting = "struct Recorded")]
pub struct RecordedCase {
    pub id: String,
    methods: Vec<RecordedMethod>,
    changed: RecordedLines,
    tests: Vec<RecordedTest>,
}

#[derive(Deserialize)]
struct RecordedMethod {
    /// This has the form `package.Class#method`.
    id: String,
    file: String,
}

#[derive(Deserialize)]
struct RecordedTest {
    id: String,
    failed: bool,
    covered: RecordedLines,
    /// What it ran on the good commit.
    covered_before: Option<RecordedLines>,
    /// The ids of the methods in its stack trace, innermost first.
    trace: Option<Vec<String>>,
}

/// The suspects of one recorded case, best first.
pub struct CaseRanking {
    pub case_id: String,
    pub suspects: Vec<ScoredMethod>,
}

/// The id of a method in a recorded case, with its score.
pub struct ScoredMethod {
    pub method_id: String,
    pub score: f64,
}

impl RecordedCase {
    /// Fails if a test ran a method that the case does not list.
    pub fn rank(&self, technique: Technique) -> Result<CaseRanking> {
        let mut suspects = Vec::new();
        for ranked in rank_ungrouped(&self.to_case()?, technique) {
            suspects.push(ScoredMethod {
                method_id: self.methods[ranked.method].id.clone(),
                score: ranked.score,
            });
        }
        Ok(CaseRanking {
            case_id: self.id.clone(),
            suspects,
        })
    }

    fn to_case(&self) -> Result<Case> {
        let mut case = Case::default();
        let mut indices = MethodIndices::default();
        for (index, method) in self.methods.iter().enumerate() {
            indices.0.insert(&method.id, index);
            case.methods.push(self.to_method(method));
        }
        for test in &self.tests {
            if test.failed {
                case.failing.push(indices.failing_test(test)?);
            } else {
                case.passing.push(indices.lines_by_method(&test.covered)?);
            }
        }
        Ok(case)
    }

    fn to_method(&self, method: &RecordedMethod) -> Method {
        let (class, name) = method.id.split_once('#').unwrap_or(("", &method.id));
        let changed_lines = self.changed.get(&method.id).into_iter().flatten();
        Method {
            name: name.into(),
            owner: without_package(class).into(),
            is_test: role_of(&method.file) == Role::Test,
            changed: changed_lines.copied().collect(),
            ..Method::default()
        }
    }
}

/// The index of each method, by its id.
#[derive(Default)]
struct MethodIndices<'a>(HashMap<&'a str, MethodIndex>);

impl MethodIndices<'_> {
    fn failing_test(&self, test: &RecordedTest) -> Result<FailingTest> {
        let mut trace = Vec::new();
        for id in test.trace.iter().flatten() {
            if let Some(&method) = self.0.get(id.as_str()) {
                trace.push(MethodFrame { method, line: None });
            }
        }
        let ran_on_good_commit = match &test.covered_before {
            Some(lines) => Some(self.lines_by_method(lines)?),
            None => None,
        };
        Ok(FailingTest {
            name: without_package(&test.id).into(),
            ran: self.lines_by_method(&test.covered)?,
            ran_on_good_commit,
            trace,
        })
    }

    fn lines_by_method(&self, recorded: &RecordedLines) -> Result<LinesByMethod> {
        let mut ran = LinesByMethod::new();
        for (id, lines) in recorded {
            let Some(&method) = self.0.get(id.as_str()) else {
                return Err(Error::input(format!("{id} is not among the methods")));
            };
            ran.entry(method).or_default().lines = lines.iter().copied().collect();
        }
        Ok(ran)
    }
}

fn without_package(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The mean quality of the rankings of each bug whose faulty methods are known. Cases whose ids
/// agree up to the first dot are failures of one bug.
pub fn quality_by_bug(rankings: &[CaseRanking], truth: &FaultyMethods) -> Vec<RankingQuality> {
    let mut cases_by_bug = BTreeMap::<&str, Vec<RankingQuality>>::new();
    for ranking in rankings {
        let Some(faulty) = truth.get(&ranking.case_id) else {
            continue;
        };
        let judge = |suspect: &ScoredMethod| JudgedMethod {
            score: suspect.score,
            is_faulty: faulty.contains(&suspect.method_id),
        };
        let judged: Vec<_> = ranking.suspects.iter().map(judge).collect();
        let quality = RankingQuality::of(&judged, faulty.len().max(1));
        let bug = ranking.case_id.split('.').next().unwrap_or_default();
        cases_by_bug.entry(bug).or_default().push(quality);
    }
    cases_by_bug
        .values()
        .map(|cases| RankingQuality::mean(cases))
        .collect()
}
