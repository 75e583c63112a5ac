//! Loads a diff, moves through it and draws it.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Position, Rect};

use super::colourings::Colourings;
use super::document::{Document, Row, RowContent};
use super::lines::{COVERAGE_LEGEND, FileLines};
use super::outline;
use crate::domain::CommitId;
use crate::ops::changes::Changes;
use crate::ops::test::TestRequest;
use crate::ops::view::diff;
use crate::tui::actions::{self, Action, KeyHint};
use crate::tui::shared::SharedState;
use crate::tui::task::Task;
use crate::tui::theme::Theme;
use crate::tui::widgets::cursor::Cursor;
use crate::tui::widgets::layout::side_by_side;
use crate::tui::widgets::pane::{draw_empty_pane, draw_pane, draw_placeholder};

const NEXT_UNTESTED: Action = Action::new("next-untested", &["n"]);
const PREVIOUS_UNTESTED: Action = Action::new("previous-untested", &["N"]);

/// The actions that a diff adds to the keymap.
pub const ACTIONS: &[Action] = &[
    actions::NEXT_SECTION,
    actions::PREVIOUS_SECTION,
    NEXT_UNTESTED,
    PREVIOUS_UNTESTED,
    actions::RUN_TESTS,
    actions::EDIT,
];

/// How many characters one key press scrolls sideways.
const SIDEWAYS_STEP: usize = 16;
/// A narrower view has no outline.
const WIDTH_FOR_OUTLINE: u16 = 70;
const OUTLINE_MIN_WIDTH: u16 = 28;
const OUTLINE_MAX_WIDTH: u16 = 50;
/// The legend of the coverage marks is shown only in a wider pane than this.
const WIDTH_FOR_LEGEND: u16 = 100;

/// The diff of one commit or, by default, of the branch with its uncommitted work.
#[derive(Default)]
pub struct DiffView {
    commit: Option<CommitId>,
    /// Without this, the title names the range that is compared.
    title: Option<String>,
    loading: Task<LoadedDiff>,
    changes: Option<Arc<Changes>>,
    document: Document,
    colourings: Colourings,
    row_cursor: Cursor,
    /// This follows `row_cursor`, except at the moment of a click.
    outline_cursor: Cursor,
    sideways_scroll: usize,
}

struct LoadedDiff {
    changes: Changes,
    document: Document,
}

impl DiffView {
    pub fn of_commit(commit: CommitId, title: String, shared: &SharedState) -> Self {
        let mut view = Self {
            commit: Some(commit),
            title: Some(title),
            ..Self::default()
        };
        view.refresh(shared);
        view
    }

    pub fn refresh(&mut self, shared: &SharedState) {
        let workspace = shared.workspace.clone();
        let commit = self.commit;
        self.loading.replace(move |job| {
            let changes = diff::load(&workspace, commit, job)?;
            let document = Document::of(&changes);
            Ok(LoadedDiff { changes, document })
        });
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_running() || self.colourings.is_busy()
    }

    /// Takes in what has been loaded or coloured, and says whether there was anything.
    pub fn poll(&mut self, shared: &mut SharedState) -> bool {
        let mut has_changed = self.colourings.poll(shared);
        if let Some(result) = self.loading.take_result() {
            if let Some(loaded) = shared.ok_or_show_error(result) {
                self.replace_diff(loaded);
            }
            has_changed = true;
        }
        if let Some(changes) = &self.changes {
            self.colourings.highlight_next(changes);
        }
        has_changed
    }

    /// Shows a newer diff, staying at the same line of the same file if possible.
    fn replace_diff(&mut self, loaded: LoadedDiff) {
        if self.document.rows != loaded.document.rows
            && let Some(row) = self.find_selected_row_in(&loaded)
        {
            self.row_cursor.selected = row;
        }
        self.colourings.clear();
        self.changes = Some(Arc::new(loaded.changes));
        self.document = loaded.document;
    }

    fn find_selected_row_in(&self, loaded: &LoadedDiff) -> Option<usize> {
        let selected = self.selected_row()?;
        let path = self.path_of(selected)?;
        loaded.document.rows.iter().position(|row| {
            let is_same_file = loaded.changes.files[row.file].diff.path == path;
            is_same_file && row.new_line() >= selected.new_line()
        })
    }

    fn selected_row(&self) -> Option<Row> {
        self.document.rows.get(self.row_cursor.selected).copied()
    }

    fn path_of(&self, row: Row) -> Option<&str> {
        Some(&self.changes.as_ref()?.files[row.file].diff.path)
    }

    pub fn key_hints(&self) -> Vec<KeyHint> {
        vec![
            NEXT_UNTESTED.hint("next untested"),
            actions::RUN_TESTS.hint("run tests"),
            actions::EDIT.hint("edit"),
            actions::NEXT_SECTION.hint("next file"),
            actions::PREVIOUS_SECTION.hint("previous file"),
            PREVIOUS_UNTESTED.hint("previous untested"),
            actions::LEFT.hint("scroll left"),
            actions::RIGHT.hint("scroll right"),
        ]
    }

    pub fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        let selected = self.row_cursor.selected;
        let row_count = self.document.rows.len();
        match action {
            actions::NEXT_SECTION => {
                let next = self.document.heading_rows().find(|&row| row > selected);
                self.row_cursor.jump_to(next.unwrap_or(selected));
            }
            actions::PREVIOUS_SECTION => {
                let previous = self.document.heading_rows().rfind(|&row| row < selected);
                self.row_cursor.jump_to(previous.unwrap_or(0));
            }
            NEXT_UNTESTED => {
                let next = row_count.min(selected + 1);
                self.go_to_untested((next..row_count).chain(0..next), shared);
            }
            PREVIOUS_UNTESTED => {
                self.go_to_untested((selected..row_count).chain(0..selected).rev(), shared);
            }
            actions::LEFT => {
                self.sideways_scroll = self.sideways_scroll.saturating_sub(SIDEWAYS_STEP);
            }
            actions::RIGHT => self.sideways_scroll += SIDEWAYS_STEP,
            actions::RUN_TESTS => shared.run_tests(TestRequest {
                revision: self.commit.map(|commit| commit.to_string()),
                ..TestRequest::default()
            }),
            actions::EDIT | actions::OPEN => self.edit_selected_line(shared),
            _ => self.row_cursor.handle_action(action, row_count),
        }
    }

    fn edit_selected_line(&self, shared: &mut SharedState) {
        if let Some(row) = self.selected_row()
            && let Some(path) = self.path_of(row)
        {
            let line = row.new_line().or_else(|| self.next_changed_line(row.file));
            shared.request_edit(path, line.unwrap_or(1));
        }
    }

    /// The line of the next change after the selection, provided that it lies in `file`.
    fn next_changed_line(&self, file: usize) -> Option<u32> {
        let following = &self.document.rows[self.row_cursor.selected..];
        match following.iter().find(|row| row.is_change()) {
            Some(row) if row.file == file => row.new_line(),
            _ => None,
        }
    }

    /// Goes to the first of `candidates` at which a stretch of untested lines starts.
    fn go_to_untested(
        &mut self,
        mut candidates: impl Iterator<Item = usize>,
        shared: &mut SharedState,
    ) {
        let Some(changes) = &self.changes else {
            return;
        };
        let rows = &self.document.rows;
        // The first row is a heading, so an untested row always has one before it.
        let found = candidates
            .find(|&row| is_untested(rows[row], changes) && !is_untested(rows[row - 1], changes));
        if let Some(row) = found {
            self.row_cursor.jump_to(row);
        } else if changes.unmeasured_paths().is_empty() {
            shared.show_notice("No changed line is untested");
        } else {
            let key = shared.keymap.key_name(actions::RUN_TESTS);
            shared.show_notice(format!("Some files are unmeasured; {key} runs the tests"));
        }
    }

    pub fn click(&mut self, position: Position) {
        let outline = &self.document.outline;
        if !outline.is_empty() && self.outline_cursor.click(position, outline.len()) {
            let entry = &outline[self.outline_cursor.selected];
            self.row_cursor.jump_to(entry.row);
        } else {
            self.row_cursor.click(position, self.document.rows.len());
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        let Some(changes) = self.changes.clone() else {
            let title = self.title.as_deref().unwrap_or("Changes");
            let remark = if self.is_busy() { "Comparing…" } else { "" };
            draw_empty_pane(frame, area, title, remark, &shared.theme);
            return;
        };
        let [left, right] = side_by_side(area, [Length(outline_width(area.width)), Fill(1)]);
        self.draw_outline(frame, left, &changes, &shared.theme);
        self.draw_rows(frame, right, &changes, shared);
    }

    fn draw_outline(&mut self, frame: &mut Frame, area: Rect, changes: &Changes, theme: &Theme) {
        let inside = draw_pane(frame, area, "Files", "", theme);
        let entries = &self.document.outline;
        let cursor = &mut self.outline_cursor;
        cursor.selected = self.document.outline_entry_at(self.row_cursor.selected);
        cursor.draw_list(frame, inside, entries.len(), theme, |index| {
            outline::entry_row(&entries[index], changes, inside.width.into(), theme)
        });
    }

    fn draw_rows(
        &mut self,
        frame: &mut Frame,
        area: Rect,
        changes: &Changes,
        shared: &SharedState,
    ) {
        let theme = &shared.theme;
        let title = self.title.clone().unwrap_or_else(|| changes.range.title());
        let footnote = coverage_footnote(changes, area.width, shared);
        let inside = draw_pane(frame, area, &title, &footnote, theme);

        let rows = &self.document.rows;
        let cursor = &mut self.row_cursor;
        cursor.draw_list(frame, inside, rows.len(), theme, |index| {
            let row = rows[index];
            let file = &changes.files[row.file];
            let lines = FileLines {
                file,
                colouring: self.colourings.of_file(row.file, &file.diff),
                sideways_scroll: self.sideways_scroll,
                theme,
            };
            lines.row(row.content)
        });
        if rows.is_empty() {
            draw_placeholder(frame, inside, &self.why_empty(shared), theme);
        }
    }

    fn why_empty(&self, shared: &SharedState) -> String {
        if self.commit.is_some() {
            return "No file changed.".into();
        }
        let key = shared.keymap.key_name(actions::OPEN);
        format!(
            "Nothing has changed since the main branch. \
             Edits show here as you save them; {key} in tab 1 shows a commit."
        )
    }
}

/// Whether the row shows a changed line that did not run, or any line that no longer runs.
fn is_untested(row: Row, changes: &Changes) -> bool {
    let (RowContent::Added { line } | RowContent::Unchanged { line }) = row.content else {
        return false;
    };
    let delta = &changes.files[row.file].delta;
    delta.uncovered.contains(line) || delta.lost.contains(line)
}

fn outline_width(view_width: u16) -> u16 {
    if view_width < WIDTH_FOR_OUTLINE {
        return 0;
    }
    (view_width * 3 / 10).clamp(OUTLINE_MIN_WIDTH, OUTLINE_MAX_WIDTH)
}

fn coverage_footnote(changes: &Changes, pane_width: u16, shared: &SharedState) -> String {
    let key = shared.keymap.key_name(actions::RUN_TESTS);
    if changes.stale_reason.is_some() {
        format!("the coverage is stale; {key} runs the tests")
    } else if !changes.has_coverage {
        format!("no coverage yet; {key} runs the tests")
    } else if pane_width > WIDTH_FOR_LEGEND {
        format!("{COVERAGE_LEGEND}   {}", changes.summary())
    } else {
        changes.summary()
    }
}
