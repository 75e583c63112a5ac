//! The Insights tab's page of risk.

use crate::support::{Repo, assert_has, unique_lines};

fn commit_fix(repo: &Repo, path: &str, line: u32) {
    repo.replace(path, &format!("compute({line})"), "None");
    repo.commit("Fix a crash", &[]);
}

#[test]
fn fixes_are_counted_through_renames_and_deleted_files_are_left_out() {
    let repo = Repo::new();
    repo.write("old.py", unique_lines("a", 30));
    repo.write("gone.py", unique_lines("b", 30));
    repo.commit("Start", &[]);
    commit_fix(&repo, "old.py", 1);
    commit_fix(&repo, "gone.py", 1);
    repo.git("branch side");

    repo.git("mv old.py new.py");
    repo.git("rm gone.py");
    repo.commit("Tidy", &[]);
    commit_fix(&repo, "new.py", 10);

    // The third fix is made under the old name, and merged after the rename.
    repo.git("switch side");
    commit_fix(&repo, "old.py", 20);
    repo.git("switch main");
    repo.git("merge --no-edit side");

    let mut tui = repo.tui();
    tui.shows("Tidy");
    tui.press("6").shows("Fixed most often").shows("new.py");
    let screen = tui.text();
    let file_rows: Vec<_> = screen.lines().filter(|row| row.contains(".py")).collect();
    assert_eq!(file_rows.len(), 1, "{screen}");
    assert_has(file_rows[0], "│   3 ");
}
