//! Test ids and stack frames, from the names and traces in reports.

use std::sync::LazyLock;

use regex::Regex;

use super::Sources;
use crate::domain::{Frame, TestId};
use crate::reports::CaseName;

const MAX_FRAMES: usize = 100;

pub(super) fn test_id(case: &CaseName, sources: &Sources) -> TestId {
    static PARAMETER_TYPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([\w$]+)[({][^)}]*[)}] ?(\[|$)").expect("the pattern is valid")
    });
    if let Some((path, classes)) = python_module(case.class, case.file, sources) {
        return TestId(
            [path.as_str()]
                .into_iter()
                .chain(classes)
                .chain([case.name])
                .collect::<Vec<_>>()
                .join("::"),
        );
    }
    // Pytest reports a module that it could not collect as a case with no class.
    if let Some((path, _)) =
        python_module(case.name, case.file, sources).filter(|_| case.class == "pytest")
    {
        return TestId(path);
    }
    TestId([case.class, "#", &PARAMETER_TYPES.replace(case.name, "$1$2")].concat())
}

/// The file of a dotted name such as `tests.test_a.TestB`, and the names inside it.
pub(super) fn python_module<'a>(
    dotted: &'a str,
    file: &str,
    sources: &Sources,
) -> Option<(String, Vec<&'a str>)> {
    let parts: Vec<_> = dotted.split('.').collect();
    (1..=parts.len()).rev().find_map(|length| {
        let module = format!("{}.py", parts[..length].join("/"));
        let path = match sources.matching(&module)[..] {
            _ if sources.has(&module) => module,
            [only] if only.ends_with(&module) => only.to_owned(),
            _ if file.replace('\\', "/").ends_with(&module) => file.replace('\\', "/"),
            _ => return None,
        };
        Some((path, parts[length..].to_vec()))
    })
}

/// The repository's own frames in a Java or Python trace, innermost first.
pub fn frames(trace: &str, sources: &Sources) -> Vec<Frame> {
    static JAVA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\s*at (?:\S*/)?((?:[\w$]+\.)*)[\w$]+\.[^.(]+\(([^:()]+):(\d+)\)")
            .expect("the pattern is valid")
    });
    static PYTHON: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^(?:\s*File ")?(\S.*?\.py)(?:", line |:)(\d+)"#)
            .expect("the pattern is valid")
    });
    let frame = |paths: Vec<&str>, line: &str| {
        Some(Frame {
            path: paths.first()?.to_string(),
            line: line.parse().ok()?,
        })
    };
    // The last cause is where it all began.
    let java = trace
        .rsplit("\nCaused by: ")
        .flat_map(|part| JAVA.captures_iter(part));
    let java = java.filter_map(|at| {
        frame(
            sources.in_package(&format!("{}{}", at[1].replace('.', "/"), &at[2])),
            &at[3],
        )
    });
    let python: Vec<_> = PYTHON
        .captures_iter(trace)
        .filter_map(|at| frame(sources.matching(&at[1]), &at[2]))
        .collect();
    java.chain(python.into_iter().rev())
        .take(MAX_FRAMES)
        .collect()
}
