//! The order of automated tests, and running by it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::projects::{CART, PRICES};
use crate::support::{Output, Repo, assert_has, assert_lacks};

fn short(id: &str) -> String {
    id.rsplit([':', '#']).next().unwrap().into()
}

fn names(report: &Value) -> Vec<String> {
    report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| short(test["id"].as_str().unwrap()))
        .collect()
}

fn ran(run: &Output) -> BTreeSet<String> {
    names(&run.json()).into_iter().collect()
}

fn set(names: &str) -> BTreeSet<String> {
    names.split_whitespace().map(String::from).collect()
}

const PRICE_TESTS: &str = include_str!("projects/python-shop/tests/test_prices.py");

#[test]
fn with_no_history_names_and_imports_order_the_tests_and_no_code_runs() {
    let repo = Repo::python();
    repo.commit(
        "More",
        &[(
            "tests/test_apart.py",
            "open('ran', 'w')\nclass TestApart:\n    def test_apart(self): pass\n",
        )],
    );
    repo.replace(PRICES, "return 3", "return 4");
    let order = repo.json(&["order", "tests"]);
    assert_eq!(
        names(&order),
        ["test_light", "test_small", "test_checkout", "test_apart"]
    );
    assert_eq!(
        order["tests"][0]["reasons"],
        json!([
            "names changed shipping",
            "imports changed src/shop/prices.py",
            "shares words with the change: prices",
            "has not run before"
        ])
    );
    assert_eq!(
        repo.ok(&["order", "tests", "--for", "pytest", "-n", "1"]),
        "tests/test_prices.py::test_light\n"
    );
    assert!(!repo.has("ran"));
}

#[test]
fn pytest_runs_in_the_order_that_coverage_and_history_give() {
    let repo = Repo::python();
    repo.test(&[]).succeeded();
    repo.replace(PRICES, "return 9", "return 8");
    let order = repo.json(&["order", "tests"]);
    assert_eq!(names(&order)[2], "test_small");
    assert_eq!(names(&repo.test(&[]).json()), names(&order));
    assert_eq!(names(&repo.json(&["order", "tests"]))[0], "test_checkout");
    assert_eq!(
        names(&repo.test(&["--no-order"]).json()),
        ["test_small", "test_light", "test_checkout"]
    );
}

#[test]
fn affected_leaves_out_only_what_surely_cannot_notice() {
    let repo = Repo::python();
    let lazy = "\nTABLE = None\ndef build():\n    return 7\ndef table():\n    global TABLE\n    if TABLE is None:\n        TABLE = build()\n    return TABLE\n";
    let more = "import subprocess\nfrom shop.lazy import table\ndef test_a(): assert table()\ndef test_b(): assert table()\ndef test_child(): subprocess.run(['true'])\n";
    repo.commit(
        "More",
        &[
            ("src/shop/lazy.py", lazy),
            ("tests/test_more.py", more),
            ("data.json", "1"),
            ("README.md", "1"),
        ],
    );
    let all = "test_small test_light test_checkout test_a test_b test_child";
    assert_eq!(ran(&repo.test(&["--affected"])), set(all));
    let cases = [
        (
            PRICES,
            "return 3",
            "return 1 + 2",
            "test_light test_checkout test_child",
        ),
        (PRICES, "    return 3", "    # flat\n    return 3", ""),
        ("README.md", "1", "2", "test_child"),
        (
            "src/shop/lazy.py",
            "return 7",
            "return 8",
            "test_a test_b test_child",
        ),
        (
            "tests/test_prices.py",
            "def test_small",
            "def test_new(): pass\ndef test_small",
            "test_new",
        ),
        (PRICES, "RATE = 10", "RATE = 5 + 5", all),
        ("data.json", "1", "2", all),
    ];
    for (path, old, new, expected) in cases {
        repo.replace(path, old, new);
        assert_eq!(
            set(&names(&repo.json(&["order", "tests", "--affected"])).join(" ")),
            set(expected),
            "{new}"
        );
        repo.replace(path, new, old);
    }
    // Committed on the main branch, so the coverage is all that knows of the change.
    repo.replace(PRICES, "return total - RATE", "return total");
    repo.commit("Break it", &[]);
    assert_eq!(
        ran(&repo.test(&["--affected"])),
        set("test_small test_checkout test_child")
    );
    assert_eq!(ran(&repo.test(&["--affected"])), set("test_checkout"));
}

#[test]
fn shards_run_each_test_once_and_share_the_slow_ones() {
    let repo = Repo::python();
    let slow = "import time\ndef test_slow_a(): time.sleep(1)\ndef test_slow_b(): time.sleep(1)\nfor n in range(4): globals()[f'test_made_{n}'] = lambda: None\n";
    repo.commit("Slow", &[("tests/test_slow.py", slow)]);
    let round = || ["1/2", "2/2"].map(|shard| ran(&repo.test(&["--shard", shard]).succeeded()));
    let ([first, second], all) = (round(), ran(&repo.test(&[])));
    assert_eq!(
        (first.len() + second.len(), &first | &second),
        (all.len(), all.clone())
    );
    let [first, second] = round();
    assert_eq!(
        (first.len() + second.len(), first.contains("test_slow_a")),
        (all.len(), second.contains("test_slow_b"))
    );
    repo.test(&["--shard", "3/2"]).assert_fails(2, "I/N");
}

#[test]
fn a_budget_stops_the_run_and_says_what_was_left_out() {
    let repo = Repo::python();
    repo.commit(
        "Slow",
        &[(
            "tests/test_prices.py",
            &format!("{PRICE_TESTS}def test_endless(): __import__('time').sleep(600)\ndef test_last(): pass\n"),
        )],
    );
    let run = repo.test(&["--budget", "8s"]).succeeded();
    assert_eq!(ran(&run), set("test_small test_light test_checkout"));
    assert_eq!(
        run.json()["left_out"],
        json!([
            "tests/test_prices.py::test_endless",
            "tests/test_prices.py::test_last"
        ])
    );
    assert_has(&run.stderr, "the budget left out 2 tests");
}

#[test]
fn imports_teach_the_order_and_a_flaky_test_does_not_lead_it() {
    let repo = Repo::new();
    repo.commit("Start", &[("main.go", "")]);
    for run in 0..9 {
        let case = |name: &str, fails: bool, seconds: u32| {
            format!(
                "<testcase name='{name}' time='{seconds}.{run}'>{}</testcase>",
                if fails { "<failure/>" } else { "" }
            )
        };
        let cases = [
            case("steady", false, 1),
            case("shaky", run % 2 == 0, 9),
            case("slow", run > 6, 900),
            case("quick", run > 7, 0),
        ];
        repo.write(
            "../report.xml",
            format!("<testsuite name='s'>{}</testsuite>", cases.concat()),
        );
        repo.ok(&["import", "../report.xml"]);
    }
    let order = repo.json(&["order", "tests"]);
    assert_eq!(names(&order)[2..], ["shaky", "steady"]);
    assert_eq!(order["tests"][2]["flaky"], true);
    assert_eq!(
        names(&repo.json(&["order", "tests", "--objective", "time"]))[0],
        "quick"
    );

    repo.write(".git/forewarn/cache.tests", "damaged");
    assert_eq!(repo.json(&["order", "tests"]), order);
    let backtest = repo.json(&["eval", "tests"]);
    assert_eq!(
        [
            &backtest["scored_runs"],
            &backtest["baselines"]["random"]["apfd"]
        ],
        [3.0, 0.5]
    );
}

#[test]
fn a_backtest_sees_neither_the_future_nor_the_order_of_rows() {
    let folder = Repo::folder();
    let orders = |last_fails: usize, reversed: bool| {
        let rows = (0..40_usize)
            .flat_map(|run| (0..6).map(move |test| (run, if reversed { 5 - test } else { test })));
        let row = |(run, test)| {
            format!(
                "{run},test_{},{},1\n",
                ["a", "b", "c", "d", "e", "f"][test],
                if test == if run < 39 { run % 3 } else { last_fails } {
                    "fail"
                } else {
                    "pass"
                }
            )
        };
        folder.write(
            "data/runs.csv",
            format!(
                "run,test,outcome,seconds\n{}",
                rows.map(row).collect::<String>()
            ),
        );
        ["default", "logistic", "knn", "forest", "boosting"].map(|model| {
            folder.ok(&["eval", "tests", "data", "--model", model, "--out", "out"]);
            folder.read("out")
        })
    };
    let found = orders(0, false);
    assert_eq!(found, orders(5, true));
    for out in found {
        let last: Value = serde_json::from_str(out.lines().last().unwrap()).unwrap();
        assert_eq!(
            set(&last["order"].as_array().unwrap()[..3]
                .iter()
                .map(|id| id.as_str().unwrap())
                .collect::<Vec<_>>()
                .join(" ")),
            set("test_a test_b test_c")
        );
    }
}

fn java_keeps_the_order_and_leaves_tests_out(repo: &Repo) {
    let late = "package shop;\npublic class ZebraTest {\n  @org.junit.Test public void apart() {}\n  @org.junit.Test public void heavy() { Cart.shipping(9); }\n}\n";
    let early =
        "package shop.app;\nclass AlphaTest {\n  @org.junit.jupiter.api.Test void idle() {}\n}\n";
    repo.commit(
        "More",
        &[
            ("core/src/test/java/shop/ZebraTest.java", late),
            ("app/src/test/java/shop/app/AlphaTest.java", early),
        ],
    );
    repo.test(&[]).succeeded();
    repo.replace(CART, "return 9", "return 4 + 5");
    repo.replace(
        "core/src/test/java/shop/ZebraTest.java",
        "shipping(9)",
        "shipping(8)",
    );
    let order = names(&repo.test(&[]).succeeded().json());
    let place = |name: &str| order.iter().position(|test| test == name).unwrap();
    assert!(
        place("heavy") < place("light")
            && place("light") < place("small")
            && place("large") < place("idle"),
        "{order:?}"
    );
    let affected = repo.test(&["--affected"]).succeeded();
    assert_eq!(
        ran(&affected),
        set("apart heavy light later large plain[1] plain[2]"),
        "{}",
        affected.stderr
    );
    assert_has(
        &repo.ok(&["order", "tests", "--for", "maven"]),
        "-Dtest=shop.ZebraTest#heavy,",
    );
}

#[test]
#[ignore = "needs Maven"]
fn maven_keeps_the_order_and_leaves_tests_out() {
    java_keeps_the_order_and_leaves_tests_out(&Repo::maven());
}

#[test]
#[ignore = "needs Gradle"]
fn gradle_keeps_the_order_and_leaves_tests_out() {
    java_keeps_the_order_and_leaves_tests_out(&Repo::gradle());
}

#[test]
fn the_hook_names_tests_and_runs_them_on_the_pushed_commit_only_by_the_users_own_config() {
    let repo = Repo::python().cloned("clone", &[]);
    repo.ok(&["hook", "install"]);
    repo.git(&["switch", "--create", "topic"]);
    repo.replace(PRICES, "return 3", "return 4");
    repo.commit(
        "Charge more",
        &[(
            ".forewarn.toml",
            "[hook]\ntests = '1m'\n[test]\nsetup = 'exit 1'\n",
        )],
    );
    repo.replace(PRICES, "return 4", "return 3");
    let push = || repo.exec("git", &["push", "--dry-run", "origin", "topic"]);
    let said = |pushed: Output| pushed.stdout + &pushed.stderr;
    assert!(crate::support::eventually(
        || said(push()).contains("run first: tests/test_prices.py::test_light")
    ));
    assert_lacks(&said(push()), "FAIL");

    repo.write(".git/info/forewarn.toml", "[hook]\ntests = '1m'\n");
    assert_has(
        &said(push().succeeded()),
        "FAIL tests/test_prices.py::test_light",
    );
    repo.write(
        ".git/info/forewarn.toml",
        "[hook]\ntests = '1m'\nstop_on_failure = true\n",
    );
    push().assert_fails(1, "push stopped");
}

#[test]
fn the_tests_tab_runs_tests_and_leads_to_their_failures() {
    let repo = Repo::python();
    repo.test(&[]).succeeded();
    repo.replace(PRICES, "return 3", "return 4");
    let mut tui = repo.tui();
    tui.shows("Add the shop")
        .press("4")
        .shows("covers changed shipping")
        .shows("2 affected");
    tui.press("a")
        .shows("1 passed, 1 failed")
        .shows("•✗")
        .press("r")
        .hides("1 passed")
        .shows("•✗✗");
    tui.press("\r").shows("1 + shipping");
}
