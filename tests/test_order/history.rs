//! The order of automated tests, from their source and from earlier runs, and its backtest.

use indoc::indoc;
use serde_json::{Value, json};

use crate::support::projects::PRICES;
use crate::support::{JsonExt, Repo, test_names};

#[test]
fn with_no_history_names_and_imports_order_the_tests_and_no_code_runs() {
    let unrelated_test = indoc! {"
        open('ran', 'w')
        class TestApart:
            def test_apart(self): pass
    "};
    let repo = Repo::python();
    repo.commit("More", &[("tests/test_apart.py", unrelated_test)]);
    repo.replace(PRICES, "return 3", "return 4");

    let order = repo.json("order tests");
    assert_eq!(
        test_names(&order),
        ["test_light", "test_small", "test_checkout", "test_apart"]
    );
    let reasons = json!([
        "names changed shipping",
        "imports changed src/shop/prices.py",
        "shares words with the change: prices",
        "has not run before",
    ]);
    assert_eq!(order["tests"][0]["reasons"], reasons);
    let for_pytest = repo.ok("order tests --for pytest -n 1");
    assert_eq!(for_pytest, "tests/test_prices.py::test_light\n");
    assert!(!repo.has("ran"));
}

/// Makes a repository with nine imported runs of four tests.
fn with_imported_runs() -> Repo {
    let repo = Repo::new();
    repo.commit("Start", &[("main.go", "")]);
    for run in 0..9 {
        let mut cases = String::new();
        for (name, seconds, fails) in [
            ("steady", 1, false),
            ("shaky", 9, run % 2 == 0),
            ("slow", 900, run >= 7),
            ("quick", 0, run >= 8),
        ] {
            let failure = if fails { "<failure/>" } else { "" };
            // The fraction keeps a report from being a duplicate of an earlier one.
            let time = format!("{seconds}.{run}");
            cases += &format!("<testcase name='{name}' time='{time}'>{failure}</testcase>");
        }
        let report = format!("<testsuite name='s'>{cases}</testsuite>");
        repo.import("report.xml", report);
    }
    repo
}

#[test]
fn imports_teach_the_order_and_a_flaky_test_does_not_lead_it() {
    let repo = with_imported_runs();
    let order = repo.json("order tests");
    assert_eq!(test_names(&order)[2..], ["shaky", "steady"]);
    assert_eq!(order["tests"][2]["flaky"], true);
    let by_time = repo.json("order tests --objective time");
    assert_eq!(test_names(&by_time)[0], "quick");
}

#[test]
fn a_damaged_cache_changes_no_order() {
    let repo = with_imported_runs();
    let order = repo.json("order tests");
    repo.write(".git/forewarn/cache.tests", "damaged");
    assert_eq!(repo.json("order tests"), order);
}

#[test]
fn the_backtest_scores_imported_runs() {
    let backtest = with_imported_runs().json("eval tests");
    assert_eq!(backtest["scored_runs"], 3);
    assert_eq!(backtest["baselines"]["random"]["apfd"], 0.5);
}

/// Returns a table of 25 runs of the tests, with each run's rows in the given order. `test_a`,
/// `test_b` and `test_c` fail in turn, except that the last run's failure is given.
fn runs_csv(tests: &[&str], last_failure: &str) -> String {
    let in_turn = ["test_a", "test_b", "test_c"].into_iter().cycle();
    let failures = in_turn.take(24).chain([last_failure]);
    let mut table = String::from("run,test,outcome,seconds\n");
    for (run, failure) in failures.enumerate() {
        for &test in tests {
            let outcome = if test == failure { "fail" } else { "pass" };
            table += &format!("{run},{test},{outcome},1\n");
        }
    }
    table
}

/// Returns the order that the backtest chose for each scored run, as lines of JSON.
fn backtest_orders(table: &str, model: &str) -> String {
    let folder = Repo::folder();
    folder.write("data/runs.csv", table);
    folder.ok(format!("eval tests data --model {model} --out out"));
    folder.read("out")
}

#[test]
fn a_backtest_sees_neither_the_future_nor_the_order_of_rows() {
    let mut tests = ["test_a", "test_b", "test_c", "test_d", "test_e", "test_f"];
    let table = runs_csv(&tests, "test_a");
    tests.reverse();
    let reversed_with_another_end = runs_csv(&tests, "test_f");

    for model in ["default", "logistic", "knn", "forest", "boosting"] {
        let orders = backtest_orders(&table, model);
        let other_orders = backtest_orders(&reversed_with_another_end, model);
        assert_eq!(orders, other_orders, "{model}");

        let last_run: Value = serde_json::from_str(orders.lines().last().unwrap()).unwrap();
        let first_three = &last_run["order"].items()[..3];
        let mut leaders: Vec<_> = first_three.iter().map(JsonExt::text).collect();
        leaders.sort();
        assert_eq!(leaders, ["test_a", "test_b", "test_c"], "{model}");
    }
}
