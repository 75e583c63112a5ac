//! `eval triage`, which ranks the methods of recorded cases and scores the ranking.

use serde_json::{Value, json};

use crate::support::Repo;

/// Makes a folder with one case. Its failing test covers two methods, and the changed one is wrong.
fn with_recorded_case() -> Repo {
    let case = json!({
        "id": "Bug-1.2",
        "methods": [
            {"id": "a.A#f", "file": "src/A.java"},
            {"id": "a.A#g", "file": "src/A.java"},
        ],
        "changed": {"a.A#g": [5]},
        "tests": [{
            "id": "a.T::t",
            "failed": true,
            "covered": {"a.A#f": [1], "a.A#g": [5]},
            "covered_before": null,
            "trace": null,
        }],
    });
    let folder = Repo::folder();
    folder.write("cases/one.json", case.to_string());
    folder.exec("gzip", "cases/one.json").succeeded();
    folder.write("truth.json", json!({"Bug-1.2": ["a.A#g"]}).to_string());
    folder
}

#[test]
fn recorded_cases_are_ranked_and_scored() {
    let folder = with_recorded_case();
    // Coverage alone gives a tie, which counts as half a hit.
    for (technique, top1) in [("ochiai", 0.5), ("default", 1.0)] {
        let command = format!("eval triage cases/one.json.gz --technique {technique} --out out");
        assert_eq!(folder.json(command)["per_bug"]["top1"], top1);
    }
    let ranking: Value = serde_json::from_str(&folder.read("out")).unwrap();
    assert_eq!(ranking["suspects"][0]["method"], "a.A#g");
}

#[test]
fn a_file_that_is_no_case_is_refused() {
    let refused = with_recorded_case().run("eval triage truth.json");
    refused.assert_fails(2, "missing field");
}
