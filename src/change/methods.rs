//! Says what happened to each method, telling edits from moves, renames and new layout.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::file_diff::{FileDiff, FileVersion};
use super::method_change::{ChangeKind, MethodChange, MethodOrigin};
use super::outlines::{OutlineDetail, fill_outlines};
use super::pairing::{LocatedUnit, Pairing, UnitPair};
use crate::domain::{Job, LineSet, Result};
use crate::languages;
use crate::syntax::{Unit, UnitKind};

/// Fills in the outlines and the changed methods of every file whose language is known.
pub fn find_methods(files: &mut [&mut FileDiff], detail: OutlineDetail, job: &Job) -> Result<()> {
    files.par_iter_mut().try_for_each(|file| -> Result<()> {
        job.check_cancelled()?;
        fill_outlines(file, detail);
        Ok(())
    })?;

    let mut changes = OutlinedChange::new(files).method_changes();
    // Removed methods come last, since their lines are those of the old version.
    changes.sort_by_key(|(_, change)| (change.unit.is_none(), change.line, change.unit));
    for (file, change) in changes {
        files[file].methods.push(change);
    }
    Ok(())
}

/// The changed files with their outlines, and the touched lines of each unit in them.
struct OutlinedChange<'a> {
    files: &'a [&'a mut FileDiff],
    /// The lines that were removed or rewritten in each file.
    removed_lines: Vec<LinesByUnit>,
    /// The lines that were added or rewritten in each file.
    changed_lines: Vec<LinesByUnit>,
}

impl<'a> OutlinedChange<'a> {
    fn new(files: &'a [&'a mut FileDiff]) -> Self {
        let mut removed_lines = Vec::new();
        let mut changed_lines = Vec::new();
        for diff in files {
            removed_lines.push(LinesByUnit::new(&diff.old, &diff.removed_lines()));
            changed_lines.push(LinesByUnit::new(&diff.new, &diff.changed_lines()));
        }
        Self {
            files,
            removed_lines,
            changed_lines,
        }
    }

    /// Each change, with the index of the file that it is listed under.
    fn method_changes(&self) -> Vec<(usize, MethodChange)> {
        let mut old_units = Vec::new();
        let mut new_units = Vec::new();
        for (file, diff) in self.files.iter().enumerate() {
            old_units.extend(units_with_code(file, &diff.path, &diff.old));
            new_units.extend(units_with_code(file, &diff.path, &diff.new));
        }
        let pairing = Pairing::of(old_units, new_units);

        let mut changes = Vec::new();
        for pair in &pairing.pairs {
            if let Some(kind) = self.kind_of(pair) {
                let origin = Some(self.origin(pair.old));
                changes.push((pair.new.file, self.change_of(kind, pair.new, origin)));
            }
        }
        for &old in &pairing.only_old {
            changes.push((old.file, self.removal_of(old)));
        }
        for &new in &pairing.only_new {
            changes.push((new.file, self.change_of(ChangeKind::Added, new, None)));
        }
        changes
    }

    fn change_of(
        &self,
        kind: ChangeKind,
        new: LocatedUnit,
        origin: Option<MethodOrigin>,
    ) -> MethodChange {
        MethodChange {
            kind,
            name: new.unit.name.clone(),
            line: new.unit.line,
            unit: Some(new.index),
            origin,
            changed_lines: self.changed_lines_of(new).iter().copied().collect(),
        }
    }

    fn removal_of(&self, old: LocatedUnit) -> MethodChange {
        MethodChange {
            kind: ChangeKind::Removed,
            name: old.unit.name.clone(),
            line: old.unit.line,
            unit: None,
            origin: Some(self.origin(old)),
            changed_lines: LineSet::default(),
        }
    }

    fn origin(&self, old: LocatedUnit) -> MethodOrigin {
        MethodOrigin {
            path: self.files[old.file].old_path().into(),
            name: old.unit.name.clone(),
            unit: old.index,
        }
    }

    fn changed_lines_of(&self, new: LocatedUnit) -> &[u32] {
        self.changed_lines[new.file].of_unit(new.index)
    }

    /// Returns `None` if nothing happened to the unit.
    fn kind_of(&self, &UnitPair { old, new }: &UnitPair) -> Option<ChangeKind> {
        if old.unit.fingerprint != new.unit.fingerprint {
            return Some(ChangeKind::Edited);
        }
        if old.unit.simple_name() != new.unit.simple_name() {
            return Some(ChangeKind::Renamed);
        }
        if old.file != new.file {
            return Some(ChangeKind::Moved);
        }

        let diff = &self.files[new.file];
        let removed = self.removed_lines[old.file].of_unit(old.index);
        let changed = self.changed_lines_of(new);
        let is_touched = if new.unit.kind == UnitKind::Method {
            !changed.is_empty() || !removed.is_empty()
        } else {
            // A class or a file owns the blank lines and comments between its methods, but those
            // say nothing of it.
            any_has_code(&diff.new, changed) || any_has_code(&diff.old, removed)
        };
        if !is_touched {
            return None;
        }
        let has_same_name = old.unit.name == new.unit.name;
        if has_same_name && !own_lines(&diff.old, old).eq(own_lines(&diff.new, new)) {
            return Some(ChangeKind::Reformatted);
        }
        if changed.contains(&new.unit.line) {
            return Some(ChangeKind::Moved);
        }
        // The line diff only matched a closing brace or a decorator with that of a neighbour.
        None
    }
}

/// Some lines of one version of a file, grouped by the index of the unit that owns them.
struct LinesByUnit(FxHashMap<usize, Vec<u32>>);

impl LinesByUnit {
    fn new(version: &FileVersion, lines: &LineSet) -> Self {
        let mut by_unit: FxHashMap<usize, Vec<u32>> = FxHashMap::default();
        if let Some(outline) = &version.outline {
            for line in lines.iter() {
                by_unit
                    .entry(outline.unit_on_line(line))
                    .or_default()
                    .push(line);
            }
        }
        Self(by_unit)
    }

    fn of_unit(&self, unit: usize) -> &[u32] {
        match self.0.get(&unit) {
            Some(lines) => lines,
            None => &[],
        }
    }
}

/// The units of one version of a file that are worth reporting a change to.
fn units_with_code<'a>(file: usize, path: &str, version: &'a FileVersion) -> Vec<LocatedUnit<'a>> {
    let Some(outline) = &version.outline else {
        return Vec::new();
    };
    let mut units = Vec::new();
    for (index, unit) in outline.units.iter().enumerate() {
        if has_own_code(path, version, unit) {
            units.push(LocatedUnit { file, index, unit });
        }
    }
    units
}

fn has_own_code(path: &str, version: &FileVersion, unit: &Unit) -> bool {
    if unit.kind != UnitKind::File {
        // An anonymous class has no code beside its methods.
        return !unit.is_anonymous_class();
    }
    let runs_top_level_code =
        languages::of_path(path).is_some_and(|language| language.imports().runs_code_on_import());
    runs_top_level_code && unit.token_count > 0 && !version.text.is_empty()
}

fn any_has_code(version: &FileVersion, lines: &[u32]) -> bool {
    match &version.outline {
        Some(outline) => lines.iter().any(|line| outline.has_code(*line)),
        None => false,
    }
}

/// The text of the lines that belong to the unit, and not to a unit inside it.
fn own_lines<'a>(
    version: &'a FileVersion,
    located: LocatedUnit<'a>,
) -> impl Iterator<Item = &'a [u8]> {
    let outline = version.outline.as_ref().expect("a unit has an outline");
    let line_numbers = 1..=*located.unit.lines.end();
    line_numbers
        .zip(version.text.split(|byte| *byte == b'\n'))
        .filter(move |(line, _)| outline.unit_on_line(*line) == located.index)
        .map(|(_, text)| text)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A family of files: a fixed start and end, and any of the parts between them in any order.
    struct Template {
        path: &'static str,
        start: &'static str,
        parts: [&'static str; PART_COUNT],
        end: &'static str,
    }

    const PART_COUNT: usize = 7;

    /// The parts hold what could mislead a lexer, such as quotes in comments and code in strings.
    const TEMPLATES: [Template; 2] = [
        Template {
            path: "a.py",
            start: "class C:\n    z = 0\n",
            parts: [
                "class A:\n    x = 1\n",
                "class B:\n    '''\ndef f():\n    '''\n",
                "    @cached\n    def f(self):\n        a = (\n1)\n        return '\\''\n",
                "    def g(self):\n        # it's\n        return 1\n",
                "    def h(self):\n        # it's\n        return 1\n",
                "    y = 2\n",
                "def top(): pass\nclass D:\n    def i(self): pass\n",
            ],
            end: "",
        },
        Template {
            path: "C.java",
            start: "class C {\n",
            parts: [
                "} class B {\n",
                "@Old(1)\nint f() {\n/* } */ return '}';\n}\n",
                "void g(int a) {\nif (a > 0) {\nf();\n}\n}\n",
                "void h(int a) {\nif (a > 0) {\nf();\n}\n}\n",
                "Object o = new Object() {\nint i;\nint j;\n};\n",
                "/** Doc */ void a() {} void b() {}\n",
                "record R(int x) {\n}\n",
            ],
            end: "}\n",
        },
    ];

    impl Template {
        fn with_parts(&self, chosen: &[usize]) -> String {
            let middle: String = chosen.iter().map(|part| self.parts[*part]).collect();
            [self.start, &middle, self.end].concat()
        }
    }

    fn some_parts() -> impl Strategy<Value = Vec<usize>> {
        prop::sample::subsequence(Vec::from_iter(0..PART_COUNT), 0..PART_COUNT).prop_shuffle()
    }

    fn describe_changes(path: &str, old: &str, new: &str, detail: OutlineDetail) -> Vec<String> {
        let mut diff = FileDiff::between(path, old.into(), new.into());
        find_methods(&mut [&mut diff], detail, &Job::default()).unwrap();
        diff.methods
            .iter()
            .map(|method| format!("{} {}:{}", method.kind.into_str(), method.name, method.line))
            .collect()
    }

    #[test]
    fn edits_are_told_from_renames_and_new_layout() {
        let old = indoc! {"
            def total(): return 1
            def label(): return 'a'
            def tax(rate): return rate / 100
            def gone(): pass
        "};
        let new = indoc! {r#"
            def total(): return 2
            def label():
                return "a"
            def levy(rate): return rate / 100
            def fresh(): yield
        "#};
        let expected = [
            "edited total:1",
            "reformatted label:2",
            "renamed levy:4",
            "added fresh:5",
            "removed gone:4",
        ];
        assert_eq!(
            describe_changes("a.py", old, new, OutlineDetail::AllUnits),
            expected
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn skimming_finds_the_same_changes(old_parts in some_parts(), new_parts in some_parts()) {
            for template in TEMPLATES {
                let old = template.with_parts(&old_parts);
                let new = template.with_parts(&new_parts);
                prop_assert_eq!(
                    describe_changes(template.path, &old, &new, OutlineDetail::ChangedUnits),
                    describe_changes(template.path, &old, &new, OutlineDetail::AllUnits)
                );
            }
        }
    }
}
