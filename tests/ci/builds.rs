//! Importing builds from tables, GitHub and GitLab, and what `ci predict` makes of them.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::builds::{BUILDS_START, builds_csv};
use crate::support::{JsonExt, Repo, assert_has, assert_lacks};

/// Returns a run of five minutes, as `gh run list --json` prints it.
fn github_run(id: i64, commit: &str, workflow: &str, minute: i64, conclusion: &str) -> Value {
    let start = Timestamp::from_second(BUILDS_START + 60 * minute).unwrap();
    let end = Timestamp::from_second(BUILDS_START + 60 * (minute + 5)).unwrap();
    json!({
        "databaseId": id,
        "attempt": 1,
        "workflowName": workflow,
        "event": "push",
        "headBranch": "main",
        "headSha": commit,
        "conclusion": conclusion,
        "createdAt": start.to_string(),
        "startedAt": start.to_string(),
        "updatedAt": end.to_string(),
    })
}

/// Returns a pipeline as GitLab's API gives it.
fn gitlab_pipeline(id: u32, commit: &str, status: &str) -> Value {
    json!({
        "id": id,
        "iid": 1,
        "status": status,
        "source": "push",
        "ref": "main",
        "sha": commit,
        "created_at": "2024-08-11T11:28:34.085Z",
        "updated_at": "2024-08-11T13:32:35.169+02:00",
    })
}

/// Imports a good table together with a bad file, and checks that neither is stored.
#[track_caller]
fn assert_refused(name: &str, content: &str, cause: &str) {
    let repo = Repo::with_history(3);
    repo.write("../good.csv", builds_csv(3));
    repo.write(&format!("../{name}"), content);
    let import = repo.run(format!("import ../good.csv ../{name}"));
    import.assert_fails(2, cause);
    let prediction = repo.run("ci predict");
    prediction.assert_fails(2, "no builds are on record");
}

#[test]
fn a_bad_table_is_refused_with_the_cause_and_nothing_is_stored() {
    let good = builds_csv(3);
    let cases = [
        (good.replace("seconds", "length"), "no column named seconds"),
        (
            good.replacen("passed", "maybe", 1),
            "line 2: the result `maybe`",
        ),
        (
            format!("{good}9,03/04/2024 10:00,5,passed,main,1\n"),
            "the day or the month first",
        ),
        (
            format!("{good}\n9,1700000000,\"1,350\",passed,main,1\n").replace('\n', "\r\n"),
            "line 6: seconds is `1,350`, which may be thousands",
        ),
        (
            format!("{good}1.9E+10,1700000000,5,passed,main,1\n"),
            "has rounded an id",
        ),
    ];
    for (table, cause) in cases {
        assert_refused("a.csv", &table, cause);
    }
}

#[test]
fn bad_json_is_refused_with_the_cause_and_nothing_is_stored() {
    let incomplete = json!([{"databaseId": 1, "status": "completed"}]).to_string();
    assert_refused("a.json", &incomplete, "build 1: it has no `conclusion`");
    let whole = json!([github_run(1, "", "", 0, "success")]).to_string();
    assert_refused("a.json", &whole[..50], "is not JSON");
}

#[test]
fn githubs_runs_become_one_verdict_for_each_push() {
    let repo = Repo::with_history(5);
    let first = repo.git("rev-parse HEAD~4");
    let second = repo.git("rev-parse HEAD~3");
    let third = repo.git("rev-parse HEAD~2");
    let unfinished = github_run(7, &third, "tests", 90, "");
    let mut scheduled = github_run(6, &third, "nightly", 80, "failure");
    scheduled["event"] = json!("schedule");
    let runs = json!([
        unfinished,
        scheduled,
        github_run(5, &third, "tests", 70, "cancelled"),
        github_run(4, &second, "lint", 30, "success"),
        github_run(3, &second, "tests", 31, "timed_out"),
        github_run(2, &first, "lint", 0, "startup_failure"),
        github_run(1, &first, "tests", 0, "success"),
    ]);
    let report = repo.import("runs.json", runs.to_string());
    assert_eq!(report["builds"], 5);
    assert_eq!(report["failed"], 1);
    assert_eq!(report["cancelled"], 1);
    assert_eq!(report["errored"], 1);
    assert_eq!(report["left_out"], 2);
    assert_eq!(report["matched"], 5);

    let report = repo.import("runs.json", runs.to_string());
    assert_eq!(report["duplicate"], true);

    let mut retry = github_run(3, &second, "tests", 50, "success");
    retry["attempt"] = json!(2);
    let report = repo.import("runs.json", json!([retry]).to_string());
    assert_eq!(report["new"], 1);

    let prediction = repo.json("ci predict");
    assert_eq!(prediction["builds"], 2);
    assert_eq!(prediction["commits"], 3);
    assert_eq!(prediction["last_passed"], first);
    assert_eq!(prediction["advice"], "run");
    assert_has(&prediction["reasons"], "the last build of main failed");
}

#[test]
fn gitlabs_pages_are_read_and_a_retry_does_not_hide_the_failure() {
    let repo = Repo::with_history(2);
    let commit = repo.head();
    let first_page = json!([
        gitlab_pipeline(1, &commit, "failed"),
        gitlab_pipeline(2, &commit, "running"),
    ]);
    let mut invalid = gitlab_pipeline(3, &commit, "failed");
    invalid["yaml_errors"] = json!("jobs is missing");
    let report = repo.import("pipelines", format!("{first_page}\n[]{invalid}"));
    assert_eq!(report["failed"], 1);
    assert_eq!(report["errored"], 1);
    assert_eq!(report["left_out"], 1);

    let retry = json!([gitlab_pipeline(1, &commit, "success")]);
    repo.import("pipelines", retry.to_string());
    assert_has(&repo.ok("ci predict"), "the last build of main failed");
}

#[test]
fn githubs_rest_api_gives_the_builds_that_gh_does() {
    let repo = Repo::with_history(2);
    let run = json!({
        "id": 1,
        "name": "tests",
        "event": "push",
        "head_branch": "main",
        "head_sha": repo.head(),
        "conclusion": "failure",
        "run_attempt": 1,
        "run_started_at": "2024-08-11T11:28:34Z",
        "updated_at": "2024-08-11T11:38:34Z",
    });
    let page = json!({"total_count": 1, "workflow_runs": [run]});
    let report = repo.import("runs.json", page.to_string());
    assert_eq!(report["failed"], 1);
    assert_eq!(report["matched"], 1);

    let same = json!([github_run(1, &repo.head(), "tests", 0, "failure")]);
    assert_eq!(repo.import("gh.json", same.to_string())["new"], 0);
}

#[test]
fn a_pipeline_that_waits_for_a_deploy_has_passed_and_a_late_update_is_no_end() {
    let repo = Repo::with_history(2);
    let mut deployed_later = gitlab_pipeline(2, &repo.head(), "success");
    deployed_later["updated_at"] = json!("2025-08-11T11:28:34Z");
    let pipelines = json!([gitlab_pipeline(1, &repo.head(), "manual"), deployed_later]);
    repo.write("../pipelines.json", pipelines.to_string());
    let imported = repo.run("import ../pipelines.json").succeeded();
    assert_has(&imported.stdout, "2 in all, 0 failed");
    assert_has(&imported.both_streams(), "stands in for that of 1 build");
}

/// Imports a build of each commit. Those of the made-up history's large additions failed.
fn import_builds_that_fail_on_large_additions(repo: &Repo) {
    let mut runs = Vec::new();
    for (id, commit) in (0..).zip(repo.exported_commits()) {
        let is_made_up = id < 60;
        let lines_added: f64 = commit["la"].parse().unwrap();
        let fails = is_made_up && lines_added > 20.0 && commit["fix"] == "0";
        let conclusion = if fails { "failure" } else { "success" };
        let minute = id * 600;
        runs.push(github_run(
            id,
            &commit["commit"],
            "tests",
            minute,
            conclusion,
        ));
    }
    repo.import("runs.json", json!(runs).to_string());
}

#[test]
fn builds_join_to_commits_so_that_a_risky_push_is_built_and_a_safe_one_batched() {
    let repo = Repo::with_hook();
    let push = || repo.push("").succeeded().stderr;
    repo.commit_docs("first");
    assert_lacks(&push(), "CI fails");
    import_builds_that_fail_on_large_additions(&repo);

    repo.commit("Describe", &[("docs/note.md", "A note.\n")]);
    assert_has(&push(), "chance that CI fails; advice: batch");
    let safe = repo.json("ci predict");
    assert_eq!(safe["advice"], "batch");

    repo.commit_risky("engine");
    let risky = repo.json("ci predict @~..@");
    assert_eq!(risky["advice"], "run");
    assert!(
        risky["probability"].number() > 3.0 * safe["probability"].number(),
        "{safe} {risky}"
    );

    // The risky commit has not been built yet, so a safe push on top of it cannot wait.
    push();
    repo.commit("Describe more", &[("docs/note.md", "Another.\n")]);
    assert_has(&push(), "advice: run it now");
}
