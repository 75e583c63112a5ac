//! `ci simulate`, and the Insights tab's page of builds.

use serde_json::{Value, json};

use crate::support::builds::builds_csv;
use crate::support::{DAY, JsonExt, Repo, assert_has, keys};

/// Returns the calibration of a team whose one server is fully loaded.
fn team() -> Value {
    let minutes = json!({"mean": 15, "sd": 3});
    json!({
        "commit_interval_minutes": 15,
        "p_pull_request": 0.5,
        "p_main_branch": 0.9,
        "p_pass_after_pass": 0.95,
        "p_fail_after_fail": 0.4,
        "p_skip_pull_request": 0,
        "p_skip_push": 0,
        "servers": 1,
        "build_minutes": {
            "pull_request_passed": minutes,
            "pull_request_failed": minutes,
            "push_passed": minutes,
            "push_failed": minutes,
        },
        "predictors": {
            "always": {"f_ff": 1, "p_fp": 0, "f_pf": 1, "p_pp": 0},
            "oracle": {"f_ff": 1, "p_fp": 0, "f_pf": 0, "p_pp": 1},
        },
    })
}

fn folder_with_calibration(calibration: &Value) -> Repo {
    let folder = Repo::folder();
    folder.write("team.json", calibration.to_string());
    folder
}

fn team_folder() -> Repo {
    folder_with_calibration(&json!({"projects": {"ours": team()}}))
}

fn simulate(folder: &Repo, flags: &str) -> Value {
    let command = format!("ci simulate --calibration team.json --runs 120 {flags}");
    folder.json(command)
}

/// Returns the CI time saved by skipping every build that is predicted to pass.
fn saved_by_skipping_all(report: &Value) -> f64 {
    report["policies"]["skip-100"]["ci_saved"].number()
}

#[test]
fn savings_follow_the_policy() {
    let report = simulate(&team_folder(), "");
    let policies = &report["policies"];
    assert_eq!(policies["always"]["ci_saved"], 0.0);
    assert_eq!(policies["always"]["wait_saved"], 0.0);
    assert_eq!(policies["oracle"], policies["ideal"]);
    let saved_by_skipping_some = &policies["skip-20"]["ci_interval"];
    assert!(saved_by_skipping_some[0].number() > 0.0);
    assert!(saved_by_skipping_some[1].number() < saved_by_skipping_all(&report));
    assert!(report["recommended"].is_string());
}

#[test]
fn the_result_depends_on_the_seed_and_not_on_the_number_of_threads() {
    let folder = team_folder();
    let usual = simulate(&folder, "");
    let one_thread = folder.with_variable("RAYON_NUM_THREADS", 1);
    assert_eq!(simulate(&one_thread, "--project OURS"), usual);
    assert_ne!(simulate(&folder, "--seed 2"), usual);
}

#[test]
fn skipping_is_not_worth_it_when_the_servers_are_idle() {
    let folder = team_folder();
    for flags in ["--servers 6", "--commit-rate 2", "--duration 30s"] {
        assert_has(&simulate(&folder, flags)["recommendation"], "not worth it");
    }
}

#[test]
fn bisecting_saves_more_when_commits_come_fast() {
    let report = simulate(&team_folder(), "--commit-rate 300");
    let bisecting = report["policies"]["skip-100"]["bisecting"]["ci_saved"].number();
    assert!(bisecting > saved_by_skipping_all(&report) + 5.0, "{report}");
}

#[test]
fn skipping_saves_less_when_most_builds_fail() {
    let folder = team_folder();
    let usual = saved_by_skipping_all(&simulate(&folder, ""));
    let failing = saved_by_skipping_all(&simulate(&folder, "--failure-rate 0.9"));
    assert!(failing < 0.5 * usual, "{failing} against {usual}");
}

#[test]
fn an_impossible_calibration_is_named() {
    let cases = [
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
    ];
    for (pointer, value, cause) in cases {
        let mut calibration = team();
        *calibration.pointer_mut(pointer).unwrap() = value;
        folder_with_calibration(&calibration)
            .run("ci simulate --calibration team.json")
            .assert_fails(2, cause);
    }
}

#[test]
fn one_of_several_projects_must_be_chosen() {
    folder_with_calibration(&json!({"projects": {"a": team(), "b": team()}}))
        .run("ci simulate --calibration team.json")
        .assert_fails(2, "it has a, b");
}

#[test]
fn a_failure_rate_over_one_is_refused() {
    Repo::folder()
        .run("ci simulate --failure-rate 1.5")
        .assert_fails(2, "between 0 and 1");
}

#[test]
fn too_few_builds_are_refused() {
    let folder = Repo::folder();
    folder.write("few.csv", builds_csv(5));
    let refused = folder.run("ci simulate few.csv");
    refused.assert_fails(2, "too few builds: 5");
}

/// Returns ten days of 24 builds that start 20 minutes apart. Of every ten, the first two fail.
fn regular_builds(duration: &str) -> String {
    const MIDNIGHT: i64 = 1_700_006_400;
    let mut table = String::from("Build,Started,Duration,Status\n");
    for build in 0..240 {
        let started = MIDNIGHT + build / 24 * DAY + build % 24 * 20 * 60;
        let status = if build % 10 < 2 { "failed" } else { "passed" };
        table += &format!("{build},{started},{duration},{status}\n");
    }
    table
}

#[test]
fn the_calibration_comes_from_the_record_and_can_be_given_back() {
    let repo = Repo::with_history(5);
    // The second import corrects the durations of the first, which were read as seconds.
    repo.import("builds.csv", regular_builds("20"));
    repo.import("builds.csv", regular_builds("0:20:00"));

    let report = repo.json("ci simulate --runs 50");
    let calibration = &report["calibration"];
    assert_eq!(calibration["commit_interval_minutes"], 20.0);
    assert_eq!(calibration["p_fail_after_fail"], 0.5);
    assert_eq!(calibration["servers"], 1.0);
    assert_eq!(calibration["build_minutes"]["push_passed"]["mean"], 20.0);

    repo.write("../again.json", report.to_string());
    let again = repo.json("ci simulate --runs 50 --calibration ../again.json");
    assert_eq!(
        again["policies"]["forewarn"],
        report["policies"]["forewarn"]
    );
}

#[test]
fn the_insights_tab_shows_imported_builds_and_follows_the_what_if_keys() {
    let repo = Repo::with_history(5);
    let mut tui = repo.tui();
    tui.shows("Extend part");
    tui.press("6").shows("Fixed most often");
    tui.press(keys::TAB).shows("No builds are on record");

    repo.import("builds.csv", regular_builds("0:20:00"));
    tui.press(keys::CTRL_R).shows("240 builds, 48 failed");
    tui.shows("chance that CI fails").shows("Batch ");
    // The first setting is the number of commits a day.
    tui.shows("24.0");
    tui.press("+").shows("30.0");
    tui.press("k++++").shows("not worth it");
}
