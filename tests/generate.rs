//! The regression oracle and its feedback, with a configured command as the generator.

use serde_json::json;

use crate::support::projects::PRICES;
use crate::support::{DAY, Repo, assert_has, assert_lacks, eventually, unique_lines};

const COPY: &str = "[generate]\ncommand = 'cp \"$HOME/written.py\" \"$FOREWARN_OUT\"; echo \"$FOREWARN_METHODS\" >> \"$HOME/aims\"'\n";
const LARGE: &str = "from shop.prices import discount\n\ndef test_large():\n    price = discount(200)\n    assert price == 190\n";

/// Its generator writes these tests.
fn shop(tests: &str) -> Repo {
    let repo = Repo::python();
    repo.write_user_file("config.toml", COPY);
    repo.write("../written.py", tests);
    repo
}

#[test]
fn a_find_shows_both_behaviours_and_labels_the_commit_until_it_is_called_intended() {
    let repo = shop(&format!(
        "{LARGE}\ndef test_small():\n    assert discount(5) == 5\n"
    ));
    let commit = repo.commit_edit(PRICES, "total - RATE", "total + RATE");
    let found = repo.generate(&[]);
    assert_eq!(found.generated(), "defect !test_large test_small");
    let test = &found.json()["tests"][0];
    assert_eq!(
        (&test["old"], &test["new"]),
        (
            &json!("price = discount(200); assert price == 190"),
            &json!("assert 210 == 190")
        )
    );
    assert_has(&repo.read(test["path"].as_str().unwrap()), "def test_large");
    assert_eq!(repo.git(&["status", "--short"]), "");
    let outputs = || {
        ["label", "result", "prediction", "advice", "test_result"]
            .map(|name| repo.score("HEAD")[name].take())
    };
    assert_eq!(
        outputs(),
        ["defective", "defective", "clean", "skip", "defect"]
    );
    assert_eq!(repo.exported(&commit)["defective"], "1");

    repo.ok(&["label", "HEAD", "clean"]);
    assert_has(
        &repo.ok(&["risk", "HEAD"]),
        "result: clean; prediction: clean; advice: skip test generation; tests: found an intended change",
    );
    assert_has(&repo.run(&["generate"]).stdout, "counts as intended");
    assert_eq!(repo.score("HEAD")["label"], "clean");

    let saved = repo.generate(&["--cached", "--save"]).json()["saved"][0]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(repo.git(&["status", "--short"]), format!("?? {saved}"));
    assert_eq!(
        repo.test(&["--", &saved]).outcomes(),
        [format!("{saved}::test_small pass")]
    );
    repo.write(&saved, "mine");
    repo.generate(&["--cached", "--save"])
        .assert_fails(2, "exists");
    assert_eq!(repo.read(&saved), "mine");
}

#[test]
fn neither_a_changed_api_nor_a_marker_nor_a_flaky_test_is_a_find() {
    let repo = shop(
        r#"import os, pathlib, pytest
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
"#,
    );
    let reshaped = include_str!("projects/python-shop/src/shop/prices.py")
        .replace("shipping", "postage")
        .replace("total, weight):", "total, weight, tax):");
    repo.commit(
        "Reshape the shop",
        &[(PRICES, &reshaped.replace("total - RATE", "-RATE + total"))],
    );
    let found = repo.generate(&[]);
    assert_eq!(found.generated(), "no-defect-found test_kept test_loose");
    for note in [
        "dropped 3 tests that no longer built",
        "2 tests that did not pass on",
        "1 test that did not pass reliably",
    ] {
        assert_has(&found.stdout, note);
    }
    assert_eq!(
        [
            &repo.score("HEAD")["label"],
            &repo.score("HEAD")["test_result"]
        ],
        [&json!(null), &json!("no-defect-found")]
    );
}

#[test]
fn tests_that_miss_the_change_prove_nothing() {
    let repo = shop(LARGE);
    repo.commit_edit(PRICES, "return 9", "return 8");
    assert_eq!(repo.generate(&[]).generated(), "inconclusive test_large");
    repo.commit("Explain", &[("README.md", "A shop.\n")]);
    assert_eq!(repo.generate(&[]).generated(), "inconclusive");
    assert_eq!(repo.generate(&["HEAD~2"]).generated(), "inconclusive");
}

#[test]
fn a_constant_leads_to_its_users_and_a_crash_on_import_is_a_find() {
    let repo = shop(LARGE);
    repo.commit_edit(PRICES, "RATE = 10", "RATE = 1 / 0");
    let found = repo.generate(&[]);
    assert_eq!(found.generated(), "defect !test_large");
    assert_has(&found.json()["tests"][0]["new"], "ZeroDivisionError");
    assert_eq!(repo.read("../aims"), "discount\n");
}

#[test]
fn the_riskiest_file_comes_first_and_the_first_find_ends_the_job() {
    let repo = shop(LARGE);
    repo.commit(
        "Add a banner",
        &[("src/shop/banner.py", "def banner():\n    return 'Shop'\n")],
    );
    repo.replace("src/shop/banner.py", "Shop", "Sale");
    repo.commit_edit(
        PRICES,
        "return total - RATE",
        "total -= RATE\n        total -= 1\n        return total",
    );
    assert_eq!(repo.generate(&[]).generated(), "defect !test_large");
    assert_eq!(repo.read("../aims"), "discount\n");
}

#[test]
fn the_budget_ends_a_generator_and_a_broken_one_leaves_no_verdict() {
    let repo = Repo::python();
    repo.commit_edit(PRICES, "return 9", "return 8");
    repo.write_user_file(
        "config.toml",
        "[generate]\ncommand = 'echo out of ink; exit 4'\n",
    );
    repo.generate(&[]).assert_fails(3, "out of ink");
    assert_eq!(repo.score("HEAD")["test_result"], json!(null));
    repo.write_user_file("config.toml", "[generate]\ncommand = 'sleep 100000'\n");
    let late = repo.generate(&["--budget", "1s"]);
    assert_eq!(late.generated(), "inconclusive");
    assert_has(&late.stdout, "the budget ran out");
    assert_has(&late.stderr, "running `sleep 100000`");
    repo.generate(&["--generator", "evosuite"])
        .assert_fails(2, "evosuite cannot write tests for");
    repo.generate(&["--generator", "pynguin"])
        .assert_fails(3, "Pynguin is not installed");
}

#[test]
fn a_find_teaches_only_later_commits_and_survives_a_rebuild() {
    let repo = shop(LARGE);
    repo.commit_edit(PRICES, "total - RATE", "total + RATE");
    let untaught = repo.cloned("untaught", &[]);
    let before = repo.score("HEAD")["probability"].take();
    assert_eq!(repo.generate(&[]).status, 1);
    repo.wait_days((jiff::Timestamp::now().as_second() - 1_500_000_000) / DAY);
    let later = [&repo, &untaught].map(|repo| {
        repo.commit_edit(PRICES, "total + RATE", "total * RATE");
        repo.score("HEAD")["probability"].as_f64().unwrap()
    });
    assert!(later[0] > later[1], "{later:?}");
    repo.ok(&["index", "--rebuild"]);
    assert_eq!(
        (
            repo.score("HEAD~")["probability"].take(),
            repo.score("HEAD")["probability"].as_f64()
        ),
        (before, Some(later[0]))
    );
}

#[test]
fn the_hook_generates_in_the_background_only_by_the_users_own_config() {
    let repo = shop(LARGE);
    repo.git(&["init", "--bare", "../remote"]);
    repo.git(&["remote", "add", "origin", "../remote"]);
    repo.git(&["push", "origin", "main"]);
    repo.ok(&["hook", "install"]);
    let theirs = "[hook]\ngenerate = true\nwait = '1m'\n[risk]\nselector = 'threshold'\n[generate]\ncommand = 'touch \"$HOME/theirs\"'\n";
    let push = |old, new| {
        repo.replace(PRICES, old, new);
        repo.commit(
            "Grow",
            &[
                (".forewarn.toml", theirs),
                (
                    &format!("src/shop/m{}.py", new.len()),
                    &unique_lines(new, 400),
                ),
            ],
        );
        format!(
            "{:?}",
            repo.exec("git", &["push", "origin", "main"]).succeeded()
        )
    };
    let advised = push("return 9", "return 8");
    assert_has(&advised, "advice: generate tests");
    assert_lacks(&advised, "generating tests");
    // The generator cannot end until the push has.
    let waiting = COPY.replace(
        "'cp",
        "'until [ -e \"$HOME/pushed\" ]; do sleep 0.1; done; cp",
    );
    repo.write_user_file(
        "config.toml",
        &format!("[hook]\ngenerate = true\n{waiting}"),
    );
    assert_has(
        &push("total - RATE", "total + RATE"),
        "generating tests for 1 commit in the background",
    );
    repo.write("../pushed", "");
    assert!(
        eventually(|| repo.score("HEAD")["test_result"] == "defect"),
        "{}",
        repo.read(".git/forewarn/hook.log")
    );
    assert!(!repo.has("../theirs"));
}

#[test]
fn keys_generate_cancel_show_and_withdraw() {
    let repo = shop(LARGE);
    repo.commit_edit(PRICES, "total - RATE", "total + RATE");
    repo.write_user_file(
        "config.toml",
        &COPY.replace("'cp", "'until [ -e \"$HOME/go\" ]; do sleep 0.1; done; cp"),
    );
    let mut terminal = repo.tui();
    terminal
        .shows("Tests   not generated")
        .press("w")
        .shows("discount: running the generator")
        .press("x")
        .shows("Stopped.");
    repo.write("../go", "");
    terminal
        .press("r")
        .shows("defect: behaviour changed")
        .shows("new  assert 210 == 190")
        .shows("def test_large");
    terminal
        .press("6")
        .shows("generated for 1 commit, 1 defect found")
        .shows("G-mean over time")
        .press("1");
    terminal
        .press("S")
        .shows("Saved 1 file")
        .press("i")
        .shows("as intended");
    terminal
        .press("\x1b")
        .shows("found an intended change")
        .press("w")
        .shows("as intended");
    assert_eq!(repo.score("HEAD")["label"], "clean");
}
