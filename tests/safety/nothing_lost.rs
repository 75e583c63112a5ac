//! The record survives kills, crowds and a full disk, and the caches rebuild themselves.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::support::builds::builds_csv;
use crate::support::projects::PRICES;
use crate::support::{FOREWARN, Output, Repo, assert_has, keys};

const TESTS_PER_REPORT: usize = 3000;

/// Writes a large JUnit report that differs for each number, and returns the command to import it.
fn prepare_import(repo: &Repo, number: usize) -> String {
    let cases: String = (0..TESTS_PER_REPORT)
        .map(|case| format!("<testcase classname='r{number}.A' name='t{case}'/>"))
        .collect();
    let path = format!("../{number}.xml");
    repo.write(&path, format!("<testsuite>{cases}</testsuite>"));
    format!("import {path}")
}

/// Counts rows of the record, after checking that SQLite finds it whole.
#[track_caller]
fn count_stored(repo: &Repo, rows: &str) -> u32 {
    assert_eq!(repo.query_record::<String>("PRAGMA integrity_check"), "ok");
    repo.query_record(&format!("SELECT count(*) FROM {rows}"))
}

/// Runs the first command to see how long one takes, and kills each of the others at a random
/// moment within that time.
fn kill_all_but_the_first(repo: &Repo, commands: &[impl AsRef<str>], random: &mut SmallRng) {
    let started = Instant::now();
    repo.ok(commands[0].as_ref());
    let duration = started.elapsed();
    for command in &commands[1..] {
        let mut child = repo
            .command(FOREWARN, command.as_ref())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(duration.mul_f64(random.gen_range(0.0..1.0)));
        child.kill().unwrap();
        child.wait().unwrap();
    }
}

#[test]
fn kills_at_random_moments_leave_whole_runs_and_nothing_lying_about() {
    let temporary = tempfile::tempdir().unwrap();
    let repo = Repo::python().with_variable("TMPDIR", temporary.path().display());
    repo.ok("label HEAD defective");
    repo.replace(PRICES, "return 9", "return 4 + 5");
    let imports: Vec<_> = (0..7).map(|run| prepare_import(&repo, run)).collect();

    let mut random = SmallRng::seed_from_u64(1);
    kill_all_but_the_first(&repo, &imports, &mut random);
    kill_all_but_the_first(&repo, &["test"; 4], &mut random);
    kill_all_but_the_first(&repo, &["test --commit HEAD"; 4], &mut random);
    kill_all_but_the_first(&repo, &["risk --worktree"; 6], &mut random);
    for import in &imports {
        repo.ok(import);
    }
    repo.ok("test");

    let whole_runs = format!("runs WHERE tests = {TESTS_PER_REPORT}");
    assert_eq!(count_stored(&repo, &whole_runs), 7);
    assert_eq!(repo.score("HEAD")["label"], "defective");
    assert_eq!(repo.git("status --porcelain"), format!("M {PRICES}"));
    let leftovers: Vec<_> = fs::read_dir(temporary.path()).unwrap().collect();
    assert!(leftovers.is_empty(), "{leftovers:?}");
}

#[test]
fn the_hook_the_tui_and_imports_can_run_at_once() {
    let repo = Repo::with_hook();
    let mut tui = repo.tui();
    let mut imports: Vec<_> = (0..3).map(|run| prepare_import(&repo, run)).collect();
    repo.write("../builds.csv", builds_csv(500));
    imports.push("import ../builds.csv".to_owned());

    let each_twice = imports.iter().chain(&imports);
    let children: Vec<_> = each_twice.map(|import| repo.start(import)).collect();
    for tag in ["one", "two", "three"] {
        repo.commit_risky(tag);
        assert_has(&repo.push("").succeeded().stderr, "1 risky");
    }
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }

    tui.shows("Rework three");
    tui.press("6").press(keys::TAB).shows("500 builds");
    assert_eq!(count_stored(&repo, "runs"), 3);
}

/// Runs a shell command with a limit on the size of files. That fails writes as a full disk does,
/// and needs no privilege.
fn with_room(repo: &Repo, kilobytes: u32, command: &str) -> Output {
    let script = format!("trap '' XFSZ; ulimit -f {kilobytes}; {command}");
    repo.exec("bash", ["-c", &script])
}

#[test]
fn a_full_disk_loses_nothing_and_stops_no_push() {
    let repo = Repo::with_hook();
    repo.ok("label HEAD clean");
    repo.commit_risky("engine");
    let import = prepare_import(&repo, 0);
    let hook = format!("{} origin url", repo.pre_push_command());
    let run_with_room =
        |kilobytes, arguments| with_room(&repo, kilobytes, &format!("'{FOREWARN}' {arguments}"));

    for kilobytes in [0, 8, 100] {
        run_with_room(kilobytes, import.as_str()).assert_fails(3, "record.sqlite");
        let answer = with_room(&repo, kilobytes, &hook).succeeded();
        assert_has(&answer.stdout, "forewarn: ");
    }
    run_with_room(0, "label HEAD defective").assert_fails(3, "record.sqlite");
    run_with_room(8, "index --rebuild").assert_fails(3, "cannot use the cache");

    assert_eq!(count_stored(&repo, "labels"), 1);
    assert_eq!(count_stored(&repo, "runs"), 0);
    assert_eq!(repo.json(&import)["reports"][0]["duplicate"], false);
    assert_has(&repo.push("").succeeded().stderr, "1 risky");
}

#[test]
fn results_that_cannot_be_stored_are_shown_all_the_same() {
    let repo = Repo::python();
    repo.test("").succeeded();
    let refuse_runs = "import sqlite3; sqlite3.connect('.git/forewarn/record.sqlite').execute(
        \"CREATE TRIGGER full BEFORE INSERT ON runs BEGIN SELECT RAISE(ABORT, 'no room'); END\")";
    repo.exec("python3", ["-c", refuse_runs]).succeeded();

    repo.replace(PRICES, "return 3", "return 4");
    let output = repo.run("test");
    assert_eq!(output.status, 1);
    assert_has(&output.stdout, "1 failed");
    assert_has(
        &(output.stdout + &output.stderr),
        "the results were not stored",
    );
}

#[test]
fn a_damaged_record_is_left_as_it_is_and_the_error_says_how_to_recover() {
    let repo = Repo::python();
    let damaged = "this is no database, though it is long enough to hold the header of one";
    repo.write(".git/forewarn/record.sqlite", damaged);
    repo.run("label HEAD clean").assert_fails(3, ".recover");
    assert_eq!(repo.read(".git/forewarn/record.sqlite"), damaged);
}

fn damage_every_cache(repo: &Repo, damage: impl Fn(&mut Vec<u8>)) {
    for entry in fs::read_dir(repo.path.join(".git/forewarn")).unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().unwrap() == "cache" {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
    }
}

#[test]
fn every_cache_can_be_ruined_without_changing_an_answer() {
    let repo = Repo::python();
    repo.ok("test");
    repo.commit_edit(PRICES, "return 9", "return 8");
    let answers = || [repo.json("risk"), repo.json("order tests HEAD^!")];
    let expected = answers();

    damage_every_cache(&repo, Vec::clear);
    assert_eq!(answers(), expected);
    damage_every_cache(&repo, |bytes| bytes.reverse());
    assert_eq!(answers(), expected);
}

#[test]
fn the_exit_status_outlasts_the_reader_of_the_output() {
    let repo = Repo::new();
    repo.commit("Start", &[]);
    repo.write("untested.c", "int one = 1;\n");
    let cases = [
        ("diff --fail-under 1", 1),
        ("diff --fail-under 1 --format json", 1),
        ("diff --fail-under 1 --format markdown", 1),
        ("diff nonsense", 2),
        ("diff", 0),
    ];
    for (arguments, expected) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = repo.command(FOREWARN, arguments);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(
            command.status().unwrap().code(),
            Some(expected),
            "{arguments}"
        );
    }
}
