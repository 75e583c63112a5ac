//! What `risk` says.

use crate::support::{Repo, assert_has, assert_lacks, unique_lines};

#[test]
fn a_risky_commit_is_high_with_reasons_and_docs_are_low() {
    let repo = Repo::with_history(400);
    let (risky, docs) = (repo.commit_risky("engine"), repo.commit_docs("engine"));
    let commits = &repo.json(&["risk", "HEAD~2..HEAD"])["commits"];
    assert_eq!(
        [
            &commits[0]["commit"],
            &commits[0]["level"],
            &commits[0]["advice"]
        ],
        [&docs, "low", "skip"]
    );
    assert_eq!(
        [
            &commits[1]["commit"],
            &commits[1]["level"],
            &commits[1]["advice"]
        ],
        [&risky, "high", "generate-tests"]
    );
    assert_has(&commits[1]["reasons"][0], "adds 150 lines to part");
    assert_has(&commits[1]["reasons"][0], "times within a year");
    assert_has(&commits[1]["reasons"], "the author's first commit here");
    assert_eq!(commits[1]["thin_history"], false);
}

#[test]
fn levels_and_advice_keep_to_their_shares() {
    let report = Repo::with_history(600).json(&["risk", "-n", "400"]);
    let count = |field: &str, word: &str| {
        report["commits"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|c| c[field] == word)
            .count()
    };
    assert!(
        (20..=60).contains(&count("level", "high")),
        "{}",
        count("level", "high")
    );
    assert!(count("level", "low") >= 240);
    assert!(
        (40..=90).contains(&count("advice", "generate-tests")),
        "{}",
        count("advice", "generate-tests")
    );
}

#[test]
fn a_young_repository_uses_the_prior_and_says_so() {
    let repo = Repo::new();
    repo.commit(
        "Start",
        &[
            ("a.py", &unique_lines("a", 200)),
            ("b.py", &unique_lines("b", 200)),
        ],
    );
    let small = repo.score(&repo.commit("Nudge", &[("a.py", &unique_lines("a", 201))]));
    let large = repo.score(&repo.commit(
        "Redo",
        &[
            ("a.py", &unique_lines("c", 400)),
            ("b.py", &unique_lines("d", 400)),
        ],
    ));
    assert_eq!(small["level"], "low");
    assert_ne!(large["level"], "low");
    assert_has(&repo.ok(&["risk"]), "thin history");
}

#[test]
fn uncommitted_work_scores_as_it_would_once_committed_and_is_left_alone() {
    let repo = Repo::with_history(40);
    repo.write("src/staged.py", unique_lines("s", 40));
    repo.git(&["add", "."]);
    repo.write("src/untracked.py", unique_lines("u", 90));
    let state = || {
        (
            repo.git(&["status", "--porcelain"]),
            repo.git(&["count-objects"]),
        )
    };
    let before = state();
    assert_has(
        &repo.score("--staged")["reasons"][0],
        "adds staged.py, 40 lines",
    );
    assert_has(
        &repo.score("--worktree")["reasons"][0],
        "adds untracked.py, 90 lines",
    );
    assert_eq!(state(), before);
    let reasons = repo.score("--worktree")["reasons"].take();
    assert_eq!(repo.score(&repo.commit("Add", &[]))["reasons"], reasons);
    assert_has(&repo.ok(&["risk", "--staged"]), "nothing is staged");
}

#[test]
fn a_file_that_always_changes_along_is_missed() {
    let repo = Repo::new();
    for n in 1..8 {
        repo.commit(
            "Grow",
            &[
                ("model.py", &unique_lines("m", n)),
                ("schema.sql", &unique_lines("s", n)),
            ],
        );
    }
    assert_lacks(&repo.score("HEAD"), "leaves out");
    let alone = repo.commit("Grow", &[("model.py", &unique_lines("m", 9))]);
    assert_has(
        &repo.score(&alone),
        "leaves out schema.sql, which changed with model.py 7 of the last 7 times",
    );
}

#[test]
fn control_characters_are_shown_as_text() {
    let repo = Repo::with_history(3);
    repo.commit("Wipe \x1b[2J\rit", &[("src/a\x1b[31m.py", "x = 1\n")]);
    let text = repo
        .with_variable("CLICOLOR_FORCE", 1)
        .ok(&["risk", "HEAD"]);
    assert_has(&text, r"Wipe \u{1b}[2J\rit");
    assert_has(&text, r"a\u{1b}[31m.py");
    assert_eq!(repo.score("HEAD")["subject"], "Wipe \x1b[2J\rit");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let script = format!("'{}' export risk | true", crate::support::FOREWARN);
    assert_eq!(
        Repo::with_history(50).exec("sh", &["-c", &script]).stderr,
        ""
    );
}
