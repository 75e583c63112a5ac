//! Fits new priors to finished histories, for `eval prior`.

use std::collections::BTreeMap;

use super::coefficients::Coefficients;
use super::data_set::CommitWithHindsight;
use super::inputs::{
    CommitFacts, HORIZON_DAYS, INPUT_COUNT, INPUTS, InputValues, MATURITY, with_maturity,
};
use super::prior::{InputPrior, InputScales, Prior, PriorFile};
use super::tree_prior::TreePrior;
use crate::domain::time::days_between;
use crate::history::CommitKind;
use crate::learn::boosted_trees::BoostedTrees;
use crate::learn::logistic::{self, Penalty, Sample};

/// Each history counts as this many commits, so that the longest does not decide alone.
const COMMITS_PER_HISTORY: f32 = 2000.0;
/// Each commit is judged at these ages in days, which tells a label's maturity from its era.
const LABEL_AGES: [f64; 3] = [30.0, 180.0, HORIZON_DAYS];
/// This floor keeps an input that hardly varies from being blown up.
const MIN_SPREAD: f32 = 0.1;
const RIDGE: f64 = 10.0;
const TOLERANCE: f64 = 1e-4;
const TYPICAL_SCORE_COUNT: usize = 40;
/// The typical scores are listed by steps of this many quantiles, wrapping round. So any run of
/// them is spread out, while real scores push them out one by one.
const TYPICAL_SCORE_STRIDE: usize = 17;

/// The commits of one repository that can be learned from, and what became of them.
pub struct ObservedHistory {
    name: String,
    commits: Vec<ObservedCommit>,
}

struct ObservedCommit {
    facts: CommitFacts,
    /// How long the history went on after it.
    observed_days: f64,
    found_after_days: Option<f64>,
}

impl ObservedHistory {
    pub fn new(name: String, history: &[CommitWithHindsight]) -> Self {
        let end = history.last().map_or(0, |last| last.commit.stream_time);
        let commits = history
            .iter()
            .filter(|known| known.commit.kind == CommitKind::Ordinary)
            .map(|known| ObservedCommit::new(known, end))
            .collect();
        Self { name, commits }
    }
}

impl ObservedCommit {
    fn new(known: &CommitWithHindsight, end_of_history: i64) -> Self {
        let days_until = |time| days_between(known.commit.committed_at, time);
        Self {
            facts: CommitFacts {
                features: known.commit.features,
                seconds_since_previous: known.seconds_since_previous,
            },
            observed_days: days_until(end_of_history),
            found_after_days: known.defect_found_at.map(days_until),
        }
    }
}

/// A commit with its inputs before standardizing, and its weight in the fit.
struct WeightedCommit<'a> {
    commit: &'a ObservedCommit,
    measured: InputValues,
    weight: f32,
}

pub fn fit(histories: &[ObservedHistory]) -> PriorFile {
    let commits = weighted_commits(histories);
    let scales = fit_scales(&commits);
    let coefficients = fit_coefficients(&commits, &scales);
    let score =
        |commit: &WeightedCommit| coefficients.probability(&scales.standardize(&commit.measured));

    let mut inputs = BTreeMap::new();
    for (index, input) in INPUTS.iter().enumerate() {
        let prior = InputPrior {
            mean: scales.means[index],
            spread: scales.spreads[index],
            coefficient: coefficients.0[index],
        };
        inputs.insert(input.name.to_owned(), prior);
    }
    PriorFile {
        fitted_on: names_of(histories),
        inputs,
        base_rate: weighted_mean(changing_code(&commits), score),
        typical_scores: typical_scores(commits.iter().map(score).collect()),
    }
}

/// A commit too young for its final label is judged at the age that it has. The linear prior says
/// how much cleaner that makes it look.
pub fn fit_trees(histories: &[ObservedHistory]) -> TreePrior {
    let commits = weighted_commits(histories);
    let maturity_coefficient = Prior::built_in().coefficients.0[MATURITY];
    let mut samples = Vec::new();
    for weighted in &commits {
        let commit = weighted.commit;
        let age_days = commit.observed_days.min(HORIZON_DAYS);
        samples.push(Sample {
            inputs: weighted.measured,
            offset: maturity_coefficient * with_maturity(weighted.measured, age_days)[MATURITY],
            positive: commit.found_after_days.is_some_and(|days| days <= age_days),
            weight: weighted.weight,
        });
    }
    let model = BoostedTrees::fit(&samples, std::array::from_fn(|index| INPUTS[index].trend));
    let score = |commit: &WeightedCommit| logistic::sigmoid(model.log_odds(&commit.measured));
    TreePrior {
        fitted_on: names_of(histories),
        inputs: INPUTS.iter().map(|input| input.name.into()).collect(),
        base_rate: weighted_mean(changing_code(&commits), score),
        typical_scores: typical_scores(commits.iter().map(score).collect()),
        model,
    }
}

fn names_of(histories: &[ObservedHistory]) -> Vec<String> {
    let histories = histories.iter();
    histories.map(|history| history.name.clone()).collect()
}

fn changing_code<'a>(
    commits: &'a [WeightedCommit<'a>],
) -> impl Iterator<Item = &'a WeightedCommit<'a>> {
    commits
        .iter()
        .filter(|weighted| weighted.commit.facts.features.changes_code())
}

fn weighted_commits(histories: &[ObservedHistory]) -> Vec<WeightedCommit<'_>> {
    let mut commits = Vec::new();
    for history in histories {
        let weight = COMMITS_PER_HISTORY / history.commits.len() as f32;
        for commit in &history.commits {
            commits.push(WeightedCommit {
                commit,
                measured: commit.facts.measure(),
                weight,
            });
        }
    }
    commits
}

fn fit_scales(commits: &[WeightedCommit]) -> InputScales {
    let mut scales = InputScales {
        means: [0.0; INPUT_COUNT],
        spreads: [1.0; INPUT_COUNT],
    };
    for (index, input) in INPUTS.iter().enumerate() {
        if input.is_standardized {
            let mean = weighted_mean(commits, |commit| commit.measured[index]);
            let variance = weighted_mean(commits, |commit| (commit.measured[index] - mean).powi(2));
            scales.means[index] = mean;
            scales.spreads[index] = variance.sqrt().max(MIN_SPREAD);
        }
    }
    scales
}

fn fit_coefficients(commits: &[WeightedCommit], scales: &InputScales) -> Coefficients {
    let mut samples = Vec::new();
    for weighted in commits {
        let commit = weighted.commit;
        let standardized = scales.standardize(&weighted.measured);
        for age_days in LABEL_AGES {
            if age_days <= commit.observed_days {
                samples.push(Sample {
                    inputs: with_maturity(standardized, age_days),
                    offset: 0.0,
                    positive: commit.found_after_days.is_some_and(|days| days <= age_days),
                    weight: weighted.weight / LABEL_AGES.len() as f32,
                });
            }
        }
    }
    let zero = &Coefficients::ZERO.0;
    let penalty = Penalty {
        centre: zero,
        strength: [RIDGE; INPUT_COUNT],
    };
    Coefficients(logistic::fit(&samples, &penalty, zero, TOLERANCE))
}

fn weighted_mean<'a>(
    commits: impl IntoIterator<Item = &'a WeightedCommit<'a>>,
    value: impl Fn(&WeightedCommit) -> f32,
) -> f32 {
    let mut sum = 0.0;
    let mut total_weight = 0.0;
    for commit in commits {
        sum += value(commit) * commit.weight;
        total_weight += commit.weight;
    }
    sum / total_weight
}

/// Takes the middle score of each of the equal groups into which the scores fall.
fn typical_scores(mut scores: Vec<f32>) -> Vec<f32> {
    scores.sort_by(f32::total_cmp);
    (0..TYPICAL_SCORE_COUNT)
        .map(|step| step * TYPICAL_SCORE_STRIDE % TYPICAL_SCORE_COUNT)
        .map(|group| (2 * group + 1) * scores.len() / (2 * TYPICAL_SCORE_COUNT))
        .filter_map(|middle| scores.get(middle).copied())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::Features;

    fn commit_adding(lines: f32) -> CommitFacts {
        CommitFacts {
            features: Features {
                lines_added: lines,
                code_added: lines,
                ..Features::default()
            },
            seconds_since_previous: 0,
        }
    }

    #[test]
    fn a_fitted_prior_has_every_input_and_can_be_read_back() {
        let mut commits = Vec::new();
        for _ in 0..10 {
            for (lines, found_after_days) in [(2.0, None), (500.0, Some(10.0))] {
                commits.push(ObservedCommit {
                    facts: commit_adding(lines),
                    observed_days: HORIZON_DAYS,
                    found_after_days,
                });
            }
        }
        let name = "large commits are defective".into();
        let file = fit(&[ObservedHistory { name, commits }]);
        for input in INPUTS {
            assert!(file.inputs.contains_key(input.name), "{}", input.name);
        }

        let json = serde_json::to_string(&file).unwrap();
        let prior = Prior::from_file(serde_json::from_str(&json).unwrap());
        let risk_of_adding = |lines| {
            let inputs = prior.scales.standardize(&commit_adding(lines).measure());
            prior.coefficients.probability(&inputs)
        };
        assert!(risk_of_adding(2.0) < 0.1);
        assert!(risk_of_adding(500.0) > 0.9);
        assert_eq!(prior.typical_scores.len(), TYPICAL_SCORE_COUNT);
    }
}
