//! Git LFS in a repository where our hook came first.

use std::fs;

use walkdir::WalkDir;

use crate::support::{ROOT, Repo, Tool};

/// Commits and pushes a new large file, and returns how many of those the remote then has.
#[track_caller]
fn push_large_file(repo: &Repo, name: &str) -> usize {
    repo.commit("Add a picture", &[(&format!("{name}.png"), name)]);
    repo.push("").succeeded();
    let stored = WalkDir::new(repo.path.join("../remote/lfs/objects"));
    let entries = stored.into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).count()
}

#[test]
#[ignore = "needs Git LFS"]
fn large_files_are_uploaded_under_new_hooks_and_released_ones_and_after_uninstalling() {
    let repo = Repo::with_hook().with_tool(Tool::GitLfs);
    repo.git("lfs install --skip-repo");
    repo.git("lfs track *.png");
    assert_eq!(push_large_file(&repo, "new"), 1);

    let released = format!("{ROOT}/tests/release/0.1.0/stored/pre-push");
    repo.write_script(
        ".git/hooks/pre-push",
        &fs::read_to_string(released).unwrap(),
    );
    assert_eq!(push_large_file(&repo, "released"), 2);

    repo.ok("hook uninstall");
    assert!(
        repo.read(".git/hooks/pre-push")
            .contains("git lfs pre-push")
    );
    repo.ok("hook install");
    assert_eq!(push_large_file(&repo, "beside"), 3);
}
