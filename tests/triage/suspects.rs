//! Ranking and confirming suspects, with real pytest, Maven and Gradle.

use indoc::{formatdoc, indoc};
use serde_json::{Value, json};

use crate::support::projects::{CART, PRICE_TESTS, PRICES};
use crate::support::{JsonExt, Repo, assert_has, assert_lacks};

/// Lists the suspects of a report, or of one group of failures, the likeliest first.
fn suspect_names(report: &Value) -> Vec<&str> {
    report["suspects"].texts_of("name")
}

/// Makes the Python shop with two uncommitted edits that `test_checkout` runs: a harmless one in
/// `discount`, and a fault in `shipping`.
fn shop_with_fault() -> Repo {
    let repo = Repo::python();
    repo.replace(PRICES, "return total - RATE", "return -RATE + total");
    repo.replace(PRICES, "return 9", "return 8");
    repo
}

fn users_work(repo: &Repo) -> [String; 4] {
    ["status --porcelain", "diff", "stash list", "worktree list"].map(|command| repo.git(command))
}

#[test]
fn with_no_arguments_it_runs_the_tests_and_confirms_without_touching_the_users_work() {
    let repo = shop_with_fault();
    repo.write("staged.txt", "");
    repo.git("add staged.txt");
    let work_before = users_work(&repo);

    let report = repo.json("triage --confirm");
    let failures = json!(["tests/test_prices.py::test_checkout"]);
    assert_eq!(report["failures"], failures);
    assert_eq!(report["good"], repo.head());
    let names = suspect_names(&report);
    assert_eq!(names[..3], ["shipping", "checkout", "discount"]);
    let best = &report["suspects"][0];
    assert_eq!(best["path"], PRICES);
    assert_eq!(best["line"], 10);
    assert_eq!(best["lines"], json!([12]));
    assert_eq!(best["evidence"][0], "undoing this makes the test pass");
    for suspect in report["suspects"].items() {
        assert!(suspect["evidence"][0].is_string(), "{suspect}");
    }
    assert_eq!(users_work(&repo), work_before);

    let by_change_alone = repo.json("triage --technique CodeChange");
    assert_eq!(suspect_names(&by_change_alone), ["discount", "shipping"]);
}

#[test]
fn the_good_commit_is_the_last_where_the_test_passed_and_a_new_test_is_laid_over_it() {
    let new_test = indoc! {"
        from shop.prices import *
        def test_heavy():
            assert shipping(6) == 9
    "};
    let repo = Repo::python();
    repo.replace(PRICES, "RATE = 10", "RATE = 5 + 5");
    repo.test("").succeeded();
    let good = repo.commit("Tested before it was committed", &[]);
    repo.replace(PRICES, "weight > 5", "weight > 9");
    repo.commit("Break it", &[]);
    repo.commit("More", &[("README.md", "")]);
    assert_eq!(repo.test("").status, 1);
    assert_eq!(repo.json("triage")["good"], good);

    repo.write("tests/test_new.py", new_test);
    let command = format!("triage test_new.py::test_heavy --good {good}");
    let text = repo.at("tests").ok(command);
    assert_has(&text, "1. shipping  src/shop/prices.py:11");
    assert_has(&text, "newly runs line 13\n     no longer runs line 12");

    let refused = repo.run("triage tests/test_new.py::test_absent");
    refused.assert_fails(2, "there is no test");
}

#[test]
fn with_no_failure_there_is_nothing_to_rank() {
    assert_has(&Repo::python().ok("triage"), "No test is failing");
}

#[test]
fn with_no_good_commit_the_trace_still_ranks() {
    let repo = Repo::python();
    repo.replace(PRICES, "return 3", "return 3 / 0");
    repo.git("commit --all --amend --no-edit");
    let report = repo.json("triage");
    assert_eq!(report["good"], json!(null));
    assert_has(&report["notes"], "no good commit");
    let best = &report["suspects"][0];
    assert_eq!(best["name"], "shipping");
    assert_has(&best["evidence"], "the stack trace ends here, at line 13");
}

#[test]
fn on_the_main_branch_it_looks_back_for_a_good_commit_and_drops_colours() {
    // pytest colours the difference between two lists.
    let test = indoc! {"
        from shop.prices import *
        def test_all():
            assert [shipping(7)] == [9]
    "};
    let repo = Repo::python().with_variable("PYTEST_ADDOPTS", "--color=yes");
    let good = repo.commit("Compare", &[("tests/test_all.py", test)]);
    repo.commit_edit(PRICES, "return 9", "return 8");
    repo.commit_docs("later");

    let run = repo.test("");
    assert_has(&run.stdout, "[8] == [9]");
    assert_lacks(&run.stdout, r"\u001b");
    let report = repo.json("triage");
    assert_eq!(report["good"], good);
    assert_eq!(suspect_names(&report)[0], "shipping");
}

#[test]
fn failures_are_grouped_by_cause_and_flaky_ones_are_set_aside() {
    let repo = Repo::python();
    let mark = repo.home_path("mark");
    // `test_shaky` fails only the first time that it runs.
    let more_tests = formatdoc! {"
        import os
        def test_heavy():
            assert shipping(7) == 9
        def test_shaky():
            assert os.path.exists({mark:?}) or open({mark:?}, 'w').closed
    "};
    repo.append(PRICE_TESTS, &more_tests);
    repo.commit("More tests", &[]);
    repo.replace(PRICES, "return 9", "return 8");
    repo.replace(PRICES, "return total\n", "return total + 1\n");

    let report = repo.json("triage");
    assert_eq!(report["flaky"], json!(["tests/test_prices.py::test_shaky"]));
    let groups = report["groups"].items();
    assert_eq!(groups.len(), 2);
    assert_eq!(groups[0]["failures"].items().len(), 2);
    assert_eq!(suspect_names(&groups[0])[0], "shipping");
    assert_eq!(groups[1]["failures"].items().len(), 1);
    assert_eq!(suspect_names(&groups[1])[0], "discount");
}

/// Makes an edit to the Python shop, returns the first suspect for its failures, and undoes it.
fn first_suspect_after(repo: &Repo, old: &str, new: &str) -> String {
    repo.replace(PRICES, old, new);
    repo.run("test");
    let report = repo.json("triage");
    repo.replace(PRICES, new, old);
    suspect_names(&report)[0].to_owned()
}

#[test]
fn code_run_on_import_or_in_a_shared_fixture_can_be_the_suspect() {
    // The fixture runs during the first test, and its fault shows in the second.
    let tests = indoc! {"
        import pytest
        from shop.prices import *
        @pytest.fixture(scope='session')
        def fee(): return shipping(1)
        def test_first(fee): pass
        def test_second(fee): assert fee == 3
    "};
    let repo = Repo::python();
    repo.commit("Share a fixture", &[("tests/test_fee.py", tests)]);
    for faulty in ["RATE = 11", "RATE = int('x')"] {
        assert_eq!(first_suspect_after(&repo, "RATE = 10", faulty), "<module>");
    }

    repo.git(["rm", PRICE_TESTS]);
    let suspect = first_suspect_after(&repo, "return 3", "return 4");
    assert_eq!(suspect, "shipping");
}

fn assert_a_method_that_throws_in_another_module_is_ranked_first(repo: &Repo) {
    let dividing_by_zero = indoc! {"
        int parts = total - 200;
        return total - 10 + 0 / parts;"
    };
    repo.replace(CART, "return total - 10;", dividing_by_zero);
    repo.replace(CART, "return 3;", "return 1 + 2;");

    let report = repo.json("triage TillTest#large --confirm");
    assert_eq!(report["failures"], json!(["shop.app.TillTest#large"]));
    let best = &report["suspects"][0];
    assert_eq!(best["name"], "Cart.discount(int)");
    assert_eq!(best["lines"], json!([6, 7]));
    assert_eq!(best["confirmed"], true);
    assert_has(&best["evidence"], "the stack trace ends here, at line 7");
    assert_has(&report["suspects"], "no longer runs line 13");
}

#[test]
#[ignore = "needs Maven"]
fn in_maven_a_method_that_throws_is_ranked_first() {
    assert_a_method_that_throws_in_another_module_is_ranked_first(&Repo::maven());
}

#[test]
#[ignore = "needs Gradle"]
fn in_gradle_a_method_that_throws_is_ranked_first() {
    assert_a_method_that_throws_in_another_module_is_ranked_first(&Repo::gradle());
}

#[test]
fn the_failures_tab_leads_from_a_red_run_to_the_editor_the_proof_and_the_culprit() {
    let mending_editor = indoc! {r#"
        #!/bin/sh
        echo "$1" > ../opened
        sed -i 's/return 8/return 9/' "$2"
        echo edited
        read -r _
    "#};
    let repo = shop_with_fault().with_variable("EDITOR", "../editor");
    repo.write_script("../editor", mending_editor);
    repo.git("switch --create topic");
    let culprit = repo.commit("Ship for less", &[]);
    let mut tui = repo.tui();
    tui.shows("Ship for less");
    tui.press("3").shows("No test has run yet");

    // Run the tests, and look at the trace.
    tui.press("t").shows("1 failure");
    tui.press("s").shows("assert 198 == 199").shows("Trace");
    tui.press("s");

    // The search for the cause starts by itself.
    tui.shows(&format!("cause: shipping:12, from {}", &culprit[..8]));
    tui.shows("- return 9").shows("1 ✓ shipping");
    tui.shows("▶   12 +         return 8");
    tui.press("y").shows("Sent the patch");

    // A suspect can be dismissed, and brought back.
    tui.press("d").hides("✓ shipping");
    tui.press("\x1b").shows("1 ✓ shipping");

    tui.press("b");
    tui.shows(&format!("culprit: {} Ship for less", &culprit[..8]));

    tui.press("e").shows("edited");
    tui.press("\n").shows("Suspects");
    tui.press("r").shows("No test is failing");
    assert_eq!(repo.read("../opened"), "+12\n");
}
