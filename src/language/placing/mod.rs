//! Reads a test or coverage report, and places it in the repository: each path becomes one of the
//! repository's files, and each test case gets its id.

mod file_finder;
mod placed_report;
mod test_names;

pub use placed_report::{CoverageTotals, PlacedReport, ReportCounts, TestCounts};
pub use test_names::frames_in_trace;

use std::path::Path;

use file_finder::FileFinder;
use test_names::CaseNamer;

use crate::domain::{FileCoverage, Job, LineSet, Observations, Outcome, Result, merge_coverage};
use crate::git::Sources;
use crate::language::Language;
use crate::reports::{
    JumpsByContext, LineReport, Report, ReportContent, ReportKind, ReportedFile, TestReport,
    TraceReport,
};

/// Reads the report at `path`, which describes the files in `sources`.
pub fn place_report(
    path: &Path,
    sources: &Sources,
    languages: &[&dyn Language],
    job: &Job,
) -> Result<PlacedReport> {
    let mut namer = CaseNamer::new(sources, languages);
    let report = Report::read(path, &mut |case| namer.id_of(case), job)?;
    let absolute_path = path.canonicalize()?.display().to_string();
    let placer = Placer {
        sources,
        languages,
        kind: report.kind,
        report_path: sources.path_from_root(&absolute_path).unwrap_or_default(),
    };
    Ok(match report.content {
        ReportContent::Tests(tests) => placer.place_tests(tests),
        ReportContent::Lines(lines) => placer.place_lines(lines),
        ReportContent::Traces(traces) => placer.place_traces(traces),
    })
}

/// What placing one report needs, whatever it holds.
struct Placer<'a> {
    sources: &'a Sources,
    languages: &'a [&'a dyn Language],
    kind: ReportKind,
    /// The report's own path in the checkout. It is empty if the report lies outside.
    report_path: &'a str,
}

impl<'a> Placer<'a> {
    fn place_tests(&self, report: TestReport) -> PlacedReport {
        let mut observations = Observations {
            results: report.cases,
            ..Observations::default()
        };
        let counts = TestCounts {
            tests: observations.results.len(),
            failed: observations.count(Outcome::Fail),
            skipped: observations.count(Outcome::Skip),
            broken_suites: report.broken_suites.len(),
        };
        observations.results.extend(report.broken_suites);
        for result in &mut observations.results {
            if let Some(failure) = &mut result.failure {
                failure.frames = frames_in_trace(&failure.trace, self.sources, self.languages);
            }
        }
        PlacedReport {
            kind: self.kind,
            counts: ReportCounts::Tests(counts),
            observations,
            unmatched: Vec::new(),
            ambiguous: Vec::new(),
        }
    }

    fn place_lines(&self, report: LineReport) -> PlacedReport {
        let counts = CoverageTotals::of(report.files.values());
        let found = self.finder(&report.roots).find_all(report.files.keys());
        let mut observations = Observations::default();
        for (path, file) in found.paths.into_iter().zip(report.files.into_values()) {
            if let Some(path) = path {
                merge_coverage(&mut observations.coverage, [(path.to_owned(), file)]);
            }
        }
        PlacedReport {
            kind: self.kind,
            counts: ReportCounts::Lines(counts),
            observations,
            unmatched: found.unmatched,
            ambiguous: found.ambiguous,
        }
    }

    fn place_traces(&self, report: TraceReport) -> PlacedReport {
        let files: Vec<_> = report
            .files
            .keys()
            .map(|path| ReportedFile::new(path, ""))
            .collect();
        let found = self.finder(&[]).find_all(files.iter());
        let mut reader = self
            .languages
            .iter()
            .find_map(|language| language.coverage().trace_reader(self.kind, self.sources));

        let mut unplaced_files = Vec::new();
        for (path, contexts) in found.paths.into_iter().zip(report.files.into_values()) {
            if let Some(path) = path
                && let Some(reader) = &mut reader
            {
                for (context, jumps) in contexts {
                    reader.add(path, context, &jumps);
                }
            } else {
                unplaced_files.push(coverage_without_source(&contexts));
            }
        }
        let observations = reader.map(|reader| reader.finish()).unwrap_or_default();
        let counts = CoverageTotals::of(observations.coverage.values().chain(&unplaced_files));
        PlacedReport {
            kind: self.kind,
            counts: ReportCounts::Lines(counts),
            observations,
            unmatched: found.unmatched,
            ambiguous: found.ambiguous,
        }
    }

    fn finder(&self, roots: &'a [String]) -> FileFinder<'a> {
        FileFinder {
            sources: self.sources,
            languages: self.languages,
            kind: self.kind,
            roots,
            report_path: self.report_path,
        }
    }
}

/// Without a file's source, the lines that ran are the only ones known.
fn coverage_without_source(contexts: &JumpsByContext) -> FileCoverage {
    let covered: LineSet = contexts
        .values()
        .flatten()
        .flat_map(|jump| jump.lines())
        .collect();
    FileCoverage {
        executable: covered.clone(),
        covered,
        ..FileCoverage::default()
    }
}
