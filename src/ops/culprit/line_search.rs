//! Searches a line of first parents for culprits, and follows a merge into its branch.

use std::collections::BTreeMap;

use super::probes::{Prober, TestSource};
use super::report::{Culprit, CulpritReport};
use crate::domain::{CommitId, ObjectId, Observations, Result, Role, TestId};
use crate::git::Objects;
use crate::languages::role_of;
use crate::triage::search::{self, Breakage, OutcomesByCommit, ProbeOutcome, Strategy};
use crate::workspace::Workspace;

/// A search under way, with the culprits that it has found so far.
pub struct CulpritSearch<'a> {
    workspace: &'a Workspace,
    prober: Prober<'a>,
    strategy: Strategy,
    /// What the tests ran at the bad end, which makes some commits likelier than others.
    at_bad_end: Observations,
    culprits: Vec<Culprit>,
}

/// A good commit, and the first parents that lead from it to a bad one, oldest first.
struct CommitLine {
    commits: Vec<CommitId>,
    trees: Vec<ObjectId>,
}

impl<'a> CulpritSearch<'a> {
    pub fn new(
        workspace: &'a Workspace,
        prober: Prober<'a>,
        strategy: Strategy,
        at_bad_end: Observations,
    ) -> Self {
        Self {
            workspace,
            prober,
            strategy,
            at_bad_end,
            culprits: Vec::new(),
        }
    }

    pub fn into_report(self, notes: Vec<String>) -> CulpritReport {
        CulpritReport {
            culprits: self.culprits,
            run_count: self.prober.runner.run_count,
            notes,
        }
    }

    /// Finds the culprits of tests that pass at `good` and fail at `bad`.
    pub fn search_line(
        &mut self,
        good: CommitId,
        bad: CommitId,
        tests: &[TestId],
        source: TestSource,
    ) -> Result<()> {
        if tests.is_empty() {
            return Ok(());
        }
        let objects = self.workspace.objects().open()?;
        let line = CommitLine::load(self.workspace, &objects, good, bad)?;
        let changed_paths = line.changed_paths(&objects)?;
        let suspicion: Vec<_> = tests
            .iter()
            .map(|test| search::suspicion(test, &self.at_bad_end, &changed_paths))
            .collect();
        let known = self.recorded_outcomes(&objects, &line, tests, source)?;
        let probe = |index: usize| self.prober.probe(line.commits[index], tests, source);
        let breakages = search::find_breakages(self.strategy, &suspicion, known, probe)?;

        let mut tests_by_breakage = BTreeMap::<Breakage, Vec<TestId>>::new();
        for (test, breakage) in tests.iter().zip(breakages) {
            let broken_there = tests_by_breakage.entry(breakage).or_default();
            broken_there.push(test.clone());
        }
        for (breakage, broken_there) in tests_by_breakage {
            let commit = line.commits[breakage.first_bad];
            let unbuilt = &line.commits[breakage.last_good + 1..breakage.first_bad];
            let broken_by_commit = self.search_merged_branches(commit, broken_there, source)?;
            if !broken_by_commit.is_empty() {
                self.add_culprit(&objects, commit, broken_by_commit, unbuilt)?;
            }
        }
        Ok(())
    }

    /// The outcomes that cost nothing: those of whole runs on record, where the commit's own tests
    /// are the ones that would run.
    fn recorded_outcomes(
        &mut self,
        objects: &Objects,
        line: &CommitLine,
        tests: &[TestId],
        source: TestSource,
    ) -> Result<OutcomesByCommit> {
        let mut known = OutcomesByCommit::new();
        if self.strategy != Strategy::Auto {
            return Ok(known);
        }
        let recorded_trees = self.prober.runner.recorded_trees()?;
        let between_the_ends = 1..line.commits.len() - 1;
        for index in between_the_ends {
            let tree = line.trees[index];
            if !recorded_trees.contains(&tree) {
                continue;
            }
            let differences = paths_changed_between(objects, tree, source.tree_for(tree))?;
            if differences.iter().all(|path| role_of(path) != Role::Test) {
                let outcomes = self.prober.probe(line.commits[index], tests, source)?;
                known.insert(index, outcomes);
            }
        }
        Ok(known)
    }

    /// If the commit is a merge, searches each branch that it brought in for the tests that broke
    /// there. Gives back the other tests, which the commit itself broke.
    fn search_merged_branches(
        &mut self,
        commit: CommitId,
        mut tests: Vec<TestId>,
        source: TestSource,
    ) -> Result<Vec<TestId>> {
        let repository = &self.workspace.repository;
        let parents = repository.objects.open()?.parents(commit)?;
        for &branch_tip in parents.iter().skip(1) {
            let Some(fork) = repository.merge_base(parents[0], &[branch_tip.to_string()])? else {
                continue;
            };
            let at_tip = self.prober.probe(branch_tip, &tests, source)?;
            let at_fork = self.prober.probe(fork, &tests, source)?;
            let mut broken_in_branch = Vec::new();
            for (index, test) in std::mem::take(&mut tests).into_iter().enumerate() {
                if at_fork[index] == ProbeOutcome::Passes && at_tip[index] == ProbeOutcome::Fails {
                    broken_in_branch.push(test);
                } else {
                    tests.push(test);
                }
            }
            self.search_line(fork, branch_tip, &broken_in_branch, source)?;
        }
        Ok(tests)
    }

    fn add_culprit(
        &mut self,
        objects: &Objects,
        commit: CommitId,
        tests: Vec<TestId>,
        unbuilt: &[CommitId],
    ) -> Result<()> {
        let mut known_culprits = self.culprits.iter_mut();
        match known_culprits.find(|known| known.commit == commit) {
            Some(known) => known.tests.extend(tests),
            None => self.culprits.push(Culprit {
                commit,
                subject: objects.commit(commit)?.subject(),
                tests,
                unbuilt: unbuilt.to_vec(),
                labelled: false,
            }),
        }
        Ok(())
    }
}

impl CommitLine {
    fn load(
        workspace: &Workspace,
        objects: &Objects,
        good: CommitId,
        bad: CommitId,
    ) -> Result<Self> {
        let mut commits = vec![good];
        commits.extend(workspace.repository.first_parents(good, bad)?);
        let trees = commits
            .iter()
            .map(|&commit| objects.tree_of(commit))
            .collect::<Result<_>>()?;
        Ok(Self { commits, trees })
    }

    /// The paths that each commit after the first changed.
    fn changed_paths(&self, objects: &Objects) -> Result<Vec<Vec<String>>> {
        self.trees
            .windows(2)
            .map(|pair| paths_changed_between(objects, pair[0], pair[1]))
            .collect()
    }
}

fn paths_changed_between(
    objects: &Objects,
    old_tree: ObjectId,
    new_tree: ObjectId,
) -> Result<Vec<String>> {
    let changes = objects.changes_without_renames(old_tree, new_tree)?;
    Ok(changes.iter().map(|change| change.path().into()).collect())
}
