//! Reads a plan of manual tests.

use std::collections::HashMap;
use std::path::Path;

use super::test_id::{TEST_ID, is_footer};
use crate::domain::{Error, Result, TestId};
use crate::reports::table::{Column, ColumnName, Row, Table};

const TITLE: ColumnName = ColumnName::new(
    "title",
    &[
        "summary",
        "test summary",
        "test name",
        "name",
        "test case name",
        "scenario",
        "test title",
    ],
);
/// A column with one of these words in its name holds steps.
const STEP_WORDS: &[&str] = &[
    "steps",
    "step",
    "action",
    "script",
    "description",
    "procedure",
    "instruction",
];
/// A column with one of these words in its name holds other text, even if it has a step word too.
const OTHER_TEXT_WORDS: &[&str] = &[
    "expected",
    "precondition",
    "section",
    "component",
    "label",
    "feature",
    "area",
    "data",
    "goal",
    "mission",
];

/// A test that a person carries out.
#[derive(Debug, Clone)]
pub struct ManualTest {
    pub id: TestId,
    pub title: String,
    pub steps: String,
    /// The expected results, the section and the like.
    pub other_text: String,
}

/// Returns the tests in the file's order. A test may take one row for each step, with its id
/// repeated or left blank.
pub fn read_plan(path: &Path) -> Result<Vec<ManualTest>> {
    let file_name = path.display();
    let table = Table::read(path, &[TEST_ID])?;
    let columns = PlanColumns::of(&table);
    if columns.title.is_none() && columns.steps.is_empty() {
        let message = format!("{file_name} has no column named title, summary, steps or action");
        return Err(Error::input(message));
    }

    let mut plan = PlanReader::default();
    for row in table.rows() {
        if !is_footer(row.text(&columns.id)) {
            let test = plan.test_of_row(row, &columns)?;
            append_cells(&mut test.steps, row, &columns.steps);
            append_cells(&mut test.other_text, row, &columns.other_text);
        }
    }
    if plan.tests.is_empty() {
        let message = format!("{file_name} has a header and no tests");
        return Err(Error::input(message));
    }
    Ok(plan.tests)
}

struct PlanColumns {
    id: Column,
    title: Option<Column>,
    steps: Vec<Column>,
    other_text: Vec<Column>,
}

impl PlanColumns {
    fn of(table: &Table) -> Self {
        let id = table.required_column(TEST_ID);
        let title = table.column(TITLE);
        let mut other_text = table.columns_containing(OTHER_TEXT_WORDS);
        other_text.retain(|column| *column != id && Some(column) != title.as_ref());
        let mut steps = table.columns_containing(STEP_WORDS);
        steps.retain(|column| !other_text.contains(column));
        Self {
            id,
            title,
            steps,
            other_text,
        }
    }
}

/// The tests that have been read so far.
#[derive(Default)]
struct PlanReader<'a> {
    tests: Vec<ManualTest>,
    indexes_by_id: HashMap<&'a str, usize>,
    /// The index of the test that the last row belonged to.
    current: Option<usize>,
}

impl<'a> PlanReader<'a> {
    /// The test that the row starts or continues.
    fn test_of_row(&mut self, row: Row<'a>, columns: &PlanColumns) -> Result<&mut ManualTest> {
        let id = row.unescaped_text(&columns.id);
        let title = match &columns.title {
            Some(column) => row.unescaped_text(column),
            None => "",
        };
        if !id.is_empty() {
            self.current = Some(self.find_or_add(id, title));
        }
        match self.current {
            Some(index) if title.is_empty() || title == self.tests[index].title => {
                Ok(&mut self.tests[index])
            }
            _ if id.is_empty() => Err(row.error("this test has no id")),
            _ => Err(row.error(format!("{id} is the id of two tests with different titles"))),
        }
    }

    fn find_or_add(&mut self, id: &'a str, title: &str) -> usize {
        if let Some(index) = self.indexes_by_id.get(id) {
            return *index;
        }
        let index = self.tests.len();
        self.indexes_by_id.insert(id, index);
        self.tests.push(ManualTest {
            id: TestId(id.into()),
            title: title.into(),
            steps: String::new(),
            other_text: String::new(),
        });
        index
    }
}

/// Appends each cell that has text, on a line of its own.
fn append_cells(text: &mut String, row: Row, columns: &[Column]) {
    for column in columns {
        let cell = row.unescaped_text(column);
        if cell.is_empty() {
            continue;
        }
        if !text.is_empty() {
            text.push('\n');
        }
        text.push_str(&cell.replace("\r\n", "\n"));
    }
}
