//! Advice that can be followed, and commits that change nothing but style.

use crate::support::projects::PRICES;
use crate::support::{Repo, unique_lines};

#[test]
fn tests_are_advised_only_where_a_generator_can_work() {
    let repo = Repo::python();
    repo.write_user_file("config.toml", "risk.selector = 'threshold'");
    let advice = || {
        let score = repo.score("HEAD");
        assert_ne!(score["level"], "low");
        score["advice"].clone()
    };
    repo.append(PRICES, &unique_lines("added", 300));
    repo.commit("Only add", &[]);
    assert_eq!(advice(), "skip");

    repo.commit(
        "Add another language",
        &[("main.go", &unique_lines("go", 400))],
    );
    assert_eq!(advice(), "skip");

    repo.append(PRICES, &unique_lines("more", 500));
    repo.commit_edit(PRICES, "return 3", "return 4");
    assert_eq!(advice(), "generate-tests");
    repo.write_user_file(
        "config.toml",
        "risk.selector = 'threshold'\ngenerate.generator = 'llm'",
    );
    assert_eq!(advice(), "skip");
}

#[test]
fn commits_of_types_and_layout_are_low_and_pass_the_blame_on() {
    let repo = Repo::new();
    repo.commit("Start", &[("README.md", "A shop\n")]);
    let version = |message, text| repo.commit(message, &[("shop.py", text)]);
    let author = version(
        "Add",
        "def total(prices, rate=1):\n    return sum(prices) * rate\n",
    );
    let typed = version(
        "Add types",
        "from typing import Any\ndef total(prices: Any, rate: int = 1) -> int:\n    return sum(prices) * rate\n",
    );
    let wrapped = "from typing import Any\ndef total(\n    prices: Any,\n    rate: int = 1,\n) -> int:\n    return sum(prices) * rate\n";
    let formatted = version("Run the formatter", wrapped);
    let fix = version("Fix the rate", &wrapped.replace("= 1", "= 2"));

    assert_eq!(repo.exported(&author)["fixed_by"], fix);
    for commit in [typed, formatted] {
        assert_eq!(repo.exported(&commit)["fixed_by"], "");
        assert_eq!(
            repo.score(&commit)["reasons"][0],
            "changes no production code"
        );
    }
}

#[test]
fn a_small_change_with_a_test_and_an_issue_key_counts_as_a_fix() {
    let repo = Repo::python();
    let first = repo.commit_edit(PRICES, "return 3", "return 4");
    repo.replace(PRICES, "return 4", "return 5");
    let untested = repo.commit("SHOP-7: light parcels are too cheap", &[]);
    repo.replace(PRICES, "return 5", "return 6");
    let test = [("tests/test_light.py", "def test_light():\n    pass\n")];
    let tested = repo.commit("SHOP-8: light parcels are still too cheap", &test);
    assert_eq!(repo.exported(&first)["fixed_by"], "");
    assert_eq!(repo.exported(&untested)["fixed_by"], tested);
}
