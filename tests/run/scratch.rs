//! Testing another commit, in a scratch checkout.

use indoc::{formatdoc, indoc};

use super::virtual_environment;
use crate::support::projects::PRICES;
use crate::support::{Repo, assert_has};

/// Makes the Python shop, whose last commit but one fails two tests: a price is wrong, and a module
/// is missing. The tests also need an ignored file, and nothing but an install finds the package.
fn shop_mended_by_its_last_commit() -> Repo {
    let extra_test = indoc! {"
        import shop._version
        def test_extra():
            import shop.extra
    "};
    let repo = Repo::python();
    repo.write(".git/info/exclude", "_version.py\n.venv\n");
    repo.write("src/shop/_version.py", "");
    repo.write("tests/test_extra.py", extra_test);
    repo.replace(PRICES, "RATE = 10", "RATE = 11");
    repo.commit("Break it", &[]);

    repo.replace(PRICES, "RATE = 11", "RATE = 10");
    repo.write("src/shop/extra.py", "");
    repo.write(".forewarn.toml", "test.python_path = []\n");
    repo.commit("Mend it", &[]);
    repo
}

#[track_caller]
fn assert_each_commit_runs_its_own_code(repo: &Repo) {
    repo.test("").succeeded();
    let expected = [
        "tests/test_extra.py::test_extra fail",
        "tests/test_prices.py::test_small pass",
        "tests/test_prices.py::test_light pass",
        "tests/test_prices.py::test_checkout fail",
    ];
    assert_eq!(repo.test("--no-order --commit HEAD~").outcomes(), expected);
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn a_scratch_checkout_runs_its_own_code_when_the_working_tree_is_installed_by_path() {
    let repo = shop_mended_by_its_last_commit();
    let packages = virtual_environment::create_without(&repo, &[]);
    let sources = format!("{}/src\n", repo.path.display());
    repo.write(&format!("{packages}/shop.pth"), sources);
    assert_each_commit_runs_its_own_code(&repo);
}

#[test]
fn a_scratch_checkout_runs_its_own_code_when_the_working_tree_is_installed_by_a_finder() {
    let repo = shop_mended_by_its_last_commit();
    let root = repo.path.display();
    // Like the finder of setuptools' editable installs, this also serves the modules that the
    // scratch checkout's package lacks.
    let finder = formatdoc! {"
        import sys
        from importlib.machinery import PathFinder

        class Finder:
            def find_spec(name, path=None, target=None):
                if name.startswith('shop'):
                    return PathFinder.find_spec(name, ['{root}/src', '{root}/src/shop'])

        sys.meta_path.append(Finder)
    "};
    let packages = virtual_environment::create_without(&repo, &[]);
    repo.write(&format!("{packages}/finder.py"), finder);
    repo.write(&format!("{packages}/shop.pth"), "import finder\n");
    assert_each_commit_runs_its_own_code(&repo);
}

#[test]
fn a_scratch_checkout_gets_submodules_carried_files_and_the_set_up_but_no_hooks() {
    let test = indoc! {"
        import os
        def test_files():
            assert all(map(os.path.exists, ['vendor/src', 'secret.key', 'made']))
            assert 'GIT_DIR' not in os.environ
    "};
    let config = indoc! {"
        [test]
        carry = ['*.key']
        setup = 'touch made'
        arguments = ['tests']
    "};
    let failing_hook = indoc! {"
        #!/bin/sh
        exit 1
    "};
    let repo = Repo::python();
    let library = repo.cloned("library", "").path;
    repo.git(format!(
        "-c protocol.file.allow=always submodule add '{}' vendor",
        library.display()
    ));
    repo.write("tests/test_files.py", test);
    repo.write(".gitignore", "*.key\n");
    repo.write("secret.key", "");
    repo.write(".forewarn.toml", config);
    repo.commit("Need more", &[]);
    repo.write_script(".git/hooks/post-checkout", failing_hook);

    let as_in_a_hook = repo.with_variable("GIT_DIR", repo.path.join(".git").display());
    let run = as_in_a_hook.test("--commit HEAD").succeeded();
    assert_has(&run.stderr, "running `touch made`");
    assert!(!repo.has("made"));
}

#[test]
fn a_scratch_checkout_applies_the_filters_and_attributes_of_the_clone() {
    let test = indoc! {r"
        def test_converted():
            assert open('tests/motto.txt').read() == 'LOUD'
            assert open('lines.txt', 'rb').read() == b'one\r\n'
    "};
    let repo = Repo::python();
    // Like the filters that decrypt, this one needs a file that lies in the clone's git folder.
    repo.write(".git/letters", "A-Z");
    repo.git(["config", "filter.shout.clean", "tr A-Z a-z"]);
    let smudge = r#"tr a-z "$(cat "$(git rev-parse --git-dir)/letters")""#;
    repo.git(["config", "filter.shout.smudge", smudge]);
    repo.write(".git/info/attributes", "motto.txt filter=shout\n");
    repo.git("config core.eol crlf");
    let files = [
        (".gitattributes", "lines.txt text\n"),
        ("lines.txt", "one\r\n"),
        ("tests/motto.txt", "LOUD"),
        ("tests/test_converted.py", test),
    ];
    repo.commit("Convert files", &files);
    assert_eq!(repo.git("show HEAD:tests/motto.txt"), "loud");
    repo.test("--commit HEAD").succeeded();

    repo.git("config filter.shout.smudge false");
    let run = repo.test("--commit HEAD");
    run.assert_fails(1, "a filter was not applied");
}
