//! The column of test ids, which plans and results both have.

use crate::reports::table::ColumnName;

/// `Case ID` comes before `ID`, since in the export of a run the latter names the run's copy of the
/// case.
pub const TEST_ID: ColumnName = ColumnName::new(
    "id",
    &[
        "case id",
        "test case id",
        "testcase",
        "tcid",
        "tc id",
        "test key",
        "issue key",
        "test id",
        "key",
        "id",
        "case",
        "test case",
        "test",
        "tc",
        "no",
        "number",
        "ref",
    ],
);

/// Whether the cell stands in a row that sums the tests up or that closes the table.
pub(super) fn is_footer(id_cell: &str) -> bool {
    matches!(
        id_cell.to_lowercase().trim_end_matches(':'),
        "total" | "totals" | "grand total" | "sum" | "```"
    )
}
