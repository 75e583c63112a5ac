//! Real pytest runs in the working tree.

use indoc::indoc;
use serde_json::json;

use super::virtual_environment;
use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{Repo, assert_has};

#[test]
fn every_sort_of_outcome_is_recorded_and_the_project_is_left_as_it_was() {
    let tests = indoc! {"
        import unittest, pytest

        @pytest.fixture
        def broken():
            raise OSError('no disk')

        @pytest.mark.parametrize('text', ['a::b', 'é'])
        def test_each(text):
            assert text

        def test_error(broken): pass

        @pytest.mark.xfail
        def test_known(): assert 0

        class Old(unittest.TestCase):
            def test_wrong(self):
                self.assertEqual(1, 2)
    "};
    let repo = Repo::python();
    repo.commit("Add tests", &[("tests/test_kinds.py", tests)]);
    let run = repo.test("--no-order -- tests/test_kinds.py");
    assert_eq!(run.status, 1);
    let expected = [
        "tests/test_kinds.py::test_each[a::b] pass",
        r"tests/test_kinds.py::test_each[\xe9] pass",
        "tests/test_kinds.py::test_error fail",
        "tests/test_kinds.py::test_known skip",
        "tests/test_kinds.py::Old::test_wrong fail",
    ];
    assert_eq!(run.outcomes(), expected);

    let text = repo.run("test").stdout;
    assert_has(&text, "OSError: no disk");
    assert_has(&text, "tests/test_kinds.py:5: OSError");
    assert_has(&text, "5 passed, 2 failed, 1 failed as expected");
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn coverage_is_recorded_beside_pytest_cov_xdist_and_warnings_as_errors() {
    let pytest_settings = indoc! {"
        [pytest]
        addopts = --cov=shop -n 2
        filterwarnings = error
    "};
    let coverage_settings = indoc! {"
        [run]
        dynamic_context = test_function
        [report]
        exclude_also = raise
    "};
    let repo = Repo::python();
    repo.write("pytest.ini", pytest_settings);
    repo.write(".coveragerc", coverage_settings);
    repo.commit("Be strict", &[]);
    repo.insert_before_light_shipping(indoc! {"
        if weight < 0:
            raise ValueError
        if weight == 0:
            return 0
    "});

    assert_eq!(repo.test("").succeeded().outcomes().len(), 3);
    let prices = repo.diff_of(PRICES, "");
    assert_eq!(prices["covered"], json!([13, 15]));
    assert_eq!(prices["uncovered"], json!([16]));
}

#[test]
fn every_test_that_reaches_a_line_is_recorded_whatever_core_the_project_sets() {
    let coverage_settings = indoc! {"
        [run]
        branch = true
        core = sysmon
    "};
    let repo = Repo::python().with_variable("COVERAGE_CORE", "sysmon");
    repo.commit("Measure branches", &[(".coveragerc", coverage_settings)]);
    repo.test("").succeeded();
    repo.replace(PRICES, "weight > 5", "weight >= 6");
    let expected = [
        "tests/test_prices.py::test_checkout pass",
        "tests/test_prices.py::test_light pass",
    ];
    let affected = repo.test("--affected").succeeded();
    assert_eq!(affected.sorted_outcomes(), expected);
}

#[test]
fn without_coverage_py_the_same_lines_are_covered() {
    let repo = Repo::python();
    virtual_environment::create_without(&repo, &["cov"]);
    repo.add_free_shipping();
    repo.test("").succeeded();
    let prices = repo.diff_of(PRICES, "");
    assert_eq!(prices["covered"], json!([13]));
    assert_eq!(prices["uncovered"], json!([14]));
    assert_eq!(prices["branches"][0]["taken"], 1);
}

#[test]
fn without_pytest_nothing_runs() {
    let repo = Repo::python();
    virtual_environment::create_without(&repo, &["cov", "pytest"]);
    repo.test("").assert_fails(3, "-m pip install pytest");
    assert_eq!(repo.json("doctor")["pytest"]["available"], false);
}

#[test]
fn code_that_cannot_be_loaded_is_a_broken_build() {
    let repo = Repo::python();
    repo.replace(PRICES, "RATE = 10", "RATE = = 10");
    repo.test("")
        .assert_fails(3, "the build is broken: 1 test file cannot be loaded");
    repo.write("tests/conftest.py", "raise KeyError('settings')\n");
    repo.test("").assert_fails(3, "KeyError: 'settings'");
}

#[test]
fn a_repository_with_no_tests_is_named_as_that() {
    Repo::new().test("").assert_fails(2, "found no tests");
}

/// Runs `forewarn test`, and says whether pytest really loaded the tests for it.
#[track_caller]
fn really_runs(repo: &Repo, arguments: &str) -> bool {
    repo.write("../loads", "");
    assert_eq!(repo.test(arguments).succeeded().outcomes().len(), 3);
    let loads = repo.read("../loads").len();
    assert!(loads <= 1, "the tests were loaded {loads} times");
    loads == 1
}

#[test]
fn results_are_remembered_by_tree_arguments_and_environment_only_on_request() {
    let repo = Repo::python();
    let count_loads = format!("open({:?}, 'a').write('x')\n", repo.home_path("loads"));
    repo.append(PRICE_TESTS, &count_loads);
    repo.commit("Count runs", &[]);

    assert!(really_runs(&repo, ""));
    assert!(really_runs(&repo, ""));
    assert!(!really_runs(&repo, "--cached --commit HEAD"));

    assert!(really_runs(&repo, "--cached -- -q"));
    let other_environment = repo.with_variable("PYTEST_ADDOPTS", "-q");
    assert!(really_runs(&other_environment, "--cached"));
    repo.write("notes.py", "");
    assert!(really_runs(&repo, "--cached"));
}

#[test]
fn old_per_test_coverage_is_pruned_and_outcomes_stay() {
    let repo = Repo::python();
    repo.write(".git/info/forewarn.toml", "test.keep_coverage = 1");
    repo.test("").succeeded();
    repo.test("").succeeded();
    repo.test("-- -k small").succeeded();

    let runs_in = |table: &str| -> String {
        repo.query_record(&format!("SELECT group_concat(run) FROM {table}"))
    };
    assert_eq!(runs_in("results"), "1,2,3");
    assert_eq!(runs_in("coverage"), "1,2,3");
    // The partial run does not push out the last whole one.
    assert_eq!(runs_in("footprints"), "2,3");
}
