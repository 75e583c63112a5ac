//! Ranks a case, and presents the result as suspects that a user can open.

use std::collections::HashSet;

use super::case::Case;
use super::case_builder::{LocatedCase, MethodSite};
use super::cause::Cause;
use super::groups::{group_failures, rank_group};
use super::proof::Proof;
use super::signals;
use super::technique::{RankedMethod, Technique, rank_ungrouped};
use crate::domain::{LineSet, TestResult};

const NO_CONTRAST_NOTE: &str =
    "no passing test was seen to run the same code, so coverage cannot tell the suspects apart";

/// The failures in groups, and the suspects of them all.
#[derive(Default)]
pub struct RankedFailures {
    /// The largest group comes first.
    pub groups: Vec<FailureGroup>,
    /// The suspects of all groups, best first.
    pub suspects: Vec<Suspect>,
}

/// Failures that seem to have one cause.
#[derive(Clone)]
pub struct FailureGroup {
    pub failures: Vec<TestResult>,
    /// The best suspect comes first.
    pub suspects: Vec<Suspect>,
    /// This is present once a search has proved it.
    pub cause: Option<Cause>,
    /// What the user should know of gaps in the evidence of these failures.
    pub notes: Vec<String>,
}

/// A method that may be behind a failure.
#[derive(Clone, Default)]
pub struct Suspect {
    pub site: MethodSite,
    pub score: f64,
    /// Why it is suspected, in words, with the most telling reason first.
    pub reasons: Vec<String>,
    /// The lines to look at first.
    pub lines: LineSet,
    /// The unchanged lines that the failing tests run now, and did not run on the good commit.
    pub gained: LineSet,
    /// The lines that they ran on the good commit, and do not run now.
    pub lost: LineSet,
    /// A failing test ran it, or it ran on import.
    pub was_run: bool,
    /// A failing test's exception was thrown here, or in a library that it called.
    pub is_end_of_trace: bool,
    /// What came of undoing its change, if that was tried.
    pub proof: Option<Proof>,
}

/// Groups the failures and ranks the suspects. `failing` holds the results that the case's failing
/// tests were built from, in the same order.
pub fn rank_failures(
    located: &LocatedCase,
    failing: &[TestResult],
    technique: Technique,
) -> RankedFailures {
    let case = &located.case;
    if case.failing.is_empty() {
        return RankedFailures::default();
    }
    let mut groups = Vec::new();
    for tests in group_failures(case) {
        let mut notes = Vec::new();
        if lacks_contrast(case, &tests) {
            notes.push(NO_CONTRAST_NOTE.into());
        }
        groups.push(FailureGroup {
            cause: None,
            notes,
            failures: tests.iter().map(|&test| failing[test].clone()).collect(),
            suspects: to_suspects(located, rank_group(case, &tests, technique)),
        });
    }

    let mut suspects = match technique {
        Technique::Default => {
            let of_all_groups = groups.iter().flat_map(|group| &group.suspects);
            of_all_groups.cloned().collect()
        }
        // The paper's techniques know nothing of groups.
        _ => to_suspects(located, rank_ungrouped(case, technique)),
    };
    sort_suspects(&mut suspects);
    RankedFailures { groups, suspects }
}

/// Whether these failing tests ran production code, and no passing test ran any of that.
fn lacks_contrast(case: &Case, tests: &[usize]) -> bool {
    let ran = tests.iter().flat_map(|&test| case.failing[test].ran.keys());
    let methods: Vec<_> = ran.filter(|&&it| !case.methods[it].is_test).collect();
    let has_passing_test = |method| case.passing.iter().any(|ran| ran.contains_key(method));
    !methods.is_empty() && !methods.into_iter().any(has_passing_test)
}

/// Puts the best suspect first, and keeps only the best entry of each method.
pub fn sort_suspects(suspects: &mut Vec<Suspect>) {
    suspects.sort_by(|first, second| second.score.total_cmp(&first.score));
    let mut seen = HashSet::new();
    suspects.retain(|suspect| seen.insert(suspect.site.id));
}

fn to_suspects(located: &LocatedCase, ranking: Vec<RankedMethod>) -> Vec<Suspect> {
    ranking
        .into_iter()
        .map(|ranked| Suspect::new(&located.sites[ranked.method], ranked))
        .collect()
}

impl FailureGroup {
    /// Once there is proof, it no longer matters how little coverage could tell.
    pub fn set_cause(&mut self, cause: Cause) {
        self.notes.retain(|note| note != NO_CONTRAST_NOTE);
        self.cause = Some(cause);
    }
}

impl Suspect {
    fn new(site: &MethodSite, ranked: RankedMethod) -> Self {
        let facts = ranked.facts;
        let mut suspect = Self {
            site: site.clone(),
            score: ranked.score,
            reasons: signals::reasons(&facts),
            was_run: facts.spectrum.ochiai > 0.0,
            is_end_of_trace: facts.trace_position.is_some_and(|it| it.depth == 1),
            lines: facts.most_telling_lines(),
            gained: facts.gained_unchanged_lines(),
            lost: facts.coverage_change.lost,
            proof: None,
        };
        if site.is_removed {
            // Its line numbers are those of the good commit, and mean nothing in today's file.
            suspect.lines = LineSet::default();
            suspect.lost = LineSet::default();
            suspect.reasons =
                vec!["was removed, and ran for the failing test on the good commit".into()];
        }
        suspect
    }

    /// The line to open in an editor.
    pub fn line_to_open(&self) -> u32 {
        self.lines.iter().next().unwrap_or(self.site.line)
    }

    /// Whether undoing its change has made a failing test pass.
    pub fn is_proven(&self) -> bool {
        self.proof.is_some_and(Proof::cures)
    }
}
