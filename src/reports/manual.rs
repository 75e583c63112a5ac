//! Manual test plans and their results, as TestRail, Xray and spreadsheets export them.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::table::{Column, Row, Table};
use crate::domain::{Error, Outcome, Result, TestId, TestResult, time};

/// Best first: where a run's export has both, `ID` is of the run's copy and `Case ID` of the case.
pub(super) const ID: &str = "id|case id|test case id|testcase|tcid|tc id|test key|issue key|test id|key|id|case|test case|test|tc|no|number|ref";
const TITLE: &str = "title|summary|test summary|test name|name|test case name|scenario|test title";
const STEPS: &str = "steps|step|action|script|description|procedure|instruction";
const OTHER_TEXT: &str =
    "expected|precondition|section|component|label|feature|area|data|goal|mission";
const STATUS: &str = "status|outcome|result|test result|test status|testrun status|execution status|run status|status|verdict|pass fail|state";
const RUN: &str = "run|run id|test run|test execution|execution|cycle|build|version|release";
const DATE: &str = "time|date|tested on|executed on|executed at|finished|timestamp";
const PASSED: [&str; 9] = [
    "pass",
    "passed",
    "ok",
    "success",
    "successful",
    "succeeded",
    "p",
    "✓",
    "✔",
];
const FAILED: [&str; 11] = [
    "fail", "failed", "failure", "ko", "nok", "not ok", "error", "broken", "f", "✗", "✘",
];
const NOT_RUN: &str = "|blocked|postponed|untested|retest|skip|skipped|todo|to do|executing|aborted|deferred|n/a|na|-|not run|\
    no run|not executed|not tested|not applicable|in progress|wip|pending|cancelled|canceled";

#[derive(Debug, Clone)]
pub struct ManualTest {
    pub id: TestId,
    pub title: String,
    pub steps: String,
    /// Expected results, sections and the like.
    pub other_text: String,
}

pub struct Results {
    /// Oldest first.
    pub runs: Vec<ResultRun>,
    pub unknown_statuses: BTreeSet<String>,
}

pub struct ResultRun {
    pub name: String,
    pub commit: Option<String>,
    pub results: Vec<TestResult>,
}

/// In the file's order. A test may take one row for each step, with its id repeated or left blank.
pub fn read_plan(path: &Path) -> Result<Vec<ManualTest>> {
    let table = Table::read(path, &[ID])?;
    let (id, title) = (
        table.column(ID).expect("it is required"),
        table.column(TITLE),
    );
    let others: Vec<_> = table
        .columns_with(OTHER_TEXT)
        .into_iter()
        .filter(|column| *column != id && Some(column) != title.as_ref())
        .collect();
    let steps: Vec<_> = table
        .columns_with(STEPS)
        .into_iter()
        .filter(|column| !others.contains(column))
        .collect();
    if title.is_none() && steps.is_empty() {
        return Err(Error::input(format!(
            "{} has no column named title, summary, steps or action",
            path.display()
        )));
    }
    let (mut tests, mut places, mut current) = (Vec::<ManualTest>::new(), HashMap::new(), None);
    for row in table.rows().filter(|row| !is_frame(row.text(&id))) {
        let (name, heading) = (
            row.inert_text(&id),
            title.as_ref().map_or("", |title| row.inert_text(title)),
        );
        if !name.is_empty() {
            current = Some(*places.entry(name.to_owned()).or_insert_with(|| {
                tests.push(ManualTest {
                    id: TestId(name.into()),
                    title: heading.into(),
                    steps: String::new(),
                    other_text: String::new(),
                });
                tests.len() - 1
            }));
        }
        let test = current
            .map(|place| &mut tests[place])
            .filter(|test| heading.is_empty() || heading == test.title);
        let Some(test) = test else {
            return Err(row.error(if name.is_empty() {
                "this test has no id".into()
            } else {
                format!("{name} is the id of two tests with different titles")
            }));
        };
        for (text, columns) in [(&mut test.steps, &steps), (&mut test.other_text, &others)] {
            for cell in columns
                .iter()
                .map(|column| row.inert_text(column))
                .filter(|cell| !cell.is_empty())
            {
                *text += if text.is_empty() { "" } else { "\n" };
                *text += &cell.replace("\r\n", "\n");
            }
        }
    }
    if tests.is_empty() {
        return Err(Error::input(format!(
            "{} has a header and no tests",
            path.display()
        )));
    }
    Ok(tests)
}

/// Rows form one run for each value of a run column, or else for each day of a date column.
pub fn read_results(path: &Path) -> Result<Results> {
    let table = Table::read(path, &[ID, STATUS])?;
    let [id, status] = [ID, STATUS].map(|names| table.column(names).expect("it is required"));
    let [run, date, commit, seconds] =
        [RUN, DATE, "commit|revision|sha", "seconds|duration|elapsed"]
            .map(|names| table.column(names));
    let (mut found, mut places, mut times) = (
        Results {
            runs: Vec::new(),
            unknown_statuses: BTreeSet::new(),
        },
        HashMap::new(),
        Vec::new(),
    );
    let day_first = date
        .as_ref()
        .map(|date| table.has_day_first(date))
        .transpose()?
        .flatten();
    for row in table
        .rows()
        .filter(|row| !row.text(&id).is_empty() && !is_frame(row.text(&id)))
    {
        let filled =
            |column: &Option<Column>| column.clone().filter(|column| !row.is_blank(column));
        let when = filled(&date)
            .map(|date| row.any_time(&date, day_first))
            .transpose()?;
        let commit = filled(&commit).map(|commit| row.text(&commit).to_owned());
        let name = filled(&run)
            .map(|run| row.text(&run).to_owned())
            .or(commit.clone())
            .or(when.map(time::date))
            .unwrap_or_default();
        let place = *places.entry(name.clone()).or_insert_with(|| {
            found.runs.push(ResultRun {
                name,
                commit,
                results: Vec::new(),
            });
            times.push(None);
            times.len() - 1
        });
        times[place] = times[place].or(when);
        let word = row
            .text(&status)
            .trim_end_matches(['.', '!'])
            .to_lowercase();
        let outcome = match &*word {
            word if PASSED.contains(&word) => Outcome::Pass,
            word if FAILED.contains(&word) => Outcome::Fail,
            word => {
                found.unknown_statuses.extend(
                    NOT_RUN
                        .split('|')
                        .all(|known| known != word)
                        .then(|| row.text(&status).to_owned()),
                );
                Outcome::Skip
            }
        };
        let seconds = filled(&seconds).map_or(Ok(0.0), |column| duration(&row, &column))?;
        found.runs[place].results.push(TestResult::new(
            TestId(row.inert_text(&id).into()),
            outcome,
            seconds,
        ));
    }
    if times.iter().all(Option::is_some) {
        found.runs.sort_by_key(|run| times[places[&run.name]]);
    }
    Ok(found)
}

/// A row that sums the tests up or closes the table, by what stands in place of its id.
fn is_frame(id: &str) -> bool {
    matches!(
        id.to_lowercase().trim_end_matches(':'),
        "total" | "totals" | "grand total" | "sum" | "```"
    )
}

/// Seconds, `1m 30s` or `0:01:30`.
fn duration(row: &Row, column: &Column) -> Result<f64> {
    let text = row.text(column);
    let spelled = time::parse_duration(text)
        .ok()
        .filter(|_| text.contains(|c: char| c.is_alphabetic() || c == ':'));
    spelled.map_or_else(|| row.amount(column), |duration| Ok(duration.as_secs_f64()))
}
