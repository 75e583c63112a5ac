//! The fixed projects and data that the snapshots are taken on.
//!
//! The data comes from arithmetic and not from a random number crate, whose numbers may change
//! between its versions.

use std::fmt::Write;
use std::fs::File;

use indoc::writedoc;

use crate::support::Repo;

const DAY: usize = 86_400;
/// The time of the first made-up commit, in 2014.
const HISTORY_START: usize = 1_400_000_000;
/// The time of the first made-up build, in 2023.
const BUILDS_START: usize = 1_700_000_040;

/// A Python project whose branch has a harmless commit, one that breaks two tests, and one that
/// adds an untested module.
pub fn python_shop() -> Repo {
    let repo = Repo::new();
    commit_folder(&repo, "python/1-start", "Add the shop");
    repo.git("switch --create offers");
    commit_folder(&repo, "python/2-limit-weight", "Refuse heavy parcels");
    commit_folder(&repo, "python/3-break-discount", "Double the discount");
    commit_folder(&repo, "python/4-add-tax", "Add tax");
    repo.write_user_file(
        "config.toml",
        r#"generate.command = 'cp "$HOME/inputs/generated.py" "$FOREWARN_OUT"'"#,
    );
    add_inputs(&repo);
    repo
}

/// A Java project with cycles among its classes, whose branch changes methods in every way.
pub fn java_shop() -> Repo {
    let repo = Repo::new();
    commit_folder(&repo, "java/1-start", "Add the shop");
    repo.git("switch --create parcels");
    commit_folder(&repo, "java/2-rework-cart", "Charge more for heavy parcels");
    add_inputs(&repo);
    repo
}

/// A repository with enough history to learn from. Most of its large additions are soon fixed.
pub fn long_history() -> Repo {
    let repo = Repo::new();
    repo.write("../history", fast_import_script(160));
    let script = File::open(repo.path.join("../history")).unwrap();
    let mut import = repo.command("git", "fast-import --quiet");
    assert!(import.stdin(script).status().unwrap().success());
    repo.git("reset --hard");
    add_inputs(&repo);
    repo
}

/// Writes the files that commands read into `../inputs`. This comes last, since a coverage report
/// that is older than its source is called stale.
fn add_inputs(repo: &Repo) {
    let inputs = repo.at("../inputs");
    inputs.copy_project("snapshots/inputs");
    inputs.write("builds.csv", builds_table(200));
    inputs.write("test-history/runs.csv", test_runs_table(30));
}

/// Lays a folder of `tests/projects/snapshots/` over the working tree, and commits the result.
fn commit_folder(repo: &Repo, folder: &str, message: &str) {
    repo.copy_project(&format!("snapshots/{folder}"));
    repo.commit(message, &[]);
}

/// A commit a day by three authors, in the format of `git fast-import`.
fn fast_import_script(commits: usize) -> String {
    let mut files = vec![Vec::<String>::new(); 5];
    let mut faulty_file_and_line: Option<(usize, usize)> = None;
    let mut script = String::new();
    for number in 0..commits {
        let file;
        let message;
        if let Some((faulty_file, line)) = faulty_file_and_line.take_if(|_| number % 4 == 3) {
            file = faulty_file;
            message = format!("Fix fault {number}");
            files[file][line] = format!("mended_{number} = 1\n");
        } else {
            file = number * number % 7 % files.len();
            message = format!("Extend part {number}");
            let is_large = number % 6 == 0;
            let is_faulty = if is_large {
                number % 5 != 0
            } else {
                number % 23 == 0
            };
            if is_faulty {
                faulty_file_and_line = Some((file, files[file].len()));
            }
            let size = if is_large { 30 } else { 1 + number % 5 };
            let added = (0..size).map(|line| format!("value_{number}_{line} = compute({line})\n"));
            files[file].extend(added);
        }
        let author = number % 7 % 3;
        let time = HISTORY_START + number * DAY;
        let text = files[file].concat();
        writedoc!(
            script,
            "
            commit refs/heads/main
            committer Dev{author} <dev{author}@example.org> {time} +0000
            data {message_bytes}
            {message}
            M 644 inline src/part{file}.py
            data {text_bytes}
            {text}
            ",
            message_bytes = message.len(),
            text_bytes = text.len(),
        )
        .unwrap();
    }
    script
}

/// Builds that overlap, and that tend to fail on a large change and right after a failure.
fn builds_table(builds: usize) -> String {
    let mut table = "build,time,seconds,result,branch,is_pull_request,src_churn\n".to_owned();
    let mut time = BUILDS_START;
    let mut failed = false;
    for build in 0..builds {
        let churn = 1 << (build * 7 % 9);
        failed = if failed {
            build % 2 == 0
        } else {
            churn > 100 && build % 5 < 3
        };
        time += 60 * (1 + build * 37 % 59);
        let started = jiff::Timestamp::from_second(time as i64).unwrap();
        let seconds = 600 + build * 211 % 1500;
        let result = if failed { "failed" } else { "passed" };
        let is_pull_request = build % 4 == 1;
        writeln!(
            table,
            "{build},{started},{seconds},{result},main,{is_pull_request},{churn}"
        )
        .unwrap();
    }
    table
}

/// Runs of five tests, of which the first three fail in turn.
fn test_runs_table(runs: usize) -> String {
    let names = ["camera", "battery", "network", "keyboard", "screen"];
    let mut table = "run,test,outcome,seconds\n".to_owned();
    for run in 0..runs {
        for (position, name) in names.iter().enumerate() {
            let fails = position == run / 2 % 3;
            let outcome = if fails { "fail" } else { "pass" };
            let seconds = names.len() - position;
            writeln!(table, "{run},test_{name},{outcome},{seconds}").unwrap();
        }
    }
    table
}
