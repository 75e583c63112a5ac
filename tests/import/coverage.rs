//! Reading coverage reports, and finding the files that their paths mean.

use std::collections::BTreeMap;

use indoc::{formatdoc, indoc};
use proptest::prelude::*;
use serde_json::json;

use crate::support::projects::PRICES;
use crate::support::{JsonExt, Repo, assert_has, seeded_cases, unique_lines};

/// Returns a Cobertura report in which the first line of each file ran.
fn cobertura(source_folders: &[&str], files: &[&str]) -> String {
    let mut report = String::from("<coverage><sources>");
    for folder in source_folders {
        report += &format!("<source>{folder}</source>");
    }
    report += "</sources>";
    for file in files {
        report += &formatdoc! {"
            <class filename='{file}'>
              <lines><line number='1' hits='2'/></lines>
            </class>
        "};
    }
    report + "</coverage>"
}

/// Returns a JaCoCo report in which the first line of the file ran.
fn jacoco(module: &str, package: &str, file: &str) -> String {
    formatdoc! {"
        <report>
          <group name='{module}'>
            <package name='{package}'>
              <sourcefile name='{file}'><line nr='1' ci='1'/></sourcefile>
            </package>
          </group>
        </report>
    "}
}

/// Makes a repository whose new files have names that are easily confused.
fn with_similar_files() -> Repo {
    let repo = Repo::new();
    repo.commit("Start", &[("README.md", "")]);
    for path in [
        "one/src/main/java/org/x/A.java",
        "two/src/main/java/org/x/A.java",
        "one/Flat.kt",
        "a/pkg/util.py",
        "b/pkg/util.py",
        "util.py",
    ] {
        repo.write(path, "package org.x\n");
    }
    repo
}

/// Asserts which of the similar files the report is taken to cover.
#[track_caller]
fn assert_covers(report: &str, expected: &[&str]) {
    let repo = with_similar_files();
    repo.write("../report", report);
    let diff = repo.json("diff --coverage ../report");
    let covered: Vec<_> = diff["files"]
        .items()
        .iter()
        .filter(|file| file["covered"] == json!([1]))
        .map(|file| file["path"].text())
        .collect();
    assert_eq!(covered, expected, "{report}");
}

#[test]
fn a_jacoco_group_tells_modules_apart() {
    let second_module = "two/src/main/java/org/x/A.java";
    assert_covers(&jacoco("two", "org/x", "A.java"), &[second_module]);
    assert_covers(&jacoco("", "org/x", "A.java"), &[]);
}

#[test]
fn a_file_outside_its_packages_folder_is_found_by_its_declaration() {
    assert_covers(&jacoco("", "org/x", "Flat.kt"), &["one/Flat.kt"]);
    assert_covers(&jacoco("", "org/y", "Flat.kt"), &[]);
}

#[test]
fn a_source_folder_tells_files_apart_unless_several_fit() {
    let from_windows = cobertura(&[r"C:\ci\repo\B"], &[r"pkg\util.py"]);
    assert_covers(&from_windows, &["b/pkg/util.py"]);
    assert_covers(&cobertura(&["/ci/a", "/ci/b"], &["pkg/util.py"]), &[]);
}

#[test]
fn a_file_from_elsewhere_is_not_taken_for_one_of_the_same_name() {
    let with_deleted_file = cobertura(&[], &["/ci/a/pkg/util.py", "/ci/gone/util.py"]);
    assert_covers(&with_deleted_file, &["a/pkg/util.py"]);
    assert_covers(&cobertura(&[], &["/env/site-packages/other/util.py"]), &[]);
}

#[test]
fn lcov_from_windows_with_the_largest_count_is_read() {
    let lines = [
        r"SF:D:\work\.\a\pkg\util.py",
        "DA:1,18446744073709551615 ",
        "end_of_record",
    ];
    assert_covers(&lines.join("\r\n"), &["a/pkg/util.py"]);
}

#[test]
fn a_report_that_matches_no_file_gets_a_warning() {
    let repo = with_similar_files();
    repo.write("../report", cobertura(&[], &["elsewhere.py"]));
    let imported = repo.run("import ../report").succeeded();
    assert_has(&imported.stderr, "no path matches");
}

/// Writes how often each line of a file ran as LCOV and as Cobertura, and reads both back.
fn assert_lines_are_read_back(hits_by_line: &BTreeMap<u32, u64>) {
    let mut lcov = String::from("TN:\r\nSF:C:\\ci\\pkg\\a.py\r\n");
    let mut xml_lines = String::new();
    let mut covered = Vec::new();
    let mut uncovered = Vec::new();
    for (&line, &hits) in hits_by_line {
        lcov += &format!("DA:{line},{hits}\r\n");
        xml_lines += &format!("<line number='{line}' hits='{hits}'/>");
        if hits > 0 {
            covered.push(line);
        } else {
            uncovered.push(line);
        }
    }
    lcov += "end_of_record\r\n";
    let cobertura = formatdoc! {"
        <!DOCTYPE coverage SYSTEM 'report.dtd'>
        <coverage><class filename='pkg/a.py'><lines>{xml_lines}</lines></class></coverage>
    "};

    let repo = Repo::new();
    repo.commit("Start", &[]);
    repo.commit("Add", &[("pkg/a.py", &unique_lines("a", 40))]);
    for report in [lcov, cobertura] {
        repo.write("../report", report);
        let file = repo.diff_of("pkg/a.py", "HEAD^! --coverage ../report");
        assert_eq!(file["covered"], json!(covered));
        assert_eq!(file["uncovered"], json!(uncovered));
    }
}

proptest! {
    #![proptest_config(seeded_cases(12))]

    #[test]
    fn every_format_gives_the_lines_that_were_written(
        hits in prop::collection::btree_map(1..=40_u32, prop_oneof![Just(0), any::<u64>()], 1..30),
    ) {
        assert_lines_are_read_back(&hits);
    }
}

/// Runs pytest by itself, so that it leaves its coverage in four formats and `../junit.xml`.
fn run_pytest_cov(repo: &Repo, more_options: &str) {
    let options = format!(
        "--cov=src --cov-context=test --cov-report=xml --cov-report=lcov --cov-report=json \
         --junitxml=../junit.xml {more_options}"
    );
    let with_sources = repo.with_variable("PYTHONPATH", "src");
    with_sources.exec("pytest", options).succeeded();
}

#[test]
fn every_report_of_a_real_run_gives_the_lines_that_our_own_run_does() {
    let repo = Repo::python();
    repo.insert_before_light_shipping(indoc! {"
        if weight < 0:  # pragma: no cover
            raise ValueError
        if weight == 0:
            '''Free.'''
            return min(
                0,
            )
    "});
    repo.test("").succeeded();
    let ours = repo.diff_of(PRICES, "");

    for (options, branches) in [("--cov-branch", &ours["branches"]), ("", &json!([]))] {
        run_pytest_cov(&repo, options);
        for report in [
            ".coverage",
            "coverage.xml",
            "coverage.lcov",
            "coverage.json",
        ] {
            let theirs = repo.diff_of(PRICES, ["--coverage", report]);
            assert_eq!(theirs["covered"], ours["covered"], "{report}");
            assert_eq!(theirs["uncovered"], ours["uncovered"], "{report}");
            assert_eq!(&theirs["branches"], branches, "{report}");
        }
    }

    let imported = &repo.json("import .coverage coverage.xml ../junit.xml")["reports"];
    for count in ["files", "lines", "covered"] {
        assert_eq!(imported[0][count], imported[1][count], "{count}");
    }
    // The names in the reports are read as the ids of our own run, so no test is added.
    assert_eq!(repo.query_record::<u32>("SELECT count(*) FROM tests"), 3);
    let runs_with_coverage_per_test: String =
        repo.query_record("SELECT group_concat(run) FROM footprints");
    assert_eq!(runs_with_coverage_per_test, "1,2");
}
