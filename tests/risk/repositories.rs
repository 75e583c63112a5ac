//! Repositories of every shape, and folders and revisions that are wrong.

use crate::support::{JsonExt, Repo, Tool, assert_has};

const HISTORY_LENGTH: usize = 50;

/// Returns the scores of the last 30 commits.
fn probabilities(repo: &Repo) -> Vec<f64> {
    let report = repo.json("risk -n 30");
    let commits = report["commits"].items();
    assert_eq!(commits.len(), 30);
    commits
        .iter()
        .map(|commit| commit["probability"].number())
        .collect()
}

/// Fills an empty repository with the made-up history, and compares it with an ordinary one.
#[track_caller]
fn assert_history_scores_as_usual(empty: &Repo) {
    empty.add_history(HISTORY_LENGTH);
    let usual = Repo::with_history(HISTORY_LENGTH);
    assert_eq!(probabilities(empty), probabilities(&usual));
}

#[test]
fn a_subfolder_a_linked_worktree_and_a_bare_clone_give_the_same_scores() {
    let repo = Repo::with_history(HISTORY_LENGTH);
    let expected = probabilities(&repo);
    assert_eq!(probabilities(&repo.at("src")), expected);
    repo.git("worktree add --detach ../linked");
    assert_eq!(probabilities(&repo.at("../linked")), expected);
    assert_eq!(probabilities(&repo.cloned("bare", "--bare")), expected);
}

#[test]
fn a_sparse_checkout_gives_the_same_scores_and_its_absent_files_are_no_change() {
    let repo = Repo::with_history(HISTORY_LENGTH);
    let sparse = repo.cloned("sparse", "--sparse");
    sparse.git("sparse-checkout set --sparse-index docs");
    assert_eq!(probabilities(&sparse), probabilities(&repo));
    assert_has(&sparse.ok("risk --worktree"), "no uncommitted changes");
}

#[test]
fn settings_that_change_gits_output_change_no_score() {
    let repo = Repo::with_history(HISTORY_LENGTH);
    let settings = "-c format.pretty=oneline -c log.showSignature=true -c color.ui=always";
    let noisy = repo.cloned("noisy", settings);
    assert_eq!(probabilities(&noisy), probabilities(&repo));
}

#[test]
fn sha256_ids_change_no_score() {
    assert_history_scores_as_usual(&Repo::folder().init("--object-format=sha256"));
}

#[test]
#[ignore = "needs git 2.45"]
fn a_reftable_changes_no_score() {
    let folder = Repo::folder().with_tool(Tool::NewGit);
    assert_history_scores_as_usual(&folder.init("--ref-format=reftable"));
}

#[test]
#[ignore = "needs git 2.45"]
fn a_split_index_with_no_hash_is_read() {
    let repo = Repo::with_history(HISTORY_LENGTH).with_tool(Tool::NewGit);
    let clone = repo.cloned("clone", "-c index.skipHash=true -c core.splitIndex=true");
    clone.write("src/new.py", "a = 1\n");
    assert_has(&clone.ok("risk --worktree"), "Uncommitted changes");
}

#[test]
fn another_users_repository_is_refused_as_git_refuses_it() {
    Repo::with_history(3)
        .with_variable("GIT_TEST_ASSUME_DIFFERENT_OWNER", 1)
        .run("risk")
        .assert_fails(2, "dubious ownership");
}

#[test]
fn a_repository_can_be_named_from_outside() {
    let outside = Repo::with_history(HISTORY_LENGTH).at("..");
    let report = outside.json("-C 'work tree' index");
    assert_eq!(report["commits"], HISTORY_LENGTH);
}

#[test]
fn a_shallow_edge_is_not_blamed_and_deepening_is_noticed() {
    let repo = Repo::with_history(80);
    let shallow = repo.cloned("shallow", "--depth=30");
    let edge = &shallow.exported_commits()[0];
    assert_eq!(edge["defective"], "0");
    assert_has(&shallow.score(&edge["commit"])["reasons"], "shallow");
    shallow.git("fetch --unshallow");
    assert_eq!(probabilities(&shallow), probabilities(&repo));
}

#[test]
fn a_partial_clone_names_the_way_out_and_the_way_works() {
    let repo = Repo::with_history(40);
    repo.git("config uploadpack.allowFilter true");
    let partial = repo.cloned("partial", "--filter=blob:none");
    let refused = partial.run("risk");
    refused.assert_fails(3, "partial clone");

    let advised_command = refused.stderr.split('`').nth(1).unwrap();
    partial.shell(advised_command).succeeded();
    assert_eq!(probabilities(&partial), probabilities(&repo));
}

#[test]
fn a_partial_clone_that_lacks_only_large_files_is_scored() {
    let repo = Repo::with_history(40);
    repo.commit("Add data", &[("data.bin", &"\0".repeat(2 << 20))]);
    repo.git("rm data.bin");
    repo.commit("Replace the data", &[("data.txt", "small\n")]);
    repo.git("config uploadpack.allowFilter true");
    let partial = repo.cloned("partial", "--filter=blob:limit=1m");
    assert_eq!(probabilities(&partial), probabilities(&repo));
}

#[test]
fn a_place_with_no_commits_is_named_as_that() {
    let folder = Repo::folder();
    folder.run("risk").assert_fails(2, "not a git repository");
    let absent = folder.run("-C nowhere risk");
    absent.assert_fails(2, "cannot enter nowhere");
    for command in ["risk", "index"] {
        Repo::new().run(command).assert_fails(2, "no commits yet");
    }
}

#[test]
fn a_bad_revision_names_its_cause() {
    let repo = Repo::with_history(3);
    let absent_id = "a".repeat(40);
    for revision in ["nope", "HEAD~9", "HEAD^{tree}", "main..nope", &absent_id] {
        let refused = repo.run(["risk", revision]);
        refused.assert_fails(2, "unknown revision");
    }
    let refused = repo.run("label HEAD~2..HEAD clean");
    refused.assert_fails(2, "is a range");
}
