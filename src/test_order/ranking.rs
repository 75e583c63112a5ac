//! Each test's chance of failing, with the reasons.

use rayon::prelude::*;

use super::history::{INPUTS, Past};
use super::matching::Matcher;
use super::{Change, History, Terms, paper};
use crate::backend::Backend;
use crate::domain::text::pluralize;
use crate::domain::{Result, TestId};
use crate::learn::logistic;

/// A flaky test's own failures count for no more than this, unless even the safest test has a higher chance.
const FLAKY_CEILING: f32 = 0.04;
/// In log odds, for a text that matches in full. It halves after this many runs, when history says more.
const TEXT_WEIGHT: f32 = 3.0;
const TEXT_HALVED_AFTER: f32 = 20.0;
/// A backtest ranks a small suite thousands of times.
const PARALLEL_FROM: usize = 2000;
/// What starting any test costs.
const OVERHEAD_SECONDS: f32 = 0.002;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Model {
    /// Past results, coverage, imports and text together
    #[default]
    #[value(alias = "history")]
    Default,
    /// The paper's method, with logistic regression
    #[value(alias = "lr", alias = "logistic-regression")]
    Logistic,
    /// The paper's method, with k-nearest neighbours
    Knn,
    /// The paper's method, with a random forest
    #[value(alias = "rf", alias = "random-forest")]
    Forest,
    /// The paper's method, with gradient boosting
    #[value(alias = "gb", alias = "gradient-boosting", alias = "xgboost")]
    Boosting,
    /// The paper's method, with a multi-layer perceptron; needs the libtorch worker
    Mlp,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Encoder {
    /// Shared words, weighted by their rarity
    #[default]
    Tfidf,
    /// Sentence-BERT, which compares meanings; needs the libtorch worker
    Sbert,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Objective {
    /// Most likely to fail first
    #[default]
    Failures,
    /// Most likely to fail per second first
    Time,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Settings {
    pub model: Model,
    pub encoder: Encoder,
    pub objective: Objective,
}

/// How a test is tied to the change.
#[derive(Debug, Clone, PartialEq)]
pub enum Link {
    /// Its own code is new or changed.
    Edited,
    /// It ran this changed method, and so many changed methods in all, of which the rarest ran in this share of tests.
    Covers(String, usize, f32),
    /// Its coverage is known, and has no changed method.
    Misses,
    /// Its code has the name of this changed method.
    Names(String),
    /// So many imports lead from its file to this changed one.
    Imports(u32, String),
}

#[derive(Debug, Clone)]
pub struct Candidate {
    pub id: TestId,
    /// A manual test's title and steps, or else the id.
    pub text: String,
    pub terms: Terms,
    pub links: Vec<Link>,
}

#[derive(Debug, Clone)]
pub struct Ranked {
    /// Its place among the candidates.
    pub candidate: usize,
    pub probability: f32,
    pub reasons: Vec<String>,
}

impl Candidate {
    pub fn new(id: TestId, text: String) -> Self {
        Self {
            terms: Terms::of(&text),
            id,
            text,
            links: Vec::new(),
        }
    }
}

impl Link {
    /// In log odds. Set by hand, since old runs keep no coverage to learn them from.
    fn weight(&self) -> f32 {
        match self {
            Self::Edited => 2.5,
            Self::Covers(_, methods, share) => 2.0 + (1.0 - share) + (*methods as f32).ln() / 4.0,
            Self::Misses => -1.5,
            Self::Names(_) => 1.0,
            Self::Imports(distance, _) => 1.2 / (*distance).max(1) as f32,
        }
    }

    fn in_words(&self) -> String {
        match self {
            Self::Edited => "the test is new or changed".into(),
            Self::Covers(method, 1, _) => format!("covers changed {method}"),
            Self::Covers(method, methods, _) => {
                format!("covers changed {method} and {} more", methods - 1)
            }
            Self::Misses => "covers no changed method".into(),
            Self::Names(method) => format!("names changed {method}"),
            Self::Imports(0, _) => "its file changed".into(),
            Self::Imports(1, path) => format!("imports changed {path}"),
            Self::Imports(distance, path) => format!("{distance} imports away from changed {path}"),
        }
    }
}

impl Settings {
    /// Fails if they need the worker and there is none.
    pub(super) fn check(self, backend: &Backend) -> Result<()> {
        let is_neural = self.encoder == Encoder::Sbert || self.model == Model::Mlp;
        is_neural.then(|| backend.require()).transpose().map(drop)
    }
}

/// Best first. Equals keep the candidates' order.
pub fn rank(
    history: &History,
    change: &Change,
    candidates: &[Candidate],
    settings: Settings,
    backend: &mut Backend,
) -> Result<Vec<Ranked>> {
    settings.check(backend)?;
    let (matcher, unknown) = (
        Matcher::new(change, candidates, settings.encoder, backend)?,
        Past::default(),
    );
    let queries: Vec<_> = candidates
        .iter()
        .map(|candidate| (change, candidate))
        .collect();
    let by_paper = paper::probabilities(settings, history, &queries, backend)?;
    let is_unfit = by_paper.is_none() && settings.model != Model::Default;
    let chances =
        by_paper.unwrap_or_else(|| chances(history, &history.coefficients(), &matcher, candidates));
    let ranked = |candidate: usize| {
        let test = &candidates[candidate];
        let mut reasons = reasons(
            test,
            history.past(&test.id).unwrap_or(&unknown),
            matcher.reason(candidate),
            matcher.change,
        );
        reasons.extend(
            is_unfit
                .then(|| "by the default model, until a failure and a pass are on record".into()),
        );
        Ranked {
            candidate,
            probability: chances[candidate],
            reasons,
        }
    };
    Ok(order(history, candidates, &chances, settings.objective)
        .into_par_iter()
        .map(ranked)
        .collect())
}

pub(super) fn chances(
    history: &History,
    coefficients: &[f32; INPUTS],
    matcher: &Matcher,
    candidates: &[Candidate],
) -> Vec<f32> {
    let unknown = Past::default();
    let by_history = |test: &Candidate| {
        let past = history.past(&test.id).unwrap_or(&unknown);
        (
            past,
            logistic::probability(coefficients, &past.inputs(matcher.change, history.runs))
                .clamp(1e-6, 0.999),
        )
    };
    let by_history: Vec<_> = candidates
        .par_iter()
        .with_min_len(PARALLEL_FROM)
        .map(by_history)
        .collect();
    let spotless = by_history
        .iter()
        .filter(|(past, _)| past.runs > 0 && past.failures == 0)
        .map(|(_, own)| own * 1.01);
    let ceiling = spotless.reduce(f32::min).unwrap_or(0.0).max(FLAKY_CEILING);
    let chance = |(index, (test, (past, own))): (usize, (&Candidate, (&Past, f32)))| {
        let own = if past.is_flaky() {
            own.min(ceiling)
        } else {
            own
        };
        let text =
            TEXT_WEIGHT * matcher.similarity(index) / (1.0 + past.runs as f32 / TEXT_HALVED_AFTER);
        // A test that is failing goes on failing if nothing that it runs has changed.
        let links = test
            .links
            .iter()
            .filter(|link| **link != Link::Misses || !past.failed_last() || past.is_flaky());
        let odds = own / (1.0 - own) * (text + links.map(Link::weight).sum::<f32>()).exp();
        odds / (1.0 + odds)
    };
    candidates
        .par_iter()
        .zip(by_history)
        .enumerate()
        .with_min_len(PARALLEL_FROM)
        .map(chance)
        .collect()
}

/// A test that has never run is taken to last as long as the median one.
pub fn durations<'a>(history: &History, tests: impl Iterator<Item = &'a TestId>) -> Vec<f32> {
    let known: Vec<_> = tests
        .map(|test| history.past(test).and_then(|past| past.seconds))
        .collect();
    let mut sorted: Vec<_> = known.iter().flatten().copied().collect();
    sorted.sort_by(f32::total_cmp);
    let median = sorted.get(sorted.len() / 2).copied().unwrap_or(0.0);
    known
        .into_iter()
        .map(|seconds| seconds.unwrap_or(median) + OVERHEAD_SECONDS)
        .collect()
}

pub(super) fn order(
    history: &History,
    candidates: &[Candidate],
    chances: &[f32],
    objective: Objective,
) -> Vec<usize> {
    let costs = (objective == Objective::Time)
        .then(|| durations(history, candidates.iter().map(|candidate| &candidate.id)));
    let worth = |candidate: usize| {
        chances[candidate] / costs.as_ref().map_or(1.0, |costs| costs[candidate])
    };
    let mut order: Vec<_> = (0..candidates.len()).collect();
    order.sort_by(|a, b| worth(*b).total_cmp(&worth(*a)));
    order
}

fn reasons(test: &Candidate, past: &Past, likeness: Option<String>, change: &Terms) -> Vec<String> {
    let (recent, failed) = (past.runs.min(u32::BITS) as usize, past.recent.count_ones());
    let record = match failed {
        _ if past.runs == 0 => "has not run before".into(),
        _ if past.is_flaky() => "flaky: it has both passed and failed on the same code".into(),
        0 => format!("passed its last {}", pluralize(recent, "run")),
        1 if past.failed_last() => "failed in its last run".into(),
        _ => format!(
            "failed {failed} of its last {recent} runs{}",
            if past.failed_last() {
                ", the latest too"
            } else {
                ""
            }
        ),
    };
    let mut reasons: Vec<_> = test.links.iter().map(Link::in_words).collect();
    reasons.extend(likeness);
    reasons.extend(
        (past.resemblance(change) > 0.25).then(|| "has failed after a similar change".into()),
    );
    reasons.insert(
        if failed > 0 || past.is_flaky() {
            0
        } else {
            reasons.len()
        },
        record,
    );
    reasons
}
