//! A diff laid out as one document, with an outline of its files and methods.

use std::ops::RangeInclusive;

use crate::ops::changes::{ChangedFile, Changes};

const CONTEXT: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Row {
    pub file: usize,
    pub part: Part,
}

/// Lines are counted from one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Heading,
    Gap,
    Same(u32),
    Added(u32),
    /// The old line, and the new line that it stood before.
    Deleted(u32, u32),
}

pub struct Entry {
    pub file: usize,
    pub method: Option<usize>,
    pub row: usize,
}

#[derive(Default)]
pub struct Document {
    pub rows: Vec<Row>,
    /// In the order of their rows.
    pub outline: Vec<Entry>,
}

impl Row {
    /// The nearest line of the new version.
    pub fn line(self) -> Option<u32> {
        match self.part {
            Part::Same(line) | Part::Added(line) | Part::Deleted(_, line) => Some(line),
            Part::Heading | Part::Gap => None,
        }
    }
}

impl Document {
    pub fn of(changes: &Changes) -> Self {
        let mut document = Self::default();
        for (index, file) in changes.files.iter().enumerate() {
            let (start, parts) = (document.rows.len(), parts(file));
            let lines = |pick: fn(Part) -> Option<u32>| -> Vec<_> {
                parts
                    .iter()
                    .enumerate()
                    .filter_map(|(row, part)| Some((pick(*part)?, row)))
                    .collect()
            };
            let added = lines(|part| {
                if let Part::Added(line) = part {
                    Some(line)
                } else {
                    None
                }
            });
            let deleted = lines(|part| {
                if let Part::Deleted(line, _) = part {
                    Some(line)
                } else {
                    None
                }
            });
            let cuts = lines(|part| {
                if let Part::Deleted(_, line) = part {
                    Some(line)
                } else {
                    None
                }
            });
            let row_from = |rows: &[(u32, usize)], line| {
                rows.get(rows.partition_point(|row| row.0 < line))
                    .map_or(0, |row| row.1)
            };
            let methods = file.diff.methods.iter().enumerate().map(|(place, method)| {
                let row = match (method.changed.iter().next(), method.unit) {
                    (Some(line), _) => row_from(&added, line),
                    (None, Some(_)) => row_from(&cuts, method.line),
                    (None, None) => row_from(&deleted, method.line),
                };
                Entry {
                    file: index,
                    method: Some(place),
                    row: start + row,
                }
            });
            document.outline.extend(
                [Entry {
                    file: index,
                    method: None,
                    row: start,
                }]
                .into_iter()
                .chain(methods),
            );
            document
                .rows
                .extend(parts.iter().map(|&part| Row { file: index, part }));
        }
        document.outline.sort_by_key(|entry| entry.row);
        document
    }
}

/// The changed lines and those whose coverage moved, each with its neighbours.
fn parts(ChangedFile { diff, delta, .. }: &ChangedFile) -> Vec<Part> {
    let length = bstr::ByteSlice::lines(&diff.new.text[..]).count() as u32;
    let around = |first: u32, last: u32| {
        first.saturating_sub(CONTEXT).max(1)..=(last + CONTEXT).min(length + 1)
    };
    let moved = delta
        .gained
        .iter()
        .chain(delta.lost.iter())
        .chain(delta.shifts.keys().copied());
    let mut wanted: Vec<_> = diff
        .hunks
        .iter()
        .map(|hunk| around(hunk.new.start + 1, hunk.new.end))
        .chain(moved.map(|line| around(line, line)))
        .collect();
    wanted.sort_by_key(|lines| *lines.start());
    wanted.dedup_by(|next: &mut RangeInclusive<u32>, last| {
        let joins = *next.start() <= last.end() + 1;
        *last = *last.start()..=if joins {
            *last.end().max(next.end())
        } else {
            *last.end()
        };
        joins
    });

    let (mut parts, mut hunks, changed) = (
        vec![Part::Heading],
        diff.hunks.iter().peekable(),
        diff.changed(),
    );
    for passage in wanted {
        for line in passage {
            if let Some(hunk) = hunks.next_if(|hunk| hunk.new.start + 1 == line) {
                parts.extend(hunk.old.clone().map(|old| Part::Deleted(old + 1, line)));
            }
            parts.extend((line <= length).then(|| {
                if changed.contains(line) {
                    Part::Added(line)
                } else {
                    Part::Same(line)
                }
            }));
        }
        parts.push(Part::Gap);
    }
    parts
}
