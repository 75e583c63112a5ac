//! The Classes tab: the order to integrate them in, and what each step needs.

mod panes;

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use super::cursor::Cursor;
use super::keys::{Action, Offer};
use super::search::Search;
use super::tab::{Shared, Tab};
use super::task::Task;
use crate::class_order::Settings;
use crate::domain::Progress;
use crate::ops::classes::{self, Plan};

#[derive(Default)]
pub struct Classes {
    plan: Option<Plan>,
    failure: Option<String>,
    loading: Task<Plan>,
    /// The steps that match the search.
    shown: Vec<usize>,
    search: Search,
    changed_only: bool,
    cursor: Cursor,
    /// Of the details.
    scroll: usize,
    areas: [Rect; 2],
}

impl Classes {
    fn selected(&self) -> Option<(&Plan, usize)> {
        self.plan
            .as_ref()
            .zip(self.shown.get(self.cursor.index).copied())
    }

    fn selected_name(&self) -> Option<String> {
        self.selected()
            .map(|(plan, step)| plan.system.name_of(plan.steps[step].class).into())
    }

    /// The selection stays on the class of that name, if it is shown.
    fn filter(&mut self, kept: Option<String>) {
        let query = self.search.query.to_lowercase();
        let names = self.plan.iter().flat_map(|plan| {
            plan.steps
                .iter()
                .map(|step| plan.system.name_of(step.class))
        });
        let matching: Vec<_> = names
            .enumerate()
            .filter(|(_, name)| name.to_lowercase().contains(&query))
            .collect();
        self.cursor.index = matching
            .iter()
            .position(|(_, name)| Some(*name) == kept.as_deref())
            .unwrap_or(0);
        (self.shown, self.scroll) = (matching.into_iter().map(|(step, _)| step).collect(), 0);
    }

    /// At the first use of a stub, or else at the class.
    fn edit(&self, shared: &mut Shared) -> Option<()> {
        let (plan, step) = self.selected()?;
        let (graph, step) = (&plan.system.graph, &plan.steps[step]);
        let place = graph.classes[step.class].place.as_ref()?;
        let uses = step
            .stubs
            .iter()
            .flat_map(|edge| graph.dependencies[*edge].needs.values())
            .flat_map(|lines| lines.iter());
        shared.edit(&place.path, uses.min().unwrap_or(place.line));
        Some(())
    }
}

impl Tab for Classes {
    fn title(&self) -> &'static str {
        "Classes"
    }

    fn refresh(&mut self, shared: &mut Shared) {
        let (workspace, changed) = (shared.workspace.clone(), self.changed_only.then_some(None));
        self.loading.replace(move |job, emit| {
            Plan::of(
                classes::of_repository(&workspace, "".as_ref(), changed, job)?,
                Settings::default(),
                &mut workspace.backend(job),
                job,
            )
            .map(emit)
        });
    }

    fn cancel(&mut self) {
        self.loading.cancel();
    }

    fn poll(&mut self, _: &mut Shared) -> bool {
        let was_running = self.loading.is_running();
        let Some(loaded) = self.loading.poll().pop() else {
            return was_running != self.loading.is_running();
        };
        let kept = self.selected_name();
        self.failure = loaded.as_ref().err().map(|error| error.one_line());
        self.plan = loaded.ok();
        self.filter(kept);
        true
    }

    fn is_busy(&self) -> bool {
        self.loading.is_running()
    }

    fn progress(&self) -> Option<Progress> {
        self.loading.progress()
    }

    fn offers(&self) -> Vec<Offer> {
        let scope = if self.changed_only {
            "all classes"
        } else {
            "changed only"
        };
        let mut offers = vec![
            (Action::Edit, "edit"),
            (Action::Search, "search"),
            (Action::NextFile, "next stub"),
        ];
        offers.extend([
            (Action::Affected, scope),
            (Action::Right, "more details"),
            (Action::Left, "earlier details"),
        ]);
        offers.extend((!self.search.query.is_empty()).then_some((Action::Back, "clear")));
        offers
    }

    fn act(&mut self, action: Action, shared: &mut Shared) {
        let page = usize::from(self.areas[1].height.saturating_sub(1));
        let has_stubs = |row: &usize| {
            self.plan
                .as_ref()
                .is_some_and(|plan| !plan.steps[self.shown[*row]].stubs.is_empty())
        };
        match action {
            Action::Right => return self.scroll += page,
            Action::Left => return self.scroll = self.scroll.saturating_sub(page),
            Action::Edit | Action::Open => _ = self.edit(shared),
            Action::Search => self.search.is_open = true,
            Action::NextFile => {
                self.cursor.index = (self.cursor.index + 1..self.shown.len())
                    .find(has_stubs)
                    .unwrap_or(self.cursor.index)
            }
            Action::PreviousFile => {
                self.cursor.index = (0..self.cursor.index)
                    .rfind(has_stubs)
                    .unwrap_or(self.cursor.index)
            }
            Action::Affected => {
                self.changed_only = !self.changed_only;
                self.refresh(shared);
            }
            Action::Back => {
                self.search.query.clear();
                self.filter(self.selected_name());
            }
            _ => self.cursor.act(action, self.shown.len()),
        }
        self.scroll = 0;
    }

    fn click(&mut self, at: Position, _: &mut Shared) {
        if self.areas[0].contains(at) {
            self.cursor
                .click((at.y - self.areas[0].y).into(), self.shown.len());
            self.scroll = 0;
        }
    }

    fn prompt(&self, shared: &Shared) -> Option<Line<'static>> {
        self.search.prompt(&shared.theme)
    }

    fn type_key(&mut self, key: KeyEvent, shared: &mut Shared) {
        match self.search.type_key(key) {
            Some(action) => self.act(action, shared),
            None => self.filter(self.selected_name()),
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &Shared) {
        self.draw_panes(frame, area, shared);
    }
}
