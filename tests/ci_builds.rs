//! Builds in, and predictions out.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::hook_push::{push, pushing_clone};
use crate::support::projects::PRICES;
use crate::support::{
    FOREWARN, ROOT, Repo, Tool, assert_has, assert_lacks, csv_rows, seeded_cases,
};

const START: i64 = 1_700_000_040;

/// Failures come in runs, and builds overlap.
pub fn history(builds: usize, spell: impl Fn(jiff::Timestamp) -> String) -> String {
    let (mut draw, mut fails, mut time) = (fastrand::Rng::with_seed(4), false, START);
    let row = |build| {
        let churn = 1 << draw.u32(..9);
        (fails, time) = (
            draw.u32(..1000) < if fails { 600 } else { churn * 2 },
            time + 60 * draw.i64(1..60),
        );
        let (time, result) = (
            spell(jiff::Timestamp::from_second(time).unwrap()),
            ["passed", "failed"][usize::from(fails)],
        );
        format!(
            "{build},{time},{},{result},main,{churn}\n",
            draw.u32(600..2400)
        )
    };
    format!(
        "build,time,seconds,result,branch,src_churn\n{}",
        (0..builds).map(row).collect::<String>()
    )
}

pub fn plain_history(builds: usize) -> String {
    history(builds, |time| time.to_string())
}

fn predictions(text: &str) -> String {
    let folder = Repo::folder();
    folder.write("builds.csv", text);
    folder.ok(&["eval", "builds", "builds.csv", "--out", "out.csv"]);
    folder.read("out.csv")
}

fn import(repo: &Repo, file: &str, content: impl ToString) -> Value {
    repo.write(&format!("../{file}"), content.to_string());
    repo.json(&["import", &format!("../{file}")])["reports"][0].take()
}

/// In the form of `gh run list --json`.
fn run(id: u32, commit: &str, workflow: &str, minute: i64, conclusion: &str) -> Value {
    let at = |minute: i64| {
        jiff::Timestamp::from_second(START + 60 * minute)
            .unwrap()
            .to_string()
    };
    json!({"databaseId": id, "attempt": 1, "workflowName": workflow, "event": "push", "headBranch": "main", "headSha": commit,
        "conclusion": conclusion, "createdAt": at(minute), "startedAt": at(minute), "updatedAt": at(minute + 5)})
}

fn with(mut value: Value, key: &str, new: impl Into<Value>) -> Value {
    value[key] = new.into();
    value
}

#[test]
fn it_beats_the_previous_result_and_reports_first_failures_apart() {
    let folder = Repo::folder();
    folder.write("builds.csv", plain_history(1000));
    let report = folder.json(&["eval", "builds", "builds.csv"]);
    let figure = |pointer| report.pointer(pointer).unwrap().as_f64().unwrap();
    assert_eq!(
        figure("/model/failed/count") + figure("/model/passed/count"),
        300.0
    );
    assert!(
        figure("/model/auc") > figure("/previous/auc") + 0.05,
        "{report}"
    );
    assert_eq!(
        [
            figure("/first_failures/previous/auc"),
            figure("/first_failures/previous/failed/recall")
        ],
        [0.5, 0.0]
    );
    let (precision, recall) = (
        figure("/model/failed/precision"),
        figure("/model/failed/recall"),
    );
    assert!(
        (figure("/model/failed/f2") - 5.0 * precision * recall / (4.0 * precision + recall)).abs()
            < 1e-9
    );
}

proptest! {
    #![proptest_config(seeded_cases(6))]

    #[test]
    fn a_build_that_has_not_finished_changes_no_prediction(cut in 120..300_usize) {
        let text = plain_history(300);
        let start = |row: &crate::support::CsvRow| row["time"].parse::<jiff::Timestamp>().unwrap().as_second();
        let rows = csv_rows(&text);
        let mut lines: Vec<_> = text.lines().take(cut + 1).map(String::from).collect();
        for (line, row) in lines[1..].iter_mut().zip(&rows) {
            if start(row) + row["seconds"].parse::<i64>().unwrap() > start(&rows[cut - 1]) {
                *line = line.replace(&row["result"], if row["result"] == "passed" { "failed" } else { "passed" });
            }
        }
        prop_assert!(predictions(&text).starts_with(&predictions(&lines.join("\n"))));
    }
}

#[test]
fn a_spreadsheets_copy_gives_the_same_predictions() {
    let clean = predictions(&plain_history(120));
    for format in [
        "%d.%m.%Y %H:%M",
        "%-m/%-d/%Y %-I:%M %p",
        "%Y-%m-%d %H:%M:%S",
    ] {
        let text = history(120, |time| time.strftime(format).to_string())
            .replace(',', ";")
            .replace("failed", "FAILED");
        let mut lines: Vec<_> = text.lines().collect();
        lines[1..].reverse();
        lines.extend([lines[7], ";;;;;", "900;2023-11-15 10:00;;Canceled;main;1"]);
        assert_eq!(
            predictions(&format!("\u{feff}Our builds\r\n\r\n{}", lines.join("\r\n"))),
            clean,
            "{format}"
        );
    }
}

#[test]
fn bad_builds_are_refused_with_the_cause_and_nothing_is_stored() {
    let (repo, good) = (Repo::with_history(3), plain_history(3));
    repo.write("../good.csv", &good);
    for (file, text, cause) in [
        (
            "a.csv",
            good.replace("seconds", "length"),
            "no column named seconds",
        ),
        (
            "a.csv",
            good.replacen("passed", "maybe", 1),
            "line 2: the result `maybe`",
        ),
        (
            "a.csv",
            format!("{good}9,03/04/2024 10:00,5,passed,main,1\n"),
            "the day or the month first",
        ),
        (
            "a.csv",
            format!("{good}\n9,1700000000,\"1,350\",passed,main,1\n").replace('\n', "\r\n"),
            "line 6: seconds is `1,350`, which may be thousands",
        ),
        (
            "a.csv",
            format!("{good}1.9E+10,1700000000,5,passed,main,1\n"),
            "has rounded an id",
        ),
        (
            "a.json",
            r#"[{"databaseId": 1, "status": "completed"}]"#.into(),
            "build 1: it has no `conclusion`",
        ),
        (
            "a.json",
            json!([run(1, "", "", 0, "success")]).to_string()[..50].into(),
            "is not JSON",
        ),
    ] {
        repo.write(&format!("../{file}"), text);
        repo.run(&["import", "../good.csv", &format!("../{file}")])
            .assert_fails(2, cause);
    }
    repo.run(&["ci", "predict"])
        .assert_fails(2, "no builds are on record");
}

#[test]
fn githubs_runs_become_one_verdict_for_each_push() {
    let repo = Repo::with_history(5);
    let [a, b, c] = ["@~4", "@~3", "@~2"].map(|revision| repo.git(&["rev-parse", revision]));
    let runs = json!([
        run(7, &c, "tests", 90, ""),
        with(run(6, &c, "nightly", 80, "failure"), "event", "schedule"),
        run(5, &c, "tests", 70, "cancelled"),
        run(4, &b, "lint", 30, "success"),
        run(3, &b, "tests", 31, "timed_out"),
        run(2, &a, "lint", 0, "startup_failure"),
        run(1, &a, "tests", 0, "success"),
    ]);
    let report = import(&repo, "runs.json", &runs);
    let counts = [
        "builds",
        "failed",
        "cancelled",
        "errored",
        "left_out",
        "matched",
    ]
    .map(|name| report[name].as_u64().unwrap());
    assert_eq!(counts, [5, 1, 1, 1, 2, 5]);
    assert_eq!(import(&repo, "runs.json", &runs)["duplicate"], true);
    assert_eq!(
        import(
            &repo,
            "runs.json",
            json!([with(run(3, &b, "tests", 50, "success"), "attempt", 2)])
        )["new"],
        1
    );

    let said = repo.json(&["ci", "predict"]);
    assert_eq!(
        [
            &said["builds"],
            &said["commits"],
            &said["last_passed"],
            &said["advice"]
        ],
        [&json!(2), &json!(3), &json!(a), &json!("run")]
    );
    assert_has(&said["reasons"], "the last build of main failed");
}

#[test]
fn gitlabs_pages_are_read_and_a_retry_does_not_hide_the_failure() {
    let repo = Repo::with_history(2);
    let pipeline = |id, status| {
        json!({"id": id, "iid": 1, "status": status, "source": "push", "ref": "main", "sha": repo.head(),
        "created_at": "2024-08-11T11:28:34.085Z", "updated_at": "2024-08-11T13:32:35.169+02:00"})
    };
    let invalid = with(pipeline(3, "failed"), "yaml_errors", "jobs is missing");
    let pages = format!(
        "{}\n{}{invalid}",
        json!([pipeline(1, "failed"), pipeline(2, "running")]),
        json!([])
    );
    let report = import(&repo, "pipelines", pages);
    assert_eq!(
        [&report["failed"], &report["errored"], &report["left_out"]],
        [1, 1, 1]
    );
    import(&repo, "pipelines", json!([pipeline(1, "success")]));
    assert_has(
        &repo.ok(&["ci", "predict"]),
        "the last build of main failed",
    );
}

#[test]
fn builds_join_to_commits_so_that_a_risky_push_is_built_and_a_safe_one_batched() {
    let repo = pushing_clone();
    repo.commit_docs("first");
    assert_lacks(&push(&repo, &[]).succeeded().stderr, "CI fails");
    let build = |(id, row): (u32, crate::support::CsvRow)| {
        let is_large = row["la"].parse::<f64>().unwrap() > 20.0 && row["fix"] == "0" && id < 60;
        run(
            id,
            &row["commit"],
            "tests",
            i64::from(id) * 600,
            if is_large { "failure" } else { "success" },
        )
    };
    import(
        &repo,
        "runs.json",
        Value::from_iter((0..).zip(repo.exported_commits()).map(build)),
    );

    repo.commit("Describe", &[("docs/note.md", "A note.\n")]);
    assert_has(
        &push(&repo, &[]).succeeded().stderr,
        "chance that CI fails; advice: batch",
    );
    let safe = repo.json(&["ci", "predict"]);
    repo.commit_risky("engine");
    let risky = repo.json(&["ci", "predict", "@~..@"]);
    assert!(
        risky["probability"].as_f64().unwrap() > 3.0 * safe["probability"].as_f64().unwrap(),
        "{safe} {risky}"
    );
    assert_eq!([&safe["advice"], &risky["advice"]], ["batch", "run"]);
    push(&repo, &[]).succeeded();
    repo.commit("Describe more", &[("docs/note.md", "Another.\n")]);
    assert_has(&push(&repo, &[]).succeeded().stderr, "advice: run it now");
}

#[test]
#[ignore = "needs actionlint"]
fn the_workflow_in_the_docs_passes_actionlint_and_its_steps_find_a_culprit() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/ci.md")).unwrap();
    let workflow = page
        .split("```yaml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let repo = Repo::python();
    let path = format!(
        "{}:{}:$PATH",
        FOREWARN.trim_end_matches("/forewarn"),
        Tool::Workflows.path("workflows/bin")
    );
    let shell = |script: &str| {
        let given = format!(
            "PATH={path} RUNNER_TEMP=.. GITHUB_OUTPUT=../output GITHUB_STEP_SUMMARY=../summary GITHUB_REF_NAME=main"
        );
        repo.exec(
            "bash",
            &[
                "-ec",
                &format!(
                    "{given} GITHUB_SHA={0} GITHUB_RUN_ID={0}\n{script}",
                    repo.head()
                ),
            ],
        )
    };
    repo.write("../tests.yml", workflow);
    shell("actionlint ../tests.yml").succeeded();

    let step = |name: &str| {
        let script = workflow
            .split(name)
            .nth(1)
            .unwrap()
            .split("run:")
            .nth(1)
            .unwrap();
        script
            .trim_start_matches([' ', '|'])
            .lines()
            .enumerate()
            .take_while(|(number, line)| *number == 0 || line.starts_with("         "))
            .map(|(_, line)| format!("{line}\n"))
            .collect::<String>()
    };
    let good = repo.head();
    shell(&step("name: Test")).succeeded();
    repo.commit_edit(PRICES, "total - RATE", "total + RATE");
    let culprit = repo.head();
    repo.commit_docs("later");
    shell(&step("id: predict")).succeeded();
    assert_eq!(repo.read("../output"), format!("advice=run\ngood={good}\n"));
    assert_eq!(shell(&step("name: Test")).status, 1);
    shell(&format!("GOOD={good}\n{}", step("name: Find the culprit"))).succeeded();
    assert_has(&repo.read("../summary"), &culprit[..8]);
}
