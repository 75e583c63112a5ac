//! What the hook says from the record, and the hook that checks each push.

use indoc::formatdoc;

use super::{LIGHT_TEST, break_shipping};
use crate::support::projects::PRICES;
use crate::support::{FOREWARN, ROOT, Repo, Tool, assert_has};

fn clone_of_the_shop() -> Repo {
    let repo = Repo::python()
        .cloned("remote", "--bare")
        .cloned("clone", "");
    // A busy machine must not turn an answer provisional.
    repo.write_user_file("config.toml", "hook.wait = '2m'");
    repo
}

#[test]
fn the_hook_leads_with_a_failure_on_record_and_its_next_command_works_after_the_push() {
    let repo = clone_of_the_shop();
    repo.ok("hook install");
    break_shipping(&repo);
    let untested = repo.push("--dry-run").succeeded().stderr;
    assert_has(&untested, "no test has run on the pushed tree");

    repo.test("");
    let pushed = repo.push("").succeeded().stderr;
    let first_line = format!("forewarn: 1 failing test on the pushed tree: {LIGHT_TEST}\n");
    assert!(pushed.starts_with(&first_line), "{pushed}");
    let mut lines = pushed.lines();
    let next = lines.find_map(|line| line.strip_prefix("forewarn: next: forewarn "));
    assert_has(&repo.run(next.unwrap()).stdout, "1 new failure");
}

#[test]
fn the_checking_hook_stops_a_push_for_a_new_failure_alone() {
    let repo = clone_of_the_shop();
    repo.ok("hook install --check 2m");
    break_shipping(&repo);
    // It is the pushed commit that counts, and not the working tree.
    repo.replace(PRICES, "return 4", "return 3");
    repo.push("").assert_fails(1, LIGHT_TEST);
    repo.git("restore .");

    repo.push("--no-verify").succeeded();
    repo.commit_edit(PRICES, "RATE = 10", "RATE = 5 + 5");
    assert_has(&repo.push("").succeeded().stderr, "known failure");

    repo.ok("hook install");
    repo.commit_edit(PRICES, "return 9", "return 8");
    repo.push("").succeeded();
}

#[test]
fn the_checking_hook_checks_a_merge_of_what_the_remote_has_already() {
    let repo = clone_of_the_shop();
    repo.git("switch --create topic");
    break_shipping(&repo);
    repo.git("push origin topic");
    repo.git("switch main");
    repo.git("merge --no-ff --no-edit topic");
    repo.ok("hook install --check 2m");
    repo.push("").assert_fails(1, LIGHT_TEST);
}

#[test]
#[ignore = "needs pre-commit"]
fn pre_commit_runs_the_published_hook() {
    let repo = clone_of_the_shop().with_tool(Tool::HookManagers);
    let manifest = std::fs::read_to_string(format!("{ROOT}/.pre-commit-hooks.yaml")).unwrap();
    let manifest = manifest.replace("entry: forewarn", &format!("entry: {FOREWARN}"));
    let hooks = Repo::new();
    let revision = hooks.commit("Publish", &[(".pre-commit-hooks.yaml", &manifest)]);
    let config = formatdoc! {"
        repos:
          - repo: {path}
            rev: {revision}
            hooks: [{{id: forewarn-check}}]
        ",
        path = hooks.path.display()
    };
    repo.commit("Configure", &[(".pre-commit-config.yaml", &config)]);
    repo.exec("pre-commit", "install --hook-type=pre-push")
        .succeeded();
    break_shipping(&repo);
    let pushed = repo.push("");
    assert_eq!(pushed.status, 1);
    assert_has(&pushed.both_streams(), LIGHT_TEST);
}
