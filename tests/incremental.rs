//! However the index got there, it says what a fresh one would.

use std::process::Stdio;
use std::time::Duration;

use proptest::prelude::*;
use serde_json::json;

use crate::support::{FOREWARN, Repo, seeded_cases, unique_lines};

#[track_caller]
fn assert_equals_fresh(repo: &Repo) {
    let state = tempfile::tempdir().unwrap();
    let fresh = repo.with_variable("FOREWARN_STATE_DIR", state.path().display());
    assert_eq!(
        repo.json(&["risk", "-n", "999"]),
        fresh.json(&["risk", "-n", "999"])
    );
    assert_eq!(repo.exported_commits(), fresh.exported_commits());
}

proptest! {
    #![proptest_config(seeded_cases(6))]

    #[test]
    fn amends_rebases_merges_and_switches_leave_no_mark(steps in prop::collection::vec(0..8_u8, 14)) {
        let repo = Repo::with_history(60);
        repo.git(&["branch", "side", "HEAD~7"]);
        let mut branches = ["main", "side"];
        for (n, step) in steps.into_iter().enumerate() {
            match step {
                0 => drop(repo.commit_risky(&format!("r{n}"))),
                1 | 2 => drop(repo.commit("Fix it", &[(&format!("src/part{}.py", n % 6), &unique_lines(&format!("f{n}"), 9))])),
                3 => drop(repo.git(&["commit", "--amend", "--allow-empty", "--message", &format!("Fix {n}")])),
                4 => drop(repo.git(&["merge", "--no-ff", "--no-edit", "-Xours", branches[1]])),
                5 => drop(repo.git(&["rebase", "-Xtheirs", branches[1]])),
                6 => drop(repo.git(&["reset", "--hard", "HEAD~2"])),
                _ => {
                    branches.reverse();
                    repo.git(&["switch", branches[0]]);
                }
            }
            repo.ok(&["index"]);
        }
        assert_equals_fresh(&repo);
    }
}

#[test]
fn indexing_commit_by_commit_equals_indexing_at_once() {
    let repo = Repo::with_history(90);
    for commit in repo.git(&["rev-list", "--reverse", "-50", "HEAD"]).lines() {
        repo.git(&["checkout", "--detach", commit]);
        repo.ok(&["index"]);
    }
    assert_equals_fresh(&repo);
    repo.git(&["checkout", "--detach", "HEAD~37"]);
    assert_equals_fresh(&repo);
}

#[test]
fn later_commits_never_change_an_earlier_score() {
    let repo = Repo::with_history(300);
    let with_hindsight = repo.json(&["risk", "HEAD~100", "-n", "200"]);
    repo.git(&["reset", "--hard", "HEAD~100"]);
    repo.ok(&["index", "--rebuild"]);
    assert_eq!(repo.json(&["risk", "-n", "200"]), with_hindsight);
}

#[test]
fn index_counts_what_is_new() {
    let repo = Repo::with_history(20);
    assert_eq!(repo.json(&["index"]), json!({"commits": 20, "new": 20}));
    repo.commit_docs("a");
    assert_eq!(repo.json(&["index"]), json!({"commits": 21, "new": 1}));
    assert_eq!(repo.json(&["index"]), json!({"commits": 21, "new": 0}));
    assert_eq!(
        repo.json(&["index", "--rebuild"]),
        json!({"commits": 21, "new": 21})
    );
}

#[test]
fn a_damaged_cache_rebuilds_itself() {
    let repo = Repo::with_history(100);
    for damage in [
        |bytes: &mut Vec<u8>| bytes.fill(7),
        |bytes: &mut Vec<u8>| bytes.truncate(9000),
        |bytes: &mut Vec<u8>| {
            bytes
                .iter_mut()
                .skip(5000)
                .step_by(501)
                .for_each(|byte| *byte ^= 0x10);
        },
    ] {
        repo.ok(&["index", "--rebuild"]);
        let mut bytes = std::fs::read(repo.path.join(".git/forewarn/cache.sqlite")).unwrap();
        damage(&mut bytes);
        repo.write(".git/forewarn/cache.sqlite", bytes);
        assert_equals_fresh(&repo);
    }
}

#[test]
fn a_kill_at_any_moment_does_no_harm() {
    let repo = Repo::with_history(300);
    for delay in [5, 15, 30, 60, 120, 240] {
        let mut child = repo
            .command(FOREWARN, &["index"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_millis(delay));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_equals_fresh(&repo);
}
