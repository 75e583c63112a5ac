//! Runs `check` for the branch, shows its report in a window, and keeps the branch's state for the
//! top bar.

use ratatui::Frame;
use ratatui::layout::Constraint;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph};

use super::cleanup;
use super::scanner::WorkingTreeScanner;
use super::shared::SharedState;
use super::task::Task;
use super::theme::Theme;
use super::widgets::layout::padded;
use super::widgets::pane::{BORDERS, draw_pane, text_width};
use super::widgets::text::{wrapped, wrapped_after};
use crate::domain::Progress;
use crate::domain::text::printable;
use crate::ops::Workspace;
use crate::ops::check::{self, BranchState, CheckReport, CheckRequest, ItemKind};

const WINDOW_MAX_WIDTH: u16 = 110;
const ITEMS_OF_A_KIND: usize = 3;
const LABEL_COLUMNS: usize = 15;

#[derive(Default)]
pub struct BranchCheck {
    /// This is present while its window is open.
    pub report: Option<CheckReport>,
    state: BranchState,
    checking: Task<CheckReport>,
    reading_state: Task<BranchState>,
    scanner: WorkingTreeScanner,
}

impl BranchCheck {
    pub fn start(&mut self, shared: &mut SharedState) {
        if self.checking.is_running() || shared.test_run.is_running() {
            shared.show_that_tests_are_running();
            return;
        }
        let workspace = shared.workspace.clone();
        self.checking.queue(move |job| {
            let _guard = cleanup::delay_exit();
            let request = CheckRequest::within(CheckRequest::USUAL_BUDGET);
            check::run(&workspace, None, &request, job)
        });
    }

    pub fn cancel(&mut self) {
        self.checking.cancel();
    }

    pub fn is_checking(&self) -> bool {
        self.checking.is_running()
    }

    pub fn is_busy(&self) -> bool {
        self.is_checking() || self.reading_state.is_running()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.checking.progress()
    }

    pub fn refresh(&mut self, workspace: &Workspace) {
        let workspace = workspace.clone();
        self.reading_state
            .replace(move |job| check::branch_state(&workspace, job));
    }

    /// Takes in what has finished, and says whether that changes the picture.
    pub fn poll(&mut self, shared: &mut SharedState) -> bool {
        let mut has_changed = false;
        // An edit makes any other state untrue, whichever tab is shown.
        if self.state != BranchState::Unchecked {
            self.scanner.scan_if_due(&shared.workspace);
        }
        if self.scanner.take_change() {
            self.refresh(&shared.workspace);
        }
        if let Some(announcement) = self.checking.take_announcement() {
            shared.show_notice(announcement);
            has_changed = true;
        }
        if let Some(outcome) = self.checking.take_result() {
            shared.notice = None;
            self.report = shared.ok_or_show_error(outcome);
            self.refresh(&shared.workspace);
            has_changed = true;
        }
        if let Some(state) = self.reading_state.take_result() {
            let state = state.unwrap_or_default();
            has_changed |= state != self.state;
            self.state = state;
        }
        has_changed
    }

    pub fn state_span(&self, theme: &Theme) -> Span<'static> {
        match self.state {
            BranchState::Unchecked => Span::styled("unchecked", theme.faint),
            BranchState::NewFailures(count) => {
                Span::styled(format!("✗ {count} failing"), theme.error)
            }
            BranchState::Crash => Span::styled("✗ crash", theme.error),
            BranchState::Passed => Span::styled("✓ tested", theme.covered),
        }
    }

    /// Draws the report over the middle of the screen, if its window is open.
    pub fn draw_window(&self, frame: &mut Frame, theme: &Theme) {
        let Some(report) = &self.report else {
            return;
        };
        let columns = frame
            .area()
            .centered_horizontally(Constraint::Max(WINDOW_MAX_WIDTH));
        let lines = report_lines(report, text_width(columns), theme);
        let area = columns.centered_vertically(Constraint::Length(lines.len() as u16 + BORDERS));
        frame.render_widget(Clear, area);
        let inside = draw_pane(frame, area, &report.verdict(), "any key closes", theme);
        frame.render_widget(Paragraph::new(lines), padded(inside));
    }
}

fn report_lines(report: &CheckReport, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let mut lines = wrapped(&report.basis(), width, theme.faint);
    if let Some(error) = &report.broken {
        lines.extend(wrapped(&error.one_line(), width, theme.error));
    }
    for item in report.abridged_items(ITEMS_OF_A_KIND) {
        let label = format!("{:<LABEL_COLUMNS$}", item.kind.into_str());
        let place = item.place.map(|place| place.path_and_line());
        let text = printable(&format!("{}  {}", item.text, place.unwrap_or_default()));
        lines.extend(wrapped_after(
            &label,
            text.trim_end(),
            width,
            style_of(item.kind, theme),
        ));
    }
    lines
}

fn style_of(kind: ItemKind, theme: &Theme) -> Style {
    if kind.fails_the_check() {
        theme.error
    } else if kind.asks_for_a_look() {
        theme.medium
    } else {
        Style::new()
    }
}
