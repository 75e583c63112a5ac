//! The kinds of file that can be imported.

use strum::IntoStaticStr;

/// The hint for a file that is of none of the kinds.
pub(super) const KNOWN_KINDS_HINT: &str = "forewarn reads JUnit XML, JaCoCo XML, Cobertura XML, \
    LCOV, coverage.py's data file or JSON, Go's cover profiles, results or builds in .csv or \
    .xlsx, and GitHub's or GitLab's builds in JSON";

/// What sort of file a report is. `into_str` gives the name that `import` prints.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(const_into_str, serialize_all = "lowercase")]
pub enum ReportKind {
    Junit,
    Jacoco,
    Cobertura,
    Lcov,
    #[strum(serialize = "coverage.py")]
    CoveragePy,
    /// A cover profile.
    Go,
    /// A table of test results.
    #[strum(serialize = "results")]
    ResultsTable,
    /// A history of CI builds, as a table or as JSON.
    Builds,
}
