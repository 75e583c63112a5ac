//! The tracers of the pytest plugin. The tests of `python-tracing` check one from inside a run.

use serde_json::json;

use super::virtual_environment;
use crate::support::projects::PRICES;
use crate::support::{Repo, Tool, assert_has, assert_lacks};

#[track_caller]
fn assert_tracer_passes_its_tests(repo: &Repo) {
    repo.copy_project("python-tracing");
    repo.commit("Add the tests", &[]);
    let run = repo.test("--no-order").succeeded();
    let outcomes = run.outcomes();
    let passed = outcomes.iter().filter(|test| test.ends_with(" pass"));
    assert!(passed.count() >= 20, "{outcomes:?}");
    assert_lacks(&run.stderr, "failed its check");
}

/// The shop's tests turn warnings into errors, and two of them reach the line that is edited.
#[track_caller]
fn assert_every_test_is_credited(shop: &Repo) {
    let settings = "[pytest]\npythonpath = src\nfilterwarnings = error\n";
    shop.commit("Be strict", &[("pytest.ini", settings)]);
    shop.add_free_shipping();
    assert_eq!(shop.test("").succeeded().outcomes().len(), 3);
    let prices = shop.diff_of(PRICES, "");
    assert_eq!(prices["covered"], json!([13]));
    assert_eq!(prices["uncovered"], json!([14]));
    assert_eq!(prices["branches"][0]["taken"], 1);

    shop.replace(PRICES, "weight > 5", "weight >= 6");
    let expected = [
        "tests/test_prices.py::test_checkout pass",
        "tests/test_prices.py::test_light pass",
    ];
    let affected = shop.test("--affected").succeeded();
    assert_eq!(affected.sorted_outcomes(), expected);
}

#[track_caller]
fn assert_tracing_works_in(python: Tool) {
    let with_python = |repo: Repo| repo.with_variable("FOREWARN_PYTHON", python.interpreter());
    assert_tracer_passes_its_tests(&with_python(Repo::new()));
    assert_every_test_is_credited(&with_python(Repo::python()));
}

#[test]
fn the_tracer_passes_its_tests_without_coverage_py() {
    let repo = Repo::new();
    repo.write(".gitignore", ".venv\n");
    virtual_environment::create_without(&repo, &["cov", "xdist"]);
    assert_tracer_passes_its_tests(&repo);
}

#[test]
#[ignore = "needs Python 3.9"]
fn tracing_works_in_python_3_9() {
    assert_tracing_works_in(Tool::Python39);
}

#[test]
#[ignore = "needs Python 3.12"]
fn tracing_works_in_python_3_12() {
    assert_tracing_works_in(Tool::Python312);
    let repo = Repo::python().with_variable("FOREWARN_PYTHON", Tool::Python312.interpreter());
    assert_has(&repo.ok("doctor"), "no need for coverage.py");
}

#[test]
#[ignore = "needs Python 3.14"]
fn tracing_works_in_python_3_14() {
    assert_tracing_works_in(Tool::Python314);
}
