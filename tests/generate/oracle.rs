//! Which generated tests count as a find, and what a find leads to. The generator is a configured
//! command that copies prepared tests.

use indoc::{formatdoc, indoc};
use serde_json::json;

use crate::support::projects::PRICES;
use crate::support::{
    DAY, JsonExt, Repo, START_TIME, assert_has, assert_lacks, eventually, keys, unique_lines,
};

/// This test passes on the shop as it starts out.
const LARGE_ORDER_TEST: &str = indoc! {"
    from shop.prices import discount

    def test_large():
        price = discount(200)
        assert price == 190
"};

/// This generator hands over `../prepared.py`, and notes in `../targets` what it was asked to test.
const COPY: &str =
    r#"cp "$HOME/prepared.py" "$FOREWARN_OUT"; echo "$FOREWARN_METHODS" >> "$HOME/targets""#;
/// This holds a generator back until the test writes `../go`.
const WAIT: &str = r#"until [ -e "$HOME/go" ]; do sleep 0.1; done"#;

fn use_generator(repo: &Repo, command: &str) {
    repo.write_user_file("config.toml", &format!("generate.command = '{command}'"));
}

/// Makes the Python shop, with a generator that writes these tests.
fn shop_that_generates(tests: &str) -> Repo {
    let repo = Repo::python();
    use_generator(&repo, COPY);
    repo.write("../prepared.py", tests);
    repo
}

/// Commits a change that [`LARGE_ORDER_TEST`] catches.
fn break_the_discount(repo: &Repo) -> String {
    repo.commit_edit(PRICES, "total - RATE", "total + RATE")
}

#[test]
fn a_change_shows_both_behaviours_and_is_left_to_the_user_to_label() {
    let repo = shop_that_generates(&formatdoc! {"
        {LARGE_ORDER_TEST}
        def test_small():
            assert discount(5) == 5
    "});
    let commit = break_the_discount(&repo);
    let found = repo.generate("");
    assert_eq!(found.generated(), "defect !test_large test_small");
    let test = &found.json()["tests"][0];
    assert_eq!(test["old"], "price = discount(200); assert price == 190");
    assert_eq!(test["new"], "assert 210 == 190");
    assert_has(&repo.read(test["path"].text()), "def test_large");
    assert_eq!(repo.git("status --short"), "");

    assert_eq!(test["severity"], "change");
    assert_has(&repo.ok("risk HEAD"), "tests: found a change of behaviour");
    assert_eq!(repo.score("HEAD")["label"], json!(null));

    repo.ok("label HEAD defective");
    let score = repo.score("HEAD");
    assert_eq!(score["result"], "defective");
    assert_eq!(score["prediction"], "clean");
    assert_eq!(score["advice"], "skip");
    assert_eq!(score["test_result"], "defect");
    assert_eq!(repo.exported(&commit)["defective"], "1");

    repo.ok("label HEAD clean");
    assert_has(&repo.ok("risk HEAD"), "tests: found an intended change");
    assert_has(&repo.run("generate").stdout, "counts as intended");
    assert_eq!(repo.score("HEAD")["label"], "clean");

    assert_only_the_passing_test_is_saved_and_only_once(&repo);
}

#[test]
fn an_error_is_a_crash_and_labels_the_commit_unless_it_is_raised_on_purpose() {
    let repo = shop_that_generates(LARGE_ORDER_TEST);
    repo.commit_edit(PRICES, "return total - RATE", "raise TypeError('too much')");
    assert_eq!(repo.generate("").json()["severity"], "change");

    repo.git("reset --hard HEAD~");
    repo.commit_edit(PRICES, "total - RATE", "total - None");
    assert_eq!(repo.generate("").json()["severity"], "crash");
    assert_eq!(repo.score("HEAD")["label"], "defective");
}

fn assert_only_the_passing_test_is_saved_and_only_once(repo: &Repo) {
    let report = repo.generate("--cached --save").json();
    let saved = report["saved"][0].text();
    assert_eq!(repo.git("status --short"), format!("?? {saved}"));
    let outcomes = repo.test(["--", saved]).outcomes();
    assert_eq!(outcomes, [format!("{saved}::test_small pass")]);

    repo.write(saved, "mine");
    repo.generate("--cached --save").assert_fails(2, "exists");
    assert_eq!(repo.read(saved), "mine");
}

#[test]
fn neither_a_changed_api_nor_a_marker_nor_a_flaky_test_is_a_find() {
    let repo = shop_that_generates(indoc! {r#"
        import os, pathlib, pytest
        from shop.prices import checkout, discount, shipping
        from shop import prices

        def test_renamed(): assert shipping(1) == 3
        def test_attribute(): assert prices.shipping(9) == 9
        def test_signature(): assert checkout(1, 1) == 4
        @pytest.mark.xfail(strict=True)
        def test_strict(): assert hasattr(prices, "postage")
        @pytest.mark.xfail
        def test_loose(): assert hasattr(prices, "shipping")
        def test_wrong(): assert discount(1) == 2
        def test_flaky():
            runs = pathlib.Path(os.environ["HOME"], "runs")
            runs.write_text(runs.read_text() + "x" if runs.exists() else "x")
            assert len(runs.read_text()) < 3
        def test_kept(): assert discount(200) == 190
    "#});
    repo.replace(PRICES, "shipping", "postage");
    repo.replace(PRICES, "total, weight):", "total, weight, tax):");
    repo.replace(PRICES, "total - RATE", "-RATE + total");
    repo.commit("Reshape the shop", &[]);

    let found = repo.generate("");
    assert_eq!(found.generated(), "no-defect-found test_kept test_loose");
    assert_has(&found.stdout, "dropped 3 tests that no longer built");
    assert_has(&found.stdout, "2 tests that did not pass on");
    assert_has(&found.stdout, "1 test that did not pass reliably");
    let score = repo.score("HEAD");
    assert_eq!(score["label"], json!(null));
    assert_eq!(score["test_result"], "no-defect-found");
}

#[test]
fn tests_that_miss_the_change_prove_nothing() {
    let repo = shop_that_generates(LARGE_ORDER_TEST);
    repo.commit_edit(PRICES, "return 9", "return 8");
    assert_eq!(repo.generate("").generated(), "inconclusive test_large");
}

#[test]
fn a_commit_with_no_code_or_no_parent_gets_no_tests() {
    let repo = shop_that_generates(LARGE_ORDER_TEST);
    let first_commit = repo.head();
    repo.commit("Explain", &[("README.md", "A shop.\n")]);
    assert_eq!(repo.generate("").generated(), "inconclusive");
    assert_eq!(repo.generate(first_commit).generated(), "inconclusive");
}

#[test]
fn a_constant_leads_to_its_users_and_a_crash_on_import_is_a_find() {
    let repo = shop_that_generates(LARGE_ORDER_TEST);
    repo.commit_edit(PRICES, "RATE = 10", "RATE = 1 / 0");
    let found = repo.generate("");
    assert_eq!(found.generated(), "defect !test_large");
    assert_has(&found.json()["tests"][0]["new"], "ZeroDivisionError");
    assert_eq!(repo.read("../targets"), "discount\n");
}

#[test]
#[ignore = "is slow: it runs pytest many times"]
fn the_riskiest_file_comes_first_and_the_first_find_ends_the_job() {
    let banner = indoc! {"
        def banner():
            return 'Shop'
    "};
    let repo = shop_that_generates(LARGE_ORDER_TEST);
    repo.commit("Add a banner", &[("src/shop/banner.py", banner)]);
    repo.replace("src/shop/banner.py", "Shop", "Sale");
    let larger_change = ["total -= RATE", "total -= 1", "return total"].join("\n        ");
    repo.commit_edit(PRICES, "return total - RATE", &larger_change);

    assert_eq!(repo.generate("").generated(), "defect !test_large");
    assert_eq!(repo.read("../targets"), "discount\n");
}

fn changed_shop() -> Repo {
    let repo = Repo::python();
    repo.commit_edit(PRICES, "return 9", "return 8");
    repo
}

#[test]
fn a_broken_generator_leaves_no_verdict() {
    let repo = changed_shop();
    use_generator(&repo, "echo out of ink; exit 4");
    repo.generate("").assert_fails(3, "out of ink");
    assert_eq!(repo.score("HEAD")["test_result"], json!(null));
}

#[test]
fn the_budget_ends_a_generator() {
    let repo = changed_shop();
    use_generator(&repo, "sleep 100000");
    let ended = repo.generate("--budget 1s");
    assert_eq!(ended.generated(), "inconclusive");
    assert_has(&ended.stdout, "the budget ran out");
    assert_has(&ended.stderr, "running `sleep 100000`");
}

#[test]
fn a_generator_for_another_language_or_an_absent_one_is_named() {
    let repo = changed_shop();
    repo.generate("--generator evosuite")
        .assert_fails(2, "evosuite cannot write tests for");
    repo.generate("--generator pynguin")
        .assert_fails(3, "Pynguin is not installed");
}

#[test]
#[ignore = "is slow: it runs pytest many times"]
fn a_find_teaches_only_later_commits_and_survives_a_rebuild() {
    let probability = |repo: &Repo, revision| repo.score(revision)["probability"].number();
    let taught = shop_that_generates(LARGE_ORDER_TEST);
    break_the_discount(&taught);
    let before_find = probability(&taught, "HEAD");
    assert_eq!(taught.generate("").status, 1);
    taught.ok("label HEAD defective");

    // A find is dated by the real clock, and the next commits must come after it.
    taught.wait_days((jiff::Timestamp::now().as_second() - START_TIME) / DAY);
    // It takes three commits to show that such a leap in time is no wrong date.
    for tag in ["a", "b", "c"] {
        taught.commit_docs(tag);
    }
    taught.commit_edit(PRICES, "total + RATE", "total * RATE");
    let untaught = taught.cloned("untaught", "");
    let with_find = probability(&taught, "HEAD");
    let without_find = probability(&untaught, "HEAD");
    assert!(with_find > without_find, "{with_find}, {without_find}");

    taught.ok("index --rebuild");
    assert_eq!(probability(&taught, "HEAD~4"), before_find);
    assert_eq!(probability(&taught, "HEAD"), with_find);
}

/// Pushes the work so far with a large new module, which makes it risky. Returns what git printed.
fn push_with_large_module(repo: &Repo, name: &str) -> String {
    repo.write(&format!("src/shop/{name}.py"), unique_lines(name, 400));
    repo.commit("Grow", &[]);
    repo.push("origin main").succeeded().both_streams()
}

#[test]
fn the_hook_generates_in_the_background_only_by_the_users_own_config() {
    let repositorys_config = indoc! {r#"
        hook.generate = true
        hook.wait = '1m'
        risk.selector = 'threshold'
        generate.command = 'touch "$HOME/theirs"'
    "#};
    let users_config = formatdoc! {"
        hook.generate = true
        generate.command = '{WAIT}; {COPY}'
    "};
    let repo = shop_that_generates(LARGE_ORDER_TEST);
    repo.git("init --bare ../remote");
    repo.git("remote add origin ../remote");
    repo.git("push origin main");
    repo.ok("hook install");

    repo.write(".forewarn.toml", repositorys_config);
    repo.replace(PRICES, "return 9", "return 8");
    let printed = push_with_large_module(&repo, "first");
    assert_eq!(repo.score("HEAD")["advice"], "generate-tests");
    assert_lacks(&printed, "generating tests");

    repo.write_user_file("config.toml", &users_config);
    repo.replace(PRICES, "total - RATE", "total + RATE");
    let printed = push_with_large_module(&repo, "second");
    assert_has(&printed, "generating tests for 1 commit in the background");

    // The push has ended while the generator was still held back.
    repo.write("../go", "");
    let is_found = eventually(|| repo.score("HEAD")["test_result"] == "defect");
    assert!(is_found, "{}", repo.read(".git/forewarn/hook.log"));
    assert!(!repo.has("../theirs"));
}

#[test]
fn the_tuis_keys_generate_cancel_save_and_withdraw() {
    let repo = shop_that_generates(LARGE_ORDER_TEST);
    break_the_discount(&repo);
    use_generator(&repo, &format!("{WAIT}; {COPY}"));
    let mut tui = repo.tui();
    tui.shows("Tests   not generated");
    tui.press("w").shows("discount: running the generator");
    tui.press("x").shows("Stopped.");

    repo.write("../go", "");
    tui.press("r").shows("behaviour changed");
    tui.shows("new  assert 210 == 190").shows("def test_large");

    tui.press("6");
    tui.shows("generated for 1 commit, 0 defects found");
    tui.shows("G-mean over time");

    tui.press("1").press("S").shows("Saved 1 file");
    tui.press("i").shows("as intended");
    tui.press(keys::ESCAPE).shows("found an intended change");
    tui.press("w").shows("as intended");
    assert_eq!(repo.score("HEAD")["label"], "clean");
}
