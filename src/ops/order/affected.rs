//! Loads the watched runs and all that has changed since each, and has the tests judged by them.

use std::collections::{BTreeMap, BTreeSet};

use super::covered::runs_with_footprints;
use crate::domain::{ChangedPath, Job, ObjectId, PathChange, Result, RunUsage};
use crate::git::{PathPatterns, Sources};
use crate::impact::{Impact, Inventory, ListedTest, ParsedTree, Reach, WatchedRun, follow_change};
use crate::store::{Record, RunOrigin, StoredRun};
use crate::workspace::runner_detection::configured_runner;
use crate::workspace::surroundings::measure_surroundings;
use crate::workspace::{ChangeRange, ProjectRunners, Workspace};

/// Holds the change against the watched runs, from the newest back to the last complete one.
/// `arguments` are those that the user is about to give the runner.
pub fn assess(
    workspace: &Workspace,
    range: &ChangeRange,
    arguments: &[String],
    inventory: &Inventory,
    tests: &[ListedTest],
    job: &Job,
) -> Result<Impact> {
    let mut impact = Impact::new(tests);
    let configured = configured_runner(&workspace.config.test);
    if configured.is_some_and(|runner| runner.inputs().is_none()) {
        impact.add_doubt("test.command cannot be told which tests to run".into());
        return Ok(impact);
    }
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(impact);
    };
    let runs = runs_with_footprints(&record)?;
    if runs.is_empty() {
        return Ok(impact);
    }
    let root = workspace.repository.root();
    let current = Sources::of(&range.objects, range.new_tree, root)?;
    let Ok(runner) = ProjectRunners::detect(&workspace.config.test, &current, root) else {
        return Ok(impact);
    };
    let comparison = Comparison::new(workspace, range, runner, arguments, &current);

    for run in runs {
        job.check_cancelled()?;
        let tree = run.conditions.tree;
        // A tree that git has dropped cannot be compared, and what ran on it is of no use.
        let recorded = Sources::of(&range.objects, tree, root).ok();
        let Some((recorded, usage)) = recorded.zip(record.usage(run.id)?) else {
            continue;
        };
        if let Some(part) = comparison.first_difference_in_setup(&usage) {
            impact.add_doubt(format!("{part} changed since the tests last ran"));
            continue;
        }
        let observations = record.observations(run.id)?;
        let watched = WatchedRun::new(&observations, &usage);
        let parsed = ParsedTree::new(&recorded);
        let outside_tree = comparison.changes_outside_tree(&usage, &recorded);
        let since_run = comparison.reach_since(tree, outside_tree, &watched, &parsed)?;
        match &since_run.why_all {
            Some(reason) => impact.add_doubt(reason.clone()),
            None => {
                let of_range = comparison.reach_of_range(tree, &watched, &parsed)?;
                impact.add_run(tests, inventory, &watched, &[since_run, of_range]);
            }
        }
        if run.is_complete() {
            break;
        }
    }
    Ok(impact)
}

/// The user's runs of the range's newer tree whose results still hold, since nothing that they
/// depended on outside the tree has changed. The newest comes first.
pub fn runs_that_still_hold(
    workspace: &Workspace,
    record: &Record,
    range: &ChangeRange,
    arguments: &[String],
) -> Result<Vec<StoredRun>> {
    let root = workspace.repository.root();
    let current = Sources::of(&range.objects, range.new_tree, root)?;
    let runner = ProjectRunners::detect(&workspace.config.test, &current, root)?;
    let environment = runner.environment_hash(arguments);
    // Pruning drops a run's usage with its footprints. Such a run must not be taken for one of a
    // runner that never records usage, since the files that its tests read may have changed.
    let watches_tests = runner
        .ready()
        .any(|detected| detected.runner.inputs().is_some());
    let may_be_pruned = |run: &StoredRun| watches_tests && !run.has_footprints;
    let comparison = Comparison::new(workspace, range, runner, arguments, &current);
    let mut holding = Vec::new();
    for run in record.runs()? {
        if run.conditions.tree != range.new_tree || run.conditions.origin != RunOrigin::Test {
            continue;
        }
        let still_holds = match record.usage(run.id)? {
            Some(usage) => {
                let before = &usage.surroundings;
                let now = measure_surroundings(&usage, &current, root);
                comparison.first_difference_in_setup(&usage).is_none()
                    && (now.files == before.files && now.listings == before.listings)
                    && now.variables == before.variables
            }
            // The runner did not watch the tests, so any variable may have mattered.
            None => !may_be_pruned(&run) && run.conditions.environment_hash == environment,
        };
        if still_holds {
            holding.push(run);
        }
    }
    Ok(holding)
}

/// The present state of things, with which each run is compared.
struct Comparison<'a> {
    workspace: &'a Workspace,
    range: &'a ChangeRange,
    runner: ProjectRunners,
    settings: BTreeMap<String, u64>,
    current: ParsedTree<'a>,
    /// The paths that matter to no test, by the user's word.
    ignored: PathPatterns,
}

impl<'a> Comparison<'a> {
    fn new(
        workspace: &'a Workspace,
        range: &'a ChangeRange,
        runner: ProjectRunners,
        arguments: &[String],
        current: &'a Sources,
    ) -> Self {
        let ignored_paths = &workspace.config.test.ignored_paths;
        Self {
            workspace,
            range,
            settings: runner.settings(arguments),
            runner,
            current: ParsedTree::new(current),
            ignored: PathPatterns::default().with_ignore_patterns(ignored_paths),
        }
    }

    /// Names a setting of the runner, or a part of the installation, that differs from the run's.
    fn first_difference_in_setup(&self, usage: &RunUsage) -> Option<String> {
        let settings = &usage.surroundings.settings;
        if let Some(setting) = differing_keys(settings, &self.settings).pop_first() {
            return Some(setting.into());
        }
        let installed = self.runner.current_installation(&usage.installation);
        let part = differing_keys(&usage.installation, &installed).pop_first()?;
        Some(part.into())
    }

    fn changes_outside_tree(&self, usage: &RunUsage, recorded: &Sources) -> Reach {
        let before = &usage.surroundings;
        let now = measure_surroundings(usage, recorded, self.workspace.repository.root());
        let mut reach = Reach::default();
        for path in differing_keys(&before.files, &now.files) {
            if !self.ignored.contains(path) {
                reach.add_ignored_file(path);
            }
        }
        for path in differing_keys(&before.listings, &now.listings) {
            if !self.ignored.contains(&format!("{path}/")) {
                reach.add_listing(path);
            }
        }
        for name in differing_keys(&before.variables, &now.variables) {
            reach.add_variable(name);
        }
        reach
    }

    /// Extends `reach` by all that changed between a run's `tree` and the code to be tested.
    fn reach_since(
        &self,
        tree: ObjectId,
        mut reach: Reach,
        run: &WatchedRun,
        recorded: &ParsedTree,
    ) -> Result<Reach> {
        let changed = self.changed_paths(tree, self.range.new_tree)?;
        let is_file = |path: &&str| recorded.files.has(path) || self.current.files.has(path);
        let paths = changed.iter().map(|changed| changed.path.as_str());
        let files: Vec<_> = paths.filter(is_file).collect();
        for detected in self.runner.ready() {
            if let Some(inputs) = detected.runner.inputs()
                && let Some(path) = inputs.first_setting_among(
                    &files,
                    recorded.files,
                    self.current.files,
                    crate::languages::is_compiled_source,
                )
            {
                let runner = detected.runner.title();
                reach.affect_all(format!(
                    "{path} changed, and {runner} reads it before any test"
                ));
            }
        }
        Ok(follow_change(reach, &changed, run, recorded, &self.current))
    }

    /// The run may have seen some of the range already. Its tests are still those of the range, and
    /// they are the ones that would notice if it were undone. They are known to pass, so a part of
    /// the range that would affect every test is passed over.
    fn reach_of_range(
        &self,
        tree: ObjectId,
        run: &WatchedRun,
        recorded: &ParsedTree,
    ) -> Result<Reach> {
        let range = self.range;
        if tree == range.old_tree || range.old_tree == range.new_tree {
            return Ok(Reach::default());
        }
        let mut changed = self.changed_paths(tree, range.old_tree)?;
        // A file that comes or goes would also reach every test that has listed its folder.
        for file in changed
            .iter_mut()
            .filter(|it| it.kind == PathChange::Existence)
        {
            file.kind = PathChange::Content;
        }
        let base = Sources::of(
            &range.objects,
            range.old_tree,
            self.workspace.repository.root(),
        )?;
        let base = ParsedTree::new(&base);
        Ok(follow_change(
            Reach::default(),
            &changed,
            run,
            recorded,
            &base,
        ))
    }

    fn changed_paths(&self, old: ObjectId, new: ObjectId) -> Result<Vec<ChangedPath>> {
        let mut changed = self.range.objects.open()?.changed_entries(old, new)?;
        // With a slash, the path also matches the patterns that are only for folders.
        changed.retain(|changed| !self.ignored.contains(&format!("{}/", changed.path)));
        Ok(changed)
    }
}

/// The keys that only one map has, or that have different values.
fn differing_keys<'a, Value: PartialEq>(
    old: &'a BTreeMap<String, Value>,
    new: &'a BTreeMap<String, Value>,
) -> BTreeSet<&'a str> {
    let keys = old.keys().chain(new.keys());
    keys.filter(|&key| old.get(key) != new.get(key))
        .map(String::as_str)
        .collect()
}
