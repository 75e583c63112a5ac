//! Everything that the release stored for a user is still found.
//!
//! `0.1.0/make-stored-data` says how the data was made, and so what is in it.

use std::fs::{self, File};

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::lists::{release_path, release_text};
use crate::support::{FOREWARN, JsonExt, Repo, assert_has, assert_lacks, test_name};

/// The repository in which the release ran, with what it stored there.
fn repository_of_the_release() -> Repo {
    let repo = Repo::new();
    let history = File::open(release_path("history.fi")).unwrap();
    let mut import = repo.command("git", "fast-import --quiet");
    assert!(import.stdin(history).status().unwrap().success());
    repo.git("switch --force offers");
    let stored = release_path("stored");
    for entry in WalkDir::new(stored.join("forewarn")) {
        let file = entry.unwrap().into_path();
        if file.is_file() {
            let relative = file.strip_prefix(&stored).unwrap().display();
            repo.write(&format!(".git/{relative}"), fs::read(&file).unwrap());
        }
    }
    repo.at("../inputs").copy_project("snapshots/inputs");
    repo
}

/// That repository twice: with the release's caches, which must be either understood or rebuilt,
/// and without them, so that all answers come from the record.
fn with_and_without_caches() -> [Repo; 2] {
    let without_caches = repository_of_the_release();
    without_caches.shell("rm .git/forewarn/cache.*").succeeded();
    [repository_of_the_release(), without_caches]
}

/// Returns the entry of the test with that name in the JSON of `order tests`.
fn entry_of<'a>(order: &'a Value, name: &str) -> &'a Value {
    let mut tests = order["tests"].items().iter();
    tests
        .find(|test| test_name(test["id"].text()) == name)
        .unwrap()
}

#[test]
fn labels_are_found() {
    for repo in with_and_without_caches() {
        let risk = repo.json("risk");
        let commits = risk["commits"].items();
        let labels: Vec<_> = commits.iter().map(|commit| &commit["label"]).collect();
        // The oldest commit's label was withdrawn.
        assert_eq!(
            json!(labels),
            json!(["defective", "defective", "clean", null])
        );
        assert_eq!(commits[1]["test_result"], "defect");
    }
}

#[test]
fn a_label_follows_its_patch_through_a_rebase() {
    let repo = repository_of_the_release();
    let labelled = repo.git("rev-parse HEAD~2");
    repo.wait_days(1);
    repo.git("rebase --force-rebase main");
    assert_ne!(repo.git("rev-parse HEAD~2"), labelled);
    assert_eq!(repo.score("HEAD~2")["label"], "clean");
}

#[test]
fn outcomes_durations_and_what_each_test_covered_are_found() {
    for repo in with_and_without_caches() {
        let order = repo.json("order tests");
        let failing = entry_of(&order, "test_large_total");
        assert_has(&failing["reasons"], "failed in its last run");
        assert_has(&failing["reasons"], "covers changed discount");
        assert_eq!(failing["seconds"], 0.25);
        let passing = entry_of(&order, "test_light[5]");
        assert_has(&passing["reasons"], "passed its last 2 runs");
        assert_has(&passing["reasons"], "covers changed shipping");
        // The release did not record what tests depend on, so its runs can clear none of them.
        let unrelated = entry_of(&order, "test_heading");
        assert_has(&unrelated["reasons"], "covers no changed method");
        assert_eq!(unrelated["affected"], true);
        assert_eq!(repo.json("eval tests")["runs"], 4);
    }
}

#[test]
fn failures_are_found_with_their_messages() {
    let repo = repository_of_the_release();
    repo.replace("src/shop/tax.py", "1.2", "1.25");
    let mut tui = repo.tui();
    tui.shows("Add tax").press("3").shows("2 failures");
    tui.shows("expected 190, but got 180");
}

#[test]
fn coverage_of_uncommitted_work_is_found_and_compared_with_other_code() {
    let repo = repository_of_the_release();
    // To tell which file differs from the one that was tested takes the kept git objects.
    let diff = repo.json("diff");
    assert_eq!(diff["stale"], true);
    assert_eq!(diff["unmeasured"], json!(["src/shop/tax.py"]));
    let prices = repo.diff_of("src/shop/prices.py", "");
    assert_eq!(prices["covered"], json!([6, 11]));
    assert_eq!(prices["uncovered"], json!([12]));
    assert_eq!(prices["branches"][0]["taken"], 1);

    repo.replace("src/shop/tax.py", "1.2", "1.25");
    let diff = repo.json("diff");
    assert_eq!(diff["stale"], false);
    assert_eq!(diff["patch_coverage"], 40.0);
}

#[test]
fn generated_tests_are_found_and_can_be_saved() {
    let repo = repository_of_the_release();
    let output = repo.generate("HEAD~ --cached --save");
    assert_eq!(output.generated(), "defect !test_large test_small");
    let report = output.json();
    assert_has(&report["tests"][0]["new"], "the price is 180");
    assert_has(&repo.read(report["saved"][0].text()), "def test_large");
}

#[test]
fn builds_are_found() {
    let repo = repository_of_the_release();
    let prediction = repo.json("ci predict");
    assert_has(&prediction["reasons"], "the last build of offers failed");
    assert_has(&prediction["reasons"], "2 of the last 3 builds failed");
    let imported_again = repo.import("builds.csv", release_text("builds.csv"));
    assert_eq!(imported_again["builds"], 4);
    assert_eq!(imported_again["new"], 0);
}

#[test]
fn manual_results_are_found() {
    for repo in with_and_without_caches() {
        let order = repo.json("order tests --plan ../inputs/plan.csv");
        assert_has(
            &entry_of(&order, "M3")["reasons"],
            "failed 2 of its last 2 runs",
        );
        assert_has(&entry_of(&order, "M1")["reasons"], "passed its last 1 run");
        let imported_again = repo.json("import ../inputs/manual-results.csv");
        assert_eq!(imported_again["reports"][0]["duplicate"], true);
    }
}

#[test]
fn the_installed_hook_still_gates_a_push_and_can_be_removed() {
    let repo = repository_of_the_release();
    repo.write_script(".git/hooks/pre-push", &release_text("stored/pre-push"));
    repo.git(["config", "forewarn.binary", FOREWARN]);
    repo.write_user_file("config.toml", "[hook]\ngate = 'medium'\nwait = '10m'");
    repo.git("init --bare ../remote");
    let push = "push ../remote offers";
    repo.exec("git", push).assert_fails(1, "Add the shop");

    repo.ok("hook uninstall");
    assert!(!repo.has(".git/hooks/pre-push"));
    assert_lacks(&repo.exec("git", push).succeeded().stderr, "forewarn");
}
