//! `culprit`: finds the commits that made tests fail, and labels them defective.

mod line_search;
mod probes;
mod report;

use std::cmp::Reverse;

use line_search::CulpritSearch;
use probes::{Prober, TestSource};
pub use report::{Culprit, CulpritReport};

use crate::domain::{CommitId, CommitLabel, Error, Job, Result, TestId};
use crate::git::Revisions;
use crate::triage::search::{ProbeOutcome, Strategy};
use crate::workspace::{TestedCode, Workspace, labels};

/// Says where to look for culprits, and of which failures.
#[derive(Clone)]
pub struct CulpritRequest {
    /// This has the form `GOOD..BAD`.
    pub range: String,
    /// With none, every test that fails at the end of the range is taken.
    pub tests: Vec<TestId>,
    pub strategy: Strategy,
    /// These are passed on to the test runner.
    pub runner_arguments: Vec<String>,
}

/// Checks both ends of the range, searches between them, and labels the commits that it is sure of.
pub fn find(workspace: &Workspace, request: &CulpritRequest, job: &Job) -> Result<CulpritReport> {
    let revisions = workspace.repository.revisions(&request.range)?;
    let RangeEnds { good, bad } = range_ends(workspace, &revisions, &request.range)?;
    let bad_code = TestedCode::of_commit(workspace, bad)?;
    let mut prober = Prober::open(workspace, bad_code, &request.runner_arguments, job)?;
    let bad_end = prober.examine_bad_end(bad_code, &request.tests)?;
    let newest_tests = TestSource::Tree(bad_end.test_tree);
    let good_end = GoodEnd::examine(&mut prober, good, bad_end.failing, newest_tests)?;

    let mut notes = bad_end.notes;
    for test in &good_end.never_passed {
        notes.push(format!(
            "{test} does not pass at {} either; try an older good commit",
            good.short()
        ));
    }

    let mut search = CulpritSearch::new(workspace, prober, request.strategy, bad_end.observations);
    search.search_line(good, bad, &good_end.regressed, newest_tests)?;
    search.search_line(good, bad, &good_end.rewritten, TestSource::EachCommit)?;
    let mut report = search.into_report(notes);

    let newest_first = workspace.repository.list_commits(&revisions, None)?;
    report
        .culprits
        .sort_by_key(|culprit| Reverse(newest_first.iter().position(|&id| id == culprit.commit)));
    label_defective(workspace, &mut report, &newest_first)?;
    Ok(report)
}

/// The commits between which the culprits lie.
struct RangeEnds {
    good: CommitId,
    bad: CommitId,
}

fn range_ends(workspace: &Workspace, revisions: &Revisions, range: &str) -> Result<RangeEnds> {
    if revisions.hidden.len() != 1 || revisions.tips.len() != 1 {
        let error = Error::input(format!("`{range}` is not a range GOOD..BAD"));
        return Err(error.hint("try one such as main..HEAD"));
    }
    let good = revisions.hidden[0];
    let bad = revisions.tips[0];
    if workspace.repository.first_parents(good, bad)?.is_empty() {
        let error = Error::input(format!("`{range}` has no commits"));
        return Err(error.hint("the good commit comes first"));
    }
    Ok(RangeEnds { good, bad })
}

/// The tests that fail at the bad end, sorted by what they do at the good end.
#[derive(Default)]
struct GoodEnd {
    /// These pass there in their newest form, so the code that they test broke them.
    regressed: Vec<TestId>,
    /// These pass there only as they were then. An edit to the test broke it, or it needs newer
    /// code.
    rewritten: Vec<TestId>,
    never_passed: Vec<TestId>,
}

impl GoodEnd {
    fn examine(
        prober: &mut Prober,
        good: CommitId,
        failing: Vec<TestId>,
        newest_tests: TestSource,
    ) -> Result<Self> {
        let mut good_end = Self::default();
        let mut undecided = Vec::new();
        let in_newest_form = prober.probe(good, &failing, newest_tests)?;
        for (test, outcome) in failing.into_iter().zip(in_newest_form) {
            match outcome {
                ProbeOutcome::Passes => good_end.regressed.push(test),
                ProbeOutcome::Fails | ProbeOutcome::Unknown => undecided.push(test),
            }
        }

        let as_they_were = prober.probe(good, &undecided, TestSource::EachCommit)?;
        for (test, outcome) in undecided.into_iter().zip(&as_they_were) {
            match outcome {
                ProbeOutcome::Passes => good_end.rewritten.push(test),
                ProbeOutcome::Fails | ProbeOutcome::Unknown => good_end.never_passed.push(test),
            }
        }

        let none_passes = good_end.regressed.is_empty() && good_end.rewritten.is_empty();
        if none_passes && as_they_were.contains(&ProbeOutcome::Unknown) {
            let message = format!("the good commit {} does not build", good.short());
            return Err(prober.runner.pointing_to_log(Error::environment(message)));
        }
        Ok(good_end)
    }
}

/// Labels the culprits that lie in the range, unless an unbuilt commit could be at fault instead.
/// Only a person labels a commit clean, and that label stands, also after a rebase.
fn label_defective(
    workspace: &Workspace,
    report: &mut CulpritReport,
    commits_in_range: &[CommitId],
) -> Result<()> {
    let feedback = labels::CommitFeedback::load(workspace)?;
    for culprit in &mut report.culprits {
        if !culprit.unbuilt.is_empty() || !commits_in_range.contains(&culprit.commit) {
            continue;
        }
        let patch = labels::patch_id(workspace, culprit.commit)?;
        let latest = feedback.labels.latest(culprit.commit, patch);
        match latest.and_then(|label| label.value) {
            Some(CommitLabel::Clean) => {
                let commit = culprit.commit.short();
                report.notes.push(format!(
                    "{commit} keeps its label `clean`; `forewarn label {commit} defective` changes it"
                ));
            }
            Some(CommitLabel::Defective) => culprit.labelled = true,
            None => {
                labels::record(workspace, culprit.commit, Some(CommitLabel::Defective))?;
                culprit.labelled = true;
            }
        }
    }
    Ok(())
}
