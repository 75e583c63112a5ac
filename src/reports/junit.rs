//! Reads JUnit XML. Only the cases count, since the totals in a suite's header count every attempt
//! of a test that was rerun.

use super::content::TestReport;
use super::xml::{Element, Tag, XmlReader};
use crate::domain::{Failure, Outcome, Result, TestId, TestResult};

/// The name that a failure outside any test gets, as it does from JUnit itself.
const BROKEN_SUITE_CASE: &str = "initializationError";
/// What locales put between groups of digits.
const DIGIT_SEPARATORS: [char; 6] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\''];

/// A test case as the report names it.
pub struct CaseName<'a> {
    /// The case's class, or the name of its suite if it has none.
    pub class: &'a str,
    pub name: &'a str,
    /// The file that defines the case. Most dialects leave it empty.
    pub file: &'a str,
}

/// Gives a test case its id.
pub type NameTest<'a> = dyn FnMut(&CaseName) -> TestId + 'a;

/// Reads the rest of a file whose `root` element has just been opened.
pub(super) fn read(
    xml: &mut XmlReader,
    root: Element,
    name_test: &mut NameTest,
) -> Result<TestReport> {
    let mut report = TestReport::default();
    let mut open_suites: Vec<String> = Vec::new();
    let mut next_tag = Some(Tag::Open(root));
    while let Some(tag) = next_tag {
        let suite = open_suites.last().map_or("", String::as_str);
        match tag {
            Tag::Open(element) if element.name() == "testcase" => {
                let case = case_as_opened(&element, suite, name_test);
                add_case(&mut report.cases, read_case(xml, case)?);
            }
            Tag::Open(element) if is_failure(&element) => {
                let id = name_test(&CaseName {
                    class: suite,
                    name: BROKEN_SUITE_CASE,
                    file: "",
                });
                let result = TestResult::failed(id, 0.0, read_failure(xml, &element)?);
                report.broken_suites.push(result);
            }
            Tag::Open(element) => open_suites.push(suite_name(&element)),
            Tag::Close => {
                open_suites.pop();
            }
        }
        next_tag = xml.next_tag()?;
    }
    Ok(report)
}

/// Some tools write each failed attempt of a rerun test as a case that passed, just before the last
/// attempt. That can be told from a test with several sets of arguments only if ids are unique.
fn add_case(cases: &mut Vec<TestResult>, mut case: TestResult) {
    let is_attempt = |last: &mut TestResult| {
        last.id == case.id && last.outcome == Outcome::Pass && has_unique_id(&case)
    };
    if cases.pop_if(is_attempt).is_some() {
        case.flaky = case.outcome == Outcome::Pass;
    }
    cases.push(case);
}

fn has_unique_id(case: &TestResult) -> bool {
    case.id.0.contains("::")
}

fn is_failure(element: &Element) -> bool {
    matches!(element.name(), "failure" | "error")
}

/// The name of a suite with its package, which some dialects give apart.
fn suite_name(suite: &Element) -> String {
    let package = suite.attribute_or_empty("package");
    let name = suite.attribute_or_empty("name");
    if package.is_empty() || name.contains('.') {
        name.into_owned()
    } else {
        format!("{package}.{name}")
    }
}

/// The result of a case, as far as the attributes of its element tell it.
fn case_as_opened(case: &Element, suite: &str, name_test: &mut NameTest) -> TestResult {
    let [class, name, file, status, time] =
        case.attributes_or_empty(["classname", "name", "file", "status", "time"]);
    let id = name_test(&CaseName {
        class: if class.is_empty() { suite } else { &class },
        name: &name,
        file: &file,
    });
    let outcome = match status.to_lowercase().as_str() {
        "notrun" | "disabled" | "skipped" => Outcome::Skip,
        _ => Outcome::Pass,
    };
    TestResult::new(id, outcome, parse_seconds(&time))
}

/// Reads the rest of a case, whose children may change its result.
fn read_case(xml: &mut XmlReader, mut result: TestResult) -> Result<TestResult> {
    let seconds = result.seconds;
    while let Some(child) = xml.next_child()? {
        // The first failure stands, whatever follows it.
        if is_failure(&child) && !result.is_failure() {
            result = TestResult::failed(result.id, seconds, read_failure(xml, &child)?);
            continue;
        }
        match child.name() {
            "skipped" if !result.is_failure() => result.outcome = Outcome::Skip,
            "flakyFailure" | "flakyError" => result.flaky = true,
            _ => {}
        }
        xml.skip_element()?;
    }
    Ok(result)
}

fn read_failure(xml: &mut XmlReader, element: &Element) -> Result<Failure> {
    let trace = xml.read_element_text()?;
    let mut failure = Failure {
        message: failure_message(element, &trace),
        trace,
        frames: Vec::new(),
    };
    failure.drop_colours();
    Ok(failure)
}

/// The failure's own message, or else the first line of its trace, or else its type.
fn failure_message(element: &Element, trace: &str) -> String {
    let message = element.attribute_or_empty("message");
    if !message.is_empty() {
        return message.into_owned();
    }
    match trace.lines().next() {
        Some(first_line) => first_line.to_owned(),
        None => element.attribute_or_empty("type").into_owned(),
    }
}

/// Reads a duration, which is zero if the text is not one.
fn parse_seconds(text: &str) -> f64 {
    match text.trim().parse().ok().or_else(|| parse_localized(text)) {
        Some(seconds) if seconds.is_finite() && seconds >= 0.0 => seconds,
        _ => 0.0,
    }
}

/// Tools write numbers in their locale: `2,503.1`, `0,03`, `1.234,5`. The last mark is taken to be
/// the decimal one.
fn parse_localized(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, ""));
    let whole = whole.replace(DIGIT_SEPARATORS, "");
    format!("{whole}.{fraction}").trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_any_locale() {
        let cases = [
            ("2,503.1", 2503.1),
            ("0,03", 0.03),
            ("1.234,5", 1234.5),
            ("1 234,5", 1234.5),
            ("1e-3", 0.001),
            ("7", 7.0),
            ("", 0.0),
            ("NaN", 0.0),
        ];
        for (text, seconds) in cases {
            assert_eq!(parse_seconds(text), seconds, "{text}");
        }
    }
}
