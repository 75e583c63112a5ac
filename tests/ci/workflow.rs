//! The GitHub workflow in `docs/ci.md` is valid, and its steps do what the page says.

use std::path::Path;

use indoc::formatdoc;

use crate::support::projects::PRICES;
use crate::support::{FOREWARN, Output, ROOT, Repo, Tool, assert_has};

/// The lines of a step's script start with at least these spaces.
const SCRIPT_INDENT: &str = "         ";

/// Returns the first block of YAML on the page.
fn documented_workflow() -> String {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/ci.md")).unwrap();
    let (_, from_block) = page.split_once("```yaml\n").unwrap();
    let (block, _) = from_block.split_once("```").unwrap();
    block.to_owned()
}

/// Returns the script of the step that starts with that text.
fn script_of(step: &str) -> String {
    let workflow = documented_workflow();
    let (_, from_step) = workflow.split_once(step).unwrap();
    let (_, from_script) = from_step.split_once("run:").unwrap();
    let mut lines = from_script.trim_start_matches([' ', '|']).lines();
    let mut script = vec![lines.next().unwrap()];
    script.extend(lines.take_while(|line| line.starts_with(SCRIPT_INDENT)));
    script.join("\n")
}

/// Runs a step as GitHub would, with its outputs in `../output` and its summary in `../summary`.
fn run_step(repo: &Repo, step: &str) -> Output {
    let forewarn_folder = Path::new(FOREWARN).parent().unwrap().display();
    let commit = repo.head();
    let step_script = script_of(step);
    let script = formatdoc! {"
        PATH='{forewarn_folder}':$PATH
        RUNNER_TEMP=..
        GITHUB_OUTPUT=../output
        GITHUB_STEP_SUMMARY=../summary
        GITHUB_REF_NAME=main
        GITHUB_SHA={commit}
        GITHUB_RUN_ID={commit}
        {step_script}
    "};
    repo.exec("bash", ["-ec", &script])
}

#[test]
#[ignore = "needs actionlint"]
fn the_workflow_passes_actionlint() {
    let repo = Repo::new().with_tool(Tool::Workflows);
    repo.write("../tests.yml", documented_workflow());
    repo.exec("actionlint", "../tests.yml").succeeded();
}

#[test]
#[ignore = "needs jq"]
fn the_workflows_steps_find_a_culprit() {
    let repo = Repo::python().with_tool(Tool::Workflows);
    let good = repo.head();
    run_step(&repo, "name: Test").succeeded();

    let culprit = repo.commit_edit(PRICES, "total - RATE", "total + RATE");
    repo.commit_docs("later");
    run_step(&repo, "id: predict").succeeded();
    assert_eq!(repo.read("../output"), format!("advice=run\ngood={good}\n"));
    assert_eq!(run_step(&repo, "name: Test").status, 1);

    run_step(&repo.with_variable("GOOD", good), "name: Find the culprit").succeeded();
    assert_has(&repo.read("../summary"), &culprit[..8]);
}
