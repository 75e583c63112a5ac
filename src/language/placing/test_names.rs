//! Test ids and stack frames, from the names and traces in reports of any language.

use std::sync::LazyLock;

use regex::Regex;

use crate::domain::{Frame, TestId};
use crate::git::Sources;
use crate::language::Language;
use crate::reports::CaseName;

const MAX_FRAMES: usize = 100;

/// Matches a name with parameter types after it, as in `adds(int, int)[1]` or `adds{int}[1]`.
static PARAMETER_TYPES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<name>[\w$]+)[({][^)}]*[)}] ?(?<rest>\[|$)").expect("the pattern is valid")
});

/// The id of a case in a JUnit XML report. Unless a language claims it, that is `class#name`.
pub(super) fn test_of_case(
    case: &CaseName,
    sources: &Sources,
    languages: &[&dyn Language],
) -> TestId {
    for language in languages {
        if let Some(test) = language.coverage().test_of_case(case, sources) {
            return test;
        }
    }
    let name = PARAMETER_TYPES.replace(case.name, "${name}${rest}");
    TestId([case.class, "#", &name].concat())
}

/// The repository's own frames in a stack trace, innermost first.
///
/// If the trace holds frames of several languages, those of the last in `languages` come first.
pub fn frames_in_trace(trace: &str, sources: &Sources, languages: &[&dyn Language]) -> Vec<Frame> {
    languages
        .iter()
        .rev()
        .flat_map(|language| language.coverage().frames_in_trace(trace, sources))
        .take(MAX_FRAMES)
        .collect()
}
