//! The features of commits, and which commits a fix blames (SZZ), as `export risk` gives them.

use indoc::{formatdoc, indoc};

use crate::support::{Repo, unique_lines};

const AREA: &str = "src/a.py";
const ORIGINAL: &str = indoc! {"
    def area(w, h):
        # the product
        return w * h
"};
const FAULTY: &str = indoc! {"
    def area(w, h):
        # the sum
        return w + h
"};
const MENDED: &str = indoc! {"
    def area(w, h):
        # the sum
        return h * w
"};

/// Makes a repository whose second and last commit breaks the code, and edits a test and the docs.
fn faulty_repo() -> Repo {
    let repo = Repo::new();
    repo.write("README.md", "a\n");
    repo.write("tests/test_a.py", "x = 1\n");
    repo.commit("Start", &[(AREA, ORIGINAL)]);
    repo.write("README.md", "b\n");
    repo.write("tests/test_a.py", "x = 2\n");
    repo.commit("Simplify", &[(AREA, FAULTY)]);
    repo
}

fn defective_commits(repo: &Repo) -> Vec<String> {
    repo.exported_commits()
        .into_iter()
        .filter(|row| row["defective"] == "1")
        .map(|row| row["commit"].clone())
        .collect()
}

#[track_caller]
fn assert_nobody_is_blamed(repo: &Repo) {
    assert_eq!(defective_commits(repo), Vec::<String>::new());
}

#[test]
fn features_match_a_history_worked_by_hand() {
    let repo = Repo::new();
    repo.write("src/a.py", unique_lines("a", 10));
    repo.write("lib/deep/b.py", unique_lines("b", 30));
    repo.commit("Start", &[]);
    let bob = repo.with_variable("GIT_AUTHOR_EMAIL", "bob@example.org");
    bob.commit("Grow", &[("src/a.py", &unique_lines("a", 12))]);
    repo.wait_days(3);
    repo.write("src/a.py", unique_lines("a", 16));
    repo.write("lib/deep/b.py", unique_lines("b", 26));
    let row = repo.exported(&repo.commit("Fix both", &[]));

    for (feature, expected) in [
        ("fix", "1"),
        ("ns", "2"),
        ("nd", "2"),
        ("nf", "2"),
        ("entropy", "1"),
        ("la", "4"),
        ("ld", "4"),
        ("lt", "21"),
        ("ndev", "2"),
        ("age", "4.5"),
        ("nuc", "2"),
        ("exp", "1"),
        ("rexp", "1"),
        ("sexp", "1"),
    ] {
        assert_eq!(row[feature], expected, "{feature}");
    }
}

#[test]
fn a_fix_blames_the_writer_of_its_deleted_lines_from_when_it_lands() {
    let repo = faulty_repo();
    let culprit = repo.head();
    repo.wait_days(6);
    let fix = repo.commit("Fix the area", &[(AREA, MENDED)]);
    let row = repo.exported(&culprit);
    assert_eq!(row["found_after_days"], "7");
    assert_eq!(row["fixed_by"], fix);
    assert_eq!(defective_commits(&repo), [culprit]);
}

#[test]
fn renames_and_the_mailmap_are_followed() {
    let repo = faulty_repo();
    let culprit = repo.head();
    repo.git("mv src/a.py src/geometry.py");
    repo.write(".mailmap", "Ada <ada@example.org> <ADA@old.example.org>\n");
    let rename = repo.commit("Move", &[]);
    let fix = repo
        .with_variable("GIT_AUTHOR_EMAIL", "ada@old.example.org")
        .commit("Fix it", &[("src/geometry.py", MENDED)]);

    let row = repo.exported(&fix);
    assert_eq!(row["nuc"], "3");
    assert_eq!(row["ndev"], "1");
    assert_eq!(row["exp"], "3");
    assert_eq!(repo.exported(&rename)["ld"], "0");
    assert_eq!(defective_commits(&repo), [culprit]);
}

#[test]
fn a_fix_of_whitespace_blames_nobody() {
    let repo = faulty_repo();
    repo.replace(AREA, "w, h", "w,h");
    repo.replace(AREA, "w + h", "w+h");
    repo.commit("Fix the area", &[]);
    assert_nobody_is_blamed(&repo);
}

#[test]
fn a_fix_of_comments_blames_nobody() {
    let repo = faulty_repo();
    repo.replace(AREA, "the sum", "both");
    repo.replace(AREA, "w + h", "w + h  # sides");
    repo.commit("Fix the area", &[]);
    assert_nobody_is_blamed(&repo);
}

#[test]
fn a_fix_of_docs_blames_nobody() {
    let repo = faulty_repo();
    repo.commit("Fix the area", &[("README.md", "c\n")]);
    assert_nobody_is_blamed(&repo);
}

#[test]
fn a_fix_of_tests_blames_nobody() {
    let repo = faulty_repo();
    repo.commit("Fix the area", &[("tests/test_a.py", "x = 3\n")]);
    assert_nobody_is_blamed(&repo);
}

#[test]
fn a_fix_of_more_than_fifty_files_blames_nobody() {
    let repo = faulty_repo();
    for number in 0..51 {
        repo.write(&format!("src/m{number}.py"), "x = 1\n");
    }
    repo.commit("Fix the area", &[(AREA, MENDED)]);
    assert_nobody_is_blamed(&repo);
}

#[test]
fn blame_passes_through_whitespace_and_listed_reformats() {
    let repo = faulty_repo();
    let culprit = repo.head();
    repo.commit("Respace", &[(AREA, &FAULTY.replace("w + h", "w+h"))]);
    let reformat = repo.commit("Reformat", &[(AREA, &FAULTY.replace("w + h", "(w) + h"))]);
    repo.commit("Fix the area", &[(AREA, MENDED)]);
    assert_eq!(defective_commits(&repo), [reformat.as_str()]);

    let ignored = format!("# black\r\n{reformat}\r\n");
    repo.write(".git-blame-ignore-revs", ignored);
    assert_eq!(defective_commits(&repo), [culprit]);
}

#[test]
fn a_revert_is_a_fix() {
    let repo = faulty_repo();
    let culprit = repo.head();
    repo.git("revert --no-edit HEAD");
    assert_eq!(defective_commits(&repo), [culprit]);
}

#[test]
fn a_fixes_trailer_blames_the_commit_that_it_names() {
    let repo = faulty_repo();
    let culprit = repo.head();
    let short_id = &culprit[..12];
    let message = formatdoc! {r#"
        Guard it

        Fixes: {short_id} ("Simplify")
    "#};
    repo.commit(&message, &[("src/b.py", "guard()\n")]);
    assert_eq!(defective_commits(&repo), [culprit]);
}

#[test]
fn a_configured_pattern_finds_fixes() {
    let repo = faulty_repo();
    let culprit = repo.head();
    repo.commit("GEO-7 area", &[(AREA, MENDED)]);
    assert_nobody_is_blamed(&repo);
    repo.write(".forewarn.toml", r"history.fix_pattern = 'GEO-\d+'");
    assert_eq!(defective_commits(&repo), [culprit]);
}

#[test]
fn lines_keep_their_writer_through_a_merge() {
    let repo = Repo::new();
    let middle = unique_lines("middle", 20);
    repo.commit("Start", &[("a.py", &middle)]);
    repo.git("switch --create side");
    let culprit = repo.commit("Add a tail", &[("a.py", &format!("{middle}tail = 1\n"))]);
    repo.git("switch main");
    repo.commit("Add a head", &[("a.py", &format!("head = 1\n{middle}"))]);
    repo.git("merge --no-edit side");
    repo.replace("a.py", "tail = 1", "tail = 2");
    repo.commit("Fix the tail", &[]);

    assert_eq!(defective_commits(&repo), [culprit]);
    // The merge has no row.
    assert_eq!(repo.exported_commits().len(), 4);
}

#[test]
fn a_second_root_with_the_same_files_did_not_write_them() {
    let repo = faulty_repo();
    let culprit = repo.head();
    repo.git("checkout --orphan again");
    repo.commit("Check it all in again", &[]);
    repo.git("switch main");
    repo.git("merge --no-edit --allow-unrelated-histories again");
    repo.commit("Fix the area", &[(AREA, MENDED)]);
    assert_eq!(defective_commits(&repo), [culprit]);
}

#[test]
fn a_change_made_on_both_sides_of_a_merge_belongs_to_the_first_parent() {
    let repo = faulty_repo();
    let culprit = repo.head();
    repo.git("switch --create side HEAD~1");
    repo.commit("The same again", &[(AREA, FAULTY)]);
    repo.git("switch main");
    repo.git("merge --no-edit side");
    repo.commit("Fix the area", &[(AREA, MENDED)]);
    assert_eq!(defective_commits(&repo), [culprit]);
}

#[test]
fn what_nobody_wrote_by_hand_is_no_risk() {
    let repo = faulty_repo();
    repo.commit("Mark", &[(".gitattributes", "api/** linguist-generated\n")]);
    let bulk = unique_lines("bulk", 500);
    let with_banner = format!("# Code generated by a tool. DO NOT EDIT.\n{bulk}");
    repo.write("poetry.lock", &bulk);
    repo.write("vendor/x.py", &bulk);
    repo.write("api/y.py", &bulk);
    repo.write("src/z.py", with_banner);
    repo.write("src/blob", "\0\0");
    let commit = repo.commit("Update", &[]);

    let row = repo.exported(&commit);
    assert_eq!(row["nf"], "0");
    assert_eq!(row["la"], "0");
    let score = repo.score(&commit);
    assert_eq!(score["level"], "low");
    assert_eq!(score["advice"], "skip");
}
