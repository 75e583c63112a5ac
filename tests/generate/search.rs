//! The generators that search for tests: the real Pynguin and EvoSuite.

use indoc::{formatdoc, indoc};

use crate::support::projects::{CART, PRICES, TILL};
use crate::support::{Output, Repo, Tool, assert_has};

#[track_caller]
fn assert_verdict(output: &Output, expected: &str) {
    let summary = output.generated();
    let verdict = summary.split(' ').next().unwrap();
    assert_eq!(verdict, expected, "{}", output.stdout);
}

#[test]
#[ignore = "needs Pynguin"]
fn pynguin_finds_no_defect_in_a_refactoring() {
    let original = indoc! {"
        def discount(total: int):
            if total > 100:
                return total - RATE
            return total
    "};
    let refactored = indoc! {"
        def discount(total: int):
            return total if total <= 100 else total - RATE
    "};
    let repo = Repo::python();
    let pynguin = Tool::Pynguin.path("pynguin/bin/pynguin");
    repo.write_user_file("config.toml", &format!("generate.pynguin = '{pynguin}'"));
    repo.commit_edit(PRICES, "(total):", "(total: int):");
    repo.commit_edit(PRICES, original, refactored);

    let output = repo.generate("--generator pynguin");
    assert_verdict(&output, "no-defect-found");
    assert_has(&output.stderr, "calls your code with random input");
}

#[test]
#[ignore = "needs Pynguin"]
fn the_projects_own_pynguin_catches_a_change_to_a_private_function_through_its_caller() {
    let python = Tool::Pynguin.path("pynguin/bin/python");
    let repo = Repo::python().with_variable("FOREWARN_PYTHON", python);
    repo.replace(PRICES, "(total):", "(total: int):");
    repo.commit_edit(PRICES, "shipping", "_shipping");
    repo.commit_edit(PRICES, "return 9", "return 8");

    let output = repo.generate("--generator pynguin");
    assert_verdict(&output, "defect");
    assert_has(&output.json()["tests"][0]["old"], "checkout(");
}

fn use_jdk_8(repo: &Repo) {
    let jdk = Tool::Jdk8.path("jdk8");
    let config = formatdoc! {"
        [generate]
        generator = 'evosuite'
        evosuite_jdk = '{jdk}'
        budget = '10m'
    "};
    repo.write_user_file("config.toml", &config);
}

#[test]
#[ignore = "needs Maven and JDK 8"]
fn evosuite_catches_a_changed_result_and_not_a_refactoring_with_maven() {
    let repo = Repo::maven();
    repo.commit_edit(CART, "total > 100", "total >= 101");
    repo.generate("--generator evosuite")
        .assert_fails(3, "JDK 8");
    use_jdk_8(&repo);
    assert_verdict(&repo.generate(""), "no-defect-found");

    // This class is in the module that has JUnit 5 and depends on the other one.
    repo.commit_edit(TILL, "+ Cart", "- Cart");
    let output = repo.generate("");
    assert_verdict(&output, "defect");
    let test = &output.json()["tests"][0];
    assert_has(&test["new"], "expected: <");
    assert_has(&test["old"], ".checkout(");
}

#[test]
#[ignore = "needs Gradle and JDK 8"]
fn evosuite_works_with_gradle_and_names_classes_that_are_too_new() {
    let repo = Repo::gradle();
    use_jdk_8(&repo);
    repo.commit_edit(CART, "return 9", "return 8");
    repo.generate("")
        .assert_fails(3, "reads classes built for Java 8");

    let for_java_8 = "subprojects { compileJava.options.release = 8 }\n";
    repo.append("build.gradle", for_java_8);
    repo.commit("Build for Java 8", &[]);
    repo.commit_edit(CART, "total - 10", "total - 11");
    assert_verdict(&repo.generate(""), "defect");
}
