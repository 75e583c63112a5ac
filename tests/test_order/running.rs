//! Running tests in the best order, and only some of them: a shard, or as many as a budget allows.

use indoc::indoc;
use serde_json::json;

use crate::support::projects::{CART, PRICE_TESTS, PRICES};
use crate::support::{
    Repo, assert_has, assert_lacks, assert_tests, eventually, keys, name_set, test_names,
};

#[test]
fn pytest_runs_in_the_order_that_coverage_and_history_give() {
    let repo = Repo::python();
    repo.test("").succeeded();
    repo.replace(PRICES, "return 9", "return 8");
    let planned = test_names(&repo.json("order tests"));
    assert_eq!(planned[0], "test_checkout");
    assert_eq!(test_names(&repo.test("").json()), planned);

    // With the edit undone, only its failure speaks for the test.
    repo.replace(PRICES, "return 8", "return 9");
    let after_failure = test_names(&repo.json("order tests"));
    assert_eq!(after_failure[0], "test_checkout");
    let unordered = test_names(&repo.test("--no-order").json());
    assert_eq!(unordered, ["test_small", "test_light", "test_checkout"]);
}

#[test]
fn shards_run_each_test_once_whatever_their_records_and_can_share_the_slow_ones() {
    // The generated tests, the inherited one and the doctest cannot be found in the source.
    let tests = indoc! {"
        '>>> assert 1'
        import time
        def test_slow_a(): time.sleep(0.5)
        def test_slow_b(): pass
        def test_slow_c(): time.sleep(0.5)
        for n in range(4):
            globals()[f'test_made_{n}'] = lambda: None
        class Base:
            def test_inherited(self): pass
        class TestHeir(Base): pass
    "};
    let repo = Repo::python().with_variable("PYTEST_ADDOPTS", "--doctest-modules");
    repo.commit("Slow", &[("tests/test_slow.py", tests)]);
    let run_shard =
        |repo: &Repo, shard| name_set(&repo.test(["--shard", shard]).succeeded().json());
    let all = name_set(&repo.test("").json());

    let first = run_shard(&repo, "1/2");
    let second = run_shard(&repo.cloned("without a record", ""), "2/2");
    assert_eq!(first.len() + second.len(), all.len());
    assert_eq!(&first | &second, all);

    repo.write(".git/info/forewarn.toml", "test.shard_by_duration = true");
    let first = run_shard(&repo, "1/2");
    let second = run_shard(&repo, "2/2");
    assert_eq!(first.len() + second.len(), all.len());
    assert_eq!(
        first.contains("test_slow_a"),
        second.contains("test_slow_c")
    );
}

#[test]
fn a_shard_past_the_last_is_refused() {
    Repo::python().test("--shard 3/2").assert_fails(2, "I/N");
}

#[test]
fn a_budget_stops_the_run_and_says_what_was_left_out() {
    let more_tests = indoc! {"
        def test_endless(): __import__('time').sleep(600)
        def test_last(): pass
    "};
    let repo = Repo::python();
    repo.append(PRICE_TESTS, more_tests);
    repo.commit("Slow", &[]);

    let run = repo.test("--budget 8s").succeeded();
    assert_tests(&run.json(), "test_small test_light test_checkout");
    let left_out = json!([
        "tests/test_prices.py::test_endless",
        "tests/test_prices.py::test_last",
    ]);
    assert_eq!(run.json()["left_out"], left_out);
    assert_has(&run.stderr, "the budget left out 2 tests");
}

fn assert_java_keeps_the_order_and_leaves_tests_out(repo: &Repo) {
    const ZEBRA_TESTS: &str = "core/src/test/java/shop/ZebraTest.java";
    // By their names alone, these two classes would run in just the wrong places.
    let related_tests = indoc! {"
        package shop;
        public class ZebraTest {
            @org.junit.Test public void apart() {}
            @org.junit.Test public void heavy() { Cart.shipping(9); }
        }
    "};
    let unrelated_tests = indoc! {"
        package shop.app;
        class AlphaTest {
            @org.junit.jupiter.api.Test void idle() {}
        }
    "};
    repo.write(ZEBRA_TESTS, related_tests);
    repo.write("app/src/test/java/shop/app/AlphaTest.java", unrelated_tests);
    repo.commit("More", &[]);
    repo.test("").succeeded();
    repo.replace(CART, "return 9", "return 4 + 5");
    repo.replace(ZEBRA_TESTS, "shipping(9)", "shipping(8)");

    let order = test_names(&repo.test("").succeeded().json());
    let position = |name: &str| order.iter().position(|test| test == name).unwrap();
    assert!(position("heavy") < position("light"), "{order:?}");
    assert!(position("light") < position("small"), "{order:?}");
    assert!(position("large") < position("idle"), "{order:?}");

    let affected = repo.test("--affected").succeeded().json();
    assert_tests(&affected, "heavy light later large plain[1] plain[2]");
    let for_maven = repo.ok("order tests --for maven");
    assert_has(&for_maven, "-Dtest=shop.ZebraTest#heavy,");
}

#[test]
#[ignore = "needs Maven"]
fn maven_keeps_the_order_and_leaves_tests_out() {
    assert_java_keeps_the_order_and_leaves_tests_out(&Repo::maven());
}

#[test]
#[ignore = "needs Gradle"]
fn gradle_keeps_the_order_and_leaves_tests_out() {
    assert_java_keeps_the_order_and_leaves_tests_out(&Repo::gradle());
}

#[test]
fn the_hook_names_tests_and_runs_them_on_the_pushed_commit_only_by_the_users_own_config() {
    const USERS_CONFIG: &str = ".git/info/forewarn.toml";
    let repositorys_config = indoc! {"
        hook.tests = '1m'
        test.setup = 'exit 1'
    "};
    let repo = Repo::python().cloned("clone", "");
    repo.ok("hook install");
    repo.git("switch --create topic");
    repo.replace(PRICES, "return 3", "return 4");
    repo.commit("Charge more", &[(".forewarn.toml", repositorys_config)]);
    // The working tree passes its tests again, but the commit does not.
    repo.replace(PRICES, "return 4", "return 3");
    let push = || repo.push("--dry-run origin topic");

    // The hook leaves the tests out if a busy machine makes it slow.
    let hook = format!("{} --format json", repo.pre_push_command());
    let first_test = || repo.shell(&hook).json()["tests"][0].clone();
    assert!(eventually(
        || first_test() == "tests/test_prices.py::test_light"
    ));
    assert_lacks(&push().both_streams(), "FAIL");

    repo.write(USERS_CONFIG, "hook.tests = '1m'\n");
    let printed = push().succeeded().both_streams();
    assert_has(&printed, "FAIL tests/test_prices.py::test_light");

    repo.append(USERS_CONFIG, "hook.stop_on_failure = true\n");
    push().assert_fails(1, "push stopped");
}

#[test]
fn the_tests_tab_runs_tests_and_leads_to_their_failures() {
    let repo = Repo::python();
    repo.test("").succeeded();
    repo.replace(PRICES, "return 3", "return 4");
    let mut tui = repo.tui();
    tui.shows("Add the shop");
    tui.press("4").shows("covers changed shipping");
    tui.shows("1 affected");

    tui.press("a").shows("1 failed; T ranks").shows("•✗");
    tui.press("r").shows("•✗✗");
    tui.press(keys::ENTER).shows("1 + shipping");
}
