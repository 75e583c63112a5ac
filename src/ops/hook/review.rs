//! Reviews a push, within a time that does not hold it up.

use std::time::Duration;

use super::background::{self, TimeLimited};
use super::pushed_commits::{PushedCommits, first_ref_update};
use super::pushed_tests::tests_to_run_first;
use super::scoring;
use super::untested::{UntestedLines, untested_lines};
use crate::domain::{Advice, CommitId, CommitLabel, Result, RiskLevel, TestId};
use crate::ops::check::{self, BehaviourChange, RecordedTests};
use crate::ops::ci::{self, BuildPrediction};
use crate::ops::risk::{self, ScoredCommit};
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
    /// This is absent if the record could not be read in time.
    pub tests: Option<RecordedTests>,
    /// The push changes code in a language whose tests forewarn can run.
    pub is_testable: bool,
    pub crashes: Vec<BehaviourChange>,
    pub untested: Option<UntestedLines>,
    pub tests_to_run_first: Vec<TestId>,
    pub build: Option<BuildPrediction>,
    /// Tests are being generated for these commits, in the background.
    pub generating: Vec<CommitId>,
    /// The change that the push makes to its first ref.
    pub range: Option<ChangeRange>,
    /// Other refs get commits that the range lacks.
    pub has_other_tips: bool,
    /// What went wrong beside the gate, which holds all the same.
    pub warnings: Vec<String>,
}

/// `input` is what git writes to the hook. Only the scores decide `hook.gate`, so the other parts
/// run beside them, and are left out if they are slow or fail. Failing to score does not keep
/// `hook.tests` from running either. Naming the tests to run first takes longer than all the rest,
/// and is done only with `names_tests`.
pub fn review(
    workspace: &Workspace,
    remote: Option<&str>,
    input: &str,
    names_tests: bool,
) -> Result<PushReview> {
    let Some(push) = PushedCommits::find(&workspace.repository, remote, input)? else {
        return Ok(PushReview {
            range: first_ref_update(workspace, input)?,
            ..PushReview::default()
        });
    };
    let mut review = PushReview {
        commit_count: push.commits.len(),
        has_other_tips: push.revisions.tips.iter().any(|&tip| tip != push.tip()),
        ..PushReview::default()
    };
    let range = review.pushed_change(workspace, &push);
    let has_record = workspace.state_dir.join(Record::FILE).exists();

    let reading = range
        .clone()
        .map(|range| RecordReading::start(workspace, range, has_record));
    let naming = match &range {
        Some(range) if names_tests => Some(start_naming_tests(workspace, range.clone())),
        _ => None,
    };
    let scores = scoring::score(workspace, &push);
    if let Some(reading) = reading {
        review.tests = reading.tests.wait().and_then(Result::ok);
        review.untested = reading.untested.wait().and_then(Result::ok).flatten();
    }
    match naming.map(TimeLimited::wait) {
        Some(Some(tests)) => review.tests_to_run_first = tests.unwrap_or_default(),
        Some(None) => {
            let started = background::warm_test_order(workspace);
            review.unless_failed("the source was not read", started);
        }
        None => {}
    }
    review.range = range;
    let Some(mut scores) = review.unless_failed("the risk of this push was not checked", scores)
    else {
        return Ok(review);
    };
    keep_to_workable_advice(workspace, &mut scores.scored);
    review.is_testable = scores
        .scored
        .iter()
        .any(|commit| commit.changes_known_language);
    if let Some(range) = &review.range {
        let changes = check::recorded_changes(workspace, &scores.scored, range.new_tree);
        let changes = review.unless_failed("generated tests were not read", changes);
        review.crashes = changes.unwrap_or_default();
        review.crashes.retain(BehaviourChange::is_crash);
    }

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

/// The work of reading from the record what the tests did on the pushed code.
struct RecordReading {
    tests: TimeLimited<RecordedTests>,
    untested: TimeLimited<Option<UntestedLines>>,
}

impl RecordReading {
    fn start(workspace: &Workspace, range: ChangeRange, has_record: bool) -> Self {
        let same_range = range.clone();
        Self {
            tests: TimeLimited::start(workspace, EXTRAS_TIME, move |workspace, _| {
                RecordedTests::of(workspace, &same_range)
            }),
            untested: TimeLimited::start(workspace, EXTRAS_TIME, move |workspace, job| {
                if !has_record {
                    return Ok(None);
                }
                untested_lines(workspace, range, job)
            }),
        }
    }
}

/// Advice that cannot be seen in time to be workable is not given.
fn keep_to_workable_advice(workspace: &Workspace, scored: &mut Vec<ScoredCommit>) {
    let mut copy = scored.clone();
    let checking = TimeLimited::start(
        workspace,
        workspace.config.hook.wait.max(EXTRAS_TIME),
        move |workspace, job| {
            risk::withdraw_unworkable_advice(workspace, &mut copy, job)?;
            Ok(copy)
        },
    );
    if let Some(Ok(checked)) = checking.wait() {
        *scored = checked;
        return;
    }
    for commit in scored {
        commit.assessment.advice = Advice::Skip;
    }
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
    let mut commits = risk::awaiting_tests_among(scored);
    commits.truncate(GENERATED_PER_PUSH);
    if !commits.is_empty() {
        background::generate_tests(workspace, &commits)?;
    }
    Ok(commits)
}
