//! Replays runs in turn, ordering each from those before it alone.

use super::history::Code;
use super::matching::Matcher;
use super::ranking::{chances, order};
use super::{Candidate, Change, History, Model, Settings, paper};
use crate::backend::Backend;
use crate::domain::{Job, Outcome, Result, TestResult};
use crate::learn::metrics::mean;

/// How many times over a history the model is fitted again: ours, and the paper's slower ones.
const REFITS: [usize; 2] = [400, 12];
pub const ORDERS: [&str; 5] = [
    "forewarn",
    "recorded",
    "random",
    "last-failed-first",
    "optimal",
];

pub struct RecordedRun {
    pub name: String,
    pub results: Vec<TestResult>,
    pub change: Change,
    pub code: Option<Code>,
}

#[derive(Default)]
pub struct Backtest {
    /// For each run, places among its results.
    pub orders: Vec<Vec<usize>>,
    /// For each scored run and each of [`ORDERS`]: APFD and APFDc, then both for new failures alone.
    scores: Vec<[[Option<f64>; 4]; 5]>,
}

impl Backtest {
    pub fn scored_runs(&self) -> usize {
        self.scores.len()
    }

    pub fn means(&self, order: usize) -> [Option<f64>; 4] {
        std::array::from_fn(|measure| {
            mean(self.scores.iter().filter_map(|run| run[order][measure]))
        })
    }
}

/// The failing runs among the newest 30% are scored.
pub fn run(
    runs: &[RecordedRun],
    settings: Settings,
    backend: &mut Backend,
    job: &Job,
) -> Result<Backtest> {
    settings.check(backend)?;
    let (mut history, mut backtest) = (History::default(), Backtest::default());
    for block in runs.chunks(
        runs.len()
            .div_ceil(REFITS[usize::from(settings.model != Model::Default)])
            .max(1),
    ) {
        job.check_cancelled()?;
        job.report("replaying", backtest.orders.len(), runs.len());
        let listed: Vec<_> = block.iter().map(candidates).collect();
        let queries: Vec<_> = block
            .iter()
            .zip(&listed)
            .flat_map(|(run, (_, tests))| tests.iter().map(|test| (&run.change, test)))
            .collect();
        let by_paper = paper::probabilities(settings, &history, &queries, backend)?;
        let (mut by_paper, coefficients) = (by_paper.map(Vec::into_iter), history.coefficients());
        for (run, (places, tests)) in block.iter().zip(&listed) {
            let chances = match &mut by_paper {
                Some(all) => all.take(tests.len()).collect(),
                None => chances(
                    &history,
                    &coefficients,
                    &Matcher::new(&run.change, tests, settings.encoder, backend)?,
                    tests,
                ),
            };
            let ours: Vec<_> = order(&history, tests, &chances, settings.objective)
                .into_iter()
                .map(|test| places[test])
                .collect();
            if backtest.orders.len() >= runs.len() * 7 / 10
                && run.results.iter().any(TestResult::is_failure)
            {
                backtest
                    .scores
                    .push(score(&run.results, &ours, places, &history));
            }
            backtest.orders.push(ours);
            history.add_run(&run.results, &run.change, run.code);
        }
    }
    Ok(backtest)
}

/// Sorted by id, because the order of a run's rows gives its failures away.
fn candidates(run: &RecordedRun) -> (Vec<usize>, Vec<Candidate>) {
    let mut places: Vec<_> = (0..run.results.len()).collect();
    places.sort_by_key(|place| (&run.results[*place].id, !run.results[*place].is_failure()));
    places.dedup_by_key(|place| &run.results[*place].id);
    let tests = places
        .iter()
        .map(|place| &run.results[*place].id)
        .map(|id| Candidate::new(id.clone(), id.0.clone()))
        .collect();
    (places, tests)
}

fn score(
    results: &[TestResult],
    ours: &[usize],
    by_id: &[usize],
    history: &History,
) -> [[Option<f64>; 4]; 5] {
    let recent = |place: usize| {
        history
            .past(&results[place].id)
            .map_or(0, |past| past.recent)
    };
    let sorted = |key: &dyn Fn(usize) -> f64| {
        let mut order = by_id.to_vec();
        order.sort_by(|a, b| key(*a).total_cmp(&key(*b)));
        order
    };
    let measure = |order: &[usize]| {
        [(false, false), (false, true), (true, false), (true, true)].map(|(new_only, timed)| {
            let ran = order
                .iter()
                .filter(|place| results[**place].outcome != Outcome::Skip);
            let is_fault =
                |place: usize| results[place].is_failure() && !(new_only && recent(place) & 1 == 1);
            area(
                &ran.map(|place| {
                    (
                        if timed { results[*place].seconds } else { 1.0 },
                        is_fault(*place),
                    )
                })
                .collect::<Vec<_>>(),
            )
        })
    };
    let last_failed = sorted(&|place| {
        history
            .past(&results[place].id)
            .map_or(f64::MAX, |past| past.runs_since_failure())
    });
    let optimal = sorted(&|place| {
        if results[place].is_failure() {
            results[place].seconds
        } else {
            f64::MAX
        }
    });
    let recorded = measure(&sorted(&|place| place as f64));
    // Over all orders, a test starts halfway on average.
    [
        measure(ours),
        recorded,
        recorded.map(|found| found.and(Some(0.5))),
        measure(&last_failed),
        measure(&optimal),
    ]
}

/// The mean share of the cost that is still unspent halfway through a failing test. With equal costs, this is APFD.
fn area(tests: &[(f64, bool)]) -> Option<f64> {
    let total: f64 = tests.iter().map(|(cost, _)| cost).sum();
    if total == 0.0 && !tests.is_empty() {
        return area(
            &tests
                .iter()
                .map(|(_, fails)| (1.0, *fails))
                .collect::<Vec<_>>(),
        );
    }
    let mut spent = 0.0;
    mean(tests.iter().filter_map(|(cost, fails)| {
        spent += cost;
        fails.then(|| 1.0 - (spent - cost / 2.0) / total)
    }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_area_with_equal_costs_is_rothermels_apfd() {
        let order = [true, false, false, true].map(|fails| (1.0, fails));
        assert_eq!(
            super::area(&order),
            Some(1.0 - (1.0 + 4.0) / (4.0 * 2.0) + 1.0 / 8.0)
        );
        assert_eq!(super::area(&[(3.0, false), (1.0, true)]), Some(0.125));
    }
}
