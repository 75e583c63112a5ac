//! Takes the steps of a check in turn. The tests come first in the budget, since their word is the
//! surest, and generating tests gets what is left.

use std::time::Instant;

use super::behaviour::{self, BehaviourChange};
use super::lasting::DifferenceTester;
use super::report::{CheckReport, CheckRequest, UntestedFile};
use super::testing::ChangeTester;
use crate::domain::text::pluralize;
use crate::domain::{CommitId, Error, ErrorKind, GenerationVerdict, Job, Outcome, Result};
use crate::git::{Revisions, Uncommitted};
use crate::ops::changes::{Changes, CoverageReports};
use crate::ops::risk::{self, ScoredCommit};
use crate::ops::triage;
use crate::workspace::known_failures::BaseFailures;
use crate::workspace::{ChangeRange, TestedCode, Workspace, labels};

const SUSPECTS_KEPT: usize = 3;
/// A suspect far behind the first would only distract. `triage` lists those too.
const LEAST_SHARE_OF_BEST_SCORE: f64 = 0.8;
/// The rest of the budget is kept for trying the failures on the base.
const TESTS_SHARE: f64 = 0.85;

/// `range` is written as for `diff`.
pub fn run(
    workspace: &Workspace,
    range: Option<&str>,
    request: &CheckRequest,
    job: &Job,
) -> Result<CheckReport> {
    let change = ChangeRange::resolve(workspace, range)?;
    if change.lacks_base(workspace, range)? {
        let problem = "this shallow clone lacks the commit that the change starts from";
        return Err(Error::input(problem)
            .hint("fetch it with `git fetch --unshallow`, and the base branch too"));
    }
    run_on(workspace, &change, request, job)
}

pub fn run_on(
    workspace: &Workspace,
    range: &ChangeRange,
    request: &CheckRequest,
    job: &Job,
) -> Result<CheckReport> {
    let started = Instant::now();
    let code = tested_code(workspace, range)?;
    let mut check = Check {
        workspace,
        range: ChangeRange {
            new_tree: code.tree,
            objects: workspace.objects(),
            ..range.clone()
        },
        code,
        request,
        deadline: started + request.budget,
        job,
        has_unrun_tests: false,
        report: CheckReport {
            range_title: range.title(),
            ..CheckReport::default()
        },
    };
    check.test(started + request.budget.mul_f64(TESTS_SHARE))?;
    check.try_step("suspects", Check::rank_suspects)?;
    check.try_step("coverage", Check::find_untested_lines)?;
    check.try_step("dependency cycles", Check::find_new_cycles)?;
    check.try_step("risk", Check::score_commits)?;
    check.try_step("changes of behaviour", Check::look_for_changed_behaviour)?;
    Ok(check.report)
}

fn tested_code(workspace: &Workspace, range: &ChangeRange) -> Result<TestedCode> {
    match range.tip {
        Some(tip) => TestedCode::of_commit(workspace, tip),
        None => TestedCode::resolve(workspace, None),
    }
}

/// A check under way.
struct Check<'a> {
    workspace: &'a Workspace,
    range: ChangeRange,
    code: TestedCode,
    request: &'a CheckRequest,
    deadline: Instant,
    job: &'a Job,
    /// Some affected tests had no time to run.
    has_unrun_tests: bool,
    report: CheckReport,
}

impl Check<'_> {
    /// A step that fails is listed as not checked, and the verdict of the tests stands.
    fn try_step(&mut self, subject: &str, step: fn(&mut Self) -> Result<()>) -> Result<()> {
        if let Err(error) = step(self) {
            self.job.check_cancelled()?;
            let text = format!("{subject}: {}", error.one_line());
            self.report.not_checked.push(text);
        }
        Ok(())
    }

    fn tester(&self) -> ChangeTester<'_> {
        ChangeTester {
            workspace: self.workspace,
            range: &self.range,
            code: self.code,
            arguments: &self.request.runner_arguments,
            job: self.job,
        }
    }

    fn test(&mut self, deadline: Instant) -> Result<()> {
        if self.range.old_tree == self.range.new_tree {
            let text = "any change, since the range is empty; name one, such as `HEAD~1`";
            self.report.not_checked.push(text.into());
        }
        if let Some(why_none) = self.tester().why_no_runner()? {
            self.report.not_checked.push(format!("tests: {why_none}"));
            return Ok(());
        }
        let tested = match self.tester().run_affected_tests(deadline) {
            Ok(tested) => tested,
            Err(error) if error.kind == ErrorKind::Environment => {
                self.report.broken = Some(error);
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        self.has_unrun_tests = tested.is_unfinished;
        self.report.broken = tested.broken;
        self.report.not_checked.extend(tested.not_checked);
        if !tested.observations.results.is_empty() {
            let scope = if tested.left_tests_out {
                " of the affected tests"
            } else {
                ""
            };
            self.report.tally = Some(tested.observations.tally() + scope);
        }
        let results = tested.observations.results.into_iter();
        self.report.new_failures = results.filter(|result| result.is_failure()).collect();
        self.try_step(
            "whether the base has these failures",
            Self::set_known_failures_aside,
        )
    }

    fn set_known_failures_aside(&mut self) -> Result<()> {
        let failures = &self.report.new_failures;
        let results_on_base = self.tester().try_on_base(failures, self.deadline)?;
        let first_skipped = results_on_base
            .iter()
            .find(|result| result.outcome == Outcome::Skip);
        if let Some(first) = first_skipped {
            self.report.not_checked.push(format!(
                "whether the base fails {} too, since it was skipped there; if it needs files that \
                 git ignores, list them under test.carry",
                first.id
            ));
        }
        let on_base = BaseFailures::among(results_on_base);
        let failures = std::mem::take(&mut self.report.new_failures);
        for failure in failures {
            if on_base.includes(&failure) {
                self.report.known_failures.push(failure);
            } else {
                self.report.new_failures.push(failure);
            }
        }
        Ok(())
    }

    fn rank_suspects(&mut self) -> Result<()> {
        if self.report.new_failures.is_empty() {
            return Ok(());
        }
        let failures = self.report.new_failures.clone();
        let base = self.tester().base_code();
        let findings = triage::of_failures(self.workspace, failures, self.code, base, self.job)?;
        let best_score = findings.suspects.first().map_or(0.0, |best| best.score);
        let suspects = findings.suspects.into_iter().take(SUSPECTS_KEPT);
        self.report.suspects = suspects
            .filter(|suspect| suspect.score >= best_score * LEAST_SHARE_OF_BEST_SCORE)
            .collect();
        Ok(())
    }

    fn find_untested_lines(&mut self) -> Result<()> {
        if self.request.fail_under.is_some() {
            // This stands if the step fails.
            self.report.coverage_shortfall = Some("the coverage is not known".into());
        }
        let changes = Changes::of_lines(self.range.clone(), self.job)?
            .with_methods(self.job)?
            .with_coverage(self.workspace, &CoverageReports::default(), self.job)?;
        if let Some(required_percent) = self.request.fail_under {
            self.report.coverage_shortfall = changes.shortfall(required_percent);
        }
        let has_uncovered_lines = changes
            .files
            .iter()
            .any(|file| !file.delta.uncovered.is_empty());
        if self.has_unrun_tests && (has_uncovered_lines || changes.stale_reason.is_some()) {
            let text = "which changed lines are untested, until the affected tests have run";
            self.report.not_checked.push(text.into());
            return Ok(());
        }
        for file in &changes.files {
            if !file.delta.uncovered.is_empty() {
                self.report.untested.push(UntestedFile {
                    path: file.diff.path.clone(),
                    lines: file.delta.uncovered.clone(),
                });
            }
        }
        if changes.totals().executable > 0 {
            self.report.coverage = Some(changes.summary());
        }
        let unmeasured = changes.unmeasured_paths();
        if let Some(first) = unmeasured.first() {
            let files = pluralize(unmeasured.len(), "changed file");
            let text = format!("the coverage of {files}, starting with {first}");
            self.report.not_checked.push(text);
        }
        Ok(())
    }

    fn find_new_cycles(&mut self) -> Result<()> {
        let changes = Changes::of_lines(self.range.clone(), self.job)?;
        let changes = changes.with_cycles(self.workspace, usize::MAX, self.job)?;
        self.report.new_cycles = changes.new_cycles.unwrap_or_default();
        Ok(())
    }

    fn score_commits(&mut self) -> Result<()> {
        self.report.commits = scored_commits(self.workspace, &self.range, self.job)?;
        Ok(())
    }

    fn look_for_changed_behaviour(&mut self) -> Result<()> {
        let awaiting = risk::awaiting_tests_among(&self.report.commits);
        let unlabelled = self.report.commits.iter().filter(|it| it.label.is_none());
        let unlabelled: Vec<_> = unlabelled.filter_map(|commit| commit.id).collect();
        if self.report.new_failures.is_empty() && self.report.broken.is_none() {
            let arguments = &self.request.runner_arguments;
            let gaps = behaviour::generate_within(
                self.workspace,
                &awaiting,
                arguments,
                self.deadline,
                self.job,
            )?;
            self.report.not_checked.extend(gaps);
        } else if !awaiting.is_empty() {
            let commits = pluralize(awaiting.len(), "risky commit");
            let text = format!("generated tests for {commits}, until the project's own pass");
            self.report.not_checked.push(text);
        }
        if !awaiting.is_empty() {
            // The scores now also say what the generated tests found.
            self.score_commits()?;
        }
        self.list_unsearched_changes()?;
        let commits = &self.report.commits;
        self.report.behaviour_changes =
            behaviour::recorded_changes(self.workspace, commits, self.code.tree)?;
        if self.report.broken.is_none() {
            self.keep_lasting_changes(&unlabelled)?;
        }
        Ok(())
    }

    /// `unlabelled` are the commits that had no label before this check generated tests.
    fn keep_lasting_changes(&mut self, unlabelled: &[CommitId]) -> Result<()> {
        let base = self.tester().base_code();
        let tester = DifferenceTester {
            workspace: self.workspace,
            code: self.code,
            runner_arguments: &self.request.runner_arguments,
            job: self.job,
        };
        let changes = &mut self.report.behaviour_changes;
        let restored = match base {
            Some(base) => tester.drop_restored(changes, base)?,
            None => Vec::new(),
        };
        let crashes_in = |changes: &[BehaviourChange], commit| {
            let mut crashes = changes.iter().filter(|change| change.is_crash());
            crashes.any(|change| change.commit == commit)
        };
        for &commit in unlabelled {
            // Generating labelled this commit defective for a crash that the base has too.
            if crashes_in(&restored, commit) && !crashes_in(changes, commit) {
                labels::record(self.workspace, commit, None)?;
            }
        }
        tester.drop_mended(changes)?;
        if !restored.is_empty() {
            self.score_commits()?;
        }
        Ok(())
    }

    fn list_unsearched_changes(&mut self) -> Result<()> {
        for commit in &self.report.commits {
            if commit.generation_verdict == Some(GenerationVerdict::Inconclusive) {
                let id = commit.id.map(|id| id.short()).unwrap_or_default();
                let text = format!("the behaviour of {id}: no generated test ran its change");
                self.report.not_checked.push(text);
            }
        }
        if self.code.has_uncommitted_work
            && let Some(work) =
                risk::of_uncommitted(self.workspace, Uncommitted::WorkTree, self.job)?
            && work.assessment.advises_tests()
        {
            let text =
                "the behaviour of risky uncommitted work; try `forewarn generate --worktree`";
            self.report.not_checked.push(text.into());
        }
        Ok(())
    }
}

/// The commits of the range, newest first.
pub(super) fn scored_commits(
    workspace: &Workspace,
    range: &ChangeRange,
    job: &Job,
) -> Result<Vec<ScoredCommit>> {
    let revisions = Revisions {
        tips: Vec::from_iter(range.tip.or(workspace.repository.head)),
        hidden: Vec::from_iter(range.base),
    };
    if revisions.tips.is_empty() {
        return Ok(Vec::new());
    }
    let commits = workspace.repository.list_commits(&revisions, None)?;
    if commits.is_empty() {
        return Ok(Vec::new());
    }
    let mut scored = risk::of_commits(workspace, &revisions, &commits, job)?;
    risk::withdraw_unworkable_advice(workspace, &mut scored, job)?;
    Ok(scored)
}
