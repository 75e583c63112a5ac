//! Features and SZZ labels, read from `export risk`.

use crate::support::{Repo, unique_lines};

const BEFORE: &str = "def area(w, h):\n    # the product\n    return w * h\n";
const FAULTY: &str = "def area(w, h):\n    # the sum\n    return w + h\n";
const MENDED: &str = "def area(w, h):\n    # the sum\n    return h * w\n";

/// A repository whose second commit is faulty.
fn faulty() -> (Repo, String) {
    let repo = Repo::new();
    repo.commit(
        "Start",
        &[
            ("src/a.py", BEFORE),
            ("README.md", "a\n"),
            ("tests/test_a.py", "x = 1\n"),
        ],
    );
    let culprit = repo.commit(
        "Simplify",
        &[
            ("src/a.py", FAULTY),
            ("README.md", "b\n"),
            ("tests/test_a.py", "x = 2\n"),
        ],
    );
    (repo, culprit)
}

fn defective(repo: &Repo) -> Vec<String> {
    repo.exported_commits()
        .into_iter()
        .filter(|row| row["defective"] == "1")
        .map(|row| row["commit"].clone())
        .collect()
}

#[test]
fn features_match_a_history_worked_by_hand() {
    let repo = Repo::new();
    repo.commit(
        "Start",
        &[
            ("src/a.py", &unique_lines("a", 10)),
            ("lib/deep/b.py", &unique_lines("b", 30)),
        ],
    );
    let bob = repo.with_variable("GIT_AUTHOR_EMAIL", "bob@example.org");
    bob.commit("Grow", &[("src/a.py", &unique_lines("a", 12))]);
    repo.wait_days(3);
    let row = repo.exported(&repo.commit(
        "Fix both",
        &[
            ("src/a.py", &unique_lines("a", 16)),
            ("lib/deep/b.py", &unique_lines("b", 26)),
        ],
    ));
    let names = [
        "fix", "ns", "nd", "nf", "entropy", "la", "ld", "lt", "ndev", "age", "nuc", "exp", "rexp",
        "sexp",
    ];
    assert_eq!(
        names.map(|name| &row[name]),
        [
            "1", "2", "2", "2", "1", "4", "4", "21", "2", "4.5", "2", "1", "1", "1"
        ]
    );
}

#[test]
fn a_fix_indicts_the_writer_of_its_deleted_lines_from_when_it_lands() {
    let (repo, culprit) = faulty();
    repo.wait_days(6);
    let fix = repo.commit("Fix the area", &[("src/a.py", MENDED)]);
    let row = repo.exported(&culprit);
    assert_eq!([&row["found_after_days"], &row["fixed_by"]], ["7", &fix]);
    assert_eq!(defective(&repo), [culprit]);
}

#[test]
fn renames_and_the_mailmap_are_followed() {
    let (repo, culprit) = faulty();
    repo.git(&["mv", "src/a.py", "src/geometry.py"]);
    let moved = repo.commit(
        "Move",
        &[(".mailmap", "Ada <ada@example.org> <ADA@old.example.org>\n")],
    );
    let fix = repo
        .with_variable("GIT_AUTHOR_EMAIL", "ada@old.example.org")
        .commit("Fix it", &[("src/geometry.py", MENDED)]);
    let row = repo.exported(&fix);
    assert_eq!([&row["nuc"], &row["ndev"], &row["exp"]], ["3", "1", "3"]);
    assert_eq!(repo.exported(&moved)["ld"], "0");
    assert_eq!(defective(&repo), [culprit]);
}

#[test]
fn whitespace_comments_docs_tests_and_sweeps_indict_nobody() {
    let many: Vec<_> = (0..51).map(|n| format!("src/m{n}.py")).collect();
    let sweep = many
        .iter()
        .map(|path| (path.as_str(), "x = 1\n"))
        .chain([("src/a.py", MENDED)])
        .collect();
    let fixes: [Vec<(&str, &str)>; 5] = [
        vec![(
            "src/a.py",
            "def area(w,h):\n    # the sum\n    return w+h\n",
        )],
        vec![(
            "src/a.py",
            "def area(w, h):\n    # both\n    return w + h  # sides\n",
        )],
        vec![("README.md", "c\n")],
        vec![("tests/test_a.py", "x = 3\n")],
        sweep,
    ];
    for files in fixes {
        let (repo, _) = faulty();
        repo.commit("Fix the area", &files);
        assert_eq!(defective(&repo), [""; 0], "{:?}", files[0]);
    }
}

#[test]
fn blame_passes_through_whitespace_and_listed_reformats() {
    let (repo, culprit) = faulty();
    repo.commit("Respace", &[("src/a.py", &FAULTY.replace("w + h", "w+h"))]);
    let reformat = repo.commit(
        "Reformat",
        &[("src/a.py", &FAULTY.replace("w + h", "(w + h)"))],
    );
    repo.commit("Fix the area", &[("src/a.py", MENDED)]);
    assert_eq!(defective(&repo), [reformat.as_str()]);
    repo.write(
        ".git-blame-ignore-revs",
        format!("# black\r\n{reformat}\r\n"),
    );
    assert_eq!(defective(&repo), [culprit]);
}

#[test]
fn reverts_trailers_and_a_configured_pattern_find_fixes() {
    let (repo, culprit) = faulty();
    repo.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(defective(&repo), [culprit]);

    let (repo, culprit) = faulty();
    repo.commit(
        &format!("Guard it\n\nFixes: {} (\"Simplify\")", &culprit[..12]),
        &[("src/b.py", "guard()\n")],
    );
    assert_eq!(defective(&repo), [culprit]);

    let (repo, culprit) = faulty();
    repo.commit("GEO-7 area", &[("src/a.py", MENDED)]);
    assert_eq!(defective(&repo), [""; 0]);
    repo.write(".forewarn.toml", "[history]\nfix_pattern = 'GEO-\\d+'\n");
    assert_eq!(defective(&repo), [culprit]);
}

#[test]
fn lines_keep_their_writer_through_a_merge() {
    let repo = Repo::new();
    let middle = unique_lines("middle", 20);
    repo.commit("Start", &[("a.py", &middle)]);
    repo.git(&["switch", "--create", "side"]);
    let culprit = repo.commit("Add a tail", &[("a.py", &format!("{middle}tail = 1\n"))]);
    repo.git(&["switch", "main"]);
    repo.commit("Add a head", &[("a.py", &format!("head = 1\n{middle}"))]);
    repo.git(&["merge", "--no-edit", "side"]);
    repo.replace("a.py", "tail = 1", "tail = 2");
    repo.commit("Fix the tail", &[]);
    assert_eq!(defective(&repo), [culprit]);
    assert_eq!(repo.exported_commits().len(), 4);
}

#[test]
fn a_second_root_with_the_same_files_did_not_write_them() {
    let (repo, culprit) = faulty();
    repo.git(&["checkout", "--orphan", "again"]);
    repo.commit("Check it all in again", &[]);
    repo.git(&["switch", "main"]);
    repo.git(&["merge", "--no-edit", "--allow-unrelated-histories", "again"]);
    repo.commit("Fix the area", &[("src/a.py", MENDED)]);
    assert_eq!(defective(&repo), [culprit]);
}

#[test]
fn what_nobody_wrote_by_hand_is_no_risk() {
    let (repo, _) = faulty();
    repo.commit("Mark", &[(".gitattributes", "api/** linguist-generated\n")]);
    let bulk = unique_lines("bulk", 500);
    let generated = format!("# Code generated by a tool. DO NOT EDIT.\n{bulk}");
    let files = [
        ("poetry.lock", &*bulk),
        ("vendor/x.py", &bulk),
        ("api/y.py", &bulk),
        ("src/z.py", &generated),
        ("src/blob", "\0\0"),
    ];
    let commit = repo.commit("Update", &files);
    let (row, score) = (repo.exported(&commit), repo.score(&commit));
    assert_eq!([&row["nf"], &row["la"]], ["0", "0"]);
    assert_eq!([&score["level"], &score["advice"]], ["low", "skip"]);
}

#[test]
fn a_change_made_on_both_sides_of_a_merge_belongs_to_the_first_parent() {
    let (repo, culprit) = faulty();
    repo.git(&["switch", "--create", "side", "HEAD~1"]);
    repo.commit("The same again", &[("src/a.py", FAULTY)]);
    repo.git(&["switch", "main"]);
    repo.git(&["merge", "--no-edit", "side"]);
    repo.commit("Fix the area", &[("src/a.py", MENDED)]);
    assert_eq!(defective(&repo), [culprit]);
}
