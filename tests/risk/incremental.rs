//! However the index got to its state, it says what a fresh one would.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::support::{Repo, seeded_cases, unique_lines};

const CACHE: &str = ".git/forewarn/cache.sqlite";

#[track_caller]
fn assert_equals_fresh_index(repo: &Repo) {
    let empty_state = tempfile::tempdir().unwrap();
    let fresh = repo.with_variable("FOREWARN_STATE_DIR", empty_state.path().display());
    assert_eq!(repo.json("risk -n 999"), fresh.json("risk -n 999"));
    assert_eq!(repo.exported_commits(), fresh.exported_commits());
}

/// Something that a developer does to a repository with the branches `main` and `side`.
#[derive(Clone, Copy, Debug)]
enum Step {
    RiskyCommit,
    Fix,
    Amend,
    Merge,
    Rebase,
    Reset,
    Switch,
}

/// A fix is listed twice, so that it is drawn twice as often.
const STEPS: &[Step] = &[
    Step::RiskyCommit,
    Step::Fix,
    Step::Fix,
    Step::Amend,
    Step::Merge,
    Step::Rebase,
    Step::Reset,
    Step::Switch,
];

fn take_step(repo: &Repo, step: Step, number: usize) {
    let is_on_main = repo.git("branch --show-current") == "main";
    let other_branch = if is_on_main { "side" } else { "main" };
    match step {
        Step::RiskyCommit => repo.commit_risky(&format!("r{number}")),
        Step::Fix => {
            let path = format!("src/part{}.py", number % 6);
            repo.write(&path, unique_lines(&format!("f{number}"), 9));
            repo.commit("Fix it", &[])
        }
        Step::Amend => repo.git(format!("commit --amend --allow-empty -m 'Fix {number}'")),
        Step::Merge => repo.git(format!("merge --no-ff --no-edit -Xours {other_branch}")),
        Step::Rebase => repo.git(format!("rebase -Xtheirs {other_branch}")),
        Step::Reset => repo.git("reset --hard HEAD~2"),
        Step::Switch => repo.git(format!("switch {other_branch}")),
    };
}

proptest! {
    #![proptest_config(seeded_cases(6))]

    #[test]
    fn amends_rebases_merges_and_switches_leave_no_mark(
        steps in prop::collection::vec(select(STEPS), 14),
    ) {
        let repo = Repo::with_history(60);
        repo.git("branch side HEAD~7");
        for (number, step) in steps.into_iter().enumerate() {
            take_step(&repo, step, number);
            repo.ok("index");
        }
        assert_equals_fresh_index(&repo);
    }
}

#[test]
fn indexing_commit_by_commit_equals_indexing_at_once() {
    let repo = Repo::with_history(90);
    for commit in repo.git("rev-list --reverse -50 HEAD").lines() {
        repo.git(["checkout", "--detach", commit]);
        repo.ok("index");
    }
    assert_equals_fresh_index(&repo);
    repo.git("checkout --detach HEAD~37");
    assert_equals_fresh_index(&repo);
}

#[test]
fn later_commits_never_change_an_earlier_score() {
    let repo = Repo::with_history(300);
    let with_hindsight = repo.json("risk HEAD~100 -n 200");
    repo.git("reset --hard HEAD~100");
    repo.ok("index --rebuild");
    assert_eq!(repo.json("risk -n 200"), with_hindsight);
}

#[test]
fn index_counts_what_is_new() {
    let repo = Repo::with_history(20);
    assert_eq!(repo.json("index"), json!({"commits": 20, "new": 20}));
    repo.commit_docs("a");
    assert_eq!(repo.json("index"), json!({"commits": 21, "new": 1}));
    assert_eq!(repo.json("index"), json!({"commits": 21, "new": 0}));
    let rebuilt = repo.json("index --rebuild");
    assert_eq!(rebuilt, json!({"commits": 21, "new": 21}));
}

#[track_caller]
fn assert_cache_recovers_from(damage: impl Fn(&mut Vec<u8>)) {
    let repo = Repo::with_history(100);
    repo.ok("index --rebuild");
    let mut bytes = std::fs::read(repo.path.join(CACHE)).unwrap();
    damage(&mut bytes);
    repo.write(CACHE, bytes);
    assert_equals_fresh_index(&repo);
}

#[test]
fn an_overwritten_cache_rebuilds_itself() {
    assert_cache_recovers_from(|bytes| bytes.fill(7));
}

#[test]
fn a_truncated_cache_rebuilds_itself() {
    assert_cache_recovers_from(|bytes| bytes.truncate(9000));
}

#[test]
fn a_cache_with_flipped_bits_rebuilds_itself() {
    assert_cache_recovers_from(|bytes| {
        for byte in bytes.iter_mut().skip(5000).step_by(501) {
            *byte ^= 0x10;
        }
    });
}

#[test]
fn a_kill_at_any_moment_does_no_harm() {
    let repo = Repo::with_history(300);
    for milliseconds in [5, 15, 30, 60, 120, 240] {
        let mut indexing = repo.start("index");
        std::thread::sleep(Duration::from_millis(milliseconds));
        indexing.kill().unwrap();
        indexing.wait().unwrap();
    }
    assert_equals_fresh_index(&repo);
}
