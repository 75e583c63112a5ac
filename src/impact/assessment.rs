//! Judges each test by the recorded runs. A test is left out only if some run saw all that it
//! depended on, it passed there, and none of that has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::inventory::Inventory;
use super::listing::{ListedTest, function_name};
use super::reach::Reach;
use super::watched_run::WatchedRun;
use crate::domain::{Outcome, Role, TestId, TestResult, Usage};
use crate::languages::role_of;

/// Which of the listed tests a change can affect. A test is identified by its index in the list.
pub struct Impact {
    verdicts: Vec<Verdict>,
    why_all: Option<String>,
}

#[derive(Clone, PartialEq)]
enum Verdict {
    /// No run has watched the test.
    Unknown,
    /// Some of what it used was not seen. The text says why, and follows the test's name.
    Unseen(String),
    Affected,
    Unaffected,
}

impl Impact {
    /// Starts with no evidence, and so with every test affected.
    pub fn new(tests: &[ListedTest]) -> Self {
        Self {
            verdicts: vec![Verdict::Unknown; tests.len()],
            why_all: None,
        }
    }

    /// Notes why a run is no evidence. The first reason that is given stands.
    pub fn add_doubt(&mut self, reason: String) {
        self.why_all.get_or_insert(reason);
    }

    /// Clears the tests of a run that none of `reaches` touches. Runs are added newest first.
    pub fn add_run(
        &mut self,
        tests: &[ListedTest],
        inventory: &Inventory,
        run: &WatchedRun,
        reaches: &[Reach],
    ) {
        let results = run.observations.results.iter();
        let mut judge = Judge {
            run,
            reaches,
            results: BTreeMap::new(),
            users_of_changed_work: BTreeSet::new(),
            unseen_work: BTreeMap::new(),
        };
        for result in results {
            // Two tests may have one name, and then the worse outcome counts.
            let known = judge.results.entry(&result.id).or_insert(result);
            if result.outcome != Outcome::Pass && !known.is_failure() {
                *known = result;
            }
        }
        for work in &run.usage.shared_work {
            if let Some(blind_spot) = &work.usage.blind_spot {
                let cause = format!("uses {}, which {blind_spot}", work.name);
                judge
                    .unseen_work
                    .extend(work.users.iter().map(|test| (test, cause.clone())));
            } else if judge.is_reached(&work.usage) {
                judge.users_of_changed_work.extend(&work.users);
            }
        }

        for (test, verdict) in tests.iter().zip(&mut self.verdicts) {
            if *verdict == Verdict::Unaffected {
                continue;
            }
            let path = test.file.map(|file| inventory.files[file].path.as_str());
            let by_this_run = judge.verdict_on(test, path.unwrap_or(test.id.suite()));
            if *verdict == Verdict::Unknown || by_this_run == Verdict::Unaffected {
                *verdict = by_this_run;
            }
        }
    }

    pub fn affects(&self, test: usize) -> bool {
        self.verdicts[test] != Verdict::Unaffected
    }

    /// Whether any run was held against the change for this test.
    pub fn has_judged(&self, test: usize) -> bool {
        self.verdicts[test] != Verdict::Unknown
    }

    /// Why not all that the test used was seen, in words that follow its name.
    pub fn blind_spot(&self, test: usize) -> Option<&str> {
        match &self.verdicts[test] {
            Verdict::Unseen(cause) => Some(cause),
            _ => None,
        }
    }

    /// Why every test is affected, to be asked when they are.
    pub fn why_all_affected(&self) -> String {
        if let Some(reason) = &self.why_all {
            return reason.clone();
        }
        if self
            .verdicts
            .iter()
            .all(|verdict| *verdict == Verdict::Unknown)
        {
            return "no run on record shows what the tests depend on".into();
        }
        "each test is new, failing, partly unseen or reached by the change".into()
    }
}

/// Holds the tests of one run against a change.
struct Judge<'a> {
    run: &'a WatchedRun<'a>,
    reaches: &'a [Reach],
    results: BTreeMap<&'a TestId, &'a TestResult>,
    users_of_changed_work: BTreeSet<&'a TestId>,
    /// Why the shared work that a test used was not all seen.
    unseen_work: BTreeMap<&'a TestId, String>,
}

impl Judge<'_> {
    /// `path` is that of the file which holds the test.
    fn verdict_on(&self, test: &ListedTest, path: &str) -> Verdict {
        let id = &test.id;
        let Some((result, usage)) = self.results.get(id).zip(self.run.usage.tests.get(id)) else {
            return Verdict::Unknown;
        };
        let footprint = self.run.observations.footprints.get(id);
        if let Some(cause) = usage.blind_spot.as_ref().or(self.unseen_work.get(id)) {
            return Verdict::Unseen(cause.clone());
        }
        if footprint.is_some_and(|footprint| footprint.incomplete) {
            return Verdict::Unseen("ran code that was not measured".into());
        }

        let files_run = footprint.iter().flat_map(|footprint| &footprint.files);
        // A test that was skipped before it ran any code has shown nothing of why. One that failed
        // as expected, or that skipped itself, did so for the code that it ran.
        let has_run_code = files_run
            .clone()
            .any(|(file, _)| role_of(file) == Role::Code);
        let is_skipped_unrun = result.outcome == Outcome::Skip && !has_run_code;
        let is_affected_by = |reach: &Reach| {
            let may_be_unskipped = is_skipped_unrun && reach.changes_code();
            // A test whose source we cannot read, such as a doctest, may mention any name.
            let may_mention_change = !test.has_source && !reach.redeclared_files.is_empty();
            let is_redeclared = reach.redeclared_tests.iter().any(|(file, names)| {
                let may_be_defined_there = file == path || test.definition.is_none();
                may_be_defined_there && names.contains(function_name(id.without_parameters()))
            });
            let mut locations = reach.test_locations.iter();
            let mut files_run = files_run.clone();
            may_be_unskipped
                || may_mention_change
                || is_redeclared
                || locations.any(|location| Path::new(path).starts_with(location))
                || files_run.any(|(file, executed)| reach.includes_any_of(file, &executed.lines))
        };
        let is_affected = result.is_failure()
            || result.flaky
            || self.users_of_changed_work.contains(id)
            || self.is_reached(usage)
            || self.reaches.iter().any(is_affected_by);
        if is_affected {
            Verdict::Affected
        } else {
            Verdict::Unaffected
        }
    }

    fn is_reached(&self, usage: &Usage) -> bool {
        self.reaches.iter().any(|reach| {
            let mut files_run = usage.lines.iter();
            files_run.any(|(path, executed)| reach.includes_any_of(path, executed))
                || reach.use_by(usage).is_some()
        })
    }
}
