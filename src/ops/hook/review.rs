//! Reviews a push, within a time that does not hold it up.

use std::time::Duration;

use super::background::{self, TimeLimited};
use super::pushed_commits::PushedCommits;
use super::pushed_tests::tests_to_run_first;
use super::scoring;
use super::untested::{UntestedLines, untested_lines};
use crate::domain::{Advice, CommitId, CommitLabel, Result, RiskLevel, TestId};
use crate::ops::ci::{self, BuildPrediction};
use crate::ops::risk::ScoredCommit;
use crate::store::Record;
use crate::workspace::{ChangeRange, Workspace};

/// The time for each thing that the hook says beside the risk.
const EXTRAS_TIME: Duration = Duration::from_millis(400);
/// At most this many commits of one push get generated tests.
const GENERATED_PER_PUSH: usize = 5;

/// All that the hook has to say about a push. The default is that of a push with no new commit.
#[derive(Default)]
pub struct PushReview {
    /// How many commits, merges aside, the remote is about to get.
    pub commit_count: usize,
    /// Their scores, newest first. Provisional scores cover only the newest few.
    pub scored: Vec<ScoredCommit>,
    pub is_provisional: bool,
    /// The level of `hook.gate`, if a commit reaches it.
    pub stopped_by: Option<RiskLevel>,
    pub untested: Option<UntestedLines>,
    pub tests_to_run_first: Vec<TestId>,
    pub build: Option<BuildPrediction>,
    /// Tests are being generated for these commits, in the background.
    pub generating: Vec<CommitId>,
    /// The change that the push makes.
    pub range: Option<ChangeRange>,
    /// What went wrong beside the gate, which holds all the same.
    pub warnings: Vec<String>,
}

/// `input` is what git writes to the hook. Only the scores decide `hook.gate`, so the other parts
/// run beside them, and are left out if they are slow or fail. Failing to score does not keep
/// `hook.tests` from running either.
pub fn review(workspace: &Workspace, remote: Option<&str>, input: &str) -> Result<PushReview> {
    let Some(push) = PushedCommits::find(&workspace.repository, remote, input)? else {
        return Ok(PushReview::default());
    };
    let mut review = PushReview {
        commit_count: push.commits.len(),
        ..PushReview::default()
    };
    let range = review.pushed_change(workspace, &push);
    let has_record = workspace.state_dir.join(Record::FILE).exists();

    let extras = range.as_ref().map(|range| {
        let untested = start_finding_untested_lines(workspace, range.clone(), has_record);
        (untested, start_naming_tests(workspace, range.clone()))
    });
    let scores = scoring::score(workspace, &push);
    if let Some((untested, first_tests)) = extras {
        review.untested = untested.wait().and_then(Result::ok).flatten();
        match first_tests.wait() {
            Some(tests) => review.tests_to_run_first = tests.unwrap_or_default(),
            None => {
                let started = background::warm_test_order(workspace);
                review.unless_failed("the source was not read", started);
            }
        }
    }
    review.range = range;
    let Some(scores) = review.unless_failed("the risk of this push was not checked", scores) else {
        return Ok(review);
    };

    review.is_provisional = scores.is_provisional;
    if !scores.is_provisional {
        review.stopped_by = reached_gate(workspace, &scores.scored);
        // The prediction reads the scores, so it comes after them.
        if has_record {
            review.build = predict_build(workspace, &push);
        }
    }
    if workspace.config.hook.generate {
        let started = start_generating(workspace, &scores.scored);
        let generating = review.unless_failed("no tests are generated", started);
        review.generating = generating.unwrap_or_default();
    }
    review.scored = scores.scored;
    Ok(review)
}

impl PushReview {
    /// Gives the value, or else keeps a warning that starts with the `consequence` of the error.
    fn unless_failed<T>(&mut self, consequence: &str, outcome: Result<T>) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(error) => {
                let warning = format!("{consequence}: {}", error.one_line());
                self.warnings.push(warning);
                None
            }
        }
    }

    /// The tests of `hook.tests` need a change, so a `diff.base` that fails is done without.
    fn pushed_change(
        &mut self,
        workspace: &Workspace,
        push: &PushedCommits,
    ) -> Option<ChangeRange> {
        if workspace.config.diff.base.is_some()
            && let Some(range) = self.unless_failed("diff.base is ignored", push.range(workspace))
        {
            return Some(range);
        }
        let mut without_base = workspace.clone();
        without_base.config.diff.base = None;
        self.unless_failed("the pushed change is unknown", push.range(&without_base))
    }
}

fn start_finding_untested_lines(
    workspace: &Workspace,
    range: ChangeRange,
    has_record: bool,
) -> TimeLimited<Option<UntestedLines>> {
    TimeLimited::start(workspace, EXTRAS_TIME, move |workspace, job| {
        if !has_record {
            return Ok(None);
        }
        untested_lines(workspace, range, job)
    })
}

fn start_naming_tests(workspace: &Workspace, range: ChangeRange) -> TimeLimited<Vec<TestId>> {
    TimeLimited::start(workspace, EXTRAS_TIME, move |workspace, job| {
        let hook_runs_the_tests = !workspace.config.hook.tests.is_zero();
        if hook_runs_the_tests {
            return Ok(Vec::new());
        }
        tests_to_run_first(workspace, &range, job)
    })
}

fn predict_build(workspace: &Workspace, push: &PushedCommits) -> Option<BuildPrediction> {
    let tip = push.tip();
    let branch = push.branch.clone();
    let prediction = TimeLimited::start(
        workspace,
        workspace.config.hook.wait,
        move |workspace, job| ci::predict_push(workspace, tip, None, branch.as_deref(), job),
    );
    prediction.wait()?.ok()?
}

/// A commit that someone has labelled clean passes the gate, whatever its score.
fn reached_gate(workspace: &Workspace, scored: &[ScoredCommit]) -> Option<RiskLevel> {
    let gate = workspace.config.hook.gate.level()?;
    let is_reached = scored
        .iter()
        .any(|commit| commit.assessment.level >= gate && commit.label != Some(CommitLabel::Clean));
    if is_reached { Some(gate) } else { None }
}

/// Follows the advice to generate tests, riskiest commit first, and gives the commits.
fn start_generating(workspace: &Workspace, scored: &[ScoredCommit]) -> Result<Vec<CommitId>> {
    let mut advised: Vec<_> = scored
        .iter()
        .filter(|commit| awaits_generated_tests(commit))
        .collect();
    advised.sort_by(|first, second| {
        second
            .assessment
            .probability
            .total_cmp(&first.assessment.probability)
    });
    let commits: Vec<_> = advised
        .iter()
        .filter_map(|commit| commit.id)
        .take(GENERATED_PER_PUSH)
        .collect();
    if !commits.is_empty() {
        background::generate_tests(workspace, &commits)?;
    }
    Ok(commits)
}

/// Whether generating tests is advised for the commit, and has not been done.
pub fn awaits_generated_tests(commit: &ScoredCommit) -> bool {
    commit.assessment.advice == Advice::GenerateTests && commit.generation_verdict.is_none()
}
