//! The order that a project or its plugins declare, and the fixtures that its tests share.

use indoc::indoc;

use crate::support::{Repo, Tool, assert_lacks, test_names};

/// Runs the tests, asserts that they pass with no rerun, and returns their names in order.
#[track_caller]
fn names_of_one_green_run(repo: &Repo, arguments: &str) -> Vec<String> {
    let run = repo.test(arguments).succeeded();
    assert_lacks(&run.stderr, "own order");
    for outcome in run.outcomes() {
        assert!(outcome.ends_with(" pass"), "{outcome}");
    }
    test_names(&run.json())
}

#[test]
fn a_conftest_has_the_last_word_on_the_order_and_is_called_once() {
    let conftest = indoc! {"
        calls = []
        def pytest_collection_modifyitems(items):
            calls.append(1)
            items[:] = sorted(items, key=lambda item: 'late' in item.name)
    "};
    let tests = indoc! {"
        import conftest
        def test_plain(): assert conftest.calls == [1]
        def test_edited(): 'old'
        def test_late(): 'old'
    "};
    let repo = Repo::new();
    repo.commit("Start", &[("conftest.py", conftest), ("test_a.py", tests)]);
    repo.replace("test_a.py", "'old'", "assert 1");
    let expected = ["test_edited", "test_plain", "test_late"];
    assert_eq!(names_of_one_green_run(&repo, ""), expected);

    // This hook goes by position, so it must work on pytest's order and not on ours.
    repo.append("conftest.py", "    items.append(items.pop(0))\n");
    let expected = ["test_edited", "test_late", "test_plain"];
    assert_eq!(names_of_one_green_run(&repo, ""), expected);
}

#[test]
fn shared_fixtures_are_set_up_no_more_often_than_by_pytest() {
    let conftest = indoc! {"
        import pytest
        def note(name):
            with open('../setups', 'a') as setups:
                setups.write(name + ' ')
        @pytest.fixture(scope='session', params=['x', 'y'])
        def server(request): note('server')
        @pytest.fixture(scope='module')
        def stock(): note('stock')
        @pytest.fixture(scope='class')
        def till(): note('till')
    "};
    let tests = indoc! {"
        def test_served(server): 'old'
        def test_stocked(stock): pass
        def test_restocked(stock): 'old'
        class TestTill:
            def test_opens(self, till): pass
            def test_closes(self, till): 'old'
    "};
    let repo = Repo::new();
    repo.write("conftest.py", conftest);
    repo.commit("Start", &[("test_a.py", tests), ("test_b.py", tests)]);
    repo.replace("test_a.py", "'old'", "assert 1");
    repo.replace("test_b.py", "'old'", "assert 1");

    assert_eq!(names_of_one_green_run(&repo, "").len(), 12);
    let setups = repo.read("../setups");
    for fixture in ["server", "stock", "till"] {
        assert_eq!(setups.matches(fixture).count(), 2, "{setups}");
    }
}

#[test]
#[ignore = "needs pytest's plugins"]
fn the_order_and_the_dependencies_that_plugins_declare_are_kept() {
    let python = Tool::PytestPlugins.path("pytest-plugins/bin/python");
    let repo = Repo::new().with_variable("FOREWARN_PYTHON", python);
    repo.copy_project("django-ledger");
    repo.commit("Add the ledger", &[]);
    let mut all = names_of_one_green_run(&repo, "");
    all.sort();

    repo.replace("test_reports.py", "unedited", "edited");
    let affected = names_of_one_green_run(&repo, "--affected");
    assert_eq!(affected, ["test_open", "test_report"]);

    // Each edited test would run first, were it not for what is declared.
    repo.replace("test_accounts.py", "unedited", "edited");
    repo.replace("test_postings.py", "unedited", "edited");
    assert_eq!(names_of_one_green_run(&repo, "").len(), all.len());

    let mut sharded = Vec::new();
    for shard in 1..=3 {
        sharded.extend(names_of_one_green_run(&repo, &format!("--shard {shard}/3")));
    }
    sharded.sort();
    assert_eq!(sharded, all);
}
