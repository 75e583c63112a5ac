//! The formats of `check` for people, pull requests, GitHub Actions and editors.

use super::{break_shipping, shop_on_a_branch};
use crate::support::{assert_has, assert_lacks};

#[test]
fn each_format_places_a_failure_and_keeps_its_message_as_text() {
    let repo = shop_on_a_branch();
    let test = "def test_odd():\n    raise ValueError('100% `a|b` @team\\n::stop-commands::x')\n";
    repo.commit("Test more", &[("tests/test_a,b.py", test)]);
    repo.add_free_shipping();
    break_shipping(&repo);
    let printed = |format: &str| {
        let output = repo.run(format!("check --format {format}"));
        assert_eq!(output.status, 1);
        output.stdout
    };

    let text = printed("text");
    assert!(
        text.starts_with("Not ready to push: 2 new failures\n"),
        "{text}"
    );

    let annotations = printed("github");
    assert_has(
        &annotations,
        "::error file=tests/test_a%2Cb.py,line=2,endLine=2,title=new failure::\
         tests/test_a,b.py::test_odd: ValueError: 100%25 `a|b` @team\n",
    );
    assert_has(
        &annotations,
        "::warning file=src/shop/prices.py,line=14,endLine=14",
    );
    assert_lacks(&annotations, "stop-commands");

    assert_has(
        &printed("markdown"),
        "| new failure | `` tests/test_a,b.py::test_odd: ValueError: 100% `a\\|b` @team `` |",
    );

    let lines = printed("lines");
    assert_has(
        &lines,
        "src/shop/prices.py:14: untested: no test ran 1 changed line\n",
    );
    for line in lines.lines() {
        let line_number = line.split(':').nth(1).unwrap();
        assert!(line_number.parse::<u32>().is_ok(), "{line}");
    }
}
