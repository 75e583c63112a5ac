//! Loads the integration order, searches and moves through it, and lays out the tab.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::rows;
use crate::domain::Progress;
use crate::ops::view::classes::{ClassScope, IntegrationOrder};
use crate::tui::actions::{self, Action, KeyHint};
use crate::tui::shared::SharedState;
use crate::tui::tab::Tab;
use crate::tui::task::Task;
use crate::tui::widgets::cursor::Cursor;
use crate::tui::widgets::layout::{padded, side_by_side, stacked};
use crate::tui::widgets::pane::{BORDERS, draw_empty_pane, draw_pane, text_width};
use crate::tui::widgets::search::Search;

/// From this width on, the details stand beside the list and not below it.
const WIDTH_FOR_DETAILS_BESIDE: u16 = 110;

const WRITE_STUBS: Action = Action::new("write-stubs", &["m"]);

#[derive(Default)]
pub struct ClassesTab {
    scope: ClassScope,
    loading: Task<IntegrationOrder>,
    load_error: Option<String>,
    order: Option<IntegrationOrder>,
    search: Search,
    /// The steps whose class matches the search.
    matching_steps: Vec<usize>,
    cursor: Cursor,
    details_scroll: usize,
    /// The rows that the details had inside their border when they were last drawn.
    details_height: usize,
}

impl Tab for ClassesTab {
    fn title(&self) -> &'static str {
        "Classes"
    }

    fn actions(&self) -> &'static [Action] {
        &[actions::SEARCH, actions::AFFECTED, WRITE_STUBS]
    }

    fn refresh(&mut self, shared: &mut SharedState) {
        let workspace = shared.workspace.clone();
        let scope = self.scope;
        self.loading
            .replace(move |job| IntegrationOrder::load(&workspace, scope, job));
    }

    fn poll(&mut self, _shared: &mut SharedState) -> bool {
        let was_loading = self.loading.is_running();
        let Some(result) = self.loading.take_result() else {
            return was_loading != self.loading.is_running();
        };
        let selected_class = self.selected_class();
        self.load_error = result.as_ref().err().map(|error| error.one_line());
        self.order = result.ok();
        self.apply_search(selected_class);
        true
    }

    fn cancel(&mut self) {
        self.loading.cancel();
    }

    fn is_busy(&self) -> bool {
        self.loading.is_running()
    }

    fn progress(&self) -> Option<Progress> {
        self.loading.progress()
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        let other_scope = match self.scope {
            ClassScope::All => "changed only",
            ClassScope::Changed => "all classes",
        };
        let mut hints = vec![
            actions::EDIT.hint("edit"),
            WRITE_STUBS.hint("write stubs"),
            actions::SEARCH.hint("search"),
            actions::NEXT_SECTION.hint("next stub"),
            actions::AFFECTED.hint(other_scope),
            actions::RIGHT.hint("more details"),
            actions::LEFT.hint("earlier details"),
        ];
        if !self.search.query.is_empty() {
            hints.push(actions::BACK.hint("clear"));
        }
        hints
    }

    fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        let page = self.details_height.saturating_sub(1);
        match action {
            actions::RIGHT => self.details_scroll += page,
            actions::LEFT => self.details_scroll = self.details_scroll.saturating_sub(page),
            _ => {
                self.handle_list_action(action, shared);
                self.details_scroll = 0;
            }
        }
    }

    fn click(&mut self, position: Position) {
        if self.cursor.click(position, self.matching_steps.len()) {
            self.details_scroll = 0;
        }
    }

    fn prompt(&self, shared: &SharedState) -> Option<Line<'static>> {
        self.search.prompt(&shared.theme)
    }

    fn handle_prompt_key(&mut self, key: KeyEvent, shared: &mut SharedState) {
        match self.search.handle_key(key) {
            Some(action) => self.handle_action(action, shared),
            None => self.apply_search(self.selected_class()),
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        if self.matching_steps.is_empty() {
            let remark = self.why_empty(shared);
            draw_empty_pane(frame, area, &self.list_title(), &remark, &shared.theme);
            return;
        }
        let [list_area, details_area] = if area.width >= WIDTH_FOR_DETAILS_BESIDE {
            side_by_side(area, [Fill(1), Fill(1)])
        } else {
            stacked(area, [Fill(1), Fill(1)])
        };
        self.draw_list(frame, list_area, shared);
        self.draw_details(frame, details_area, shared);
    }
}

impl ClassesTab {
    fn selected_step(&self) -> Option<usize> {
        self.matching_steps.get(self.cursor.selected).copied()
    }

    fn selected_class(&self) -> Option<String> {
        let order = self.order.as_ref()?;
        Some(order.class_name(self.selected_step()?).into())
    }

    /// Lists the steps that match the search, and selects `class_to_select` if it is among them.
    fn apply_search(&mut self, class_to_select: Option<String>) {
        self.matching_steps.clear();
        self.cursor.selected = 0;
        self.details_scroll = 0;
        let Some(order) = &self.order else {
            return;
        };
        let query = self.search.query.to_lowercase();
        for step in 0..order.step_count() {
            if order.class_name(step).to_lowercase().contains(&query) {
                self.matching_steps.push(step);
            }
        }
        let is_wanted = |&step: &usize| Some(order.class_name(step)) == class_to_select.as_deref();
        if let Some(row) = self.matching_steps.iter().position(is_wanted) {
            self.cursor.selected = row;
        }
    }

    fn handle_list_action(&mut self, action: Action, shared: &mut SharedState) {
        let selected = self.cursor.selected;
        let row_count = self.matching_steps.len();
        match action {
            actions::EDIT | actions::OPEN => self.edit_selected(shared),
            WRITE_STUBS => self.write_stubs_of_selected(shared),
            actions::SEARCH => self.search.is_open = true,
            actions::NEXT_SECTION => self.select_first_with_stubs(selected + 1..row_count),
            actions::PREVIOUS_SECTION => self.select_first_with_stubs((0..selected).rev()),
            actions::AFFECTED => {
                self.scope = match self.scope {
                    ClassScope::All => ClassScope::Changed,
                    ClassScope::Changed => ClassScope::All,
                };
                self.refresh(shared);
            }
            actions::BACK => {
                self.search.query.clear();
                self.apply_search(self.selected_class());
            }
            _ => self.cursor.handle_action(action, row_count),
        }
    }

    fn select_first_with_stubs(&mut self, mut rows: impl Iterator<Item = usize>) {
        let Some(order) = &self.order else {
            return;
        };
        if let Some(row) = rows.find(|&row| order.stub_count(self.matching_steps[row]) > 0) {
            self.cursor.selected = row;
        }
    }

    fn edit_selected(&self, shared: &mut SharedState) {
        if let Some(order) = &self.order
            && let Some(step) = self.selected_step()
            && let Some(source) = order.line_to_edit(step)
        {
            shared.request_edit(source.path, source.line);
        }
    }

    fn write_stubs_of_selected(&self, shared: &mut SharedState) {
        if let Some(order) = &self.order
            && let Some(step) = self.selected_step()
            && let Some(outcome) =
                shared.ok_or_show_error(order.write_stubs(&shared.workspace, step))
        {
            shared.show_notice(outcome);
        }
    }

    fn list_title(&self) -> String {
        self.search.title_with_query(match self.scope {
            ClassScope::All => "Integration order",
            ClassScope::Changed => "Changed classes and their dependents",
        })
    }

    fn draw_list(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        let Some(order) = &self.order else {
            return;
        };
        let theme = &shared.theme;
        let inside = draw_pane(frame, area, &self.list_title(), &order.summary(), theme);
        let steps = &self.matching_steps;
        let row = |index: usize| rows::step_row(order, steps[index], inside.width.into(), theme);
        self.cursor
            .draw_list(frame, inside, steps.len(), theme, row);
    }

    fn draw_details(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        let Some(order) = &self.order else {
            return;
        };
        let Some(step) = self.selected_step() else {
            return;
        };
        let theme = &shared.theme;
        let mut lines = rows::detail_lines(order, step, text_width(area), theme);
        self.details_height = area.height.saturating_sub(BORDERS).into();
        let max_scroll = lines.len().saturating_sub(self.details_height);
        self.details_scroll = self.details_scroll.min(max_scroll);
        let footnote = if self.details_scroll < max_scroll {
            format!("{} more", shared.keymap.key_name(actions::RIGHT))
        } else {
            String::new()
        };
        let inside = draw_pane(frame, area, order.class_name(step), &footnote, theme);
        let visible = lines.split_off(self.details_scroll);
        frame.render_widget(Paragraph::new(visible), padded(inside));
    }

    fn why_empty(&self, shared: &SharedState) -> String {
        if self.loading.is_running() {
            return "Ordering the classes…".into();
        }
        if let Some(error) = &self.load_error {
            return error.clone();
        }
        match &self.order {
            None => {
                let key = shared.keymap.key_name(actions::REFRESH);
                format!("Stopped. {key} starts again.")
            }
            Some(order) if order.step_count() == 0 => {
                let key = shared.keymap.key_name(actions::AFFECTED);
                format!("This branch changes no class. {key} shows them all.")
            }
            Some(_) => {
                let key = shared.keymap.key_name(actions::BACK);
                format!("No class matches. {key} shows them all.")
            }
        }
    }
}
