//! Real pytest runs, in place and in scratch checkouts.

use serde_json::json;

use crate::support::projects::PRICES;
use crate::support::{Repo, assert_has, assert_lacks, eventually};

const ALL_PASS: [&str; 3] = [
    "tests/test_prices.py::test_small pass",
    "tests/test_prices.py::test_light pass",
    "tests/test_prices.py::test_checkout pass",
];

/// An environment that sees the tools' own packages, less those left out.
fn with_environment(repo: &Repo, without: &[&str]) -> String {
    repo.exec("python3", &["-m", "venv", "--without-pip", ".venv"])
        .succeeded();
    let packages = |python: &str| {
        repo.exec(
            python,
            &["-c", "import site; print(site.getsitepackages()[0])"],
        )
        .stdout
        .trim()
        .to_owned()
    };
    let ours = packages(repo.path.join(".venv/bin/python").to_str().unwrap());
    for entry in std::fs::read_dir(packages("python3"))
        .unwrap()
        .map(Result::unwrap)
    {
        if !without
            .iter()
            .any(|name| entry.file_name().to_string_lossy().contains(name))
        {
            std::os::unix::fs::symlink(
                entry.path(),
                format!("{ours}/{}", entry.file_name().display()),
            )
            .unwrap();
        }
    }
    ours
}

const PRICE_TESTS: &str = include_str!("projects/python-shop/tests/test_prices.py");

#[test]
fn every_sort_of_outcome_is_recorded_and_the_project_is_left_as_it_was() {
    let repo = Repo::python();
    let kinds = "\
import unittest, pytest

@pytest.fixture
def broken():
    raise OSError('no disk')

@pytest.mark.parametrize('text', ['a::b', 'é'])
def test_each(text):
    assert text

def test_error(broken): pass

@pytest.mark.xfail
def test_known(): assert 0

class Old(unittest.TestCase):
    def test_wrong(self):
        self.assertEqual(1, 2)
";
    repo.commit("Add tests", &[("tests/test_kinds.py", kinds)]);
    let run = repo.test(&["--no-order", "--", "tests/test_kinds.py"]);
    assert_eq!(run.status, 1);
    let names = [
        "test_each[a::b] pass",
        r"test_each[\xe9] pass",
        "test_error fail",
        "test_known skip",
        "Old::test_wrong fail",
    ];
    assert_eq!(
        run.outcomes(),
        names.map(|name| format!("tests/test_kinds.py::{name}"))
    );
    let text = repo.run(&["test"]).stdout;
    assert_has(&text, "OSError: no disk\n     at tests/test_kinds.py:5");
    assert_has(&text, "5 passed, 2 failed, 1 skipped");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn coverage_is_recorded_beside_pytest_cov_xdist_and_warnings_as_errors() {
    let repo = Repo::python();
    let settings =
        "[pytest]\naddopts = --cov=shop --cov-fail-under=100 -n 2\nfilterwarnings = error\n";
    repo.commit(
        "Be strict",
        &[
            ("pytest.ini", settings),
            (
                ".coveragerc",
                "[run]\ndynamic_context = test_function\n[report]\nexclude_also = raise\n",
            ),
        ],
    );
    repo.replace(
        PRICES,
        "    return 3\n",
        "    if weight < 0:\n        raise ValueError\n    if weight == 0:\n        return 0\n    return 3\n",
    );
    assert_eq!(repo.test(&[]).succeeded().outcomes().len(), 3);
    let file = repo.diff_of(PRICES, &[]);
    assert_eq!(
        (&file["covered"], &file["uncovered"]),
        (&json!([13, 15]), &json!([16]))
    );
}

#[test]
fn every_test_that_reaches_a_line_is_recorded_whatever_core_and_branch_setting_the_project_has() {
    let repo = Repo::python().with_variable("COVERAGE_CORE", "sysmon");
    repo.commit(
        "Measure branches",
        &[(".coveragerc", "[run]\nbranch = true\ncore = sysmon\n")],
    );
    repo.test(&[]).succeeded();
    repo.replace(PRICES, "return 3", "return 1 + 2");
    assert_eq!(
        repo.test(&["--affected"]).succeeded().sorted_outcomes(),
        [ALL_PASS[2], ALL_PASS[1]]
    );
}

#[test]
fn without_coverage_py_a_slower_tracer_gives_the_same_lines_and_without_pytest_nothing_runs() {
    let repo = Repo::python();
    let packages = with_environment(&repo, &["cov"]);
    repo.replace(
        PRICES,
        "    return 3\n",
        "    if weight == 0:\n        return 0\n    return 3\n",
    );
    assert_has(
        &repo.test(&[]).succeeded().stderr,
        "-m pip install coverage",
    );
    let file = repo.diff_of(PRICES, &[]);
    assert_eq!(
        (
            &file["covered"],
            &file["uncovered"],
            &file["branches"][0]["taken"]
        ),
        (&json!([13]), &json!([14]), &json!(1))
    );

    std::fs::remove_file(format!("{packages}/pytest")).unwrap();
    repo.test(&[]).assert_fails(3, "-m pip install pytest");
    assert_eq!(repo.json(&["doctor"])["pytest"]["available"], false);
}

#[test]
fn code_that_cannot_be_loaded_is_a_broken_build() {
    let repo = Repo::python();
    repo.replace(PRICES, "RATE = 10", "RATE = = 10");
    repo.test(&[])
        .assert_fails(3, "the build is broken: 1 test file cannot be loaded");
    repo.write("tests/conftest.py", "raise KeyError('settings')\n");
    repo.test(&[]).assert_fails(3, "KeyError: 'settings'");
    Repo::new().test(&[]).assert_fails(2, "found no tests");
}

#[test]
fn a_scratch_checkout_runs_its_own_code_whatever_is_installed() {
    let repo = Repo::python();
    repo.write(".git/info/exclude", "_version.py\n.venv\n");
    repo.write("src/shop/_version.py", "");
    repo.write(
        "tests/test_extra.py",
        "import shop._version\ndef test_extra():\n    import shop.extra\n",
    );
    repo.replace(PRICES, "RATE = 10", "RATE = 11");
    let bad = repo.commit("Break it", &[]);
    repo.replace(PRICES, "RATE = 11", "RATE = 10");
    repo.commit(
        "Mend it",
        &[
            ("src/shop/extra.py", ""),
            (".forewarn.toml", "[test]\npython_path = []\n"),
        ],
    );

    // As setuptools' editable finder, which also serves the modules that a package lacks.
    let finder = format!(
        "import sys, importlib.machinery as m\nclass F:\n    def find_spec(name, path=None, target=None):\n        \
         if name.startswith('shop'): return m.PathFinder.find_spec(name, ['{0}/src', '{0}/src/shop'])\nsys.meta_path.append(F)\n",
        repo.path.display()
    );
    let packages = with_environment(&repo, &[]);
    repo.write(&format!("{packages}/finder.py"), finder);
    for install in [
        "import finder\n".to_owned(),
        format!("{}/src\n", repo.path.display()),
    ] {
        repo.write(&format!("{packages}/shop.pth"), install);
        repo.test(&[]).succeeded();
        let old = repo.test(&["--no-order", "--commit", &bad]).outcomes();
        assert_eq!(
            old,
            [
                "tests/test_extra.py::test_extra fail",
                ALL_PASS[0],
                ALL_PASS[1],
                "tests/test_prices.py::test_checkout fail"
            ]
        );
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_scratch_checkout_gets_submodules_carried_files_and_the_set_up_but_no_hooks() {
    let repo = Repo::python();
    let library = repo.cloned("library", &[]);
    repo.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        library.path.to_str().unwrap(),
        "vendor",
    ]);
    let test = "import os\ndef test_files():\n    assert all(map(os.path.exists, ['vendor/src', 'secret.key', 'made']))\n    assert 'GIT_DIR' not in os.environ\n";
    let settings = "[test]\ncarry = ['*.key']\nsetup = 'touch made'\narguments = ['tests']\n";
    repo.commit(
        "Need more",
        &[
            ("tests/test_files.py", test),
            (".gitignore", "*.key\n"),
            ("secret.key", ""),
            (".forewarn.toml", settings),
        ],
    );
    repo.write_script(".git/hooks/post-checkout", "#!/bin/sh\nexit 1\n");
    let run = repo
        .with_variable("GIT_DIR", repo.path.join(".git").display())
        .test(&["--commit", "HEAD"])
        .succeeded();
    assert_has(&run.stderr, "running `touch made`");
    assert!(!repo.has("made"));
}

#[test]
fn results_are_remembered_by_tree_arguments_and_environment_only_on_request() {
    let repo = Repo::python();
    let counter = format!(
        "{PRICE_TESTS}\nopen('{}', 'a').write('x')\n",
        repo.path.join("../runs").display()
    );
    repo.commit("Count runs", &[("tests/test_prices.py", &counter)]);
    let runs_after = |repo: &Repo, arguments: &[&str]| {
        assert_eq!(
            repo.test(arguments).succeeded().outcomes().len(),
            ALL_PASS.len()
        );
        repo.read("../runs").len()
    };
    assert_eq!([runs_after(&repo, &[]), runs_after(&repo, &[])], [1, 2]);
    assert_eq!(runs_after(&repo, &["--cached", "--commit", "HEAD"]), 2);
    assert_eq!(runs_after(&repo, &["--cached", "--", "-q"]), 3);
    assert_eq!(
        runs_after(&repo.with_variable("PYTEST_ADDOPTS", "-q"), &["--cached"]),
        4
    );
    repo.write("notes.py", "");
    assert_eq!(runs_after(&repo, &["--cached"]), 5);
}

/// Its test starts a process that leaves the group and ignores TERM, and then hangs.
fn hanging() -> Repo {
    let repo = Repo::python();
    let test = format!(
        "import subprocess, time\ndef test_hang():\n    subprocess.Popen(['sh', '-c', 'trap \"\" TERM; echo $$ > \"{}\"; exec sleep 600'], start_new_session=True)\n    time.sleep(600)\n",
        repo.path.join("../pid").display()
    );
    repo.commit("Hang", &[("tests/test_hang.py", &test)]);
    repo.write("../tmp/.keep", "");
    repo.with_variable("TMPDIR", repo.path.join("../tmp").display())
}

fn has_started(repo: &Repo) -> bool {
    repo.has("../pid") && repo.read("../pid").ends_with('\n')
}

#[track_caller]
fn assert_nothing_is_left(repo: &Repo) {
    let state = || {
        repo.exec("sh", &["-c", "cat /proc/$(cat ../pid)/cmdline"])
            .stdout
    };
    assert!(eventually(|| state().is_empty()));
    assert_eq!(repo.exec("ls", &["../tmp"]).stdout, "");
}

#[test]
fn a_hang_ends_at_the_timeout_and_says_where() {
    let repo = hanging();
    let run = repo.run(&["test", "--timeout", "8s"]);
    assert_eq!(run.status, 1, "{}", run.stderr);
    assert_has(
        &run.stdout,
        "FAIL tests/test_hang.py::test_hang\n     timed out after 8s\n     at tests/test_hang.py:4",
    );
    assert_nothing_is_left(&repo);
}

#[test]
fn progress_is_live_and_ctrl_c_ends_the_whole_family() {
    let repo = hanging();
    let mut terminal = repo.terminal(crate::support::FOREWARN, &["test", "--commit", "HEAD"]);
    terminal.shows("0/4 tests/test_hang.py::test_hang");
    assert!(eventually(|| has_started(&repo)));
    assert_eq!(terminal.press("\x03").exit_status(), 130);
    assert_nothing_is_left(&repo);
}

#[test]
fn the_next_run_sweeps_what_a_kill_left() {
    let repo = hanging();
    let mut killed = repo
        .command(crate::support::FOREWARN, &["test", "--commit", "HEAD"])
        .spawn()
        .unwrap();
    assert!(eventually(|| has_started(&repo)));
    killed.kill().and_then(|()| killed.wait()).unwrap();
    repo.test(&["--", "tests/test_prices.py"]).succeeded();
    assert_nothing_is_left(&repo);
}

#[test]
fn any_runner_works_through_a_command_and_only_its_new_reports_count() {
    let repo = Repo::new();
    let report =
        "<testsuite name='s'><testcase name='$1'><failure message='no'/></testcase></testsuite>";
    repo.write_script(
        "check",
        &format!("#!/bin/sh\necho \"{report}\" > out/new.xml\nexit 1\n"),
    );
    let settings = "[test]\ncommand = './check'\nreports = ['out/*.xml']\npython = '/bin/false'\n";
    repo.commit(
        "Start",
        &[(".forewarn.toml", settings), ("out/old.xml", report)],
    );
    let run = repo.test(&["--", "one; two"]);
    assert_eq!(
        (run.status, run.outcomes()),
        (1, vec!["s#one; two fail".into()])
    );
    assert_has(&run.stderr, "running `./check`");
    assert_has(&run.stderr, "test.python is ignored");
    assert_lacks(&repo.ok(&["doctor"]), "/bin/false");

    repo.write_script("check", "#!/bin/sh\necho no compiler\nexit 2\n");
    repo.test(&[]).assert_fails(3, "no compiler");
}

#[test]
fn old_per_test_coverage_is_pruned_and_outcomes_stay() {
    let repo = Repo::python();
    repo.write(".git/info/forewarn.toml", "[test]\nkeep_coverage = 1\n");
    repo.test(&[]).succeeded();
    repo.test(&[]).succeeded();
    repo.test(&["--", "-k", "small"]).succeeded();
    let record = rusqlite::Connection::open(repo.path.join(".git/forewarn/record.sqlite")).unwrap();
    let runs_in = |table| {
        record
            .query_row(
                &format!("SELECT group_concat(run) FROM {table}"),
                [],
                |row| row.get::<_, String>(0),
            )
            .unwrap()
    };
    assert_eq!(
        [
            runs_in("results"),
            runs_in("coverage"),
            runs_in("footprints")
        ],
        ["1,2,3", "1,2,3", "2,3"]
    );
}
