//! People's verdicts: shown, learned from, and never lost.

use std::process::Stdio;

use crate::support::{FOREWARN, Repo, assert_has, unique_lines};

#[test]
fn a_label_shows_outranks_fixes_and_can_be_withdrawn() {
    let repo = Repo::with_history(60);
    let indicted = repo
        .exported_commits()
        .into_iter()
        .find(|row| row["defective"] == "1")
        .unwrap()["commit"]
        .clone();
    repo.ok(&["label", &indicted, "clean"]);
    repo.ok(&["label", "HEAD", "defective"]);
    assert_eq!(repo.exported(&indicted)["defective"], "0");
    assert_eq!(repo.exported(&repo.head())["defective"], "1");
    assert_has(&repo.ok(&["risk", "HEAD"]), "labelled defective");
    repo.ok(&["label", &indicted, "none"]);
    assert_eq!(repo.exported(&indicted)["defective"], "1");
}

#[test]
fn a_label_survives_a_rebase_and_a_rebuild() {
    let repo = Repo::with_history(10);
    repo.git(&["switch", "--create", "side", "HEAD~3"]);
    let before = repo.commit("Add", &[("src/new.py", &unique_lines("n", 5))]);
    repo.ok(&["label", "HEAD", "defective"]);
    repo.git(&["rebase", "main"]);
    repo.ok(&["index", "--rebuild"]);
    assert_ne!(repo.head(), before);
    assert_eq!(repo.score("HEAD")["label"], "defective");
}

#[test]
fn labels_teach_only_what_comes_after_them() {
    let repo = Repo::with_history(60);
    repo.write("src/part0.py", repo.read("src/part0.py") + "one = 1\n");
    // Three commits in a row are what brings the stream's clock up to today.
    repo.git(&["stash"]);
    let today = format!("{} +0000", jiff::Timestamp::now().as_second() + 3600);
    let current = repo.with_variable("GIT_COMMITTER_DATE", today);
    let old = repo.head();
    ["a", "b", "c"]
        .iter()
        .for_each(|tag| drop(current.commit_docs(tag)));
    repo.git(&["stash", "pop"]);
    let new = current.commit("Nudge", &[]);
    let probabilities =
        || [&old, &new].map(|commit| repo.score(commit)["probability"].as_f64().unwrap());
    let before = probabilities();
    (5..25).for_each(|back| drop(repo.ok(&["label", &format!("HEAD~{back}"), "defective"])));
    let after = probabilities();
    assert_eq!(after[0], before[0]);
    assert!(after[1] > 2.0 * before[1], "{before:?} {after:?}");
}

#[test]
fn processes_that_label_at_once_lose_nothing() {
    let repo = Repo::with_history(30);
    let start = |arguments: &[&str]| {
        repo.command(FOREWARN, arguments)
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let mut children: Vec<_> = (0..12)
        .map(|back| start(&["label", &format!("HEAD~{back}"), "clean"]))
        .collect();
    children.extend([start(&["index", "--rebuild"]), start(&["risk"])]);
    assert!(
        children
            .iter_mut()
            .all(|child| child.wait().unwrap().success())
    );
    assert_eq!(repo.ok(&["risk"]).matches("labelled clean").count(), 12);
}

#[test]
fn a_record_of_the_first_format_opens_whole_and_a_newer_one_is_left_untouched() {
    let repo = Repo::new();
    repo.commit("Start", &[("a.py", "a = 1\nb = 2\n")]);
    repo.commit("Change", &[("a.py", "a = 1\nb = 3\n")]);
    repo.ok(&["index"]);
    let path = repo.path.join(".git/forewarn/record.sqlite");
    let database = rusqlite::Connection::open(&path).unwrap();
    // The commit id is of no commit here, so the label attaches through the stored patch id alone.
    let sql = format!(
        "CREATE TABLE labels (id INTEGER PRIMARY KEY, commit_id TEXT NOT NULL, patch_id INTEGER, verdict TEXT, recorded_at INTEGER NOT NULL);
         INSERT INTO labels VALUES (1, '{}', -8050252200765284648, 'defective', 1600000000); PRAGMA user_version = 1",
        "1".repeat(40)
    );
    database.execute_batch(&sql).unwrap();
    assert_eq!(repo.score("HEAD")["label"], "defective");

    database.execute_batch("PRAGMA user_version = 999").unwrap();
    let before = std::fs::read(&path).unwrap();
    repo.run(&["label", "HEAD", "clean"])
        .assert_fails(3, "newer forewarn");
    assert_eq!(std::fs::read(&path).unwrap(), before);
}
