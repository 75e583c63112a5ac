//! `eval risk`, which replays a stream of commits and judges the predictions.

use proptest::prelude::*;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::support::{CsvRow, DAY, JsonExt, Repo, Tool, assert_has, csv_rows, seeded_cases};

const HEADER: &str = "commit,time,fix,ns,nd,nf,entropy,la,ld,lt,ndev,age,nuc,exp,rexp,sexp,\
    defective,found_after_days,test_finds";
/// A backtest of a file only learns from this many of its first commits, and predicts the rest.
const WARM_UP: usize = 500;

/// A made-up commit. Its other features are the same for all commits.
struct Commit {
    time: i64,
    lines_added: u32,
    /// This is `None` for a commit with no defect.
    found_after_days: Option<i64>,
    generated_tests_find_it: bool,
}

/// Returns two commits a day, which are the more often defective the more lines they add.
fn stream(length: i64) -> Vec<Commit> {
    let mut random = SmallRng::seed_from_u64(5);
    let mut commits = Vec::new();
    for number in 0..length {
        let mut commit = Commit {
            time: 1_400_000_000 + number * DAY / 2,
            lines_added: 1 << random.gen_range(0..9),
            found_after_days: None,
            generated_tests_find_it: false,
        };
        if random.gen_ratio(commit.lines_added, 400) {
            commit.found_after_days = Some(random.gen_range(1..200));
            commit.generated_tests_find_it = random.gen_bool(0.5);
        }
        commits.push(commit);
    }
    commits
}

fn to_csv(commits: &[Commit]) -> String {
    let mut table = format!("{HEADER}\n");
    for (number, commit) in commits.iter().enumerate() {
        let features = format!("0,1,1,2,0.5,{},3,90.5,2,4,7,30,9.5,12", commit.lines_added);
        let label = match commit.found_after_days {
            Some(days) => format!("1,{days}"),
            None => "0,".to_owned(),
        };
        let test_finds = u8::from(commit.generated_tests_find_it);
        table += &format!(
            "c{number},{},{features},{label},{test_finds}\n",
            commit.time
        );
    }
    table
}

fn folder_with_stream(table: &str) -> Repo {
    let folder = Repo::folder();
    folder.write("stream.csv", table);
    folder
}

fn predictions(table: &str) -> Vec<CsvRow> {
    let folder = folder_with_stream(table);
    folder.ok("eval risk stream.csv --out out.csv");
    csv_rows(&folder.read("out.csv"))
}

/// Erases the defects that nobody had found by the last commit, and the results of tests that
/// were never generated.
fn forget_what_was_unknown(commits: &mut [Commit], predictions: &[CsvRow]) {
    let now = commits.last().unwrap().time;
    for (number, commit) in commits.iter_mut().enumerate() {
        if let Some(days) = commit.found_after_days
            && commit.time + days * DAY > now
        {
            commit.found_after_days = None;
        }
        let was_tested = number >= WARM_UP && predictions[number - WARM_UP]["tested"] == "1";
        if !was_tested {
            commit.generated_tests_find_it = false;
        }
    }
}

proptest! {
    #![proptest_config(seeded_cases(3))]

    #[test]
    fn blanking_what_was_not_yet_known_changes_no_prediction(length in 600..900_usize) {
        let mut commits = stream(950);
        let with_hindsight = predictions(&to_csv(&commits));
        commits.truncate(length);
        forget_what_was_unknown(&mut commits, &with_hindsight);
        prop_assert_eq!(predictions(&to_csv(&commits)), &with_hindsight[..length - WARM_UP]);
    }
}

#[test]
fn the_default_model_learns_and_keeps_to_the_budget() {
    let folder = folder_with_stream(&to_csv(&stream(1200)));
    let report = folder.json("eval risk stream.csv --test-share 0.1");
    assert_eq!(report["commits"], 1200 - WARM_UP);
    assert!(report["model"]["auc"].number() > 0.8, "{report}");
    assert!(report["calibration_error"].number() < 0.1, "{report}");
    let share_tested = report["share_tested"].number();
    assert!((0.07..=0.1).contains(&share_tested), "{report}");
}

#[test]
fn a_spreadsheets_copy_gives_the_same_result() {
    let original = to_csv(&stream(560));
    let rows = original
        .replace(HEADER, &HEADER.to_uppercase())
        .replace(',', ";")
        .replace('.', ",")
        .replace('\n', "\r\n;;\r\n");
    let copy = format!("\u{feff}Commits of 2014\r\n\r\n{rows}");
    assert_eq!(predictions(&copy), predictions(&original));
}

#[test]
fn a_bad_stream_names_its_cause() {
    let good = to_csv(&stream(5));
    for (table, cause) in [
        (good.replace("nuc", "nux"), "no column named nuc"),
        (good.replace("90.5", "many"), "line 2: lt is `many`"),
        (good.replace("c3", "c2"), "line 5"),
    ] {
        let refused = folder_with_stream(&table).run("eval risk stream.csv");
        refused.assert_fails(2, cause);
    }
}

#[test]
fn the_stream_is_never_overwritten() {
    folder_with_stream(&to_csv(&stream(5)))
        .run("eval risk stream.csv --out ./stream.csv")
        .assert_fails(2, "would be lost");
}

#[test]
fn the_backtest_of_a_repository_replays_its_live_scores() {
    let repo = Repo::with_history(300);
    for model in ["boosted", "logistic", "odasc"] {
        let report = repo.ok(format!("eval risk --out ../out.csv --model {model}"));
        assert_has(&report, "lines added");
        let replayed = csv_rows(&repo.read("../out.csv"));
        assert_eq!(replayed.len(), 300);

        let live = repo.json(format!("risk -n 300 --model {model}"));
        for (row, commit) in replayed.iter().rev().zip(live["commits"].items()) {
            let probability: f32 = row["probability"].parse().unwrap();
            assert_eq!(probability, commit["probability"].number() as f32);
            // No generator can work on a commit that only adds a file, so that gets no advice.
            let adds_a_file = commit["reasons"][0].text().contains("of new code");
            let is_advised = row["tested"] == "1" && !adds_a_file;
            assert_eq!(is_advised, commit["advice"] == "generate-tests");
        }
    }
}

#[test]
fn the_papers_models_learn_and_only_the_inspectors_read_the_truth() {
    let folder = folder_with_stream(&to_csv(&stream(1500)));
    for (model, reads_truth) in [
        ("odasc", false),
        ("humla", true),
        ("eco-humla", true),
        ("auditee", false),
    ] {
        let command = format!("eval risk stream.csv --model {model} --selector threshold");
        let report = folder.json(command);
        assert!(report["model"]["auc"].number() > 0.75, "{model}: {report}");
        assert_eq!(report["reads_truth"], reads_truth);
        assert_eq!(report["share_tested"], report["model"]["share_flagged"]);
    }
}

#[test]
#[ignore = "needs libtorch"]
fn the_dqn_finds_more_than_chance_would_and_looks_only_back() {
    let command = "eval risk stream.csv --selector dqn --test-share 0.2 --out out.csv";
    let commits = stream(1500);
    let folder = folder_with_stream(&to_csv(&commits)).with_tool(Tool::Worker);
    let report = folder.json(command);
    let share_tested = report["share_tested"].number();
    let defects_tested = report["defects_tested"].number();
    assert!(defects_tested > 2.0 * share_tested, "{report}");
    assert!((share_tested - 0.2).abs() < 0.04, "{report}");
    let default_share = report["default_selector"]["share_tested"].number();
    assert!((share_tested - default_share).abs() < 0.04, "{report}");

    let with_hindsight = csv_rows(&folder.read("out.csv"));
    folder.write("stream.csv", to_csv(&commits[..800]));
    folder.json(command);
    let without_hindsight = csv_rows(&folder.read("out.csv"));
    assert_eq!(without_hindsight, &with_hindsight[..800 - WARM_UP]);
}
