//! Finding the worker, and outliving whatever it does.

use indoc::{formatdoc, indoc};
use serde_json::json;

use crate::support::{BUILT_FOREWARN, ROOT, Repo, Tool, WORKER, assert_has, assert_lacks};

const NEEDS_THE_WORKER: &str = "risk --selector dqn";
const USERS_CONFIG: &str = ".git/info/forewarn.toml";

/// Configures a shell script as the worker, and how long forewarn waits to hear from it.
fn use_worker_script(repo: &Repo, commands: &str, timeout: &str) {
    let path = repo.home_path("worker");
    let script = formatdoc! {"
        #!/bin/sh
        {commands}
    "};
    let config = formatdoc! {"
        [torch]
        worker = {path:?}
        timeout = '{timeout}'
    "};
    repo.write_script(&path, &script);
    repo.write_user_file("config.toml", &config);
}

fn links_libtorch(program: &str) -> bool {
    let bytes = std::fs::read(program).unwrap();
    memchr::memmem::find(&bytes, b"libtorch_cpu.").is_some()
}

#[test]
#[ignore = "needs libtorch"]
fn only_the_worker_links_libtorch() {
    Tool::Worker.require();
    assert!(links_libtorch(WORKER));
    assert!(!links_libtorch(BUILT_FOREWARN));
}

#[test]
fn without_the_worker_each_neural_option_says_how_to_install_it() {
    let repo = Repo::python();
    for command in [
        "order tests --encoder sbert",
        "order tests --model mlp",
        "order classes --solver lm-cito",
        "risk --selector dqn",
        "eval risk --selector dqn",
    ] {
        repo.run(command).assert_fails(3, "scripts/install-torch");
    }
    let torch = &repo.run("doctor --format json").json()["torch"];
    assert_eq!(torch["available"], false);
    assert_eq!(torch["device"], json!(null));
}

#[test]
#[ignore = "needs libtorch"]
fn the_worker_is_found_where_its_install_script_puts_it() {
    let repo = Repo::python().with_tool(Tool::Worker);
    let report = repo.run("doctor --format json --device CPU").json();
    assert_eq!(report["torch"]["device"], "cpu");
}

#[test]
fn an_unknown_device_is_refused_with_the_known_ones() {
    let refused = Repo::new().run("doctor --device gpu");
    refused.assert_fails(2, "auto, cpu, cuda");
}

#[test]
#[ignore = "needs libtorch"]
fn an_absent_device_is_named() {
    Repo::with_history(60)
        .with_tool(Tool::Worker)
        .run(format!("{NEEDS_THE_WORKER} --device cuda:200"))
        .assert_fails(3, "cuda:200 is not available");
}

#[test]
fn a_worker_that_cannot_start_is_explained() {
    let repo = Repo::with_history(60);
    let old_version = "echo forewarn-torch 0.0.1; exec sleep 600";
    let missing_library = "echo libtorch.so: no such file >&2; exit 127";
    for (commands, timeout, cause) in [
        (old_version, "2m", "is of another version"),
        (missing_library, "2m", "libtorch.so: no such file"),
        ("exec sleep 600", "1s", "said nothing for 1s"),
    ] {
        use_worker_script(&repo, commands, timeout);
        repo.run(NEEDS_THE_WORKER).assert_fails(3, cause);
    }
}

#[test]
fn a_silent_worker_does_not_hold_up_the_tui() {
    let repo = Repo::with_hook();
    repo.write(USERS_CONFIG, "risk.selector = 'dqn'");
    repo.commit_risky("engine");
    use_worker_script(&repo, "exec sleep 600", "10m");
    let mut tui = repo.tui();
    tui.shows("Starting libtorch").shows("high");
    assert_eq!(tui.press("q").exit_status(), 0);
}

#[test]
#[ignore = "needs libtorch"]
fn a_worker_that_breaks_later_is_explained_and_takes_down_neither_the_hook_nor_the_tui() {
    let repo = Repo::with_hook().with_tool(Tool::Worker);
    for (breakdown, cause) in [
        ("kill -KILL $$", "lack of memory"),
        ("echo nonsense; echo nonsense", "makes no sense"),
        ("kill -SEGV $$", "SIGSEGV"),
    ] {
        // With no arguments, the real worker only prints its greeting.
        use_worker_script(&repo, &format!("'{WORKER}'; {breakdown}"), "2m");
        repo.run(NEEDS_THE_WORKER).assert_fails(3, cause);
    }

    repo.write(USERS_CONFIG, "risk.selector = 'dqn'");
    repo.commit_risky("engine");
    assert_has(&repo.push("").succeeded().stderr, "1 commit, 1 risky");
    let mut tui = repo.tui();
    tui.shows("SIGSEGV").shows("high");
    assert_eq!(tui.press("q").exit_status(), 0);
}

#[test]
#[ignore = "needs libtorch"]
fn the_selector_keeps_its_state_and_the_hook_follows_it_without_the_worker() {
    let repo = Repo::with_hook().with_tool(Tool::Worker);
    let counting_worker = format!(r#"echo >> "$0.starts"; exec '{WORKER}' "$@""#);
    use_worker_script(&repo, &counting_worker, "2m");
    let count_starts = || repo.read("../worker.starts").lines().count();
    repo.write(USERS_CONFIG, "risk = { selector = 'dqn', test_share = 1 }");
    let first_answer = repo.json("risk");
    assert_eq!(repo.json("risk"), first_answer);
    assert_eq!(count_starts(), 1);

    // The default selector never advises tests for a commit of low risk. This policy does for all.
    repo.append("src/part0.py", "    tuned = 1\n");
    repo.commit("Tune", &[]);
    let hook = format!("{} --format json", repo.pre_push_command());
    let commit = &repo.shell(&hook).json()["commits"][0];
    assert_eq!(commit["level"], "low");
    assert_eq!(commit["advice"], "generate-tests");
    assert_eq!(count_starts(), 1);

    repo.ok("index");
    assert_eq!(count_starts(), 2);
}

#[test]
fn a_repository_cannot_choose_the_worker() {
    let script = indoc! {"
        #!/bin/sh
        touch ran
    "};
    let repo = Repo::new();
    repo.write_script("evil", script);
    repo.commit("Start", &[(".forewarn.toml", "torch.worker = './evil'\n")]);
    assert_has(&repo.run("doctor").stderr, "torch.worker is ignored");
    assert!(!repo.has("ran"));
}

#[test]
#[ignore = "needs libtorch"]
fn the_gpu_check_passes_with_the_cpu_in_the_gpus_place() {
    // This forewarn finds the worker beside itself.
    Tool::Worker.require();
    let python = Tool::PyTorch.path("torch/bin/python");
    let script = format!("{ROOT}/scripts/check_gpu.py");
    let arguments = [&script, BUILT_FOREWARN, "--device=cpu", "--size=100"];
    let report = Repo::folder().exec(&python, arguments).succeeded().stdout;
    assert_eq!(report.matches(" agrees").count(), 3);
    assert_lacks(&report, "0.000 and");
}
