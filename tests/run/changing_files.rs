//! Runs on a working tree that does not hold still, or whose submodules have uncommitted work.

use indoc::formatdoc;

use crate::support::projects::PRICES;
use crate::support::{Repo, assert_has, assert_lacks};

/// Makes the Python shop, with a test that runs this statement beside a tracked `rates.json`.
fn shop_whose_test_runs(statement: &str) -> Repo {
    let test = formatdoc! {"
        from pathlib import Path
        def test_writing():
            {statement}
    "};
    let repo = Repo::python();
    let files = [
        ("tests/test_writing.py", test.as_str()),
        ("rates.json", "[]"),
    ];
    repo.commit("Write in a test", &files);
    repo
}

fn stored_runs(repo: &Repo) -> u32 {
    repo.query_record("SELECT count(*) FROM runs")
}

#[test]
fn an_edit_that_is_undone_before_the_run_ends_keeps_it_off_the_record() {
    let repo = shop_whose_test_runs(&format!(
        "file = Path('{PRICES}'); text = file.read_text(); file.write_text(''); file.write_text(text)"
    ));
    let run = repo.test("").succeeded();
    assert_has(&run.stderr, &format!("{PRICES} changed during the run"));
    assert_eq!(repo.git("status --porcelain"), "");
    assert_eq!(stored_runs(&repo), 0);
}

#[test]
fn untracked_output_does_not_keep_a_run_off_the_record() {
    let repo = shop_whose_test_runs("Path('summary.html').write_text('fine')");
    assert_lacks(&repo.test("").succeeded().stderr, "changed during");
    assert_eq!(stored_runs(&repo), 1);
}

#[test]
fn a_tracked_file_that_every_run_writes_lets_later_runs_be_recorded_but_not_reused() {
    let repo = shop_whose_test_runs("Path('rates.json').write_text('[]')");
    for expected_runs in [0, 1, 2] {
        let run = repo.test("--cached").succeeded();
        assert_has(&run.stderr, "rates.json changed during");
        assert_eq!(stored_runs(&repo), expected_runs);
    }
}

#[test]
fn uncommitted_work_in_a_submodule_is_part_of_the_tested_code() {
    let repo = shop_whose_test_runs("assert Path('library/limit.txt').read_text() == '5'");
    let library = repo.cloned("library", "");
    library.git("rm -r tests");
    library.commit("Set a limit", &[("limit.txt", "5")]);
    repo.git("-c protocol.file.allow=always submodule add ../library library");
    repo.git("config submodule.library.ignore all");
    repo.commit("Use the library", &[]);
    repo.test("").succeeded();

    repo.write("library/limit.txt", "6");
    assert_eq!(repo.test("--cached").status, 1);
    assert_eq!(repo.at("library").git("status --porcelain"), "M limit.txt");

    repo.write("library/limit.txt", "5");
    repo.test("--cached").succeeded();
    assert_eq!(stored_runs(&repo), 2);

    repo.git("submodule deinit library");
    let run = repo.test("--commit HEAD");
    run.assert_fails(1, "submodule library is empty");
}
