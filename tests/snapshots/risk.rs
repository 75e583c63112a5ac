//! The commands that learn from a long history of commits or builds.

use super::fixtures::long_history;
use super::transcript::Transcript;
use crate::support::Repo;

#[test]
fn scores_and_labels() {
    let repo = long_history();
    let mut transcript = Transcript::new(&repo);
    transcript.run_as_text_and_json("index");
    transcript.run("risk");
    transcript.run_as_text_and_json("risk HEAD~3");
    transcript.run_as_text_and_json("risk HEAD~2..HEAD");
    transcript.run_as_text_and_json("label HEAD defective");
    transcript.run("label HEAD~3 clean");
    transcript.run("risk -n 4");
    transcript.run("label HEAD none");
    transcript.run("index --rebuild");
    transcript.run("risk no-such-commit");
    transcript.assert_matches("risk");
}

/// Uncommitted work is scored as if committed now. So the repository has no commit, since the time
/// that has passed since one would change the scores by the day.
#[test]
fn uncommitted_work() {
    let repo = Repo::new();
    let mut transcript = Transcript::new(&repo);
    transcript.run("risk --staged");
    repo.write("src/small.py", "small = 1\n");
    repo.git("add --all");
    repo.write("src/large.py", "large = compute()\n".repeat(80));
    transcript.run_as_text_and_json("risk --staged");
    transcript.run_as_text_and_json("risk --worktree");
    transcript.assert_matches("risk_uncommitted");
}

#[test]
fn export_and_backtest() {
    let repo = long_history();
    let mut transcript = Transcript::new(&repo);
    repo.write("../stream.csv", repo.ok("export risk"));
    transcript.show_file("../stream.csv", 40);
    transcript.run_as_text_and_json("eval risk");
    transcript.run("eval risk ../stream.csv --test-share 0.5 --out ../predictions.csv");
    transcript.show_file("../predictions.csv", 60);
    transcript.assert_matches("risk_backtest");
}

#[test]
fn hook() {
    let repo = long_history();
    // Scores are provisional if the wait runs out, as it can on a busy machine.
    repo.write_user_file("config.toml", "hook.wait = '10m'");
    let mut transcript = Transcript::new(&repo);
    transcript.run_as_text_and_json("hook install");
    transcript.show_file(".git/hooks/pre-push", 40);

    let pushed = repo.git("rev-parse HEAD");
    let on_remote = repo.git("rev-parse HEAD~5");
    let push = format!("refs/heads/main {pushed} refs/heads/main {on_remote}\n");
    transcript.run_with_input("hook pre-push origin url", &push);
    repo.write(".forewarn.toml", "hook.gate = 'medium'");
    transcript.run("import ../inputs/builds.csv");
    transcript.run_with_input("hook pre-push origin url", &push);
    transcript.run_with_input("--format json hook pre-push origin url", &push);

    transcript.run("--format json hook uninstall");
    transcript.run("hook uninstall");
    transcript.assert_matches("hook");
}

#[test]
fn builds() {
    let repo = long_history();
    let mut transcript = Transcript::new(&repo);
    transcript.run("ci predict");
    transcript.run("--format json import ../inputs/builds.csv");
    transcript.run("import ../inputs/builds.csv");
    transcript.run_as_text_and_json("ci predict HEAD~4..HEAD");
    transcript.run_as_text_and_json("eval builds");
    transcript.run("eval builds ../inputs/builds.csv --out ../predictions.csv");
    transcript.show_file("../predictions.csv", 10);
    transcript.run_as_text_and_json("ci simulate --runs 20");
    transcript.run("ci simulate --calibration ../inputs/calibration.json --runs 20 --servers 2");
    transcript.assert_matches("ci");
}
