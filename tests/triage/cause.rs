//! The search for a smallest set of changes whose undoing makes the failing tests pass.

use indoc::{formatdoc, indoc};
use serde_json::{Value, json};

use crate::support::projects::{CART, CART_TESTS, PRICE_TESTS, PRICES, TILL};
use crate::support::{FOREWARN, JsonExt, Repo, assert_has, assert_lacks};

fn suspect<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut suspects = report["suspects"].items().iter();
    suspects.find(|each| each["name"] == name).unwrap()
}

/// Applies what `--patch` prints, with git.
fn undo_cause(repo: &Repo) {
    repo.write("../cause.patch", repo.ok("triage --patch"));
    repo.git("apply ../cause.patch");
}

#[test]
fn two_faults_are_found_together_with_their_commits_and_without_the_harmless_edits() {
    let repo = Repo::python();
    repo.git("switch --create topic");
    let first = repo.commit_edit(PRICES, "return 9", "return 7");
    repo.commit_edit(PRICES, "RATE = 10", "RATE = 5 + 5");
    repo.commit_edit(PRICES, "def shipping(weight)", "def shipping(weight=0)");
    repo.replace(PRICES, "total - RATE", "total - RATE - 1");

    let report = repo.json("triage --confirm");
    let mut cause = report["cause"].items().to_vec();
    cause.sort_by_key(|method| method["line"].as_u64());
    assert_eq!(json!(cause).texts_of("name"), ["discount", "shipping"]);
    assert_eq!(cause[0]["commit"], json!(null));
    assert_eq!(
        cause[0]["hunks"][0]["old"],
        json!(["        return total - RATE"])
    );
    assert_eq!(cause[1]["lines"], json!([12]));
    assert_eq!(cause[1]["commit"], first);
    assert_has(&repo.ok("triage --confirm"), "together with 1 other method");

    undo_cause(&repo);
    repo.test("").succeeded();
    assert_has(&repo.read(PRICES), "weight=0");
}

#[test]
fn a_new_helper_is_not_cleared_and_a_cleared_suspect_drops() {
    let repo = Repo::python();
    repo.replace(PRICES, "return total - RATE", "return -RATE + total");
    repo.replace(PRICES, "return 9", "return heavy_fee()");
    repo.append(PRICES, "\n\ndef heavy_fee():\n    return 8\n");

    let report = repo.json("triage --confirm");
    assert_eq!(report["cause"].texts_of("name"), ["shipping"]);
    let names = report["suspects"].texts_of("name");
    assert_eq!(names[..2], ["shipping", "heavy_fee"]);
    assert_eq!(suspect(&report, "heavy_fee")["confirmed"], json!(null));
    assert_eq!(suspect(&report, "discount")["confirmed"], false);
    assert_eq!(names[2..4], ["checkout", "discount"]);
}

#[test]
fn a_deleted_line_a_data_file_and_a_deleted_module_can_each_be_the_cause() {
    let fees = indoc! {"
        from pathlib import Path
        def fee():
            amount = int(Path(__file__).with_name('fee.txt').read_text())
            amount += 1
            return amount
    "};
    let test = "def test_fee():\n    from shop.fees import fee\n    assert fee() == 3\n";
    let repo = Repo::python();
    let files = [
        ("src/shop/fees.py", fees),
        ("src/shop/fee.txt", "2"),
        ("tests/test_fee.py", test),
    ];
    repo.commit("Add fees", &files);
    repo.git("switch --create topic");

    let deletion = repo.commit_edit("src/shop/fees.py", "    amount += 1\n", "");
    let cause = &repo.json("triage --confirm")["cause"][0];
    assert_eq!(cause["commit"], deletion);
    assert_eq!(cause["lines"], json!([4]));
    undo_cause(&repo);
    repo.commit("Mend", &[]);

    for fault in ["printf 5 > src/shop/fee.txt", "rm src/shop/fees.py"] {
        repo.shell(fault).succeeded();
        undo_cause(&repo);
        assert_eq!(repo.git("status --porcelain"), "", "{fault}");
    }
}

#[test]
fn the_patch_brings_back_what_old_code_needs_even_where_the_failing_test_does_not() {
    let repo = Repo::python();
    let helper = "def heavy_fee():\n    return 9\n";
    repo.append(PRICES, helper);
    repo.commit_edit(
        PRICES,
        "return 3",
        "return heavy_fee() if weight < 0 else 3",
    );
    repo.replace(PRICES, helper, "");
    repo.replace(PRICES, "heavy_fee() if weight < 0 else 3", "4");
    undo_cause(&repo);
    assert_has(&repo.read(PRICES), helper);
}

#[test]
fn a_fault_in_a_moved_file_and_a_renamed_function_have_their_own_commits() {
    let repo = Repo::python();
    repo.git("switch --create topic");
    let moved = "src/shop/fees.py";
    repo.git(["mv", PRICES, moved]);
    repo.commit_edit(PRICE_TESTS, "shop.prices", "shop.fees");
    let fault = repo.commit_edit(moved, "return 9", "return 8");
    let cause = &repo.json("triage --confirm")["cause"];
    assert_eq!(cause.texts_of("name"), ["shipping"]);
    assert_eq!(cause[0]["commit"], fault);

    repo.commit_edit(moved, "return 8", "return 9");
    repo.test("").succeeded();
    let renaming = repo.commit_edit(moved, "def discount", "def reduce");
    assert_eq!(
        repo.json("triage --confirm")["cause"][0]["commit"],
        renaming
    );
}

#[test]
fn opening_the_tui_runs_nothing_and_one_key_tries_one_suspect() {
    let repo = Repo::python();
    repo.replace(PRICES, "return total - RATE", "return -RATE + total");
    repo.replace(PRICES, "return 9", "return 8");
    repo.run("test");
    let mut tui = repo.tui();
    tui.shows("Changes")
        .press("3")
        .shows("From the record alone");
    tui.shows("1 + discount");
    tui.press("c").shows("undoing this alone does not help");
    tui.shows("1 + shipping");
}

#[test]
fn a_note_stays_with_its_group() {
    let repo = Repo::python();
    repo.append(
        PRICE_TESTS,
        "def test_wrong():\n    assert discount(1) == 0\n",
    );
    repo.commit("Expect too much", &[]);
    repo.replace(PRICES, "return 3", "return 1 / 0");

    let report = repo.json("triage --confirm");
    let [cured, older] = report["groups"].items() else {
        panic!("{report}");
    };
    assert_eq!(cured["cause"].texts_of("name"), ["shipping"]);
    assert_eq!(cured["notes"], json!([]));
    assert_eq!(older["cause"], json!([]));
    assert_has(&older["notes"], "so the fault may be older");
}

#[test]
fn a_test_that_passes_by_chance_proves_nothing() {
    let repo = Repo::python();
    let runs = repo.home_path("runs");
    // Its runs are the first, that on the good commit, the control, and then the first trial.
    let test = formatdoc! {"
        def test_shaky():
            shipping(1)
            with open({runs:?}, 'a') as runs:
                runs.write('x')
            assert open({runs:?}).read() == 'xxxx'
    "};
    repo.append(PRICE_TESTS, &test);
    repo.replace(PRICES, "return 3", "return 1 + 2");
    let report = repo.json(format!("triage --confirm {PRICE_TESTS}::test_shaky"));
    assert_eq!(report["cause"], json!([]));
    assert_has(&report["notes"], "flaky");
}

#[test]
fn what_is_on_record_is_not_run_again_and_a_whole_run_is_announced() {
    let repo = Repo::python();
    repo.replace(PRICES, "return 9", "return 8");
    assert_has(&repo.run("triage").stderr, "so all the tests run");
    let report = repo.json("triage --confirm");
    // These are the control, the one trial and its repeat.
    assert_eq!(report["runs"], 3);
}

#[test]
fn a_method_that_only_printed_the_failure_is_no_suspect() {
    let repo = Repo::python();
    let parcel = indoc! {"
        class Parcel:
            def fee(self):
                return 3
            def __repr__(self):
                return 'a parcel'
    "};
    let test = "from shop.parcel import *\ndef test_it():\n    assert Parcel().fee() == 3\n";
    let files = [("src/shop/parcel.py", parcel), ("tests/test_it.py", test)];
    repo.commit("Add parcels", &files);
    repo.replace("src/shop/parcel.py", "return 3", "return 4");
    let report = repo.json("triage");
    assert_eq!(report["suspects"][0]["name"], "Parcel.fee");
    assert_lacks(&report["suspects"], "__repr__");
}

#[test]
fn watching_searches_for_the_cause_by_itself() {
    let repo = Repo::python();
    let mut terminal = repo.terminal(FOREWARN, "test --watch");
    terminal.shows("3 passed");
    repo.replace(PRICES, "return 3", "return 40");
    terminal.shows("undoing this makes the test pass");
    terminal
        .shows("- return 3")
        .shows("+ return 40")
        .press("\x03");
    assert_eq!(terminal.exit_status(), 0);
}

#[test]
#[ignore = "needs Maven"]
fn in_java_a_method_is_undone_with_what_it_needs_and_other_tests_do_not_stand_in_the_way() {
    let repo = Repo::maven().with_variable("FOREWARN_COLD", "");
    repo.replace(CART, "int discount(int total)", "int reduce(int total)");
    repo.replace(CART, "total - 10", "total - 11");
    repo.replace(CART, "return 3;", "return 1 + 2;");
    repo.replace(TILL, "Cart.discount", "Cart.reduce");
    repo.write(
        CART_TESTS,
        repo.read(CART_TESTS).replace("discount", "reduce"),
    );

    let report = repo.json("triage TillTest#large --confirm");
    let cause = report["cause"].texts_of("name");
    assert_eq!(cause.len(), 2, "{cause:?}");
    assert!(cause.contains(&"Cart.discount(int)"), "{cause:?}");
    assert_has(
        &suspect(&report, "Cart.reduce(int)")["evidence"],
        "new code",
    );
}
