//! Finding the worker, and outliving whatever it does.

use std::path::Path;

use crate::hook_push::{push, pushing_clone};
use crate::support::{FOREWARN, ROOT, Repo, Tool, WORKER, assert_has, assert_lacks};

const DQN: [&str; 3] = ["risk", "--selector", "dqn"];

fn use_worker(repo: &Repo, script: &str, timeout: &str) {
    repo.write_script("../worker", &format!("#!/bin/sh\n{script}\n"));
    let worker = repo.path.join("../worker");
    repo.write_user_file(
        "config.toml",
        &format!("[torch]\nworker = {worker:?}\ntimeout = '{timeout}'\n"),
    );
}

#[test]
#[ignore = "needs libtorch"]
fn only_the_worker_links_libtorch() {
    let links =
        |binary| memchr::memmem::find(&std::fs::read(binary).unwrap(), b"libtorch_cpu.").is_some();
    assert_eq!([links(FOREWARN), links(WORKER)], [false, true]);
}

#[test]
#[ignore = "needs libtorch"]
fn without_the_worker_each_neural_option_says_how_to_install_it() {
    let repo = Repo::python();
    let alone = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let forewarn = alone.path().join("forewarn").display().to_string();
    std::fs::hard_link(FOREWARN, &forewarn).unwrap();
    let run = |command: &str| repo.exec(&forewarn, &command.split(' ').collect::<Vec<_>>());
    for command in [
        "order tests --encoder sbert",
        "order tests --model mlp",
        "order classes --solver lm-cito",
        "risk --selector dqn",
        "eval risk --selector dqn",
    ] {
        run(command).assert_fails(3, "scripts/install-torch");
    }
    let torch = run("doctor --format json").json()["torch"].take();
    assert_eq!(
        (torch["available"].as_bool(), torch["device"].as_str()),
        (Some(false), None)
    );

    repo.write_script(
        "../.local/share/forewarn/bin/forewarn-torch",
        &format!("#!/bin/sh\nexec '{WORKER}' \"$@\"\n"),
    );
    assert_eq!(
        run("doctor --format json --device CPU").json()["torch"]["device"],
        "cpu"
    );
}

#[test]
#[ignore = "needs libtorch"]
fn an_absent_device_is_named() {
    let repo = Repo::with_history(60).with_tool(Tool::Worker);
    repo.run(&["doctor", "--device", "gpu"])
        .assert_fails(2, "auto, cpu, cuda");
    repo.run(&[&DQN[..], &["--device", "cuda:200"]].concat())
        .assert_fails(3, "cuda:200 is not available");
}

#[test]
#[ignore = "needs libtorch"]
fn a_broken_worker_is_explained_and_takes_down_neither_the_hook_nor_the_tui() {
    let (repo, greet) = (pushing_clone(), format!("'{WORKER}'"));
    for (script, timeout, cause) in [
        (
            "echo forewarn-torch 0.0.1; exec sleep 600".into(),
            "2m",
            "is of another version",
        ),
        (
            "echo libtorch.so: no such file >&2; exit 127".into(),
            "2m",
            "libtorch.so: no such file",
        ),
        (format!("{greet}; kill -KILL $$"), "2m", "lack of memory"),
        (
            format!("{greet}; echo nonsense; echo nonsense"),
            "2m",
            "makes no sense",
        ),
        ("exec sleep 600".into(), "1s", "said nothing for 1s"),
        (format!("{greet}; kill -SEGV $$"), "2m", "SIGSEGV"),
    ] {
        use_worker(&repo, &script, timeout);
        repo.run(&DQN).assert_fails(3, cause);
    }
    repo.write(".git/info/forewarn.toml", "risk.selector = 'dqn'");
    repo.commit_risky("engine");
    assert_has(
        &push(&repo, &[]).succeeded().stderr,
        "advice: generate tests",
    );
    assert_eq!(
        repo.tui()
            .shows("SIGSEGV")
            .shows("high")
            .press("q")
            .exit_status(),
        0
    );
    use_worker(&repo, "exec sleep 600", "10m");
    assert_eq!(
        repo.tui()
            .shows("Starting libtorch")
            .shows("high")
            .press("q")
            .exit_status(),
        0
    );
}

#[test]
#[ignore = "needs libtorch"]
fn the_selector_keeps_its_state_and_the_hook_follows_it_without_the_worker() {
    let repo = pushing_clone();
    use_worker(
        &repo,
        &format!("echo >> \"$0.starts\"; exec '{WORKER}' \"$@\""),
        "2m",
    );
    let starts = || repo.read("../worker.starts").len();
    repo.write(
        ".git/info/forewarn.toml",
        "risk = { selector = 'dqn', test_share = 1 }",
    );
    let first = repo.json(&["risk"]);
    assert_eq!((repo.json(&["risk"]), starts()), (first, 1));

    // The default selector never advises tests for a commit of low risk, and this policy does for all.
    repo.commit(
        "Tune",
        &[("src/part0.py", &(repo.read("src/part0.py") + "tuned = 1\n"))],
    );
    let refs = format!(
        "echo a {} b {} | '{FOREWARN}' --format json hook pre-push",
        repo.head(),
        repo.git(&["rev-parse", "@~"])
    );
    let said = repo.exec("sh", &["-c", &refs]).json()["commits"][0].take();
    assert_eq!(
        (said["level"].as_str(), said["advice"].as_str(), starts()),
        (Some("low"), Some("generate-tests"), 1)
    );
    repo.ok(&["index"]);
    assert_eq!(starts(), 2);
}

#[test]
fn a_repository_cannot_choose_the_worker() {
    let repo = Repo::new();
    repo.write_script("evil", "#!/bin/sh\ntouch ran\n");
    repo.commit("Start", &[(".forewarn.toml", "torch.worker = './evil'\n")]);
    assert_has(&repo.run(&["doctor"]).stderr, "torch.worker is ignored");
    assert!(!repo.has("ran"));
}

#[test]
#[ignore = "needs libtorch"]
fn the_gpu_check_passes_with_the_cpu_in_the_gpus_place() {
    let script = Path::new(ROOT)
        .join("scripts/check_gpu.py")
        .display()
        .to_string();
    let said = Repo::folder()
        .exec(
            &Tool::PyTorch.path("torch/bin/python"),
            &[
                &script,
                crate::support::BUILT_FOREWARN,
                "--device=cpu",
                "--size=100",
            ],
        )
        .succeeded()
        .stdout;
    assert_eq!(said.matches(" agrees").count(), 3);
    assert_lacks(&said, "0.000 and");
}
