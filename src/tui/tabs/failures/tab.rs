//! Ties the parts of the Failures tab together: its keys, its layout and its results.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Paragraph;

use super::code_pane::CodePane;
use super::evidence;
use super::lists;
use super::selection::Selection;
use super::work::{TriageResult, TriageWork};
use crate::domain::Progress;
use crate::ops::culprit::CulpritReport;
use crate::ops::test::{self, TestRequest};
use crate::ops::triage::Findings;
use crate::ops::view::failures::{GeneratedFailure, Ranking};
use crate::tui::actions::{self, Action, KeyHint};
use crate::tui::shared::SharedState;
use crate::tui::tab::Tab;
use crate::tui::terminal::copy_to_clipboard;
use crate::tui::widgets::layout::{padded, side_by_side, stacked};
use crate::tui::widgets::pane::{BORDERS, draw_empty_pane, draw_pane, text_width};

pub const TITLE: &str = "Failures";

/// Switches between the suspect's source and the failure's trace.
const TRACE: Action = Action::new("trace", &["s"]);
/// Undoes the suspect's change in a scratch checkout, to see whether the tests then pass.
const CONFIRM: Action = Action::new("confirm", &["c"]);
const DISMISS: Action = Action::new("dismiss", &["d"]);
/// Searches for the commit that broke the tests.
const CULPRIT: Action = Action::new("culprit", &["b"]);
/// Copies the patch that would undo the cause.
const COPY_PATCH: Action = Action::new("copy-patch", &["y"]);

const LISTS_MIN_WIDTH: u16 = 32;
const LISTS_MAX_WIDTH: u16 = 70;

#[derive(Default)]
pub struct FailuresTab {
    work: TriageWork,
    /// The newest test run that the findings take into account.
    ranked_run: Option<i64>,
    /// This is present if the findings are those of a generated test.
    generated: Option<GeneratedFailure>,
    /// The findings are new, and the search for their cause starts once no tests are running.
    is_search_due: bool,
    selection: Selection,
    culprits: Option<CulpritReport>,
    code_pane: CodePane,
}

impl Tab for FailuresTab {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn actions(&self) -> &'static [Action] {
        &[
            actions::TRIAGE,
            TRACE,
            actions::RERUN,
            CONFIRM,
            DISMISS,
            CULPRIT,
            COPY_PATCH,
        ]
    }

    fn actions_from_any_tab(&self) -> &'static [Action] {
        &[actions::TRIAGE]
    }

    fn refresh(&mut self, shared: &mut SharedState) {
        self.work.read_record(self.ranked_run, shared);
    }

    fn poll(&mut self, shared: &mut SharedState) -> bool {
        let was_busy = self.is_busy();
        let mut has_changed = false;
        if let Some(failure) = shared.triage_request.take() {
            self.work.triage_generated(failure, shared);
        }
        if shared.test_run.is_running() {
            self.work.stop_seeking_causes();
        } else if std::mem::take(&mut self.is_search_due) {
            self.seek_causes(shared);
        }
        if let Some(findings) = shared.test_run.explained.take() {
            let run = shared.ok_or_show_error(test::latest_run(&shared.workspace));
            self.work.stop_reading_record();
            show_causes(&findings, shared);
            let ranking = Ranking {
                run: run.flatten(),
                findings: Some(findings),
            };
            self.start_over(ranking, None);
            has_changed = true;
        }
        if let Some(announcement) = self.work.take_announcement() {
            shared.show_notice(announcement);
            has_changed = true;
        }
        for result in self.work.take_results() {
            match result {
                Ok(result) => self.take_in(result, shared),
                Err(error) => shared.show_error(&error),
            }
            has_changed = true;
        }
        has_changed |= self.code_pane.poll(&self.selection);
        has_changed || was_busy != self.is_busy()
    }

    fn cancel(&mut self) {
        self.work.stop_tests();
    }

    fn is_busy(&self) -> bool {
        self.is_search_due
            || self.work.is_reading_record()
            || self.work.is_running_tests()
            || self.work.is_seeking_causes()
            || self.code_pane.is_busy()
    }

    fn progress(&self) -> Option<Progress> {
        self.work.progress()
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        let mut hints = Vec::new();
        if self.work.is_running_tests() || self.work.is_seeking_causes() {
            hints.push(actions::CANCEL.hint("stop"));
        }
        if self.selection.cause().is_some() {
            hints.push(COPY_PATCH.hint("copy patch"));
        }
        if self.selection.group().is_some() {
            let shows_trace = self.code_pane.shows_trace();
            hints.extend([
                actions::EDIT.hint("edit"),
                TRACE.hint(if shows_trace { "source" } else { "trace" }),
                actions::RERUN.hint("rerun"),
                CONFIRM.hint("confirm"),
                DISMISS.hint("dismiss"),
                CULPRIT.hint("culprit"),
                actions::NEXT_SECTION.hint("next group"),
            ]);
        }
        hints.push(actions::TRIAGE.hint("triage"));
        hints.push(actions::RUN_TESTS.hint("run all tests"));
        if self.selection.has_dismissed() {
            hints.push(actions::BACK.hint("restore dismissed"));
        }
        hints
    }

    fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        let is_nothing_failing = self.selection.groups().is_empty();
        match action {
            actions::RUN_TESTS => shared.run_tests(TestRequest::default()),
            actions::TRIAGE => {
                shared.test_run.has_been_started = true;
                self.work.triage(shared);
            }
            COPY_PATCH => self.copy_patch(shared),
            actions::RERUN | CONFIRM | CULPRIT | actions::EDIT if is_nothing_failing => {
                shared.show_notice("No test is failing");
            }
            actions::RERUN => self.rerun_failures(shared),
            CONFIRM => self.work.confirm_suspect(&self.selection, shared),
            CULPRIT => self.find_culprit(shared),
            actions::EDIT | actions::OPEN => self.edit_suspect(shared),
            DISMISS => self.selection.dismiss_suspect(),
            _ => self.navigate(action),
        }
    }

    fn click(&mut self, position: Position) {
        if self.selection.click(position) {
            self.code_pane.reset_scroll();
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        let theme = &shared.theme;
        if self.selection.groups().is_empty() {
            draw_empty_pane(frame, area, TITLE, &self.why_empty(shared), theme);
            return;
        }
        let lists_width = (area.width * 2 / 5).clamp(LISTS_MIN_WIDTH, LISTS_MAX_WIDTH);
        let [left, right] = side_by_side(area, [Length(lists_width), Fill(1)]);

        let culprits = self.culprits.as_ref();
        let evidence = evidence::lines(&self.selection, culprits, text_width(right), shared);
        let evidence_height = evidence.len().min(usize::from(area.height) / 2) as u16 + BORDERS;
        let mut remark = "";
        if self.work.is_seeking_causes() {
            remark = "searching for the cause…";
        }
        let [code_area, evidence_area] = stacked(right, [Fill(1), Length(evidence_height)]);

        lists::draw(frame, left, &mut self.selection, theme);
        let inside = draw_pane(frame, evidence_area, "Why", remark, theme);
        frame.render_widget(Paragraph::new(evidence), padded(inside));
        let selection = &self.selection;
        self.code_pane.draw(frame, code_area, selection, theme);
    }
}

impl FailuresTab {
    fn take_in(&mut self, result: TriageResult, shared: &mut SharedState) {
        match result {
            TriageResult::Ranked(ranking) => {
                self.start_over(ranking, None);
                // Watching searches by itself. And merely opening a repository runs none of its code.
                self.is_search_due =
                    shared.test_run.has_been_started && !shared.test_run.is_watching();
            }
            TriageResult::RankedGenerated(ranking, failure) => {
                self.start_over(ranking, Some(failure));
                self.is_search_due = true;
            }
            TriageResult::Explained(findings) => {
                show_causes(&findings, shared);
                let was_at_top = self.selection.suspect_cursor.selected == 0;
                self.selection.update_findings(findings);
                if was_at_top {
                    self.selection.suspect_cursor.selected = 0;
                    self.code_pane.reset_scroll();
                }
            }
            TriageResult::Confirmed(findings) => {
                show_last_note(&findings.notes, shared);
                self.selection.update_findings(findings);
            }
            TriageResult::Culprits(culprits) => {
                show_last_note(&culprits.notes, shared);
                self.culprits = Some(culprits);
            }
        }
    }

    fn start_over(&mut self, ranking: Ranking, generated: Option<GeneratedFailure>) {
        self.work.stop_seeking_causes();
        self.ranked_run = ranking.run;
        self.generated = generated;
        self.selection.start_over(ranking.findings);
        self.culprits = None;
        self.code_pane.forget_source();
    }

    fn seek_causes(&mut self, shared: &SharedState) {
        if let Some(findings) = self.selection.findings()
            && findings.good_commit.is_some()
            && !findings.groups.is_empty()
        {
            self.work.seek_causes(findings.clone(), shared);
        }
    }

    fn copy_patch(&self, shared: &mut SharedState) {
        let Some(cause) = self.selection.cause() else {
            shared.show_notice("No cause has been proved, so there is no patch");
            return;
        };
        if shared
            .ok_or_show_error(copy_to_clipboard(&cause.patch))
            .is_some()
        {
            shared.show_notice("Sent the patch to the terminal's clipboard, for `git apply`");
        }
    }

    fn find_culprit(&mut self, shared: &mut SharedState) {
        match &self.generated {
            Some(failure) => shared.show_notice(format!(
                "This test passes on the parent of {}, so that commit is the culprit",
                failure.commit.short()
            )),
            None => self.work.find_culprit(&self.selection, shared),
        }
    }

    fn navigate(&mut self, action: Action) {
        let shows_trace = self.code_pane.shows_trace();
        match action {
            TRACE => self.code_pane.toggle_trace(),
            actions::BACK if shows_trace => self.code_pane.toggle_trace(),
            actions::BACK => self.selection.restore_dismissed(),
            actions::PAGE_UP => self.code_pane.scroll_by_half_pages(-1),
            actions::PAGE_DOWN => self.code_pane.scroll_by_half_pages(1),
            actions::UP if shows_trace => self.code_pane.scroll_by_rows(-1),
            actions::DOWN if shows_trace => self.code_pane.scroll_by_rows(1),
            _ => {
                self.selection.handle_move(action);
                self.code_pane.reset_scroll();
            }
        }
    }

    fn edit_suspect(&self, shared: &mut SharedState) {
        if let Some(suspect) = self.selection.suspect() {
            shared.request_edit(&suspect.site.path, suspect.line_to_open());
        }
    }

    /// Runs the failing tests of all groups, and the flaky ones.
    fn rerun_failures(&mut self, shared: &mut SharedState) {
        if let Some(failure) = &self.generated {
            self.work.triage_generated(failure.clone(), shared);
            return;
        }
        let Some(findings) = self.selection.findings() else {
            return;
        };
        let tests = findings.failures().chain(&findings.flaky);
        shared.run_tests(TestRequest {
            only: Some(tests.map(|test| test.id.clone()).collect()),
            arguments: findings.runner_arguments.clone(),
            ..TestRequest::default()
        });
    }

    fn why_empty(&self, shared: &SharedState) -> String {
        if self.work.is_running_tests() {
            return "Running tests…".into();
        }
        if self.work.is_reading_record() {
            return "Reading the last run…".into();
        }
        if let Some(findings) = self.selection.findings()
            && !findings.flaky.is_empty()
        {
            let ids: Vec<&str> = findings.flaky.iter().map(|test| &*test.id.0).collect();
            return format!("No test fails every time. Flaky: {}", ids.join(", "));
        }
        let test_key = shared.keymap.key_name(actions::RUN_TESTS);
        if self.ranked_run.is_some() {
            return format!("No test is failing. {test_key} runs them again.");
        }
        let triage_key = shared.keymap.key_name(actions::TRIAGE);
        format!(
            "No test has run yet. {test_key} runs them; \
             {triage_key} also ranks the suspects if any fails."
        )
    }
}

fn show_causes(findings: &Findings, shared: &mut SharedState) {
    if let Some(cause) = findings.groups.iter().find_map(|it| it.cause.as_ref()) {
        shared.show_notice(format!("cause: {}", cause.in_brief()));
    }
}

/// The footer has room for only one note.
fn show_last_note(notes: &[String], shared: &mut SharedState) {
    if let Some(note) = notes.last() {
        shared.show_notice(note);
    }
}
