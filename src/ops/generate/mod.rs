//! The paper's regression oracle: tests written for a commit's parent are run on the commit.

mod bench;
mod files;
mod proving;

use std::time::{Duration, Instant};

use bench::{GenerationCheckout, Side};
pub use files::{copy_of, save};

use crate::change::{self, Detail};
use crate::coverage::Sources;
use crate::domain::text::pluralize;
use crate::domain::{
    CommitId, CommitLabel, Error, ErrorKind, Feedback, Footprint, GenerationResult,
    GenerationVerdict, Job, Result, time,
};
use crate::generate::GeneratorKind;
use crate::generate::{self, GenerationRequest, Generator, Target, TestLocation};
use crate::store::Record;
use crate::workspace::ChangeRange;
use crate::workspace::Workspace;
use crate::workspace::labels::{self as label, Labels};

/// The paper's limit for one class.
const LONGEST_SEARCH: Duration = Duration::from_secs(120);
/// Of a round's time. The rest is for building, writing assertions and the runs.
const SEARCH_SHARE: f64 = 0.35;
/// The time left is split as if no more rounds than this were to come, so that the riskiest get a fair search.
const ROUNDS_PLANNED: usize = 3;

pub struct GenerationReport {
    pub commit: CommitId,
    pub generated: GenerationResult,
    /// A person has said that the commit is clean, so what changed was meant to.
    pub is_intended: bool,
}

/// The latest on record.
pub fn recall(workspace: &Workspace, commit: CommitId) -> Result<Option<GenerationReport>> {
    let patch = label::patch_id(workspace, commit)?;
    let labels = Labels::load(workspace)?;
    let Some(trial) = labels.trials.latest(commit, patch) else {
        return Ok(None);
    };
    let is_intended = labels
        .verdicts
        .latest(commit, patch)
        .is_some_and(|label| label.value == Some(CommitLabel::Clean));
    Ok(Some(GenerationReport {
        commit,
        generated: Record::open(&workspace.state_dir)?.generation_result(trial.value.id)?,
        is_intended,
    }))
}

/// Records the trial. A find labels the commit, unless a person has labelled it already.
pub fn run(
    workspace: &Workspace,
    commit: CommitId,
    seed: u32,
    arguments: &[String],
    job: &Job,
) -> Result<GenerationReport> {
    let deadline = Instant::now() + workspace.config.generate.budget;
    let patch = label::patch_id(workspace, commit)?;
    let record = Record::open(&workspace.state_dir)?;
    let generated = search(workspace, commit, seed, arguments, deadline, job)?;
    let verdict = Labels::load(workspace)?
        .verdicts
        .latest(commit, patch)
        .and_then(|label| label.value);
    let labels_defective = generated.verdict() == GenerationVerdict::Defect && verdict.is_none();
    record.add_generation(
        &Feedback {
            commit,
            patch,
            value: &generated,
            recorded_at: time::now(),
        },
        labels_defective,
    )?;
    Ok(GenerationReport {
        commit,
        generated,
        is_intended: verdict == Some(CommitLabel::Clean),
    })
}

/// A target, with what its rounds share.
struct TargetState<'a> {
    target: Target,
    kind: GeneratorKind,
    started: Option<(Box<dyn Generator>, TestLocation)>,
    /// By the existing test class and the tests kept so far.
    covered: Option<Footprint>,
    rounds_left: u32,
    workspace: &'a Workspace,
}

fn search(
    workspace: &Workspace,
    commit: CommitId,
    seed: u32,
    arguments: &[String],
    deadline: Instant,
    job: &Job,
) -> Result<GenerationResult> {
    let (span, mut generated) = (
        ChangeRange::of_commit(workspace, commit)?,
        GenerationResult::default(),
    );
    let mut diffs = change::compare(&span.objects.open()?, span.old_tree, span.new_tree, job)?;
    change::find_methods(
        &mut diffs.iter_mut().collect::<Vec<_>>(),
        Detail::Whole,
        job,
    )?;
    let parent = Sources::of(&span.objects, span.old_tree, workspace.repository.root())?;
    let faults = crate::workspace::faults::by_path(workspace, span.base, job)?;
    let (targets, watched) = generate::aim(&diffs, &parent, |path| {
        faults.get(path).copied().unwrap_or_default()
    });
    if targets.is_empty() {
        generated.notes.push(
            "the commit edits no Java or Python method that its parent has, so there is nothing to compare".into(),
        );
        return Ok(generated);
    }
    let mut fronts = fronts(workspace, targets, &mut generated.notes)?;
    let mut bench = GenerationCheckout::new(workspace, &span, arguments, deadline, watched)?;
    let (mut round, mut first_error, mut warned) = (0, None, Vec::new());

    // Every target has its first round before any has its second.
    for pass in 0.. {
        let open: Vec<_> = (0..fronts.len())
            .filter(|index| fronts[*index].rounds_left > 0)
            .collect();
        if open.is_empty() {
            break;
        }
        for index in open {
            let planned = fronts
                .iter()
                .map(|front| front.rounds_left as usize)
                .sum::<usize>()
                .min(ROUNDS_PLANNED);
            let share = deadline
                .saturating_duration_since(Instant::now())
                .div_f64(planned as f64);
            let search_time = share
                .mul_f64(SEARCH_SHARE)
                .clamp(Duration::from_secs(2), LONGEST_SEARCH);
            round += 1;
            let tag = if round == 1 {
                commit.short()
            } else {
                format!("{}_{round}", commit.short())
            };
            let front = &mut fronts[index];
            let job = &job.prefixed(format!("{}: ", front.target.title()));
            let outcome = front
                .start(&mut bench, &parent, &mut warned, job)
                .and_then(|()| {
                    front.round(
                        &mut bench,
                        tag,
                        seed.wrapping_add(pass),
                        search_time,
                        &mut generated,
                        job,
                    )
                });
            match outcome {
                _ if generated.verdict() == GenerationVerdict::Defect => return Ok(generated),
                Err(error) if matches!(error.kind, ErrorKind::Cancelled | ErrorKind::Input) => {
                    return Err(error);
                }
                _ if Instant::now() >= deadline => {
                    let untried = fronts
                        .iter()
                        .filter(|front| front.started.is_none())
                        .map(|front| front.target.methods.len());
                    let untried = Some(untried.sum()).filter(|untried| *untried > 0);
                    let rest = untried.map(|untried| {
                        format!(", with {} untried", pluralize(untried, "changed method"))
                    });
                    generated.notes.push(format!(
                        "the budget ran out{}; --budget allows longer",
                        rest.unwrap_or_default()
                    ));
                    return first_error
                        .filter(|_| generated.files.is_empty())
                        .map_or(Ok(generated), Err);
                }
                Err(error) => {
                    generated
                        .notes
                        .push(format!("{}: {}", front.target.title(), error.one_line()));
                    first_error.get_or_insert(error);
                    front.rounds_left = 0;
                }
                Ok(()) => front.rounds_left -= 1,
            }
        }
    }
    first_error
        .filter(|_| generated.files.is_empty())
        .map_or(Ok(generated), Err)
}

fn fronts<'a>(
    workspace: &'a Workspace,
    targets: Vec<Target>,
    notes: &mut Vec<String>,
) -> Result<Vec<TargetState<'a>>> {
    let mut fronts = Vec::new();
    for target in targets {
        let kind = generate::kind_for(target.language, &workspace.config.generate);
        if generate::can_serve(kind, target.language) {
            fronts.push(TargetState {
                target,
                kind,
                started: None,
                covered: None,
                rounds_left: 1,
                workspace,
            });
        } else {
            notes.push(format!(
                "{} cannot write tests for {}",
                kind.into_str(),
                target.path
            ));
        }
    }
    if fronts.is_empty() {
        return Err(Error::input(&notes[0]).hint("leave out --generator, or choose llm"));
    }
    Ok(fronts)
}

impl TargetState<'_> {
    fn start(
        &mut self,
        bench: &mut GenerationCheckout,
        parent: &Sources,
        warned: &mut Vec<String>,
        job: &Job,
    ) -> Result<()> {
        if self.started.is_some() {
            return Ok(());
        }
        let runner = bench.runner(self.target.language, false)?;
        let generator = generate::open(
            self.kind,
            &self.workspace.config.generate,
            &runner.setup.program,
        )?;
        let commands = runner
            .configured_commands(true)
            .into_iter()
            .map(|command| format!("running `{command}`"));
        for news in commands.chain([generator.warning()]) {
            if !warned.contains(&news) {
                job.announce(&news);
                warned.push(news);
            }
        }
        let home = TestLocation::of(&self.target, parent, &runner.setup.directory);
        self.covered = generator.must_add_coverage().then(Footprint::default);
        if let Some((covered, existing)) = self.covered.as_mut().zip(home.existing.as_ref()) {
            let seen = bench
                .test(Side::Parent, existing, true, job)?
                .or_broken()?
                .observations;
            seen.footprints
                .values()
                .chain([&seen.outside_tests])
                .for_each(|footprint| covered.add(footprint));
        }
        (self.rounds_left, self.started) = (generator.rounds(), Some((generator, home)));
        Ok(())
    }

    fn round(
        &mut self,
        bench: &mut GenerationCheckout,
        tag: String,
        seed: u32,
        search_time: Duration,
        into: &mut GenerationResult,
        job: &Job,
    ) -> Result<()> {
        let (target, (generator, home)) =
            (&self.target, self.started.as_ref().expect("it has started"));
        let covered = self
            .covered
            .as_ref()
            .and_then(|covered| covered.files.get(&target.path));
        let covered = covered
            .map(|touched| touched.lines.clone())
            .unwrap_or_default();
        let brief = GenerationRequest {
            target,
            home,
            tag,
            seed,
            search_time,
            covered,
        };
        let mut suites = bench.on_parent(target.language, job, |session| {
            generator.write(&brief, session)
        })?;
        suites.retain(|suite| !suite.tests().is_empty());
        let mut losses = Vec::from_iter(
            suites
                .is_empty()
                .then(|| format!("{} wrote no usable test", self.kind.into_str())),
        );
        for suite in suites {
            into.files.extend(proving::prove(
                bench,
                suite,
                self.kind,
                self.covered.as_mut(),
                &mut losses,
                job,
            )?);
        }
        for note in losses
            .into_iter()
            .map(|loss| format!("{}: {loss}", target.title()))
        {
            if !into.notes.contains(&note) {
                into.notes.push(note);
            }
        }
        Ok(())
    }
}
