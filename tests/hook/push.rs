//! What the hook says of every shape of push, with a real `git push`.

use std::fs::File;

use indoc::indoc;

use crate::support::{Repo, assert_has, assert_lacks, eventually};

/// Pushes, asserts that the push succeeds, and returns the lines that forewarn printed.
#[track_caller]
fn hook_output(repo: &Repo, push_arguments: &str) -> String {
    let pushed = repo.push(push_arguments).succeeded();
    let lines = pushed.stderr.lines();
    let ours: Vec<_> = lines.filter(|line| line.starts_with("forewarn")).collect();
    ours.join("\n")
}

#[test]
fn risky_commits_are_named_with_reasons_and_low_ones_take_one_line() {
    let repo = Repo::with_hook();
    let risky = repo.commit_risky("engine");
    repo.commit_docs("engine");
    let output = hook_output(&repo, "");
    assert_has(&output, "2 commits, 1 risky");
    assert_has(&output, &risky[..8]);
    assert_has(&output, "Rework engine");
    assert_has(&output, "adds 150 lines");
    assert_has(&output, "next: forewarn check");

    repo.commit_docs("more");
    let output = hook_output(&repo, "");
    assert_has(&output, "1 commit, low risk");
    assert_eq!(output.lines().count(), 1);
}

#[test]
fn a_new_branch_is_scored_and_pushing_it_again_or_deleting_it_is_silent() {
    let repo = Repo::with_hook();
    repo.git("switch --create topic");
    repo.commit_risky("topic");
    repo.git("switch main");
    assert_has(&hook_output(&repo, "origin topic"), "1 commit, 1 risky");
    assert_eq!(hook_output(&repo, "origin topic"), "");
    assert_eq!(hook_output(&repo, "origin --delete topic"), "");
}

#[test]
fn tags_of_what_is_already_pushed_are_silent() {
    let repo = Repo::with_hook();
    repo.git("tag --annotate --message=One v1 HEAD~1");
    repo.git("tag v2");
    repo.git("tag a-tree HEAD^{tree}");
    assert_eq!(hook_output(&repo, "--tags"), "");
}

#[test]
fn several_refs_count_each_commit_once() {
    let repo = Repo::with_hook();
    repo.commit_docs("a");
    repo.git("tag --annotate --message=One v1");
    repo.commit_docs("b");
    repo.git("tag --annotate --message=Two v2");
    // git passes the last ref to the hook with the space in it.
    let refs = "origin v1 v2 'HEAD^{/Describe b}:refs/heads/spaced'";
    assert_has(&hook_output(&repo, refs), "2 commits");
}

#[test]
fn a_remote_commit_that_we_lack_is_no_error() {
    let repo = Repo::with_hook();
    let other = repo.at("../remote").cloned("other", "");
    other.commit_docs("theirs");
    other.git("push");
    repo.commit_docs("ours");
    assert_has(&hook_output(&repo, "--force"), "1 commit, low risk");
}

#[test]
fn a_push_from_a_linked_worktree_is_scored() {
    let repo = Repo::with_hook();
    repo.git("worktree add -b linked ../linked");
    let linked = repo.at("../linked");
    linked.commit_risky("linked");
    assert_has(&hook_output(&linked, "origin linked"), "Rework linked");
    assert_eq!(repo.git("config core.bare"), "false");
}

#[test]
fn a_push_to_the_url_of_an_empty_repository_counts_only_what_no_remote_has() {
    let repo = Repo::with_hook();
    repo.git("init --bare ../empty");
    repo.commit_docs("a");
    assert_has(&hook_output(&repo, "../empty main"), "1 commit,");
}

#[test]
fn only_a_configured_gate_stops_a_push_and_a_clean_label_opens_it() {
    let repo = Repo::with_hook();
    repo.write_user_file("config.toml", "hook.gate = 'high'");
    repo.commit_risky("engine");
    repo.push("").assert_fails(1, "push stopped by hook.gate");
    repo.ok("label HEAD clean");
    assert_lacks(&hook_output(&repo, ""), "stopped");
}

#[test]
fn a_bad_config_stops_no_push() {
    let config = indoc! {"
        [hook]
        gate = 'high'
        nonsense = 1
    "};
    let repo = Repo::with_hook();
    repo.write_user_file("config.toml", config);
    repo.commit_risky("a");
    assert_has(&hook_output(&repo, ""), "not checked");
    assert_eq!(repo.run("hook pre-push origin url").status, 0);
}

#[test]
fn a_broken_or_absent_forewarn_stops_no_push() {
    let failing_script = indoc! {"
        #!/bin/sh
        exit 1
    "};
    let repo = Repo::with_hook();
    repo.write_script("../broken", failing_script);
    for name in ["broken", "absent"] {
        repo.git(format!("config forewarn.binary ../{name}"));
        repo.commit_docs(name);
        assert_eq!(hook_output(&repo, ""), "");
    }
}

#[test]
fn a_held_lock_is_not_waited_for() {
    let repo = Repo::with_hook();
    let lock = File::open(repo.path.join(".git/forewarn/cache.lock")).unwrap();
    lock.lock().unwrap();
    repo.commit_risky("engine");
    assert_has(&hook_output(&repo, ""), "1 risky");
}

/// Reads the cache directly, because any forewarn command would finish the index itself.
fn count_indexed_commits(repo: &Repo) -> rusqlite::Result<u32> {
    let cache = rusqlite::Connection::open(repo.path.join(".git/forewarn/cache.sqlite"))?;
    cache.query_row("SELECT count(*) FROM stream", [], |row| row.get(0))
}

#[test]
fn a_slow_index_gives_a_provisional_answer_and_finishes_by_itself() {
    let repo = Repo::with_history(300);
    repo.write_user_file("config.toml", "hook.wait = '0s'");
    repo.commit_risky("engine");
    let hook = format!("{} origin url", repo.pre_push_command());
    let answer = repo.shell(&hook).succeeded().stdout;
    assert_has(&answer, "indexing goes on in the background");
    assert!(eventually(|| count_indexed_commits(&repo) == Ok(301)));
}

#[test]
fn a_base_that_does_not_resolve_does_not_open_the_gate() {
    let repo = Repo::with_hook();
    repo.write_user_file("config.toml", "hook.gate = 'high'\ndiff.base = 'gone'");
    repo.git("switch --create topic");
    repo.commit_risky("engine");
    repo.git("switch main");
    repo.git("merge --no-ff --no-edit topic");
    let pushed = repo.push("");
    pushed.assert_fails(1, "push stopped by hook.gate");
    assert_has(&pushed.stderr, "diff.base is ignored");
}
