//! The levels, reasons and advice that `risk` gives.

use crate::support::{FOREWARN, JsonExt, Repo, assert_has, assert_lacks, unique_lines};

#[test]
fn a_risky_commit_is_high_with_reasons_and_docs_are_low() {
    let repo = Repo::with_history(400);
    let risky_id = repo.commit_risky("engine");
    let docs_id = repo.commit_docs("engine");
    let report = repo.json("risk HEAD~2..HEAD");

    let docs = &report["commits"][0];
    assert_eq!(docs["commit"], docs_id);
    assert_eq!(docs["level"], "low");
    assert_eq!(docs["advice"], "skip");

    let risky = &report["commits"][1];
    assert_eq!(risky["commit"], risky_id);
    assert_eq!(risky["level"], "high");
    assert_eq!(risky["advice"], "generate-tests");
    assert_has(&risky["reasons"][0], "adds 150 lines to part");
    assert_has(&risky["reasons"][0], "times within a year");
    assert_has(&risky["reasons"], "the author's first commit here");
    assert_eq!(risky["thin_history"], false);
}

#[test]
fn levels_and_advice_keep_to_their_shares() {
    let report = Repo::with_history(600).json("risk -n 400");
    let count = |field: &str, value: &str| {
        let commits = report["commits"].items().iter();
        commits.filter(|commit| commit[field] == value).count()
    };
    let high = count("level", "high");
    assert!((20..=60).contains(&high), "{high}");
    let low = count("level", "low");
    assert!(low >= 240, "{low}");
    let advised = count("advice", "generate-tests");
    assert!((40..=90).contains(&advised), "{advised}");
}

#[test]
fn a_young_repository_uses_the_prior_and_says_so() {
    let repo = Repo::new();
    repo.write("a.py", unique_lines("a", 200));
    repo.write("b.py", unique_lines("b", 200));
    repo.commit("Start", &[]);

    repo.commit("Nudge", &[("a.py", &unique_lines("a", 201))]);
    assert_eq!(repo.score("HEAD")["level"], "low");

    repo.write("a.py", unique_lines("c", 400));
    repo.write("b.py", unique_lines("d", 400));
    repo.commit("Redo", &[]);
    assert_ne!(repo.score("HEAD")["level"], "low");
    assert_has(&repo.ok("risk"), "thin history");
}

#[test]
fn uncommitted_work_scores_as_it_would_once_committed_and_is_left_alone() {
    let repo = Repo::with_history(40);
    repo.write("src/staged.py", unique_lines("s", 40));
    repo.git("add .");
    repo.write("src/untracked.py", unique_lines("u", 90));
    let git_state = || [repo.git("status --porcelain"), repo.git("count-objects")];
    let state_before = git_state();

    let staged = repo.score("--staged");
    assert_has(&staged["reasons"][0], "adds staged.py, 40 lines");
    let worktree = repo.score("--worktree");
    assert_has(&worktree["reasons"][0], "adds untracked.py, 90 lines");
    assert_eq!(git_state(), state_before);

    let commit = repo.commit("Add", &[]);
    assert_eq!(repo.score(&commit)["reasons"], worktree["reasons"]);
    assert_has(&repo.ok("risk --staged"), "nothing is staged");
}

#[test]
fn leaving_out_a_file_that_always_changes_along_is_a_reason() {
    let repo = Repo::new();
    for length in 1..=7 {
        repo.write("model.py", unique_lines("m", length));
        repo.write("schema.sql", unique_lines("s", length));
        repo.commit("Grow", &[]);
    }
    assert_lacks(&repo.score("HEAD"), "leaves out");

    repo.commit("Grow", &[("model.py", &unique_lines("m", 9))]);
    assert_has(
        &repo.score("HEAD"),
        "leaves out schema.sql, which changed with model.py 7 of the last 7 times",
    );
}

#[test]
fn control_characters_are_shown_as_text() {
    let repo = Repo::with_history(3);
    repo.commit("Wipe \x1b[2J\rit", &[("src/a\x1b[31m.py", "x = 1\n")]);
    let text = repo.with_variable("CLICOLOR_FORCE", 1).ok("risk HEAD");
    assert_has(&text, r"Wipe \u{1b}[2J\rit");
    assert_has(&text, r"a\u{1b}[31m.py");
    assert_eq!(repo.score("HEAD")["subject"], "Wipe \x1b[2J\rit");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let piped = Repo::with_history(50).shell(&format!("'{FOREWARN}' export risk | true"));
    assert_eq!(piped.stderr, "");
}

#[test]
fn the_repositorys_config_lies_over_the_users() {
    let repo = Repo::with_history(200);
    let count_advised = || repo.ok("risk -n 100").matches("generate tests").count();
    repo.write_user_file("config.toml", "risk.test_share = 0");
    assert_eq!(count_advised(), 0);

    // An editor on Windows may save the file like this.
    repo.write(".forewarn.toml", "\u{feff}[risk]\r\ntest_share = 0.2\r\n");
    assert!(count_advised() > 5);
}

#[test]
fn a_bad_config_names_its_cause() {
    let repo = Repo::with_history(3);
    for (config, cause) in [
        ("[risk]\ntest_shar = 1", "test_shar"),
        ("risk.test_share = 20", "between 0 and 1"),
        ("history.fix_pattern = '('", "line 1"),
    ] {
        repo.write(".forewarn.toml", config);
        repo.run("risk").assert_fails(2, cause);
    }
}
