//! Other tools' reports.

use serde_json::{Value, json};

use crate::support::projects::PRICES;
use crate::support::{Repo, assert_has};

fn imported(repo: &Repo, content: impl AsRef<[u8]>) -> Value {
    repo.write("../report", content);
    repo.json(&["import", "../report"])["reports"][0].take()
}

fn started() -> Repo {
    let repo = Repo::new();
    repo.commit("Start", &[("README.md", "")]);
    repo
}

fn stored(repo: &Repo, sql: &str) -> String {
    let record = rusqlite::Connection::open(repo.path.join(".git/forewarn/record.sqlite")).unwrap();
    record.query_row(sql, [], |row| row.get(0)).unwrap()
}

const JUNIT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="a.Outer" tests="99"><testsuite name="a.Inner">
  <testcase name="flaky()" time="0,5"><flakyFailure><stackTrace>x</stackTrace></flakyFailure></testcase>
  <testcase name="twice(int)[1]" classname="a.B"><skipped/></testcase>
  <testcase name="twice(int)[1]" classname="a.B"><error>é &lt;<![CDATA[1>]]></error><rerunError/></testcase>
</testsuite><error message="no class"/></testsuite></testsuites>"#;

#[test]
fn junit_cases_count_whatever_the_headers_and_the_encoding() {
    let utf16: Vec<u8> = format!("\u{feff}{JUNIT}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let latin: Vec<u8> = JUNIT
        .replace("UTF-8", "ISO-8859-1")
        .chars()
        .map(|c| c as u8)
        .collect();
    for content in [
        JUNIT.into(),
        format!("\u{feff}{}", JUNIT.replace('\n', "\r\n")).into(),
        format!("\n\n{JUNIT}").into(),
        utf16,
        latin,
    ] {
        let repo = started();
        let report = imported(&repo, content);
        assert_eq!(
            [
                &report["tests"],
                &report["failed"],
                &report["skipped"],
                &report["broken_suites"]
            ],
            [3, 1, 1, 1]
        );
        assert_eq!(
            stored(&repo, "SELECT group_concat(name) FROM tests"),
            "a.Inner#flaky,a.B#twice[1],a.Outer#initializationError"
        );
        assert_eq!(stored(&repo, "SELECT trace FROM failures"), "é <1>");
    }
}

#[test]
fn a_file_imported_twice_counts_once_and_a_bad_one_stores_nothing() {
    let repo = started();
    assert_eq!(
        [
            &imported(&repo, JUNIT)["duplicate"],
            &imported(&repo, JUNIT)["duplicate"]
        ],
        [false, true]
    );
    repo.write(
        "../good.xml",
        "<testsuite><testcase name='new'/></testsuite>",
    );
    for (content, cause) in [
        (&JUNIT[..JUNIT.len() - 13], "cut short"),
        ("", "is empty"),
        ("<html/>", "<html>"),
        ("a,b\n", "not a report"),
        ("SF:a\nDA:1,x\n", "line 2"),
    ] {
        repo.write("../bad", content);
        repo.run(&["import", "../good.xml", "../bad"])
            .assert_fails(2, cause);
    }
    assert_eq!(stored(&repo, "SELECT group_concat(id) FROM runs"), "1");
}

#[test]
fn entities_are_never_expanded() {
    let repo = started();
    repo.write("../secret", "hidden");
    let declaration = format!(
        "<!DOCTYPE t SYSTEM 'absent.dtd' [<!ENTITY e SYSTEM 'file://{}'>]>",
        repo.path.join("../secret").display()
    );
    imported(
        &repo,
        format!(
            "{declaration}<testsuite><testcase name='a'><failure message='&e;'>&e;</failure></testcase></testsuite>"
        ),
    );
    assert_eq!(
        stored(&repo, "SELECT message || trace FROM failures"),
        "&e;&e;"
    );
}

#[test]
fn paths_find_their_files_and_are_never_guessed() {
    let cobertura = |sources: &[&str], files: &[&str]| {
        let sources: String = sources
            .iter()
            .map(|source| format!("<source>{source}</source>"))
            .collect();
        let class = |file| {
            format!("<class filename='{file}'><lines><line number='1' hits='2'/></lines></class>")
        };
        format!(
            "<coverage><sources>{sources}</sources>{}</coverage>",
            files.iter().map(class).collect::<String>()
        )
    };
    let jacoco = |group: &str, package: &str, file: &str| {
        format!(
            "<report><group name='{group}'><package name='{package}'><sourcefile name='{file}'><line nr='1' ci='1'/></sourcefile></package></group></report>"
        )
    };
    let cases = [
        (
            jacoco("two", "org/x", "A.java"),
            vec!["two/src/main/java/org/x/A.java"],
        ),
        (jacoco("", "org/x", "A.java"), vec![]),
        (jacoco("", "org/x", "Flat.kt"), vec!["one/Flat.kt"]),
        (jacoco("", "org/y", "Flat.kt"), vec![]),
        (
            cobertura(&[r"C:\ci\repo\B"], &[r"pkg\util.py"]),
            vec!["b/pkg/util.py"],
        ),
        (cobertura(&["/ci/a", "/ci/b"], &["pkg/util.py"]), vec![]),
        (
            cobertura(&[], &["/ci/a/pkg/util.py", "/ci/gone/util.py"]),
            vec!["a/pkg/util.py"],
        ),
        (
            cobertura(&[], &["/env/site-packages/other/util.py"]),
            vec![],
        ),
        (
            "SF:D:\\work\\.\\a\\pkg\\util.py\r\nDA:1,18446744073709551615 \r\nend_of_record".into(),
            vec!["a/pkg/util.py"],
        ),
    ];
    let repo = started();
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
    for (report, expected) in cases {
        repo.write("../report", &report);
        let diff = repo.json(&["diff", "--coverage", "../report"]);
        let covered = diff["files"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|file| file["covered"] == json!([1]));
        assert_eq!(
            covered
                .map(|file| file["path"].as_str().unwrap())
                .collect::<Vec<_>>(),
            expected,
            "{report}"
        );
    }
    repo.write("../report", cobertura(&[], &["elsewhere.py"]));
    assert_has(
        &repo.run(&["import", "../report"]).succeeded().stderr,
        "no path matches",
    );
}

#[test]
fn every_report_of_a_real_run_gives_the_lines_that_our_own_run_does() {
    let repo = Repo::python();
    let more = "    if weight < 0:  # pragma: no cover\n        raise ValueError\n    if weight == 0:\n        '''Free.'''\n        return min(\n            0,\n        )\n    return 3\n";
    repo.replace(PRICES, "    return 3\n", more);
    repo.test(&[]).succeeded();
    let ours = repo.diff_of(PRICES, &[]);
    for (index, branch) in ["--cov-branch", "-q"].into_iter().enumerate() {
        let reports = [
            "--cov=src",
            "--cov-context=test",
            "--cov-report=xml",
            "--cov-report=lcov",
            "--junitxml=../junit.xml",
        ];
        repo.with_variable("PYTHONPATH", "src")
            .exec("pytest", &[&reports[..], &[branch]].concat())
            .succeeded();
        for report in [".coverage", "coverage.xml", "coverage.lcov"] {
            let theirs = repo.diff_of(PRICES, &["--coverage", report]);
            assert_eq!(
                (&theirs["covered"], &theirs["uncovered"]),
                (&ours["covered"], &ours["uncovered"]),
                "{report}"
            );
            assert_eq!(
                theirs["branches"],
                if index == 0 {
                    ours["branches"].clone()
                } else {
                    json!([])
                },
                "{report}"
            );
        }
    }
    let all = repo.json(&["import", ".coverage", "coverage.xml", "../junit.xml"]);
    let counts =
        |index: usize| ["files", "lines", "covered"].map(|key| all["reports"][index][key].clone());
    assert_eq!(counts(0), counts(1));
    // The report's names are the ids of our own run.
    assert_eq!(stored(&repo, "SELECT count(*) || '' FROM tests"), "3");
    assert_eq!(
        stored(&repo, "SELECT group_concat(run) FROM footprints"),
        "1,2"
    );
}
