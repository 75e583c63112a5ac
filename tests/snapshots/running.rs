//! The commands that run a project's tests, with pytest as the runner.

use super::fixtures::python_shop;
use super::transcript::Transcript;

#[test]
fn test_and_what_it_records() {
    let repo = python_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run("test --commit main");
    transcript.run("test");
    transcript.run("--format json test --cached");
    transcript.run_as_text_and_json("diff");
    transcript.run_as_text_and_json("order tests");
    transcript.run("test --affected --since HEAD~2 --shard 1/2");
    transcript.run("eval tests");
    transcript.assert_matches("test");
}

#[test]
fn check_and_forget() {
    let repo = python_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run_as_text_and_json("check");
    for format in ["markdown", "github", "lines"] {
        transcript.run(&format!("check --format {format}"));
    }
    transcript.run("forget 7");
    transcript.assert_matches("check");
}

#[test]
fn triage_and_culprit() {
    let repo = python_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run("triage");
    transcript.run("--format json triage --confirm");
    transcript.run_as_text_and_json("culprit main..HEAD");
    transcript.run("risk HEAD~");
    transcript.assert_matches("triage");
}

#[test]
fn generate() {
    let repo = python_shop();
    let mut transcript = Transcript::new(&repo);
    transcript.run("generate HEAD~");
    transcript.run("--format json generate HEAD~ --cached --save");
    transcript.run_as_text_and_json("risk HEAD~");
    transcript.assert_matches("generate");
}
