//! Choosing tests by path, by id, by keyword and by their last outcome.

use crate::support::projects::{CART, PRICE_TESTS, PRICES};
use crate::support::{Repo, assert_has, assert_tests};

#[test]
fn paths_ids_and_keywords_choose_tests_from_any_folder() {
    let repo = Repo::python();
    let other = "def test_other():\n    pass\n";
    repo.commit("Add a test", &[("tests/unit/test_other.py", other)]);
    let cases = [
        (".", "tests/unit", "test_other"),
        ("tests", "test_prices.py::test_small", "test_small"),
        (
            "src",
            "tests/test_prices.py::test_light ../tests/unit",
            "test_light test_other",
        ),
        (".", "-k light", "test_light"),
    ];
    for (folder, arguments, expected) in cases {
        let run = repo.at(folder).test(arguments).succeeded();
        assert_tests(&run.json(), expected);
    }
    let misspelt = format!("tests/unit {PRICE_TESTS}::test_smal");
    repo.test(misspelt.as_str()).assert_fails(2, "test_smal");
    repo.test("tests/absent.py")
        .assert_fails(2, "there is no file");
    repo.test("-k absent").assert_fails(2, "found no tests");
}

#[test]
fn a_run_can_stop_at_its_first_failure_or_take_only_the_last_ones() {
    let repo = Repo::python();
    assert_has(&repo.test("--lf").stderr, "no test failed last time");
    repo.replace(PRICES, "total > 100", "total < 100");

    let stopped = repo.test("-x --no-order");
    assert_eq!(
        stopped.outcomes(),
        [format!("{PRICE_TESTS}::test_small fail")]
    );
    assert_eq!(stopped.json()["complete"], false);
    repo.test("");
    assert_tests(&repo.test("--lf").json(), "test_checkout test_small");
}

#[test]
#[ignore = "needs Maven"]
fn maven_takes_names_keywords_and_the_current_module() {
    let repo = Repo::maven().with_variable("FOREWARN_COLD", "");
    repo.test("").succeeded();
    let by_name = repo.test("CartTest#light").succeeded();
    assert_eq!(by_name.outcomes(), ["shop.CartTest#light pass"]);
    let by_keyword = repo.test(["-k", "till and large"]).succeeded();
    assert_eq!(by_keyword.outcomes(), ["shop.app.TillTest#large pass"]);
    assert_eq!(repo.at("core/src").test("").outcomes().len(), 3);

    repo.replace(CART, "total - 10", "total - 11");
    let text = repo.run("test -x").stdout;
    assert_has(&text, "a large order");
    assert_has(&text, "expected: <193> but was: <192>");
    assert!(!text.contains("org.junit.platform"), "{text}");
}
