//! What a failure shows, and the runs in which the user takes part.

use indoc::indoc;

use crate::support::{FOREWARN, Repo, assert_has};

const TESTS: &str = indoc! {r#"
    import unittest
    import pytest

    def double(number):
        """
        >>> double(1111)
        2222
        """
        return number * 3

    def test_totals():
        total = 6 * 707
        print("so far:", total)
        assert {"a": 1, "b": 70 * 70} == {"a": 1, "b": 0}

    @pytest.mark.xfail
    def test_known():
        assert double(1) == 2

    class Languages(unittest.TestCase):
        def test_each(self):
            for name in ("ENGLISH", "GREEK", "LATIN"):
                with self.subTest(name=name.lower()):
                    self.assertTrue(len(name) > 5)
"#};

fn failing_project() -> Repo {
    let repo = Repo::new();
    repo.commit("Add tests", &[("test_things.py", TESTS)]);
    repo
}

#[test]
fn a_failure_shows_all_that_pytest_would() {
    let repo = failing_project();
    let text = repo.run("test -- --doctest-modules").stdout;
    let clues = [
        "{'b': 4900} != {'b': 0}",
        "so far: 4242",
        "Expected: 2222 Got: 3333",
        "name='greek'",
        "name='latin'",
        "3 failed, 1 failed as expected",
    ];
    for clue in clues {
        assert_has(&text, clue);
    }
}

#[test]
fn output_is_shown_as_it_comes_and_stays_out_of_the_json() {
    let repo = failing_project();
    for arguments in ["-s", "-- -sv"] {
        let run = repo.test(arguments);
        assert_eq!(
            run.stderr.matches("so far: 4242").count(),
            1,
            "{}",
            run.stderr
        );
        assert_eq!(run.outcomes().len(), 3);
    }
}

#[test]
fn the_debugger_reads_the_keyboard() {
    let repo = failing_project();
    let mut terminal = repo.terminal(FOREWARN, "test --pdb -k totals");
    terminal.shows("(Pdb)").press("p total * 2\r").shows("8484");
    terminal.press("continue\r").shows("forewarn triage");
    assert_eq!(terminal.exit_status(), 1);
}
