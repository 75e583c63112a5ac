//! Any test runner works through a configured command that writes JUnit XML.

use indoc::{formatdoc, indoc};

use crate::support::{Repo, assert_has, assert_lacks};

/// Returns a report in which the test of that name fails.
fn failing_report(name: &str) -> String {
    formatdoc! {"
        <testsuite name='s'>
          <testcase name='{name}'><failure message='no'/></testcase>
        </testsuite>
    "}
}

/// Makes a repository that is tested by this script, and has a report of an earlier run.
fn tested_by(script: &str) -> Repo {
    let config = indoc! {"
        [test]
        command = './check'
        reports = ['out/*.xml']
        python = '/bin/false'
    "};
    let repo = Repo::new();
    repo.write_script("check", script);
    repo.write(".forewarn.toml", config);
    repo.write("out/old.xml", failing_report("old"));
    repo.commit("Start", &[]);
    repo
}

#[test]
fn the_command_gets_its_arguments_whole_and_only_its_new_reports_count() {
    let report = failing_report("$1");
    let repo = tested_by(&formatdoc! {r#"
        #!/bin/sh
        echo "{report}" > out/new.xml
        exit 1
    "#});
    let run = repo.test("-- 'one; two'");
    assert_eq!(run.status, 1);
    assert_eq!(run.outcomes(), ["s#one; two fail"]);
    assert_has(&run.stderr, "running `./check`");

    // A repository may name its test command, but not the interpreter.
    assert_has(&run.stderr, "test.python is ignored");
    assert_lacks(&repo.ok("doctor"), "/bin/false");
}

#[test]
fn a_command_that_fails_with_no_report_is_a_broken_build() {
    let repo = tested_by(indoc! {"
        #!/bin/sh
        echo no compiler
        exit 2
    "});
    repo.test("").assert_fails(3, "no compiler");
}
