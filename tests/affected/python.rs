//! What the pytest plugin sees of the dependencies of tests, in each kind of Python.

use super::affected_by;
use crate::support::{Repo, Tool, assert_tests};

const RATES: &str = "shop/rates.py";

/// Returns the repository, with a full run on record.
#[track_caller]
fn assert_each_change_selects_its_users(repo: Repo) -> Repo {
    repo.copy_project("python-usage");
    repo.commit("Add the project", &[]);
    repo.test("--no-order").succeeded();

    let new_method = "def weight(self): pass\n    def size";
    let edits = [
        (
            RATES,
            "return 7",
            "return 8",
            "test_table_one test_table_two",
        ),
        (
            RATES,
            "return 2",
            "return 3",
            "test_cache_one test_cache_two",
        ),
        (
            RATES,
            "return 100",
            "return 1",
            "test_fixture test_fixture_by_name",
        ),
        (
            RATES,
            "\"red\"",
            "\"blue\"",
            "test_helper_one test_helper_two",
        ),
        (RATES, "north", "south", "test_region_one test_region_two"),
        (RATES, "def size", new_method, "test_cart"),
        (
            RATES,
            "import functools",
            "import functools\nimport json",
            "",
        ),
        ("shop/__init__.py", "1.0", "1.1", ""),
        ("mkdocs.yml", "shop", "store", ""),
    ];
    for (path, old, new, expected) in edits {
        assert_tests(&affected_by(&repo, path, old, new), expected);
    }

    let new_files = [
        ("samples/second.txt", "test_listing"),
        ("closed.flag", "test_absent_file"),
        ("stray.json", ""),
    ];
    for (path, expected) in new_files {
        repo.write(path, "");
        assert_tests(&repo.json("order tests --affected"), expected);
        repo.git("clean --force --quiet");
    }
    let closed = repo.with_variable("SHOP_STATE", "closed");
    assert_tests(&closed.json("order tests --affected"), "test_variable");
    repo
}

fn with_python(python: Tool) -> Repo {
    Repo::new().with_variable("FOREWARN_PYTHON", python.interpreter())
}

#[test]
fn each_change_selects_just_the_tests_that_used_it() {
    assert_each_change_selects_its_users(Repo::new());
}

#[test]
#[ignore = "needs Python 3.9"]
fn python_3_9_selects_the_same() {
    assert_each_change_selects_its_users(with_python(Tool::Python39));
}

#[test]
#[ignore = "needs Python 3.12 and 3.14"]
fn newer_pythons_also_tell_the_making_of_a_lazy_value_from_the_test_around_it() {
    for python in [Tool::Python312, Tool::Python314] {
        let repo = assert_each_change_selects_its_users(with_python(python));
        let affected = affected_by(&repo, RATES, "\"hello\"", "\"hi\"");
        assert_tests(&affected, "test_table_one test_cache_one");
    }
}
