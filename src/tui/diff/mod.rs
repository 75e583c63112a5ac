//! A diff: its files and methods on the left, and all their lines as one document on the right.

mod lines;
mod rows;

use std::collections::HashMap;
use std::sync::Arc;

pub use lines::file_row;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use rows::{Document, Part, Row};

use super::cursor::Cursor;
use super::keys::{Action, Offer};
use super::source::Colouring;
use super::tab::Shared;
use super::task::Task;
use super::widgets::{list, pane, placeholder};
use crate::domain::{CommitId, Job, Result};
use crate::ops::Workspace;
use crate::ops::changes::{ChangeRange, Changes, Given};
use crate::ops::test::Order;

const SIDEWAYS_STEP: usize = 16;

enum Loaded {
    Changes(Box<Changes>, Document),
    Colours(usize, [Colouring; 2]),
}

#[derive(Default)]
pub struct DiffView {
    /// `None` for the branch with its uncommitted work.
    commit: Option<CommitId>,
    title: Option<String>,
    changes: Option<Arc<Changes>>,
    document: Document,
    /// Of the old and new version, for the files that have been in sight.
    colourings: HashMap<usize, [Colouring; 2]>,
    uncoloured: Vec<usize>,
    loading: Task<Loaded>,
    colouring: Task<Loaded>,
    cursor: Cursor,
    outline: Cursor,
    sideways: usize,
    areas: [Rect; 2],
}

fn load(workspace: &Workspace, commit: Option<CommitId>, job: &Job) -> Result<Loaded> {
    let span = commit.map_or_else(
        || ChangeRange::resolve(workspace, None),
        |commit| ChangeRange::of_commit(workspace, commit),
    )?;
    let changes = Changes::of_lines(span, job)?
        .with_methods(job)?
        .with_coverage(workspace, &Given::default(), job)?;
    let document = Document::of(&changes);
    Ok(Loaded::Changes(Box::new(changes), document))
}

impl DiffView {
    pub fn of_commit(commit: CommitId, title: String, shared: &Shared) -> Self {
        let mut view = Self {
            commit: Some(commit),
            title: Some(title),
            ..Self::default()
        };
        view.refresh(shared);
        view
    }

    pub fn refresh(&mut self, shared: &Shared) {
        let (workspace, commit) = (shared.workspace.clone(), self.commit);
        self.loading
            .replace(move |job, emit| load(&workspace, commit, job).map(emit));
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_running() || self.colouring.is_running() || !self.uncoloured.is_empty()
    }

    pub fn poll(&mut self, shared: &mut Shared) -> bool {
        let arrived: Vec<_> = self
            .colouring
            .poll()
            .into_iter()
            .chain(self.loading.poll())
            .collect();
        let changed = !arrived.is_empty();
        for loaded in arrived
            .into_iter()
            .filter_map(|loaded| shared.or_complain(loaded))
        {
            match loaded {
                Loaded::Changes(changes, document) => self.show(*changes, document),
                Loaded::Colours(file, colours) => drop(self.colourings.insert(file, colours)),
            }
        }
        if let Some((changes, file)) = self
            .changes
            .clone()
            .filter(|_| !self.colouring.is_running())
            .and_then(|changes| Some((changes, self.uncoloured.pop()?)))
        {
            self.colouring.queue(move |_, emit| {
                let diff = &changes.files[file].diff;
                emit(Loaded::Colours(
                    file,
                    [&diff.old, &diff.new].map(|side| Colouring::of(&diff.path, &side.text)),
                ));
                Ok(())
            });
        }
        changed
    }

    /// Stays at the same place in the same file.
    fn show(&mut self, changes: Changes, document: Document) {
        let place = self
            .place()
            .map(|(path, row)| (path.to_owned(), row.line()));
        let same_place = |row: &Row| {
            place.as_ref().is_some_and(|(path, line)| {
                changes.files[row.file].diff.path == *path && row.line() >= *line
            })
        };
        if self.document.rows != document.rows {
            self.cursor.index = document
                .rows
                .iter()
                .position(same_place)
                .unwrap_or(self.cursor.index);
        }
        self.colouring.cancel();
        (self.colourings, self.uncoloured) = Default::default();
        (self.changes, self.document) = (Some(Arc::new(changes)), document);
    }

    fn place(&self) -> Option<(&str, Row)> {
        let row = *self.document.rows.get(self.cursor.index)?;
        Some((&self.changes.as_ref()?.files[row.file].diff.path, row))
    }

    pub fn offers(&self) -> Vec<Offer> {
        vec![
            (Action::NextUntested, "next untested"),
            (Action::Test, "run tests"),
            (Action::Edit, "edit"),
            (Action::NextFile, "next file"),
            (Action::PreviousFile, "previous file"),
            (Action::PreviousUntested, "previous untested"),
            (Action::Left, "scroll left"),
            (Action::Right, "scroll right"),
        ]
    }

    pub fn act(&mut self, action: Action, shared: &mut Shared) {
        let (at, rows) = (self.cursor.index, &self.document.rows);
        let mut headings = self
            .document
            .outline
            .iter()
            .filter(|entry| entry.method.is_none())
            .map(|entry| entry.row);
        match action {
            Action::NextFile => self
                .cursor
                .jump(headings.find(|row| *row > at).unwrap_or(at)),
            Action::PreviousFile => self
                .cursor
                .jump(headings.rfind(|row| *row < at).unwrap_or(0)),
            Action::NextUntested => self.go_to_untested(
                (at + 1..rows.len()).chain(0..rows.len().min(at + 1)),
                shared,
            ),
            Action::PreviousUntested => {
                self.go_to_untested((at..rows.len()).chain(0..at).rev(), shared)
            }
            Action::Left => self.sideways = self.sideways.saturating_sub(SIDEWAYS_STEP),
            Action::Right => self.sideways += SIDEWAYS_STEP,
            Action::Test => shared.run_tests(Order {
                revision: self.commit.map(|commit| commit.to_string()),
                ..Order::default()
            }),
            Action::Edit | Action::Open => {
                let changed = rows[at.min(rows.len())..]
                    .iter()
                    .find(|row| matches!(row.part, Part::Added(_) | Part::Deleted(..)));
                if let Some((path, row)) = self.place() {
                    shared.edit(
                        path,
                        row.line()
                            .or(changed
                                .filter(|next| next.file == row.file)
                                .and_then(|next| next.line()))
                            .unwrap_or(1),
                    );
                }
            }
            _ => self.cursor.act(action, rows.len()),
        }
    }

    /// To the start of the first stretch of untested lines among `rows`.
    fn go_to_untested(&mut self, mut rows: impl Iterator<Item = usize>, shared: &mut Shared) {
        let Some(changes) = &self.changes else { return };
        let is_untested = |index: usize| {
            let Row { file, part } = self.document.rows[index];
            let delta = &changes.files[file].delta;
            matches!(part, Part::Added(line) | Part::Same(line) if delta.uncovered.contains(line) || delta.lost.contains(line))
        };
        match rows.find(|&index| is_untested(index) && !is_untested(index - 1)) {
            Some(row) => self.cursor.jump(row),
            None if changes.unmeasured().is_empty() => shared.tell("No changed line is untested"),
            None => shared.tell(format!(
                "Some files are unmeasured; {} runs the tests",
                shared.keymap.key(Action::Test)
            )),
        }
    }

    pub fn click(&mut self, at: Position) {
        let ([outline, lines], entries) = (self.areas, &self.document.outline);
        if outline.contains(at) && !entries.is_empty() {
            self.outline.click((at.y - outline.y).into(), entries.len());
            self.cursor.jump(entries[self.outline.index].row);
        } else if lines.contains(at) {
            self.cursor
                .click((at.y - lines.y).into(), self.document.rows.len());
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, Shared { theme, keymap, .. }: &Shared) {
        let side = if area.width < 70 {
            0
        } else {
            (area.width * 3 / 10).clamp(28, 50)
        };
        let [left, right] = area.layout(&Layout::horizontal([
            Constraint::Length(side),
            Constraint::Fill(1),
        ]));
        let Some(changes) = self.changes.clone() else {
            let inside = pane(
                frame,
                area,
                self.title.as_deref().unwrap_or("Changes"),
                "",
                theme,
            );
            return placeholder(
                frame,
                inside,
                if self.is_busy() { "Comparing…" } else { "" },
                theme,
            );
        };
        let run = keymap.key(Action::Test);
        let state = match &changes.stale {
            Some(_) => format!("the coverage is stale; {run} runs the tests"),
            None if !changes.has_coverage => format!("no coverage yet; {run} runs the tests"),
            None if usize::from(right.width) > 100 => {
                format!("{}   {}", lines::LEGEND, changes.summary())
            }
            None => changes.summary(),
        };
        let title = self.title.clone().unwrap_or_else(|| changes.span.title());
        let (outline, body) = (
            pane(frame, left, "Files", "", theme),
            pane(frame, right, &title, &state, theme),
        );
        self.areas = [outline, body];
        let Document {
            rows,
            outline: entries,
        } = &self.document;
        self.outline.index = entries
            .partition_point(|entry| entry.row <= self.cursor.index)
            .saturating_sub(1);
        list(
            frame,
            outline,
            &mut self.outline,
            entries.len(),
            theme.selection,
            |index| {
                let (file, width) = (&changes.files[entries[index].file], outline.width.into());
                entries[index].method.map_or_else(
                    || file_row(file, width, theme),
                    |method| lines::method_row(file, &file.diff.methods[method], width, theme),
                )
            },
        );
        list(
            frame,
            body,
            &mut self.cursor,
            rows.len(),
            theme.selection,
            |index| {
                let (Row { file: place, part }, file) =
                    (rows[index], &changes.files[rows[index].file]);
                let colours = self.colourings.entry(place).or_insert_with(|| {
                    self.uncoloured.push(place);
                    [&file.diff.old, &file.diff.new].map(|side| Colouring::plain(&side.text))
                });
                lines::line(file, part, colours, self.sideways, theme)
            },
        );
        if rows.is_empty() {
            let empty = if self.commit.is_some() {
                "No file changed.".into()
            } else {
                let open = keymap.key(Action::Open);
                format!(
                    "Nothing has changed since the main branch. Edits show here as you save them; {open} in tab 1 shows a commit."
                )
            };
            placeholder(frame, body, &empty, theme);
        }
    }
}
