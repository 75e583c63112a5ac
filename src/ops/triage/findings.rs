//! Loads the code that the evidence speaks of, and has the suspects ranked.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::investigation::Investigation;
use crate::change::{self, FileDiff, OutlineDetail};
use crate::domain::text::pluralize;
use crate::domain::{CommitId, Job, Observations, Outcome, Result, TestId, TestResult};
use crate::git::Objects;
use crate::languages::outcome_of;
use crate::triage::{self, FailureGroup, Suspect, Technique};
use crate::workspace::known_failures::BaseFailures;
use crate::workspace::{ChangeRange, TestedCode, Workspace};

const NO_GOOD_COMMIT_NOTE: &str =
    "no good commit is known, so changes play no part in the ranking; name one with --good";
const NO_COVERAGE_NOTE: &str =
    "there is no coverage of the failing tests, so only traces and changes are used";

/// The result of a triage.
#[derive(Clone)]
pub struct Findings {
    /// The failures that were ranked, grouped by likely cause.
    pub groups: Vec<FailureGroup>,
    /// The suspects of all groups, best first.
    pub suspects: Vec<Suspect>,
    /// The failures that passed when they were run again. They are not ranked.
    pub flaky: Vec<TestResult>,
    /// The failures that the branch's base has too. Groups of only those come last.
    pub known_failures: Vec<TestId>,
    /// The commit that the failing code was compared with.
    pub good_commit: Option<CommitId>,
    /// What the user should know of gaps in the evidence.
    pub notes: Vec<String>,
    /// What `git apply` needs in order to undo the causes of all groups, if any was proved.
    pub patch: Vec<u8>,
    /// How many times tests were run.
    pub run_count: usize,
    /// The arguments that the test runner was given.
    pub runner_arguments: Vec<String>,
    /// The text of each file with a suspect, as it was tested.
    pub sources: Arc<BTreeMap<String, Vec<u8>>>,
    pub(super) failing_code: TestedCode,
    /// These lead from the good commit to the failing code.
    pub(super) diffs: Arc<Vec<FileDiff>>,
}

impl Findings {
    pub(super) fn rank(
        workspace: &Workspace,
        investigation: Investigation,
        technique: Technique,
        job: &Job,
    ) -> Result<Self> {
        job.report("ranking", 0, 0);
        let objects = workspace.objects().open()?;
        let diffs = changes_since_good_commit(&objects, &investigation, job)?;
        let evidence = investigation.evidence;
        let mut sources = BTreeMap::new();
        for path in triage::paths_to_read(&evidence, &diffs) {
            if let Some(text) = objects.file_in(investigation.failing_code.tree, path)? {
                sources.insert(path.to_owned(), text);
            }
        }
        let located = triage::build_case(&evidence, &diffs, &sources);
        let mut ranked = triage::rank_failures(&located, &evidence.failing, technique);
        // A base that cannot be found must not cost the ranking.
        let base_failures =
            failures_of_base(workspace, investigation.failing_code).unwrap_or_default();
        ranked.groups.sort_by_cached_key(|group| {
            group
                .failures
                .iter()
                .all(|each| base_failures.includes(each))
        });

        if let Some(good_commit) = investigation.good_code.and_then(|code| code.commit) {
            for group in &mut ranked.groups {
                let note = note_of_older_failures(group, &evidence.on_good_commit, good_commit);
                group.notes.extend(note);
            }
        }

        let mut notes = investigation.notes;
        if !evidence.failing.is_empty() {
            if investigation.good_code.is_none() {
                notes.push(NO_GOOD_COMMIT_NOTE.into());
            }
            let ran_nothing = located.case.failing.iter().all(|test| test.ran.is_empty());
            if ran_nothing && evidence.on_failing_code.outside_tests.files.is_empty() {
                notes.push(NO_COVERAGE_NOTE.into());
            }
        }
        Ok(Self {
            groups: ranked.groups,
            suspects: ranked.suspects,
            known_failures: base_failures.known_among(&evidence.failing),
            flaky: evidence.flaky,
            good_commit: investigation.good_code.and_then(|code| code.commit),
            notes,
            patch: Vec::new(),
            run_count: investigation.run_count,
            runner_arguments: investigation.runner_arguments,
            sources: sources.into(),
            failing_code: investigation.failing_code,
            diffs: diffs.into(),
        })
    }

    /// The general notes, and then each group's. Where there are several groups, a note names the
    /// first test of its own.
    pub fn all_notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        for group in &self.groups {
            for note in &group.notes {
                notes.push(match self.groups.len() {
                    1 => note.clone(),
                    _ => format!("{}: {note}", group.failures[0].id),
                });
            }
        }
        notes
    }

    /// The failures of all groups.
    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.groups.iter().flat_map(|group| &group.failures)
    }
}

fn note_of_older_failures(
    group: &FailureGroup,
    on_good_commit: &Observations,
    good_commit: CommitId,
) -> Option<String> {
    let failed_there =
        |test: &&TestResult| outcome_of(on_good_commit, &test.id) == Some(Outcome::Fail);
    let count = group.failures.iter().filter(failed_there).count();
    if count == 0 {
        return None;
    }
    let tests = pluralize(count, "failing test");
    let fail = if count > 1 { "fail" } else { "fails" };
    let commit = good_commit.short();
    Some(format!(
        "{tests} {fail} on {commit} too, so the fault may be older, or in the test"
    ))
}

fn failures_of_base(workspace: &Workspace, code: TestedCode) -> Result<BaseFailures> {
    let Some(commit) = code.commit else {
        return Ok(BaseFailures::default());
    };
    let base = TestedCode::of_commit(workspace, ChangeRange::branch_base(workspace, commit)?)?;
    BaseFailures::on_record(workspace, base.tree, code.tree)
}

/// Nothing is compared if there is no good commit, or no failure to explain.
fn changes_since_good_commit(
    objects: &Objects,
    investigation: &Investigation,
    job: &Job,
) -> Result<Vec<FileDiff>> {
    let Some(good_code) = investigation.good_code else {
        return Ok(Vec::new());
    };
    if investigation.evidence.failing.is_empty() {
        return Ok(Vec::new());
    }
    let failing_tree = investigation.failing_code.tree;
    let mut diffs = change::compare(objects, good_code.tree, failing_tree, job)?;
    let mut files: Vec<_> = diffs.iter_mut().collect();
    change::find_methods(&mut files, OutlineDetail::AllUnits, job)?;
    Ok(diffs)
}
