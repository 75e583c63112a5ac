//! Has an amplifier search the changed code of one language.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

use super::search_log::SearchLog;
use super::settings::{Aim, SearchSettings};
use super::verification::Verification;
use crate::change::{FileDiff, FileStatus};
use crate::config;
use crate::domain::text::{folder, pluralize};
use crate::domain::{GenerationResult, Job, Result, Role};
use crate::generate::{self, TestedVersion};
use crate::generators;
use crate::language::generation::amplifier::{Amplifier, SearchRequest};
use crate::language::generation::{Approach, GenerationRules, join_path};
use crate::language::runner::Session;
use crate::languages;
use crate::ops::changes::{Changes, CoverageReports};
use crate::workspace::{ChangeRange, CheckoutRunner, Edits, GenerationCheckout, Workspace};

/// A search may need this long to finish the finding that it is confirming.
const SEARCH_GRACE: Duration = Duration::from_secs(2);

/// The work of one amplifier on one change.
pub(super) struct Amplification<'a> {
    generator_name: &'static str,
    amplifier: &'static dyn Amplifier,
    rules: &'static dyn GenerationRules,
    language_name: &'static str,
    compiles_tests_together: bool,
    diffs: &'a [FileDiff],
    /// See [`SearchRequest::old_sources`].
    old_sources: BTreeMap<String, String>,
}

impl<'a> Amplification<'a> {
    /// Gives one for each language that has changed code, and whose generator is an amplifier.
    pub fn all_for(diffs: &'a [FileDiff], settings: &config::Generate) -> Vec<Self> {
        let mut all = Vec::new();
        for language in languages::ALL {
            if let Some(rules) = language.generation()
                && let Some(entry) =
                    generators::find(rules, generators::chosen_name(rules, settings))
                && let Approach::WholeChange(amplifier) = entry.approach
            {
                all.push(Self {
                    generator_name: entry.name,
                    amplifier,
                    rules,
                    language_name: language.name(),
                    compiles_tests_together: language.failures().compiles_tests_together(),
                    diffs,
                    old_sources: old_texts(diffs, language.name(), Role::Code),
                });
            }
        }
        all.retain(|amplification| !amplification.old_sources.is_empty());
        all
    }

    pub fn usual_budget(&self) -> Duration {
        self.amplifier.timing().usual_budget
    }

    /// Adds the tests that are kept, and notes on the rest, to `generated`.
    pub fn run(
        &self,
        workspace: &Workspace,
        settings: &SearchSettings,
        time: Duration,
        generated: &mut GenerationResult,
        job: &Job,
    ) -> Result<()> {
        let deadline = Instant::now() + time;
        let timing = self.amplifier.timing();
        let search_end = Instant::now() + time.mul_f64(timing.search_share);
        let counts_builds = workspace.config.generate.budget.is_some();
        let extra_build_time = if counts_builds {
            Duration::ZERO
        } else {
            timing.longest_builds
        };
        let search_deadline = search_end + SEARCH_GRACE + extra_build_time;
        let arguments = settings.runner_arguments;
        let new_checkout =
            || GenerationCheckout::new(workspace, settings.range, arguments, search_deadline);
        let mut checkout = new_checkout()?;
        if !self.compiles_tests_together {
            checkout.parent_edits = self.edits_of_tests();
        }
        for command in checkout.runner(self.rules)?.configured_commands(true) {
            job.announce(&format!("running `{command}`"));
        }
        let untested_lines = match settings.aim {
            Aim::CoverNewCode => recorded_untested_lines(workspace, settings.range, job)?,
            Aim::FindDifferences => None,
        };
        let mut log = SearchLog::default();
        let mut search = |old: Option<&Session>, new: &Session| {
            let tag = settings.tip_id().short();
            let request = SearchRequest {
                old,
                new,
                old_sources: &self.old_sources,
                old_tests: old_texts(self.diffs, self.language_name, Role::Test),
                untested_lines: untested_lines.as_ref(),
                production_files: self.files_in(new, Role::Code),
                test_files: self.files_in(new, Role::Test),
                test_folder: self.test_folder(new),
                tag: &tag,
                seed: settings.seed,
                search_time: search_end.saturating_duration_since(Instant::now()),
                counts_builds,
            };
            self.amplifier
                .search(&request, &mut |event| log.record(event, job))?;
            log.check_tests_loaded(new)
        };
        new_checkout()?.on_version(
            TestedVersion::Commit,
            self.rules,
            job,
            |new| match settings.aim {
                Aim::CoverNewCode => search(None, new),
                Aim::FindDifferences => {
                    checkout.on_version(TestedVersion::Parent, self.rules, job, |old| {
                        search(Some(old), new)
                    })
                }
            },
        )?;

        checkout.deadline = deadline.max(Instant::now() + timing.least_verification_time);
        checkout.deadline += extra_build_time;
        let verification = Verification {
            generator_name: self.generator_name,
            amplifier: self.amplifier,
            runner: CheckoutRunner {
                checkout: &mut checkout,
                rules: self.rules,
                job,
            },
        };
        keep_results(log, settings.aim, verification, generated)
    }

    /// Both versions get the newer tests, so that a variant has the same helpers on each.
    fn edits_of_tests(&self) -> Edits {
        let mut edits = Edits::new();
        for diff in self.diffs {
            if diff.status != FileStatus::Deleted && languages::role_of(&diff.path) == Role::Test {
                edits.insert(diff.path.clone(), Some(diff.new.text.clone()));
            }
        }
        edits
    }

    fn files_in<'s>(&self, session: &'s Session, role: Role) -> Vec<&'s str> {
        let paths = session.request.sources.paths();
        paths
            .filter(|path| is_of(path, self.language_name, role))
            .collect()
    }

    /// The folder of tests that has most of them in and below it, or else the one in which they
    /// usually go. A package may hold a file of test helpers, and is no place for new tests.
    fn test_folder(&self, session: &Session) -> String {
        let test_files = self.files_in(session, Role::Test);
        let mut folders: BTreeSet<_> = test_files.iter().map(|path| folder(path)).collect();
        folders.remove("");
        let files_within = |folder: &&str| {
            let paths = test_files.iter();
            paths
                .filter(|path| Path::new(path).starts_with(folder))
                .count()
        };
        match folders.into_iter().max_by_key(files_within) {
            Some(fullest) => fullest.into(),
            None => join_path(&session.setup.directory, self.rules.usual_test_root()),
        }
    }
}

/// The lines that `diff` calls untested, unless it lacks fresh coverage of some changed file.
fn recorded_untested_lines(
    workspace: &Workspace,
    range: &ChangeRange,
    job: &Job,
) -> Result<Option<BTreeMap<String, Vec<u32>>>> {
    let changes = Changes::of_lines(range.clone(), job)?.with_methods(job)?;
    let changes = changes.with_coverage(workspace, &CoverageReports::default(), job)?;
    let is_fresh = changes.has_coverage && changes.stale_reason.is_none();
    if !is_fresh || !changes.unmeasured_paths().is_empty() {
        return Ok(None);
    }
    let mut untested = BTreeMap::new();
    for file in changes.files {
        untested.insert(file.diff.path, file.delta.uncovered.iter().collect());
    }
    Ok(Some(untested))
}

fn keep_results(
    log: SearchLog,
    aim: Aim,
    mut verification: Verification,
    generated: &mut GenerationResult,
) -> Result<()> {
    generated.notes.extend(log.why_nothing_was_reached(aim));
    generated.notes.extend(log.notes.iter().cloned());
    let shortlist = generate::shortlist(log.findings.clone());
    if shortlist.intended_count > 0 {
        let differences = pluralize(shortlist.intended_count, "difference");
        generated.notes.push(format!(
            "left out {differences} that the change's own tests pin down"
        ));
    }
    let covering = generate::fewest_covering(log.covering.clone());
    let verified = verification.run(&shortlist.findings, &covering)?;
    if !verified.files.is_empty() {
        generated
            .notes
            .extend(log.remarks_on_saving.iter().cloned());
    }
    generated.files.extend(verified.files);
    if verified.dropped_count > 0 {
        let dropped = pluralize(verified.dropped_count, "test");
        generated.notes.push(format!(
            "dropped {dropped} that behaved otherwise under the test runner"
        ));
    }
    match aim {
        Aim::FindDifferences => {
            generated.variants_reaching_change += log.variants_reaching_change()
        }
        Aim::CoverNewCode if log.untested_lines.is_empty() => {}
        Aim::CoverNewCode => generated.notes.push(format!(
            "the kept tests run {} of {} that no test ran",
            verified.covered_lines.len(),
            pluralize(log.untested_lines.len(), "changed statement")
        )),
    }
    Ok(())
}

fn old_texts(diffs: &[FileDiff], language_name: &str, role: Role) -> BTreeMap<String, String> {
    let mut sources = BTreeMap::new();
    for diff in diffs {
        if diff.status != FileStatus::Deleted && is_of(&diff.path, language_name, role) {
            sources.insert(
                diff.path.clone(),
                String::from_utf8_lossy(&diff.old.text).into(),
            );
        }
    }
    sources
}

fn is_of(path: &str, language_name: &str, role: Role) -> bool {
    let language = languages::of_path(path);
    language.is_some_and(|language| language.name() == language_name)
        && languages::role_of(path) == role
}
