//! The record survives kills, crowds and a full disk, and the rest rebuilds itself.

use std::process::Stdio;
use std::time::Instant;

use crate::ci_builds::plain_history;
use crate::hook_push::{push, pushing_clone};
use crate::support::projects::PRICES;
use crate::support::{FOREWARN, Repo, assert_has};

const CASES: usize = 3000;

fn write_report(repo: &Repo, run: usize) -> String {
    let cases: String = (0..CASES)
        .map(|case| format!("<testcase classname='r{run}.A' name='t{case}'/>"))
        .collect();
    repo.write(
        &format!("../{run}.xml"),
        format!("<testsuite>{cases}</testsuite>"),
    );
    format!("../{run}.xml")
}

/// After checking that SQLite finds the record whole.
#[track_caller]
fn stored(repo: &Repo, sql: &str) -> u32 {
    let record = rusqlite::Connection::open(repo.path.join(".git/forewarn/record.sqlite")).unwrap();
    assert_eq!(
        record
            .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
            .unwrap(),
        "ok"
    );
    record.query_row(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn kills_at_random_moments_leave_whole_runs_and_nothing_lying_about() {
    let temporary = tempfile::tempdir().unwrap();
    let (repo, mut draw) = (
        Repo::python().with_variable("TMPDIR", temporary.path().display()),
        fastrand::Rng::with_seed(1),
    );
    repo.ok(&["label", "HEAD", "defective"]);
    repo.replace(PRICES, "return 9", "return 4 + 5");
    let reports: Vec<_> = (0..7).map(|run| write_report(&repo, run)).collect();
    let imports: Vec<_> = reports
        .iter()
        .map(|report| vec!["import", report])
        .collect();
    for commands in [
        imports,
        vec![vec!["test"]; 4],
        vec![vec!["test", "--commit", "HEAD"]; 4],
        vec![vec!["risk", "--worktree"]; 6],
    ] {
        // The first shows how long there is to strike in.
        let started = Instant::now();
        repo.ok(&commands[0]);
        let length = started.elapsed();
        for command in &commands[1..] {
            let mut child = repo
                .command(FOREWARN, command)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(length.mul_f64(draw.f64()));
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }
    reports
        .iter()
        .for_each(|report| drop(repo.ok(&["import", report])));
    repo.ok(&["test"]);
    assert_eq!(
        stored(
            &repo,
            &format!("SELECT count(*) FROM runs WHERE tests = {CASES}")
        ),
        7
    );
    assert_eq!(repo.score("HEAD")["label"], "defective");
    assert_eq!(repo.git(&["status", "--porcelain"]), format!("M {PRICES}"));
    let left: Vec<_> = std::fs::read_dir(temporary.path())
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    assert!(left.is_empty(), "{left:?}");
}

#[test]
fn the_hook_the_tui_and_imports_can_run_at_once() {
    let repo = pushing_clone();
    let mut tui = repo.tui();
    repo.write("../builds.csv", plain_history(500));
    let files: Vec<_> = (0..3)
        .map(|run| write_report(&repo, run))
        .chain(["../builds.csv".into()])
        .collect();
    let start = |file: &String| {
        repo.command(FOREWARN, &["import", file])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let imports: Vec<_> = files.iter().chain(&files).map(start).collect();
    for tag in ["one", "two", "three"] {
        repo.commit_risky(tag);
        assert_has(&push(&repo, &[]).succeeded().stderr, "1 risky");
    }
    imports
        .into_iter()
        .for_each(|mut import| assert!(import.wait().unwrap().success()));
    tui.shows("Rework three").press("6\t").shows("500 builds");
    assert_eq!(stored(&repo, "SELECT count(*) FROM runs"), 3);
}

#[test]
fn a_full_disk_loses_nothing_and_stops_no_push() {
    let repo = pushing_clone();
    repo.ok(&["label", "HEAD", "clean"]);
    let (report, tip) = (write_report(&repo, 0), repo.commit_risky("engine"));
    // A limit on the size of files fails writes as a full disk does, and needs no privilege.
    let with_room = |kilobytes: u32, command: &str| {
        let refs = format!(
            "refs/heads/main {tip} refs/heads/main {}",
            repo.git(&["rev-parse", "@~"])
        );
        repo.exec(
            "bash",
            &[
                "-c",
                &format!(
                    "trap '' XFSZ; ulimit -f {kilobytes}; echo {refs} | '{FOREWARN}' {command}"
                ),
            ],
        )
    };
    for kilobytes in [0, 8, 100] {
        with_room(kilobytes, &format!("import {report}")).assert_fails(3, "record.sqlite");
        assert_has(
            &with_room(kilobytes, "hook pre-push origin url")
                .succeeded()
                .stdout,
            "forewarn: ",
        );
    }
    with_room(0, "label HEAD defective").assert_fails(3, "record.sqlite");
    with_room(8, "index --rebuild").assert_fails(3, "cannot use the cache");

    assert_eq!(
        [
            stored(&repo, "SELECT count(*) FROM labels"),
            stored(&repo, "SELECT count(*) FROM runs")
        ],
        [1, 0]
    );
    assert_eq!(
        repo.json(&["import", &report])["reports"][0]["duplicate"],
        false
    );
    assert_has(&push(&repo, &[]).succeeded().stderr, "1 risky");
}

#[test]
fn every_cache_can_be_ruined_without_changing_an_answer() {
    let repo = Repo::python();
    repo.ok(&["test"]);
    repo.commit_edit(PRICES, "return 9", "return 8");
    let answers = || {
        [
            repo.json(&["risk"]),
            repo.json(&["order", "tests", "HEAD^!"]),
        ]
    };
    let before = answers();
    for ruin in [
        |bytes: &mut Vec<u8>| bytes.clear(),
        |bytes: &mut Vec<u8>| bytes.reverse(),
    ] {
        let files = std::fs::read_dir(repo.path.join(".git/forewarn"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        for cache in files.filter(|file| file.file_stem().unwrap() == "cache") {
            let mut bytes = std::fs::read(&cache).unwrap();
            ruin(&mut bytes);
            std::fs::write(cache, bytes).unwrap();
        }
        assert_eq!(answers(), before);
    }
}
