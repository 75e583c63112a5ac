//! Real Maven and Gradle builds. Each takes seconds, so one test may check several things in turn.

use indoc::indoc;
use serde_json::json;

use crate::support::projects::{CART, CART_TESTS};
use crate::support::{JsonExt, Output, Repo, assert_has};

#[track_caller]
fn assert_test_failed(run: &Output, id: &str) {
    assert_eq!(run.status, 1, "{}", run.stderr);
    let outcomes = run.outcomes();
    assert!(outcomes.contains(&format!("{id} fail")), "{outcomes:?}");
}

fn assert_a_change_is_measured_across_modules(repo: &Repo) {
    let expected = [
        "shop.CartTest#later skip",
        "shop.CartTest#light pass",
        "shop.CartTest#small pass",
        "shop.app.TillTest#large pass",
        "shop.app.TillTest$Small#plain[1] pass",
        "shop.app.TillTest$Small#plain[2] pass",
    ];
    assert_eq!(repo.test("").succeeded().sorted_outcomes(), expected);

    repo.replace(CART, "total - 10", "total - 20");
    repo.replace(CART, "return 9", "return 8");
    repo.replace(CART, "weight > 5", "weight > 6");
    let run = repo.test("");
    assert_test_failed(&run, "shop.app.TillTest#large");
    assert_has(&run.stdout, "expected: <193> but was: <183>");
    assert_has(&run.stdout, "TillTest.java:15");

    // Only the other module's test reaches line 6.
    let cart = repo.diff_of(CART, "");
    assert_eq!(cart["covered"], json!([6, 12]));
    assert_eq!(cart["uncovered"], json!([13]));
    let branches = json!([{"line": 12, "taken": 1, "total": 2, "taken_before": null}]);
    assert_eq!(cart["branches"], branches);
    assert_eq!(repo.git("diff --name-only"), CART);

    repo.replace(CART, "return 8;", "return eight;");
    let broken = repo.test("");
    broken.assert_fails(3, "the build is broken");
    assert_has(&broken.stderr, "Cart.java");
}

#[test]
#[ignore = "needs Maven"]
fn maven_runs_both_junits_beside_a_literal_arg_line_and_its_own_jacoco() {
    assert_a_change_is_measured_across_modules(&Repo::maven());
}

#[test]
#[ignore = "needs Gradle"]
fn gradle_runs_both_junits_beside_its_own_jacoco() {
    assert_a_change_is_measured_across_modules(&Repo::gradle());
}

#[test]
#[ignore = "needs Maven"]
fn a_jacoco_agent_that_the_build_insists_on_is_shared_and_a_retried_test_is_flaky() {
    let never_skipped = "<configuration><skip>false</skip></configuration><executions>";
    let ignored_test = "@Ignore @Test public void later() { assertEquals(0, Cart.shipping(0)); }";
    let flaky_test = "static int tries; @Test public void shaky() { assertEquals(1, tries++); }";
    let repo = Repo::maven();
    repo.replace("pom.xml", "-Xmx200m", "@{argLine} -Xmx200m");
    repo.replace("pom.xml", "<executions>", never_skipped);
    repo.replace(CART_TESTS, ignored_test, flaky_test);
    repo.replace(CART, "return 3;", "return 1 + 2;");

    let run = repo.test("-- -Dsurefire.rerunFailingTestsCount=1 -pl core");
    let report = run.succeeded().json();
    let flaky: Vec<_> = report["tests"]
        .items()
        .iter()
        .filter(|test| test["flaky"] == true)
        .map(|test| test["id"].text())
        .collect();
    assert_eq!(flaky, ["shop.CartTest#shaky"]);
    assert_eq!(repo.diff_of(CART, "")["covered"], json!([15]));
}

#[test]
#[ignore = "needs Maven"]
fn parallel_jvms_each_add_their_coverage() {
    let second_class = indoc! {"
        package shop;
        public class HeavyTest {
            @org.junit.Test public void heavy() { Cart.shipping(9); }
        }
    "};
    let repo = Repo::maven();
    repo.write("core/src/test/java/shop/HeavyTest.java", second_class);
    repo.commit("Test a heavy cart", &[]);
    repo.replace(CART, "return 9;", "return 4 + 5;");
    repo.replace(CART, "return 3;", "return 1 + 2;");

    let run = repo.test("--no-order -- -DforkCount=2 -DreuseForks=false -pl core");
    assert_eq!(run.succeeded().outcomes().len(), 4);
    assert_eq!(repo.diff_of(CART, "")["covered"], json!([13, 15]));
}

#[test]
#[ignore = "needs Maven"]
fn a_test_that_ends_the_jvm_fails_with_its_stack() {
    let repo = Repo::maven();
    repo.replace(CART, "return 3;", "System.exit(0); return 3;");
    let run = repo.test("");
    assert_test_failed(&run, "shop.CartTest#light");
    assert_has(&run.stdout, "Cart.java:15");
    assert_eq!(run.json()["complete"], false);
}

#[test]
fn a_missing_build_tool_comes_with_its_install_command() {
    // A quick test has no Maven on its `PATH`.
    let refused = Repo::java("maven-build").test("");
    refused.assert_fails(3, "apt install maven");
}
