//! `test --watch`, and its key in the TUI.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{FOREWARN, JsonExt, Repo, assert_tests, eventually};

/// A watch never ends by itself, not even once a test has failed.
struct KilledOnDrop(Child);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn each_save_gives_one_line_of_json_with_the_tests_that_it_affects() {
    let repo = Repo::python();
    let mut command = repo.command(FOREWARN, "--format json test --watch");
    let mut watch = KilledOnDrop(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(watch.0.stdout.take().unwrap()).lines();
    let mut next_run = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    assert_eq!(next_run()["tests"].items().len(), 3);

    repo.replace(PRICES, "return 3", "return 40");
    assert_tests(&next_run(), "test_light");
    repo.replace(PRICES, "total - RATE", "total - RATE + 0");
    assert_tests(&next_run(), "test_checkout test_light");
    repo.replace(PRICES, "return 40", "return 3");
    assert_tests(&next_run(), "test_light");
    repo.write("tests/new/test_new.py", "def test_new():\n    pass\n");
    assert_tests(&next_run(), "test_new");
    repo.write("tests/new/test_new.py", "def test_new(:\n");
    assert!(next_run()["error"].text().contains("cannot be loaded"));
}

#[test]
fn a_save_cancels_the_run_and_the_first_failure_shows_before_the_run_ends() {
    let repo = Repo::python();
    repo.test("").succeeded();
    let mark = repo.home_path("started");
    let hanging = format!("\ndef test_slow():\n    open('{mark}', 'w')\n    while True: pass\n");
    repo.append(PRICE_TESTS, &hanging);
    let mut terminal = repo.terminal(FOREWARN, "test --watch --no-order");
    assert!(eventually(|| repo.has(&mark)));

    repo.replace(PRICES, "return 3", "return 40");
    terminal
        .shows("assert 40 == 3")
        .shows("top suspect: shipping");
    repo.replace(PRICE_TESTS, "while True: pass", "pass");
    terminal.shows("waiting for a save").press("\x03");
    assert_eq!(terminal.exit_status(), 0);
}

#[test]
fn one_key_has_the_tui_test_each_save() {
    let repo = Repo::python();
    let mut terminal = repo.tui();
    terminal
        .shows("Changes")
        .press("W")
        .shows("3 passed")
        .shows("watching");
    repo.replace(PRICES, "return 3", "return 40");
    terminal.shows("1 failed").shows("top suspect: shipping");
    terminal.press("W").shows("No longer watching").press("q");
    assert_eq!(terminal.exit_status(), 0);
}
