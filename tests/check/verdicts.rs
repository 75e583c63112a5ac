//! What `check` says of a branch, and what it takes from the record.

use indoc::{formatdoc, indoc};
use serde_json::json;

use super::{LIGHT_TEST, break_shipping, check, shop_on_a_branch};
use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{JsonExt, Repo, assert_has, assert_lacks};

/// Has every start of pytest add a character to a file outside the repository.
fn count_runner_starts(repo: &Repo) -> impl Fn() -> usize {
    let counter = repo.path.join("../starts");
    let conftest = format!("open('{}', 'a').write('x')\n", counter.display());
    repo.commit("Count", &[("conftest.py", &conftest)]);
    move || std::fs::read(&counter).unwrap_or_default().len()
}

#[test]
fn a_new_failure_is_named_with_its_suspect_and_a_second_check_runs_nothing() {
    let repo = shop_on_a_branch();
    let starts = count_runner_starts(&repo);
    break_shipping(&repo);
    let report = check(&repo, "", 1);
    assert_eq!(report["new_failures"], json!([LIGHT_TEST]));
    assert_eq!(report["known_failures"], json!([]));
    assert_eq!(report["suspects"][0]["name"], "shipping");
    assert_eq!(report["commits"][0]["commit"], repo.head());

    let starts_before = starts();
    assert!(starts_before > 0);
    assert_eq!(check(&repo, "", 1), report);
    assert_eq!(starts(), starts_before);
}

#[test]
fn untested_lines_are_listed_and_fail_only_the_coverage_gate() {
    let repo = shop_on_a_branch();
    repo.test("").succeeded();
    repo.add_free_shipping();
    let report = check(&repo, "", 0);
    assert_eq!(report["untested"], json!([{"path": PRICES, "lines": [14]}]));
    assert_eq!(report["not_checked"], json!([]));
    let runs = "SELECT count(*) FROM runs";
    assert_eq!(repo.query_record::<i64>(runs), 2);
    assert_has(
        &check(&repo, "--fail-under 90", 1)["coverage_shortfall"],
        "under 90%",
    );
    assert_eq!(repo.query_record::<i64>(runs), 2);
}

#[test]
fn a_stored_pass_does_not_outlive_an_ignored_file_that_its_test_read() {
    let repo = Repo::python();
    let test = indoc! {r#"
        def test_setting():
            assert open("local.txt").read() == "on"
    "#};
    repo.write("local.txt", "on");
    repo.append(".git/info/exclude", "local.txt\n");
    repo.commit("Read a setting", &[("tests/test_setting.py", test)]);
    repo.test("").succeeded();
    repo.git("switch --create topic");
    repo.commit_edit(PRICES, "return 3", "return 1 + 2");
    check(&repo, "", 0);

    repo.write("local.txt", "off");
    let report = check(&repo, "", 1);
    assert_eq!(
        report["new_failures"],
        json!(["tests/test_setting.py::test_setting"])
    );
}

#[test]
fn a_run_of_some_tests_is_not_taken_for_a_check() {
    let repo = shop_on_a_branch();
    break_shipping(&repo);
    repo.test("-- -k small").succeeded();
    check(&repo, "-- -k small", 0);
    assert_lacks(
        &repo.shell(&repo.pre_push_command()).stdout,
        "its tests passed",
    );
    assert_eq!(check(&repo, "", 1)["new_failures"], json!([LIGHT_TEST]));
}

#[test]
fn a_run_that_is_red_though_its_tests_pass_stays_red_in_the_next_check() {
    let repo = shop_on_a_branch();
    let conftest = indoc! {"
        def pytest_sessionfinish(session):
            if session.items:
                session.exitstatus = 1
    "};
    repo.commit("Fail at the end", &[("conftest.py", conftest)]);
    check(&repo, "", 3);
    check(&repo, "", 3);
}

#[test]
fn a_new_test_that_spoils_a_later_one_is_caught() {
    let repo = shop_on_a_branch();
    repo.test("").succeeded();
    let test = indoc! {"
        from shop import prices

        def test_without_discount():
            prices.discount.__code__ = (lambda total: total).__code__
    "};
    repo.commit("Test more", &[("tests/test_early.py", test)]);
    let spoiled = json!(["tests/test_prices.py::test_checkout"]);
    assert_eq!(check(&repo, "", 1)["new_failures"], spoiled);
}

#[test]
fn a_range_is_checked_at_its_end_whatever_is_checked_out() {
    let repo = shop_on_a_branch();
    break_shipping(&repo);
    repo.git("switch main");
    assert_eq!(
        check(&repo, "main..topic", 1)["new_failures"],
        json!([LIGHT_TEST])
    );
}

#[test]
fn tests_that_the_budget_leaves_out_are_said() {
    let repo = shop_on_a_branch();
    repo.append(
        PRICE_TESTS,
        "\n\ndef test_slow():\n    __import__('time').sleep(60)\n",
    );
    repo.write_user_file("config.toml", "test.order = false");
    let report = check(&repo, "--budget 10s", 0);
    assert_has(&report["not_checked"], "that the budget had no room for");
}

#[test]
fn a_budget_in_which_no_test_ends_is_no_pass() {
    let repo = shop_on_a_branch();
    repo.commit(
        "Start slowly",
        &[("conftest.py", "__import__('time').sleep(60)\n")],
    );
    let output = repo.run("check --budget 2s");
    assert_eq!(output.status, 3);
    assert_has(&output.stderr, "before any test had ended");
}

#[test]
fn a_run_whose_details_were_pruned_does_not_stand_for_a_check() {
    let repo = Repo::python();
    let test = "def test_setting():\n    assert open('local.txt').read() == 'on'\n";
    repo.write("local.txt", "on");
    repo.append(".git/info/exclude", "local.txt\n");
    repo.commit("Read a setting", &[("tests/test_setting.py", test)]);
    repo.write_user_file("config.toml", "test.keep_coverage = 1");
    repo.test("").succeeded();
    repo.replace(PRICES, "return 3", "return 1 + 2");
    repo.test("").succeeded();
    repo.git("checkout .");

    repo.write("local.txt", "off");
    assert_has(&check(&repo, "", 1)["new_failures"], "test_setting");
}

#[test]
fn a_change_that_later_work_turns_into_an_error_is_shown_as_that() {
    let repo = shop_on_a_branch();
    generate_test_of_shipping(&repo, "shipping(5) == 3");
    repo.commit_edit(PRICES, "weight > 5", "weight >= 5");
    assert_eq!(repo.generate("").json()["severity"], "change");
    repo.commit_edit(PRICES, "return 9", "return 9 + 0 // (weight - 5)");
    let change = &check(&repo, "", 0)["behaviour_changes"][0];
    assert_has(&change["summary"], "now ends in ZeroDivisionError");
}

#[test]
fn saved_tests_get_the_licence_of_their_neighbours() {
    let repo = shop_on_a_branch();
    let header = "# Copyright 2026 The Shop\n";
    repo.write(PRICE_TESTS, header.to_owned() + &repo.read(PRICE_TESTS));
    generate_test_of_shipping(&repo, "shipping(5) == 3");
    repo.commit_edit(PRICES, "weight > 5", "weight >= 5");
    // Saving a second time must know the file for its own.
    for _ in 0..2 {
        let report = repo.generate("--cached --save").json();
        let path = report["tests"][0]["id"].text().split("::").next().unwrap();
        assert!(repo.read(path).starts_with(&format!("{header}from shop")));
    }
}

#[test]
fn a_project_without_a_runner_passes_and_says_that_no_test_ran() {
    let repo = Repo::new();
    repo.commit("Start", &[("main.go", "package main\n")]);
    repo.git("switch --create topic");
    repo.commit("Go on", &[("main.go", "package main\nvar x = 1\n")]);
    assert_has(&check(&repo, "", 0)["not_checked"][0], "tests: ");
    assert_has(&repo.ok("check"), "not all was checked");
}

#[test]
fn tests_that_cannot_run_are_no_pass() {
    let repo = shop_on_a_branch();
    repo.commit("Break the setup", &[("conftest.py", "import absent\n")]);
    let output = repo.run("--format json check");
    assert_ne!(output.status, 0);
    assert_eq!(output.json()["ok"], false);
}

/// Sets up a generator whose one test asserts this of `shipping`.
fn generate_test_of_shipping(repo: &Repo, assertion: &str) {
    let test = formatdoc! {"
        from shop.prices import shipping

        def test_generated():
            assert {assertion}
    "};
    repo.write("../test_generated.py", test);
    let source = repo.path.join("../test_generated.py");
    let config = format!(
        "risk.selector = 'threshold'\ngenerate.command = 'cp \"{}\" $FOREWARN_OUT'",
        source.display()
    );
    repo.write_user_file("config.toml", &config);
}

#[test]
fn a_commit_that_restores_the_base_is_not_blamed_for_the_bases_own_crash() {
    let repo = Repo::python();
    repo.commit_edit(PRICES, "return 3", "return 3 * weight // weight");
    repo.git("switch --create topic");
    generate_test_of_shipping(&repo, "shipping(0) == 3");
    repo.commit_edit(PRICES, "return 3 * weight // weight", "return 1 + 2");
    // So much new code makes the commit risky, and the check then generates tests for it.
    repo.append(PRICES, &"\n\ndef spare(a):\n    return a\n".repeat(60));
    repo.commit_edit(PRICES, "return 1 + 2", "return 3 * weight // weight");

    assert_eq!(check(&repo, "", 0)["behaviour_changes"], json!([]));
    assert_eq!(repo.generate("--cached").json()["severity"], "crash");
    assert_eq!(repo.score("HEAD")["label"], json!(null));
}

#[test]
fn a_change_fails_the_check_once_its_commit_is_labelled_defective() {
    let repo = shop_on_a_branch();
    generate_test_of_shipping(&repo, "shipping(5) == 3");
    repo.commit_edit(PRICES, "weight > 5", "weight >= 5");
    assert_eq!(repo.generate("").json()["severity"], "change");
    assert_has(&repo.ok("check"), "if it was meant, `forewarn label");

    repo.ok("label HEAD defective");
    check(&repo, "", 1);
    repo.ok("label HEAD clean");
    check(&repo, "", 0);
}

#[test]
fn a_failure_that_the_base_skips_is_said_to_be_untried_there() {
    let repo = Repo::python();
    let test = indoc! {"
        import os, pytest

        @pytest.mark.skipif(not os.path.exists('local.txt'), reason='not built')
        def test_built():
            assert False
    "};
    repo.write("local.txt", "");
    repo.append(".git/info/exclude", "local.txt\n");
    repo.commit("Test a built file", &[("tests/test_built.py", test)]);
    repo.git("switch --create topic");
    repo.commit_edit(PRICES, "return 3", "return 1 + 2");
    assert_has(&check(&repo, "", 1)["not_checked"], "test.carry");
}

#[test]
fn a_crash_that_generated_tests_find_counts_until_it_is_mended() {
    let repo = shop_on_a_branch();
    generate_test_of_shipping(&repo, "shipping(0) == 3");
    repo.commit_edit(PRICES, "return 3", "return 3 * weight // weight");
    assert_eq!(repo.generate("").json()["severity"], "crash");

    let change = &check(&repo, "", 1)["behaviour_changes"][0];
    assert_eq!(change["severity"], "crash");
    assert_has(&change["summary"], "ZeroDivisionError");
    assert_has(&repo.shell(&repo.pre_push_command()).stdout, "crash: since");

    repo.commit_edit(PRICES, "return 3 * weight // weight", "return 1 + 2");
    assert_eq!(check(&repo, "", 0)["behaviour_changes"], json!([]));
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn the_time_that_is_left_goes_to_generating_tests_for_a_risky_commit() {
    let repo = shop_on_a_branch();
    repo.write_user_file("config.toml", "risk.selector = 'threshold'");
    repo.append(PRICES, &"\n\ndef spare(a):\n    return a\n".repeat(60));
    repo.commit_edit(PRICES, "return 3", "return 3 * weight // weight");
    let report = check(&repo, "--budget 25s", 1);
    assert_eq!(report["behaviour_changes"][0]["severity"], "crash");
}

#[test]
fn the_tui_checks_with_one_key_and_its_header_follows_the_working_tree() {
    let repo = shop_on_a_branch();
    break_shipping(&repo);
    let mut tui = repo.tui();
    tui.shows("unchecked").press("C");
    tui.shows("Not ready to push: 1 new failure")
        .shows(LIGHT_TEST);
    tui.press("j").shows("✗ 1 failing");

    repo.replace(PRICES, "return 4", "return 1 + 2");
    tui.shows("unchecked").press("C");
    tui.shows("Ready to push").shows("✓ tested");
}
