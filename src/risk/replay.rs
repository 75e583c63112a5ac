//! Runs the predictor over a data set, telling it each thing only when that became known.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::assessment::Assessment;
use super::data_set::{BacktestCommit, DataSet};
use super::dqn::{Learner, Policy, ScoredExample, TrainAgent};
use super::example::Example;
use super::predictor::Predictor;
use super::settings::{RiskSettings, TRAINING_WINDOW};
use crate::config::{RiskModel, SelectorKind};
use crate::domain::{Advice, Job, Result};
use crate::history::CommitKind;

const SEED: u64 = 1;
/// The adaptive selector spends this share of its budget on commits picked at random, or it would
/// never learn that it is wrong about some kind of commit. Live advice is never random.
const ADAPTIVE_EXPLORATION: f64 = 0.03;
/// The DQN makes this share of its choices at random.
const DQN_EXPLORATION: f64 = 0.1;
const COMMITS_BETWEEN_DQN_TRAININGS: usize = 20;
/// The share of flagged commits that HumLa's simulated inspector looks at, as in the paper.
const HUMLA_EFFORT: f64 = 0.672;
/// The shares of defects that the simulated inspectors overlook, as in the paper.
const HUMLA_MISS_RATE: f64 = 0.192;
const ECO_HUMLA_MISS_RATE: f64 = 0.148;

/// Returns an assessment for each commit, and `None` for each merge. `train_agent` is called only
/// if the selector is the DQN.
pub(super) fn replay(
    data: &DataSet,
    settings: &RiskSettings,
    train_agent: &mut TrainAgent,
    job: &Job,
) -> Result<Vec<Option<Assessment>>> {
    let settings = &RiskSettings {
        reads_data_file: data.is_from_file,
        ..*settings
    };
    let mut replay = Replay::new(settings);
    let newly_known = by_position_known(&data.commits, |commit| commit.defect_known_from);
    let newly_sure = by_position_known(&data.commits, |commit| commit.sure_defect_known_from);
    for (position, commit) in data.commits.iter().enumerate() {
        for &defective in &newly_known[position] {
            replay.examples[defective].is_indicted = true;
        }
        for &defective in &newly_sure[position] {
            replay.examples[defective].is_surely_indicted = true;
        }
        if settings.uses_dqn() && position % COMMITS_BETWEEN_DQN_TRAININGS == 0 {
            replay.train_dqn(commit.stream_time, train_agent)?;
        }
        if commit.example.kind == CommitKind::Merge {
            replay.push(commit.example.clone(), None);
            continue;
        }
        if replay.predictor.wants_to_learn() {
            job.check_cancelled()?;
            job.report("Replaying", position, data.commits.len());
            replay.learn(commit.stream_time);
        }
        if position < data.first_testable {
            replay.push_untestable(commit);
        } else {
            replay.push_testable(commit);
        }
    }
    Ok(replay.assessments)
}

/// For each position, the earlier commits whose defects become known just before it.
fn by_position_known(
    commits: &[BacktestCommit],
    known_from: fn(&BacktestCommit) -> Option<usize>,
) -> Vec<Vec<usize>> {
    let mut newly_known = vec![Vec::new(); commits.len()];
    for (position, commit) in commits.iter().enumerate() {
        // No defect is heard of before its own commit has been scored.
        if let Some(known_from) = known_from(commit)
            && let Some(defects) = newly_known.get_mut(known_from.max(position + 1))
        {
            defects.push(position);
        }
    }
    newly_known
}

/// The state of a replay between two commits.
struct Replay<'a> {
    settings: &'a RiskSettings,
    predictor: Predictor,
    dqn_learner: Learner,
    dqn_policy: Option<Policy>,
    random: SmallRng,
    /// The commits so far, with what is known of them by now.
    examples: Vec<Example>,
    assessments: Vec<Option<Assessment>>,
}

impl<'a> Replay<'a> {
    fn new(settings: &'a RiskSettings) -> Self {
        Self {
            settings,
            predictor: Predictor::new(settings),
            dqn_learner: Learner::default(),
            dqn_policy: None,
            random: SmallRng::seed_from_u64(SEED),
            examples: Vec::new(),
            assessments: Vec::new(),
        }
    }

    fn learn(&mut self, now: i64) {
        let stream_length = self.examples.len();
        let has_new_feedback = false;
        self.predictor.learn(
            &self.examples,
            stream_length,
            now,
            has_new_feedback,
            self.settings,
        );
    }

    fn train_dqn(&mut self, now: i64, train_agent: &mut TrainAgent) -> Result<()> {
        let end = self.examples.len();
        let mut commits = Vec::new();
        for position in end.saturating_sub(TRAINING_WINDOW)..end {
            if let Some(assessment) = self.assessments[position] {
                commits.push(ScoredExample {
                    key: position as u64,
                    example: &self.examples[position],
                    risk: assessment.probability,
                });
            }
        }
        let learner = &mut self.dqn_learner;
        if let Some(policy) = learner.catch_up(&commits, now, self.settings, train_agent)? {
            self.dqn_policy = Some(policy);
        }
        Ok(())
    }

    fn push(&mut self, example: Example, assessment: Option<Assessment>) {
        self.examples.push(example);
        self.assessments.push(assessment);
    }

    fn push_untestable(&mut self, commit: &BacktestCommit) {
        let example = commit.example.clone();
        let assessment = self.predictor.assess_without_tests(&example, self.settings);
        self.push(example, Some(assessment));
    }

    /// Scores a commit, and lets the tests and the inspector act on the advice.
    fn push_testable(&mut self, commit: &BacktestCommit) {
        let mut example = commit.example.clone();
        let mut assessment = self.predictor.assess(&example, self.settings);
        if self.adaptive_selector_explores(commit, &assessment) {
            assessment.advice = Advice::GenerateTests;
            self.predictor.spend_test_budget();
        }
        if let Some(advice) = self.dqn_advice(commit, assessment.probability) {
            assessment.advice = advice;
        }
        if assessment.advises_tests() {
            example.tests_found_defect = commit.tests_would_find;
        }
        example.inspector_found_defect = self.inspect(commit, &assessment);
        self.push(example, Some(assessment));
    }

    /// Whether to test a commit at random that the adaptive selector would skip.
    fn adaptive_selector_explores(
        &mut self,
        commit: &BacktestCommit,
        assessment: &Assessment,
    ) -> bool {
        self.settings.selector == SelectorKind::Adaptive
            && commit.tests_would_find.is_some()
            && commit.example.changes_code
            && !assessment.advises_tests()
            && self.happens(ADAPTIVE_EXPLORATION * self.settings.test_share_or_default())
    }

    /// Returns `None` unless the selector is the DQN, and has been trained.
    fn dqn_advice(&mut self, commit: &BacktestCommit, risk: f32) -> Option<Advice> {
        let advice = self.dqn_policy.as_ref()?.advice(&commit.example, risk);
        let explores = commit.tests_would_find.is_some() && self.happens(DQN_EXPLORATION);
        if !explores {
            return Some(advice);
        }
        // With a share to keep to, it tests as often at random as it does by choice.
        if self.happens(self.settings.test_share.unwrap_or(0.5)) {
            Some(Advice::GenerateTests)
        } else {
            Some(Advice::Skip)
        }
    }

    /// Whether a person would find a defect in the commit, or `None` if the model asks nobody.
    fn inspect(&mut self, commit: &BacktestCommit, assessment: &Assessment) -> Option<bool> {
        let is_defective = commit.is_defective?;
        let (effort, miss_rate) = match self.settings.model {
            RiskModel::Humla => (HUMLA_EFFORT, HUMLA_MISS_RATE),
            // Eco-HumLa asks the more often, the surer it is of a defect.
            RiskModel::EcoHumla => {
                let confidence = 2.0 * assessment.probability - 1.0;
                (f64::from(confidence), ECO_HUMLA_MISS_RATE)
            }
            _ => return None,
        };
        if assessment.is_flagged() && self.happens(effort) {
            return Some(is_defective && !self.happens(miss_rate));
        }
        None
    }

    /// Returns true with this chance. A chance below zero counts as zero.
    fn happens(&mut self, chance: f64) -> bool {
        self.random.r#gen::<f64>() < chance
    }
}
