//! However a hanging run ends, no process and no temporary file is left.

use indoc::formatdoc;

use crate::support::{FOREWARN, Repo, assert_has, eventually, keys};

/// Makes the Python shop with a test that hangs on line 5. Before that it starts a process that
/// leaves the process group, ignores TERM, and writes its id to `../pid`.
fn hanging_shop() -> Repo {
    let repo = Repo::python();
    let pid_file = repo.home_path("pid");
    let test = formatdoc! {r#"
        import subprocess, time
        def test_hang():
            script = 'trap "" TERM; echo $$ > "{pid_file}"; exec sleep 600'
            subprocess.Popen(['sh', '-c', script], start_new_session=True)
            time.sleep(600)
    "#};
    repo.commit("Hang", &[("tests/test_hang.py", &test)]);
    repo.write("../tmp/.keep", "");
    repo.with_variable("TMPDIR", repo.home_path("tmp"))
}

#[track_caller]
fn wait_for_the_hang(repo: &Repo) {
    let has_written_id = || repo.has("../pid") && repo.read("../pid").ends_with('\n');
    assert!(eventually(has_written_id));
}

#[track_caller]
fn assert_nothing_is_left(repo: &Repo) {
    let command_line = || repo.shell("cat /proc/$(cat ../pid)/cmdline").stdout;
    assert!(eventually(|| command_line().is_empty()));
    assert_eq!(repo.exec("ls", "../tmp").stdout, "");
}

#[test]
fn a_hang_ends_at_the_timeout_and_says_where() {
    let repo = hanging_shop();
    let run = repo.run("test --timeout 8s");
    assert_eq!(run.status, 1, "{}", run.stderr);
    let failure = [
        "FAIL tests/test_hang.py::test_hang",
        "     timed out after 8s",
    ];
    assert_has(&run.stdout, &failure.join("\n"));
    assert_has(&run.stdout, "     at tests/test_hang.py:5");
    assert!(!run.stdout.contains("pluggy"), "{}", run.stdout);
    assert_nothing_is_left(&repo);
}

#[test]
fn progress_is_live_and_ctrl_c_ends_every_process() {
    let repo = hanging_shop();
    let mut terminal = repo.terminal(FOREWARN, "test --commit HEAD");
    terminal.shows("0/4 tests/test_hang.py::test_hang");
    wait_for_the_hang(&repo);
    assert_eq!(terminal.press(keys::CTRL_C).exit_status(), 130);
    assert_nothing_is_left(&repo);
}

#[test]
fn the_next_run_sweeps_what_a_kill_left() {
    let repo = hanging_shop();
    let mut killed = repo.start("test --commit HEAD");
    wait_for_the_hang(&repo);
    killed.kill().unwrap();
    killed.wait().unwrap();
    repo.test("-- tests/test_prices.py").succeeded();
    assert_nothing_is_left(&repo);
}
