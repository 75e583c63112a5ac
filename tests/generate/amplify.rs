//! The generator that varies the project's own tests. Plain pytest judges the tests that it saves.

use indoc::{formatdoc, indoc};
use serde_json::Value;

use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{JsonExt, ROOT, Repo, assert_has};

const BUDGET: &str = "--budget 8s";

fn generate(repo: &Repo, arguments: &str) -> Value {
    repo.generate(format!("{BUDGET} {arguments}").as_str())
        .json()
}

fn pytest_passes(repo: &Repo, test: &Value) -> bool {
    let repo = repo.with_variable("PYTHONPATH", "src");
    let output = repo.exec("python3", ["-B", "-m", "pytest", test.text()]);
    assert!(matches!(output.status, 0 | 1), "{}", output.stdout);
    output.status == 0
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn a_crash_that_the_tests_miss_is_found_saved_and_labels_the_commit() {
    let repo = Repo::python();
    repo.commit_edit(PRICES, "    return 3", "    return 3 * weight // weight");
    let report = generate(&repo, "--save");
    assert_eq!(report["verdict"], "defect");
    assert_eq!(report["severity"], "crash");
    let test = &report["tests"][0];
    assert_has(&test["new"], "raises ZeroDivisionError");
    assert_eq!(test["method"]["name"], "shipping");
    assert_eq!(repo.score("HEAD")["label"], "defective");

    assert!(!pytest_passes(&repo, &test["id"]));
    repo.git(format!("checkout HEAD~ -- {PRICES}"));
    assert!(pytest_passes(&repo, &test["id"]));
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn a_change_labels_nothing_and_once_it_is_called_intended_the_saved_test_guards_it() {
    let repo = Repo::python();
    repo.write("pytest.ini", "[pytest]\npython_files = test_prices.py\n");
    repo.commit("Collect one file", &[]);
    repo.commit_edit(PRICES, "total > 100", "total >= 100");
    let report = generate(&repo, "");
    assert_has(&report["notes"], "pytest collects only test_prices.py here");
    assert_eq!(report["severity"], "change");
    assert_eq!(repo.score("HEAD")["label"], Value::Null);

    repo.ok("label HEAD clean");
    let test = &generate(&repo, "--cached --save")["tests"][0]["id"];
    assert!(pytest_passes(&repo, test));
    repo.git(format!("checkout HEAD~ -- {PRICES}"));
    assert!(!pytest_passes(&repo, test));
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn a_difference_is_folded_away_only_if_the_commits_own_test_pins_it_down() {
    let repo = Repo::python();
    repo.replace(PRICES, "return 3", "return 4");
    assert_eq!(generate(&repo, "--worktree")["verdict"], "defect");

    repo.replace(
        "tests/test_prices.py",
        "shipping(1) == 3",
        "shipping(1) == 4",
    );
    let report = generate(&repo, "--worktree");
    assert_has(&report["notes"][0], "that the change's own tests pin down");
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn a_refactoring_shows_no_defect_and_a_comment_is_inconclusive() {
    let repo = Repo::python();
    repo.replace(
        PRICES,
        "return total - RATE",
        "lowered = total - RATE\n        return lowered",
    );
    assert_eq!(generate(&repo, "--worktree")["verdict"], "no-defect-found");

    repo.commit("Name the lowered price", &[]);
    repo.append(PRICES, "# A comment changes nothing.\n");
    let report = generate(&repo, "--worktree");
    assert_eq!(report["verdict"], "inconclusive");
    assert_has(&report["notes"][0], "no statement of a function changed");
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn cover_writes_passing_tests_for_a_function_that_no_test_calls() {
    let repo = Repo::python();
    let new_function = indoc! {"
        def packaging(count: int, is_gift: bool) -> int:
            if is_gift:
                return count + 2
            return count
    "};
    repo.append(PRICES, new_function);
    let report = generate(&repo, "--cover --worktree --save");
    assert_eq!(report["verdict"], "no-defect-found");
    assert_has(&report["notes"][0], "run 3 of 3 changed statements");
    assert_eq!(report["tests"].items().len(), 2);
    assert!(pytest_passes(&repo, &report["saved"][0]));
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn cover_aims_at_what_diff_calls_untested_though_a_doctest_would_reach_it() {
    let repo = Repo::python();
    let function = indoc! {r#"

        def doubled(price):
            """
            >>> doubled(2)
            4
            """
            return price * 2
    "#};
    repo.append(PRICES, function);
    repo.test("").succeeded();
    assert_ne!(repo.json("diff")["patch_coverage"], 100.0);
    generate(&repo, "--cover --save");
    repo.test("").succeeded();
    assert_eq!(repo.json("diff")["patch_coverage"], 100.0);
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn a_function_that_deletes_its_path_harms_nothing_outside() {
    let repo = Repo::python();
    repo.write("../precious/letter.txt", "keep me");
    let precious = repo.home_path("precious");
    let wipe = indoc! {"
        def wipe(path, is_dry_run=False):
            import shutil
            if not is_dry_run:
                shutil.rmtree(path)
            return 'wiped'
    "};
    repo.append(PRICES, wipe);
    let test = formatdoc! {"
        from shop.prices import wipe

        def test_dry_run():
            assert wipe({precious:?}, is_dry_run=True)
    "};
    repo.write("tests/test_wipe.py", &test);
    repo.commit("Add wipe", &[]);
    repo.commit_edit(PRICES, "'wiped'", "'gone'");

    assert_eq!(generate(&repo, "")["verdict"], "defect");
    generate(&repo, "--cover HEAD~");
    assert_eq!(repo.read("../precious/letter.txt"), "keep me");
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn the_tui_answers_keeps_and_triages_one_finding_at_a_time() {
    let repo = Repo::python();
    repo.replace(PRICES, "total > 100", "total >= 100");
    repo.commit_edit(PRICES, "    return 3", "    return 3 * weight // weight");
    let report = generate(&repo, "");
    let tests = report["tests"].as_array().unwrap();
    let crash = &tests[0]["id"];

    let mut tui = repo.tui();
    tui.shows("found a defect").press("w").shows("Kept tests");
    tui.press("T").shows("ZeroDivisionError").shows("Why");
    tui.shows("shipping");
    assert_eq!(repo.git("status --short"), "");

    tui.press("1").press("<").shows("Saved tests/");
    assert!(!pytest_passes(&repo, crash));
    tui.press("G").press(">").shows(" = test_");
    assert!(pytest_passes(&repo, &tests[tests.len() - 1]["id"]));
    assert!(!pytest_passes(&repo, crash));

    // The answer is about one difference, and follows the commit when that is rewritten.
    repo.git("commit --amend --message Reworded");
    assert_eq!(repo.score("HEAD")["label"], "defective");
    let mut tui = repo.tui();
    tui.shows("Reworded").shows("found a defect");
    tui.press("w").shows(" = test_").shows(" ✗ test_");
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn tests_that_work_through_an_inherited_asserting_helper_are_varied() {
    let repo = Repo::python();
    let base = indoc! {"
        import unittest
        from shop.prices import discount

        class PriceCase(unittest.TestCase):
            def discount(self, total):
                return discount(total)

            def assertCosts(self, total, expected):
                self.assertEqual(self.discount(total), expected)
    "};
    let tests = indoc! {"
        from shop.test_tools import PriceCase

        class TestDiscount(PriceCase):
            def test_limit(self):
                self.assertCosts(99, 99)
    "};
    let files = [
        ("src/shop/test_tools.py", base),
        (PRICE_TESTS, tests),
        ("tests/test_none.py", ""),
    ];
    repo.commit("Test through a helper", &files);
    repo.commit_edit(PRICES, "total > 100", "total >= 100");
    let test = &generate(&repo, "--save")["tests"][0];
    assert!(test["path"].text().starts_with("tests/"), "{test}");
    assert_has(&repo.read(test["path"].text()), "assertCosts(100");
    assert!(!pytest_passes(&repo, &test["id"]));
}

#[test]
fn a_lane_that_fails_costs_only_its_own_share_of_the_search() {
    let search = indoc! {"
        import sys, types
        from amplifier.lanes import in_each_lane

        def emit(event, text):
            print(text)

        request = types.SimpleNamespace(lane_count=int(sys.argv[1]), emit=emit)
        print(in_each_lane(request, lambda number: 6 // number))
    "};
    let package_folder = format!("{ROOT}/src/languages/python");
    let folder = Repo::folder().with_variable("PYTHONPATH", package_folder);
    let run_in_lanes = |count| folder.exec("python3", ["-B", "-c", search, count]);

    let output = run_in_lanes("3").succeeded().stdout;
    assert_has(&output, "1 of 3 parallel searches stopped early");
    assert_has(&output, "ZeroDivisionError");
    assert_has(&output, "[6, 3]");

    // With no lane left the search fails, and its last line names the cause.
    let output = run_in_lanes("1");
    assert_eq!(output.status, 1);
    assert_has(
        &output.stderr.trim_end().lines().last().unwrap(),
        "ZeroDivisionError",
    );
}
