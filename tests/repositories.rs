//! Repositories of every shape, and input that is wrong.

use crate::support::{Repo, Tool, assert_has};

fn probabilities(repo: &Repo) -> Vec<f64> {
    let report = repo.json(&["risk", "-n", "30"]);
    report["commits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|commit| commit["probability"].as_f64().unwrap())
        .collect()
}

#[test]
#[ignore = "needs git 2.45"]
fn the_shape_of_a_repository_changes_no_score() {
    let repo = Repo::with_history(50);
    let expected = probabilities(&repo);
    assert_eq!(expected.len(), 30);
    repo.git(&["worktree", "add", "--detach", "../linked"]);
    let sparse = repo.cloned("sparse", &["--sparse"]);
    sparse.git(&["sparse-checkout", "set", "--sparse-index", "docs"]);
    let noisy = repo.cloned(
        "noisy",
        &[
            "-c",
            "format.pretty=oneline",
            "-c",
            "log.showSignature=true",
            "-c",
            "color.ui=always",
        ],
    );
    let others = [["--ref-format=reftable"], ["--object-format=sha256"]].map(|options| {
        let repo = Repo::folder().with_tool(Tool::NewGit).init(options);
        repo.add_history(50);
        repo
    });
    let shapes = [
        repo.at("src"),
        repo.at("../linked"),
        repo.cloned("bare", &["--bare"]),
        sparse.clone(),
        noisy,
    ];
    for shape in shapes.iter().chain(&others) {
        assert_eq!(probabilities(shape), expected, "{}", shape.path.display());
    }
    let unhashed = repo.cloned(
        "unhashed",
        &["-c", "index.skipHash=true", "-c", "core.splitIndex=true"],
    );
    unhashed.write("src/new.py", "a = 1\n");
    assert_has(&unhashed.ok(&["risk", "--worktree"]), "Uncommitted changes");
    repo.with_variable("GIT_TEST_ASSUME_DIFFERENT_OWNER", 1)
        .run(&["risk"])
        .assert_fails(2, "dubious ownership");
    assert_has(
        &sparse.ok(&["risk", "--worktree"]),
        "no uncommitted changes",
    );
    assert_eq!(
        repo.at("..").json(&["-C", "work tree", "index"])["commits"],
        50
    );
}

#[test]
fn a_shallow_edge_is_not_blamed_and_deepening_is_noticed() {
    let repo = Repo::with_history(80);
    let shallow = repo.cloned("shallow", &["--depth=30"]);
    let edge = &shallow.exported_commits()[0];
    assert_eq!(edge["defective"], "0");
    assert_has(&shallow.score(&edge["commit"])["reasons"], "shallow");
    shallow.git(&["fetch", "--unshallow"]);
    assert_eq!(probabilities(&shallow), probabilities(&repo));
}

#[test]
fn a_partial_clone_names_the_way_out_and_the_way_works() {
    let repo = Repo::with_history(40);
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let partial = repo.cloned("partial", &["--filter=blob:none"]);
    let refused = partial.run(&["risk"]);
    refused.assert_fails(3, "partial clone");
    partial
        .exec("sh", &["-c", refused.stderr.split('`').nth(1).unwrap()])
        .succeeded();
    assert_eq!(probabilities(&partial), probabilities(&repo));
}

#[test]
fn bad_input_names_its_cause_with_status_2() {
    Repo::folder()
        .run(&["risk"])
        .assert_fails(2, "not a git repository");
    Repo::new().run(&["risk"]).assert_fails(2, "no commits yet");
    Repo::new()
        .run(&["index"])
        .assert_fails(2, "no commits yet");
    let repo = Repo::with_history(3);
    for revision in [
        "nope",
        "HEAD~9",
        "HEAD^{tree}",
        "main..nope",
        &"a".repeat(40),
    ] {
        repo.run(&["risk", revision])
            .assert_fails(2, "unknown revision");
    }
    repo.run(&["label", "HEAD~2..HEAD", "clean"])
        .assert_fails(2, "is a range");
    repo.run(&["-C", "nowhere", "risk"])
        .assert_fails(2, "cannot enter nowhere");
    repo.run(&[]).assert_fails(2, "needs a terminal");
    for (config, cause) in [
        ("[risk]\ntest_shar = 1", "test_shar"),
        ("risk.test_share = 20", "between 0 and 1"),
        ("history.fix_pattern = '('", "line 1"),
    ] {
        repo.write(".forewarn.toml", config);
        repo.run(&["risk"]).assert_fails(2, cause);
    }
}

#[test]
fn the_repositorys_config_lies_over_the_users() {
    let repo = Repo::with_history(200);
    let advised = || {
        repo.ok(&["risk", "-n", "100"])
            .matches("generate tests")
            .count()
    };
    repo.write_user_file("config.toml", "[risk]\ntest_share = 0\n");
    assert_eq!(advised(), 0);
    repo.write(".forewarn.toml", "\u{feff}[risk]\r\ntest_share = 0.2\r\n");
    assert!(advised() > 5);
}
