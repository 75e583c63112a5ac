//! The help, the errors of usage, and `doctor`.

use super::fixtures::java_shop;
use super::transcript::Transcript;
use crate::support::Repo;

/// Every command that `--help` lists.
const COMMANDS: &[&str] = &[
    "check",
    "forget",
    "risk",
    "diff",
    "test",
    "generate",
    "triage",
    "culprit",
    "order",
    "order tests",
    "order classes",
    "ci",
    "ci predict",
    "ci simulate",
    "import",
    "label",
    "hook",
    "hook install",
    "hook uninstall",
    "hook pre-push",
    "index",
    "export",
    "export risk",
    "eval",
    "eval risk",
    "eval triage",
    "eval tests",
    "eval builds",
    "doctor",
    "completions",
];

#[test]
fn help() {
    let mut transcript = Transcript::new(&Repo::folder());
    transcript.run("--help");
    for command in COMMANDS {
        transcript.run(&format!("{command} --help"));
    }
    transcript.assert_matches("help");
}

#[test]
fn errors() {
    let repo = java_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run("-C ../inputs risk");
    transcript.run("");
    transcript.run("risk --format csv");
    transcript.run("risk --model oracle");
    transcript.run("test --shard 3/2");
    transcript.run("test --runner command");
    transcript.run("culprit main");
    transcript.run("--format json diff main..nowhere");
    transcript.run("import ../inputs/missing.xml");
    repo.write(".forewarn.toml", "[risk]\ntest_shares = 0.5\n");
    transcript.run("risk");
    repo.write(".forewarn.toml", "[test]\npython = 'mine'\n");
    transcript.run("risk");
    transcript.assert_matches("errors");
}

/// Only git is on the PATH, so that no machine has any other tool.
#[test]
fn doctor() {
    let repo = java_shop();
    let git = repo.shell("command -v git").stdout;
    let tools = repo.path.join("../tools");
    std::fs::create_dir(&tools).unwrap();
    std::os::unix::fs::symlink(git.trim(), tools.join("git")).unwrap();
    repo.write_user_file("config.toml", "torch.worker = '/missing/forewarn-torch'");
    let mut transcript = Transcript::new(&repo.with_variable("PATH", tools.display()));
    transcript.run_as_text_and_json("doctor");
    transcript.assert_matches("doctor");
}
