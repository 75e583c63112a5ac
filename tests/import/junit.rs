//! Importing JUnit XML.

use indoc::{formatdoc, indoc};

use crate::support::Repo;

/// Its count of tests is wrong, one test occurs twice, and one error belongs to no test.
const REPORT: &str = indoc! {r#"
    <?xml version="1.0" encoding="UTF-8"?>
    <testsuites>
      <testsuite name="a.Outer" tests="99">
        <testsuite name="a.Inner">
          <testcase name="flaky()" time="0,5">
            <flakyFailure><stackTrace>x</stackTrace></flakyFailure>
          </testcase>
          <testcase name="twice(int)[1]" classname="a.B"><skipped/></testcase>
          <testcase name="twice(int)[1]" classname="a.B">
            <error>é &lt;<![CDATA[1>]]></error>
            <rerunError/>
          </testcase>
        </testsuite>
        <error message="no class"/>
      </testsuite>
    </testsuites>
"#};

fn repo_with_one_commit() -> Repo {
    let repo = Repo::new();
    repo.commit("Start", &[("README.md", "")]);
    repo
}

/// Imports some form of [`REPORT`], and checks what is counted and stored.
#[track_caller]
fn assert_report_is_read(content: impl AsRef<[u8]>) {
    let repo = repo_with_one_commit();
    let counts = repo.import("report", content);
    assert_eq!(counts["tests"], 3);
    assert_eq!(counts["failed"], 1);
    assert_eq!(counts["skipped"], 1);
    assert_eq!(counts["broken_suites"], 1);

    let names: String = repo.query_record("SELECT group_concat(name) FROM tests");
    assert_eq!(
        names,
        "a.Inner#flaky,a.B#twice[1],a.Outer#initializationError"
    );
    let trace: String = repo.query_record("SELECT trace FROM failures");
    assert_eq!(trace, "é <1>");
}

#[test]
fn cases_count_whatever_the_suites_say() {
    assert_report_is_read(REPORT);
}

#[test]
fn a_byte_order_mark_crlf_and_leading_blank_lines_are_read() {
    assert_report_is_read(format!("\u{feff}{}", REPORT.replace('\n', "\r\n")));
    assert_report_is_read(format!("\n\n{REPORT}"));
}

#[test]
fn utf_16_is_read() {
    let text = format!("\u{feff}{REPORT}");
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_report_is_read(bytes);
}

#[test]
fn latin_1_is_read() {
    let text = REPORT.replace("UTF-8", "ISO-8859-1");
    let bytes: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    assert_report_is_read(bytes);
}

#[test]
fn a_file_imported_twice_counts_once_and_a_bad_one_stores_nothing() {
    let repo = repo_with_one_commit();
    assert_eq!(repo.import("report", REPORT)["duplicate"], false);
    assert_eq!(repo.import("report", REPORT)["duplicate"], true);

    let good = "<testsuite><testcase name='new'/></testsuite>";
    repo.write("../good.xml", good);
    for (content, cause) in [
        (REPORT.strip_suffix("</testsuites>\n").unwrap(), "cut short"),
        ("", "is empty"),
        ("<html/>", "<html>"),
        ("a,b\n", "not a report"),
        ("SF:a\nDA:1,x\n", "line 2"),
    ] {
        repo.write("../bad", content);
        repo.run("import ../good.xml ../bad").assert_fails(2, cause);
    }
    let runs: String = repo.query_record("SELECT group_concat(id) FROM runs");
    assert_eq!(runs, "1");
}

#[test]
fn entities_are_never_expanded() {
    let repo = repo_with_one_commit();
    let secret = repo.home_path("secret");
    repo.write(&secret, "hidden");
    let report = formatdoc! {"
        <!DOCTYPE t SYSTEM 'absent.dtd' [<!ENTITY e SYSTEM 'file://{secret}'>]>
        <testsuite>
          <testcase name='a'><failure message='&e;'>&e;</failure></testcase>
        </testsuite>
    "};
    repo.import("report", report);
    let stored: String = repo.query_record("SELECT message || trace FROM failures");
    assert_eq!(stored, "&e;&e;");
}
