//! Gathers the jumps that the plugin traced into what each test ran, and into totals.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use super::installation;
use super::usage::UsageReport;
use crate::domain::{
    ExecutedLines, FileCoverage, Footprint, Installation, Observations, Role, RunUsage, TestId,
};
use crate::language::runner::{Measurement, ProjectFiles, RunRequest, UsageGraph};
use crate::languages::python::coverage::{PythonTraces, is_misnamed};
use crate::reports::Jump;

/// What the plugin says about coverage.
#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum PluginEvent {
    /// The project's own coverage.py settings.
    Settings {
        /// Regular expressions for lines that do not count.
        exclude: Vec<String>,
        /// Globs for files that do not count.
        omit: Vec<String>,
    },
    Arcs(ArcsReport),
    /// A process that the test started has run this line.
    Line {
        id: TestId,
        path: String,
        line: i32,
    },
    Usage(UsageReport),
    /// A module was loaded from this file, which is neither the project's nor a package's.
    Library {
        path: String,
    },
}

/// The jumps between lines that one test took.
#[derive(Deserialize)]
pub struct ArcsReport {
    /// Without a test, they were taken outside any test.
    id: Option<TestId>,
    /// Each process numbers its own traces.
    process: u32,
    /// Those of the traces that no earlier report had.
    new_traces: Vec<Trace>,
    /// The numbers of all the traces that ran.
    traces: Vec<u64>,
    /// Some of what the test ran was not traced.
    incomplete: bool,
}

/// Some jumps in one file. Many tests take the same ones, so they are sent only once.
#[derive(Deserialize)]
struct Trace {
    number: u64,
    path: String,
    arcs: Vec<Jump>,
}

/// What a trace ran.
struct TracedCode {
    path: String,
    /// This is `None` if the tested tree does not hold the file.
    executed: Option<ExecutedLines>,
}

/// The coverage of one run of pytest, so far.
pub struct PluginMeasurement<'a> {
    request: &'a RunRequest<'a>,
    traces: PythonTraces<'a>,
    /// What each trace ran, by its process and its number.
    traced_code: HashMap<(u32, u64), TracedCode>,
    omitted_files: GlobSet,
    footprints: BTreeMap<TestId, Footprint>,
    outside_tests: Footprint,
    /// What other processes ran, by the test that started them and by file.
    child_jumps: BTreeMap<(TestId, String), Vec<Jump>>,
    usage: UsageGraph,
    loose_modules: Installation,
    /// Warnings for the user.
    pub notes: Vec<String>,
}

impl Measurement for PluginMeasurement<'_> {
    type Event = PluginEvent;

    fn record(&mut self, event: PluginEvent) {
        match event {
            PluginEvent::Settings { exclude, omit } => {
                self.notes = self.traces.exclude(&exclude);
                self.omitted_files = omitted_files(&omit);
            }
            PluginEvent::Usage(report) => report.add_to(&mut self.usage),
            PluginEvent::Library { path } => {
                installation::add_module(&path, &mut self.loose_modules);
            }
            PluginEvent::Arcs(report) => self.add_arcs(report),
            PluginEvent::Line { id, path, line } => {
                let jumps = self.child_jumps.entry((id, path)).or_default();
                jumps.push(Jump::of_single_line(line));
            }
        }
    }
}

impl<'a> PluginMeasurement<'a> {
    pub fn new(request: &'a RunRequest<'a>) -> Self {
        Self {
            request,
            traces: PythonTraces::new(request.sources),
            traced_code: HashMap::new(),
            omitted_files: GlobSet::empty(),
            footprints: BTreeMap::new(),
            outside_tests: Footprint::default(),
            child_jumps: BTreeMap::new(),
            usage: UsageGraph::default(),
            loose_modules: Installation::new(),
            notes: Vec::new(),
        }
    }

    fn add_arcs(&mut self, report: ArcsReport) {
        for Trace { number, path, arcs } in report.new_traces {
            let executed = self.traces.add(&path, &arcs);
            let code = TracedCode { path, executed };
            self.traced_code.insert((report.process, number), code);
        }
        let footprint = match &report.id {
            Some(test) => self.footprints.entry(test.clone()).or_default(),
            None => &mut self.outside_tests,
        };
        footprint.incomplete |= report.incomplete;
        for number in report.traces {
            let Some(code) = self.traced_code.get(&(report.process, number)) else {
                footprint.incomplete = true;
                continue;
            };
            if let Some(executed) = &code.executed {
                let file = footprint.files.entry(code.path.clone()).or_default();
                file.add(executed);
            } else if let Some(test) = &report.id
                && let Some(work) = self.usage.tests.get_mut(test)
            {
                // A footprint has no room for a file that the tree lacks.
                work.usage.opened.insert(code.path.clone());
            }
        }
    }

    /// Takes what the tests depended on. `packages` are those that were installed as the run began.
    pub fn take_usage(&mut self, packages: Installation) -> RunUsage {
        let sources = self.request.sources;
        let mut usage = std::mem::take(&mut self.usage).finish(&|path| sources.has(path));
        usage.installation = packages;
        usage.installation.append(&mut self.loose_modules);
        usage
    }

    /// Moves all that was measured into the observations. `whole_folder` is the project's folder,
    /// if all its tests ran.
    pub fn finish(mut self, whole_folder: Option<&str>, observations: &mut Observations) {
        for ((test, path), jumps) in std::mem::take(&mut self.child_jumps) {
            if let Some(executed) = self.traces.add(&path, &jumps) {
                let footprint = self.footprints.entry(test).or_default();
                footprint.files.entry(path).or_default().add(&executed);
            }
        }
        if let Some(folder) = whole_folder {
            self.count_unimported_modules_as_not_run(folder);
        }
        let mut coverage = self.traces.totals();
        coverage.retain(|path, _| !is_test_code(path, self.request));
        // A file with no executable line is measured, and needs nothing.
        for path in self.request.sources.paths() {
            if path.ends_with(".py") && is_omitted(&self.omitted_files, path) {
                coverage.insert(path.into(), FileCoverage::default());
            }
        }
        observations.coverage = coverage;
        observations.footprints = self.footprints;
        observations.outside_tests = self.outside_tests;
    }

    /// A module that nothing imported counts as not run if code in its top folder did run. Other
    /// top folders, such as one of scripts, stay unmeasured.
    fn count_unimported_modules_as_not_run(&mut self, project_folder: &str) {
        let roles = self.request.roles;
        let measured_folders: BTreeSet<&str> = self
            .footprints
            .values()
            .chain([&self.outside_tests])
            .flat_map(|footprint| footprint.files.keys())
            .filter(|path| roles.role_of(path) == Role::Code)
            .map(|path| top_folder(path))
            .collect();
        for path in self.request.sources.paths() {
            if path.ends_with(".py")
                && Path::new(path).starts_with(project_folder)
                && measured_folders.contains(top_folder(path))
                && (roles.role_of(path) == Role::Code || is_misnamed(path, files_of(self.request)))
            {
                self.traces.add(path, &[]);
            }
        }
    }
}

fn is_test_code(path: &str, request: &RunRequest) -> bool {
    request.roles.role_of(path) == Role::Test && !is_misnamed(path, files_of(request))
}

fn files_of<'a>(request: &RunRequest<'a>) -> ProjectFiles<'a> {
    ProjectFiles {
        sources: request.sources,
        roles: request.roles,
    }
}

/// This is empty for a file in the repository's root.
fn top_folder(path: &str) -> &str {
    path.split_once('/').map_or("", |(top, _)| top)
}

/// Compiles coverage.py's `omit` patterns, in which `*` crosses folders.
fn omitted_files(patterns: &[String]) -> GlobSet {
    let mut globs = GlobSetBuilder::new();
    for pattern in patterns {
        if let Ok(glob) = GlobBuilder::new(pattern.trim_start_matches("./")).build() {
            globs.add(glob);
        }
    }
    globs.build().unwrap_or_default()
}

/// coverage.py matches absolute paths, so `*/tests/*` must match `tests/a.py` too.
fn is_omitted(omitted_files: &GlobSet, path: &str) -> bool {
    omitted_files.is_match(path) || omitted_files.is_match(format!("/{path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn omit_patterns_match_as_in_coverage_py() {
        let cases = [
            ("*/migrations/*", "shop/migrations/old/first.py", true),
            ("*/migrations/*", "migrations/first.py", true),
            ("./shop/legacy.py", "shop/legacy.py", true),
            ("shop/**/version.py", "shop/version.py", true),
            ("shop/v?.py", "shop/v1.py", true),
            ("legacy.py", "shop/legacy.py", false),
            ("shop/*", "workshop/cart.py", false),
        ];
        for (pattern, path, expected) in cases {
            let globs = omitted_files(&[pattern.to_owned()]);
            assert_eq!(is_omitted(&globs, path), expected, "{pattern} on {path}");
        }
    }
}
