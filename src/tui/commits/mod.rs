//! The Commits tab: the history with its risk, a side pane on the selected commit, and its diff.

mod details;
mod generation;
mod history;
mod row;

use crossterm::event::KeyEvent;
use generation::Generation;
use history::History;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::text::{Line, Span};

use super::cursor::Cursor;
use super::diff::DiffView;
use super::keys::{Action, Offer};
use super::search::Search;
use super::tab::{Shared, Tab};
use super::task::Task;
use super::widgets::{key_hints, list, pane, placeholder};
use crate::domain::{CommitId, CommitLabel, Progress, RiskLevel};
use crate::git::LogEntry;
use crate::ops;
use crate::ops::changes::{self, Changes};

#[derive(Default)]
pub struct Commits {
    history: History,
    /// Indexes of the entries that pass the search and the filter.
    shown: Vec<usize>,
    cursor: Cursor,
    /// Where the user moved to, so that the selection follows it when rows come and go.
    chosen: Option<CommitId>,
    search: Search,
    risky_only: bool,
    /// The commit whose label is being asked for.
    labelling: Option<CommitId>,
    patch_of: Option<CommitId>,
    /// The selected commit's message and files.
    patch: Option<(String, Changes)>,
    patching: Task<(String, Changes)>,
    diff: Option<DiffView>,
    generation: Option<Generation>,
    list_area: Rect,
}

impl Commits {
    fn selected(&self) -> Option<&LogEntry> {
        self.history
            .entries
            .get(*self.shown.get(self.cursor.index)?)
    }

    fn filter(&mut self) {
        let query = self.search.query.to_lowercase();
        let History {
            entries, scores, ..
        } = &self.history;
        let is_risky = |entry: &LogEntry| {
            scores
                .get(&entry.id)
                .is_some_and(|judged| judged.scored.assessment.level > RiskLevel::Low)
        };
        // Lowering the case of every subject would be too slow for a key press.
        let pattern = regex::RegexBuilder::new(&regex::escape(&query))
            .case_insensitive(true)
            .build()
            .ok();
        let id = gix_hash::Prefix::from_hex(&query).ok();
        let matches = |entry: &LogEntry| {
            pattern.as_ref().is_some_and(|pattern| {
                pattern.is_match(&entry.subject) || pattern.is_match(&entry.author)
            }) || id.is_some_and(|id| {
                id.hex_len() <= entry.id.0.kind().len_in_hex() && id.cmp_oid(&entry.id.0).is_eq()
            })
        };
        let passes = |entry: &LogEntry| {
            (!self.risky_only || is_risky(entry)) && (query.is_empty() || matches(entry))
        };
        self.shown = (0..entries.len())
            .filter(|&index| passes(&entries[index]))
            .collect();
        let chosen = self
            .chosen
            .and_then(|id| self.shown.iter().position(|&index| entries[index].id == id));
        self.cursor.index = chosen.unwrap_or(0);
    }

    fn moved(&mut self) {
        let is_newest = self.shown.get(self.cursor.index) == Some(&0);
        self.chosen = self.selected().map(|entry| entry.id).filter(|_| !is_newest);
    }

    fn load_patch(&mut self, shared: &Shared) {
        let selected = self.selected().map(|entry| entry.id);
        if std::mem::replace(&mut self.patch_of, selected) != selected {
            self.patch = None;
            self.patching.cancel();
            let (workspace, Some(id)) = (shared.workspace.clone(), selected) else {
                return;
            };
            self.patching.queue(move |job, emit| {
                let message = workspace.repository.objects.open()?.commit(id)?.message;
                Changes::of_lines(changes::ChangeRange::of_commit(&workspace, id)?, job)
                    .map(|files| emit((message, files)))
            });
        }
    }

    fn label(&mut self, id: CommitId, verdict: Option<CommitLabel>, shared: &mut Shared) {
        if shared
            .or_complain(ops::label::record(&shared.workspace, id, verdict))
            .is_some()
        {
            shared.tell(
                verdict.map_or(format!("Withdrew the label of {}", id.short()), |verdict| {
                    format!("Labelled {} {}", id.short(), verdict.into_str())
                }),
            );
            if let Some(judged) = self.history.scores.get_mut(&id) {
                judged.scored.label = verdict;
            }
        }
    }

    /// One job at a time.
    fn generate(&mut self, shared: &mut Shared) {
        let Some(entry) = self.selected() else { return };
        let (id, title) = (
            entry.id,
            format!("Generated tests · {} {}", entry.id.short(), entry.subject),
        );
        match self
            .generation
            .as_mut()
            .filter(|generation| generation.is_running())
        {
            Some(running) if running.commit == id => running.is_shown = true,
            Some(running) => shared.tell(format!(
                "Still generating for {}; {} stops that",
                running.commit.short(),
                shared.keymap.key(Action::Cancel)
            )),
            None => self.generation = Some(Generation::open(id, title, shared)),
        }
    }

    fn shown_generation(&mut self) -> Option<&mut Generation> {
        self.generation
            .as_mut()
            .filter(|generation| generation.is_shown)
    }

    fn title(&self) -> String {
        self.search.titled(if self.risky_only {
            "Risky commits"
        } else {
            "Commits"
        })
    }
}

impl Tab for Commits {
    fn title(&self) -> &'static str {
        "Commits"
    }

    fn refresh(&mut self, shared: &mut Shared) {
        self.history.refresh(&shared.workspace);
        self.diff.iter_mut().for_each(|diff| diff.refresh(shared));
    }

    fn poll(&mut self, shared: &mut Shared) -> bool {
        let was_loading = self.history.is_loading();
        let mut changed = self.history.poll(shared);
        if changed {
            self.filter();
        }
        self.load_patch(shared);
        for patch in self.patching.poll() {
            self.patch = shared.or_complain(patch);
            changed = true;
        }
        changed |= self.diff.as_mut().is_some_and(|diff| diff.poll(shared));
        changed |= self
            .generation
            .as_mut()
            .is_some_and(|generation| generation.poll(shared));
        changed || was_loading != self.history.is_loading()
    }

    fn cancel(&mut self) {
        self.generation.iter_mut().for_each(Generation::cancel);
    }

    fn is_busy(&self) -> bool {
        self.generation.as_ref().is_some_and(Generation::is_running)
            || self.history.is_loading()
            || self.patching.is_running()
            || self.diff.as_ref().is_some_and(DiffView::is_busy)
    }

    fn progress(&self) -> Option<Progress> {
        self.generation
            .as_ref()
            .and_then(Generation::progress)
            .or_else(|| self.history.progress())
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(generation) = self
            .generation
            .as_ref()
            .filter(|generation| generation.is_shown)
        {
            return generation.offers();
        }
        if let Some(diff) = &self.diff {
            return [vec![(Action::Back, "back")], diff.offers()].concat();
        }
        let risky = if self.risky_only {
            "all commits"
        } else {
            "risky only"
        };
        let mut offers = vec![
            (Action::Open, "diff"),
            (Action::Generate, "generate tests"),
            (Action::Search, "search"),
            (Action::Risky, risky),
            (Action::Label, "label"),
        ];
        offers.extend(
            (self.risky_only || !self.search.query.is_empty()).then_some((Action::Back, "clear")),
        );
        offers
    }

    fn act(&mut self, action: Action, shared: &mut Shared) {
        if let Some(generation) = self.shown_generation() {
            return generation.act(action, shared);
        }
        match (&mut self.diff, action) {
            (Some(_), Action::Back) => self.diff = None,
            (Some(diff), _) => diff.act(action, shared),
            (None, Action::Open | Action::Right) => {
                self.diff = self.selected().map(|entry| {
                    DiffView::of_commit(
                        entry.id,
                        format!("{} {}", entry.id.short(), entry.subject),
                        shared,
                    )
                });
            }
            (None, Action::Generate) => self.generate(shared),
            (None, Action::Search) => self.search.is_open = true,
            (None, Action::Label) => match self.selected() {
                Some(entry) if entry.is_merge => {
                    shared.tell("Merges are not scored; label a commit that it brings in")
                }
                entry => self.labelling = entry.map(|entry| entry.id),
            },
            (None, Action::Risky) => {
                self.risky_only = !self.risky_only;
                self.filter();
            }
            (None, Action::Back) => {
                self.risky_only &= !std::mem::take(&mut self.search.query).is_empty();
                self.filter();
            }
            (None, _) => {
                self.cursor.act(action, self.shown.len());
                self.moved();
            }
        }
    }

    fn click(&mut self, at: Position, _: &mut Shared) {
        if let Some(diff) = &mut self.diff {
            diff.click(at);
        } else if self.list_area.contains(at) && self.shown_generation().is_none() {
            self.cursor
                .click((at.y - self.list_area.y).into(), self.shown.len());
            self.moved();
        }
    }

    fn prompt(&self, shared: &Shared) -> Option<Line<'static>> {
        let Some(id) = self.labelling else {
            return self.search.prompt(&shared.theme);
        };
        let answers = [
            ("d", "defective"),
            ("c", "clean"),
            ("x", "no label"),
            ("Esc", "cancel"),
        ];
        let hints = key_hints(answers.map(|(key, what)| (key.into(), what)), &shared.theme);
        Some(
            std::iter::once(Span::raw(format!("Label {}:  ", id.short())))
                .chain(hints)
                .collect(),
        )
    }

    fn type_key(&mut self, key: KeyEvent, shared: &mut Shared) {
        if let Some(id) = self.labelling.take() {
            let answers = [
                ('d', Some(CommitLabel::Defective)),
                ('c', Some(CommitLabel::Clean)),
                ('x', None),
            ];
            if let Some((_, verdict)) = answers
                .into_iter()
                .find(|answer| key.code.is_char(answer.0))
            {
                self.label(id, verdict, shared);
            }
            return;
        }
        let before = self.search.query.clone();
        match self.search.type_key(key) {
            Some(action) => self.act(action, shared),
            None if self.search.query == before => self.moved(),
            None => self.filter(),
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &Shared) {
        if let Some(generation) = self.shown_generation() {
            return generation.draw(frame, area, shared);
        }
        if let Some(diff) = &mut self.diff {
            return diff.draw(frame, area, shared);
        }
        let layout = match (area.width, area.height) {
            (100.., _) => Layout::horizontal([
                Constraint::Fill(1),
                Constraint::Length((area.width * 2 / 5).min(72)),
            ]),
            (_, 16..) => Layout::vertical([Constraint::Fill(1), Constraint::Percentage(50)]),
            _ => Layout::vertical([Constraint::Fill(1), Constraint::Length(0)]),
        };
        let [left, side] = area.layout(&layout);
        let place = format!(
            "{} of {}",
            self.shown.len().min(self.cursor.index + 1),
            self.shown.len()
        );
        let inside = pane(frame, left, &Commits::title(self), &place, &shared.theme);
        self.list_area = inside;
        let row = |index: usize| {
            row::line(
                &self.history.entries[self.shown[index]],
                &self.history,
                inside.width.into(),
                &shared.theme,
            )
        };
        list(
            frame,
            inside,
            &mut self.cursor,
            self.shown.len(),
            shared.theme.selection,
            row,
        );
        if self.shown.is_empty() {
            let none = format!(
                "No commit matches. {} shows them all.",
                shared.keymap.key(Action::Back)
            );
            placeholder(
                frame,
                inside,
                if self.history.is_loading() {
                    "Reading history…"
                } else {
                    &none
                },
                &shared.theme,
            );
        }
        details::draw(
            frame,
            side,
            self.selected(),
            &self.history,
            self.patch.as_ref(),
            &shared.theme,
        );
    }
}
