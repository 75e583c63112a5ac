//! Orders the tests in the code, by their history and by the impact of the change.

use std::collections::HashSet;

use rayon::prelude::*;

use super::affected::assess;
use super::covered::{CoveredChange, find_covered_methods};
use super::ordered::{OrderedTest, SourceLocation, TestOrder};
use crate::change::FileDiff;
use crate::deps::TestLink;
use crate::domain::{Job, Outcome, Result};
use crate::impact::{self, Impact, Inventory, ListedTest, TestPattern};
use crate::store::Record;
use crate::test_order::{
    self, Candidate, ChangeText, Objective, OrderModel, OrderSettings, RankedTest,
};
use crate::workspace::inventory::{InventoryAccuracy, load_inventory};
use crate::workspace::known_failures::{BaseFailures, latest_failures_in};
use crate::workspace::{ChangeRange, Workspace, change_text, test_history};

/// This is for a test that is run again on the same code, and is not known to be flaky.
const CHANCE_OF_FAILING_AGAIN: f32 = 0.99;

/// Orders the tests that the newer end of the range has. `arguments` are those that the user is
/// about to give the runner.
pub fn tests_of_range(
    workspace: &Workspace,
    range: &ChangeRange,
    arguments: &[String],
    settings: OrderSettings,
    accuracy: InventoryAccuracy,
    job: &Job,
) -> Result<TestOrder> {
    let (learned, inventory) = rayon::join(
        || test_history::update_test_history(workspace, job),
        || load_inventory(workspace, range, accuracy, job),
    );
    let learned = learned?;
    let inventory = inventory?;
    let listed = impact::list_tests(&inventory, &learned.recorded_tests());
    let history = learned.history;
    if listed.is_empty() {
        return Ok(TestOrder {
            tests: Vec::new(),
            why_all_affected: Some("no test was found in the source or on record".into()),
            history,
        });
    }

    let impact = match accuracy {
        InventoryAccuracy::Exact => assess(workspace, range, arguments, &inventory, &listed, job)?,
        // A quick order leaves no test out, and so need not ask which could be.
        InventoryAccuracy::Quick => Impact::new(&listed),
    };
    let CoveredChange { methods, diffs } = find_covered_methods(workspace, range, &listed, job)?;
    let links = impact::link_tests(&inventory, &listed, &impact, &methods, &diffs);
    let candidates: Vec<_> = listed.par_iter().zip(links).map(to_candidate).collect();
    let change = describe_change(workspace, range, &diffs)?;
    let backend = &mut workspace.backend(job);
    let ranking = test_order::rank(&history, &change, &candidates, settings, backend)?;

    let to_ordered = |ranked: RankedTest| {
        let index = ranked.candidate;
        let mut test = OrderedTest::new(ranked, &candidates[index], &history);
        test.affected |= impact.affects(index);
        test.blind_spot = impact.blind_spot(index).map(String::from);
        test.location = location_of(&listed[index], &inventory);
        test
    };
    let mut tests: Vec<_> = ranking.into_par_iter().map(to_ordered).collect();
    apply_always_run(&workspace.config.test.always_run, &mut tests, job)?;
    if settings.model == OrderModel::Default && settings.objective == Objective::Failures {
        put_present_failures_first(&mut tests, workspace, range)?;
    }
    let base_failures = BaseFailures::on_record(workspace, range.old_tree, range.new_tree)?;
    put_known_failures_last(&mut tests, &base_failures);
    let affects_all = tests.iter().all(|test| test.affected);
    Ok(TestOrder {
        tests,
        why_all_affected: affects_all.then(|| impact.why_all_affected()),
        history,
    })
}

/// A test that has failed on this very code needs no model to say that it will fail again.
fn put_present_failures_first(
    tests: &mut [OrderedTest],
    workspace: &Workspace,
    range: &ChangeRange,
) -> Result<()> {
    let Some(record) = Record::open_if_present(&workspace.state_dir)? else {
        return Ok(());
    };
    let mut runs = record.runs()?;
    runs.retain(|run| run.conditions.tree == range.new_tree && run.has_automated_results());
    let failures = latest_failures_in(&record, &runs)?;
    let failing: HashSet<_> = failures.iter().map(|failure| &failure.id).collect();
    let is_failing = |test: &OrderedTest| {
        failing.contains(&test.id)
            && !test.flaky
            && test.recent_outcomes.last() == Some(&Outcome::Fail)
    };
    for test in tests.iter_mut().filter(|test| is_failing(test)) {
        test.probability = test.probability.max(CHANCE_OF_FAILING_AGAIN);
    }
    tests.sort_by_key(|test| !is_failing(test));
    Ok(())
}

/// They are the likeliest to fail, and their failing says nothing about the change.
fn put_known_failures_last(tests: &mut [OrderedTest], base_failures: &BaseFailures) {
    let failing_on_base = base_failures.ids();
    let is_known = |test: &OrderedTest| {
        failing_on_base.contains(&test.id) && test.recent_outcomes.last() != Some(&Outcome::Pass)
    };
    if failing_on_base.is_empty() {
        return;
    }
    for test in tests.iter_mut().filter(|test| is_known(test)) {
        test.reasons.insert(0, "fails on the base too".into());
    }
    tests.sort_by_key(is_known);
}

fn apply_always_run(entries: &[String], tests: &mut [OrderedTest], job: &Job) -> Result<()> {
    for entry in entries {
        let pattern = TestPattern::parse(entry)?;
        let mut has_match = false;
        for test in tests.iter_mut() {
            let path = test.location.as_ref().map(|place| place.path.as_str());
            if pattern.matches(&test.id, path) {
                test.affected = true;
                has_match = true;
            }
        }
        if !has_match {
            job.announce(&format!("`{entry}` in test.always_run matches no test"));
        }
    }
    Ok(())
}

/// Reads HEAD's source into the cache, so that the first push has only its own changes to read.
pub fn warm_source_cache(workspace: &Workspace, job: &Job) -> Result<()> {
    let range = ChangeRange::between(workspace, None, workspace.repository.head)?;
    load_inventory(workspace, &range, InventoryAccuracy::Exact, job)?;
    Ok(())
}

fn to_candidate((test, links): (&ListedTest, Vec<TestLink>)) -> Candidate {
    let text = test.id.without_parameters().into();
    Candidate::new(test.id.clone(), text, links)
}

fn location_of(test: &ListedTest, inventory: &Inventory) -> Option<SourceLocation> {
    Some(SourceLocation {
        path: inventory.files[test.file?].path.clone(),
        line: test.definition.map_or(1, |definition| definition.line),
    })
}

/// Joins the messages of the commits with the names of the changed files and methods.
fn describe_change(
    workspace: &Workspace,
    range: &ChangeRange,
    diffs: &[FileDiff],
) -> Result<ChangeText> {
    let mut parts = vec![change_text::commit_messages(workspace, range)?];
    for diff in diffs {
        parts.push(diff.path.clone());
        parts.extend(diff.methods.iter().map(|method| method.name.clone()));
    }
    Ok(ChangeText::of(&parts.join("\n")))
}
