//! Replays recorded runs in turn, orders each from those before it alone, and scores the orders.

use std::collections::BTreeMap;

pub use super::apfd::DetectionScores;
use super::apfd::ScoredTest;
use super::candidate::Candidate;
use super::default_model::DefaultModel;
use super::history::TestHistory;
use super::matching::TextMatcher;
use super::neural::NeuralModels;
use super::paper::{self, Query};
use super::ranking::best_first;
use super::settings::{OrderModel, OrderSettings};
use super::text::ChangeText;
use super::track_record::CodeVersion;
use crate::domain::{Job, Outcome, Result, TestResult};

/// How often a model is fitted over the whole history. The paper's models are slower to fit.
const DEFAULT_MODEL_FITS: usize = 400;
const PAPER_MODEL_FITS: usize = 12;

/// This many percent of the runs, the oldest, are only learned from and not scored.
const WARM_UP_PERCENT: usize = 70;

/// One past run of the tests.
pub struct RecordedRun {
    pub name: String,
    pub results: Vec<TestResult>,
    /// What changed since the run before it.
    pub change: ChangeText,
    pub code: Option<CodeVersion>,
}

/// Our order, and the baselines that it is compared with.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum ComparedOrder {
    Forewarn,
    /// The order in which the tests really ran.
    Recorded,
    Random,
    /// The tests that failed most recently come first.
    LastFailedFirst,
    /// The tests that do fail come first, and the quickest of them before the others.
    Optimal,
}

/// What came of replaying a history.
#[derive(Default)]
pub struct OrderBacktest {
    /// For each run, our order as indices into its results.
    pub orders: Vec<Vec<usize>>,
    /// The scores of each scored run.
    scores: BTreeMap<ComparedOrder, Vec<DetectionScores>>,
}

impl OrderBacktest {
    pub fn scored_runs(&self) -> usize {
        self.scores_of(ComparedOrder::Forewarn).len()
    }

    pub fn mean_scores(&self, order: ComparedOrder) -> DetectionScores {
        DetectionScores::mean(self.scores_of(order))
    }

    fn scores_of(&self, order: ComparedOrder) -> &[DetectionScores] {
        self.scores.get(&order).map_or(&[], Vec::as_slice)
    }

    /// Scores our order and the baselines on one run. `history` must not hold that run yet.
    fn score_run(&mut self, replayed: &ReplayedRun, our_order: &[usize], history: &TestHistory) {
        let results = &replayed.run.results;
        let passes_since_failure = |index: usize| {
            let record = history.track_record(&results[index].id);
            match record.failures {
                0 => f64::MAX,
                _ => f64::from(record.passes_in_a_row),
            }
        };
        let seconds_to_fail = |index: usize| match results[index].outcome {
            Outcome::Fail => results[index].seconds,
            Outcome::Pass | Outcome::Skip => f64::MAX,
        };
        let score = |order: &[usize]| score_order(results, order, history);

        let recorded = score(&replayed.sorted_by(|index| index as f64));
        let last_failed_first = score(&replayed.sorted_by(passes_since_failure));
        let optimal = score(&replayed.sorted_by(seconds_to_fail));
        for (order, scores) in [
            (ComparedOrder::Forewarn, score(our_order)),
            (ComparedOrder::Recorded, recorded),
            (ComparedOrder::Random, recorded.of_random_order()),
            (ComparedOrder::LastFailedFirst, last_failed_first),
            (ComparedOrder::Optimal, optimal),
        ] {
            self.scores.entry(order).or_default().push(scores);
        }
    }
}

/// Replays the runs, which come oldest first. Those with a failure among the newest 30% are scored.
pub fn replay(
    runs: &[RecordedRun],
    settings: OrderSettings,
    neural: &mut dyn NeuralModels,
    job: &Job,
) -> Result<OrderBacktest> {
    if settings.needs_neural_models() {
        neural.check_available()?;
    }
    let fits = match settings.model {
        OrderModel::Default => DEFAULT_MODEL_FITS,
        _ => PAPER_MODEL_FITS,
    };
    let runs_per_fit = runs.len().div_ceil(fits).max(1);
    let first_scored_run = runs.len() * WARM_UP_PERCENT / 100;

    let mut history = TestHistory::default();
    let mut backtest = OrderBacktest::default();
    for block in runs.chunks(runs_per_fit) {
        job.check_cancelled()?;
        job.report("replaying", backtest.orders.len(), runs.len());
        let block: Vec<_> = block.iter().map(ReplayedRun::new).collect();
        let mut model = BlockModel::fit(&history, &block, settings, neural)?;
        for replayed in &block {
            let run = replayed.run;
            let chances = model.chances_for_next(replayed, &history, settings, neural)?;
            let order = best_first(&history, &replayed.candidates, &chances, settings.objective);
            let order = replayed.to_result_indices(order);
            let has_failure = run.results.iter().any(TestResult::is_failure);
            if backtest.orders.len() >= first_scored_run && has_failure {
                backtest.score_run(replayed, &order, &history);
            }
            backtest.orders.push(order);
            history.add_run(&run.results, &run.change, run.code);
        }
    }
    Ok(backtest)
}

/// A run with its tests as candidates.
struct ReplayedRun<'a> {
    run: &'a RecordedRun,
    /// These are sorted by id, because the order of a run's rows gives its failures away.
    candidates: Vec<Candidate>,
    /// For each candidate, the index of its result. Of two results, a failure is the one taken.
    result_indices: Vec<usize>,
}

impl<'a> ReplayedRun<'a> {
    fn new(run: &'a RecordedRun) -> Self {
        let results = &run.results;
        let mut result_indices: Vec<_> = (0..results.len()).collect();
        result_indices.sort_by_key(|&index| (&results[index].id, !results[index].is_failure()));
        result_indices.dedup_by_key(|index| &results[*index].id);
        let candidates = result_indices
            .iter()
            .map(|&index| &results[index].id)
            .map(|id| Candidate::new(id.clone(), id.0.clone(), Vec::new()))
            .collect();
        Self {
            run,
            candidates,
            result_indices,
        }
    }

    fn to_result_indices(&self, candidates: Vec<usize>) -> Vec<usize> {
        candidates
            .into_iter()
            .map(|candidate| self.result_indices[candidate])
            .collect()
    }

    /// The indices of the results in ascending order of `key`, and then of their ids.
    fn sorted_by(&self, key: impl Fn(usize) -> f64) -> Vec<usize> {
        let mut order = self.result_indices.clone();
        order.sort_by(|&first, &second| key(first).total_cmp(&key(second)));
        order
    }
}

/// A model that was fitted at the start of a block of runs, and serves for all of them.
enum BlockModel {
    /// This sees the track records as they grow within the block.
    Default(DefaultModel),
    /// The paper's method answers for the whole block at once. These chances are still to be used.
    Paper(std::vec::IntoIter<f32>),
}

impl BlockModel {
    fn fit(
        history: &TestHistory,
        block: &[ReplayedRun],
        settings: OrderSettings,
        neural: &mut dyn NeuralModels,
    ) -> Result<Self> {
        let queries: Vec<_> = block
            .iter()
            .flat_map(|replayed| Query::for_each_test(&replayed.run.change, &replayed.candidates))
            .collect();
        Ok(match paper::chances(settings, history, &queries, neural)? {
            Some(chances) => Self::Paper(chances.into_iter()),
            None => Self::Default(DefaultModel::fit(history)),
        })
    }

    /// This must be called for each run of the block in turn.
    fn chances_for_next(
        &mut self,
        replayed: &ReplayedRun,
        history: &TestHistory,
        settings: OrderSettings,
        neural: &mut dyn NeuralModels,
    ) -> Result<Vec<f32>> {
        let candidates = &replayed.candidates;
        match self {
            Self::Paper(chances) => Ok(chances.take(candidates.len()).collect()),
            Self::Default(model) => {
                let change = &replayed.run.change;
                let matcher = TextMatcher::new(change, candidates, settings.encoder, neural)?;
                Ok(model.chances(history, change, candidates, &matcher))
            }
        }
    }
}

/// Scores the results as if they had come in this order. Skipped tests are left out.
fn score_order(results: &[TestResult], order: &[usize], history: &TestHistory) -> DetectionScores {
    let mut tests = Vec::with_capacity(order.len());
    for result in order.iter().map(|&index| &results[index]) {
        if result.outcome != Outcome::Skip {
            let failed = result.is_failure();
            tests.push(ScoredTest {
                seconds: result.seconds,
                failed,
                failed_before: failed && history.track_record(&result.id).failed_last(),
            });
        }
    }
    DetectionScores::of(&tests)
}
