//! Repositories that hold several projects.

use crate::support::{Repo, Tool, assert_has, assert_tests};

/// Both packages have a `tests.test_basic`, so one pytest could not load the two.
fn add_package(repo: &Repo, name: &str) {
    let settings = "[tool.pytest.ini_options]\npythonpath = ['src']\n";
    let tests = format!("import {name}\n\ndef test_{name}():\n    assert {name}.one() == 1\n");
    let package = repo.at(&format!("packages/{name}"));
    package.write("pyproject.toml", settings);
    package.write(
        &format!("src/{name}/__init__.py"),
        "def one():\n    return 1\n",
    );
    package.write("tests/__init__.py", "");
    package.write("tests/test_basic.py", tests);
    repo.commit("Add a package", &[]);
}

fn workspace() -> Repo {
    let repo = Repo::new();
    repo.write(
        "pyproject.toml",
        "[tool.uv.workspace]\nmembers = ['packages/*']\n",
    );
    add_package(&repo, "api");
    add_package(&repo, "core");
    repo
}

#[test]
fn each_package_has_its_own_run_and_the_current_folder_narrows_it() {
    let repo = workspace();
    assert_tests(&repo.test("").succeeded().json(), "test_api test_core");
    assert_has(
        &repo.ok("doctor"),
        "pytest in packages/api, pytest in packages/core",
    );
    for arguments in ["", "-- tests"] {
        let run = repo.at("packages/core").test(arguments).succeeded();
        assert_tests(&run.json(), "test_core");
    }
}

#[test]
fn selection_and_triage_span_the_packages() {
    let repo = workspace();
    repo.test("").succeeded();
    repo.replace("packages/core/src/core/__init__.py", "return 1", "return 2");

    let run = repo.test("--affected");
    assert_eq!(
        run.outcomes(),
        ["packages/core/tests/test_basic.py::test_core fail"]
    );
    let suspect = &repo.json("triage")["suspects"][0];
    assert_eq!(suspect["path"], "packages/core/src/core/__init__.py");
}

#[test]
fn a_project_whose_tool_is_missing_keeps_the_run_from_being_green() {
    let repo = workspace();
    let service = repo.at("service");
    service.copy_project("java-usage");
    repo.commit("Add a service", &[]);

    let run = repo.test("");
    run.assert_fails(3, "Maven in service: Maven is not installed");
    assert_tests(&run.json(), "test_api test_core");
    repo.at("packages/api").test("").succeeded();
}

#[test]
fn a_sample_project_runs_only_from_its_own_folder() {
    let repo = Repo::python();
    repo.write("pytest.ini", "[pytest]\ntestpaths = tests\n");
    repo.write("examples/blog/pyproject.toml", "");
    repo.commit(
        "Add a sample",
        &[("examples/blog/test_blog.py", "def test_blog():\n    pass\n")],
    );
    assert_eq!(repo.test("").outcomes().len(), 3);
    assert_tests(&repo.at("examples/blog").test("").json(), "test_blog");
}

#[test]
#[ignore = "needs Maven"]
fn java_and_python_run_side_by_side() {
    let repo = Repo::java("maven-build").with_tool(Tool::Maven);
    add_package(&repo, "api");
    assert_eq!(repo.test("").succeeded().outcomes().len(), 7);

    repo.replace("packages/api/src/api/__init__.py", "return 1", "return 2");
    assert_tests(&repo.test("--affected").json(), "later test_api");
}
