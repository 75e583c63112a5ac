//! Runs that do without the build tool, which must end just as the build's own would.

use crate::support::projects::{CART, CART_TESTS, TILL};
use crate::support::{Output, Repo, assert_has};

#[track_caller]
fn warm_run(repo: &Repo, arguments: &str) -> Output {
    let run = repo.test(arguments);
    assert_eq!(run.json()["warm"], true, "{}", run.stderr);
    run
}

fn assert_edits_need_no_build(repo: &Repo) {
    let repo = repo.with_variable("FOREWARN_COLD", "");
    repo.replace(
        CART,
        "class Cart {",
        "class Cart {\n    public static final int FEE = 0;",
    );
    repo.commit_edit(TILL, "return Cart", "return Cart.FEE + Cart");
    let by_build = repo.test("").succeeded().sorted_outcomes();
    assert_eq!(warm_run(&repo, "").sorted_outcomes(), by_build);

    repo.replace(CART, "total - 10", "total - 11");
    let run = warm_run(&repo, "--affected");
    assert!(
        run.outcomes()
            .contains(&"shop.app.TillTest#large fail".into())
    );
    assert_eq!(repo.json("diff")["patch_coverage"], 100.0);
    assert_eq!(
        repo.json("triage --confirm")["suspects"][0]["confirmed"],
        true
    );

    // The compiler has copied this constant into a class of the other module.
    repo.replace(CART, "total - 11", "total - 10");
    repo.replace(CART, "FEE = 0", "FEE = 1");
    assert_eq!(warm_run(&repo, "").status, 1);
    repo.replace(CART, "FEE = 1", "CHARGE = 0");
    repo.test("").assert_fails(3, "cannot find symbol");
    repo.replace(CART, "CHARGE", "FEE");
    assert_eq!(warm_run(&repo, "").sorted_outcomes(), by_build);

    repo.write("core/src/main/resources/rates.properties", "rate = 1");
    let run = repo.test("").succeeded();
    assert_has(
        &run.stderr,
        "since core/src/main/resources/rates.properties changed",
    );
    repo.write("core/src/main/resources/rates.properties", "rate = 3");
    warm_run(&repo, "");
    let copies = repo.shell("cat core/target/classes/rates.* core/build/resources/main/rates.*");
    assert_eq!(copies.stdout, "rate = 3");

    let added = repo.read(CART_TESTS).replace("CartTest", "OtherTest");
    repo.write("core/src/test/java/shop/OtherTest.java", added);
    assert_eq!(repo.test("").outcomes().len(), by_build.len() + 3);

    let second_class = "class SecondTest { @Test void passes() {} }";
    repo.append("core/src/test/java/shop/OtherTest.java", second_class);
    assert_eq!(repo.test("").outcomes().len(), by_build.len() + 4);

    repo.append(".git/info/exclude", "local.properties\n");
    repo.write("core/src/main/resources/local.properties", "rate = 2");
    assert_has(&repo.test("").stderr, "a resource that git ignores changed");
}

#[test]
#[ignore = "needs Maven"]
fn maven_is_started_only_for_what_it_alone_can_do() {
    assert_edits_need_no_build(&Repo::maven());
}

#[test]
#[ignore = "needs Gradle"]
fn gradle_is_started_only_for_what_it_alone_can_do() {
    assert_edits_need_no_build(&Repo::gradle());
}

#[test]
#[ignore = "needs Gradle"]
fn a_build_that_does_more_than_javac_keeps_its_runs() {
    let repo = Repo::gradle().with_variable("FOREWARN_COLD", "");
    let task = "project(':core') { compileJava.dependsOn tasks.register('lint') { doLast {} } }";
    repo.append("build.gradle", task);
    repo.test("").succeeded();
    let run = repo.test("").succeeded();
    assert_has(
        &run.stderr,
        "starting gradle, since the build runs :core:lint",
    );
}
