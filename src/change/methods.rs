//! Pairs the methods of two versions, to tell edits from moves, renames and new layout.

use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Detail, FileDiff, FileVersion};
use crate::domain::{Job, LineSet, Result};
use crate::languages::LegacyLanguage;
use crate::syntax::{Unit, UnitKind};

/// Shorter bodies are alike by chance, so they are not followed into other files under other names.
const DISTINCTIVE_TOKENS: u32 = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Edited,
    Removed,
    Moved,
    Renamed,
    /// Only layout or comments differ.
    Reformatted,
}

impl ChangeKind {
    pub fn into_str(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Edited => "edited",
            Self::Removed => "removed",
            Self::Moved => "moved",
            Self::Renamed => "renamed",
            Self::Reformatted => "reformatted",
        }
    }

    pub fn is_new_code(self) -> bool {
        matches!(self, Self::Added | Self::Edited)
    }
}

#[derive(Debug, Clone)]
pub struct MethodChange {
    pub kind: ChangeKind,
    pub name: String,
    /// In the old version if the method was removed.
    pub line: u32,
    /// Its index in the new outline, unless it was removed.
    pub unit: Option<usize>,
    pub origin: Option<Origin>,
    /// Its own changed lines, in the new version.
    pub changed: LineSet,
}

/// The method as it was.
#[derive(Debug, Clone)]
pub struct Origin {
    pub path: String,
    pub name: String,
    /// Its index in that file's old outline.
    pub unit: usize,
}

#[derive(Clone, Copy)]
struct Placed<'a> {
    file: usize,
    index: usize,
    unit: &'a Unit,
}

/// Fills in the outlines and methods of every Java and Python file.
pub fn find_methods(files: &mut [&mut FileDiff], detail: Detail, job: &Job) -> Result<()> {
    files.par_iter_mut().try_for_each(|file| {
        job.check_cancelled()
            .map(|()| super::outlines::fill(file, detail))
    })?;
    let (mut old, mut new) = (
        units(files, |file| &file.old),
        units(files, |file| &file.new),
    );
    let mut pairs = Vec::new();
    pair(&mut old, &mut new, &mut pairs, |at| {
        Some((at.file, &at.unit.name, at.unit.fingerprint))
    });
    pair(&mut old, &mut new, &mut pairs, |at| {
        Some((at.file, &at.unit.name))
    });
    pair(&mut old, &mut new, &mut pairs, |at| {
        Some((at.file, at.unit.name_without_parameters()))
    });
    pair(&mut old, &mut new, &mut pairs, |at| {
        Some((at.unit.simple_name(), at.unit.fingerprint))
    });
    pair(&mut old, &mut new, &mut pairs, |at| {
        Some((at.file, at.unit.fingerprint))
    });
    pair(&mut old, &mut new, &mut pairs, |at| {
        (at.unit.tokens >= DISTINCTIVE_TOKENS).then_some(at.unit.fingerprint)
    });

    let touched: Vec<_> = files
        .iter()
        .map(|file| {
            (
                by_unit(&file.old, &file.removed()),
                by_unit(&file.new, &file.changed()),
            )
        })
        .collect();
    let pairs = pairs.into_iter().map(|(old, new)| (Some(old), Some(new)));
    let alone = old
        .into_iter()
        .map(|old| (Some(old), None))
        .chain(new.into_iter().map(|new| (None, Some(new))));
    let change = |(old, new): (Option<Placed>, Option<Placed>)| {
        let at = new.or(old)?;
        let changed = new
            .and_then(|new| touched[new.file].1.get(&new.index))
            .cloned()
            .unwrap_or_default();
        let kind = match (old, new) {
            (Some(old), Some(new)) => {
                let removed = touched[old.file]
                    .0
                    .get(&old.index)
                    .cloned()
                    .unwrap_or_default();
                kind_of(files, (old, &removed), (new, &changed))?
            }
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
        };
        let origin = old.map(|old| Origin {
            path: files[old.file].old_path().into(),
            name: old.unit.name.clone(),
            unit: old.index,
        });
        let (name, line, unit) = (at.unit.name.clone(), at.unit.line, new.map(|new| new.index));
        Some((
            at.file,
            MethodChange {
                kind,
                name,
                line,
                unit,
                origin,
                changed,
            },
        ))
    };
    let mut changes: Vec<_> = pairs.chain(alone).filter_map(change).collect();
    changes.sort_by_key(|(_, change)| (change.unit.is_none(), change.line, change.unit));
    changes
        .into_iter()
        .for_each(|(file, change)| files[file].methods.push(change));
    Ok(())
}

/// Java's imports are no code of their own, and an anonymous class has none beside its methods.
fn units<'a>(
    files: &'a [&mut FileDiff],
    side: impl Fn(&'a FileDiff) -> &'a FileVersion,
) -> Vec<Placed<'a>> {
    let mut found = Vec::new();
    for (file, diff) in files.iter().enumerate() {
        let is_java = LegacyLanguage::of(&diff.path) == Some(LegacyLanguage::Java);
        let is_code = |unit: &Unit| match unit.kind {
            UnitKind::File => !is_java && unit.tokens > 0 && !side(diff).text.is_empty(),
            UnitKind::Class => !unit.name.ends_with('>'),
            _ => true,
        };
        let units = side(diff)
            .outline
            .iter()
            .flat_map(|outline| outline.units.iter().enumerate());
        found.extend(
            units
                .filter(|(_, unit)| is_code(unit))
                .map(|(index, unit)| Placed { file, index, unit }),
        );
    }
    found
}

/// Takes the units with equal keys out of both lists, pairing namesakes in their order.
fn pair<'a, K: Hash + Eq>(
    old: &mut Vec<Placed<'a>>,
    new: &mut Vec<Placed<'a>>,
    pairs: &mut Vec<(Placed<'a>, Placed<'a>)>,
    key: impl Fn(Placed<'a>) -> Option<K>,
) {
    let mut waiting: FxHashMap<K, Vec<usize>> = FxHashMap::default();
    for (index, key) in old
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, at)| Some((index, key(*at)?)))
    {
        waiting.entry(key).or_default().push(index);
    }
    let mut taken = vec![false; old.len()];
    new.retain(|at| {
        let partner = key(*at).and_then(|key| waiting.get_mut(&key)?.pop());
        partner
            .inspect(|&index| taken[index] = true)
            .map(|index| pairs.push((old[index], *at)))
            .is_none()
    });
    let mut taken = taken.into_iter();
    old.retain(|_| taken.next() == Some(false));
}

fn by_unit(source: &FileVersion, lines: &LineSet) -> FxHashMap<usize, LineSet> {
    let mut owned: FxHashMap<usize, Vec<u32>> = FxHashMap::default();
    if let Some(outline) = &source.outline {
        lines
            .iter()
            .for_each(|line| owned.entry(outline.owner(line)).or_default().push(line));
    }
    owned
        .into_iter()
        .map(|(unit, lines)| (unit, lines.into_iter().collect()))
        .collect()
}

/// `None` if nothing happened to it.
fn kind_of(
    files: &[&mut FileDiff],
    (old, removed): (Placed, &LineSet),
    (new, changed): (Placed, &LineSet),
) -> Option<ChangeKind> {
    let (was, is) = (&files[old.file].old, &files[new.file].new);
    if old.unit.fingerprint != new.unit.fingerprint {
        return Some(ChangeKind::Edited);
    }
    if old.unit.simple_name() != new.unit.simple_name() {
        return Some(ChangeKind::Renamed);
    }
    if old.file != new.file {
        return Some(ChangeKind::Moved);
    }
    // The blank lines and comments between methods belong to the class or file, and say nothing of it.
    let counts = |source: &FileVersion, line| {
        new.unit.kind == UnitKind::Method
            || source
                .outline
                .as_ref()
                .is_some_and(|outline| outline.has_code(line))
    };
    if !changed.iter().any(|line| counts(is, line)) && !removed.iter().any(|line| counts(was, line))
    {
        return None;
    }
    if old.unit.name == new.unit.name && !own_lines(was, old).eq(own_lines(is, new)) {
        return Some(ChangeKind::Reformatted);
    }
    // Otherwise the diff only matched a closing brace or a decorator with a neighbour's.
    changed.contains(new.unit.line).then_some(ChangeKind::Moved)
}

fn own_lines<'a>(source: &'a FileVersion, at: Placed<'a>) -> impl Iterator<Item = &'a [u8]> {
    let lines = (1..).zip(source.text.split(|byte| *byte == b'\n'));
    let owns = move |line| {
        source
            .outline
            .as_ref()
            .is_some_and(|outline| outline.owner(line) == at.index)
    };
    lines
        .take(*at.unit.lines.end() as usize)
        .filter(move |(line, _)| owns(*line))
        .map(|(_, text)| text)
}
