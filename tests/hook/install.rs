//! Installing and removing the hook beside other hooks and hook managers.

use indoc::indoc;

use crate::support::{FOREWARN, Repo, Tool, assert_has, assert_lacks};

const HOOK: &str = ".git/hooks/pre-push";

fn clone_without_hook() -> Repo {
    let repo = Repo::with_hook();
    repo.ok("hook uninstall");
    repo
}

/// Pushes a new commit. Asserts that forewarn ran once, and that the other hook, which copies its
/// input to `../seen`, heard of the commit too.
#[track_caller]
fn assert_both_hooks_run(repo: &Repo, tag: &str) {
    let commit = repo.commit_docs(tag);
    let printed = repo.push("").succeeded().both_streams();
    assert_eq!(printed.matches("forewarn: 1 commit").count(), 1);
    assert_has(&repo.read("../seen"), &commit);
}

#[test]
fn installing_indexes_the_history() {
    assert_eq!(Repo::with_hook().json("index")["new"], 0);
}

#[test]
fn installing_twice_and_uninstalling_leaves_nothing() {
    let repo = Repo::with_hook();
    let installed_once = repo.read(HOOK);
    repo.ok("hook install");
    assert_eq!(repo.read(HOOK), installed_once);
    repo.ok("hook uninstall");
    assert!(!repo.has(HOOK));
    assert_lacks(&repo.read(".git/config"), "forewarn");
}

/// Installs over a hook that copies its input to `../seen`, and fails once `../refuse` exists.
#[track_caller]
fn assert_hook_keeps_its_input_status_and_text(script: &str) {
    let repo = clone_without_hook();
    repo.write_script(HOOK, script);
    repo.ok("hook install");
    assert_both_hooks_run(&repo, "a");

    repo.write("../refuse", "");
    repo.commit_docs("b");
    assert_eq!(repo.push("").status, 1);

    repo.ok("hook uninstall");
    assert_eq!(repo.read(HOOK), script);
}

#[test]
fn an_existing_shell_hook_keeps_its_input_its_status_and_its_text() {
    assert_hook_keeps_its_input_status_and_text(indoc! {r#"
        #!/bin/bash
        set -euo pipefail
        cat >../seen
        test "$1" = origin && test ! -e ../refuse
    "#});
}

#[test]
fn an_existing_python_hook_keeps_its_input_its_status_and_its_text() {
    assert_hook_keeps_its_input_status_and_text(indoc! {"
        #!/usr/bin/env python3
        import os, sys
        open('../seen', 'w').write(sys.stdin.read())
        sys.exit(sys.argv[1] != 'origin' or os.path.exists('../refuse'))
    "});
}

#[test]
fn a_linked_hook_still_runs_under_its_own_name() {
    let dispatcher = indoc! {r#"
        #!/bin/sh
        test "${0##*/}" = pre-push && cat >../seen
    "#};
    let repo = clone_without_hook();
    repo.write_script("../dispatch", dispatcher);
    std::os::unix::fs::symlink("../../../dispatch", repo.path.join(HOOK)).unwrap();
    repo.ok("hook install");
    assert_both_hooks_run(&repo, "a");
    repo.ok("hook uninstall");
    assert!(repo.path.join(HOOK).is_symlink());
}

#[test]
fn core_hooks_path_is_respected() {
    let hook = indoc! {"
        #!/bin/sh
        cat >../seen
    "};
    let repo = clone_without_hook();
    repo.git("config core.hooksPath tools/hooks");
    repo.write_script("tools/hooks/pre-push", hook);
    repo.at("src").ok("hook install");
    assert_both_hooks_run(&repo, "a");

    repo.git("config core.hooksPath /dev/null");
    repo.run("hook install").assert_fails(2, "core.hooksPath");
}

/// Writes the files that husky writes anew at every `npm install`.
fn write_huskys_files(repo: &Repo) {
    let dispatcher = indoc! {r#"
        sh -e "$(dirname "$(dirname "$0")")/$(basename "$0")" "$@"
    "#};
    let hook = indoc! {r#"
        #!/usr/bin/env sh
        . "$(dirname "$0")/h"
    "#};
    repo.write(".husky/_/h", dispatcher);
    repo.write_script(".husky/_/pre-push", hook);
}

#[test]
fn husky_may_regenerate_its_files() {
    let users_hook = "cat >../seen\n";
    let repo = clone_without_hook();
    write_huskys_files(&repo);
    repo.git("config core.hooksPath .husky/_");
    repo.write(".husky/pre-push", users_hook);

    repo.ok("hook install");
    write_huskys_files(&repo);
    assert_both_hooks_run(&repo, "a");
    repo.ok("hook uninstall");
    assert_eq!(repo.read(".husky/pre-push"), users_hook);
}

#[test]
#[ignore = "needs pre-commit"]
fn pre_commit_runs_forewarn_whichever_came_first() {
    let config = indoc! {"
        repos:
          - repo: local
            hooks:
              - id: copy
                name: copy
                language: system
                always_run: true
                entry: sh -c 'echo $PRE_COMMIT_TO_REF >../seen'
    "};
    let install = "install --hook-type=pre-push";
    for repo in [clone_without_hook(), Repo::with_hook()] {
        let repo = repo.with_tool(Tool::HookManagers);
        repo.write(".pre-commit-config.yaml", config);
        repo.exec("pre-commit", install).succeeded();
        repo.ok("hook install");
        repo.exec("pre-commit", install).succeeded();
        assert_both_hooks_run(&repo, "a");
    }
}

#[test]
#[ignore = "needs lefthook"]
fn lefthook_runs_forewarn_and_the_advised_config_outlasts_a_reinstall() {
    let config = indoc! {"
        pre-push:
          commands:
            copy:
              run: cat >../seen
              use_stdin: true
    "};
    let repo = clone_without_hook().with_tool(Tool::HookManagers);
    repo.write("lefthook.yml", config);
    repo.exec("lefthook", "install").succeeded();
    let advice = repo.ok("hook install");
    assert_both_hooks_run(&repo, "a");

    let (_, advised_config) = advice.split_once("lefthook-local.yml:\n").unwrap();
    let with_full_path = advised_config.replace("run: forewarn", &format!("run: {FOREWARN}"));
    repo.write("lefthook-local.yml", with_full_path);
    repo.exec("lefthook", "install --force").succeeded();
    assert_both_hooks_run(&repo, "b");
}
