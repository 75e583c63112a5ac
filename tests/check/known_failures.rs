//! Failures that the base has too, and forgetting a run.

use serde_json::json;

use super::{LIGHT_TEST, SMALL_TEST, break_shipping, break_small_orders, check};
use crate::support::projects::PRICES;
use crate::support::{Repo, assert_has};

fn branch_of_a_red_shop() -> Repo {
    let repo = Repo::python();
    break_shipping(&repo);
    repo.git("switch --create topic");
    repo
}

#[test]
fn a_known_failure_does_not_fail_the_check_or_lead_the_order() {
    let repo = branch_of_a_red_shop();
    repo.commit_edit(PRICES, "RATE = 10", "RATE = 5 + 5");
    let report = check(&repo, "", 0);
    assert_eq!(report["known_failures"], json!([LIGHT_TEST]));
    assert_eq!(report["new_failures"], json!([]));
    assert_eq!(repo.json("order tests")["tests"][2]["id"], LIGHT_TEST);

    break_small_orders(&repo);
    let report = check(&repo, "", 1);
    assert_eq!(report["known_failures"], json!([LIGHT_TEST]));
    assert_eq!(report["new_failures"], json!([SMALL_TEST]));

    // `test` answers as the runner does, and only marks the failure.
    let tested = repo.test("");
    assert_eq!(tested.status, 1);
    assert_eq!(tested.json()["known_failures"], json!([LIGHT_TEST]));
    repo.tui()
        .press("3")
        .shows("known tests/test_prices.py::test_light");
}

#[test]
fn a_test_that_fails_on_the_base_in_another_way_is_a_new_failure() {
    let repo = branch_of_a_red_shop();
    repo.commit_edit(PRICES, "return 4", "return 4 // 0");
    assert_eq!(check(&repo, "", 1)["new_failures"], json!([LIGHT_TEST]));
}

#[test]
fn a_failing_test_that_the_base_lacks_is_new_and_hides_no_known_one() {
    let repo = branch_of_a_red_shop();
    let test = "def test_new():\n    assert False\n";
    repo.commit("Test more", &[("tests/test_new.py", test)]);
    let report = check(&repo, "", 1);
    assert_eq!(
        report["new_failures"],
        json!(["tests/test_new.py::test_new"])
    );
    assert_eq!(report["known_failures"], json!([LIGHT_TEST]));
}

#[test]
fn with_no_change_a_failure_is_not_excused() {
    let report = check(&branch_of_a_red_shop(), "", 1);
    assert_has(&report["not_checked"][0], "the range is empty");
}

#[test]
fn a_misconfigured_run_excuses_nothing_in_a_check_and_can_be_forgotten() {
    let repo = Repo::python();
    let overridable = "return int(__import__('os').getenv('LIGHT', 3))";
    repo.commit_edit(PRICES, "return 3", overridable);
    assert_eq!(repo.with_variable("LIGHT", 7).test("").status, 1);
    repo.git("switch --create topic");
    repo.commit_edit(PRICES, "'LIGHT', 3", "'LIGHT', 4");
    assert_eq!(repo.test("").json()["known_failures"], json!([LIGHT_TEST]));

    assert_has(&repo.ok("forget 1"), "3 tests, 1 failed");
    assert_eq!(repo.json("forget --list")["runs"][0]["number"], 2);
    repo.run("forget 1").assert_fails(2, "there is no run 1");
    assert_eq!(repo.test("").json()["known_failures"], json!([]));

    repo.with_variable("LIGHT", 7).test("--commit main");
    assert_eq!(check(&repo, "", 1)["new_failures"], json!([LIGHT_TEST]));
}
