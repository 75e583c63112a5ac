//! Projects that run their tests without pytest.

use indoc::indoc;

use super::virtual_environment;
use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{Repo, Tool, assert_has, assert_lacks, assert_tests};

const TESTS: &str = indoc! {"
    import unittest
    from shop.prices import discount, shipping

    class Discounts(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            cls.small = discount(50)

        def test_small(self):
            self.assertEqual(self.small, 50)

    class Shipping(unittest.TestCase):
        def test_weights(self):
            for weight, price in [(1, 3), (9, 9)]:
                with self.subTest(weight=weight):
                    print('weighing', weight)
                    self.assertEqual(shipping(weight), price)

        @unittest.expectedFailure
        def test_known(self):
            self.assertEqual(1, 2)

        @unittest.skip('later')
        def test_later(self):
            self.fail()
"};

fn project_without_pytest() -> Repo {
    let repo = Repo::python();
    repo.commit("Use unittest", &[(PRICE_TESTS, TESTS)]);
    virtual_environment::create_without(&repo, &["pytest"]);
    repo
}

#[test]
fn unittest_gives_outcomes_coverage_and_selection() {
    let repo = project_without_pytest();
    assert_has(
        &repo.ok("test"),
        "2 passed, 1 skipped, 1 failed as expected",
    );
    assert_lacks(&repo.ok("doctor"), "pytest is not installed");

    repo.replace(PRICES, "return 9", "return 8");
    let run = repo.run("test --affected");
    assert_eq!(run.status, 1, "{}", run.stderr);
    for clue in [
        "Shipping::test_weights",
        "(weight=9)",
        "8 != 9",
        "weighing 9",
        "left out 1",
    ] {
        assert_has(&run.stdout, clue);
    }
    assert_eq!(repo.json("triage")["suspects"][0]["name"], "shipping");
}

#[test]
fn a_class_that_does_not_set_up_fails_its_tests_and_a_broken_import_breaks_the_build() {
    let repo = project_without_pytest();
    repo.test("").succeeded();
    repo.replace(PRICES, "    if total > 100", "    if total.big");
    let run = repo.test("--affected -k small");
    assert_eq!(
        run.outcomes(),
        [format!("{PRICE_TESTS}::Discounts::test_small fail")]
    );
    assert_tests(&repo.test("-k weights").succeeded().json(), "test_weights");

    repo.replace(PRICES, "def shipping", "def postage");
    repo.test("")
        .assert_fails(3, "cannot import name 'shipping'");
}

#[test]
fn plain_test_functions_still_ask_for_pytest() {
    let repo = project_without_pytest();
    repo.write("tests/test_more.py", "def test_more():\n    assert False\n");
    repo.test("").assert_fails(3, "pytest is not installed");
}

const MANAGE: &str = indoc! {"
    import os, sys
    from django.core.management import execute_from_command_line

    os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings')
    execute_from_command_line(sys.argv)
"};

const DJANGO_TESTS: &str = indoc! {"
    from django.test import TestCase, TransactionTestCase
    from ledger.models import Account

    class Flushing(TransactionTestCase):
        def test_flushing(self):
            self.assertTrue(Account.objects.create(number=1), 'unedited')

    class Migrated(TestCase):
        def test_migrated_row(self):
            self.assertEqual(Account.objects.count(), 1)
"};

#[test]
#[ignore = "needs Django"]
fn djangos_runner_keeps_its_stages_in_order() {
    let repo = Repo::new().with_variable("FOREWARN_PYTHON", Tool::PytestPlugins.interpreter());
    repo.copy_project("django-ledger");
    repo.shell("rm pytest.ini test_*.py").succeeded();
    repo.commit(
        "Add",
        &[("manage.py", MANAGE), ("ledger/tests.py", DJANGO_TESTS)],
    );
    let expected = [
        "ledger/tests.py::Migrated::test_migrated_row pass",
        "ledger/tests.py::Flushing::test_flushing pass",
    ];
    assert_eq!(repo.test("").succeeded().outcomes(), expected);

    repo.replace("ledger/tests.py", "unedited", "edited");
    assert_eq!(repo.test("").outcomes(), expected);
    assert_tests(&repo.test("--affected").json(), "test_flushing");
}
