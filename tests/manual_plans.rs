//! Manual test plans, and their results.

use serde_json::Value;

use crate::support::{Repo, assert_has, csv_rows};

const PLAN: &str = "ID,Title,Steps\nC1,Sign in,Enter a password\nC2,Camera,\"Open the gallery\nZoom a photo\"\n=C3,+Battery,@Unplug the charger\n";

fn repo() -> Repo {
    let repo = Repo::new();
    repo.commit("Start", &[("notes", "")]);
    repo.commit("Speed up zooming of photos", &[]);
    repo.write("../plan.csv", PLAN);
    repo
}

fn order(repo: &Repo, plan: &str) -> Value {
    repo.json(&["order", "tests", "--plan", plan])["tests"].take()
}

fn ids(order: &Value) -> Vec<&str> {
    order
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["id"].as_str().unwrap())
        .collect()
}

#[test]
fn a_plan_reads_the_same_however_it_was_exported() {
    let repo = repo();
    let clean = order(&repo, "../plan.csv");
    assert_eq!(ids(&clean), ["C2", "C1", "=C3"]);
    assert_has(&clean[0]["reasons"], "zoom");
    let exports = [
        "\u{feff}Test\r\n\r\nCase ID;TITLE;Steps (Step);Priority\r\nC1;Sign in;Enter a password;1\r\nC2;Camera;Open the gallery;2\r\n;;Zoom a photo;\r\n;;;\r\n=C3;+Battery;@Unplug the charger;3\r\nTotal;3;;\r\n",
        "Issue key\tSummary\tAction\nC1\tSign in\tEnter a password\nC2\tCamera\tOpen the gallery\nC2\tCamera\tZoom a photo\n'=C3\t'+Battery\t'@Unplug the charger\n",
    ];
    for export in exports {
        repo.write("../other.csv", export);
        assert_eq!(order(&repo, "../other.csv"), clean);
    }
    let workbook = "import csv, openpyxl\nbook = openpyxl.Workbook()\nbook.active.append(['Read me'])\nsheet = book.create_sheet()\nsheet.append(['Release plan'])\n\
        for row in csv.reader(open('../plan.csv')): sheet.append(row)\nsheet['A5'].data_type = 's'\nbook.save('../plan.xlsx')";
    repo.exec("python3", &["-c", workbook]).succeeded();
    assert_eq!(order(&repo, "../plan.xlsx"), clean);
}

#[test]
fn an_unclear_plan_is_refused_with_the_cause() {
    let repo = repo();
    let cases: [(&[u8], _); 5] = [
        (b"Title,Steps\na,b\n", "no column named id"),
        (b"ID,Priority\n1,2\n", "title, summary, steps or action"),
        (b"ID,Title\n1,a\n1,b\n", "line 3: 1 is the id of two tests"),
        (b"ID,Title\n1,a\n,b\n", "line 3: this test has no id"),
        (b"ID,Title\n1,caf\xe9\n", "not UTF-8"),
    ];
    for (plan, cause) in cases {
        repo.write("../bad.csv", plan);
        repo.run(&["order", "tests", "--plan", "../bad.csv"])
            .assert_fails(2, cause);
    }
}

#[test]
fn the_ordered_plan_is_safe_to_open_and_comes_back_with_its_results() {
    let repo = repo();
    let sheet = repo.ok(&["order", "tests", "--plan", "../plan.csv", "--format", "csv"]);
    let last = &csv_rows(&sheet)[2];
    assert_eq!(
        [&last["id"], &last["title"], &last["steps"]],
        ["'=C3", "'+Battery", "'@Unplug the charger"]
    );
    repo.write(
        "../done.csv",
        sheet
            .replacen(",\n", ",Passed\n", 1)
            .replacen(",\n", ",Blocked\n", 1)
            .replacen(",\n", ",FAIL\n", 1),
    );
    let report = &repo.json(&["import", "../done.csv"])["reports"][0];
    assert_eq!(
        [&report["tests"], &report["failed"], &report["skipped"]],
        [3, 1, 1]
    );
    assert_eq!(
        repo.json(&["import", "../done.csv"])["reports"][0]["duplicate"],
        true
    );
    assert_eq!(ids(&order(&repo, "../plan.csv"))[0], "=C3");
}

#[test]
fn dated_results_are_runs_in_the_order_of_their_dates() {
    for dates in [
        ["2026-02-01", "2026-01-13"],
        ["46054", "46035"],
        ["01/02/2026", "13/01/2026"],
        ["2/1/2026 9:00 AM", "1/13/2026 9:00 AM"],
        ["1 Feb 2026", "13 Jan 2026"],
    ] {
        let repo = repo();
        repo.write(
            "../results.csv",
            format!(
                "ID,Case ID,Status,Tested On\nT2,C1,Failed,{}\nT1,C1,Passed,{}\n",
                dates[0], dates[1]
            ),
        );
        repo.ok(&["import", "../results.csv"]);
        assert_has(&order(&repo, "../plan.csv"), "failed in its last run");
    }
    let repo = repo();
    repo.write("../results.csv", "id,status,date\nC1,Failed,03/04/2026\n");
    repo.run(&["import", "../results.csv"])
        .assert_fails(2, "the day or the month first");
}

#[test]
fn the_papers_method_learns_which_changes_break_which_tests() {
    let repo = repo();
    let mut results = String::from("id,status,commit\n");
    for round in 0..24 {
        let commit = repo.commit(
            ["Rework the modem", "Swap the display driver"][round % 2],
            &[],
        );
        let status = |test| {
            if test == round % 2 {
                "failed"
            } else {
                "passed"
            }
        };
        results += &format!(
            "C1,{},{commit}\nC2,{},{commit}\n=C3,passed,{commit}\n",
            status(0),
            status(1)
        );
    }
    repo.write("../results.csv", results);
    repo.ok(&["import", "../results.csv"]);
    for (message, expected) in [
        ("Rework the modem again", "C1"),
        ("Swap in a new display driver", "C2"),
    ] {
        repo.commit(message, &[]);
        for model in ["default", "knn", "forest", "boosting"] {
            assert_eq!(
                repo.json(&[
                    "order",
                    "tests",
                    "HEAD^!",
                    "--plan",
                    "../plan.csv",
                    "--model",
                    model
                ])["tests"][0]["id"],
                expected,
                "{model}"
            );
        }
    }
}

#[test]
fn results_are_ticked_off_in_the_tests_tab_and_a_slip_can_be_corrected() {
    let repo = repo();
    let mut tui = repo.terminal(crate::support::FOREWARN, &["--plan", "../plan.csv"]);
    tui.shows("Zoom a photo")
        .press("FkPBF")
        .shows("3 of 3 ticked off")
        .press("q")
        .exit_status();
    let order = order(&repo, "../plan.csv");
    let said = |id: &str| {
        order
            .as_array()
            .unwrap()
            .iter()
            .find(|test| test["id"] == id)
            .unwrap()["reasons"]
            .to_string()
    };
    assert_has(&said("C2"), "passed its last 1 run");
    assert_has(&said("C1"), "has not run before");
    assert_has(&said("=C3"), "failed in its last run");
}
