//! `eval risk`.

use proptest::prelude::*;

use crate::support::{CsvRow, DAY, Repo, assert_has, csv_rows, seeded_cases, unique_lines};

const HEADER: &str = "commit,time,fix,ns,nd,nf,entropy,la,ld,lt,ndev,age,nuc,exp,rexp,sexp,defective,found_after_days,test_finds";

struct Row {
    time: i64,
    added: u32,
    found_after: Option<i64>,
    test_finds: bool,
}

fn stream(length: i64) -> Vec<Row> {
    let mut random = fastrand::Rng::with_seed(5);
    let row = |n| {
        let added = 1 << random.u32(..9);
        let defective = random.u32(..400) < added;
        let found_after = defective.then(|| random.i64(1..200));
        Row {
            time: 1_400_000_000 + n * DAY / 2,
            added,
            found_after,
            test_finds: defective && random.bool(),
        }
    };
    (0..length).map(row).collect()
}

fn csv(rows: &[Row]) -> String {
    let line = |(n, row): (usize, &Row)| {
        let (defective, days) = row
            .found_after
            .map_or((0, String::new()), |days| (1, days.to_string()));
        format!(
            "c{n},{},0,1,1,2,0.5,{},3,90.5,2,4,7,30,9.5,12,{defective},{days},{}\n",
            row.time,
            row.added,
            u8::from(row.test_finds)
        )
    };
    format!(
        "{HEADER}\n{}",
        rows.iter().enumerate().map(line).collect::<String>()
    )
}

fn predictions(text: &str) -> Vec<CsvRow> {
    let folder = Repo::folder();
    folder.write("stream.csv", text);
    folder.ok(&["eval", "risk", "stream.csv", "--out", "out.csv"]);
    csv_rows(&folder.read("out.csv"))
}

proptest! {
    #![proptest_config(seeded_cases(3))]

    #[test]
    fn blanking_what_was_not_yet_known_changes_no_prediction(cut in 600..900_usize) {
        let mut rows = stream(950);
        let whole = predictions(&csv(&rows));
        rows.truncate(cut);
        let now = rows[cut - 1].time;
        for (n, row) in rows.iter_mut().enumerate() {
            row.found_after = row.found_after.filter(|days| row.time + days * DAY <= now);
            row.test_finds &= n >= 500 && whole[n - 500]["tested"] == "1";
        }
        prop_assert_eq!(predictions(&csv(&rows)), &whole[..cut - 500]);
    }
}

#[test]
fn it_learns_and_keeps_to_the_budget() {
    let folder = Repo::folder();
    folder.write("stream.csv", csv(&stream(1200)));
    let report = folder.json(&["eval", "risk", "stream.csv", "--test-share", "0.1"]);
    assert_eq!(report["commits"], 700);
    assert!(report["model"]["auc"].as_f64().unwrap() > 0.8);
    assert!(report["calibration_error"].as_f64().unwrap() < 0.1);
    assert!(
        (0.07..=0.1).contains(&report["share_tested"].as_f64().unwrap()),
        "{report}"
    );
}

#[test]
fn a_spreadsheets_copy_gives_the_same_result() {
    let clean = csv(&stream(560));
    let saved = clean
        .replace(HEADER, &HEADER.to_uppercase())
        .replace(',', ";")
        .replace('.', ",")
        .replace('\n', "\r\n;;\r\n");
    assert_eq!(
        predictions(&format!("\u{feff}Commits of 2014\r\n\r\n{saved}")),
        predictions(&clean)
    );
}

#[test]
fn a_bad_stream_names_its_cause_and_is_never_overwritten() {
    let (folder, clean) = (Repo::folder(), csv(&stream(5)));
    for (text, cause) in [
        (clean.replace("nuc", "nux"), "no column named nuc"),
        (clean.replace("90.5", "many"), "line 2: lt is `many`"),
        (clean.replace("c3", "c2"), "line 5"),
    ] {
        folder.write("stream.csv", text);
        folder
            .run(&["eval", "risk", "stream.csv"])
            .assert_fails(2, cause);
    }
    folder.write("stream.csv", clean);
    folder
        .run(&["eval", "risk", "stream.csv", "--out", "./stream.csv"])
        .assert_fails(2, "would be lost");
}

#[test]
fn the_backtest_of_a_repository_replays_its_live_scores() {
    let repo = Repo::with_history(300);
    for model in ["logistic", "odasc"] {
        assert_has(
            &repo.ok(&["eval", "risk", "--out", "../out.csv", "--model", model]),
            "lines added",
        );
        let live = repo.json(&["risk", "-n", "300", "--model", model]);
        let replayed = csv_rows(&repo.read("../out.csv"));
        assert_eq!(replayed.len(), 300);
        for (row, commit) in replayed
            .iter()
            .rev()
            .zip(live["commits"].as_array().unwrap())
        {
            assert_eq!(
                row["probability"].parse::<f32>().unwrap(),
                commit["probability"].as_f64().unwrap() as f32
            );
            assert_eq!(row["tested"] == "1", commit["advice"] == "generate-tests");
        }
    }
}

#[test]
fn the_papers_models_learn_and_only_the_inspectors_read_the_truth() {
    let folder = Repo::folder();
    folder.write("stream.csv", csv(&stream(1500)));
    for (model, reads_truth) in [
        ("odasc", false),
        ("humla", true),
        ("eco-humla", true),
        ("auditee", false),
    ] {
        let report = folder.json(&[
            "eval",
            "risk",
            "stream.csv",
            "--model",
            model,
            "--selector",
            "threshold",
        ]);
        assert!(
            report["model"]["auc"].as_f64().unwrap() > 0.75,
            "{model}: {report}"
        );
        assert_eq!(report["reads_truth"], reads_truth);
        assert_eq!(report["share_tested"], report["model"]["share_flagged"]);
    }
}

#[test]
#[ignore = "needs libtorch"]
fn the_dqn_finds_more_than_chance_would_and_looks_only_back() {
    let (folder, rows) = (
        Repo::folder().with_tool(crate::support::Tool::Worker),
        stream(1500),
    );
    let run = |rows: &[Row]| {
        folder.write("stream.csv", csv(rows));
        let report = folder.json(&[
            "eval",
            "risk",
            "stream.csv",
            "--selector=dqn",
            "--test-share=0.2",
            "--out=out.csv",
        ]);
        (report, csv_rows(&folder.read("out.csv")))
    };
    let (report, whole) = run(&rows);
    let figure = |pointer| report.pointer(pointer).unwrap().as_f64().unwrap();
    assert!(
        figure("/defects_tested") > 2.0 * figure("/share_tested"),
        "{report}"
    );
    assert!(
        [0.2, figure("/default_selector/share_tested")]
            .iter()
            .all(|share| (figure("/share_tested") - share).abs() < 0.04)
    );
    assert_eq!(run(&rows[..800]).1, &whole[..300]);
}

#[test]
fn insights_count_fixes_through_renames_and_leave_out_deleted_files() {
    let repo = Repo::new();
    repo.commit(
        "Start",
        &[
            ("old.py", &unique_lines("a", 30)),
            ("gone.py", &unique_lines("b", 30)),
        ],
    );
    let fix = |path, line: u32| {
        repo.replace(path, &format!("compute({line})"), "None");
        repo.commit("Fix a crash", &[]);
    };
    fix("old.py", 1);
    fix("gone.py", 1);
    repo.git(&["branch", "side"]);
    repo.git(&["mv", "old.py", "new.py"]);
    repo.git(&["rm", "gone.py"]);
    repo.commit("Tidy", &[]);
    fix("new.py", 10);
    repo.git(&["checkout", "side"]);
    fix("old.py", 20);
    repo.git(&["checkout", "-"]);
    repo.git(&["merge", "--no-edit", "side"]);

    let screen = repo
        .tui()
        .shows("Tidy")
        .press("6")
        .shows("Fixed most often")
        .shows("new.py")
        .screen()
        .contents();
    let files: Vec<_> = screen.lines().filter(|line| line.contains(".py")).collect();
    assert!(files.len() == 1 && files[0].contains("│   3 "), "{screen}");
}
