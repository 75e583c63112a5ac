//! `check`, from the command line, the hook and the TUI.

mod formats;
mod known_failures;
mod pushes;
mod verdicts;
mod workflow;

use serde_json::Value;

use crate::support::Repo;
use crate::support::projects::PRICES;

const LIGHT_TEST: &str = "tests/test_prices.py::test_light";
const SMALL_TEST: &str = "tests/test_prices.py::test_small";

/// The Python shop, on a branch that has no commit yet.
fn shop_on_a_branch() -> Repo {
    let repo = Repo::python();
    repo.git("switch --create topic");
    repo
}

/// Fails [`LIGHT_TEST`].
fn break_shipping(repo: &Repo) {
    repo.commit_edit(PRICES, "return 3", "return 4");
}

/// Fails [`SMALL_TEST`].
fn break_small_orders(repo: &Repo) {
    repo.commit_edit(PRICES, "    return total\n", "    return total + 1\n");
}

#[track_caller]
fn check(repo: &Repo, arguments: &str, expected_status: i32) -> Value {
    let output = repo.run(format!("--format json check {arguments}"));
    assert_eq!(output.status, expected_status, "{}", output.both_streams());
    let report = output.json();
    assert_eq!(report["ok"], expected_status == 0);
    report
}
