//! What to aim at: the parent's versions of the changed methods, riskiest first.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use crate::change::FileStatus;
use crate::change::{ChangeKind, FileDiff, FileVersion};
use crate::coverage::Sources;
use crate::domain::text::{file_name, folder};
use crate::domain::{Footprint, LineSet, Role};
use crate::languages::LegacyLanguage;
use crate::languages::role_of;
use crate::syntax::{SourceSummary, Statements, Unit, UnitKind};

/// More would spread a search too thin.
const METHODS_AT_ONCE: usize = 4;
const MAX_CALLERS: usize = 6;

/// Changed methods of one class or module.
pub struct Target {
    pub path: String,
    pub language: LegacyLanguage,
    pub source: String,
    /// The module's dotted name, or the class's.
    pub name: String,
    pub methods: Vec<Unit>,
    /// The public methods of the file that lead to those that are not public.
    pub callers: Vec<Unit>,
}

/// The changed lines of one version, by path, as coverage counts them.
#[derive(Default)]
pub struct Watched(BTreeMap<String, LineSet>);

impl Watched {
    pub fn is_reached_by(&self, footprint: &Footprint) -> bool {
        let ran = |(path, lines): (&String, &LineSet)| {
            Some(
                !footprint
                    .files
                    .get(path)?
                    .lines
                    .intersection(lines)
                    .is_empty(),
            )
        };
        self.0.iter().any(|file| ran(file) == Some(true))
    }

    /// A signature does not run as part of a test, so a change to it is reached anywhere in its method.
    fn add(&mut self, path: &str, source: &FileVersion, unit: &Unit, changed: &LineSet) {
        let is_python = LegacyLanguage::of(path) == Some(LegacyLanguage::Python);
        let statements = is_python.then(|| {
            Statements::of(
                &LegacyLanguage::Python.parse(&source.text),
                &LineSet::default(),
            )
        });
        let starts: LineSet = changed
            .iter()
            .map(|line| statements.as_ref().map_or(line, |all| all.start(line)))
            .collect();
        let lines = if starts.iter().any(|line| line <= unit.line) {
            unit.lines.clone().collect()
        } else {
            starts
        };
        self.0.entry(path.into()).or_default().add(&lines);
    }
}

/// The targets, and what counts as reaching the change on the parent and on the commit. `fault_proneness` is
/// from 0 to 1.
pub fn aim(
    diffs: &[FileDiff],
    parent: &Sources,
    fault_proneness: impl Fn(&str) -> f64,
) -> (Vec<Target>, [Watched; 2]) {
    let (mut before, mut after) = (Watched::default(), Watched::default());
    let mut risks = BTreeMap::<(usize, usize), f64>::new();
    for diff in diffs
        .iter()
        .filter(|diff| role_of(&diff.path) == Role::Code)
    {
        for method in diff
            .methods
            .iter()
            .filter(|method| matches!(method.kind, ChangeKind::Edited | ChangeKind::Removed))
        {
            let Some(origin) = &method.origin else {
                continue;
            };
            let Some(file) = diffs
                .iter()
                .position(|old| old.old_path() == origin.path && old.status != FileStatus::Added)
            else {
                continue;
            };
            let (was, Some(outline)) = (&diffs[file].old, &diffs[file].old.outline) else {
                continue;
            };
            let removed = diffs[file]
                .removed()
                .filtered(|line| outline.owner(line) == origin.unit && outline.has_code(line));
            let added = method.changed.filtered(|line| {
                diff.new
                    .outline
                    .as_ref()
                    .is_some_and(|new| new.has_code(line))
            });
            if removed.is_empty() && added.is_empty() {
                continue;
            }
            // Tests of a method that is gone mostly stop building, so it comes last.
            let size = if method.unit.is_some() {
                1.0 + ((removed.len() + added.len()) as f64).ln_1p()
            } else {
                0.1
            };
            let risk = size * (1.0 + 2.0 * fault_proneness(&origin.path));
            if outline.units[origin.unit].kind == UnitKind::Method {
                before.add(&origin.path, was, &outline.units[origin.unit], &removed);
                if let Some((new, unit)) = diff.new.outline.as_ref().zip(method.unit) {
                    after.add(&diff.path, &diff.new, &new.units[unit], &added);
                }
                risks.insert((file, origin.unit), risk);
                continue;
            }
            let variables = assigned(was, &removed);
            for (index, unit) in outline
                .units
                .iter()
                .enumerate()
                .filter(|(_, unit)| unit.kind == UnitKind::Method)
            {
                let uses = mentions(&was.text, &unit.lines, &variables);
                if !uses.is_empty() {
                    before.add(&origin.path, was, unit, &uses);
                    risks.entry((file, index)).or_insert(risk / 2.0);
                }
            }
        }
    }
    let mut ranked: Vec<_> = risks.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut groups: Vec<(usize, Vec<usize>)> = Vec::new();
    for ((file, unit), _) in ranked {
        match groups
            .iter_mut()
            .find(|group| group.0 == file && group.1.len() < METHODS_AT_ONCE)
        {
            Some(group) => group.1.push(unit),
            None => groups.push((file, vec![unit])),
        }
    }
    (
        groups
            .iter()
            .filter_map(|(file, units)| Target::new(&diffs[*file], units, parent))
            .collect(),
        [before, after],
    )
}

impl Target {
    fn new(diff: &FileDiff, chosen: &[usize], parent: &Sources) -> Option<Self> {
        let (path, text, units) = (
            diff.old_path(),
            &diff.old.text,
            &diff.old.outline.as_ref()?.units,
        );
        let language = LegacyLanguage::of(path)?;
        let is_hidden = |unit: &Unit| match language {
            LegacyLanguage::Python => {
                unit.simple_name().starts_with('_') && !unit.simple_name().ends_with("__")
            }
            LegacyLanguage::Java => {
                !mentions(text, &(unit.line..=unit.line), &["private".into()].into()).is_empty()
            }
        };
        let (mut reached, mut next) = (chosen.to_vec(), 0);
        while let Some(callee) = reached.get(next).map(|index| &units[*index]) {
            let name = [callee.simple_name().to_owned()].into();
            let calls = |index: &usize| {
                let unit = &units[*index];
                unit.kind == UnitKind::Method
                    && !reached.contains(index)
                    && !mentions(text, &unit.lines, &name).is_empty()
            };
            let callers: Vec<_> = (0..units.len())
                .filter(|_| is_hidden(callee))
                .filter(calls)
                .collect();
            reached.extend(callers);
            next += 1;
        }
        let (methods, callers) = reached.split_at(chosen.len());
        let callers = callers
            .iter()
            .map(|index| units[*index].clone())
            .filter(|unit| !is_hidden(unit));
        let stem = file_name(path).split('.').next().unwrap_or_default();
        let name = match language {
            LegacyLanguage::Python => module_name(path, parent),
            LegacyLanguage::Java => format!(
                "{}.{stem}",
                SourceSummary::of(&language.parse(text)).package
            ),
        };
        Some(Self {
            path: path.into(),
            language,
            source: text.to_str_lossy().into(),
            name: name.trim_start_matches('.').into(),
            methods: methods.iter().map(|index| units[*index].clone()).collect(),
            callers: callers.take(MAX_CALLERS).collect(),
        })
    }

    /// The module or class, without its package.
    pub fn simple_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn entry_points(&self) -> impl Iterator<Item = &Unit> {
        self.methods.iter().chain(&self.callers)
    }

    /// The methods' names.
    pub fn title(&self) -> String {
        self.methods
            .iter()
            .map(Unit::name_without_parameters)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The folder from which a Python module is imported.
    pub fn import_root(&self) -> &str {
        let path = self.path.strip_suffix("/__init__.py").unwrap_or(&self.path);
        self.name.split('.').fold(path, |path, _| folder(path))
    }
}

/// From the outermost package, or from `src` for a package with no `__init__.py`.
fn module_name(path: &str, sources: &Sources) -> String {
    let slashes = || path.match_indices('/').map(|(at, _)| at);
    let package = slashes().find(|at| sources.has(&format!("{}/__init__.py", &path[..*at])));
    let source_root = slashes()
        .find(|at| file_name(&path[..*at]) == "src" && package.is_none_or(|package| *at < package));
    let root = source_root.map_or_else(
        || folder(&path[..package.unwrap_or(path.len())]),
        |at| &path[..at],
    );
    let below = path[root.len()..].trim_start_matches('/');
    below
        .trim_end_matches(".py")
        .trim_end_matches("/__init__")
        .replace('/', ".")
}

/// The variables whose values these lines are part of.
fn assigned(source: &FileVersion, lines: &LineSet) -> BTreeSet<String> {
    static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[^=(]*?(\w+)\s*(?::[^=]+)?=(?:[^=]|$)").expect("the pattern is valid")
    });
    let text = source.text.to_str_lossy();
    let all: Vec<_> = text.lines().collect();
    let variable = |line: u32| {
        all.get(..line as usize)?
            .iter()
            .rev()
            .find_map(|line| ASSIGNMENT.captures(line))
    };
    lines
        .iter()
        .filter_map(variable)
        .map(|found| found[1].into())
        .collect()
}

/// Those of `lines` that hold one of the names.
pub(super) fn mentions(
    text: &[u8],
    lines: &RangeInclusive<u32>,
    names: &BTreeSet<String>,
) -> LineSet {
    let holds = |line: &[u8]| {
        line.to_str_lossy()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| names.contains(word))
    };
    let within = (1..=*lines.end())
        .zip(text.lines())
        .filter(|(number, _)| lines.contains(number));
    within
        .filter(|(_, line)| holds(line))
        .map(|(number, _)| number)
        .collect()
}
