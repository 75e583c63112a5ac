//! Generates tests for a range's commits, and gathers the differences that are on record for them.

use std::time::{Duration, Instant};

use crate::domain::text::clipped;
use crate::domain::{
    BehaviourDifference, CommitId, CommitLabel, GenerationVerdict, Job, ObjectId, Result, Severity,
    TestId,
};
use crate::languages::is_compiled_source;
use crate::ops::generate;
use crate::ops::risk::ScoredCommit;
use crate::store::Record;
use crate::workspace::{ChangeRange, Workspace};

/// A shorter search spends most of its time on starting.
const LEAST_SEARCH_TIME: Duration = Duration::from_secs(10);
/// The same where two versions of the project must be built first.
const LEAST_TIME_WITH_BUILDS: Duration = Duration::from_secs(40);
/// This much of the budget is kept for what follows the searches.
const CLOSING_TIME: Duration = Duration::from_secs(4);
const SEED: u32 = 1;
const PART_COLUMNS: usize = 70;

/// A difference that generated tests found in a commit, and that nobody has called meant.
pub struct BehaviourChange {
    pub commit: CommitId,
    pub difference: BehaviourDifference,
    /// A person has labelled the commit defective, and so has said that this was not meant.
    pub is_confirmed: bool,
    /// What the test's failure says, if later work has turned the difference into an error.
    pub(super) later_error: Option<String>,
    pub(super) test: TestId,
    /// The path and the text of the file that holds the test.
    pub(super) path: String,
    pub(super) source: String,
}

impl BehaviourChange {
    pub fn is_crash(&self) -> bool {
        self.difference.severity == Severity::Crash
    }

    pub fn summary(&self) -> String {
        let difference = &self.difference;
        let subject = difference.steps.last().unwrap_or(&self.test.0);
        let new = match &self.later_error {
            Some(error) => &format!("now ends in {error}"),
            None => &difference.new,
        };
        format!(
            "since {}, {} {} (old: {})",
            self.commit.short(),
            clipped(subject, PART_COLUMNS),
            clipped(new, PART_COLUMNS),
            clipped(&difference.old, PART_COLUMNS)
        )
    }
}

/// Shares the time among the commits, which come riskiest first. Says what it did not get to.
pub(super) fn generate_within(
    workspace: &Workspace,
    commits: &[CommitId],
    runner_arguments: &[String],
    deadline: Instant,
    job: &Job,
) -> Result<Vec<String>> {
    let mut gaps = Vec::new();
    let mut workspace = workspace.clone();
    for (index, &commit) in commits.iter().enumerate() {
        let time_left = deadline.saturating_duration_since(Instant::now() + CLOSING_TIME);
        let needs_builds = changes_compiled_code(&workspace, commit)?;
        let least_time = if needs_builds {
            LEAST_TIME_WITH_BUILDS
        } else {
            LEAST_SEARCH_TIME
        };
        if time_left < least_time {
            let ids: Vec<_> = commits[index..].iter().map(CommitId::short).collect();
            let ids = clipped(&ids.join(", "), PART_COLUMNS);
            gaps.push(format!(
                "generated tests for {ids}, for lack of time; `forewarn generate` takes longer"
            ));
            break;
        }
        // Shared time would go on several builds, and leave none for a search.
        let share_count = if needs_builds {
            1
        } else {
            commits.len() - index
        };
        let share = time_left / share_count as u32;
        workspace.config.generate.budget = Some(share.max(LEAST_SEARCH_TIME));
        let id = commit.short();
        let job = job.prefixed(format!("{id}: "));
        if let Err(error) = generate::run(&workspace, commit, SEED, runner_arguments, &job) {
            job.check_cancelled()?;
            gaps.push(format!("generated tests for {id}: {}", error.headline()));
        }
    }
    Ok(gaps)
}

fn changes_compiled_code(workspace: &Workspace, commit: CommitId) -> Result<bool> {
    let range = ChangeRange::of_commit(workspace, commit)?;
    let objects = range.objects.open()?;
    let changes = objects.changes_without_renames(range.old_tree, range.new_tree)?;
    Ok(changes
        .iter()
        .any(|change| is_compiled_source(change.path())))
}

/// The differences on record for these commits, crashes first, without those that are known to be
/// mended in `tree`. This runs nothing.
pub fn recorded_changes(
    workspace: &Workspace,
    commits: &[ScoredCommit],
    tree: ObjectId,
) -> Result<Vec<BehaviourChange>> {
    let mut changes = Vec::new();
    for scored in commits {
        if scored.generation_verdict == Some(GenerationVerdict::Defect)
            && let Some(commit) = scored.id
            && let Some(report) = generate::recall(workspace, commit)?
        {
            // forewarn labels a commit with a crash itself, so only another label is a person's word.
            let is_confirmed = scored.label == Some(CommitLabel::Defective)
                && report.generated.severity() != Some(Severity::Crash);
            for (file, test) in report.generated.tests() {
                if let Some(difference) = &test.difference
                    && !report.was_meant(difference)
                {
                    changes.push(BehaviourChange {
                        commit,
                        difference: difference.clone(),
                        is_confirmed,
                        later_error: None,
                        test: test.id.clone(),
                        path: file.path.clone(),
                        source: file.source.clone(),
                    });
                }
            }
        }
    }
    if !changes.is_empty() {
        let mended = Record::open(&workspace.state_dir)?.mended_differences(tree)?;
        changes.retain(|change| !mended.contains(&change.difference.identity()));
    }
    changes.sort_by_key(|change| std::cmp::Reverse(change.difference.severity));
    Ok(changes)
}
