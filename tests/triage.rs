//! Ranking and confirming suspects, with real pytest, Maven and Gradle.

use serde_json::{Value, json};

use crate::support::projects::{CART, PRICES};
use crate::support::{Repo, assert_has};

const CHECKOUT: &str = "tests/test_prices.py::test_checkout";

fn names(suspects: &Value) -> Vec<&str> {
    suspects
        .as_array()
        .unwrap()
        .iter()
        .map(|suspect| suspect["name"].as_str().unwrap())
        .collect()
}

/// One harmless edit and one fault, both on the failing test's path.
fn with_fault() -> Repo {
    let repo = Repo::python();
    repo.replace(PRICES, "return total - RATE", "return -RATE + total");
    repo.replace(PRICES, "return 9", "return 8");
    repo
}

const PRICE_TESTS: &str = include_str!("projects/python-shop/tests/test_prices.py");

#[test]
fn with_no_arguments_it_runs_the_tests_and_confirms_without_touching_the_users_work() {
    let repo = with_fault();
    repo.write("staged.txt", "");
    repo.git(&["add", "staged.txt"]);
    let state = || {
        [
            repo.git(&["status", "--porcelain"]),
            repo.git(&["diff"]),
            repo.git(&["stash", "list"]),
            repo.git(&["worktree", "list"]),
        ]
    };
    let before = state();
    let found = repo.json(&["triage", "--confirm"]);
    assert_eq!(
        (&found["failures"], &found["good"]),
        (&json!([CHECKOUT]), &json!(repo.head()))
    );
    assert_eq!(
        names(&found["suspects"])[..3],
        ["shipping", "discount", "checkout"]
    );
    let best = &found["suspects"][0];
    assert_eq!(
        [&best["path"], &best["line"], &best["lines"]],
        [&json!(PRICES), &json!(10), &json!([12])]
    );
    assert_eq!(best["evidence"][0], "undoing this makes the test pass");
    assert!(
        found["suspects"]
            .as_array()
            .unwrap()
            .iter()
            .all(|suspect| suspect["evidence"][0].is_string())
    );
    assert_eq!(state(), before);
    assert_eq!(
        names(&repo.json(&["triage", "--technique", "CodeChange"])["suspects"]),
        ["discount", "shipping"]
    );
}

#[test]
fn the_good_commit_is_the_last_where_the_test_passed_and_a_new_test_is_laid_over_it() {
    let repo = Repo::python();
    repo.replace(PRICES, "RATE = 10", "RATE = 5 + 5");
    repo.test(&[]).succeeded();
    let good = repo.commit("Tested before it was committed", &[]);
    repo.replace(PRICES, "weight > 5", "weight > 9");
    repo.commit("Break it", &[]);
    repo.commit("More", &[("README.md", "")]);
    assert_eq!(repo.test(&[]).status, 1);
    assert_eq!(repo.json(&["triage"])["good"], good);

    repo.write(
        "tests/test_new.py",
        "from shop.prices import *\ndef test_heavy():\n    assert shipping(6) == 9\n",
    );
    let found = repo
        .at("tests")
        .ok(&["triage", "test_new.py::test_heavy", "--good", &good]);
    assert_has(&found, "1. shipping  src/shop/prices.py:11");
    assert_has(&found, "newly runs line 13\n     no longer runs line 12");
    repo.run(&["triage", "tests/test_new.py::test_absent"])
        .assert_fails(2, "there is no test");
}

#[test]
fn with_no_good_commit_the_trace_still_ranks() {
    assert_has(&Repo::python().ok(&["triage"]), "No test is failing");
    let repo = Repo::python();
    repo.replace(PRICES, "return 3", "return 3 / 0");
    repo.git(&["commit", "--all", "--amend", "--no-edit"]);
    let found = repo.json(&["triage"]);
    assert_eq!(
        (&found["good"], names(&found["suspects"])[0]),
        (&Value::Null, "shipping")
    );
    assert_has(&found["notes"], "no good commit");
    assert_has(
        &found["suspects"][0]["evidence"],
        "the stack trace ends here, at line 13",
    );
}

#[test]
fn on_the_main_branch_it_looks_back_for_a_good_commit_and_drops_colours() {
    let repo = Repo::python().with_variable("PYTEST_ADDOPTS", "--color=yes");
    let good = repo.commit(
        "Compare",
        &[(
            "tests/test_all.py",
            "from shop.prices import *\ndef test_all():\n    assert [shipping(7)] == [9]\n",
        )],
    );
    repo.commit_edit(PRICES, "return 9", "return 8");
    repo.commit_docs("later");
    let tested = repo.test(&[]).stdout;
    assert!(
        tested.contains("[8] == [9]") && !tested.contains("\\u001b"),
        "{tested}"
    );
    let found = repo.json(&["triage"]);
    assert_eq!(
        (found["good"].as_str(), names(&found["suspects"])[0]),
        (Some(&*good), "shipping")
    );
}

#[test]
fn failures_are_grouped_by_cause_and_flaky_ones_are_set_aside() {
    let repo = Repo::python();
    let more = format!(
        "import os\ndef test_heavy():\n    assert shipping(7) == 9\ndef test_shaky():\n    assert os.path.exists({0:?}) or open({0:?}, 'w').closed\n",
        repo.path.join("../mark").display()
    );
    repo.commit(
        "More tests",
        &[("tests/test_prices.py", &format!("{PRICE_TESTS}{more}"))],
    );
    repo.replace(PRICES, "return 9", "return 8");
    repo.replace(PRICES, "    return total\n", "    return total + 1\n");
    let found = repo.json(&["triage"]);
    assert_eq!(found["flaky"], json!(["tests/test_prices.py::test_shaky"]));
    let groups = found["groups"].as_array().unwrap().iter().map(|group| {
        (
            group["failures"].as_array().unwrap().len(),
            names(&group["suspects"])[0],
        )
    });
    assert_eq!(
        groups.collect::<Vec<_>>(),
        [(2, "shipping"), (1, "discount")]
    );
}

#[test]
fn code_run_on_import_or_in_a_shared_fixture_can_be_the_suspect() {
    let repo = Repo::python();
    let tests = "import pytest\nfrom shop.prices import *\n@pytest.fixture(scope='session')\ndef fee(): return shipping(1)\ndef test_first(fee): pass\ndef test_second(fee): assert fee == 3\n";
    repo.commit("Share a fixture", &[("tests/test_fee.py", tests)]);
    let best = |old, new| {
        repo.replace(PRICES, old, new);
        repo.run(&["test"]);
        let found = repo.json(&["triage"]);
        repo.replace(PRICES, new, old);
        names(&found["suspects"])[0].to_owned()
    };
    assert_eq!(best("RATE = 10", "RATE = 11"), "<module>");
    assert_eq!(best("RATE = 10", "RATE = int('x')"), "<module>");
    repo.git(&["rm", "tests/test_prices.py"]);
    assert_eq!(best("return 3", "return 4"), "shipping");
}

fn a_method_that_throws_in_another_module_is_ranked_first(repo: &Repo) {
    repo.replace(
        CART,
        "return total - 10;",
        "int parts = total - 200;\n            return total - 10 + 0 / parts;",
    );
    repo.replace(CART, "return 3;", "return 1 + 2;");
    let found = repo.json(&["triage", "TillTest#large", "--confirm"]);
    assert_eq!(found["failures"], json!(["shop.app.TillTest#large"]));
    let best = &found["suspects"][0];
    assert_eq!(
        [&best["name"], &best["lines"], &best["confirmed"]],
        [&json!("Cart.discount(int)"), &json!([6, 7]), &json!(true)]
    );
    assert_has(&best["evidence"], "the stack trace ends here, at line 7");
    assert_has(&found["suspects"].to_string(), "no longer runs line 13");
}

#[test]
#[ignore = "needs Maven"]
fn in_maven_a_method_that_throws_is_ranked_first() {
    a_method_that_throws_in_another_module_is_ranked_first(&Repo::maven());
}

#[test]
#[ignore = "needs Gradle"]
fn in_gradle_a_method_that_throws_is_ranked_first() {
    a_method_that_throws_in_another_module_is_ranked_first(&Repo::gradle());
}

#[test]
fn the_failures_tab_leads_from_a_red_run_to_the_editor_the_proof_and_the_culprit() {
    let repo = with_fault();
    repo.git(&["switch", "--create", "topic"]);
    repo.commit("Ship for less", &[]);
    repo.write_script(
        "../editor",
        "#!/bin/sh\necho \"$1\" > ../opened\nsed -i 's/return 8/return 9/' \"$2\"\necho edited\nread -r _\n",
    );
    let mut tui = repo.with_variable("EDITOR", "../editor").tui();
    tui.shows("Ship for less")
        .press("3")
        .shows("No test has run yet")
        .press("t")
        .shows("1 failure")
        .shows("From the record alone");
    tui.press("s")
        .shows("assert 198 == 199")
        .shows("Trace")
        .press("s")
        .press("T")
        .hides("From the record alone");
    tui.shows("1 + discount")
        .press("c")
        .shows("undoing this alone does not help")
        .press("d")
        .shows("1 + shipping");
    tui.shows("▶   12 +         return 8")
        .press("c")
        .shows("undoing this makes the test pass");
    tui.press("b")
        .shows(&format!("culprit: {} Ship for less", &repo.head()[..8]));
    tui.press("e")
        .shows("edited")
        .press("\n")
        .shows("Suspects")
        .press("r")
        .shows("No test is failing");
    assert_eq!(repo.read("../opened"), "+12\n");
}

#[test]
fn recorded_cases_are_ranked_and_scored() {
    let folder = Repo::folder();
    let case = json!({
        "id": "Bug-1.2",
        "methods": [{"id": "a.A#f", "file": "src/A.java"}, {"id": "a.A#g", "file": "src/A.java"}],
        "changed": {"a.A#g": [5]},
        "tests": [{"id": "a.T::t", "failed": true, "covered": {"a.A#f": [1], "a.A#g": [5]}, "covered_before": null, "trace": null}],
    });
    folder.write("cases/one.json", case.to_string());
    folder.exec("gzip", &["cases/one.json"]).succeeded();
    folder.write("truth.json", r#"{"Bug-1.2": ["a.A#g"]}"#);
    let top1 = |technique| {
        folder.json(&[
            "eval",
            "triage",
            "cases/one.json.gz",
            "--technique",
            technique,
            "--out",
            "out",
        ])["per_bug"]["top1"]
            .clone()
    };
    assert_eq!([top1("ochiai"), top1("default")], [0.5, 1.0]);
    assert_eq!(
        serde_json::from_str::<Value>(&folder.read("out")).unwrap()["suspects"][0]["method"],
        "a.A#g"
    );
    folder
        .run(&["eval", "triage", "truth.json"])
        .assert_fails(2, "missing field");
}
