//! Finding the commits that broke tests.

use serde_json::{Value, json};

use crate::support::projects::PRICES;
use crate::support::{Repo, assert_has};

fn edit(repo: &Repo, old: &str, new: &str) -> String {
    repo.replace(PRICES, old, new);
    repo.commit(new, &[])
}

fn harmless(repo: &Repo, count: usize) {
    for _ in 0..count {
        repo.commit(
            "Note",
            &[(PRICES, &format!("{}# note\n", repo.read(PRICES)))],
        );
    }
}

fn culprits(answer: &Value) -> Vec<(&str, Vec<&str>)> {
    fn culprit(found: &Value) -> (&str, Vec<&str>) {
        let tests = found["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test.as_str().unwrap().rsplit("::").next().unwrap());
        (found["commit"].as_str().unwrap(), tests.collect())
    }
    answer["culprits"]
        .as_array()
        .unwrap()
        .iter()
        .map(culprit)
        .collect()
}

const PRICE_TESTS: &str = include_str!("projects/python-shop/tests/test_prices.py");

#[test]
fn both_strategies_name_two_culprits_among_24_commits_and_label_them() {
    let repo = Repo::python();
    let range = format!("{}..HEAD", repo.head());
    harmless(&repo, 9);
    // Of the same size as the old line, and checked out within a second of it.
    let first = edit(&repo, "return 3", "return 4");
    harmless(&repo, 1);
    edit(&repo, "RATE = 10", "RATE = (10");
    edit(&repo, "RATE = (10", "RATE = 10");
    harmless(&repo, 5);
    let second = edit(&repo, "return 9", "return 8");
    harmless(&repo, 5);

    let expected = [
        (&*first, vec!["test_light"]),
        (&*second, vec!["test_checkout"]),
    ];
    let auto = repo.json(&["culprit", &range]);
    assert_eq!(culprits(&auto), expected);
    assert!(auto["runs"].as_u64().unwrap() <= 14, "{auto}");
    // Only a commit that did not build is tried again.
    assert!(repo.json(&["culprit", &range])["runs"].as_u64().unwrap() <= 1);
    assert_eq!(
        culprits(&repo.json(&["culprit", &range, "--strategy", "ridec"])),
        expected
    );
    assert_eq!(repo.score(&second)["label"], "defective");
}

#[test]
fn a_test_newer_than_the_fault_finds_it_inside_a_merged_branch() {
    let repo = Repo::python();
    let range = format!("{}..HEAD", repo.head());
    repo.git(&["switch", "--create", "topic"]);
    let fault = edit(&repo, "weight > 5", "weight > 6");
    harmless(&repo, 1);
    repo.git(&["switch", "main"]);
    repo.commit(
        "Fail for another reason",
        &[("tests/test_other.py", "def test_other(): assert 0\n")],
    );
    repo.git(&["merge", "--no-edit", "topic"]);
    repo.write(
        "tests/test_prices.py",
        format!("{PRICE_TESTS}def test_edge(): assert shipping(6) == 9\n"),
    );
    assert_eq!(
        culprits(&repo.json(&["culprit", &range, "tests/test_prices.py::test_edge"])),
        [(&*fault, vec!["test_edge"])]
    );
}

#[test]
fn the_ends_are_checked_and_doubt_is_not_labelled() {
    let repo = Repo::python();
    let good = repo.head();
    harmless(&repo, 1);
    assert_has(
        &repo.json(&["culprit", &format!("{good}..HEAD")])["notes"],
        "no test fails",
    );
    let unbuilt = edit(&repo, "return 9", "return (8");
    let bad = edit(&repo, "return (8", "return 8");
    let found = &repo.json(&["culprit", &format!("{good}..HEAD")])["culprits"][0];
    assert_eq!(
        [&found["commit"], &found["unbuilt"], &found["labelled"]],
        [&json!(bad), &json!([unbuilt]), &json!(false)]
    );

    harmless(&repo, 1);
    let late = repo.json(&["culprit", "HEAD~..HEAD"]);
    assert_eq!(late["culprits"], json!([]));
    assert_has(&late["notes"], "try an older good commit");
    repo.run(&["culprit", "HEAD"])
        .assert_fails(2, "not a range");
}

#[test]
fn an_edit_to_the_test_itself_can_be_the_culprit() {
    let repo = Repo::python();
    repo.replace("tests/test_prices.py", "== 199", "== 200");
    let fault = repo.commit("Expect more", &[]);
    harmless(&repo, 1);
    assert_eq!(
        culprits(&repo.json(&["culprit", "HEAD~2..HEAD"])),
        [(&*fault, vec!["test_checkout"])]
    );
}
