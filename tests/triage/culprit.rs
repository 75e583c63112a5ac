//! Finding the commits that broke tests.

use serde_json::{Value, json};

use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{JsonExt, Repo, assert_has, test_name};

fn commit_harmless_edits(repo: &Repo, count: usize) {
    for _ in 0..count {
        repo.append(PRICES, "# note\n");
        repo.commit("Note", &[]);
    }
}

/// Lists the culprits as `COMMIT breaks TEST...`.
fn culprits(report: &Value) -> Vec<String> {
    let mut descriptions = Vec::new();
    for culprit in report["culprits"].items() {
        let tests = culprit["tests"].items().iter();
        let names: Vec<_> = tests.map(|id| test_name(id.text())).collect();
        let commit = culprit["commit"].text();
        descriptions.push(format!("{commit} breaks {}", names.join(" ")));
    }
    descriptions
}

#[test]
#[ignore = "is slow: it runs pytest on many commits"]
fn both_strategies_name_two_culprits_among_24_commits_and_label_them() {
    let repo = Repo::python();
    commit_harmless_edits(&repo, 9);
    // The file keeps its size, and is checked out within a second of its last version, so
    // Python's cached bytecode would hide this edit.
    let first = repo.commit_edit(PRICES, "return 3", "return 4");
    commit_harmless_edits(&repo, 1);
    // One commit in between does not build.
    repo.commit_edit(PRICES, "RATE = 10", "RATE = (10");
    repo.commit_edit(PRICES, "RATE = (10", "RATE = 10");
    commit_harmless_edits(&repo, 5);
    let second = repo.commit_edit(PRICES, "return 9", "return 8");
    commit_harmless_edits(&repo, 5);
    let expected = [
        format!("{first} breaks test_light"),
        format!("{second} breaks test_checkout"),
    ];

    let report = repo.json("culprit HEAD~24..HEAD");
    assert_eq!(culprits(&report), expected);
    assert!(report["runs"].number() <= 14.0, "{report}");

    // Only a commit that did not build is tried again.
    let again = repo.json("culprit HEAD~24..HEAD");
    assert!(again["runs"].number() <= 1.0, "{again}");

    let by_ridec = repo.json("culprit HEAD~24..HEAD --strategy ridec");
    assert_eq!(culprits(&by_ridec), expected);
    assert_eq!(repo.score(&second)["label"], "defective");
}

#[test]
fn a_test_newer_than_the_fault_finds_it_inside_a_merged_branch() {
    let repo = Repo::python();
    let good = repo.head();
    repo.git("switch --create topic");
    let fault = repo.commit_edit(PRICES, "weight > 5", "weight > 6");
    commit_harmless_edits(&repo, 1);
    repo.git("switch main");
    repo.write("tests/test_other.py", "def test_other(): assert 0\n");
    repo.commit("Fail for another reason", &[]);
    repo.git("merge --no-edit topic");
    repo.append(PRICE_TESTS, "def test_edge(): assert shipping(6) == 9\n");

    let report = repo.json(format!("culprit {good}..HEAD {PRICE_TESTS}::test_edge"));
    assert_eq!(culprits(&report), [format!("{fault} breaks test_edge")]);
}

#[test]
fn the_ends_are_checked_and_doubt_is_not_labelled() {
    let repo = Repo::python();
    let since_start = format!("culprit {}..HEAD", repo.head());
    commit_harmless_edits(&repo, 1);
    assert_has(&repo.json(&since_start)["notes"], "no test fails");

    // The fault may just as well be in the commit that does not build.
    let unbuilt = repo.commit_edit(PRICES, "return 9", "return (8");
    let first_failing = repo.commit_edit(PRICES, "return (8", "return 8");
    let culprit = &repo.json(&since_start)["culprits"][0];
    assert_eq!(culprit["commit"], first_failing);
    assert_eq!(culprit["unbuilt"], json!([unbuilt]));
    assert_eq!(culprit["labelled"], false);

    commit_harmless_edits(&repo, 1);
    let failing_from_the_start = repo.json("culprit HEAD~..HEAD");
    assert_eq!(failing_from_the_start["culprits"], json!([]));
    assert_has(&failing_from_the_start["notes"], "try an older good commit");
}

#[test]
fn a_single_commit_is_refused() {
    let refused = Repo::python().run("culprit HEAD");
    refused.assert_fails(2, "not a range");
}

#[test]
fn an_edit_to_the_test_itself_can_be_the_culprit() {
    let repo = Repo::python();
    let fault = repo.commit_edit(PRICE_TESTS, "== 199", "== 200");
    commit_harmless_edits(&repo, 1);
    let report = repo.json("culprit HEAD~2..HEAD");
    assert_eq!(culprits(&report), [format!("{fault} breaks test_checkout")]);
}

#[test]
fn a_clean_label_stands_against_a_culprit_even_after_the_commit_is_reworded() {
    let repo = Repo::python();
    repo.commit_edit(PRICES, "return 3", "return 4");
    repo.ok("label HEAD clean");
    repo.git("commit --amend --message=Reworded");
    let report = repo.json("culprit HEAD~..HEAD");
    assert_eq!(report["culprits"][0]["labelled"], false);
    assert_has(report["notes"][0].text(), "keeps its label `clean`");
    assert_eq!(repo.score("HEAD")["label"], "clean");
}
