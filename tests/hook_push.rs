//! Every shape of push, with a real `git push`.

use std::fs::File;

use crate::support::{FOREWARN, Output, Repo, assert_has, assert_lacks, eventually};

/// A clone that has the hook, of a bare remote.
pub fn pushing_clone() -> Repo {
    let repo = Repo::with_history(60)
        .cloned("remote", &["--bare"])
        .cloned("clone", &[]);
    // A busy machine must not turn an answer provisional.
    repo.commit("Configure", &[(".forewarn.toml", "hook.wait = '2m'\n")]);
    repo.git(&["push"]);
    repo.ok(&["hook", "install"]);
    repo
}

pub fn push(repo: &Repo, arguments: &[&str]) -> Output {
    repo.exec("git", &[&["push"], arguments].concat())
}

#[track_caller]
fn said(repo: &Repo, arguments: &[&str]) -> String {
    let err = push(repo, arguments).succeeded().stderr;
    err.lines()
        .filter(|line| line.starts_with("forewarn"))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn risky_commits_are_named_with_reasons_and_low_ones_take_one_line() {
    let repo = pushing_clone();
    let risky = repo.commit_risky("engine");
    repo.commit_docs("engine");
    let lines = said(&repo, &[]);
    for part in [
        "2 commits, 1 risky",
        &risky[..8],
        "Rework engine",
        "adds 150 lines",
        "advice: generate tests",
    ] {
        assert_has(&lines, part);
    }
    repo.commit_docs("more");
    let line = said(&repo, &[]);
    assert_has(&line, "1 commit, low risk");
    assert_eq!(line.lines().count(), 1);
}

#[test]
fn a_new_branch_is_scored_and_pushes_of_nothing_new_are_silent() {
    let repo = pushing_clone();
    repo.git(&["switch", "--create", "topic"]);
    repo.commit_risky("topic");
    repo.git(&["switch", "main"]);
    assert_has(&said(&repo, &["origin", "topic"]), "1 commit, 1 risky");
    assert_eq!(said(&repo, &["origin", "topic"]), "");
    assert_eq!(said(&repo, &["origin", "--delete", "topic"]), "");
    repo.git(&["tag", "--annotate", "--message=One", "v1", "HEAD~1"]);
    repo.git(&["tag", "v2"]);
    repo.git(&["tag", "a-tree", "HEAD^{tree}"]);
    assert_eq!(said(&repo, &["--tags"]), "");
}

#[test]
fn several_refs_count_each_commit_once() {
    let repo = pushing_clone();
    repo.commit_docs("a");
    repo.git(&["tag", "--annotate", "--message=One", "v1"]);
    repo.commit_docs("b");
    repo.git(&["tag", "--annotate", "--message=Two", "v2"]);
    assert_has(
        &said(
            &repo,
            &["origin", "v1", "v2", "HEAD^{/Describe b}:refs/heads/spaced"],
        ),
        "2 commits",
    );
}

#[test]
fn a_remote_commit_that_we_lack_is_no_error() {
    let repo = pushing_clone();
    let other = repo.at("../remote").cloned("other", &[]);
    other.commit_docs("theirs");
    other.git(&["push"]);
    repo.commit_docs("ours");
    assert_has(&said(&repo, &["--force"]), "1 commit, low risk");
}

#[test]
fn a_linked_worktree_a_url_and_an_empty_remote_work() {
    let repo = pushing_clone();
    repo.git(&["worktree", "add", "-b", "linked", "../linked"]);
    let linked = repo.at("../linked");
    linked.commit_risky("linked");
    assert_has(&said(&linked, &["origin", "linked"]), "Rework linked");
    assert_eq!(repo.git(&["config", "core.bare"]), "false");
    repo.git(&["init", "--bare", "../empty"]);
    repo.commit_docs("a");
    assert_has(&said(&repo, &["../empty", "main"]), "1 commit,");
}

#[test]
fn only_a_configured_gate_stops_a_push_and_a_clean_label_opens_it() {
    let repo = pushing_clone();
    repo.write_user_file("config.toml", "[hook]\ngate = 'high'\n");
    repo.commit_risky("engine");
    push(&repo, &[]).assert_fails(1, "push stopped by hook.gate");
    repo.ok(&["label", "HEAD", "clean"]);
    assert_lacks(&said(&repo, &[]), "stopped");
}

#[test]
fn our_own_troubles_never_stop_a_push() {
    let repo = pushing_clone();
    repo.write_user_file("config.toml", "[hook]\ngate = 'high'\nnonsense = 1\n");
    repo.commit_risky("a");
    assert_has(&said(&repo, &[]), "not checked");
    assert_eq!(repo.run(&["hook", "pre-push", "origin", "url"]).status, 0);
    repo.write_script("../broken", "#!/bin/sh\nexit 1\n");
    for binary in ["../broken", "../gone"] {
        repo.git(&["config", "forewarn.binary", binary]);
        repo.commit_docs(&binary[3..]);
        assert_eq!(said(&repo, &[]), "");
    }
}

#[test]
fn a_held_lock_is_not_waited_for() {
    let repo = pushing_clone();
    let lock = File::open(repo.path.join(".git/forewarn/cache.lock")).unwrap();
    lock.lock().unwrap();
    repo.commit_risky("engine");
    assert_has(&said(&repo, &[]), "1 risky");
}

#[test]
fn a_slow_index_gives_a_provisional_answer_and_finishes_by_itself() {
    let repo = Repo::with_history(300);
    repo.write_user_file("config.toml", "hook.wait = '0s'\n");
    let (base, tip) = (repo.head(), repo.commit_risky("engine"));
    let script = format!(
        "echo refs/heads/main {tip} refs/heads/main {base} | '{FOREWARN}' hook pre-push origin url"
    );
    assert_has(
        &repo.exec("sh", &["-c", &script]).succeeded().stdout,
        "indexing goes on in the background",
    );
    let stored = || -> rusqlite::Result<u32> {
        let cache = rusqlite::Connection::open(repo.path.join(".git/forewarn/cache.sqlite"))?;
        cache.query_row("SELECT count(*) FROM stream", [], |row| row.get(0))
    };
    assert!(eventually(|| stored() == Ok(301)));
}
