//! Files that are easily taken for something else, or dropped without a word.

use indoc::indoc;
use serde_json::json;

use crate::support::{Repo, assert_has, assert_lacks};

const PASSING: &str = r#"<testsuite name="s"><testcase classname="A" name="ok"/></testsuite>"#;

#[test]
fn a_go_profile_gives_the_lines_of_its_blocks() {
    let repo = Repo::with_history(1);
    repo.write("cart/cart.go", "line()\n".repeat(6));
    let profile = indoc! {"
        mode: count
        example.com/shop/cart/cart.go:1.20,2.12 1 7
        example.com/shop/cart/cart.go:2.12,4.3 1 0
        example.com/shop/cart/cart.go:6.1,6.2 0 0
    "};
    assert_eq!(repo.import("cover.out", profile)["kind"], "go");
    let file = repo.diff_of("cart/cart.go", "");
    assert_eq!(file["covered"], json!([1, 2]));
    assert_eq!(file["uncovered"], json!([3, 4]));
}

#[test]
fn json_of_another_kind_is_named_for_what_it_is() {
    let repo = Repo::with_history(1);
    for (content, kind) in [
        (json!({"/a.js": {"statementMap": {}}}), "Istanbul"),
        (json!({"name": "shop"}), "neither coverage nor CI builds"),
    ] {
        repo.write("../a.json", content.to_string());
        repo.run("import ../a.json").assert_fails(2, kind);
    }
}

#[test]
fn a_damaged_report_in_a_folder_is_named_and_other_xml_is_not() {
    let repo = Repo::with_history(1);
    repo.write("../reports/TEST-good.xml", PASSING);
    repo.write("../reports/TEST-zeros.xml", "\0".repeat(64));
    repo.write("../reports/settings.xml", "<project/>");
    let printed = repo.run("import ../reports").succeeded().both_streams();
    assert_has(&printed, "TEST-zeros.xml is not a report");
    assert_lacks(&printed, "settings.xml");
}

#[test]
fn an_open_quote_is_refused_and_a_cell_of_several_lines_is_read() {
    let repo = Repo::with_history(1);
    for last_comment in ["crash", "\"crash\""] {
        let table = format!("id,status,note\nC1,passed,\"fine\nC2,failed,{last_comment}\n");
        repo.write("../results.csv", table);
        let refused = repo.run("import ../results.csv");
        refused.assert_fails(2, "line 2: a quote is opened and not closed");
    }
    let table = "id,status,note\r\nC1,passed,\"a \"\"b\"\"\r\nc \"\r\nC2,failed,5\" disk\r\n";
    assert_eq!(repo.import("results.csv", table)["tests"], 2);
}

#[test]
fn the_attempts_of_a_rerun_test_count_as_one_test() {
    let repo = Repo::python();
    let case = r#"<testcase classname="tests.test_prices" name="test_checkout""#;
    let report = format!("<testsuite>{case}/>{case}/>{case}><failure/></testcase></testsuite>");
    let counts = repo.import("report.xml", report);
    assert_eq!(counts["tests"], 1);
    assert_eq!(counts["failed"], 1);
}
