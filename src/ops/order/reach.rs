//! How far a change reaches into the code on which coverage was recorded.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;

use super::inventory::Inventory;
use crate::change::FileStatus;
use crate::change::{ChangeKind, FileDiff, FileVersion};
use crate::domain::text::{extension, file_name};
use crate::domain::{Footprint, LineSet, ObjectId, Observations, Result, Role, TestId};
use crate::languages::LegacyLanguage;
use crate::languages::role_of;
use crate::syntax::{Outline, UnitKind};
use crate::workspace::ChangeRange;

#[derive(Default)]
pub struct Reach {
    pub everything: Option<String>,
    /// The changed methods' names and lines as they were, by path.
    methods: BTreeMap<String, Vec<(String, LineSet)>>,
    /// Files that changed outside the bodies of their methods, and those that import them directly.
    loosely: BTreeSet<String>,
    /// Whether each file of the inventory imports such a file, however indirectly.
    dependents: Vec<bool>,
}

#[derive(Default)]
struct Changed<'a> {
    /// By the path on the recorded tree.
    names: BTreeMap<&'a str, BTreeSet<&'a str>>,
    loose: BTreeSet<&'a str>,
    /// With a new function that the code there may already call by that name.
    grown: BTreeSet<&'a str>,
}

impl Reach {
    /// `since` leads from the recorded tree to the span's end. `own` are the span's changes, which may be older.
    pub fn of(
        span: &ChangeRange,
        tree: ObjectId,
        since: &[FileDiff],
        own: &[FileDiff],
        ambient: &Footprint,
        inventory: &Inventory,
    ) -> Result<Self> {
        let (mut reach, mut changed) = (Self::default(), Changed::default());
        for diff in since.iter().chain(own) {
            reach.everything = reach.everything.take().or_else(|| changed.add(diff));
        }
        let objects = span.objects.open()?;
        for (path, names) in &changed.names {
            let Some((text, language)) = objects.file_in(tree, path)?.zip(LegacyLanguage::of(path))
            else {
                continue;
            };
            let Some(outline) = Outline::of(&language.parse(&text)) else {
                changed.loose.insert(path);
                continue;
            };
            for (index, unit) in outline
                .units
                .iter()
                .enumerate()
                .filter(|(_, unit)| names.contains(&*unit.name))
            {
                let lines: LineSet = unit
                    .lines
                    .clone()
                    .filter(|line| outline.owner(*line) == index)
                    .collect();
                // A body on the line of its `def` cannot be told from the definition, and is left to the tests' own lines.
                if ambient.files.get(*path).is_some_and(|ran| {
                    lines
                        .iter()
                        .any(|line| line > unit.line && ran.lines.contains(line))
                }) {
                    changed.loose.insert(path);
                }
                reach
                    .methods
                    .entry((*path).into())
                    .or_default()
                    .push((unit.name.clone(), lines));
            }
        }
        // What Python runs on import can reach any test, and a conftest any test below it.
        let is_shared = |path: &&&str| {
            path.ends_with(".py")
                && role_of(path) != Role::Test
                && ambient.files.contains_key(**path)
        };
        reach.everything = reach.everything.or(changed
            .loose
            .iter()
            .find(is_shared)
            .map(|path| format!("code that runs on import changed in {path}")));
        let distances = inventory.graph.distances_to(
            changed
                .loose
                .iter()
                .filter_map(|path| inventory.place(path)),
        );
        let direct = inventory
            .files
            .iter()
            .zip(&distances)
            .filter(|(_, distance)| distance.is_some_and(|(distance, _)| distance <= 1));
        reach.loosely = changed
            .loose
            .iter()
            .chain(&changed.grown)
            .map(|path| (*path).into())
            .chain(direct.map(|((path, _), _)| path.clone()))
            .collect();
        reach.dependents = distances.iter().map(Option::is_some).collect();
        Ok(reach)
    }

    pub fn has_code(&self) -> bool {
        !self.methods.is_empty() || !self.loosely.is_empty()
    }

    pub fn methods_in(&self, footprint: &Footprint) -> Vec<String> {
        let files = self
            .methods
            .iter()
            .filter_map(|(path, methods)| Some((footprint.files.get(path)?, methods)));
        let ran = files.flat_map(|(ran, methods)| {
            methods
                .iter()
                .filter(|(_, lines)| lines.iter().any(|line| ran.lines.contains(line)))
        });
        ran.map(|(name, _)| name.clone()).collect()
    }

    /// Whether a test depends on a file that changed outside its methods.
    pub fn surrounds(&self, file: Option<usize>, footprint: &Footprint) -> bool {
        file.is_some_and(|file| self.dependents[file])
            || (!self.loosely.is_empty()
                && footprint
                    .files
                    .keys()
                    .any(|path| self.loosely.contains(path)))
    }
}

impl<'a> Changed<'a> {
    /// Gives the reason if the change can matter to every test.
    fn add(&mut self, diff: &'a FileDiff) -> Option<String> {
        let (path, paths) = (&*diff.path, [&*diff.path, diff.old_path()]);
        // Text beside code is read by it.
        let is_prose = role_of(path) == Role::Docs
            && (extension(path) != "txt" || !path.contains('/') || path.starts_with("doc"));
        if is_prose && !path.contains("src/") {
            self.loose.insert(path);
            return None;
        }
        let is_source =
            LegacyLanguage::of(path).is_some() && matches!(role_of(path), Role::Code | Role::Test);
        if !is_source
            || file_name(path) == "conftest.py"
            || (diff.status == FileStatus::Deleted || diff.status == FileStatus::Renamed)
                && role_of(path) == Role::Code
        {
            return Some(format!(
                "{path} changed, and coverage cannot tell which tests need it"
            ));
        }
        let Some((old, new)) = diff.old.outline.as_ref().zip(diff.new.outline.as_ref()) else {
            self.loose.extend(paths);
            return None;
        };
        let is_java = path.ends_with(".java");
        let has_imports = |outline: &Outline, lines: LineSet| {
            lines
                .iter()
                .any(|line| outline.owner(line) == 0 && outline.has_code(line))
        };
        let mut is_loose =
            is_java && (has_imports(old, diff.removed()) || has_imports(new, diff.changed()));
        for method in diff
            .methods
            .iter()
            .filter(|method| method.kind != ChangeKind::Reformatted)
        {
            let (was, is) = (
                method
                    .origin
                    .as_ref()
                    .filter(|origin| origin.path == diff.old_path()),
                method.unit.map(|unit| &new.units[unit]),
            );
            let was = was.map(|origin| &old.units[origin.unit]);
            for (path, name) in [(path, &*method.name)].into_iter().chain(
                method
                    .origin
                    .as_ref()
                    .map(|origin| (&*origin.path, &*origin.name)),
            ) {
                self.names.entry(path).or_default().insert(name);
            }
            let header = |source: &'a FileVersion, unit: &crate::syntax::Unit| {
                header(&source.text, *unit.lines.start(), unit.line)
            };
            is_loose |= match (was, is) {
                _ if was.or(is).is_none_or(|unit| unit.kind != UnitKind::Method) => true,
                (Some(was), Some(is)) => {
                    let (before, after) = (header(&diff.old, was), header(&diff.new, is));
                    // A cached result is worked out for one test, and handed to the rest.
                    before != after
                        || after.iter().any(|line| {
                            line.trim_start().starts_with(b"@") && line.contains_str("cache")
                        })
                }
                // A new test stands alone. A new method may override another, and a decorator runs on import.
                (None, Some(is)) => {
                    self.grown
                        .extend((role_of(path) == Role::Code).then_some(path));
                    let is_test = role_of(path) == Role::Test
                        && (is.simple_name().starts_with("test")
                            || header(&diff.new, is).concat().contains_str("Test"));
                    !is_test && (is.name.contains('.') || is.line > *is.lines.start())
                }
                _ => role_of(path) == Role::Code,
            };
        }
        self.loose.extend(paths.into_iter().filter(|_| is_loose));
        None
    }
}

/// A method's decorators or annotations, and the line of its name.
fn header(text: &[u8], first: u32, name: u32) -> Vec<&[u8]> {
    text.lines()
        .take(name as usize)
        .skip(first as usize - 1)
        .collect()
}

/// The tests that may use what `test` alone worked out: it was the first into some file, and ran lines there, between
/// lines that others run, that none of them did. That is how a lazy singleton or a static initializer looks.
pub fn run_once<'a>(test: &TestId, seen: &'a Observations) -> BTreeSet<&'a TestId> {
    let mut heirs = BTreeSet::new();
    for (path, own) in seen.footprints[test]
        .files
        .iter()
        .filter(|(path, _)| role_of(path) == Role::Code)
    {
        let visitors = seen.results.iter().filter_map(|result| {
            Some((
                &result.id,
                seen.footprints.get(&result.id)?.files.get(path)?,
            ))
        });
        let visitors: Vec<_> = visitors.collect();
        if visitors.first().is_none_or(|(first, _)| *first != test) {
            continue;
        }
        let has_way_of_its_own = |(line, ways): &(&u32, &u32)| {
            visitors[1..].iter().all(|(_, other)| {
                other
                    .branches
                    .get(line)
                    .is_none_or(|theirs| theirs & **ways != **ways)
            })
        };
        for (line, _) in own.branches.iter().filter(has_way_of_its_own) {
            heirs.extend(
                visitors[1..]
                    .iter()
                    .filter(|(_, other)| other.branches.contains_key(line))
                    .map(|(id, _)| *id),
            );
        }
    }
    heirs
}
