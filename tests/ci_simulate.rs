//! `ci simulate`, and the Insights tab's page of builds.

use serde_json::{Value, json};

use crate::ci_builds::plain_history;
use crate::support::{Repo, assert_has};

fn team() -> Value {
    let minutes = json!({"mean": 15, "sd": 3});
    json!({
        "commit_interval_minutes": 15, "p_pull_request": 0.5, "p_main_branch": 0.9, "p_pass_after_pass": 0.95, "p_fail_after_fail": 0.4,
        "p_skip_pull_request": 0, "p_skip_push": 0, "servers": 1,
        "build_minutes": {"pull_request_passed": minutes, "pull_request_failed": minutes, "push_passed": minutes, "push_failed": minutes},
        "predictors": {"always": {"f_ff": 1, "p_fp": 0, "f_pf": 1, "p_pp": 0}, "oracle": {"f_ff": 1, "p_fp": 0, "f_pf": 0, "p_pp": 1}},
    })
}

fn simulate(folder: &Repo, flags: &str) -> Value {
    folder.json(
        &format!("ci simulate --calibration team.json --runs 120 {flags}")
            .split_whitespace()
            .collect::<Vec<_>>(),
    )
}

#[test]
fn savings_follow_the_policy_and_the_what_if_flags() {
    let folder = Repo::folder();
    folder.write(
        "team.json",
        json!({"projects": {"ours": team()}}).to_string(),
    );
    let saved = |report: &Value, pointer: &str| {
        report["policies"]
            .pointer(pointer)
            .unwrap()
            .as_f64()
            .unwrap()
    };
    let usual = simulate(&folder, "");
    assert_eq!(
        [
            saved(&usual, "/always/ci_saved"),
            saved(&usual, "/always/wait_saved")
        ],
        [0.0; 2]
    );
    assert_eq!(usual["policies"]["oracle"], usual["policies"]["ideal"]);
    assert!(
        0.0 < saved(&usual, "/skip-20/ci_interval/0")
            && saved(&usual, "/skip-20/ci_interval/1") < saved(&usual, "/skip-100/ci_saved")
    );
    assert!(usual["recommended"].is_string());
    assert_eq!(
        simulate(
            &folder.with_variable("RAYON_NUM_THREADS", 1),
            "--project OURS"
        ),
        usual
    );
    assert_ne!(simulate(&folder, "--seed 2"), usual);

    for idle in ["--servers 6", "--commit-rate 2", "--duration 30s"] {
        assert_has(&simulate(&folder, idle)["recommendation"], "not worth it");
    }
    let busy = simulate(&folder, "--commit-rate 300");
    assert!(
        saved(&busy, "/skip-100/bisecting/ci_saved") > saved(&busy, "/skip-100/ci_saved") + 5.0,
        "{busy}"
    );
    assert!(
        saved(
            &simulate(&folder, "--failure-rate 0.9"),
            "/skip-100/ci_saved"
        ) < 0.5 * saved(&usual, "/skip-100/ci_saved")
    );
}

#[test]
fn what_cannot_be_simulated_is_named() {
    let folder = Repo::folder();
    for (pointer, value, cause) in [
        (
            "/p_main_branch",
            json!(1.2),
            "p_main_branch is 1.2, and a probability must be from 0 to 1",
        ),
        (
            "/predictors/always/p_pp",
            json!(-0.1),
            "always.p_pp is -0.1",
        ),
        (
            "/commit_interval_minutes",
            json!(0),
            "commit_interval_minutes is 0",
        ),
        ("/servers", json!(0), "servers is 0"),
        (
            "/build_minutes/push_failed/sd",
            json!(-1),
            "push_failed.sd is -1",
        ),
    ] {
        let mut team = team();
        *team.pointer_mut(pointer).unwrap() = value;
        folder.write("team.json", team.to_string());
        folder
            .run(&["ci", "simulate", "--calibration", "team.json"])
            .assert_fails(2, cause);
    }
    folder.write(
        "team.json",
        json!({"projects": {"a": team(), "b": team()}}).to_string(),
    );
    folder
        .run(&["ci", "simulate", "--calibration", "team.json"])
        .assert_fails(2, "it has a, b");
    folder
        .run(&["ci", "simulate", "--failure-rate", "1.5"])
        .assert_fails(2, "between 0 and 1");
    folder.write("few.csv", plain_history(5));
    folder
        .run(&["ci", "simulate", "few.csv"])
        .assert_fails(2, "too few builds: 5");
}

#[test]
fn it_calibrates_itself_from_the_record_and_the_tui_follows_the_what_if_keys() {
    let repo = Repo::with_history(5);
    let mut tui = repo.tui();
    tui.shows("Extend part")
        .press("6")
        .shows("Fixed most often")
        .press("\t")
        .shows("No builds are on record");
    let row = |n: i64| {
        format!(
            "{n},{},0:20:00,{}\n",
            n / 24 * 86_400 + 1_700_006_400 + n % 24 * 1200,
            ["failed", "passed"][usize::from(n % 10 > 1)]
        )
    };
    let builds = format!(
        "Build,Started,Duration,Status\n{}",
        (0..240).map(row).collect::<String>()
    );
    for version in [builds.replace("0:20:00", "20"), builds] {
        repo.write("../builds.csv", version);
        repo.ok(&["import", "../builds.csv"]);
    }

    let report = repo.json(&["ci", "simulate", "--runs", "50"]);
    let team = &report["calibration"];
    let numbers = [
        "/commit_interval_minutes",
        "/p_fail_after_fail",
        "/servers",
        "/build_minutes/push_passed/mean",
    ];
    assert_eq!(
        numbers.map(|pointer| team.pointer(pointer).unwrap().as_f64().unwrap()),
        [20.0, 0.5, 1.0, 20.0]
    );
    repo.write("../again.json", report.to_string());
    let again = repo.json(&[
        "ci",
        "simulate",
        "--runs",
        "50",
        "--calibration",
        "../again.json",
    ]);
    assert_eq!(
        again["policies"]["forewarn"],
        report["policies"]["forewarn"]
    );

    tui.press("\x12")
        .shows("240 builds, 48 failed")
        .shows("chance that CI fails")
        .shows("24.0")
        .shows("Batch ");
    tui.press("+")
        .shows("30.0")
        .press("k++++")
        .shows("not worth it");
}
