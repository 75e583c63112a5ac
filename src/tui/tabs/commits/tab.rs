//! Decides whether the list, a diff or generated tests are shown, and passes keys to that one.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use super::details::DetailsPane;
use super::finding_actions;
use super::generation::GenerationView;
use super::label_prompt::LabelPrompt;
use super::list::{self, CommitList};
use crate::domain::Progress;
use crate::tui::actions::{self, Action, KeyHint};
use crate::tui::diff::DiffView;
use crate::tui::shared::SharedState;
use crate::tui::tab::Tab;
use crate::tui::widgets::layout::{side_by_side, stacked};

const LABEL: Action = Action::new("label", &["L"]);
const GENERATE: Action = Action::new("generate", &["w"]);

/// From this width on, the details stand beside the list.
const WIDTH_FOR_DETAILS_BESIDE: u16 = 100;
/// A narrower tab has the details below the list from this height on, and otherwise has none.
const HEIGHT_FOR_DETAILS_BELOW: u16 = 16;
const DETAILS_MAX_WIDTH: u16 = 72;

#[derive(Default)]
pub struct CommitsTab {
    list: CommitList,
    details: DetailsPane,
    label_prompt: Option<LabelPrompt>,
    /// While there is one, it is shown in place of the list.
    diff: Option<DiffView>,
    /// The latest generation of tests, which goes on while it is hidden.
    generation: Option<GenerationView>,
}

impl Tab for CommitsTab {
    fn title(&self) -> &'static str {
        "Commits"
    }

    fn actions(&self) -> &'static [Action] {
        &[
            actions::SEARCH,
            list::RISKY_ONLY,
            LABEL,
            GENERATE,
            finding_actions::INTENDED,
            finding_actions::ALL_INTENDED,
            finding_actions::KEEP_OLD,
            finding_actions::KEEP_NEW,
            finding_actions::SAVE,
        ]
    }

    fn refresh(&mut self, shared: &mut SharedState) {
        self.list.history.refresh(&shared.workspace);
        if let Some(diff) = &mut self.diff {
            diff.refresh(shared);
        }
    }

    fn poll(&mut self, shared: &mut SharedState) -> bool {
        let mut has_changed = self.list.poll(shared);
        self.details.follow(self.list.selected_id(), shared);
        has_changed |= self.details.poll(shared);
        if let Some(diff) = &mut self.diff {
            has_changed |= diff.poll(shared);
        }
        if let Some(generation) = &mut self.generation {
            has_changed |= generation.poll(shared);
        }
        has_changed
    }

    fn cancel(&mut self) {
        if let Some(generation) = &mut self.generation {
            generation.cancel();
        }
    }

    fn is_busy(&self) -> bool {
        let generation = self.generation.as_ref();
        self.list.history.is_loading()
            || self.details.is_loading()
            || self.diff.as_ref().is_some_and(DiffView::is_busy)
            || generation.is_some_and(GenerationView::is_running)
    }

    fn progress(&self) -> Option<Progress> {
        let of_generation = self.generation.as_ref().and_then(GenerationView::progress);
        of_generation.or_else(|| self.list.history.progress())
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        if let Some(generation) = &self.generation
            && generation.is_shown
        {
            return generation.key_hints();
        }
        if let Some(diff) = &self.diff {
            let mut hints = vec![actions::BACK.hint("back")];
            hints.extend(diff.key_hints());
            return hints;
        }
        let mut hints = vec![
            actions::OPEN.hint("diff"),
            GENERATE.hint("generate tests"),
            actions::SEARCH.hint("search"),
            self.list.risky_only_hint(),
            LABEL.hint("label"),
        ];
        if self.list.is_filtered() {
            hints.push(actions::BACK.hint("clear"));
        }
        hints
    }

    fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        if let Some(generation) = self.shown_generation() {
            generation.handle_action(action, shared);
            return;
        }
        if let Some(diff) = &mut self.diff {
            match action {
                actions::BACK => self.diff = None,
                _ => diff.handle_action(action, shared),
            }
            return;
        }
        match action {
            actions::OPEN | actions::RIGHT => self.open_diff(shared),
            GENERATE => self.open_generation(shared),
            LABEL => self.ask_for_label(shared),
            _ => self.list.handle_action(action),
        }
    }

    fn click(&mut self, position: Position) {
        if let Some(diff) = &mut self.diff {
            diff.click(position);
        } else if self.shown_generation().is_none() {
            self.list.click(position);
        }
    }

    fn prompt(&self, shared: &SharedState) -> Option<Line<'static>> {
        match &self.label_prompt {
            Some(prompt) => Some(prompt.line(&shared.theme)),
            None => self.list.search_prompt(&shared.theme),
        }
    }

    fn handle_prompt_key(&mut self, key: KeyEvent, shared: &mut SharedState) {
        match self.label_prompt.take() {
            Some(prompt) => prompt.answer(key, &mut self.list.history, shared),
            None => self.list.handle_search_key(key),
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        if let Some(generation) = self.shown_generation() {
            generation.draw(frame, area, shared);
        } else if let Some(diff) = &mut self.diff {
            diff.draw(frame, area, shared);
        } else {
            let [list_area, details_area] = split_for_details(area);
            self.list.draw(frame, list_area, shared);
            let theme = &shared.theme;
            self.details.draw(frame, details_area, &self.list, theme);
        }
    }
}

impl CommitsTab {
    fn shown_generation(&mut self) -> Option<&mut GenerationView> {
        let generation = self.generation.as_mut();
        generation.filter(|generation| generation.is_shown)
    }

    fn open_diff(&mut self, shared: &SharedState) {
        if let Some(entry) = self.list.selected() {
            let title = format!("{} {}", entry.id.short(), entry.subject);
            self.diff = Some(DiffView::of_commit(entry.id, title, shared));
        }
    }

    /// Tests are generated for one commit at a time.
    fn open_generation(&mut self, shared: &mut SharedState) {
        let Some(entry) = self.list.selected() else {
            return;
        };
        match &mut self.generation {
            Some(running) if running.is_running() && running.commit == entry.id => {
                running.is_shown = true;
            }
            Some(running) if running.is_running() => {
                let commit = running.commit.short();
                let key = shared.keymap.key_name(actions::CANCEL);
                shared.show_notice(format!("Still generating for {commit}; {key} stops that"));
            }
            _ => self.generation = Some(GenerationView::open(entry, shared)),
        }
    }

    fn ask_for_label(&mut self, shared: &mut SharedState) {
        let Some(entry) = self.list.selected() else {
            return;
        };
        if entry.is_merge {
            shared.show_notice("Merges are not scored; label a commit that it brings in");
        } else {
            self.label_prompt = Some(LabelPrompt { commit: entry.id });
        }
    }
}

/// Gives the area of the list, and then that of the details.
fn split_for_details(area: Rect) -> [Rect; 2] {
    if area.width >= WIDTH_FOR_DETAILS_BESIDE {
        let details_width = (area.width * 2 / 5).min(DETAILS_MAX_WIDTH);
        side_by_side(area, [Fill(1), Length(details_width)])
    } else if area.height >= HEIGHT_FOR_DETAILS_BELOW {
        stacked(area, [Fill(1), Percentage(50)])
    } else {
        stacked(area, [Fill(1), Length(0)])
    }
}
