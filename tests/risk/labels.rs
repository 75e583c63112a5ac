//! The labels that people give to commits are shown, learned from, and never lost.

use indoc::indoc;

use crate::support::{JsonExt, Repo, assert_has, unique_lines};

const RECORD: &str = ".git/forewarn/record.sqlite";

#[test]
fn a_label_shows_outranks_fixes_and_can_be_withdrawn() {
    let repo = Repo::with_history(60);
    let rows = repo.exported_commits();
    let blamed = &rows.iter().find(|row| row["defective"] == "1").unwrap()["commit"];

    repo.ok(["label", blamed, "clean"]);
    repo.ok("label HEAD defective");
    assert_eq!(repo.exported(blamed)["defective"], "0");
    assert_eq!(repo.exported(&repo.head())["defective"], "1");
    assert_has(&repo.ok("risk HEAD"), "labelled defective");

    repo.ok(["label", blamed, "none"]);
    assert_eq!(repo.exported(blamed)["defective"], "1");
}

#[test]
fn a_label_survives_a_rebase_and_a_rebuild() {
    let repo = Repo::with_history(10);
    repo.git("switch --create side HEAD~3");
    let before_rebase = repo.commit("Add", &[("src/new.py", &unique_lines("n", 5))]);
    repo.ok("label HEAD defective");
    repo.git("rebase main");
    repo.ok("index --rebuild");
    assert_ne!(repo.head(), before_rebase);
    assert_eq!(repo.score("HEAD")["label"], "defective");
}

#[test]
fn labels_teach_only_what_comes_after_them() {
    let repo = Repo::with_history(60);
    let earlier = repo.head();
    let in_an_hour = jiff::Timestamp::now().as_second() + 3600;
    let future = repo.with_variable("GIT_COMMITTER_DATE", format!("{in_an_hour} +0000"));
    // It takes three commits in a row to bring the stream's clock that far forward.
    for tag in ["a", "b", "c"] {
        future.commit_docs(tag);
    }
    future.append("src/part0.py", "one = 1\n");
    let later = future.commit("Nudge", &[]);
    let probability = |commit| repo.score(commit)["probability"].number();
    let earlier_untaught = probability(&earlier);
    let later_untaught = probability(&later);

    for distance in 5..25 {
        repo.ok(format!("label HEAD~{distance} defective"));
    }
    assert_eq!(probability(&earlier), earlier_untaught);
    let later_taught = probability(&later);
    assert!(
        later_taught > 2.0 * later_untaught,
        "from {later_untaught} to {later_taught}"
    );
}

#[test]
fn processes_that_label_at_once_lose_nothing() {
    let repo = Repo::with_history(30);
    let mut children: Vec<_> = (0..12)
        .map(|distance| repo.start(format!("label HEAD~{distance} clean")))
        .collect();
    children.push(repo.start("index --rebuild"));
    children.push(repo.start("risk"));
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(repo.ok("risk").matches("labelled clean").count(), 12);
}

#[test]
fn a_record_of_the_first_format_opens_whole_and_a_newer_one_is_left_untouched() {
    // No commit here has this id, so the label attaches through its patch id alone.
    let first_format = indoc! {"
        CREATE TABLE labels (
            id INTEGER PRIMARY KEY,
            commit_id TEXT NOT NULL,
            patch_id INTEGER,
            verdict TEXT,
            recorded_at INTEGER NOT NULL
        );
        INSERT INTO labels VALUES (
            1,
            '1111111111111111111111111111111111111111',
            -8050252200765284648,
            'defective',
            1600000000
        );
        PRAGMA user_version = 1;
    "};
    let repo = Repo::new();
    repo.commit("Start", &[("a.py", "a = 1\nb = 2\n")]);
    repo.commit("Change", &[("a.py", "a = 1\nb = 3\n")]);
    repo.ok("index");
    let path = repo.path.join(RECORD);
    let record = rusqlite::Connection::open(&path).unwrap();
    record.execute_batch(first_format).unwrap();
    assert_eq!(repo.score("HEAD")["label"], "defective");

    record.execute_batch("PRAGMA user_version = 999").unwrap();
    let bytes_before = std::fs::read(&path).unwrap();
    let refused = repo.run("label HEAD clean");
    refused.assert_fails(3, "newer forewarn");
    assert_eq!(std::fs::read(&path).unwrap(), bytes_before);
}
