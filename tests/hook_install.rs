//! Living beside other hooks and hook managers.

use crate::hook_push::{push, pushing_clone};
use crate::support::{FOREWARN, Repo, Tool, assert_has, assert_lacks};

const HOOK: &str = ".git/hooks/pre-push";

fn plain_clone() -> Repo {
    let repo = pushing_clone();
    repo.ok(&["hook", "uninstall"]);
    repo
}

/// Both forewarn and the other hook, which copies its input to `../seen`, ran once.
#[track_caller]
fn assert_both_run(repo: &Repo, tag: &str) {
    let commit = repo.commit_docs(tag);
    let pushed = push(repo, &[]).succeeded();
    assert_eq!(
        (pushed.stdout + &pushed.stderr)
            .matches("forewarn: 1 commit")
            .count(),
        1
    );
    assert_has(&repo.read("../seen"), &commit);
}

#[test]
fn installing_twice_and_uninstalling_leaves_nothing() {
    let repo = pushing_clone();
    let once = repo.read(HOOK);
    assert_eq!(repo.json(&["index"])["new"], 0);
    repo.ok(&["hook", "install"]);
    assert_eq!(repo.read(HOOK), once);
    repo.ok(&["hook", "uninstall"]);
    assert!(!repo.has(HOOK));
    assert_lacks(&repo.read(".git/config"), "forewarn");
}

#[test]
fn an_existing_hook_keeps_its_input_its_status_and_its_text() {
    let shell = "#!/bin/bash\nset -euo pipefail\ncat >../seen\ntest \"$1\" = origin && test ! -e ../refuse\n";
    let python = "#!/usr/bin/env python3\nimport os, sys\nopen('../seen', 'w').write(sys.stdin.read())\nsys.exit(sys.argv[1] != 'origin' or os.path.exists('../refuse'))\n";
    for script in [shell, python] {
        let repo = plain_clone();
        repo.write_script(HOOK, script);
        repo.ok(&["hook", "install"]);
        assert_both_run(&repo, "a");
        repo.write("../refuse", "");
        repo.commit_docs("b");
        assert_eq!(push(&repo, &[]).status, 1);
        repo.ok(&["hook", "uninstall"]);
        assert_eq!(repo.read(HOOK), script);
    }
}

#[test]
fn a_linked_hook_still_runs_under_its_own_name() {
    let repo = plain_clone();
    repo.write_script(
        "../dispatch",
        "#!/bin/sh\ntest \"${0##*/}\" = pre-push && cat >../seen\n",
    );
    std::os::unix::fs::symlink("../../../dispatch", repo.path.join(HOOK)).unwrap();
    repo.ok(&["hook", "install"]);
    assert_both_run(&repo, "a");
    repo.ok(&["hook", "uninstall"]);
    assert!(repo.path.join(HOOK).is_symlink());
}

#[test]
fn core_hooks_path_is_respected() {
    let repo = plain_clone();
    repo.git(&["config", "core.hooksPath", "tools/hooks"]);
    repo.write_script("tools/hooks/pre-push", "#!/bin/sh\ncat >../seen\n");
    repo.at("src").ok(&["hook", "install"]);
    assert_both_run(&repo, "a");
    repo.git(&["config", "core.hooksPath", "/dev/null"]);
    repo.run(&["hook", "install"])
        .assert_fails(2, "core.hooksPath");
}

#[test]
fn husky_may_regenerate_its_files() {
    let repo = plain_clone();
    let regenerate = || {
        repo.write(
            ".husky/_/h",
            "sh -e \"$(dirname \"$(dirname \"$0\")\")/$(basename \"$0\")\" \"$@\"\n",
        );
        repo.write_script(
            ".husky/_/pre-push",
            "#!/usr/bin/env sh\n. \"$(dirname \"$0\")/h\"\n",
        );
    };
    regenerate();
    repo.git(&["config", "core.hooksPath", ".husky/_"]);
    repo.write(".husky/pre-push", "cat >../seen\n");
    repo.ok(&["hook", "install"]);
    regenerate();
    assert_both_run(&repo, "a");
    repo.ok(&["hook", "uninstall"]);
    assert_eq!(repo.read(".husky/pre-push"), "cat >../seen\n");
}

#[test]
#[ignore = "needs pre-commit"]
fn pre_commit_runs_us_whichever_came_first() {
    let config = "repos:\n- repo: local\n  hooks:\n  - {id: a, name: a, language: system, always_run: true, entry: sh -c 'echo $PRE_COMMIT_TO_REF >../seen'}\n";
    for repo in [plain_clone(), pushing_clone()] {
        let repo = repo.with_tool(Tool::HookManagers);
        repo.write(".pre-commit-config.yaml", config);
        let theirs = || {
            repo.exec("pre-commit", &["install", "--hook-type=pre-push"])
                .succeeded()
        };
        theirs();
        repo.ok(&["hook", "install"]);
        theirs();
        assert_both_run(&repo, "a");
    }
}

#[test]
#[ignore = "needs lefthook"]
fn lefthook_runs_us_and_the_lasting_config_works() {
    let repo = plain_clone().with_tool(Tool::HookManagers);
    repo.write(
        "lefthook.yml",
        "pre-push:\n  commands:\n    copy:\n      run: cat >../seen\n      use_stdin: true\n",
    );
    repo.exec("lefthook", &["install"]).succeeded();
    let advice = repo.ok(&["hook", "install"]);
    assert_both_run(&repo, "a");
    let lasting = advice.split_once("lefthook-local.yml:\n").unwrap().1;
    repo.write(
        "lefthook-local.yml",
        lasting.replace("run: forewarn", &format!("run: {FOREWARN}")),
    );
    repo.exec("lefthook", &["install", "--force"]).succeeded();
    assert_both_run(&repo, "b");
}
