//! Every command, flag, flag value and config key of the release is still accepted.

use super::lists::{release_list, release_text};
use crate::support::{Repo, assert_has};

/// Turns `a b|c` into `a b` and `a c`.
fn alternatives(line: &str) -> Vec<String> {
    match line.split(' ').find(|word| word.contains('|')) {
        Some(choice) => choice
            .split('|')
            .map(|word| line.replace(choice, word))
            .collect(),
        None => vec![line.to_owned()],
    }
}

/// `--help` ends the program once the words before it have been read, so nothing is run.
fn is_accepted(folder: &Repo, arguments: &str) -> bool {
    folder.run(format!("{arguments} --help")).status == 0
}

#[test]
fn commands_flags_and_their_values_are_accepted() {
    let folder = Repo::folder();
    for unknown in ["risks", "risk --stage-it", "risk --model x", "risk a b"] {
        assert!(!is_accepted(&folder, unknown), "--help hides `{unknown}`");
    }
    let refused: Vec<_> = release_list("commands.txt")
        .iter()
        .flat_map(|line| alternatives(line))
        .filter(|arguments| !is_accepted(&folder, arguments))
        .collect();
    assert!(refused.is_empty(), "refused: {refused:#?}");
}

#[test]
fn arguments_are_passed_on_to_the_runner() {
    let folder = Repo::folder();
    for command in ["test", "generate", "triage", "culprit main..HEAD"] {
        // To get as far as looking for a repository, the command must have taken the arguments.
        let output = folder.run(format!("{command} -- -k name"));
        output.assert_fails(2, "not a git repository");
    }
}

#[test]
fn config_keys_are_accepted_in_the_same_files() {
    let repo = Repo::python();
    repo.write_user_file("config.toml", &release_text("user-config.toml"));
    repo.write(".forewarn.toml", release_text("repository-config.toml"));
    assert_eq!(repo.run("risk").succeeded().stderr, "");
    // Only the TUI checks the names of actions, styles and themes.
    for theme in ["dark", "light", "colorblind"] {
        repo.write(".git/info/forewarn.toml", format!("tui.theme = '{theme}'"));
        assert_eq!(repo.tui().shows("6 Insights").press("q").exit_status(), 0);
    }
}

#[test]
fn a_repository_still_cannot_set_the_users_keys() {
    let repo = Repo::python();
    let config = release_text("user-config.toml");
    repo.write(".forewarn.toml", &config);
    let warnings = repo.run("risk").succeeded().stderr;
    let mut table = "";
    for line in config.lines() {
        if line.starts_with('[') {
            table = line.trim_matches(['[', ']']);
        } else if let Some((key, _)) = line.split_once(" = ") {
            assert_has(&warnings, &format!("{table}.{key}"));
        }
    }
}

#[test]
fn config_values_are_accepted() {
    let repo = Repo::python();
    for line in release_list("config-values.txt") {
        let (key, values) = line.split_once(' ').unwrap();
        for value in values.split('|') {
            repo.write_user_file("config.toml", &format!("{key} = '{value}'"));
            // This command reads the config, and uses none of these keys.
            repo.ok("order classes");
        }
    }
}
