//! Gathers the events of an amplifier's search, and shows them as they come.

use std::collections::{BTreeMap, BTreeSet};

use super::settings::Aim;
use crate::domain::text::{clipped, pluralize, printable};
use crate::domain::{Job, Result};
use crate::generate::describe_finding;
use crate::language::generation::amplifier::{CoveringTest, Finding, Pinned, SearchEvent};
use crate::language::runner::Session;

/// Later findings show only in the final list.
const MOST_ANNOUNCEMENTS: usize = 3;
const ANNOUNCED_COLUMNS: usize = 50;

#[derive(Default)]
pub(super) struct SearchLog {
    pub findings: Vec<Finding>,
    pub covering: Vec<CoveringTest>,
    pub untested_lines: BTreeSet<(String, u32)>,
    pub notes: Vec<String>,
    pub remarks_on_saving: BTreeSet<String>,
    changed_statement_count: usize,
    /// The side on which the project's tests did not load.
    failed_side: Option<String>,
    seed_count: usize,
    seeds_reaching_change: usize,
    progress_by_lane: BTreeMap<usize, LaneProgress>,
    announced_families: BTreeSet<String>,
}

struct LaneProgress {
    variants: usize,
    variants_reaching_change: usize,
}

impl SearchLog {
    pub fn record(&mut self, event: SearchEvent, job: &Job) {
        match event {
            SearchEvent::Change { statements } => self.changed_statement_count = statements,
            SearchEvent::NoServer { side } => self.failed_side = Some(side),
            SearchEvent::Seeds { count, reaching } => {
                self.seed_count = count;
                self.seeds_reaching_change = reaching;
            }
            SearchEvent::Progress {
                lane,
                scripts,
                reached,
            } => {
                let progress = LaneProgress {
                    variants: scripts,
                    variants_reaching_change: reached,
                };
                self.progress_by_lane.insert(lane, progress);
            }
            SearchEvent::Finding(finding) => {
                self.announce(&finding, job);
                self.findings.push(*finding);
            }
            SearchEvent::Targets { lines } => self.untested_lines.extend(lines),
            SearchEvent::Covering(test) => self.covering.push(test),
            SearchEvent::Note { text } => self.notes.push(text),
            SearchEvent::RemarkOnSaving { text } => {
                self.remarks_on_saving.insert(text);
            }
        }
        let variants = self
            .progress_by_lane
            .values()
            .map(|lane| lane.variants)
            .sum();
        let activity = format!(
            "varying the tests: {}, {}",
            pluralize(variants, "variant"),
            pluralize(self.findings.len(), "difference")
        );
        job.report(&activity, 0, 0);
    }

    fn announce(&mut self, finding: &Finding, job: &Job) {
        let is_news = finding.pinned == Pinned::No
            && finding.odd_edits == 0
            && self.announced_families.len() < MOST_ANNOUNCEMENTS
            && self.announced_families.insert(finding.family.clone());
        if is_news && let Some(statement) = finding.statements.last() {
            let difference = describe_finding(finding, 0);
            job.announce(&format!(
                "found a {}: {} now {}",
                difference.severity.into_str(),
                clipped(&printable(statement), ANNOUNCED_COLUMNS),
                clipped(&printable(&difference.new), ANNOUNCED_COLUMNS)
            ));
        }
    }

    pub fn check_tests_loaded(&self, session: &Session) -> Result<()> {
        match &self.failed_side {
            Some(side) => Err(session.complaint(&format!(
                "the tests could not be loaded on the {side} code, or not within the budget"
            ))),
            None => Ok(()),
        }
    }

    pub fn variants_reaching_change(&self) -> usize {
        let lanes = self.progress_by_lane.values();
        let reaching: usize = lanes.map(|lane| lane.variants_reaching_change).sum();
        reaching.max(self.seeds_reaching_change)
    }

    /// Says what would help, if the search came to nothing.
    pub fn why_nothing_was_reached(&self, aim: Aim) -> Option<String> {
        if !self.findings.is_empty() || !self.covering.is_empty() {
            return None;
        }
        if self.changed_statement_count == 0 {
            return Some(
                "no statement of a function changed, so there is nothing to aim at".into(),
            );
        }
        if aim == Aim::CoverNewCode && self.untested_lines.is_empty() {
            return Some("the project's tests run every changed statement already".into());
        }
        if aim == Aim::FindDifferences && self.variants_reaching_change() > 0 {
            return None;
        }
        Some(format!(
            "no variant of {} ran the change; one test that calls the changed code would give the \
             search a start",
            pluralize(self.seed_count, "test")
        ))
    }
}
