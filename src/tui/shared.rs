//! The state that all tabs share, through which they also make their requests of the app.

use ratatui::style::Style;
use ratatui::text::Line;

use super::actions::{self, Action};
use super::keymap::Keymap;
use super::test_run::{TestRun, TestRunSummary};
use super::theme::Theme;
use crate::domain::text::printable;
use crate::domain::{Error, Result};
use crate::ops::Workspace;
use crate::ops::test::TestRequest;
use crate::ops::view::editor::EditTarget;
use crate::ops::view::failures::GeneratedFailure;

/// What every tab is handed when it acts or draws.
pub struct SharedState {
    pub workspace: Workspace,
    pub theme: Theme,
    pub keymap: Keymap,
    /// There is one test run at a time, whichever tab started it.
    pub test_run: TestRun,
    /// A message that the footer shows until the next key.
    pub notice: Option<Line<'static>>,
    /// A line at which the editor is to be opened before the next frame.
    pub edit_request: Option<EditTarget>,
    /// The title of a tab that is to be shown once the current key has been handled.
    pub tab_request: Option<&'static str>,
    /// A generated test whose suspects the Failures tab is to rank.
    pub triage_request: Option<GeneratedFailure>,
}

impl SharedState {
    pub fn new(workspace: Workspace, actions: &[Action]) -> Result<Self> {
        let theme = Theme::load(&workspace.config.tui)?;
        let keymap = Keymap::new(actions, &workspace.config.tui.keys)?;
        Ok(Self {
            workspace,
            theme,
            keymap,
            test_run: TestRun::default(),
            notice: None,
            edit_request: None,
            tab_request: None,
            triage_request: None,
        })
    }

    pub fn request_edit(&mut self, path: &str, line: u32) {
        let target = EditTarget::in_work_tree(&self.workspace, path, line);
        self.edit_request = self.ok_or_show_error(target);
    }

    /// Starts a test run, unless one is running.
    pub fn run_tests(&mut self, request: TestRequest) {
        if self.test_run.is_running() {
            self.show_that_tests_are_running();
        } else {
            self.test_run.start(self.workspace.clone(), request);
        }
    }

    pub fn toggle_watch(&mut self) {
        if self.test_run.is_watching() {
            self.test_run.cancel();
            self.show_notice("No longer watching");
        } else if self.test_run.is_running() {
            self.show_that_tests_are_running();
        } else {
            self.test_run.start_watching(self.workspace.clone());
        }
    }

    /// Takes in what the test run has reported, and says whether that changes the picture.
    pub fn poll_test_run(&mut self) -> bool {
        let mut has_changed = self.test_run.poll_watch();
        if let Some(announcement) = self.test_run.take_announcement() {
            self.show_notice(announcement);
            has_changed = true;
        }
        if let Some(failure) = self.test_run.take_first_failure() {
            self.set_notice(&failure, self.theme.error);
        }
        has_changed |= self.test_run.poll_outcomes();
        if let Some(summary) = self.test_run.take_summary() {
            match summary {
                Ok(summary) => self.show_test_summary(summary),
                Err(error) => self.show_error(&error),
            }
            has_changed = true;
        }
        has_changed
    }

    fn show_test_summary(&mut self, summary: TestRunSummary) {
        let mut clauses = vec![summary.tally];
        let mut style = self.theme.covered;
        if summary.has_failures {
            let triage_key = self.keymap.key_name(actions::TRIAGE);
            clauses.push(format!("{triage_key} ranks the suspects"));
            style = self.theme.error;
        }
        clauses.extend(summary.notes);
        self.set_notice(&clauses.join("; "), style);
    }

    /// Explains why more tests cannot be started.
    pub fn show_that_tests_are_running(&mut self) {
        let cancel_key = self.keymap.key_name(actions::CANCEL);
        self.show_notice(format!("Tests are running; {cancel_key} stops them"));
    }

    pub fn show_notice(&mut self, text: impl AsRef<str>) {
        self.set_notice(text.as_ref(), self.theme.accent);
    }

    pub fn show_error(&mut self, error: &Error) {
        self.set_notice(&error.one_line(), self.theme.error);
    }

    /// Gives the value, or shows the error in the footer.
    pub fn ok_or_show_error<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.show_error(&error);
                None
            }
        }
    }

    fn set_notice(&mut self, text: &str, style: Style) {
        self.notice = Some(Line::styled(printable(text), style));
    }
}
