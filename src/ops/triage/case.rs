//! Footprints and a diff, turned from files and lines into methods.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bstr::ByteSlice;
use rayon::prelude::*;

use super::FailureEvidence;
use super::constants::{Uses, is_import};
use crate::change::{self, ChangeKind, FileDiff};
use crate::domain::text::file_name;
use crate::domain::{
    ExecutedLines, FileCoverage, Footprint, Job, LineSet, Outcome, Result, Role, TestResult,
};
use crate::languages::LegacyLanguage;
use crate::languages::role_of;
use crate::syntax::{Outline, UnitKind};
use crate::triage::{Case, Method, Ran, Trial};
use crate::workspace::Workspace;

/// A method in the code that was tested.
#[derive(Debug, Clone)]
pub struct Site {
    pub id: usize,
    pub path: String,
    pub name: String,
    /// Of its name; if it was removed, of the gap that it left.
    pub line: u32,
    pub is_removed: bool,
    /// Its lines that were added or rewritten.
    pub changed: LineSet,
    /// Its place among the diffs, and among that diff's methods.
    pub(super) change: Option<(usize, usize)>,
}

impl Site {
    pub fn has_change(&self) -> bool {
        self.change.is_some()
    }
}

pub struct Built {
    pub case: Case,
    pub sites: Vec<Site>,
    pub diffs: Vec<FileDiff>,
    pub sources: BTreeMap<String, Vec<u8>>,
}

struct File {
    text: Vec<u8>,
    /// `None` if it does not parse, and then it is one unit.
    outline: Option<Outline>,
    /// The id of its first unit. The others follow it.
    first: usize,
}

struct Builder<'a> {
    material: &'a FailureEvidence,
    diffs: &'a [FileDiff],
    files: BTreeMap<String, File>,
    /// By diff and old unit.
    removed: HashMap<(usize, usize), usize>,
    constants: Vec<(usize, Uses)>,
    methods: Vec<Method>,
    sites: Vec<Site>,
}

pub fn build(workspace: &Workspace, material: &FailureEvidence, job: &Job) -> Result<Built> {
    let (objects, tree) = (workspace.objects().open()?, material.subject.tree);
    let good = material.good.filter(|_| !material.failing.is_empty());
    let mut diffs = good.map_or(Ok(Vec::new()), |good| {
        change::compare(&objects, good.tree, tree, job)
    })?;
    change::find_methods(
        &mut diffs.iter_mut().collect::<Vec<_>>(),
        change::Detail::Whole,
        job,
    )?;

    let mut paths: BTreeSet<&str> = diffs
        .iter()
        .filter(|diff| role_of(&diff.path) == Role::Code)
        .map(|diff| &*diff.path)
        .collect();
    for test in &material.failing {
        let footprints = [&material.here, &material.on_good]
            .into_iter()
            .filter_map(|seen| seen.footprints.get(&test.id));
        paths.extend(
            footprints
                .flat_map(|footprint| footprint.files.keys())
                .map(String::as_str),
        );
        paths.extend(
            test.failure
                .iter()
                .flat_map(|failure| &failure.frames)
                .map(|frame| &*frame.path),
        );
    }
    let read = |path: &str| {
        Ok(objects
            .file_in(tree, path)?
            .map(|text| (path.to_owned(), text)))
    };
    let texts: Vec<_> = paths
        .into_iter()
        .filter_map(|path| read(path).transpose())
        .collect::<Result<_>>()?;
    let parse = |(path, text): (String, Vec<u8>)| {
        let outline =
            LegacyLanguage::of(&path).and_then(|language| Outline::of(&language.parse(&text)));
        (
            path,
            File {
                text,
                outline,
                first: 0,
            },
        )
    };
    let (removed, constants, methods, sites) = Default::default();
    let mut builder = Builder {
        material,
        diffs: &diffs,
        files: texts.into_par_iter().map(parse).collect(),
        removed,
        constants,
        methods,
        sites,
    };
    builder.list_methods();
    builder.mark_changes();
    builder.mark_imports();
    builder.find_constants();

    let passed = material
        .here
        .results
        .iter()
        .filter(|result| result.outcome == Outcome::Pass && !result.flaky);
    let steady = passed.filter(|result| material.flaky.iter().all(|flaky| flaky.id != result.id));
    let passing = steady
        .filter_map(|result| material.here.footprints.get(&result.id))
        .map(|footprint| builder.ran(footprint))
        .collect();
    let failing = material
        .failing
        .iter()
        .map(|test| builder.trial(test))
        .collect();
    let Builder {
        files,
        methods,
        sites,
        ..
    } = builder;
    let sources = files
        .into_iter()
        .map(|(path, file)| (path, file.text))
        .collect();
    Ok(Built {
        case: Case {
            methods,
            failing,
            passing,
        },
        sites,
        diffs,
        sources,
    })
}

impl File {
    fn owner(&self, line: u32) -> usize {
        self.first
            + self
                .outline
                .as_ref()
                .map_or(0, |outline| outline.owner(line))
    }
}

impl Builder<'_> {
    fn list_methods(&mut self) {
        for (path, mut file) in std::mem::take(&mut self.files) {
            file.first = self.sites.len();
            match &file.outline {
                Some(outline) => outline
                    .units
                    .iter()
                    .for_each(|unit| self.add(&path, &unit.name, unit.line)),
                None => self.add(&path, "<module>", 1),
            }
            self.files.insert(path, file);
        }
    }

    fn add(&mut self, path: &str, name: &str, line: u32) {
        let mut parts = name.split('(').next().unwrap_or(name).rsplit('.');
        let (own, stem) = (
            parts.next().unwrap_or_default(),
            file_name(path).split('.').next().unwrap_or_default(),
        );
        let owner = parts.next_back().unwrap_or(stem);
        // A constructor goes by its class.
        let own = if own == "__init__" { owner } else { own };
        self.methods.push(Method {
            name: own.into(),
            owner: owner.into(),
            is_test: role_of(path) == Role::Test,
            ..Method::default()
        });
        let (id, changed) = (self.sites.len(), LineSet::default());
        self.sites.push(Site {
            id,
            path: path.into(),
            name: name.into(),
            line,
            is_removed: false,
            changed,
            change: None,
        });
    }

    fn mark_changes(&mut self) {
        for (index, diff) in self.diffs.iter().enumerate() {
            let Some(file) = self.files.get(&diff.path) else {
                continue;
            };
            if file.outline.is_none() || diff.new.outline.is_none() {
                let cuts = diff.hunks.iter().map(|hunk| hunk.new.start + 1);
                for line in diff.changed().iter().chain(cuts) {
                    self.methods[file.owner(line)]
                        .changed
                        .add(&[line].into_iter().collect());
                    self.sites[file.owner(line)]
                        .changed
                        .add(&[line].into_iter().collect());
                }
                continue;
            }
            let (first, coverage) = (file.first, self.material.here.coverage.get(&diff.path));
            for (place, method) in diff.methods.iter().enumerate() {
                let id = match (method.kind, method.unit, &method.origin) {
                    (ChangeKind::Added | ChangeKind::Edited, Some(unit), _) => {
                        self.methods[first + unit].changed =
                            changed_statements(diff, place, coverage);
                        first + unit
                    }
                    (ChangeKind::Removed, _, Some(origin)) => {
                        self.removed.insert((index, origin.unit), self.sites.len());
                        self.add(&diff.path, &method.name, diff.place_of(method.line));
                        self.sites.len() - 1
                    }
                    _ => continue,
                };
                let site = &mut self.sites[id];
                (site.changed, site.change, site.is_removed) = (
                    method.changed.clone(),
                    Some((index, place)),
                    method.unit.is_none(),
                );
            }
        }
    }

    /// Every `def` and `import` runs on import, and says nothing.
    fn mark_imports(&mut self) {
        for (file, touched) in self
            .material
            .here
            .outside_tests
            .files
            .iter()
            .filter_map(|(path, touched)| Some((self.files.get(path)?, touched)))
        {
            let text: Vec<_> = file.text.lines().collect();
            for (id, ran) in split(touched, |line| Some((file.owner(line), line))) {
                let unit = file
                    .outline
                    .as_ref()
                    .map(|outline| &outline.units[id - file.first]);
                let is_header = |line: u32| {
                    unit.is_some_and(|unit| unit.kind == UnitKind::Method && line <= unit.line)
                };
                let is_import = |line: u32| {
                    text.get(line as usize - 1)
                        .is_some_and(|text| is_import(text))
                };
                self.methods[id].ambient = ran
                    .lines
                    .filtered(|line| !is_header(line) && !is_import(line));
            }
        }
    }

    fn ran(&self, footprint: &Footprint) -> Ran {
        let files = footprint
            .files
            .iter()
            .filter_map(|(path, touched)| Some((self.files.get(path)?, touched)));
        let mut ran: Ran = files
            .flat_map(|(file, touched)| split(touched, |line| Some((file.owner(line), line))))
            .collect();
        for (id, _) in self
            .constants
            .iter()
            .filter(|(_, uses)| uses.are_in(footprint))
        {
            ran.entry(*id)
                .or_default()
                .lines
                .add(&self.methods[*id].changed);
        }
        ran
    }

    fn find_constants(&mut self) {
        for site in self
            .sites
            .iter()
            .filter(|site| site.has_change() && !site.is_removed)
        {
            let file = &self.files[&site.path];
            let outline = file
                .outline
                .as_ref()
                .filter(|outline| outline.units[site.id - file.first].kind != UnitKind::Method);
            let texts = self.files.iter().map(|(path, file)| (path, &file.text[..]));
            self.constants.extend(
                outline
                    .and_then(|outline| Uses::find(&file.text, outline, &site.changed, texts))
                    .map(|uses| (site.id, uses)),
            );
        }
    }

    /// A footprint on the good commit, in today's methods and lines.
    fn ran_before(&self, footprint: &Footprint) -> Ran {
        let mut ran = Ran::new();
        for (path, touched) in &footprint.files {
            let diff = self
                .diffs
                .iter()
                .enumerate()
                .find(|(_, diff)| diff.old_path() == path);
            let Some(file) = self.files.get(diff.map_or(path, |(_, diff)| &diff.path)) else {
                continue;
            };
            ran.extend(split(touched, |old| match diff {
                None => Some((file.owner(old), old)),
                Some((index, diff)) => {
                    let removed = diff
                        .old
                        .outline
                        .as_ref()
                        .and_then(|outline| self.removed.get(&(index, outline.owner(old))));
                    removed
                        .map(|id| (*id, old))
                        .or_else(|| diff.new_line(old).map(|line| (file.owner(line), line)))
                }
            }));
        }
        ran
    }

    fn trial(&self, test: &TestResult) -> Trial {
        let FailureEvidence { here, on_good, .. } = self.material;
        let mut ran = here
            .footprints
            .get(&test.id)
            .map(|footprint| self.ran(footprint))
            .unwrap_or_default();
        let passed_before = on_good
            .results
            .iter()
            .any(|result| result.id == test.id && result.outcome == Outcome::Pass);
        let before = on_good
            .footprints
            .get(&test.id)
            .filter(|_| passed_before && here.footprints.contains_key(&test.id));
        let (before, mut trace) = (
            before.map(|footprint| self.ran_before(footprint)),
            Vec::new(),
        );
        for frame in test.failure.iter().flat_map(|failure| &failure.frames) {
            let Some(file) = self.files.get(&frame.path) else {
                continue;
            };
            let id = file.owner(frame.line);
            let touched = ran.entry(id).or_default();
            let unseen = here
                .coverage
                .get(&frame.path)
                .map(|coverage| run_up_to(frame.line, coverage, &touched.lines))
                .unwrap_or_default();
            touched.lines.add(
                &unseen
                    .into_iter()
                    .filter(|line| file.owner(*line) == id)
                    .chain([frame.line])
                    .collect(),
            );
            // Nor does JaCoCo see the branches that led there, which are taken to be as they were.
            let earlier = before
                .as_ref()
                .and_then(|before| before.get(&id))
                .filter(|_| !test.id.is_python());
            touched.lines.add(
                &earlier
                    .map(|earlier| earlier.lines.filtered(|line| line < frame.line))
                    .unwrap_or_default(),
            );
            trace.push((id, Some(frame.line)));
        }
        // A call runs the signature too, with its defaults and decorators, though no tracer says so.
        for (id, touched) in &mut ran {
            touched.lines.add(
                &self.methods[*id]
                    .changed
                    .filtered(|line| line <= self.sites[*id].line),
            );
        }
        let class = test
            .id
            .suite()
            .trim_end_matches(".py")
            .rsplit(['/', '.'])
            .next()
            .unwrap_or_default();
        let name = format!(
            "{class} {}",
            &test.id.without_parameters()[test.id.suite().len()..]
        );
        Trial {
            name,
            ran,
            before,
            trace,
        }
    }
}

/// Sorts lines into methods, renumbering them on the way.
fn split(touched: &ExecutedLines, place: impl Fn(u32) -> Option<(usize, u32)>) -> Ran {
    let mut found = BTreeMap::<usize, (Vec<u32>, BTreeMap<u32, u32>)>::new();
    for (old, (id, line)) in touched
        .lines
        .iter()
        .filter_map(|old| Some((old, place(old)?)))
    {
        let (lines, branches) = found.entry(id).or_default();
        lines.push(line);
        branches.extend(touched.branches.get(&old).map(|ways| (line, *ways)));
    }
    found
        .into_iter()
        .map(|(id, (lines, branches))| {
            (
                id,
                ExecutedLines {
                    lines: lines.into_iter().collect(),
                    branches,
                },
            )
        })
        .collect()
}

/// JaCoCo marks a block at its end, so it misses the lines since the last branch before a throw.
fn run_up_to(thrown: u32, coverage: &FileCoverage, seen: &LineSet) -> Vec<u32> {
    let earlier = coverage
        .executable
        .iter()
        .rev()
        .skip_while(|line| *line >= thrown);
    earlier
        .take_while(|line| {
            !seen.contains(thrown) && !seen.contains(*line) && !coverage.branches.contains_key(line)
        })
        .collect()
}

/// A method's change as lines that coverage can name: each statement's first, and a neighbour for what was only deleted.
fn changed_statements(diff: &FileDiff, place: usize, coverage: Option<&FileCoverage>) -> LineSet {
    let method = &diff.methods[place];
    let (Some(outline), Some(unit)) = (&diff.new.outline, method.unit) else {
        return LineSet::default();
    };
    let mut lines: Vec<_> = method
        .changed
        .iter()
        .filter(|line| outline.has_code(*line))
        .collect();
    let is_own = |line: &u32| outline.owner(*line) == unit;
    let statements = coverage
        .map(|coverage| coverage.executable.filtered(|line| is_own(&line)))
        .unwrap_or_default();
    if let (Some(old), Some(origin)) = (&diff.old.outline, &method.origin) {
        let lost_code = |hunk: &&crate::git::Hunk| {
            hunk.old
                .clone()
                .any(|line| old.owner(line + 1) == origin.unit && old.has_code(line + 1))
        };
        let cuts = diff
            .hunks
            .iter()
            .filter(lost_code)
            .filter(|hunk| !hunk.new.clone().any(|line| lines.contains(&(line + 1))));
        let after: Vec<_> = cuts
            .map(|hunk| {
                statements
                    .iter()
                    .find(|line| *line > hunk.new.start)
                    .unwrap_or(hunk.new.start)
            })
            .collect();
        lines.extend(after);
    }
    let header = outline.units[unit].line;
    lines
        .into_iter()
        .map(|line| {
            statements
                .iter()
                .rfind(|start| *start <= line)
                .unwrap_or(if statements.is_empty() { line } else { header })
        })
        .collect()
}
