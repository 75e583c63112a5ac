//! Reads the failure of a generated Python test: whether it means that the test no longer fits the
//! code, and what the test expected.

use std::sync::LazyLock;

use regex::Regex;

use crate::domain::{Error, Failure};
use crate::language::generation::{FailedStatement, TestFile};

static MISSING_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"cannot import name '(\w+)'"));
static MISSING_FIXTURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"fixture '\w+' not found"));

/// Matches the messages for a name that is gone, and for a call that does not fit its function.
static API_MISMATCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(NameError|ImportError|ModuleNotFoundError)",
        r"|^AttributeError: .*has no attribute",
        r"|^TypeError: .*(keyword argument|required (positional|keyword-only) arg",
        r"|positional argument|multiple values|takes no arg)",
    ))
});

/// A result that has become `None` or a number lacks attributes too, but that is a change of
/// behaviour and not of an API.
static BUILT_IN_VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"'(NoneType|bool|int|float|str|bytes|list|tuple|dict|set)' object"));

/// Matches the errors that Python raises by itself, where code has gone wrong.
static INTERNAL_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(Type|Index|Key|Attribute|Name|UnboundLocal|ZeroDivision|Recursion)Error\b")
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// This is Python's form of a compile error: the test itself names something that is gone, or calls
/// it in the old way.
pub fn is_api_change(file: &TestFile, failure: &Failure) -> bool {
    if MISSING_FIXTURE.is_match(&failure.trace) {
        return true;
    }
    let arose_in_test = failure
        .frames
        .first()
        .is_some_and(|frame| frame.path == file.path);
    arose_in_test
        && API_MISMATCH.is_match(&failure.message)
        && !BUILT_IN_VALUE.is_match(&failure.message)
}

pub fn is_crash(failure: &Failure, line: &str) -> bool {
    let is_deliberate = line.split_whitespace().any(|word| word == "raise");
    !is_deliberate && INTERNAL_ERROR.is_match(&failure.message)
}

pub fn missing_dependency(failure: &Failure) -> Option<Error> {
    if !failure.message.contains("ModuleNotFoundError") {
        return None;
    }
    let error = Error::environment(format!("the code cannot be loaded: {}", failure.message));
    Some(error.hint("install what it needs, or set test.python_path"))
}

pub fn quote_expectation(statement: &FailedStatement) -> Option<String> {
    let line = statement.line;
    // A `with pytest.raises(..)` block fails at its first line if nothing is raised.
    if line.starts_with("with ")
        && let Some(call) = statement.next_line
    {
        return Some(format!("{line} {call}"));
    }
    if let Some(check) = statement.quote_check(|line| line.starts_with("def ")) {
        return Some(check);
    }
    // Such a block fails at the call inside it if another exception is raised.
    let previous = statement.previous_line()?;
    if previous.starts_with("with ") && previous.contains("raises") {
        return Some(format!("{previous} {line}"));
    }
    None
}

/// Takes the name that the failure misses out of the `from .. import ..` on this line. It does
/// nothing, and says so, unless other names are left.
pub fn remove_missing_import(file: &mut TestFile, line: u32, failure: &Failure) -> bool {
    let Some(missing) = MISSING_NAME.captures(&failure.trace) else {
        return false;
    };
    let Some(import) = file
        .pieces()
        .into_iter()
        .find(|piece| piece.lines.contains(&line))
    else {
        return false;
    };
    let Some(narrowed) = import_without(&file.source[import.bytes.clone()], &missing[1]) else {
        return false;
    };
    file.source.replace_range(import.bytes, &narrowed);
    true
}

fn import_without(import: &str, unwanted: &str) -> Option<String> {
    let (from_module, list) = import.split_once(" import ")?;
    let entries = import_entries(list);
    let others: Vec<&str> = entries
        .iter()
        .copied()
        .filter(|entry| entry.split(' ').next() != Some(unwanted))
        .collect();
    if others.is_empty() || others.len() == entries.len() {
        return None;
    }
    Some(format!("{from_module} import {}", others.join(", ")))
}

/// Splits what follows `import` into entries such as `name` and `name as alias`.
fn import_entries(list: &str) -> Vec<&str> {
    let mut entries = Vec::new();
    for line in list.lines() {
        let without_comment = line.split('#').next().unwrap_or(line);
        for entry in without_comment.split(',') {
            let entry = entry.trim_matches(['(', ')', ' ', '\\']);
            if !entry.is_empty() {
                entries.push(entry);
            }
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    #[test]
    fn a_missing_name_leaves_the_rest_of_its_import() {
        let import = indoc! {"
            from shop import (
                total,  # This one stays.
                shipping as postage,
            )"};
        let narrowed = import_without(import, "shipping");
        assert_eq!(narrowed.as_deref(), Some("from shop import total"));
        assert_eq!(import_without(import, "discount"), None);
        assert_eq!(import_without("from shop import total", "total"), None);
    }

    #[test]
    fn an_expectation_is_quoted_with_the_call_that_it_is_about() {
        let lines = [
            "def test_first():",
            "price = total(1)",
            "assert price == 2",
            "def test_second():",
            "assert price == 3",
            "with pytest.raises(ValueError):",
            "total(-1)",
            "total(0)",
        ];
        for (line, expected) in [
            (3, Some("price = total(1); assert price == 2")),
            (5, Some("assert price == 3")),
            (6, Some("with pytest.raises(ValueError): total(-1)")),
            (7, Some("with pytest.raises(ValueError): total(-1)")),
            (8, None),
        ] {
            let statement = FailedStatement::at(&lines, line).unwrap();
            assert_eq!(
                quote_expectation(&statement).as_deref(),
                expected,
                "line {line}"
            );
        }
    }
}
