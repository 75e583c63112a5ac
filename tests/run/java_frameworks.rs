//! Each of Java's test frameworks, and the ways in which a build can hide a failure.

use indoc::indoc;
use serde_json::{Value, json};

use crate::support::projects::{CART, CART_TESTS};
use crate::support::{JsonExt, Repo, Tool, assert_has, assert_tests, test_names};

const CALC: &str = "junit4/src/main/java/shop/Calc.java";

fn frameworks() -> Repo {
    Repo::java_project("java-frameworks").with_tool(Tool::Maven)
}

fn sorted_names(report: &Value) -> Vec<String> {
    let mut names = test_names(report);
    names.sort();
    names
}

fn failures(report: &Value) -> String {
    let mut failed = report["tests"].items().to_vec();
    assert!(failed.iter().all(|test| test["flaky"] == false));
    failed.retain(|test| test["outcome"] == "fail");
    sorted_names(&json!({ "tests": failed })).join(" ")
}

#[test]
#[ignore = "needs Maven"]
fn every_framework_is_measured_selected_and_judged() {
    let repo = frameworks();
    let all = repo.test("-- verify").succeeded().json();
    assert_eq!(all["tests"].items().len(), 16, "{all:#}");

    // Most modules have nothing to run here. Then tests that are tied together come along.
    repo.replace(CALC, "return -a", "return 0 - a");
    let integration = repo.test("--affected -- verify").succeeded().json();
    assert_tests(&integration, "refunds");
    assert_eq!(repo.diff_of(CALC, "")["covered"], json!([13]));
    repo.git("checkout -- .");
    repo.replace(CALC, "a / 2", "a >> 1");
    let tied = repo.test("--affected -- verify").succeeded().json();
    assert_tests(&tied, "testHalf opens closes fills empties");

    // Only the first of each test's two rows notices this.
    repo.replace(CALC, "a + b", "a * b");
    repo.replace(CALC, "return -a", "return a");
    let red = repo.test("--no-order -- verify");
    assert_eq!(red.status, 1, "{}", red.stderr);
    assert_eq!(
        failures(&red.json()),
        "doubles[row] grows[1] refunds sums[1]"
    );
    assert_eq!(red.json()["disagreements"], json!([]));
}

#[test]
#[ignore = "needs Maven"]
fn every_test_runs_in_exactly_one_shard() {
    let repo = frameworks();
    let mut names = Vec::new();
    for shard in ["1/2", "2/2"] {
        let run = repo.test(["--shard", shard, "--", "verify"]).succeeded();
        let own_names = test_names(&run.json());
        assert!(!own_names.is_empty());
        names.extend(own_names);
    }
    names.sort();
    let expected = "closes doubles[row] doubles[row] empties exists[1] exists[2] fills grows[1] \
        grows[2] idles opens refunds sums[1] sums[2] testHalf testNothing";
    assert_eq!(names.join(" "), expected);
}

#[test]
#[ignore = "needs Maven"]
fn a_module_that_insists_on_tests_runs_one_and_does_not_stop_the_others() {
    let version = "<version>${surefire.version}</version>";
    let setting = "<configuration><failIfNoTests>true</failIfNoTests></configuration>";
    let repo = frameworks();
    repo.replace("pom.xml", version, &format!("{version}{setting}"));
    repo.commit("Insist", &[]);
    repo.test("-- verify").succeeded();
    repo.replace(CALC, "return -a", "return 0 - a");
    let names = test_names(&repo.test("--affected -- verify").succeeded().json());
    assert!(names.contains(&"refunds".into()), "{names:?}");
    assert!(names.len() < 10, "{names:?}");
}

#[test]
#[ignore = "needs Maven"]
fn a_jvm_that_dies_between_tests_is_not_green_though_old_surefire_succeeds() {
    let repo = frameworks();
    let arguments = "--no-order -- -pl junit4 -Dsurefire.version=2.22.2";
    let rows = "junit4/src/test/java/shop/RowsTest.java";
    let set_up = "@org.junit.BeforeClass public static void boot() { System.exit(0); } @Test";
    repo.replace(rows, "@Test", set_up);
    let exited = repo.test(arguments);
    assert_eq!(exited.status, 1, "{}", exited.stderr);
    assert_eq!(failures(&exited.json()), "initializationError");

    // Nothing runs in a JVM after this call, so only the build can tell of it.
    repo.replace(rows, "System.exit", "Runtime.getRuntime().halt");
    repo.test(arguments).assert_fails(3, "a test JVM died");
}

#[test]
#[ignore = "needs Maven"]
fn tests_on_java_8_are_watched_and_the_wrapper_comes_first() {
    let wrapper = indoc! {r#"
        #!/bin/sh
        echo "$*" >> ../wrapper-calls
        exec mvn "$@"
    "#};
    let repo = frameworks();
    repo.write_script("mvnw", wrapper);
    repo.write(".mvn/wrapper/maven-wrapper.properties", "");
    repo.commit("Add the wrapper", &[]);
    let arguments = format!("-- -Djvm={}", Tool::Jdk8.path("jdk8/bin/java"));
    repo.test(arguments.as_str()).succeeded();
    assert_has(&repo.read("../wrapper-calls"), " test");

    repo.replace(CALC, "a + b", "b + a");
    let affected = repo.test(format!("--affected {arguments}")).succeeded();
    let expected = "doubles[row] grows[1] grows[2] sums[1] sums[2]";
    assert_tests(&affected.json(), expected);
    assert_eq!(repo.diff_of(CALC, "")["covered"], json!([5]));
}

#[test]
#[ignore = "needs Maven"]
fn a_coverage_rule_that_the_build_fails_is_not_green() {
    let rule = indoc! {"
        <execution>
          <id>rule</id><phase>test</phase><goals><goal>check</goal></goals>
          <configuration><rules><rule><limits>
            <limit><minimum>1.0</minimum></limit>
          </limits></rule></rules></configuration>
        </execution>
        </executions>
    "};
    let repo = Repo::maven();
    repo.replace("pom.xml", "-Xmx200m", "@{argLine}");
    repo.replace("pom.xml", "</executions>", rule);
    let run = repo.test("-- -q -pl core");
    run.assert_fails(3, "Coverage checks have not been met");
}

#[test]
#[ignore = "needs Gradle"]
fn each_row_of_spock_is_a_test() {
    let spock = indoc! {"
        project(':core') {
            apply plugin: 'groovy'
            dependencies {
                testImplementation 'org.spockframework:spock-core:2.4-groovy-4.0'
                testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
            }
            test { useJUnitPlatform() }
        }
    "};
    let specification = indoc! {"
        package shop
        class CartSpec extends spock.lang.Specification {
            def 'ships'() {
                expect:
                Cart.shipping(weight) == 3
                where:
                weight << [1, 9]
            }
        }
    "};
    let repo = Repo::gradle();
    repo.append("build.gradle", spock);
    repo.write("core/src/test/groovy/shop/CartSpec.groovy", specification);
    repo.git(["rm", "--quiet", CART_TESTS]);
    repo.replace(CART, "return 9", "return 4 + 5");
    let run = repo.test("--no-order");
    assert_eq!(run.status, 1, "{}", run.stderr);
    assert_eq!(failures(&run.json()), "ships[1]");
    assert_has(&run.outcomes().join(" "), "CartSpec#ships[0] pass");
    assert_eq!(run.json()["disagreements"], json!([]));
    assert_eq!(repo.diff_of(CART, "")["covered"], json!([13]));
}
