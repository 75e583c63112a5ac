//! The real Pynguin and EvoSuite.

use crate::support::projects::{CART, PRICES, TILL};
use crate::support::{Output, Repo, Tool, assert_has};

#[track_caller]
fn assert_verdict(outcome: &Output, verdict: &str) {
    assert_eq!(
        outcome.generated().split(' ').next(),
        Some(verdict),
        "{}",
        outcome.stdout
    );
}

#[test]
#[ignore = "needs Pynguin"]
fn pynguin_catches_a_changed_result_and_not_a_refactoring() {
    let repo = Repo::python();
    repo.write_user_file(
        "config.toml",
        &format!(
            "[generate]\npynguin = '{}'\n",
            Tool::Pynguin.path("pynguin/bin/pynguin")
        ),
    );
    repo.commit(
        "Add types",
        &[(
            PRICES,
            &include_str!("projects/python-shop/src/shop/prices.py")
                .replace("(total):", "(total: int):"),
        )],
    );
    repo.commit_edit(
        PRICES,
        "    if total > 100:\n        return total - RATE\n    return total",
        "    return total if total <= 100 else total - RATE",
    );
    let refactored = repo.generate(&[]);
    assert_verdict(&refactored, "no-defect-found");
    assert_has(&refactored.stderr, "calls your code with random input");

    // Now from the project's own interpreter, and through a caller, since the function is private.
    repo.write_user_file("config.toml", "");
    let repo = repo.with_variable("FOREWARN_PYTHON", Tool::Pynguin.path("pynguin/bin/python"));
    repo.commit_edit(PRICES, "shipping", "_shipping");
    repo.commit_edit(PRICES, "return 9", "return 8");
    let changed = repo.generate(&[]);
    assert_verdict(&changed, "defect");
    assert_has(&changed.json()["tests"][0]["old"], "checkout(");
}

fn with_jdk_8(repo: Repo) -> Repo {
    repo.write_user_file(
        "config.toml",
        &format!(
            "[generate]\nevosuite_jdk = '{}'\nbudget = '10m'\n",
            Tool::Jdk8.path("jdk8")
        ),
    );
    repo
}

#[test]
#[ignore = "needs Maven and JDK 8"]
fn evosuite_catches_a_changed_result_and_not_a_refactoring_with_maven() {
    let repo = Repo::maven();
    repo.commit_edit(CART, "total > 100", "total >= 101");
    repo.generate(&[]).assert_fails(3, "or use --generator llm");
    let repo = with_jdk_8(repo);
    assert_verdict(&repo.generate(&[]), "no-defect-found");

    // This module has JUnit 5, and needs the other.
    repo.commit_edit(TILL, "+ Cart", "- Cart");
    let changed = repo.generate(&[]);
    assert_verdict(&changed, "defect");
    assert_has(&changed.json()["tests"][0]["new"], "expected: <");
    assert_has(&changed.json()["tests"][0]["old"], ".checkout(");
}

#[test]
#[ignore = "needs Gradle and JDK 8"]
fn evosuite_works_with_gradle_and_names_classes_that_are_too_new() {
    let repo = with_jdk_8(Repo::gradle());
    repo.commit_edit(CART, "return 9", "return 8");
    repo.generate(&[])
        .assert_fails(3, "reads classes built for Java 8");
    repo.commit_edit(
        "build.gradle",
        "    repositories",
        "    compileJava.options.release = 8\n    repositories",
    );
    repo.commit_edit(CART, "total - 10", "total - 11");
    assert_verdict(&repo.generate(&[]), "defect");
}
