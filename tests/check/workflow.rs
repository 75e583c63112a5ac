//! The workflow for pull requests, as the manual gives it.

use super::{LIGHT_TEST, break_shipping};
use crate::support::{FOREWARN, Repo, Tool, assert_has};

fn documented_workflow() -> &'static str {
    let (_, rest) = include_str!("../../docs/check.md")
        .split_once("```yaml\n")
        .unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
#[ignore = "needs actionlint"]
fn the_workflow_passes_actionlint() {
    let repo = Repo::new().with_tool(Tool::Workflows);
    repo.write("../check.yml", documented_workflow());
    repo.exec("actionlint", "../check.yml").succeeded();
}

#[test]
fn the_workflows_command_annotates_the_merge_that_a_pull_request_is_tested_as() {
    let origin = Repo::python();
    origin.git("switch --create topic");
    break_shipping(&origin);
    let repo = origin.cloned("runner", "");
    repo.git("switch --detach origin/main");
    repo.git("merge --no-ff --no-edit origin/topic");

    let mut lines = documented_workflow().lines();
    let arguments = lines.find_map(|line| line.trim().strip_prefix("run: forewarn check"));
    let command = format!("'{FOREWARN}' check {}", arguments.unwrap());
    let output = repo
        .with_variable("GITHUB_BASE_REF", "main")
        .shell(&command);
    assert_eq!(output.status, 1);
    assert_has(&output.stdout, &format!("title=new failure::{LIGHT_TEST}"));
}
