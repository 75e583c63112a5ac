//! `eval builds`, which replays a table of builds and judges the predictions.

use jiff::Timestamp;
use proptest::prelude::*;

use crate::support::builds::{builds_csv, builds_csv_with_times};
use crate::support::{CsvRow, JsonExt, Repo, csv_rows, seeded_cases};

fn predictions(table: &str) -> String {
    let folder = Repo::folder();
    folder.write("builds.csv", table);
    folder.ok("eval builds builds.csv --out out.csv");
    folder.read("out.csv")
}

#[test]
fn the_model_beats_the_previous_result_and_first_failures_are_reported_apart() {
    let folder = Repo::folder();
    folder.write("builds.csv", builds_csv(1000));
    let report = folder.json("eval builds builds.csv");
    let model = &report["model"];
    let judged = model["failed"]["count"].number() + model["passed"]["count"].number();
    assert_eq!(judged, 300.0);
    let previous_auc = report["previous"]["auc"].number();
    assert!(model["auc"].number() > previous_auc + 0.05, "{report}");

    // The previous result can never foresee a first failure.
    let first_failures = &report["first_failures"]["previous"];
    assert_eq!(first_failures["auc"], 0.5);
    assert_eq!(first_failures["failed"]["recall"], 0.0);

    let precision = model["failed"]["precision"].number();
    let recall = model["failed"]["recall"].number();
    let f2 = 5.0 * precision * recall / (4.0 * precision + recall);
    assert!((model["failed"]["f2"].number() - f2).abs() < 1e-9);
}

fn start_time(build: &CsvRow) -> i64 {
    build["time"].parse::<Timestamp>().unwrap().as_second()
}

/// Returns the first `count` builds, with the opposite result for each that was still running
/// when the last of them started.
fn with_running_builds_flipped(table: &str, count: usize) -> String {
    let builds = &csv_rows(table)[..count];
    let now = start_time(&builds[count - 1]);
    let mut lines = table.lines();
    let mut kept = vec![lines.next().unwrap().to_owned()];
    for (line, build) in lines.zip(builds) {
        let end_time = start_time(build) + build["seconds"].parse::<i64>().unwrap();
        if end_time <= now {
            kept.push(line.to_owned());
        } else if build["result"] == "passed" {
            kept.push(line.replace("passed", "failed"));
        } else {
            kept.push(line.replace("failed", "passed"));
        }
    }
    kept.join("\n")
}

proptest! {
    #![proptest_config(seeded_cases(6))]

    #[test]
    fn a_build_that_has_not_finished_changes_no_prediction(count in 120..300_usize) {
        let table = builds_csv(300);
        let flipped = with_running_builds_flipped(&table, count);
        prop_assert!(predictions(&table).starts_with(&predictions(&flipped)));
    }
}

#[test]
fn a_spreadsheets_copy_gives_the_same_predictions() {
    let expected = predictions(&builds_csv(120));
    for time_format in [
        "%d.%m.%Y %H:%M",
        "%-m/%-d/%Y %-I:%M %p",
        "%Y-%m-%d %H:%M:%S",
    ] {
        let table = builds_csv_with_times(120, |time| time.strftime(time_format).to_string())
            .replace(',', ";")
            .replace("failed", "FAILED");
        let mut lines: Vec<_> = table.lines().collect();
        lines[1..].reverse();
        let repeated_build = lines[7];
        lines.push(repeated_build);
        lines.push(";;;;;");
        lines.push("900;2023-11-15 10:00;;Canceled;main;1");
        let copy = format!("\u{feff}Our builds\r\n\r\n{}", lines.join("\r\n"));
        assert_eq!(predictions(&copy), expected, "{time_format}");
    }
}
