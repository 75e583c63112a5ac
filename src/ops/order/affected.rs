//! Which tests a change can matter to. Wherever coverage cannot tell, it does.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::history::Learned;
use super::inventory::{Inventory, Listed};
use super::reach::{Reach, run_once};
use crate::change::{Detail, FileDiff};
use crate::domain::{Job, Observations, Result};
use crate::store::{Record, RunOrigin};
use crate::test_order::Link;
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;

/// Tests are named by their place in the list.
#[derive(Default)]
pub struct Impact {
    /// The span's, or if that is empty, what changed since the tests last ran.
    pub diffs: Vec<FileDiff>,
    /// Why every test is affected, if they are.
    pub everything: Option<String>,
    /// `None` for a test with no coverage on record.
    verdicts: Vec<Option<Verdict>>,
    /// How many tests ran each changed method.
    popularity: FxHashMap<String, usize>,
}

#[derive(Clone)]
struct Verdict {
    /// The changed methods that it ran.
    covers: Vec<String>,
    /// It may be affected in a way that coverage does not show.
    is_doubtful: bool,
}

impl Impact {
    pub fn of(
        workspace: &Workspace,
        span: &ChangeRange,
        inventory: &Inventory,
        listed: &[Listed],
        learned: &Learned,
        job: &Job,
    ) -> Result<Self> {
        let mut impact = Self {
            verdicts: vec![None; listed.len()],
            ..Self::default()
        };
        let record = Record::open_if_present(&workspace.state_dir)?;
        let runs = record.as_ref().map_or(Ok(Vec::new()), Record::runs)?;
        // Whole outlines are needed only to hold coverage against.
        let detail = if runs.iter().any(|run| run.has_footprints) {
            Detail::Whole
        } else {
            Detail::Changes
        };
        let own = super::diffs_with_methods(span, span.old_tree, detail, job)?;
        let mut since = BTreeMap::new();
        for (record, run) in record
            .iter()
            .flat_map(|record| runs.iter().map(move |run| (record, run)))
        {
            if !run.has_footprints || run.conditions.origin == RunOrigin::Probe {
                continue;
            }
            // A tree that git has dropped cannot be compared, and its coverage is of no use.
            let diffs = since.entry(run.conditions.tree).or_insert_with(|| {
                match run.conditions.tree == span.old_tree {
                    true => Some(own.clone()),
                    false => super::diffs_with_methods(span, run.conditions.tree, detail, job).ok(),
                }
            });
            job.check_cancelled()?;
            let Some(diffs) = diffs else { continue };
            let seen = record.observations(run.id)?;
            let reach = Reach::of(
                span,
                run.conditions.tree,
                diffs,
                &own,
                &seen.outside_tests,
                inventory,
            )?;
            impact.judge(&reach, &seen, listed, learned);
            if impact.diffs.is_empty() && own.is_empty() {
                impact.diffs.clone_from(diffs);
            }
            if run.is_complete() {
                break;
            }
        }
        if impact.verdicts.iter().all(Option::is_none) {
            impact.everything = Some("no coverage of single tests is on record yet".into());
        }
        for method in impact
            .verdicts
            .iter()
            .flatten()
            .flat_map(|verdict| &verdict.covers)
        {
            *impact.popularity.entry(method.clone()).or_default() += 1;
        }
        Ok(if own.is_empty() {
            impact
        } else {
            Self {
                diffs: own,
                ..impact
            }
        })
    }

    /// For the tests that no newer run had.
    fn judge(&mut self, reach: &Reach, seen: &Observations, listed: &[Listed], learned: &Learned) {
        let covering: BTreeMap<_, _> = seen
            .footprints
            .iter()
            .map(|(id, footprint)| (id, reach.methods_in(footprint)))
            .collect();
        let mut by_proxy = BTreeSet::new();
        let mut runners = FxHashMap::<_, Vec<_>>::default();
        covering
            .iter()
            .flat_map(|(id, methods)| methods.iter().map(move |method| (method, *id)))
            .for_each(|(method, id)| runners.entry(method).or_default().push(id));
        for only in runners
            .values()
            .filter(|tests| tests.len() == 1)
            .map(|tests| tests[0])
            .collect::<BTreeSet<_>>()
        {
            by_proxy.extend(run_once(only, seen));
        }
        for (test, verdict) in listed
            .iter()
            .zip(&mut self.verdicts)
            .filter(|(_, verdict)| verdict.is_none())
        {
            let Some((footprint, covers)) =
                seen.footprints.get(&test.id).zip(covering.get(&test.id))
            else {
                continue;
            };
            // A test that has only been skipped has shown nothing of what it runs.
            let is_blind = footprint.incomplete
                || learned
                    .history
                    .past(&test.id)
                    .is_some_and(|past| past.runs == 0);
            let is_doubtful = reach.everything.is_some()
                || (is_blind && reach.has_code())
                || by_proxy.contains(&test.id)
                || reach.surrounds(test.file, footprint);
            *verdict = Some(Verdict {
                covers: covers.clone(),
                is_doubtful,
            });
            self.everything = self.everything.take().or_else(|| reach.everything.clone());
        }
    }

    pub fn affects(&self, test: usize) -> bool {
        self.verdicts[test]
            .as_ref()
            .is_none_or(|verdict| verdict.is_doubtful || !verdict.covers.is_empty())
    }

    pub fn coverage_link(&self, test: usize) -> Option<Link> {
        let verdict = self.verdicts[test]
            .as_ref()
            .filter(|_| !self.diffs.is_empty())?;
        match verdict
            .covers
            .iter()
            .min_by_key(|method| self.popularity[*method])
        {
            Some(rarest) => Some(Link::Covers(
                rarest.clone(),
                verdict.covers.len(),
                self.popularity[rarest] as f32 / self.verdicts.len() as f32,
            )),
            None => (!verdict.is_doubtful).then_some(Link::Misses),
        }
    }
}
