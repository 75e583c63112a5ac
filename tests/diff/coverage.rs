//! Coverage laid over a change: from files, from stored runs, in the hook and in the TUI.

use indoc::indoc;
use proptest::prelude::*;
use serde_json::json;

use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{JsonExt, Repo, assert_has, assert_lacks, eventually, seeded_cases};

/// Returns an LCOV report of one file, given how often each of its lines ran.
fn lcov(path: &str, hits: &[u32]) -> String {
    let mut report = format!("SF:{path}\n");
    for (line, count) in (1..).zip(hits) {
        report += &format!("DA:{line},{count}\n");
    }
    report + "end_of_record\n"
}

/// What a change does to one line of the old file.
#[derive(Clone, Debug)]
struct LineChange {
    is_kept: bool,
    /// The new line runs as often as this one did before the change.
    gets_new_line_above: bool,
    hits_before: u32,
    hits_after: u32,
}

prop_compose! {
    fn line_change()(
        is_kept in any::<bool>(),
        gets_new_line_above in any::<bool>(),
        hits_before in 0..2_u32,
        hits_after in 0..2_u32,
    ) -> LineChange {
        LineChange { is_kept, gets_new_line_above, hits_before, hits_after }
    }
}

/// A version of a file, with how often each line ran.
#[derive(Default)]
struct MeasuredFile {
    text: String,
    hits: Vec<u32>,
}

impl MeasuredFile {
    /// Adds a line, and returns its number.
    fn add_line(&mut self, text: &str, hits: u32) -> usize {
        self.text += text;
        self.text += "\n";
        self.hits.push(hits);
        self.hits.len()
    }
}

fn assert_coverage_follows_lines(changes: &[LineChange]) {
    let mut old = MeasuredFile::default();
    let mut new = MeasuredFile::default();
    new.add_line("first", 1);
    let mut gained = Vec::new();
    let mut lost = Vec::new();
    let mut uncovered = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        old.add_line(&format!("old {index}"), change.hits_before);
        if change.gets_new_line_above {
            let line = new.add_line(&format!("new {index}"), change.hits_before);
            if change.hits_before == 0 {
                uncovered.push(line);
            }
        }
        if change.is_kept {
            let line = new.add_line(&format!("old {index}"), change.hits_after);
            if change.hits_after > change.hits_before {
                gained.push(line);
            }
            if change.hits_after < change.hits_before {
                lost.push(line);
            }
        }
    }

    let repo = Repo::new();
    repo.commit("Start", &[("a.c", &old.text)]);
    repo.write("a.c", new.text);
    repo.write("../old.info", lcov("a.c", &old.hits));
    repo.write("../new.info", lcov("a.c", &new.hits));
    let file = repo.diff_of("a.c", "--coverage ../new.info --base-coverage ../old.info");
    assert_eq!(file["gained"], json!(gained));
    assert_eq!(file["lost"], json!(lost));
    assert_eq!(file["uncovered"], json!(uncovered));
}

proptest! {
    #![proptest_config(seeded_cases(8))]

    #[test]
    fn coverage_follows_lines_through_the_diff(
        changes in prop::collection::vec(line_change(), 1..12),
    ) {
        assert_coverage_follows_lines(&changes);
    }
}

/// Markdown must escape this name.
const ODD_NAME: &str = "a|`b`.c";

fn with_changed_docs() -> Repo {
    let repo = Repo::new();
    repo.commit("Start", &[("README.md", "")]);
    repo.write("README.md", "words\n");
    repo
}

/// Adds two new files, and a `report.txt` that covers two of the first one's three lines.
fn with_partly_covered_code() -> Repo {
    let repo = with_changed_docs();
    repo.write(ODD_NAME, "a\nb\nc\n");
    repo.write("other.c", "a\n");
    repo.write("report.txt", lcov(ODD_NAME, &[1, 0, 7]));
    repo
}

#[test]
fn the_gate_passes_a_change_with_no_code() {
    let gate = with_changed_docs().run("diff --fail-under 100");
    assert_eq!(gate.status, 0, "{}", gate.stderr);
}

#[test]
fn the_gate_fails_on_code_with_no_coverage() {
    with_partly_covered_code()
        .run("diff --fail-under 1")
        .assert_fails(1, "no coverage of 2 changed files");
}

#[test]
fn the_gate_compares_the_share_of_measured_lines_that_ran() {
    let repo = with_partly_covered_code();
    let with_unmeasured_file = repo.run("diff --coverage report.txt --fail-under 66.6");
    with_unmeasured_file.assert_fails(1, "no coverage of 1 changed file (other.c)");

    repo.write(".forewarn.toml", "diff.exclude = ['other.*']");
    let diff = repo.json("diff --coverage report.txt --fail-under 66.6");
    assert_eq!(diff["unmeasured"], json!([]));
    assert_eq!(diff["stale"], false);
    assert!((diff["patch_coverage"].number() - 200.0 / 3.0).abs() < 1e-9);
    repo.run("diff --coverage report.txt --fail-under 67%")
        .assert_fails(1, "66.6% (2 of 3 changed lines) is under 67%");
}

#[test]
fn markdown_has_a_row_for_each_file() {
    let markdown = with_partly_covered_code().ok("diff --coverage report.txt --format markdown");
    assert_has(&markdown, r"| `` a\|`b`.c `` | 2 of 3 | untested: 2 |");
}

#[test]
fn a_report_with_more_lines_than_the_file_is_stale() {
    let repo = with_partly_covered_code();
    repo.write("report.txt", lcov("other.c", &[1, 1, 1]));
    let text = repo.ok("diff --coverage report.txt");
    assert_has(&text, "stale: the lines in report.txt do not fit other.c");
}

#[test]
fn stored_runs_show_coverage_lost_in_untouched_code_until_the_code_moves_on() {
    const UNUSED: &str = "src/shop/unused.py";
    let unused_code = indoc! {"
        def f():
            return 1
    "};
    let repo = Repo::python();
    repo.test("").succeeded();
    repo.replace(PRICE_TESTS, "(200, 9) == 199", "(200, 1) == 193");
    repo.write(UNUSED, unused_code);
    repo.test("").succeeded();

    let prices = repo.diff_of(PRICES, "");
    assert_eq!(prices["changed"], json!([]));
    assert_eq!(prices["lost"], json!([12]));
    let branches = json!([{"line": 11, "taken": 1, "total": 2, "taken_before": 2}]);
    assert_eq!(prices["branches"], branches);
    assert_eq!(repo.diff_of(UNUSED, "")["uncovered"], json!([1, 2]));

    // Neither committing nor changing the docs makes the run stale.
    repo.commit("Commit it with docs", &[("README.md", "words\n")]);
    assert_eq!(repo.json("diff HEAD~..HEAD")["patch_coverage"], 0.0);

    repo.write(UNUSED, format!("# moved\n{unused_code}"));
    let diff = repo.json("diff HEAD~");
    assert_eq!(diff["stale"], true);
    assert_eq!(diff["unmeasured"], json!([UNUSED]));
    assert_eq!(diff["patch_coverage"], json!(null));
}

/// Makes a clone on a new branch, with an uncommitted line that no test runs.
fn with_untested_line() -> Repo {
    let repo = Repo::python().cloned("clone", "");
    repo.git("switch --create topic");
    repo.add_free_shipping();
    repo
}

#[test]
fn the_hook_mentions_untested_lines_only_with_fresh_data() {
    let repo = with_untested_line();
    repo.ok("hook install");
    repo.test("").succeeded();
    repo.commit("Ship nothing for free", &[]);
    let push = || {
        let pushed = repo.push("--dry-run origin topic");
        pushed.succeeded().both_streams()
    };
    // The hook leaves the line out if a busy machine makes it slow.
    let warning = "1 of 2 changed lines untested, from src/shop/prices.py:14";
    assert!(eventually(|| push().contains(warning)));

    repo.replace(PRICES, "return 0", "return 1");
    repo.commit("Charge a little", &[]);
    assert_lacks(&push(), "untested");
}

#[test]
fn the_changes_tab_runs_the_tests_and_opens_the_editor_on_the_untested_line() {
    let editor = indoc! {r#"
        #!/bin/sh
        echo "$1" > ../opened
        echo 'added = 1' >> "$2"
    "#};
    let repo = with_untested_line().with_variable("EDITOR", "../editor");
    repo.write_script("../editor", editor);
    let mut tui = repo.tui();
    tui.shows("Add the shop");
    tui.press("2").shows("no coverage yet; t runs the tests");
    tui.shows("shipping");

    tui.press("t").shows("3 passed");
    tui.shows("patch coverage 50.0%");
    tui.shows("13 ◐ +").shows("14 ✗ +        return 0");

    tui.press("ne").shows("added = 1").shows("stale");
    assert_eq!(repo.read("../opened"), "+14\n");

    repo.write("elsewhere.py", "");
    tui.shows("A elsewhere.py");
}

#[test]
fn a_test_that_a_run_left_out_keeps_its_lines_until_its_path_changes_or_its_file_is_edited() {
    let repo = Repo::python();
    repo.git("switch --create topic");
    repo.commit_edit(PRICES, "return 3", "return 1 + 2");
    repo.test("").succeeded();
    let uncovered_after_small_test = || {
        repo.test("tests/test_prices.py::test_small").succeeded();
        repo.diff_of(PRICES, "")["uncovered"].take()
    };

    repo.replace(
        PRICES,
        "    if weight",
        "    # This moves the lines.\n    if weight",
    );
    assert_eq!(uncovered_after_small_test(), json!([]));

    repo.replace(PRICES, "weight > 5", "weight > 0");
    assert_eq!(uncovered_after_small_test(), json!([12, 14]));

    repo.replace(PRICES, "weight > 0", "weight > 5");
    repo.replace(PRICE_TESTS, "def test_light", "def former_test_light");
    assert_eq!(uncovered_after_small_test(), json!([14]));
}
