//! The background work of the Failures tab: reading the record, and running tests to learn more.

use std::time::Duration;

use super::selection::Selection;
use crate::domain::{Job, Progress, Result};
use crate::ops::Workspace;
use crate::ops::culprit::{self, CulpritReport};
use crate::ops::triage::{self, ConfirmRequest, Findings};
use crate::ops::view::failures::{self, GeneratedFailure, Ranking};
use crate::ops::view::repository;
use crate::tui::cleanup;
use crate::tui::shared::SharedState;
use crate::tui::task::Task;

const CONFIRM_BUDGET: Duration = Duration::from_secs(600);

/// What a piece of the tab's background work has found.
pub enum TriageResult {
    Ranked(Ranking),
    RankedGenerated(Ranking, GeneratedFailure),
    /// These are the same findings as before, after a suspect's change was undone and tested.
    Confirmed(Findings),
    /// These are the same findings too, after the search for causes that starts by itself.
    Explained(Findings),
    Culprits(CulpritReport),
}

/// The tab's kinds of work. Running tests for the user takes precedence over the other two.
#[derive(Default)]
pub struct TriageWork {
    reading_record: Task<TriageResult>,
    running_tests: Task<TriageResult>,
    seeking_causes: Task<TriageResult>,
}

impl TriageWork {
    pub fn is_reading_record(&self) -> bool {
        self.reading_record.is_running()
    }

    pub fn is_running_tests(&self) -> bool {
        self.running_tests.is_running()
    }

    pub fn is_seeking_causes(&self) -> bool {
        self.seeking_causes.is_running()
    }

    /// Starts the search that follows a ranking.
    pub fn seek_causes(&mut self, mut findings: Findings, shared: &SharedState) {
        let workspace = shared.workspace.clone();
        self.seeking_causes.replace(move |job| {
            let _guard = cleanup::delay_exit();
            let request = ConfirmRequest {
                budget: CONFIRM_BUDGET,
                only_site: None,
            };
            triage::confirm(&workspace, &mut findings, request, job)?;
            Ok(TriageResult::Explained(findings))
        });
    }

    pub fn stop_reading_record(&mut self) {
        self.reading_record.cancel();
    }

    pub fn stop_seeking_causes(&mut self) {
        self.seeking_causes.cancel();
    }

    pub fn progress(&self) -> Option<Progress> {
        self.running_tests.progress()
    }

    pub fn stop_tests(&mut self) {
        self.running_tests.cancel();
        self.seeking_causes.cancel();
    }

    pub fn take_announcement(&self) -> Option<String> {
        self.running_tests.take_announcement()
    }

    pub fn take_results(&mut self) -> Vec<Result<TriageResult>> {
        let mut results = self.reading_record.take_results();
        results.extend(self.running_tests.take_results());
        results.extend(self.seeking_causes.take_results());
        results
    }

    /// Ranks the suspects from the record, if that holds a newer run than `ranked_run`.
    pub fn read_record(&mut self, ranked_run: Option<i64>, shared: &SharedState) {
        if self.is_running_tests() {
            return;
        }
        let workspace = shared.workspace.clone();
        self.reading_record.cancel();
        self.reading_record.queue_streaming(move |job, emit| {
            if let Some(ranking) = failures::rank_if_outdated(&workspace, ranked_run, job)? {
                emit(TriageResult::Ranked(ranking));
            }
            Ok(())
        });
    }

    pub fn triage(&mut self, shared: &mut SharedState) {
        self.run_tests(shared, |workspace, job| {
            failures::rank_by_running(workspace, job).map(TriageResult::Ranked)
        });
    }

    pub fn triage_generated(&mut self, failure: GeneratedFailure, shared: &mut SharedState) {
        self.run_tests(shared, move |workspace, job| {
            let ranking = failures::rank_generated(workspace, &failure, job)?;
            Ok(TriageResult::RankedGenerated(ranking, failure))
        });
    }

    pub fn confirm_suspect(&mut self, selection: &Selection, shared: &mut SharedState) {
        let Some(findings) = selection.findings() else {
            return;
        };
        let Some(suspect) = selection.suspect() else {
            return;
        };
        if !suspect.site.has_change {
            shared.show_notice(format!("{} has no change to undo", suspect.site.name));
            return;
        }
        let request = ConfirmRequest {
            budget: CONFIRM_BUDGET,
            only_site: Some(suspect.site.id),
        };
        let mut findings = findings.clone();
        findings.notes.clear();
        self.run_tests(shared, move |workspace, job| {
            triage::confirm(workspace, &mut findings, request, job)?;
            Ok(TriageResult::Confirmed(findings))
        });
    }

    /// Searches the commits since the good one for the one that broke the selected group.
    pub fn find_culprit(&mut self, selection: &Selection, shared: &mut SharedState) {
        let Some(findings) = selection.findings() else {
            return;
        };
        let Some(group) = selection.group() else {
            return;
        };
        let Some(good) = findings.good_commit else {
            shared.show_notice("No good commit is known; try `forewarn culprit GOOD..HEAD`");
            return;
        };
        if repository::head(&shared.workspace) == Some(good) {
            shared.show_notice("HEAD is the good commit, so the cause is not committed yet");
            return;
        }
        let request = culprit::CulpritRequest {
            range: format!("{good}..HEAD"),
            tests: group.failures.iter().map(|test| test.id.clone()).collect(),
            strategy: Default::default(),
            runner_arguments: findings.runner_arguments.clone(),
        };
        self.run_tests(shared, move |workspace, job| {
            culprit::find(workspace, &request, job).map(TriageResult::Culprits)
        });
    }

    /// Starts work that runs tests, unless this tab or another is already running some.
    fn run_tests(
        &mut self,
        shared: &mut SharedState,
        work: impl FnOnce(&Workspace, &Job) -> Result<TriageResult> + Send + 'static,
    ) {
        if self.is_running_tests() || shared.test_run.is_running() {
            shared.show_that_tests_are_running();
            return;
        }
        let workspace = shared.workspace.clone();
        self.reading_record.cancel();
        self.seeking_causes.cancel();
        self.running_tests.queue(move |job| {
            let _guard = cleanup::delay_exit();
            work(&workspace, job)
        });
    }
}
