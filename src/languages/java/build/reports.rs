//! Reads the JUnit XML reports that a build wrote.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::domain::text::{file_name, folder};
use crate::domain::{Result, TestResult};
use crate::language::runner::{Session, new_report_files};

/// Where Maven and Gradle leave a module's reports.
const REPORT_FOLDERS: [&str; 3] = [
    "target/surefire-reports/",
    "target/failsafe-reports/",
    "build/test-results/",
];

/// The results in the reports of one run, by their folder. Each plugin or task has its own.
pub struct BuildReports(BTreeMap<PathBuf, Vec<TestResult>>);

impl BuildReports {
    pub fn read(session: &Session) -> Result<Self> {
        let request = session.request;
        let mut by_folder: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for path in new_report_files(session, is_report_of_module) {
            // A JVM that dies leaves half a report, and the build's log tells of that.
            if let Ok(report) = (request.readers.read_report)(&path, request.sources, session.job) {
                let folder = path.parent().map(Path::to_path_buf).unwrap_or_default();
                by_folder.entry(folder).or_default().extend(report.results);
            }
        }
        session.job.check_cancelled()?;
        Ok(Self(by_folder))
    }

    /// The results of the plugins and tasks of which the agent heard nothing, as when tests run
    /// inside the build's own JVM.
    pub fn missing_from(&self, heard: &[TestResult]) -> Vec<TestResult> {
        // A report may call a class by its display name, so names alone would count tests twice.
        if self.0.values().map(Vec::len).sum::<usize>() <= heard.len() {
            return Vec::new();
        }
        let heard_classes: HashSet<_> = heard.iter().map(outermost_class).collect();
        let was_heard = |result: &TestResult| heard_classes.contains(outermost_class(result));
        let folders = self.0.values();
        let unheard = folders.filter(|results| !results.iter().any(was_heard));
        unheard.flatten().cloned().collect()
    }

    pub fn into_results(self) -> Vec<TestResult> {
        self.0.into_values().flatten().collect()
    }
}

fn outermost_class(result: &TestResult) -> &str {
    result.id.suite().split('$').next().unwrap_or_default()
}

fn is_report_of_module(path: &str) -> bool {
    // TestNG writes a second copy of its results into `junitreports`.
    let is_report = file_name(path).starts_with("TEST-")
        && path.ends_with(".xml")
        && !folder(path).ends_with("junitreports");
    let Some((module, _)) = REPORT_FOLDERS.iter().find_map(|name| path.split_once(name)) else {
        return false;
    };
    // The tests of a build plugin run sample builds, some of which are meant to fail.
    let mut folders = module.split('/');
    is_report && !folders.any(|name| ["target", "build", "src"].contains(&name))
}

#[cfg(test)]
mod tests {
    use super::is_report_of_module;

    #[test]
    fn only_the_reports_of_the_builds_own_modules_count() {
        let cases = [
            ("target/failsafe-reports/TEST-a.CartIT.xml", true),
            ("core/build/test-results/slow/TEST-a.CartTest.xml", true),
            ("target/surefire-reports/junitreports/TEST-a.xml", false),
            ("target/it/bad/target/surefire-reports/TEST-a.xml", false),
            ("target/surefire-reports/testng-results.xml", false),
        ];
        for (path, expected) in cases {
            assert_eq!(is_report_of_module(path), expected, "{path}");
        }
    }
}
