//! Tests that depend on one another without saying so. The verdict must be plain pytest's.

use indoc::indoc;
use serde_json::json;

use crate::support::{Output, Repo, assert_has, assert_lacks};

/// Makes a repository with these files, and with a module that has a list for the tests to share.
fn project(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    repo.write("basket.py", "ITEMS = []\n");
    repo.commit("Start", files);
    repo
}

/// Runs the tests, and asserts that forewarn exits as plain pytest does.
#[track_caller]
fn run_beside_pytest(repo: &Repo, arguments: &str) -> Output {
    let plain = repo.exec("python3", "-B -m pytest -p no:cacheprovider");
    let run = repo.test(arguments);
    assert_eq!(run.status, plain.status, "{}", run.both_streams());
    run
}

const FILLS: &str = indoc! {"
    from basket import ITEMS
    def test_fill(): ITEMS.append('pear')
"};
const READS: &str = indoc! {"
    from basket import ITEMS
    def test_read(): assert ITEMS, 'old'
"};

#[test]
fn a_failure_in_our_order_alone_is_overturned_and_remembered() {
    let repo = project(&[("test_a.py", &format!("{FILLS}{READS}"))]);
    repo.replace("test_a.py", "'old'", "'empty'");
    let run = repo.test("").succeeded();
    let expected = ["test_a.py::test_fill pass", "test_a.py::test_read pass"];
    assert_eq!(run.outcomes(), expected);
    assert_eq!(
        run.json()["order_dependent"],
        json!(["test_a.py::test_read"])
    );
    assert_has(&run.stderr, "fails in forewarn's order and passes in");
    let failures: u32 = repo.query_record("SELECT sum(failed) FROM runs WHERE origin = 'test'");
    assert_eq!(failures, 0);

    repo.replace("test_a.py", "'empty'", "'no items'");
    let next_run = repo.test("--affected").succeeded();
    assert_eq!(next_run.outcomes(), expected);
    assert_lacks(&next_run.stderr, "own order");
}

#[test]
#[ignore = "runs pytest many times"]
fn a_test_that_needs_another_file_passes_under_every_selection() {
    for selection in ["", "--affected", "--budget 5m"] {
        let stops_early = "[pytest]\naddopts = -x\n";
        let last = "def test_last(): pass\n";
        let repo = project(&[
            ("pytest.ini", stops_early),
            ("test_a.py", FILLS),
            ("test_b.py", READS),
            ("test_c.py", last),
        ]);
        repo.test("--no-order").succeeded();
        repo.replace("test_b.py", "'old'", "'empty'");
        let run = run_beside_pytest(&repo, selection);
        assert_eq!(
            run.json()["order_dependent"],
            json!(["test_b.py::test_read"])
        );
        assert_eq!(run.json()["complete"], true);
    }

    let repo = project(&[("test_a.py", FILLS), ("test_b.py", READS)]);
    for _ in 0..2 {
        let first = repo.test("--shard 1/2").succeeded();
        assert_eq!(first.outcomes(), ["test_a.py::test_fill pass"]);
        let second = repo.test("--shard 2/2").succeeded();
        assert_eq!(second.outcomes(), ["test_b.py::test_read pass"]);
    }
}

#[test]
#[ignore = "runs pytest many times"]
fn our_order_hides_no_failure_behind_a_skip_or_a_pass() {
    let skips = indoc! {"
        import pytest
        from basket import ITEMS
        def test_pear():
            if not ITEMS:
                pytest.skip()
            assert ITEMS == ['pear']
    "};
    let repo = project(&[("test_a.py", FILLS), ("test_b.py", skips)]);
    repo.test("--no-order").succeeded();
    repo.replace("test_b.py", "['pear']", "['plum']");
    assert_eq!(run_beside_pytest(&repo, "").status, 1);

    // Having failed, the test goes first, where nothing has filled the basket yet.
    let wants_none = READS.replace("assert ITEMS", "assert not ITEMS");
    let repo = project(&[("test_a.py", FILLS), ("test_b.py", &wants_none)]);
    // A failure of the commit itself would be a known one, and go last.
    repo.append("test_a.py", "# This is not committed.\n");
    assert_eq!(repo.test("--no-order").status, 1);
    repo.replace("test_b.py", "'old'", "'filled'");
    let run = run_beside_pytest(&repo, "");
    assert_has(&run.stderr, "passes in forewarn's order and fails in");
    assert_eq!(repo.test("--cached").status, 1);
}

#[test]
#[ignore = "runs pytest many times"]
fn an_honest_failure_costs_one_short_rerun_and_a_flaky_one_stands() {
    let tests = indoc! {"
        def note(name):
            with open('../ran', 'a+') as ran:
                ran.write(name)
                return ran.tell()
        def test_a(): note('a')
        def test_b(): assert note('b')
        def test_c(): note('c')
    "};
    let repo = project(&[("test_a.py", tests)]);
    repo.replace("test_a.py", "note('b')", "note('b') < 0");
    assert_eq!(repo.test("").status, 1);
    assert_eq!(repo.read("../ran"), "bacab");

    repo.write("../ran", "");
    repo.replace("test_a.py", "note('b') < 0", "note('b') > 1");
    let run = repo.test("");
    run.assert_fails(1, "may be flaky");
    assert_eq!(run.json()["order_dependent"], json!([]));
}
