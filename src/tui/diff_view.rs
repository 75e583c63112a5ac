//! A diff: its files on the left, and all their lines as one document on the right.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::cursor::Cursor;
use super::keys::{Action, Offer};
use super::tab::Shared;
use super::theme::Theme;
use super::widgets::{fitted_path, list, pane, placeholder};
use crate::domain::text::{printable, printable_source};
use crate::ops::patch::{FilePatch, Patch};

const SIDEWAYS_STEP: usize = 16;

#[derive(Clone, Copy)]
enum Row {
    Heading(usize),
    Gap,
    Line { file: usize, passage: usize, line: usize },
}

pub struct DiffView {
    title: String,
    patch: Arc<Patch>,
    rows: Vec<Row>,
    headings: Vec<usize>,
    cursor: Cursor,
    files: Cursor,
    sideways: usize,
    areas: [Rect; 2],
}

impl DiffView {
    pub fn new(title: String, patch: Arc<Patch>) -> Self {
        let (mut rows, mut headings) = (Vec::new(), Vec::new());
        for (file, FilePatch { passages, .. }) in patch.files.iter().enumerate() {
            headings.push(rows.len());
            rows.push(Row::Heading(file));
            for (passage, lines) in passages.iter().enumerate() {
                rows.extend((0..lines.len()).map(|line| Row::Line { file, passage, line }).chain([Row::Gap]));
            }
        }
        let (cursor, files, areas) = Default::default();
        Self { title, patch, rows, headings, cursor, files, sideways: 0, areas }
    }

    pub fn offers(&self) -> Vec<Offer> {
        vec![
            (Action::NextFile, "next file"),
            (Action::PreviousFile, "previous file"),
            (Action::Left, "scroll left"),
            (Action::Right, "scroll right"),
        ]
    }

    pub fn act(&mut self, action: Action, _: &mut Shared) {
        let at = self.cursor.index;
        match action {
            Action::NextFile => self.cursor.jump(self.headings.iter().copied().find(|row| *row > at).unwrap_or(at)),
            Action::PreviousFile => self.cursor.jump(self.headings.iter().copied().rfind(|row| *row < at).unwrap_or(0)),
            Action::Left => self.sideways = self.sideways.saturating_sub(SIDEWAYS_STEP),
            Action::Right => self.sideways += SIDEWAYS_STEP,
            _ => self.cursor.act(action, self.rows.len()),
        }
    }

    pub fn click(&mut self, at: Position) {
        let [files, lines] = self.areas;
        if files.contains(at) && !self.headings.is_empty() {
            self.files.click((at.y - files.y).into(), self.headings.len());
            self.cursor.jump(self.headings[self.files.index]);
        } else if lines.contains(at) {
            self.cursor.click((at.y - lines.y).into(), self.rows.len());
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, Shared { theme, .. }: &Shared) {
        let side = if area.width < 70 { 0 } else { (area.width * 3 / 10).min(50) };
        let [left, right] = area.layout(&Layout::horizontal([Constraint::Length(side), Constraint::Fill(1)]));
        let (files, lines) = (pane(frame, left, "Files", "", theme), pane(frame, right, &self.title, "", theme));
        self.areas = [files, lines];
        self.files.index = self.headings.partition_point(|row| *row <= self.cursor.index).saturating_sub(1);
        let patch = &self.patch;
        list(frame, files, &mut self.files, patch.files.len(), theme.selection, |file| {
            file_row(&patch.files[file], files.width.into(), theme)
        });
        list(frame, lines, &mut self.cursor, self.rows.len(), theme.selection, |row| {
            line(patch, self.rows[row], self.sideways, theme)
        });
        if self.rows.is_empty() {
            placeholder(frame, lines, "No file changed.", theme);
        }
    }
}

fn line(patch: &Patch, row: Row, sideways: usize, theme: &Theme) -> Line<'static> {
    match row {
        Row::Gap => Line::default(),
        Row::Heading(file) => {
            let file = &patch.files[file];
            let remark =
                file.renamed_from.as_ref().map(|old| format!("renamed from {old}")).or(file.note.map(Into::into));
            Line::from(vec![
                Span::styled(printable(&file.path), theme.title),
                Span::styled(printable(&format!("  {}", remark.unwrap_or_default())), theme.faint),
            ])
        }
        Row::Line { file, passage, line } => {
            let line = &patch.files[file].passages[passage][line];
            let (sign, style) = match (line.old, line.new) {
                (None, _) => (Span::styled("+", theme.added), theme.added_line),
                (_, None) => (Span::styled("-", theme.deleted), theme.deleted_line),
                _ => (Span::raw(" "), Style::new()),
            };
            let number = Span::styled(format!("{:>5} ", line.new.or(line.old).unwrap_or(0)), theme.faint);
            Line::from(vec![
                number,
                sign,
                Span::raw(printable_source(&line.text).chars().skip(sideways).collect::<String>()),
            ])
            .style(style)
        }
    }
}

pub fn file_row(file: &FilePatch, width: usize, theme: &Theme) -> Line<'static> {
    let change = |sign, lines: usize, style| {
        Span::styled(if lines > 0 { format!(" {sign}{lines}") } else { String::new() }, style)
    };
    let (added, deleted) = (change('+', file.added, theme.added), change('-', file.deleted, theme.deleted));
    let path = fitted_path(&file.path, width.saturating_sub(2 + added.width() + deleted.width()));
    Line::from(vec![Span::styled(format!("{} ", file.status), theme.faint), Span::raw(path), added, deleted])
}
