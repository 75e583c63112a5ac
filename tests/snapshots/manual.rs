//! The manual shows only output that some snapshot holds, so it cannot go stale unnoticed.

use std::fs;

use regex::Regex;

use super::transcript::Transcript;
use crate::support::projects::PRICES;
use crate::support::{FOREWARN, ROOT, Repo};

/// The text of each file in a folder of the project, with its name.
fn files_in(folder: &str, extension: &str) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(format!("{ROOT}/{folder}")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == extension) {
            let text = fs::read_to_string(&path).unwrap();
            files.push((path.display().to_string(), text));
        }
    }
    files
}

/// A block of `console` holds commands with their output, in which `…` stands for lines left out.
#[test]
fn every_example_is_real_output() {
    let snapshots = files_in("tests/snapshots/expected", "snap");
    let real = String::from_iter(snapshots.into_iter().map(|(_, text)| text));
    let real = real.replace("[stderr] ", "");
    let block = Regex::new(r"(?s)```console\n(.*?)```").unwrap();
    let seconds = Regex::new(r"(?m) in \d+\.\ds$").unwrap();

    let mut example_count = 0;
    for (name, page) in [files_in("", "md"), files_in("docs", "md")].concat() {
        for example in block.captures_iter(&page) {
            example_count += 1;
            let example = seconds.replace_all(&example[1], " in [seconds]");
            for part in example.split("…\n") {
                assert!(real.contains(part), "{name} is out of date:\n{part}");
            }
        }
    }
    assert!(example_count > 0);
}

#[test]
fn the_walk_through_leads_from_a_failure_to_its_fix() {
    let repo = Repo::python();
    let mut transcript = Transcript::new(&repo);
    transcript.run("test");

    repo.git("switch --create cheaper");
    repo.replace(PRICES, "return 9", "return 8");
    repo.replace(PRICES, "total > 100", "total >= 100");
    repo.commit("Give the discount from 100 on", &[]);
    transcript.run("check");
    transcript.run("triage --confirm -n 1");

    repo.write("../undo.patch", repo.ok("triage --patch"));
    repo.git("apply ../undo.patch");
    transcript.run("test --affected");
    transcript.run("diff");
    transcript.assert_matches("walk_through");
}

#[test]
fn a_watch_shows_the_cause_of_what_a_save_broke() {
    let repo = Repo::python();
    let mut terminal = repo.terminal(FOREWARN, "test --watch");
    terminal.shows("waiting for a save");
    repo.replace(PRICES, "return 3", "return 4");
    let screen = terminal.shows("+ return 4").text();
    terminal.press("\x03");
    assert_eq!(terminal.exit_status(), 0);

    // How pytest lays out the failure, which comes first, differs between its versions.
    let from_tally = &screen[screen.find("1 failed").unwrap()..];
    let lines: Vec<_> = from_tally.trim_end().lines().map(str::trim_end).collect();
    let mut transcript = Transcript::new(&repo);
    transcript.show_excerpt("test --watch", &lines.join("\n"));
    transcript.assert_matches("watch");
}

#[test]
#[ignore = "is slow: it searches until its budget is spent"]
fn generate_shows_a_crash_first() {
    let repo = Repo::new();
    let test = "from names import initial\n\ndef test_ada():\n    assert initial('Ada') == 'A'\n";
    let files = [
        ("names.py", "def initial(name):\n    return name[:1]\n"),
        ("test_names.py", test),
    ];
    repo.commit("Add initials", &files);
    repo.commit_edit("names.py", "[:1]", "[0]");

    // What else is found depends on how far the search gets.
    let output = repo.run("generate --budget 8s").stdout;
    let first_finding: Vec<_> = output.lines().take(6).collect();
    let mut transcript = Transcript::new(&repo);
    transcript.show_excerpt("generate", &first_finding.join("\n"));
    transcript.assert_matches("generate_crash");
}
