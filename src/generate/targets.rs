//! Chooses what to generate tests for: the parent's versions of the changed methods, riskiest
//! first.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use super::callers::public_callers;
use super::lines_to_reach::ChangeToReach;
use crate::change::{ChangeKind, FileDiff, FileStatus, MethodChange};
use crate::domain::{LineSet, Role};
use crate::language::FileTree;
use crate::language::generation::{GenerationRules, Target, lines_mentioning};
use crate::languages;
use crate::syntax::{Outline, UnitKind};

/// More methods in one target would spread its search too thin.
const MOST_METHODS_PER_TARGET: usize = 4;

/// The tests of a method that is gone mostly stop building, so such a method comes last.
const REMOVED_METHOD_SIZE: f64 = 0.1;
/// How much a file's history of faults adds to the risk of its methods, at most.
const FAULT_PRONENESS_WEIGHT: f64 = 2.0;
/// A method that only uses a changed variable gets this share of the change's risk.
const VARIABLE_USER_SHARE: f64 = 0.5;

/// Matches a line on which an assignment starts, and captures the variable.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[^=(]*?(\w+)\s*(?::[^=]+)?=(?:[^=]|$)").expect("the pattern is valid")
});

/// What to generate tests for in one commit.
pub struct TargetChoice {
    /// The riskiest comes first.
    pub targets: Vec<ChosenTarget>,
    pub change: ChangeToReach,
}

/// A target, with the rules of its language.
pub struct ChosenTarget {
    pub target: Target,
    pub rules: &'static dyn GenerationRules,
}

/// `diffs` must have their methods found, and `parent` holds the files of the commit's parent.
/// `fault_proneness` says from 0 to 1 how often the file at a path has needed fixing.
pub fn choose_targets(
    diffs: &[FileDiff],
    parent: &dyn FileTree,
    fault_proneness: impl Fn(&str) -> f64,
) -> TargetChoice {
    let mut candidates = Candidates::default();
    for diff in diffs {
        if languages::role_of(&diff.path) != Role::Code {
            continue;
        }
        for method in &diff.methods {
            if let Some(edit) = ParentUnitEdit::of(diffs, diff, method) {
                let proneness = fault_proneness(edit.old_file.old_path());
                candidates.add(
                    &edit,
                    edit.size() * (1.0 + FAULT_PRONENESS_WEIGHT * proneness),
                );
            }
        }
    }
    let targets = group_by_file(candidates.risks)
        .iter()
        .filter_map(|group| target_for(&diffs[group.file], &group.units, parent))
        .collect();
    TargetChoice {
        targets,
        change: candidates.change,
    }
}

/// A method in the parent, by its index among the diffs and among its file's units.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ParentUnit {
    file: usize,
    unit: usize,
}

/// A change to the code of a unit that the parent has.
struct ParentUnitEdit<'a> {
    place: ParentUnit,
    /// The diff that holds the unit's old version.
    old_file: &'a FileDiff,
    old_outline: &'a Outline,
    /// The diff that holds its new version. This is another one if it moved between files.
    new_file: &'a FileDiff,
    /// Its index among the new file's units, unless it was removed.
    new_unit: Option<usize>,
    removed_code: LineSet,
    added_code: LineSet,
}

impl<'a> ParentUnitEdit<'a> {
    /// Gives `None` for a unit that is new, or whose code is the same as before.
    fn of(diffs: &'a [FileDiff], new_file: &'a FileDiff, method: &MethodChange) -> Option<Self> {
        if !matches!(method.kind, ChangeKind::Edited | ChangeKind::Removed) {
            return None;
        }
        let origin = method.origin.as_ref()?;
        let file = diffs
            .iter()
            .position(|diff| diff.old_path() == origin.path && diff.status != FileStatus::Added)?;
        let old_file = &diffs[file];
        let old_outline = old_file.old.outline.as_ref()?;
        let removed_code = old_file.removed_lines().filtered(|line| {
            old_outline.unit_on_line(line) == origin.unit && old_outline.has_code(line)
        });
        let added_code = match &new_file.new.outline {
            Some(new_outline) => method
                .changed_lines
                .filtered(|line| new_outline.has_code(line)),
            None => LineSet::default(),
        };
        if removed_code.is_empty() && added_code.is_empty() {
            return None;
        }
        Some(Self {
            place: ParentUnit {
                file,
                unit: origin.unit,
            },
            old_file,
            old_outline,
            new_file,
            new_unit: method.unit,
            removed_code,
            added_code,
        })
    }

    /// Grows with the logarithm of the number of changed lines.
    fn size(&self) -> f64 {
        if self.new_unit.is_none() {
            return REMOVED_METHOD_SIZE;
        }
        let changed_lines = self.removed_code.len() + self.added_code.len();
        1.0 + (changed_lines as f64).ln_1p()
    }
}

/// The methods that are worth testing, as found so far.
#[derive(Default)]
struct Candidates {
    risks: BTreeMap<ParentUnit, f64>,
    change: ChangeToReach,
}

impl Candidates {
    fn add(&mut self, edit: &ParentUnitEdit, risk: f64) {
        if edit.old_outline.units[edit.place.unit].kind == UnitKind::Method {
            self.add_edited_method(edit, risk);
        } else {
            self.add_users_of_variables(edit, risk * VARIABLE_USER_SHARE);
        }
    }

    fn add_edited_method(&mut self, edit: &ParentUnitEdit, risk: f64) {
        self.risks.insert(edit.place, risk);
        self.change.on_parent.add(
            edit.old_file.old_path(),
            &edit.old_file.old.text,
            &edit.old_outline.units[edit.place.unit],
            &edit.removed_code,
        );
        if let Some(new_unit) = edit.new_unit
            && let Some(new_outline) = &edit.new_file.new.outline
        {
            self.change.on_commit.add(
                &edit.new_file.path,
                &edit.new_file.new.text,
                &new_outline.units[new_unit],
                &edit.added_code,
            );
        }
    }

    /// A change outside any method, such as to a constant, is tested through the methods that use
    /// the variable.
    fn add_users_of_variables(&mut self, edit: &ParentUnitEdit, risk: f64) {
        let path = edit.old_file.old_path();
        let source = &edit.old_file.old.text;
        let text = source.to_str_lossy();
        let variables = variables_assigned_on(&text, &edit.removed_code);
        for (index, unit) in edit.old_outline.units.iter().enumerate() {
            if unit.kind != UnitKind::Method {
                continue;
            }
            let uses = lines_mentioning(source, &unit.lines, &variables);
            if !uses.is_empty() {
                self.change.on_parent.add(path, source, unit, &uses);
                let user = ParentUnit {
                    unit: index,
                    ..edit.place
                };
                self.risks.entry(user).or_insert(risk);
            }
        }
    }
}

/// The variables whose values these lines are part of. A value may span lines, so each line counts
/// for the nearest assignment on or above it.
fn variables_assigned_on<'a>(source: &'a str, lines: &LineSet) -> BTreeSet<&'a str> {
    let all_lines: Vec<&str> = source.lines().collect();
    let mut variables = BTreeSet::new();
    for line in lines.iter() {
        let up_to_line = all_lines.get(..line as usize).unwrap_or_default();
        let nearest = up_to_line
            .iter()
            .rev()
            .find_map(|text| ASSIGNMENT.captures(text));
        if let Some(assignment) = nearest {
            let (_, [variable]) = assignment.extract();
            variables.insert(variable);
        }
    }
    variables
}

/// Some methods of one file that are searched together.
struct MethodGroup {
    file: usize,
    units: Vec<usize>,
}

/// The groups come in the order of their riskiest methods.
fn group_by_file(risks: BTreeMap<ParentUnit, f64>) -> Vec<MethodGroup> {
    let mut riskiest_first: Vec<(ParentUnit, f64)> = risks.into_iter().collect();
    riskiest_first.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let mut groups: Vec<MethodGroup> = Vec::new();
    for (method, _) in riskiest_first {
        let with_room = groups
            .iter_mut()
            .find(|group| group.file == method.file && group.units.len() < MOST_METHODS_PER_TARGET);
        match with_room {
            Some(group) => group.units.push(method.unit),
            None => groups.push(MethodGroup {
                file: method.file,
                units: vec![method.unit],
            }),
        }
    }
    groups
}

/// Gives `None` for a file of a language for which no tests can be generated.
fn target_for(diff: &FileDiff, chosen: &[usize], parent: &dyn FileTree) -> Option<ChosenTarget> {
    let path = diff.old_path();
    let source = &diff.old.text;
    let units = &diff.old.outline.as_ref()?.units;
    let rules = languages::of_path(path)?.generation()?;
    let target = Target {
        path: path.into(),
        source: source.to_str_lossy().into(),
        name: rules.importable_name(path, source, parent),
        methods: chosen.iter().map(|&index| units[index].clone()).collect(),
        callers: public_callers(rules, source, units, chosen),
    };
    Some(ChosenTarget { target, rules })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::change::{OutlineDetail, find_methods};
    use crate::domain::Job;

    const PRICES: &str = indoc! {"
        RATE = 20

        def tax(price):
            return price * RATE

        def _rounded(price):
            return round(price, 1)

        def _net(price):
            return _rounded(price) - 5

        def total(price):
            # It is a sum.
            first = _net(price)
            return first + 7
    "};

    /// Makes the replacements in `prices.py`, and names each target's entry points.
    fn entry_points_after(replacements: &[(&str, &str)]) -> Vec<String> {
        let mut new = PRICES.to_owned();
        for (old_text, new_text) in replacements {
            new = new.replace(old_text, new_text);
        }
        let mut diff = FileDiff::between("prices.py", PRICES.into(), new.into());
        find_methods(&mut [&mut diff], OutlineDetail::AllUnits, &Job::default()).unwrap();
        let choice = choose_targets(&[diff], &BTreeMap::new(), |_| 0.0);
        let entry_points = choice
            .targets
            .iter()
            .flat_map(|chosen| chosen.target.entry_points());
        entry_points.map(|method| method.name.clone()).collect()
    }

    #[test]
    fn one_edit_aims_at_the_methods_that_can_show_it() {
        let cases: [(&str, &str, &[&str]); 5] = [
            ("+ 7", "+ 8", &["total"]),
            ("It is a sum.", "It adds up.", &[]),
            ("RATE = 20", "RATE = 21", &["tax"]),
            ("price, 1", "price, 2", &["_rounded", "total"]),
            ("+ 7\n", "+ 7\n\ndef added():\n    return 1\n", &[]),
        ];
        for (old, new, expected) in cases {
            assert_eq!(
                entry_points_after(&[(old, new)]),
                expected,
                "{old} to {new}"
            );
        }
    }

    #[test]
    fn a_larger_edit_comes_first() {
        let edits = [("price * RATE", "price / RATE"), ("first", "net")];
        assert_eq!(entry_points_after(&edits), ["total", "tax"]);
    }
}
