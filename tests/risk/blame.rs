//! Compares the commits that fixes blame with `git blame`, on random histories that have merges
//! and renames.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rand::rngs::SmallRng;
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};

use crate::support::{Repo, seeded_cases, unique_lines};

const STEPS: usize = 45;
const MOST_REPLACED_LINES: usize = 4;

/// A fix deleted a line that the culprit wrote.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Blame {
    culprit: String,
    fix: String,
}

/// The lines that an edit replaced, counted from 1.
struct Edit {
    path: String,
    first_line: usize,
    last_line: usize,
}

/// A repository with two branches that grows by random steps.
struct RandomHistory {
    repo: Repo,
    random: SmallRng,
    current_branch: &'static str,
    other_branch: &'static str,
    blamed_by_git: BTreeSet<Blame>,
}

impl RandomHistory {
    fn grow(seed: u64) -> Self {
        let repo = Repo::new();
        repo.commit("Start", &[]);
        repo.commit("Add", &[("a.py", &unique_lines("a", 60))]);
        repo.commit("Add", &[("b.py", &unique_lines("b", 60))]);
        repo.git("branch side");
        let mut history = Self {
            repo,
            random: SmallRng::seed_from_u64(seed),
            current_branch: "main",
            other_branch: "side",
            blamed_by_git: BTreeSet::new(),
        };
        for step in 0..STEPS {
            match history.random.gen_range(0..10) {
                0..2 => history.switch_branch(),
                2 => history.merge(),
                3 => history.commit_rename(step),
                4..7 => history.commit_extension(step),
                _ => history.commit_fix(step),
            }
        }
        history.merge();
        history
    }

    fn switch_branch(&mut self) {
        std::mem::swap(&mut self.current_branch, &mut self.other_branch);
        self.repo.git(["switch", self.current_branch]);
    }

    fn merge(&self) {
        let merge = format!("merge --no-ff --no-edit {}", self.other_branch);
        if self.repo.exec("git", format!("{merge} -Xtheirs")).status != 0 {
            // Both sides renamed one file, so the other side's edits are dropped.
            self.repo.git("reset --hard");
            self.repo.git(format!("{merge} --strategy=ours"));
        }
    }

    fn commit_rename(&mut self, step: usize) {
        let path = self.edit(step).path;
        let initial = &path[..1];
        self.repo.git(format!("mv {path} {initial}{step}.py"));
        self.repo.commit("Move", &[]);
    }

    fn commit_extension(&mut self, step: usize) {
        self.edit(step);
        self.repo.commit("Extend", &[]);
    }

    fn commit_fix(&mut self, step: usize) {
        let edit = self.edit(step);
        let annotated_lines = self.repo.git(format!(
            "blame -sl -L {},{} HEAD -- {}",
            edit.first_line, edit.last_line, edit.path
        ));
        let fix = self.repo.commit("Fix it", &[]);
        for line in annotated_lines.lines() {
            let (culprit, _) = line.split_once(' ').unwrap();
            self.blamed_by_git.insert(Blame {
                culprit: culprit.to_owned(),
                fix: fix.clone(),
            });
        }
    }

    /// Replaces a few lines of some file. Every line is unique, so a diff has one right answer.
    fn edit(&mut self, step: usize) -> Edit {
        let files = self.repo.git("ls-files");
        let path = files.lines().choose(&mut self.random).unwrap();
        let text = self.repo.read(path);
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        let start = self.random.gen_range(0..lines.len() - MOST_REPLACED_LINES);
        let end = start + self.random.gen_range(1..=MOST_REPLACED_LINES);
        let new_lines = unique_lines(&format!("step{step}"), self.random.gen_range(2..6));
        lines.splice(start..end, [new_lines.as_str()]);
        self.repo.write(path, lines.concat());
        Edit {
            path: path.to_owned(),
            first_line: start + 1,
            last_line: end,
        }
    }
}

fn blamed_by_forewarn(repo: &Repo) -> BTreeSet<Blame> {
    let mut blamed = BTreeSet::new();
    for row in repo.exported_commits() {
        for fix in row["fixed_by"].split_terminator(';') {
            blamed.insert(Blame {
                culprit: row["commit"].clone(),
                fix: fix.to_owned(),
            });
        }
    }
    blamed
}

proptest! {
    #![proptest_config(seeded_cases(10))]

    #[test]
    fn a_fix_blames_exactly_the_commits_that_git_blames(seed in any::<u64>()) {
        let history = RandomHistory::grow(seed);
        prop_assert_eq!(blamed_by_forewarn(&history.repo), history.blamed_by_git);
    }
}
