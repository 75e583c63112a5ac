//! What a release ships: the archive, and the workflow that builds it.

use crate::support::{FOREWARN, ROOT, Repo, Tool, assert_has};

#[test]
#[ignore = "is slow: it compresses the whole binary"]
fn the_archive_unpacks_to_a_program_with_its_pages_and_completions() {
    let folder = Repo::folder();
    let archive = std::process::Command::new(format!("{ROOT}/scripts/archive"))
        .args([FOREWARN.as_ref(), folder.path.as_os_str()])
        .status();
    assert!(archive.unwrap().success());

    let mut unpack = std::process::Command::new("sh");
    unpack.args(["-c", "tar -xzf forewarn-*.tar.gz"]);
    assert!(unpack.current_dir(&folder.path).status().unwrap().success());
    let version = folder.shell("bin/forewarn --version").succeeded().stdout;
    assert_has(&version, "forewarn");
    let page = folder.read("share/man/man1/forewarn-order-classes.1");
    assert_has(&page, r"write\-stubs");
    assert!(folder.has("share/zsh/site-functions/_forewarn"));
}

#[test]
#[ignore = "needs actionlint"]
fn the_release_workflow_passes_actionlint() {
    let workflow = format!("{ROOT}/.github/workflows/release.yml");
    let repo = Repo::new().with_tool(Tool::Workflows);
    repo.exec("actionlint", [workflow.as_str()]).succeeded();
}
