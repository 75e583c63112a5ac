//! Test ids and stack frames, from the names and traces in reports of any language.

use std::borrow::Cow;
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

/// Gives the cases of a JUnit XML report their ids.
pub(super) struct CaseNamer<'a> {
    sources: &'a Sources,
    languages: &'a [&'a dyn Language],
    /// Finding a class's file is slow, and the cases of one class mostly follow each other.
    last_class: Option<ReportedClass>,
}

struct ReportedClass {
    name: String,
    file: String,
    /// There is none if no language claims the class.
    start_of_ids: Option<String>,
}

impl<'a> CaseNamer<'a> {
    pub fn new(sources: &'a Sources, languages: &'a [&'a dyn Language]) -> Self {
        Self {
            sources,
            languages,
            last_class: None,
        }
    }

    /// Unless a language claims the case, its id is `class#name`.
    pub fn id_of(&mut self, case: &CaseName) -> TestId {
        let is_same_class =
            |last: &ReportedClass| last.name == case.class && last.file == case.file;
        if !self.last_class.as_ref().is_some_and(is_same_class) {
            self.last_class = Some(self.look_up_class(case));
        }
        if let Some(class) = &self.last_class
            && let Some(start) = &class.start_of_ids
        {
            return TestId([start, case.name].concat());
        }
        for language in self.languages {
            if let Some(file) = language.coverage().unloaded_file(case, self.sources) {
                return file;
            }
        }
        TestId([case.class, "#", &without_parameter_types(case.name)].concat())
    }

    fn look_up_class(&self, case: &CaseName) -> ReportedClass {
        let start_of_ids = self.languages.iter().find_map(|language| {
            let rules = language.coverage();
            rules.start_of_ids(case.class, case.file, self.sources)
        });
        ReportedClass {
            name: case.class.into(),
            file: case.file.into(),
            start_of_ids,
        }
    }
}

fn without_parameter_types(name: &str) -> Cow<'_, str> {
    // Most names have no bracket, and this check is far quicker than the pattern.
    if memchr::memchr2(b'(', b'{', name.as_bytes()).is_none() {
        return name.into();
    }
    PARAMETER_TYPES.replace(name, "${name}${rest}")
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
