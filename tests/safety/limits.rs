//! Input past the stated limits is refused by name, and takes nothing else down.

use std::fs::File;

use indoc::{formatdoc, indoc};
use serde_json::json;

use crate::support::{JsonExt, Repo, assert_has};

const MEGABYTE: usize = 1 << 20;

fn nested_java_classes(depth: usize) -> String {
    let openings: String = (0..depth)
        .map(|level| format!("class C{level} {{"))
        .collect();
    openings + &"}".repeat(depth)
}

fn nested_python_classes(depth: usize) -> String {
    (0..depth)
        .map(|level| format!("{}class TestC{level}:\n", " ".repeat(level)))
        .collect()
}

#[test]
fn source_that_is_too_deep_or_too_large_is_compared_by_lines_alone() {
    let calls = ".g()".repeat(20_000);
    let long_chain = formatdoc! {"
        def f(a):
            return a{calls}
    "};
    let repo = Repo::python();
    repo.write("Deep.java", nested_java_classes(20_000));
    repo.write("DeepTest.java", nested_java_classes(20_000));
    repo.write("test_deep.py", nested_python_classes(1500));
    repo.write("chain.py", long_chain);
    repo.write("large.py", "x = 1\n".repeat(400_000));
    repo.commit("Add generated code", &[]);

    // The diff is slow to make, so it is made once for all three files.
    let diff = repo.json("diff HEAD^!");
    assert_has(&diff.file("Deep.java")["note"], "nests too deep");
    assert_has(&diff.file("large.py")["note"], "too large");
    assert_eq!(diff.file("chain.py")["methods"][0]["name"], "f");

    assert_has(&repo.ok("order tests HEAD^!"), "test_small");
    let plan = repo.json("order classes");
    assert_eq!(plan["unparsed"], json!(["Deep.java", "large.py"]));
}

#[track_caller]
fn assert_import_is_refused(repo: &Repo, path: &str, cause: &str) {
    repo.run(["import", path]).assert_fails(2, cause);
}

/// Makes a file of zeros that takes no room on the disk.
fn write_sparse_file(repo: &Repo, path: &str, megabytes: u64) {
    let file = File::create(repo.path.join(path)).unwrap();
    file.set_len(megabytes * MEGABYTE as u64).unwrap();
}

#[test]
fn a_report_that_is_too_large_is_refused() {
    let repo = Repo::python();
    write_sparse_file(&repo, "../huge.csv", 600);
    assert_import_is_refused(&repo, "../huge.csv", "over the limit of 512 MB");
    write_sparse_file(&repo, "../huge.xml", 5 * 1024);
    assert_import_is_refused(&repo, "../huge.xml", "over the limit of 4 GB");
}

#[test]
fn a_report_that_nests_too_deep_is_refused() {
    let repo = Repo::python();
    repo.write("../deep.xml", "<testsuite>".repeat(100_000));
    assert_import_is_refused(&repo, "../deep.xml", "deeper than the limit of 256");
    repo.write("../deep.json", "[".repeat(100_000));
    assert_import_is_refused(&repo, "../deep.json", "recursion limit");
}

#[test]
fn a_line_that_is_too_long_or_endless_is_refused() {
    let repo = Repo::python();
    repo.write("../wide.info", format!("SF:{}\n", "a".repeat(2 * MEGABYTE)));
    for path in ["../wide.info", "/dev/zero"] {
        assert_import_is_refused(&repo, path, "line 1 is over the limit of 1 MB");
    }
}

#[test]
fn a_sheet_with_a_cell_in_its_farthest_corner_is_read_as_far_as_its_header() {
    let write_workbook = indoc! {"
        import openpyxl
        book = openpyxl.Workbook()
        book.active['A1'] = book.active['XFD1048576'] = 'id'
        book.save('../far.xlsx')
    "};
    let repo = Repo::python();
    repo.exec("python3", ["-c", write_workbook]).succeeded();
    assert_import_is_refused(&repo, "../far.xlsx", "far.xlsx has no column named status");
}
