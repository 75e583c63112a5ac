//! Runs the predictor over a recorded stream, telling it each thing only when it became known.

use super::dqn::{Learner, Step};
use super::{Assessment, Example, Predictor, RiskModel, SelectorKind, Settings, WINDOW};
use crate::backend::Backend;
use crate::domain::{Advice, Job, Result, RiskLevel};
use crate::history::Kind;

/// Commits at the start of a stream that are neither tested nor scored.
pub const WARM_UP: usize = 500;
/// Part of the budget goes to commits picked by lot, or the selector would never learn that it
/// is wrong about some kind. Live advice is never random.
const EXPLORATION: f64 = 0.03;
/// The DQN's share of choices by lot, and the commits between two visits to its worker.
const EPSILON: f64 = 0.1;
const TEACH_EVERY: usize = 20;
/// The paper's simulated inspectors: the share of flagged commits that HumLa's looks at, and the shares of
/// defects that HumLa's and Eco-HumLa's overlook.
const HUMLA_EFFORT: f64 = 0.672;
const HUMLA_NOISE: f64 = 0.192;
const ECO_HUMLA_NOISE: f64 = 0.148;

pub struct Recorded {
    pub example: Example,
    /// Stream time.
    pub clock: i64,
    /// The index of the first commit before which its defect is known.
    pub heard_before: Option<usize>,
    /// What generated tests would find. Read only if the commit is selected.
    pub tests_find: Option<bool>,
    /// `None` where it is too early to tell. Only the scoring and a simulated inspector read it.
    pub truth: Option<bool>,
}

/// One assessment for each commit, and `None` for a merge. Commits before `first_tested` get no tests.
pub fn replay(
    stream: &[Recorded],
    first_tested: usize,
    settings: &Settings,
    backend: &mut Backend,
    job: &Job,
) -> Result<Vec<Option<Assessment>>> {
    let mut news = vec![Vec::new(); stream.len()];
    for (index, commit) in stream.iter().enumerate() {
        if let Some(due) = commit
            .heard_before
            .and_then(|before| news.get_mut(before.max(index + 1)))
        {
            due.push(index);
        }
    }
    let (mut predictor, mut lot) = (Predictor::new(settings), fastrand::Rng::with_seed(1));
    let (mut past, mut assessments) = (Vec::<Example>::new(), Vec::<Option<Assessment>>::new());
    let mut learner = (settings.strategy == SelectorKind::Dqn)
        .then(|| backend.require())
        .transpose()?
        .map(|_| Learner::default());
    let mut policy = None;
    for (index, (commit, news)) in stream.iter().zip(news).enumerate() {
        news.into_iter()
            .for_each(|defective: usize| past[defective].indicted = true);
        if let Some(learner) = learner.as_mut().filter(|_| index % TEACH_EVERY == 0) {
            let step = |at: usize| {
                Some(Step {
                    key: at as u64,
                    example: &past[at],
                    risk: assessments[at]?.probability,
                })
            };
            let steps: Vec<_> = (index.saturating_sub(WINDOW)..index)
                .filter_map(step)
                .collect();
            policy = learner
                .catch_up(&steps, commit.clock, settings, backend)?
                .or(policy);
        }
        let mut example = commit.example.clone();
        let mut assessment = None;
        if example.kind != Kind::Merge {
            if predictor.wants_to_learn() {
                job.check_cancelled()?;
                job.report("Replaying", index, stream.len());
                predictor.learn(&past, index, commit.clock, false, settings);
            }
            let testing = index >= first_tested;
            let assessment = assessment.insert(predictor.assess(&example, settings, testing));
            let explores = testing
                && settings.strategy == SelectorKind::Adaptive
                && commit.tests_find.is_some();
            if lot.f64() < EXPLORATION * settings.share()
                && explores
                && example.changes_code
                && assessment.advice == Advice::Skip
            {
                assessment.advice = Advice::GenerateTests;
                predictor.spend_test();
            }
            if let Some(policy) = policy.as_ref().filter(|_| testing) {
                // By lot, it tests as often as it does by choice, if it has a share to keep to.
                assessment.advice = match commit.tests_find.is_some() && lot.f64() < EPSILON {
                    true if lot.f64() < settings.test_share.unwrap_or(0.5) => Advice::GenerateTests,
                    true => Advice::Skip,
                    false => policy.advice(&example, assessment.probability),
                };
            }
            example.tests_found = commit
                .tests_find
                .filter(|_| assessment.advice == Advice::GenerateTests);
            example.inspected = commit
                .truth
                .filter(|_| testing)
                .and_then(|truth| inspect(truth, assessment, settings.model, &mut lot));
        }
        past.push(example);
        assessments.push(assessment);
    }
    Ok(assessments)
}

/// What a person would say of a commit, if the model asks one.
fn inspect(
    truth: bool,
    said: &Assessment,
    model: RiskModel,
    lot: &mut fastrand::Rng,
) -> Option<bool> {
    let (effort, noise) = match model {
        RiskModel::Humla => (HUMLA_EFFORT, HUMLA_NOISE),
        RiskModel::EcoHumla => (f64::from(2.0 * said.probability - 1.0), ECO_HUMLA_NOISE),
        _ => return None,
    };
    (said.level > RiskLevel::Low && lot.f64() < effort).then(|| truth && lot.f64() >= noise)
}
