//! Gathers the agent's lines into what each test ran, and into totals, under the repository's
//! paths.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::source_files::find_source;
use super::usage::{JvmLogs, UsageEvent};
use crate::domain::{
    Branches, Coverage, ExecutedLines, FileCoverage, Footprint, Observations, Outcome, Role, TestId,
};
use crate::language::runner::{Measurement, RunRequest};

/// What the agent says about coverage. It names a source file by the folder of its classes, a NUL,
/// and its path by package.
#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum AgentEvent {
    Usage(Box<UsageEvent>),
    /// What all tests together ran of one class.
    Total {
        source: String,
        lines: Vec<LineTotal>,
    },
    /// What some owners ran, by source file. An owner is a test, or a class followed by `#` for
    /// its set-up, or empty for code that ran outside any test.
    Lines {
        owners: Vec<TestId>,
        files: BTreeMap<String, Vec<ExecutedLine>>,
    },
}

/// The agent writes this as an array, so the order of the fields matters.
#[derive(Deserialize)]
pub struct LineTotal {
    line: u32,
    instructions_run: u32,
    branches_taken: u16,
    branch_count: u16,
}

/// The agent writes this as an array, so the order of the fields matters.
#[derive(Deserialize)]
pub struct ExecutedLine {
    line: u32,
    /// One bit for each way out of the line that was taken.
    branch_bits: u32,
}

/// The coverage of one run of a build tool, so far.
pub struct AgentMeasurement<'a> {
    pub jvm_logs: JvmLogs,
    request: &'a RunRequest<'a>,
    /// The repository's path for each source file that the agent has named.
    known_paths: HashMap<String, Option<&'a str>>,
    coverage: Coverage,
    footprints_by_owner: BTreeMap<TestId, Footprint>,
}

impl Measurement for AgentMeasurement<'_> {
    type Event = AgentEvent;

    fn record(&mut self, event: AgentEvent) {
        match event {
            AgentEvent::Usage(event) => self.jvm_logs.add(*event),
            AgentEvent::Total { source, lines } => self.record_total(source, &lines),
            AgentEvent::Lines { owners, files } => self.record_lines(owners, files),
        }
    }
}

impl<'a> AgentMeasurement<'a> {
    pub fn new(request: &'a RunRequest<'a>) -> Self {
        Self {
            jvm_logs: JvmLogs::default(),
            request,
            known_paths: HashMap::new(),
            coverage: Coverage::new(),
            footprints_by_owner: BTreeMap::new(),
        }
    }

    fn record_total(&mut self, source: String, lines: &[LineTotal]) {
        let Some(path) = self.path_of(source) else {
            return;
        };
        // As in JaCoCo's own reports, test code has no coverage.
        if self.request.roles.role_of(path) == Role::Test {
            return;
        }
        let mut branches = BTreeMap::new();
        for total in lines.iter().filter(|total| total.branch_count > 0) {
            let counts = Branches::counted(total.branches_taken, total.branch_count);
            branches.insert(total.line, counts);
        }
        let run_lines = lines.iter().filter(|total| total.instructions_run > 0);
        let class = FileCoverage {
            executable: lines.iter().map(|total| total.line).collect(),
            covered: run_lines.map(|total| total.line).collect(),
            branches,
        };
        self.coverage.entry(path.into()).or_default().add(&class);
    }

    fn record_lines(&mut self, owners: Vec<TestId>, files: BTreeMap<String, Vec<ExecutedLine>>) {
        let mut ran = Footprint::default();
        for (source, lines) in files {
            let Some(path) = self.path_of(source) else {
                continue;
            };
            let branching = lines.iter().filter(|executed| executed.branch_bits != 0);
            let executed = ExecutedLines {
                lines: lines.iter().map(|executed| executed.line).collect(),
                branches: branching
                    .map(|executed| (executed.line, executed.branch_bits))
                    .collect(),
            };
            ran.files.insert(path.to_owned(), executed);
        }
        for owner in owners {
            self.footprints_by_owner.entry(owner).or_default().add(&ran);
        }
    }

    fn path_of(&mut self, source: String) -> Option<&'a str> {
        let request = self.request;
        *self.known_paths.entry(source).or_insert_with_key(|source| {
            let (location, path_by_package) = source.split_once('\0')?;
            find_source(location, path_by_package, request)
        })
    }

    /// Moves all that was measured into the observations, whose results must be complete. Of
    /// those, `unheard_count` are known only from reports.
    pub fn finish(mut self, unheard_count: usize, observations: &mut Observations) {
        if self.footprints_by_owner.is_empty() {
            return;
        }
        self.name_missed_ways();
        let nobody = TestId(String::new());
        observations.outside_tests = self.footprints_by_owner.remove(&nobody).unwrap_or_default();
        if unheard_count < observations.results.len() {
            self.give_tests_their_footprints(observations);
        }
        observations.coverage = self.coverage;
    }

    /// JaCoCo's totals only count a line's branches. The footprints say which ones were taken.
    fn name_missed_ways(&mut self) {
        let mut bits_by_line: HashMap<(&str, u32), u32> = HashMap::new();
        let footprints = self.footprints_by_owner.values();
        for (path, executed) in footprints.flat_map(|footprint| &footprint.files) {
            for (line, bits) in &executed.branches {
                *bits_by_line.entry((path, *line)).or_default() |= bits;
            }
        }
        for ((path, line), bits) in bits_by_line {
            let file = self.coverage.get_mut(path);
            if let Some(branches) = file.and_then(|file| file.branches.get_mut(&line)) {
                *branches = branches.clone().with_taken_bits("exits", bits);
            }
        }
    }

    /// A test gets what it ran itself, and what the set-up of its class ran.
    fn give_tests_their_footprints(&self, observations: &mut Observations) {
        for result in &observations.results {
            if result.outcome == Outcome::Skip {
                continue;
            }
            let footprint = observations
                .footprints
                .entry(result.id.clone())
                .or_default();
            let class = TestId(format!("{}#", result.id.suite()));
            for owner in [&result.id, &class] {
                if let Some(ran) = self.footprints_by_owner.get(owner) {
                    footprint.add(ran);
                }
            }
            // Every test runs at least its own code, so an empty footprint was not measured.
            footprint.incomplete = footprint.files.is_empty();
        }
    }
}
