//! Reads what pytest and coverage.py report: names of tests, tracebacks and traced jumps.

mod data_file;
mod production;
mod statements;
mod test_names;
mod traceback;

pub use production::is_misnamed;
pub use statements::PythonTraces;

use data_file::DataFileReader;

use crate::domain::{Frame, TestId};
use crate::git::Sources;
use crate::language::coverage::{CoverageRules, TraceReader};
use crate::language::runner::ProjectFiles;
use crate::reports::{CaseName, ReportKind};

pub struct PythonCoverage;

impl CoverageRules for PythonCoverage {
    fn start_of_ids(&self, class: &str, file: &str, sources: &Sources) -> Option<String> {
        test_names::start_of_ids(class, file, sources)
    }

    fn unloaded_file(&self, case: &CaseName, sources: &Sources) -> Option<TestId> {
        test_names::uncollected_module(case, sources)
    }

    fn frames_in_trace(&self, trace: &str, sources: &Sources) -> Vec<Frame> {
        traceback::frames(trace, sources)
    }

    fn is_misnamed_production_code(&self, path: &str, files: ProjectFiles) -> bool {
        is_misnamed(path, files)
    }

    fn trace_reader<'a>(
        &self,
        kind: ReportKind,
        sources: &'a Sources,
    ) -> Option<Box<dyn TraceReader + 'a>> {
        match kind {
            ReportKind::CoveragePy => Some(Box::new(DataFileReader::new(sources))),
            _ => None,
        }
    }
}
