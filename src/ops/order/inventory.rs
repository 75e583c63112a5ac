//! The tests that a tree has, from its source and from past runs. Runs none of its code.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::history::Learned;
use crate::deps::FileGraph;
use crate::domain::text::file_name;
use crate::domain::{Job, ObjectId, Result, Role, TestId};
use crate::git::Content;
use crate::languages::LegacyLanguage;
use crate::languages::role_of;
use crate::store::derived;
use crate::syntax::{DefinedTest, SourceSummary};
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;

const FILE: &str = "cache.sources";
/// Raise it when a summary would come out differently.
const VERSION: u64 = 1;
/// A test with no source here is listed if one of this many latest runs had it.
const RECENT_RUNS: u32 = 50;

pub struct Inventory {
    /// Java and Python, by path.
    pub files: Vec<(String, SourceSummary)>,
    pub graph: FileGraph,
}

pub struct Listed<'a> {
    pub id: TestId,
    pub file: Option<usize>,
    pub definition: Option<&'a DefinedTest>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    Exact,
    /// Production code is taken to import what it did before the change, which saves the hook from parsing it.
    Quick,
}

impl Inventory {
    pub fn of(workspace: &Workspace, span: &ChangeRange, care: Care, job: &Job) -> Result<Self> {
        let mut blobs = span.objects.open()?.files(span.new_tree)?;
        blobs.retain(|blob| {
            (blob.path.ends_with(".py") || blob.path.ends_with(".java"))
                && role_of(&blob.path) != Role::Ignored
        });
        blobs.sort_by(|a, b| a.path.cmp(&b.path));
        if !blobs.iter().any(|blob| role_of(&blob.path) == Role::Test) {
            blobs.clear();
        }
        let path = workspace.state_dir.join(FILE);
        let mut known: FxHashMap<ObjectId, SourceSummary> =
            derived::load(&path, VERSION).unwrap_or_default();
        if care == Care::Quick {
            for change in span
                .objects
                .open()?
                .changes_without_renames(span.old_tree, span.new_tree)?
            {
                let old = change
                    .old
                    .as_ref()
                    .filter(|old| known.contains_key(&old.id) && role_of(&old.path) == Role::Code);
                if let Some((old, at)) = old.zip(
                    blobs
                        .binary_search_by(|blob| (*blob.path).cmp(change.path()))
                        .ok(),
                ) {
                    blobs[at].id = old.id;
                }
            }
        }
        let missing: Vec<_> = blobs
            .iter()
            .filter(|blob| !known.contains_key(&blob.id))
            .collect();
        job.report("reading the source", 0, 0);
        let summaries = missing.par_iter().map_init(
            || span.objects.open(),
            |objects, blob| {
                job.check_cancelled().ok()?;
                let summary = match (
                    objects.as_ref().ok()?.content(blob.id).ok()?,
                    LegacyLanguage::of(&blob.path)?,
                ) {
                    (Content::Text(text), language) => SourceSummary::of(&language.parse(&text)),
                    _ => SourceSummary::default(),
                };
                Some((blob.id, summary))
            },
        );
        known.extend(summaries.flatten().collect::<Vec<_>>());
        // What was read before a cancel is saved too, so that the hook gets further each time.
        if !missing.is_empty() {
            let present: FxHashSet<_> = blobs.iter().map(|blob| blob.id).collect();
            if known.len() > 2 * present.len() {
                known.retain(|id, _| present.contains(id));
            }
            derived::save(&path, VERSION, &known);
        }
        job.check_cancelled()?;
        let files: Vec<_> = blobs
            .into_iter()
            .map(|blob| (blob.path, known.get(&blob.id).cloned().unwrap_or_default()))
            .collect();
        let graph = FileGraph::new(
            &files
                .iter()
                .map(|(path, summary)| (&**path, summary))
                .collect::<Vec<_>>(),
        );
        Ok(Self { files, graph })
    }

    pub fn place(&self, path: &str) -> Option<usize> {
        self.files
            .binary_search_by(|(known, _)| (**known).cmp(path))
            .ok()
    }

    /// In the order written, with parameter sets where they are known.
    pub fn tests(&self, learned: &Learned) -> Vec<Listed<'_>> {
        let (mut suites, mut defined, mut names) = (
            FxHashMap::default(),
            FxHashMap::default(),
            FxHashSet::default(),
        );
        for (file, (path, summary)) in self
            .files
            .iter()
            .enumerate()
            .filter(|(_, (path, _))| role_of(path) == Role::Test)
        {
            let (suite, start) = match (file_name(path).strip_suffix(".java"), &*summary.package) {
                (Some(class), "") => (class.to_owned(), String::new()),
                (Some(class), package) => (format!("{package}.{class}"), format!("{package}.")),
                (None, _) => (path.clone(), format!("{path}::")),
            };
            suites.insert(suite, file);
            defined.extend(
                summary
                    .tests
                    .iter()
                    .map(|test| (format!("{start}{}", test.name), (file, test))),
            );
            names.extend(summary.tests.iter().map(|test| last_name(&test.name)));
        }
        let has_language = [".java", ".py"].map(|ending| {
            defined
                .values()
                .any(|(file, _)| self.files[*file].0.ends_with(ending))
        });
        let current: FxHashSet<_> = learned
            .history
            .tests()
            .filter(|(_, past)| past.seen_in >= learned.last_complete)
            .map(|(id, _)| id.without_parameters())
            .collect();

        let mut listed = Vec::new();
        for (id, past) in learned
            .history
            .tests()
            .filter(|(_, past)| past.seen_in >= learned.last_complete)
        {
            let (base, file) = (
                id.without_parameters(),
                suites
                    .get(id.suite().split('$').next().unwrap_or_default())
                    .copied(),
            );
            let definition = defined.get(base).map(|(_, test)| *test);
            let is_there = match file {
                _ if id.0 == id.suite() => false,
                // Inherited tests, and those of a class that only the runner knows to be one.
                Some(_) => definition.is_some() || names.contains(last_name(base)),
                None if id.is_python() => self.place(id.suite()).is_some() || !has_language[1],
                None => !has_language[0] && past.seen_in + RECENT_RUNS > learned.history.runs,
            };
            listed.extend(is_there.then(|| Listed {
                id: id.clone(),
                file: file.or(self.place(id.suite())),
                definition,
            }));
        }
        for (id, &(file, test)) in defined
            .iter()
            .filter(|(id, (_, test))| test.runs && !current.contains(id.as_str()))
        {
            let name = file_name(&self.files[file].0);
            let is_collected = name.starts_with("test_")
                || name.ends_with("_test.py")
                || (name.ends_with(".java") && !name.ends_with("IT.java"));
            listed.extend(is_collected.then(|| Listed {
                id: TestId(id.clone()),
                file: Some(file),
                definition: Some(test),
            }));
        }
        let place = |test: &Listed| (test.file, test.definition.map(|test| test.line));
        let arrival = |test: &Listed| {
            learned
                .history
                .past(&test.id)
                .map_or(0, |past| past.arrival)
        };
        listed.par_sort_unstable_by(|a, b| {
            place(a)
                .cmp(&place(b))
                .then_with(|| (arrival(a), &a.id).cmp(&(arrival(b), &b.id)))
        });
        listed
    }
}

fn last_name(id: &str) -> &str {
    id.rsplit([':', '#']).next().unwrap_or(id)
}
