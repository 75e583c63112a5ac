//! JUnit XML. Only the cases count, since headers count every attempt of a test that was rerun.

use super::xml::{Step, Tag, Xml};
use super::{Kind, Report};
use crate::domain::{Failure, Outcome, Result, TestId, TestResult};

pub struct CaseName<'a> {
    pub class: &'a str,
    pub name: &'a str,
    /// Empty in most dialects.
    pub file: &'a str,
}

pub(super) fn read(
    xml: &mut Xml,
    root: Tag,
    name: &mut dyn FnMut(&CaseName) -> TestId,
) -> Result<Report> {
    let (mut report, mut suites) = (Report::new(Kind::Junit), Vec::<String>::new());
    let mut next = Some(Step::Open(root));
    while let Some(step) = next {
        let suite = suites.last().map_or("", String::as_str);
        match step {
            Step::Close => drop(suites.pop()),
            Step::Open(tag) => match tag.name() {
                "testcase" => {
                    let class = tag.attribute("classname").filter(|class| !class.is_empty());
                    let (case, file) = (tag.text("name"), tag.text("file"));
                    let id = name(&CaseName {
                        class: class.as_deref().unwrap_or(suite),
                        name: &case,
                        file: &file,
                    });
                    report.cases.push(read_case(xml, &tag, id)?);
                }
                "error" | "failure" => {
                    let id = name(&CaseName {
                        class: suite,
                        name: "initializationError",
                        file: "",
                    });
                    report.broken_suites.push(TestResult::failed(
                        id,
                        0.0,
                        read_failure(xml, &tag)?,
                    ));
                }
                _ => suites.push(match (tag.text("package"), tag.text("name")) {
                    (package, name) if package.is_empty() || name.contains('.') => name.into(),
                    (package, name) => format!("{package}.{name}"),
                }),
            },
        }
        next = xml.next()?;
    }
    Ok(report)
}

fn read_case(xml: &mut Xml, tag: &Tag, id: TestId) -> Result<TestResult> {
    let mut case = TestResult::new(id, Outcome::Pass, seconds(&tag.text("time")));
    if matches!(
        &*tag.text("status").to_lowercase(),
        "notrun" | "disabled" | "skipped"
    ) {
        case.outcome = Outcome::Skip;
    }
    while let Some(child) = xml.child()? {
        match child.name() {
            "failure" | "error" if !case.is_failure() => {
                case = TestResult::failed(case.id, case.seconds, read_failure(xml, &child)?);
                continue;
            }
            "skipped" if !case.is_failure() => case.outcome = Outcome::Skip,
            "flakyFailure" | "flakyError" => case.flaky = true,
            _ => {}
        }
        xml.skip()?;
    }
    Ok(case)
}

fn read_failure(xml: &mut Xml, tag: &Tag) -> Result<Failure> {
    let trace = xml.content()?;
    let said = [
        &*tag.text("message"),
        trace.lines().next().unwrap_or_default(),
        &tag.text("type"),
    ]
    .map(str::to_owned);
    let mut failure = Failure {
        message: said
            .into_iter()
            .find(|text| !text.is_empty())
            .unwrap_or_default(),
        trace,
        frames: Vec::new(),
    };
    failure.drop_colours();
    Ok(failure)
}

/// Tools wrote times in their locale: `2,503.1`, `0,03`, `1.234,5`. The last mark is the decimal one.
fn seconds(text: &str) -> f64 {
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, ""));
    let number = format!(
        "{}.{fraction}",
        whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}', '\''], "")
    );
    let parsed = text
        .trim()
        .parse()
        .or_else(|_| number.trim().parse::<f64>());
    parsed
        .ok()
        .filter(|seconds| seconds.is_finite() && *seconds >= 0.0)
        .unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn times_are_read_in_any_locale() {
        let read = [
            "2,503.1", "0,03", "1.234,5", "1 234,5", "1e-3", "7", "", "NaN",
        ]
        .map(super::seconds);
        assert_eq!(read, [2503.1, 0.03, 1234.5, 1234.5, 0.001, 7.0, 0.0, 0.0]);
    }
}
