//! What the agent sees of the dependencies of Java tests.

use super::affected_by;
use crate::support::{Repo, Tool, assert_lacks, assert_tests, name_set};

const JOBS: &str = "src/main/java/shop/Jobs.java";
const TARIFFS: &str = "src/main/java/shop/Tariffs.java";
const FORM: &str = "src/main/java/shop/Form.java";
const LABELS: &str = "src/main/resources/labels.properties";
const ORDER: &str = "src/test/resources/shop/order.txt";

#[test]
#[ignore = "needs Maven"]
fn each_change_selects_just_the_tests_that_used_it() {
    let repo = Repo::java_project("java-usage").with_tool(Tool::Maven);
    let recorded = repo.test("").succeeded();
    assert_lacks(&recorded.stderr, "warning");

    // The test that starts a process always runs.
    let edits = [
        (JOBS, "job.run();", "job.hashCode();", "leavesByException"),
        (TARIFFS, "return 7", "return 8", "cacheOne cacheTwo"),
        (TARIFFS, "return 20", "return 21", "staticOne staticTwo"),
        (TARIFFS, "return 100", "return 101", "nested"),
        (TARIFFS, "north", "south", "propertyOne propertyTwo"),
        (LABELS, "=Cart", "=Bag", "bundleOne bundleTwo"),
        (ORDER, "tea", "milk", "resource"),
        (FORM, "\"form\"", "\"sheet\"", "bytecode"),
        (
            FORM,
            "Form {",
            "Form { public int size;",
            "bytecode reflection",
        ),
        ("samples/first.txt", "1", "2", ""),
    ];
    for (path, old, new, expected) in edits {
        let affected = affected_by(&repo, path, old, new);
        assert_tests(&affected, &format!("{expected} child"));
    }

    let new_files = [
        ("samples/second.txt", "listing"),
        ("src/main/resources/absent.txt", "resource"),
        ("src/main/java/shop/Unused.java", ""),
    ];
    for (path, expected) in new_files {
        repo.write(path, "");
        let affected = repo.json("order tests --affected");
        assert_tests(&affected, &format!("{expected} child"));
        repo.git("clean --force --quiet");
    }

    let closed = repo.with_variable("SHOP_STATE", "closed");
    assert_tests(&closed.json("order tests --affected"), "variable child");
    let other_jdk = repo.with_variable("JAVA_HOME", Tool::Jdk8.path("jdk8"));
    let affected = other_jdk.json("order tests --affected");
    assert_eq!(name_set(&affected), name_set(&recorded.json()));
}
