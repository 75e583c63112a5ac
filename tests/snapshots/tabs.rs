//! Each tab of the TUI, as it stands once its work in the background has ended.

use std::thread::sleep;
use std::time::Duration;

use super::fixtures::{java_shop, long_history, python_shop};
use super::transcript::Transcript;
use crate::support::{Repo, eventually, keys};

/// A screen that stays the same for this long is not half drawn.
const SETTLING_TIME: Duration = Duration::from_millis(200);

/// Keys to press, and the texts that show once they have had their whole effect.
struct Step {
    keys: &'static str,
    until: &'static [&'static str],
}

fn press(keys: &'static str, until: &'static [&'static str]) -> Step {
    Step { keys, until }
}

/// Opens the TUI, and records the screen after each step.
fn screens(repo: &Repo, steps: &[Step]) -> Transcript {
    let mut transcript = Transcript::new(repo);
    let mut terminal = repo.tui();
    for step in steps {
        terminal.press(step.keys);
        for text in step.until {
            terminal.shows(text);
        }
        let mut screen = String::new();
        let has_settled = eventually(|| {
            screen = terminal.text();
            sleep(SETTLING_TIME);
            // Progress takes the place of the repository's name while there is any.
            let is_idle = screen.contains("work tree · ");
            is_idle && screen == terminal.text()
        });
        assert!(has_settled, "the screen never settled:\n{screen}");
        let lines: Vec<_> = screen.lines().map(str::trim_end).collect();
        transcript.show(&format!("keys {:?}", step.keys), &lines.join("\n"));
    }
    transcript
}

#[test]
fn commits_and_insights() {
    let repo = long_history();
    repo.ok("import ../inputs/builds.csv");
    let steps = [
        press("", &["chance of a fix", "M src/part4.py", "1 of 160"]),
        press("jjj", &["later fixed by", "+30"]),
        press("?", &["any key closes"]),
        press("j6", &["Fixed most often", "defects tested"]),
        press(keys::TAB, &["chance that CI fails", "skip-100"]),
    ];
    screens(&repo, &steps).assert_matches("tui_commits_and_insights");
}

#[test]
fn changes_and_classes() {
    let repo = java_shop();
    repo.ok("import ../inputs/jacoco.xml");
    let steps = [
        press("", &["chance of a fix", "3 files"]),
        press(keys::ENTER, &["Cart.shipping", "patch coverage"]),
        press("2", &["→ working tree", "patch coverage"]),
        press("5", &["Integration order"]),
        press(keys::TAB, &["which stubs"]),
    ];
    screens(&repo, &steps).assert_matches("tui_changes_and_classes");
}

#[test]
fn failures_and_tests() {
    let repo = python_shop();
    assert_eq!(repo.run("test").status, 1);
    let steps = [
        press("", &["chance of a fix", "1 file"]),
        press("4", &["6 affected"]),
        press("T", &["Suspects", "2 * RATE", "cause: discount:6"]),
    ];
    screens(&repo, &steps).assert_matches("tui_failures_and_tests");
}
