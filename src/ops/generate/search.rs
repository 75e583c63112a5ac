//! Shares the budget among the generators of a change. An amplifier searches once. Any other gives
//! each target its rounds, until a test finds a defect or the rounds or the budget run out.

use std::time::{Duration, Instant};

use super::amplification::Amplification;
use super::settings::{Aim, SearchSettings};
use super::target_search::{Round, SearchContext, TargetSearch};
use crate::change::{self, FileDiff, OutlineDetail};
use crate::config;
use crate::domain::text::pluralize;
use crate::domain::{Error, ErrorKind, GenerationResult, GenerationVerdict, Job, Result};
use crate::generate::{self, ChosenTarget, TargetChoice};
use crate::generators;
use crate::git::Sources;
use crate::language::generation::Approach;
use crate::languages;
use crate::workspace::{ChangeRange, GenerationCheckout, Workspace, faults};

/// The usual budget for generators that are no amplifiers.
const ROUNDS_BUDGET: Duration = Duration::from_secs(180);

/// A target whose generator fails gets a note, and the others go on. The first such failure is the
/// search's error only if no test at all is kept.
pub(super) fn search(
    workspace: &Workspace,
    settings: &SearchSettings,
    job: &Job,
) -> Result<GenerationResult> {
    let started = Instant::now();
    let range = settings.range;
    let generator_settings = &workspace.config.generate;
    let parent = Sources::of(&range.objects, range.old_tree, workspace.repository.root())?;
    let mut diffs = change::compare(&range.objects.open()?, range.old_tree, range.new_tree, job)?;
    let choice = choose_targets(workspace, range, &mut diffs, &parent, job)?;
    let amplifications = Amplification::all_for(&diffs, generator_settings);
    let mut generated = GenerationResult::default();
    let targets = match settings.aim {
        Aim::FindDifferences => {
            assign_generators(choice.targets, generator_settings, &mut generated.notes)
        }
        Aim::CoverNewCode => Vec::new(),
    };
    if targets.is_empty() && amplifications.is_empty() {
        return with_nothing_to_do(settings.aim, generated);
    }

    let usual_budget = if targets.is_empty() {
        amplifications.iter().map(Amplification::usual_budget).sum()
    } else {
        ROUNDS_BUDGET
    };
    let deadline = started + generator_settings.budget.unwrap_or(usual_budget);
    for (index, amplification) in amplifications.iter().enumerate() {
        let shares_left = amplifications.len() - index + usize::from(!targets.is_empty());
        let time = deadline.saturating_duration_since(Instant::now()) / shares_left as u32;
        amplification.run(workspace, settings, time, &mut generated, job)?;
    }
    if targets.is_empty() {
        return Ok(generated);
    }

    let checkout = GenerationCheckout::new(workspace, range, settings.runner_arguments, deadline)?;
    let mut search = CommitTestSearch {
        settings,
        deadline,
        targets,
        shared: SearchContext {
            generator_settings,
            parent: &parent,
            change: choice.change,
            checkout,
            announced: Vec::new(),
            generated,
        },
        rounds_started: 0,
        first_error: None,
    };
    search.run_rounds(job)?;

    let generated = search.shared.generated;
    match search.first_error {
        Some(error) if generated.files.is_empty() => Err(error),
        _ => Ok(generated),
    }
}

fn choose_targets(
    workspace: &Workspace,
    range: &ChangeRange,
    diffs: &mut [FileDiff],
    parent: &Sources,
    job: &Job,
) -> Result<TargetChoice> {
    let mut all_diffs: Vec<_> = diffs.iter_mut().collect();
    change::find_methods(&mut all_diffs, OutlineDetail::AllUnits, job)?;
    let proneness_by_path = faults::by_path(workspace, range.base, job)?;
    let fault_proneness = |path: &str| proneness_by_path.get(path).copied().unwrap_or_default();
    Ok(generate::choose_targets(diffs, parent, fault_proneness))
}

/// A target in a language that the chosen generator does not serve gets a note.
fn assign_generators(
    targets: Vec<ChosenTarget>,
    settings: &config::Generate,
    notes: &mut Vec<String>,
) -> Vec<TargetSearch> {
    let mut searches = Vec::new();
    for chosen in targets {
        let name = generators::chosen_name(chosen.rules, settings);
        let Some(generator) = generators::find(chosen.rules, name) else {
            notes.push(format!(
                "{name} cannot write tests for {}",
                chosen.target.path
            ));
            continue;
        };
        if let Approach::EachTarget(open) = generator.approach {
            searches.push(TargetSearch::new(chosen, generator.name, open));
        }
    }
    searches
}

/// It is an error if there were targets, and the chosen generator serves none of them.
fn with_nothing_to_do(aim: Aim, mut generated: GenerationResult) -> Result<GenerationResult> {
    if let Some(refusal) = generated.notes.first() {
        return Err(Error::input(refusal).hint("leave out --generator, or choose llm"));
    }
    generated.notes.push(match aim {
        Aim::FindDifferences => format!(
            "the commit edits no {} method that its parent has, so there is nothing to compare",
            languages::names(|language| language.generation().is_some())
        ),
        Aim::CoverNewCode => {
            "--cover needs the generator amplify, and changed code in a language that it serves"
                .into()
        }
    });
    Ok(generated)
}

/// The search for all targets of one commit.
struct CommitTestSearch<'a> {
    settings: &'a SearchSettings<'a>,
    deadline: Instant,
    /// The riskiest comes first.
    targets: Vec<TargetSearch>,
    shared: SearchContext<'a>,
    rounds_started: u32,
    /// The first failure that ended the search for one target.
    first_error: Option<Error>,
}

/// What to do after a round.
#[derive(PartialEq, Eq)]
enum AfterRound {
    Continue,
    Stop,
}

impl CommitTestSearch<'_> {
    /// Every target has its first round before any has its second.
    fn run_rounds(&mut self, job: &Job) -> Result<()> {
        let mut seed = self.settings.seed;
        while self.rounds_left() > 0 {
            for index in 0..self.targets.len() {
                if self.targets[index].rounds_left() == 0 {
                    continue;
                }
                if self.run_round(index, seed, job)? == AfterRound::Stop {
                    return Ok(());
                }
            }
            seed = seed.wrapping_add(1);
        }
        Ok(())
    }

    fn run_round(&mut self, target_index: usize, seed: u32, job: &Job) -> Result<AfterRound> {
        self.rounds_started += 1;
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        let round = Round {
            tag: generate::round_tag(self.settings.tip_id(), self.rounds_started),
            seed,
            search_time: generate::search_time(time_left, self.rounds_left()),
        };
        let target = &mut self.targets[target_index];
        let title = target.title();
        let outcome =
            target.run_round(round, &mut self.shared, &job.prefixed(format!("{title}: ")));

        if self.shared.generated.verdict() == GenerationVerdict::Defect {
            return Ok(AfterRound::Stop);
        }
        if let Err(error) = &outcome
            && matches!(error.kind, ErrorKind::Cancelled | ErrorKind::Input)
        {
            return Err(error.clone());
        }
        // An error at the deadline most likely comes from the deadline, and so is not shown.
        if Instant::now() >= self.deadline {
            let note = self.note_on_spent_budget();
            self.shared.generated.notes.push(note);
            return Ok(AfterRound::Stop);
        }
        if let Err(error) = outcome {
            target.give_up();
            self.shared
                .generated
                .notes
                .push(format!("{title}: {}", error.one_line()));
            self.first_error.get_or_insert(error);
        }
        Ok(AfterRound::Continue)
    }

    fn rounds_left(&self) -> u32 {
        self.targets.iter().map(TargetSearch::rounds_left).sum()
    }

    fn note_on_spent_budget(&self) -> String {
        let untried: usize = self.targets.iter().map(TargetSearch::untried_methods).sum();
        if untried == 0 {
            return "the budget ran out; --budget allows longer".into();
        }
        let untried = pluralize(untried, "changed method");
        format!("the budget ran out, with {untried} untried; --budget allows longer")
    }
}
