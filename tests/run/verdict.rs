//! A run is green only if pytest's exit status, its summary and our events all say so.

use indoc::indoc;

use crate::support::{Repo, assert_has};

const PASSING: &str = "def test_fine(): pass\n";

fn project(conftest: &str, tests: &str) -> Repo {
    let repo = Repo::new();
    let tests = format!("import os, unittest, warnings, pytest\n{tests}{PASSING}");
    repo.commit("Start", &[("conftest.py", conftest), ("test_a.py", &tests)]);
    repo
}

#[test]
fn a_status_that_a_plugin_sets_stands_and_is_not_recalled_as_green() {
    let repo = project(
        "def pytest_sessionfinish(session): session.exitstatus = 1\n",
        "",
    );
    for arguments in ["", "--cached"] {
        let run = repo.test(arguments);
        run.assert_fails(3, "the runner reports a failure, but no test failed");
        assert_eq!(run.json()["disagreements"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_failure_that_only_the_summary_has_stands() {
    // With a loop of its own, this plugin passes by the hook in which we hear of each test.
    let conftest = indoc! {"
        from _pytest.runner import runtestprotocol
        def pytest_runtestloop(session):
            for item in session.items:
                runtestprotocol(item)
            return True
        def pytest_sessionfinish(session): session.exitstatus = 0
    "};
    let run = project(conftest, "def test_bad(): assert 0\n").test("");
    run.assert_fails(1, "1 failure that forewarn did not see");
    assert_has(&run.stderr, "the runner reports success");
    assert_eq!(run.outcomes(), ["test_a.py::test_bad fail"]);
}

#[test]
#[ignore = "runs pytest many times"]
fn whatever_pytest_fails_is_not_green_and_what_it_passes_is() {
    let bad_teardown = indoc! {"
        @pytest.fixture(scope='session')
        def disk():
            yield
            raise OSError
        def test_it(disk): pass
    "};
    let failing_subtest = indoc! {"
        class Rows(unittest.TestCase):
            def test_it(self):
                for row in (0, 1, 0):
                    with self.subTest(row): assert row
    "};
    let strict_xfail = "@pytest.mark.xfail(strict=True)\ndef test_it(): pass\n";
    let unraisable = indoc! {"
        class Leak:
            def __del__(self): raise OSError
        def test_it(): Leak()
    "};
    let expected_failures = indoc! {"
        @pytest.mark.xfail
        def test_it(): assert 0
        @pytest.mark.xfail
        def test_lucky(): pass
    "};
    let cases = [
        (bad_teardown, ""),
        (failing_subtest, ""),
        (strict_xfail, ""),
        (unraisable, "-W error"),
        ("def test_it(): pytest.exit('enough')\n", ""),
        ("def test_it(): os._exit(0)\n", "-n 1"),
        ("def test_it(): warnings.warn('old')\n", "-W error"),
        ("def test_it(): warnings.warn('old')\n", ""),
        (expected_failures, "-n 1 -W error"),
        ("", "-k nothing"),
        ("def unused():\n    pass\n", "--cov=. --cov-fail-under=100"),
        ("", "--cov=. --cov-fail-under=100"),
    ];
    for (tests, options) in cases {
        let repo = project("", tests).with_variable("PYTEST_ADDOPTS", options);
        let run = repo.test("--affected");
        assert_eq!(repo.git("status --porcelain"), "");
        let plain = repo.exec("python3", "-m pytest");
        let context = format!("{tests}{options}\n{}", run.both_streams());
        assert_eq!(run.status == 0, plain.status == 0, "{context}");
        assert!(!run.stderr.contains("did not see"), "{context}");
    }
}

#[test]
#[ignore = "runs pytest many times"]
fn a_process_that_ends_early_is_not_green_even_with_status_0() {
    let in_a_test = project("", "def test_it(): os._exit(0)\n");
    in_a_test.test("").assert_fails(1, "ended during this test");
    let on_import = project("", "os._exit(0)\n");
    let run = on_import.test("--affected");
    run.assert_fails(3, "before it had run its tests");

    let after_the_tests = "def pytest_sessionfinish(): __import__('os')._exit(0)\n";
    project(after_the_tests, "").test("").succeeded();
}

#[test]
#[ignore = "runs pytest many times"]
fn a_threshold_in_the_coverage_settings_is_applied_to_whole_runs() {
    let repo = project("", "def unused():\n    pass\n").with_variable("PYTEST_ADDOPTS", "--cov=.");
    repo.write(".coveragerc", "[report]\nfail_under = 100\n");
    repo.test("")
        .assert_fails(3, "Required test coverage of 100");
    let shard = repo.test("--shard 1/2").succeeded();
    assert_has(&shard.stderr, "threshold was not checked");
}
