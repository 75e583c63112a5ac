//! Ordering a plan of manual tests, and learning from their results.

use indoc::{formatdoc, indoc};
use serde_json::Value;

use crate::support::{FOREWARN, JsonExt, Repo, assert_has, csv_rows};

/// A spreadsheet would take each cell of the last row for a formula.
const PLAN: &str = indoc! {r#"
    ID,Title,Steps
    C1,Sign in,Enter a password
    C2,Camera,"Open the gallery
    Zoom a photo"
    =C3,+Battery,@Unplug the charger
"#};

/// Makes a repository with `../plan.csv`. Its last commit shares words with the test `C2`.
fn with_plan() -> Repo {
    let repo = Repo::new();
    repo.commit("Start", &[("notes", "")]);
    repo.commit("Speed up zooming of photos", &[]);
    repo.write("../plan.csv", PLAN);
    repo
}

fn ordered_tests(repo: &Repo, plan: &str) -> Value {
    repo.json(format!("order tests --plan {plan}"))["tests"].take()
}

#[test]
fn a_test_that_shares_words_with_the_change_comes_first() {
    let tests = ordered_tests(&with_plan(), "../plan.csv");
    assert_eq!(tests.texts_of("id"), ["C2", "C1", "=C3"]);
    assert_has(&tests[0]["reasons"], "zoom");
}

#[test]
fn a_plan_reads_the_same_however_it_was_exported() {
    let with_title_and_total = indoc! {"
        \u{feff}Test

        Case ID;TITLE;Steps (Step);Priority
        C1;Sign in;Enter a password;1
        C2;Camera;Open the gallery;2
        ;;Zoom a photo;
        ;;;
        =C3;+Battery;@Unplug the charger;3
        Total;3;;
    "};
    let with_a_row_per_step = indoc! {"
        Issue key\tSummary\tAction
        C1\tSign in\tEnter a password
        C2\tCamera\tOpen the gallery
        C2\tCamera\tZoom a photo
        '=C3\t'+Battery\t'@Unplug the charger
    "};
    let repo = with_plan();
    let expected = ordered_tests(&repo, "../plan.csv");
    repo.write("../other.csv", with_title_and_total.replace('\n', "\r\n"));
    assert_eq!(ordered_tests(&repo, "../other.csv"), expected);
    repo.write("../other.csv", with_a_row_per_step);
    assert_eq!(ordered_tests(&repo, "../other.csv"), expected);
}

#[test]
fn a_plan_is_found_on_the_second_sheet_of_a_workbook() {
    let write_workbook = indoc! {"
        import csv, openpyxl
        book = openpyxl.Workbook()
        book.active.append(['Read me'])
        sheet = book.create_sheet()
        sheet.append(['Release plan'])
        for row in csv.reader(open('../plan.csv')):
            sheet.append(row)
        sheet['A5'].data_type = 's'  # =C3 is text, not a formula.
        book.save('../plan.xlsx')
    "};
    let repo = with_plan();
    repo.exec("python3", ["-c", write_workbook]).succeeded();
    assert_eq!(
        ordered_tests(&repo, "../plan.xlsx"),
        ordered_tests(&repo, "../plan.csv")
    );
}

#[test]
fn an_unclear_plan_is_refused_with_the_cause() {
    let cases: [(&[u8], &str); 5] = [
        (b"Title,Steps\na,b\n", "no column named id"),
        (b"ID,Priority\n1,2\n", "title, summary, steps or action"),
        (b"ID,Title\n1,a\n1,b\n", "line 3: 1 is the id of two tests"),
        (b"ID,Title\n1,a\n,b\n", "line 3: this test has no id"),
        (b"ID,Title\n1,caf\xe9\n", "not UTF-8"),
    ];
    let repo = with_plan();
    for (plan, cause) in cases {
        repo.write("../bad.csv", plan);
        let refused = repo.run("order tests --plan ../bad.csv");
        refused.assert_fails(2, cause);
    }
}

#[test]
fn the_ordered_plan_is_safe_to_open_and_comes_back_with_its_results() {
    let repo = with_plan();
    let mut sheet = repo.ok("order tests --plan ../plan.csv --format csv");
    let last_row = &csv_rows(&sheet)[2];
    assert_eq!(last_row["id"], "'=C3");
    assert_eq!(last_row["title"], "'+Battery");
    assert_eq!(last_row["steps"], "'@Unplug the charger");

    // A tester fills in the empty last cell of each row.
    for result in ["Passed", "Blocked", "FAIL"] {
        sheet = sheet.replacen(",\n", &format!(",{result}\n"), 1);
    }
    let counts = repo.import("done.csv", &sheet);
    assert_eq!(counts["tests"], 3);
    assert_eq!(counts["failed"], 1);
    assert_eq!(counts["skipped"], 1);
    assert_eq!(repo.import("done.csv", &sheet)["duplicate"], true);
    assert_eq!(ordered_tests(&repo, "../plan.csv")[0]["id"], "=C3");
}

#[test]
fn dated_results_are_runs_in_the_order_of_their_dates() {
    for (earlier, later) in [
        ("2026-01-13", "2026-02-01"),
        ("46035", "46054"),
        ("13/01/2026", "01/02/2026"),
        ("1/13/2026 9:00 AM", "2/1/2026 9:00 AM"),
        ("13 Jan 2026", "1 Feb 2026"),
    ] {
        let results = formatdoc! {"
            ID,Case ID,Status,Tested On
            T2,C1,Failed,{later}
            T1,C1,Passed,{earlier}
        "};
        let repo = with_plan();
        repo.import("results.csv", results);
        let tests = ordered_tests(&repo, "../plan.csv");
        assert_has(&tests, "failed in its last run");
    }
}

#[test]
fn a_date_that_can_be_read_in_two_ways_is_refused() {
    let results = indoc! {"
        id,status,date
        C1,Failed,03/04/2026
    "};
    let repo = with_plan();
    repo.write("../results.csv", results);
    let refused = repo.run("import ../results.csv");
    refused.assert_fails(2, "the day or the month first");
}

#[test]
fn every_model_learns_which_changes_break_which_tests() {
    let repo = with_plan();
    let mut results = String::from("id,status,commit\n");
    for _ in 0..12 {
        let modem = repo.commit("Rework the modem", &[]);
        let display = repo.commit("Swap the display driver", &[]);
        results += &formatdoc! {"
            C1,failed,{modem}
            C2,passed,{modem}
            =C3,passed,{modem}
            C1,passed,{display}
            C2,failed,{display}
            =C3,passed,{display}
        "};
    }
    repo.import("results.csv", results);

    for (message, expected) in [
        ("Rework the modem again", "C1"),
        ("Swap in a new display driver", "C2"),
    ] {
        repo.commit(message, &[]);
        for model in ["default", "knn", "forest", "boosting"] {
            let command = format!("order tests HEAD^! --plan ../plan.csv --model {model}");
            assert_eq!(repo.json(command)["tests"][0]["id"], expected, "{model}");
        }
    }
}

#[test]
fn results_are_ticked_off_in_the_tests_tab_and_a_slip_can_be_corrected() {
    let repo = with_plan();
    let mut tui = repo.terminal(FOREWARN, "--plan ../plan.csv");
    tui.shows("Zoom a photo");
    // The first test is marked as failed by mistake, and then as passed.
    tui.press("F").press("k").press("P");
    // The second one is blocked, and the third one fails.
    tui.press("B").press("F").shows("3 of 3 ticked off");
    tui.press("q").exit_status();

    let tests = ordered_tests(&repo, "../plan.csv");
    for (id, reason) in [
        ("C2", "passed its last 1 run"),
        ("C1", "has not run before"),
        ("=C3", "failed in its last run"),
    ] {
        let test = tests.items().iter().find(|test| test["id"] == id).unwrap();
        assert_has(&test["reasons"], reason);
    }
}
