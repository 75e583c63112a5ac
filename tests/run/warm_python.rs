//! Runs that are forked from a server, which must end just as cold ones would.

use super::virtual_environment;
use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{Repo, assert_has, eventually};

/// Makes the shop, with a library `coins` that its tests import. Returns that library's file too.
fn shop_with_library(library: &str) -> (Repo, String) {
    let repo = Repo::python().with_variable("FOREWARN_COLD", "");
    let file = format!(
        "{}/coins.py",
        virtual_environment::create_without(&repo, &["cov", "xdist"])
    );
    repo.write(&file, library);
    let test = "import coins\n\ndef test_coins():\n    assert coins.UNIT == 'cent'\n";
    repo.commit(
        "Use coins",
        &[("tests/test_coins.py", test), (".gitignore", ".venv\n")],
    );
    (repo, file)
}

fn warm_up(repo: &Repo) {
    assert!(eventually(|| repo.test("").json()["warm"] == true));
}

#[test]
fn a_warm_run_has_the_fresh_code_and_a_changed_library_ends_the_server() {
    let (repo, library) = shop_with_library("UNIT = 'cent'\n");
    warm_up(&repo);
    repo.replace(PRICES, "return 3", "return 40");
    let run = repo.test("--affected");
    assert_eq!(run.outcomes(), [format!("{PRICE_TESTS}::test_light fail")]);
    assert_eq!(run.json()["warm"], true);
    assert_eq!(run.status, 1);
    assert_eq!(repo.test("--cold -k coins").json()["warm"], false);

    repo.write(&library, "UNIT = 'penny'\n");
    assert_eq!(repo.test("-k coins").status, 1);
}

#[test]
fn a_library_is_not_loaded_ahead_of_what_the_project_does_to_it() {
    let (repo, _) = shop_with_library("import os\nUNIT = os.environ.get('UNIT', 'cent')\n");
    warm_up(&repo);
    assert_eq!(repo.with_variable("UNIT", "penny").test("").status, 1);

    warm_up(&repo);
    repo.write(
        "tests/conftest.py",
        "import os\nos.environ['UNIT'] = 'penny'\n",
    );
    assert_eq!(repo.test("").status, 1);
    warm_up(&repo);
    assert_eq!(repo.test("").status, 1);

    repo.shell("rm tests/conftest.py").succeeded();
    repo.test("").succeeded();
    repo.write("tests/coins.py", "UNIT = 'penny'\n");
    assert_eq!(repo.test("").status, 1);
}

#[test]
fn a_warning_on_import_is_still_given_in_each_run() {
    let library = "import warnings\nwarnings.warn('old', DeprecationWarning)\nUNIT = 'cent'\n";
    let (repo, _) = shop_with_library(library);
    warm_up(&repo);
    repo.test("-- -Werror")
        .assert_fails(3, "DeprecationWarning");
}

#[test]
fn a_warm_run_that_hangs_or_crashes_is_reported_as_a_cold_one_is() {
    let (repo, _) = shop_with_library("UNIT = 'cent'\n");
    warm_up(&repo);
    repo.replace(PRICES, "return 3", "while True: pass");
    let hung = repo.run("test --timeout 2s --no-order");
    assert_has(&hung.stdout, "timed out after 2s");
    assert_has(&hung.stdout, "at src/shop/prices.py:13");

    repo.replace(PRICES, "while True: pass", "__import__('os').abort()");
    assert_has(
        &repo.run("test --no-order").stdout,
        "the test process ended",
    );
}

#[test]
fn files_are_left_unloaded_only_while_no_import_can_have_broken() {
    let repo = Repo::python();
    let log = repo.home_path("loaded");
    let other = format!("from shop.prices import RATE\nopen('{log}', 'a').write('x')\n");
    repo.commit(
        "Add",
        &[(
            "tests/test_other.py",
            &format!("{other}def test_other(): pass\n"),
        )],
    );
    repo.test("").succeeded();
    repo.replace(PRICES, "return 3", "return 2 + 1");
    repo.test("--affected").succeeded();
    assert_eq!(repo.read(&log), "x");

    repo.replace(PRICES, "RATE", "REBATE");
    repo.test("--affected")
        .assert_fails(3, "cannot import name 'RATE'");
}

#[test]
fn a_module_that_the_project_no_longer_imports_is_no_longer_there() {
    let (repo, _) = shop_with_library("UNIT = 'cent'\n");
    let test = "import xml.dom\n\ndef test_xml():\n    assert xml.dom.Node\n";
    repo.write("tests/test_xml.py", test);
    warm_up(&repo);
    repo.replace("tests/test_xml.py", "import xml.dom", "import xml");
    assert_eq!(repo.test("-k xml").status, 1);
}

#[test]
fn a_library_on_the_python_path_comes_before_the_installed_one() {
    let (repo, _) = shop_with_library("UNIT = 'cent'\n");
    warm_up(&repo);
    let folder = repo.home_path("other/site-packages");
    repo.write(&format!("{folder}/coins.py"), "UNIT = 'penny'\n");
    let run = repo.with_variable("PYTHONPATH", &folder).test("-k coins");
    assert_eq!(run.status, 1);
}
