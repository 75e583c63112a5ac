//! SZZ against `git blame`, on random histories with merges and renames.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::support::{Repo, seeded_cases, unique_lines};

/// Every line is unique, so that a diff has one right answer.
fn edit(repo: &Repo, draw: &mut fastrand::Rng, tag: &str) -> (String, String) {
    let files = repo.git(&["ls-files"]);
    let path = draw
        .choice(files.lines().collect::<Vec<_>>())
        .unwrap()
        .to_owned();
    let mut lines: Vec<_> = repo
        .read(&path)
        .lines()
        .map(|line| format!("{line}\n"))
        .collect();
    let start = draw.usize(..lines.len() - 4);
    let end = start + draw.usize(1..=4);
    lines.splice(start..end, [unique_lines(tag, draw.usize(2..6))]);
    repo.write(&path, lines.concat());
    (path, format!("{},{end}", start + 1))
}

proptest! {
    #![proptest_config(seeded_cases(10))]

    #[test]
    fn a_fix_indicts_exactly_the_commits_that_git_blames(seed in any::<u64>()) {
        let (repo, mut draw, mut branches) = (Repo::new(), fastrand::Rng::with_seed(seed), ["main", "side"]);
        repo.commit("Start", &[]);
        ["a", "b"].iter().for_each(|name| drop(repo.commit("Add", &[(&format!("{name}.py"), &unique_lines(name, 60))])));
        repo.git(&["branch", "side"]);
        let merge = |other| {
            let arguments = ["merge", "--no-ff", "--no-edit", other];
            // Where both sides renamed one file, their edits are dropped.
            if repo.exec("git", &[&arguments[..], &["-Xtheirs"]].concat()).status != 0 {
                repo.git(&["reset", "--hard"]);
                repo.git(&[&arguments[..], &["--strategy=ours"]].concat());
            }
        };
        let mut blamed = BTreeSet::new();
        for step in 0..45 {
            match draw.u8(..10) {
                0 | 1 => {
                    branches.reverse();
                    repo.git(&["switch", branches[0]]);
                }
                2 => merge(branches[1]),
                3 => {
                    let (path, _) = edit(&repo, &mut draw, &format!("m{step}"));
                    repo.git(&["mv", &path, &format!("{}{step}.py", &path[..1])]);
                    repo.commit("Move", &[]);
                }
                4..7 => {
                    edit(&repo, &mut draw, &format!("e{step}"));
                    repo.commit("Extend", &[]);
                }
                _ => {
                    let (path, lines) = edit(&repo, &mut draw, &format!("f{step}"));
                    let blame = repo.git(&["blame", "-sl", "-L", &lines, "HEAD", "--", &path]);
                    let fix = repo.commit("Fix it", &[]);
                    blamed.extend(blame.lines().map(|line| (line[..40].to_owned(), fix.clone())));
                }
            }
        }
        merge(branches[1]);
        let rows = repo.exported_commits();
        let pairs = rows.iter().flat_map(|row| row["fixed_by"].split_terminator(';').map(|fix| (row["commit"].clone(), fix.to_owned())));
        prop_assert_eq!(pairs.collect::<BTreeSet<_>>(), blamed);
    }
}
