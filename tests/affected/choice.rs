//! The rules that hold in every language, tried on the Python shop.

use indoc::indoc;
use serde_json::json;

use super::affected_by;
use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{Repo, assert_has, assert_tests};

const LAZY: &str = "src/shop/lazy.py";
const USERS_CONFIG: &str = ".git/info/forewarn.toml";

/// Makes the Python shop with tests whose coverage does not tell all: `test_a` and `test_b` share
/// a table that only the first one builds, `test_data` reads a file, and `test_child` starts a
/// process.
fn shop_with_hidden_dependencies() -> Repo {
    let lazy = indoc! {"
        TABLE = None
        def build():
            return 7
        def table():
            global TABLE
            if TABLE is None:
                TABLE = build()
            return TABLE
    "};
    let tests = indoc! {"
        import pathlib
        import subprocess
        from shop.lazy import table
        def test_a(): assert table()
        def test_b(): assert table()
        def test_data(): assert pathlib.Path('data.json').read_text()
        def test_child(): subprocess.run(['true'])
    "};
    let repo = Repo::python();
    repo.write(LAZY, lazy);
    repo.write("tests/test_more.py", tests);
    repo.write("data.json", "1");
    repo.write("README.md", "1");
    repo.commit("More", &[]);
    repo
}

#[test]
fn only_tests_that_surely_cannot_notice_are_left_out() {
    let all = "test_small test_light test_checkout test_a test_b test_data test_child";
    let repo = shop_with_hidden_dependencies();
    let unrecorded = repo.test("--affected").json();
    assert_tests(&unrecorded, all);
    assert_has(&unrecorded["why_all"], "no run on record");

    let statement = affected_by(&repo, PRICES, "return 3", "return 1 + 2");
    assert_tests(&statement, "test_light test_child");
    let comment = affected_by(&repo, PRICES, "return 3", "# flat\n    return 3");
    assert_tests(&comment, "test_child");
    let docs = affected_by(&repo, "README.md", "1", "2");
    assert_tests(&docs, "test_child");
    let shared_table = affected_by(&repo, LAZY, "return 7", "return 8");
    assert_tests(&shared_table, "test_a test_b test_child");
    let with_new_test = "def test_new(): pass\ndef test_small";
    let new_test = affected_by(&repo, PRICE_TESTS, "def test_small", with_new_test);
    assert_tests(&new_test, "test_new test_child");
    let constant = affected_by(&repo, PRICES, "RATE = 10", "RATE = 5 + 5");
    assert_tests(&constant, "test_checkout test_child");
    let data = affected_by(&repo, "data.json", "1", "2");
    assert_tests(&data, "test_data test_child");
    let effect = affected_by(&repo, PRICES, "RATE = 10", "RATE = 10\nprint(RATE)");
    assert_tests(&effect, all);

    let settings = "test.always_run = ['*::test_small']\ntest.ignored_paths = ['*.json']\n";
    repo.write(USERS_CONFIG, settings);
    let overruled = affected_by(&repo, "data.json", "1", "2");
    assert_tests(&overruled, "test_small test_child");
    repo.write(USERS_CONFIG, "");

    // This is committed on the main branch, so only the stored run shows what has changed.
    repo.replace(PRICES, "return total - RATE", "return total");
    repo.commit("Break it", &[]);
    let broken = repo.test("--affected");
    assert_tests(&broken.json(), "test_checkout test_child");
    assert_eq!(broken.json()["why_all"], json!(null));
    assert_has(&broken.stderr, "test_child always runs");
}

#[test]
fn a_broken_import_is_red_and_new_settings_run_every_test() {
    let repo = Repo::python();
    repo.test("").succeeded();
    repo.append(PRICES, "import no_such_module\n");
    assert_ne!(repo.test("--affected").status, 0);
    repo.git("checkout -- .");

    repo.write("pytest.ini", "[pytest]\nfilterwarnings = error\n");
    let run = repo.test("--affected").succeeded();
    assert_tests(&run.json(), "test_small test_light test_checkout");
    assert_has(&run.json()["why_all"], "pytest.ini changed");
    assert_has(&run.stderr, "every test counts as affected: pytest.ini");
}

#[test]
fn a_full_run_reports_a_failure_that_would_have_been_left_out() {
    let test_of_outside = indoc! {"
        import os
        def test_outside(): assert not os.path.exists(os.path.expanduser('~/outage'))
    "};
    let repo = Repo::python();
    repo.commit(
        "Look outside",
        &[("tests/test_outside.py", test_of_outside)],
    );
    repo.test("").succeeded();
    std::fs::write(repo.home_path("outage"), "").unwrap();

    let run = repo.test("");
    run.assert_fails(1, "`--affected` would have left out 1 failing test");
    let missed = json!(["tests/test_outside.py::test_outside"]);
    assert_eq!(run.json()["missed_by_affected"], missed);
    let tally = json!({"runs": 1, "tests": 4, "left_out": 4, "failures": 1, "missed": 1});
    assert_eq!(repo.json("eval tests")["affected"], tally);
}
