//! Coverage laid over a change: from files, from stored runs, in the hook and in the TUI.

use proptest::prelude::*;
use serde_json::json;

use crate::support::projects::PRICES;
use crate::support::{Repo, assert_has, assert_lacks, seeded_cases};

fn lcov(path: &str, hits: &[u32]) -> String {
    let lines: String = (1..)
        .zip(hits)
        .map(|(line, hits)| format!("DA:{line},{hits}\n"))
        .collect();
    format!("SF:{path}\n{lines}end_of_record\n")
}

proptest! {
    #![proptest_config(seeded_cases(8))]

    /// Each old line is kept or dropped, may get a new line before it, and has hits before and after.
    #[test]
    fn coverage_follows_lines_through_the_diff(lines in prop::collection::vec((any::<bool>(), any::<bool>(), 0..2u32, 0..2u32), 1..12)) {
        let (mut old, mut new, mut after) = (String::new(), String::from("first\n"), vec![1]);
        let (mut gained, mut lost, mut uncovered) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &(kept, inserted, was, is)) in lines.iter().enumerate() {
            old += &format!("old {index}\n");
            if inserted {
                new += &format!("new {index}\n");
                after.push(was);
                uncovered.extend((was == 0).then_some(after.len()));
            }
            if kept {
                new += &format!("old {index}\n");
                after.push(is);
                gained.extend((is > was).then_some(after.len()));
                lost.extend((is < was).then_some(after.len()));
            }
        }
        let repo = Repo::new();
        repo.commit("Start", &[("a.c", &old)]);
        repo.write("a.c", new);
        repo.write("../old.info", lcov("a.c", &lines.iter().map(|line| line.2).collect::<Vec<_>>()));
        repo.write("../new.info", lcov("a.c", &after));
        let file = repo.diff_of("a.c", &["--coverage", "../new.info", "--base-coverage", "../old.info"]);
        prop_assert_eq!([&file["gained"], &file["lost"], &file["uncovered"]], [&json!(gained), &json!(lost), &json!(uncovered)]);
    }
}

#[test]
fn the_gate_fails_on_low_coverage_and_on_none() {
    let repo = Repo::new();
    repo.commit("Start", &[("README.md", "")]);
    repo.write("README.md", "words\n");
    repo.ok(&["diff", "--fail-under", "100"]);
    repo.write("a|`b`.c", "a\nb\nc\n");
    repo.write("other.c", "a\n");
    repo.run(&["diff", "--fail-under", "1"])
        .assert_fails(1, "no coverage of 2 changed files");

    repo.write("report.txt", lcov("a|`b`.c", &[1, 0, 7]));
    let diff = repo.json(&["diff", "--coverage", "report.txt", "--fail-under", "66.6"]);
    assert_eq!(
        (&diff["unmeasured"], &diff["stale"]),
        (&json!(["other.c"]), &json!(false))
    );
    assert!((diff["patch_coverage"].as_f64().unwrap() - 200.0 / 3.0).abs() < 1e-9);
    repo.run(&["diff", "--coverage", "report.txt", "--fail-under", "67%"])
        .assert_fails(1, "66.6% (2 of 3 changed lines) is under 67%");
    assert_has(
        &repo.ok(&["diff", "--coverage", "report.txt", "--format", "markdown"]),
        r"| `` a\|`b`.c `` | 2 of 3 | untested: 2 |",
    );

    repo.write("report.txt", lcov("other.c", &[1, 1, 1]));
    assert_has(
        &repo.ok(&["diff", "--coverage", "report.txt"]),
        "stale: the lines in report.txt do not fit other.c",
    );
}

#[test]
fn stored_runs_show_coverage_lost_in_untouched_code_until_the_code_moves_on() {
    let repo = Repo::python();
    repo.test(&[]).succeeded();
    repo.replace(
        "tests/test_prices.py",
        "checkout(200, 9) == 199",
        "checkout(200, 1) == 193",
    );
    repo.write("src/shop/unused.py", "def f():\n    return 1\n");
    repo.test(&[]).succeeded();
    let prices = repo.diff_of(PRICES, &[]);
    assert_eq!(
        (&prices["changed"], &prices["lost"]),
        (&json!([]), &json!([12]))
    );
    assert_eq!(
        prices["branches"],
        json!([{"line": 11, "taken": 1, "total": 2, "taken_before": 2}])
    );
    assert_eq!(
        repo.diff_of("src/shop/unused.py", &[])["uncovered"],
        json!([1, 2])
    );

    repo.commit("Commit it with docs", &[("README.md", "words\n")]);
    assert_eq!(repo.json(&["diff", "HEAD~..HEAD"])["patch_coverage"], 0.0);
    repo.write("src/shop/unused.py", "# moved\ndef f():\n    return 1\n");
    let diff = repo.json(&["diff", "HEAD~"]);
    assert_eq!(
        [&diff["stale"], &diff["unmeasured"], &diff["patch_coverage"]],
        [&json!(true), &json!(["src/shop/unused.py"]), &json!(null)]
    );
}

fn with_untested_line() -> Repo {
    let repo = Repo::python().cloned("clone", &[]);
    repo.git(&["switch", "--create", "topic"]);
    repo.replace(
        PRICES,
        "    return 3\n",
        "    if weight == 0:\n        return 0\n    return 3\n",
    );
    repo
}

#[test]
fn the_hook_mentions_untested_lines_only_with_fresh_data() {
    let repo = with_untested_line();
    repo.ok(&["hook", "install"]);
    repo.test(&[]).succeeded();
    repo.commit("Ship nothing for free", &[]);
    let push = || {
        let pushed = repo
            .exec("git", &["push", "--dry-run", "origin", "topic"])
            .succeeded();
        pushed.stdout + &pushed.stderr
    };
    // The hook leaves the line out if a busy machine makes it slow.
    assert!(crate::support::eventually(|| push().contains(
        "1 of 2 changed lines untested, from src/shop/prices.py:14"
    )));
    repo.replace(PRICES, "return 0", "return 1");
    repo.commit("Charge a little", &[]);
    assert_lacks(&push(), "untested");
}

#[test]
fn the_changes_tab_runs_the_tests_and_opens_the_editor_on_the_untested_line() {
    let repo = with_untested_line();
    repo.write_script(
        "../editor",
        "#!/bin/sh\necho \"$1\" > ../opened\necho 'added = 1' >> \"$2\"\n",
    );
    let mut tui = repo.with_variable("EDITOR", "../editor").tui();
    tui.shows("Add the shop")
        .press("2")
        .shows("no coverage yet; t runs the tests")
        .shows("shipping");
    tui.press("t")
        .shows("3 passed")
        .shows("patch coverage 50.0%")
        .shows("14 ✗ +        return 0")
        .shows("13 ◐ +");
    tui.press("ne").shows("added = 1").shows("stale");
    assert_eq!(repo.read("../opened"), "+14\n");
    repo.write("elsewhere.py", "");
    tui.shows("A elsewhere.py");
}
