//! What a generated test's failure means: that it no longer builds, or that behaviour changed.

use std::sync::LazyLock;

use regex::Regex;

use super::Suite;
use crate::domain::text::{clipped, file_name};
use crate::domain::{BehaviourDifference, Failure, LineSet};
use crate::languages::LegacyLanguage;

const SHOWN_COLUMNS: usize = 300;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Takes out what javac complained of in this output of Maven or Gradle, and says whether there was any.
pub fn drop_uncompilable(suite: &mut Suite, output: &str) -> bool {
    let file = regex::escape(file_name(&suite.path));
    let place = pattern(&format!(
        r"(?m)^\[ERROR\] .*/{file}:\[(\d+)|/{file}:(\d+): error"
    ));
    let line = |found: regex::Captures| found.get(1).or(found.get(2))?.as_str().parse().ok();
    drop_lines(
        suite,
        &place.captures_iter(output).filter_map(line).collect(),
    )
}

/// Takes out what kept a Python file from loading, and says whether the cause lay in that file.
pub fn drop_unloadable(suite: &mut Suite, failure: &Failure) -> bool {
    static MISSING: LazyLock<Regex> = LazyLock::new(|| pattern(r"cannot import name '(\w+)'"));
    let Some(frame) = failure
        .frames
        .first()
        .filter(|frame| frame.path == suite.path)
    else {
        return false;
    };
    MISSING
        .captures(&failure.trace)
        .is_some_and(|found| suite.remove_import(frame.line, &found[1]))
        || drop_lines(suite, &[frame.line].into_iter().collect())
}

fn drop_lines(suite: &mut Suite, lines: &LineSet) -> bool {
    let before = suite.source.trim_end().len();
    suite.remove(lines);
    suite.source.trim_end().len() != before
}

/// Python's form of a compile error: the test itself names something that is gone, or calls it in the old way.
pub fn is_api_change(suite: &Suite, failure: &Failure) -> bool {
    static MISMATCH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^(NameError|ImportError|ModuleNotFoundError)|^AttributeError: .*has no attribute",
            r"|^TypeError: .*(keyword argument|required (positional|keyword-only) arg|positional argument|multiple values|takes no arg)",
        ))
    });
    // A result that has become `None` or a number lacks attributes too.
    static PLAIN_VALUE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"'(NoneType|bool|int|float|str|bytes|list|tuple|dict|set)' object")
    });
    static MISSING_FIXTURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"fixture '\w+' not found"));
    let is_in_the_test = failure
        .frames
        .first()
        .is_some_and(|frame| frame.path == suite.path);
    suite.language() == LegacyLanguage::Python
        && (MISSING_FIXTURE.is_match(&failure.trace)
            || is_in_the_test
                && MISMATCH.is_match(&failure.message)
                && !PLAIN_VALUE.is_match(&failure.message))
}

pub fn difference(suite: &Suite, failure: &Failure) -> BehaviourDifference {
    let lines: Vec<_> = suite.source.lines().map(str::trim).collect();
    let at = failure
        .frames
        .iter()
        .find(|frame| frame.path == suite.path)
        .map(|frame| frame.line as usize);
    let statement = at.and_then(|at| {
        Some((
            lines.get(..at - 1)?,
            *lines.get(at - 1)?,
            lines.get(at).copied(),
        ))
    });
    let old = match statement {
        None => "the test passed".into(),
        Some((_, line, Some(call))) if line.starts_with("with ") => format!("{line} {call}"),
        Some(([.., call], line, _)) if line.starts_with("fail(") => format!("{call} {line}"),
        Some((before, line, _)) if line.contains("assert") => origin_of(line, before)
            .map_or(line.into(), |call| {
                format!("{}; {line}", call.trim_end_matches(';'))
            }),
        Some(([.., guard], line, _)) if guard.starts_with("with ") && guard.contains("raises") => {
            format!("{guard} {line}")
        }
        Some((_, line, _)) => format!("{} ran through", line.trim_end_matches(';')),
    };
    let new = failure
        .message
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty())
        .unwrap_or("the test fails");
    BehaviourDifference {
        old: clipped(&old, SHOWN_COLUMNS),
        new: clipped(new, SHOWN_COLUMNS),
    }
}

/// Generators check a variable, which says little without the call that set it.
fn origin_of<'a>(assertion: &str, before: &[&'a str]) -> Option<&'a str> {
    static ASSIGNMENT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:[\w.<>\[\], ?]+ )?(\w+) = "));
    let names: Vec<_> = assertion
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    let in_this_test = before
        .iter()
        .rev()
        .take_while(|line| !line.starts_with("def ") && !line.contains("void "));
    in_this_test.copied().find(|line| {
        ASSIGNMENT
            .captures(line)
            .is_some_and(|found| names.contains(&&found[1]))
    })
}
