//! The rounds for one target. In each, a generator writes tests and the filter judges them.

use std::time::Duration;

use crate::config;
use crate::domain::{Footprint, GenerationResult, Job, LineSet, Result};
use crate::generate::{
    ChangeToReach, ChosenTarget, TestFilter, TestedVersion, VersionRunner, locate_tests,
};
use crate::git::Sources;
use crate::language::generation::{
    GenerationRequest, GenerationRules, Generator, OpenGenerator, Target, TestFile, TestLocation,
};
use crate::workspace::{CheckoutRunner, GenerationCheckout};

/// What the searches for all targets of one commit share.
pub(super) struct SearchContext<'a> {
    pub generator_settings: &'a config::Generate,
    pub parent: &'a Sources,
    pub change: ChangeToReach,
    pub checkout: GenerationCheckout<'a>,
    /// The warnings that the user has been given, none of which is repeated.
    pub announced: Vec<String>,
    /// The tests that have been kept so far, and the notes.
    pub generated: GenerationResult,
}

/// What tells one round from the others.
pub(super) struct Round {
    pub tag: String,
    pub seed: u32,
    pub search_time: Duration,
}

/// The search for tests of one target.
pub(super) struct TargetSearch {
    target: Target,
    rules: &'static dyn GenerationRules,
    generator_name: &'static str,
    open_generator: OpenGenerator,
    /// This is filled in at the first round, since the budget may never reach this target.
    prepared: Option<Prepared>,
    rounds_left: u32,
}

/// What the rounds of one target share.
struct Prepared {
    generator: Box<dyn Generator>,
    location: TestLocation,
    /// What the existing test file and the tests kept so far cover. This is measured only for a
    /// generator that must add coverage.
    covered: Option<Footprint>,
}

impl TargetSearch {
    pub fn new(
        chosen: ChosenTarget,
        generator_name: &'static str,
        open_generator: OpenGenerator,
    ) -> Self {
        Self {
            target: chosen.target,
            rules: chosen.rules,
            generator_name,
            open_generator,
            prepared: None,
            // The generator says how many rounds it wants only once it is open.
            rounds_left: 1,
        }
    }

    pub fn title(&self) -> String {
        self.target.title()
    }

    pub fn rounds_left(&self) -> u32 {
        self.rounds_left
    }

    pub fn give_up(&mut self) {
        self.rounds_left = 0;
    }

    /// The number of its methods if no generator has been started for them, and otherwise zero.
    pub fn untried_methods(&self) -> usize {
        if self.prepared.is_some() {
            0
        } else {
            self.target.methods.len()
        }
    }

    /// Adds the tests that are kept, and notes on those that are not, to the shared state.
    pub fn run_round(&mut self, round: Round, shared: &mut SearchContext, job: &Job) -> Result<()> {
        if self.prepared.is_none() {
            let prepared = self.prepare(shared, job)?;
            self.rounds_left = prepared.generator.rounds();
            self.prepared = Some(prepared);
        }
        self.rounds_left -= 1;
        let files = self.generate(round, shared, job)?;
        for note in self.filter(files, shared, job)? {
            let note = format!("{}: {note}", self.title());
            if !shared.generated.notes.contains(&note) {
                shared.generated.notes.push(note);
            }
        }
        Ok(())
    }

    /// Opens the generator, and tells the user what is about to run.
    fn prepare(&self, shared: &mut SearchContext, job: &Job) -> Result<Prepared> {
        let runner = shared.checkout.runner(self.rules)?;
        let open = self.open_generator;
        let generator = open(shared.generator_settings, &runner.setup.program)?;
        for command in runner.configured_commands(true) {
            shared.announce_once(format!("running `{command}`"), job);
        }
        shared.announce_once(generator.warning(), job);

        let location = locate_tests(
            &self.target,
            self.rules,
            shared.parent,
            &runner.setup.directory,
        );
        let covered = if generator.must_add_coverage() {
            Some(self.existing_coverage(&location, shared, job)?)
        } else {
            None
        };
        Ok(Prepared {
            generator,
            location,
            covered,
        })
    }

    /// Measures what the target's existing test file covers on the parent.
    fn existing_coverage(
        &self,
        location: &TestLocation,
        shared: &mut SearchContext,
        job: &Job,
    ) -> Result<Footprint> {
        let Some(existing) = &location.existing else {
            return Ok(Footprint::default());
        };
        let mut runner = CheckoutRunner {
            checkout: &mut shared.checkout,
            rules: self.rules,
            job,
        };
        let finished = runner
            .run(TestedVersion::Parent, existing, true)?
            .or_broken()?;
        let mut covered = finished.observations.outside_tests;
        for footprint in finished.observations.footprints.values() {
            covered.add(footprint);
        }
        Ok(covered)
    }

    /// Gives those of the generator's files that hold any test.
    fn generate(
        &self,
        round: Round,
        shared: &mut SearchContext,
        job: &Job,
    ) -> Result<Vec<TestFile>> {
        let prepared = self.prepared.as_ref().expect("the round has prepared it");
        let request = GenerationRequest {
            target: &self.target,
            location: &prepared.location,
            syntax: self.rules.test_syntax(),
            tag: round.tag,
            seed: round.seed,
            search_time: round.search_time,
            covered_lines: prepared.covered_lines_of(&self.target.path),
        };
        let mut files =
            shared
                .checkout
                .on_version(TestedVersion::Parent, self.rules, job, |session| {
                    prepared.generator.generate(&request, session)
                })?;
        files.retain(TestFile::has_tests);
        Ok(files)
    }

    /// Adds the tests that are kept to the shared state, and gives the notes on the others.
    fn filter(
        &mut self,
        files: Vec<TestFile>,
        shared: &mut SearchContext,
        job: &Job,
    ) -> Result<Vec<String>> {
        let generator = self.generator_name;
        if files.is_empty() {
            return Ok(vec![format!("{generator} wrote no usable test")]);
        }
        let prepared = self.prepared.as_mut().expect("the round has prepared it");
        let mut runner = CheckoutRunner {
            checkout: &mut shared.checkout,
            rules: self.rules,
            job,
        };
        let mut notes = Vec::new();
        let mut filter = TestFilter {
            rules: self.rules,
            runner: &mut runner,
            change: &shared.change,
            generator,
            covered: prepared.covered.as_mut(),
            notes: &mut notes,
        };
        for file in files {
            if let Some(kept) = filter.apply(file)? {
                shared.generated.files.push(kept);
            }
        }
        Ok(notes)
    }
}

impl Prepared {
    fn covered_lines_of(&self, path: &str) -> LineSet {
        if let Some(covered) = &self.covered
            && let Some(executed) = covered.files.get(path)
        {
            return executed.lines.clone();
        }
        LineSet::default()
    }
}

impl SearchContext<'_> {
    fn announce_once(&mut self, warning: String, job: &Job) {
        if !self.announced.contains(&warning) {
            job.announce(&warning);
            self.announced.push(warning);
        }
    }
}
