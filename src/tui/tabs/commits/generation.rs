//! Generates tests for one commit in the background.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};

use super::finding_actions;
use super::generated_tests::GeneratedTests;
use crate::domain::{CommitId, Job, Progress, Result};
use crate::ops::Workspace;
use crate::ops::generate::GenerationReport;
use crate::ops::view::commits::LogEntry;
use crate::ops::view::generation::{generate_anew, recall_or_generate};
use crate::tui::actions::{self, Action, KeyHint};
use crate::tui::cleanup;
use crate::tui::shared::SharedState;
use crate::tui::task::Task;
use crate::tui::widgets::pane::{draw_pane, draw_placeholder};

const FIRST_SEED: u32 = 1;
/// Each round of an attempt takes a seed of its own, and the next attempt starts past them all.
const SEEDS_PER_ATTEMPT: u32 = 10;

/// A way of getting a commit's tests, given a seed.
type GetTests = fn(&Workspace, CommitId, u32, &Job) -> Result<GenerationReport>;

/// The generated tests of one commit, or the wait for them.
pub struct GenerationView {
    pub commit: CommitId,
    /// The work goes on while the list of commits is shown instead.
    pub is_shown: bool,
    title: String,
    seed: u32,
    generating: Task<GeneratedTests>,
    /// What the generator last announced, which stays in sight while it runs.
    announcement: String,
    outcome: Option<Result<GeneratedTests>>,
}

impl GenerationView {
    /// Shows the tests that are on record for the commit, or else generates some.
    pub fn open(entry: &LogEntry, shared: &SharedState) -> Self {
        let mut view = Self {
            commit: entry.id,
            is_shown: true,
            title: format!("Generated tests · {} {}", entry.id.short(), entry.subject),
            seed: FIRST_SEED,
            generating: Task::default(),
            announcement: String::new(),
            outcome: None,
        };
        view.start(recall_or_generate, shared);
        view
    }

    fn start(&mut self, get_tests: GetTests, shared: &SharedState) {
        let workspace = shared.workspace.clone();
        let commit = self.commit;
        let seed = self.seed;
        self.outcome = None;
        self.generating.replace(move |job| {
            let _guard = cleanup::delay_exit();
            let report = get_tests(&workspace, commit, seed, job)?;
            Ok(GeneratedTests::of(report))
        });
    }

    pub fn is_running(&self) -> bool {
        self.generating.is_running()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.generating.progress()
    }

    pub fn cancel(&mut self) {
        self.generating.cancel();
    }

    /// Takes in what the generator has reported, and says whether the picture has changed.
    pub fn poll(&mut self, shared: &mut SharedState) -> bool {
        let was_running = self.is_running();
        let mut has_changed = false;
        if let Some(announcement) = self.generating.take_announcement() {
            self.announcement = announcement;
            has_changed = true;
        }
        if let Some(outcome) = self.generating.take_result() {
            if !self.is_shown {
                self.report_in_footer(&outcome, shared);
            }
            self.outcome = Some(outcome);
            has_changed = true;
        }
        has_changed || was_running != self.is_running()
    }

    fn report_in_footer(&self, outcome: &Result<GeneratedTests>, shared: &mut SharedState) {
        match outcome {
            Ok(tests) => {
                let summary = tests.report.generated.summary();
                shared.show_notice(format!("{} {summary}", self.commit.short()));
            }
            Err(error) => shared.show_error(error),
        }
    }

    pub fn key_hints(&self) -> Vec<KeyHint> {
        let mut hints = Vec::new();
        if let Some(Ok(tests)) = &self.outcome {
            hints.extend(finding_actions::key_hints(tests));
            hints.push(actions::RERUN.hint("generate again"));
        } else if self.is_running() {
            hints.push(actions::CANCEL.hint("stop"));
        } else {
            hints.push(actions::RERUN.hint("generate"));
        }
        hints.push(actions::BACK.hint("back"));
        hints
    }

    pub fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        if action == actions::BACK {
            self.is_shown = false;
        } else if action == actions::RERUN && !self.is_running() {
            self.seed += SEEDS_PER_ATTEMPT;
            self.start(generate_anew, shared);
        } else if let Some(Ok(tests)) = &mut self.outcome {
            finding_actions::handle(action, tests, shared);
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        let theme = &shared.theme;
        if let Some(Ok(tests)) = &mut self.outcome {
            tests.draw(frame, area, &self.title, theme);
            return;
        }
        let inside = draw_pane(frame, area, &self.title, "", theme).inner(Margin::new(2, 0));
        draw_placeholder(frame, inside, &self.why_no_tests(shared), theme);
    }

    fn why_no_tests(&self, shared: &SharedState) -> String {
        if let Some(Err(error)) = &self.outcome {
            error.one_line()
        } else if self.is_running() {
            format!("Generating tests… {}", self.announcement)
        } else {
            let key = shared.keymap.key_name(actions::RERUN);
            format!("Stopped. {key} starts again.")
        }
    }
}
