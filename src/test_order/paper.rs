//! The paper's method: encode the change and the test, join the two vectors, and classify.

use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::history::{ResultExample, TestHistory};
use super::neural::{NeuralModels, TextVector};
use super::rarity::Rarity;
use super::settings::{Encoder, OrderModel, OrderSettings};
use super::text::{ChangeText, Terms, hash_to_term, prose};
use crate::domain::{Result, TestId};
use crate::learn::classifiers::Classifier;

/// The sizes of the TF-IDF vectors of a change and of a test.
const CHANGE_VECTOR_SIZE: usize = 48;
const TEST_VECTOR_SIZE: usize = 96;

/// The classifier is fitted to at most this many of the newest examples.
const EXAMPLES_USED: usize = 3000;

/// A classifier's answer is kept within these, so that its odds can be corrected.
const MIN_CHANCE: f32 = 0.005;
const MAX_CHANCE: f32 = 0.995;

/// Asks how likely a test is to fail after a change.
pub struct Query<'a> {
    change: &'a ChangeText,
    test: &'a Candidate,
}

impl<'a> Query<'a> {
    pub fn for_each_test(
        change: &'a ChangeText,
        tests: &'a [Candidate],
    ) -> impl Iterator<Item = Self> {
        tests.iter().map(move |test| Self { change, test })
    }
}

/// The chance of failure for each query. There are none under the default model, nor until both a
/// failure and a pass are on record.
pub fn chances(
    settings: OrderSettings,
    history: &TestHistory,
    queries: &[Query],
    neural: &mut dyn NeuralModels,
) -> Result<Option<Vec<f32>>> {
    let local_classifier = match settings.model {
        OrderModel::Default => return Ok(None),
        OrderModel::Logistic => Some(Classifier::Logistic),
        OrderModel::Knn => Some(Classifier::Knn),
        OrderModel::Forest => Some(Classifier::Forest),
        OrderModel::Boosting => Some(Classifier::Boosting),
        OrderModel::Mlp => None,
    };
    let training = TrainingSet::of(history);
    let labels = training.labels();
    if !labels.contains(&true) || !labels.contains(&false) {
        return Ok(None);
    }

    let vectors = Vectors::encode(&training, queries, settings.encoder, neural)?;
    let example_rows = training.rows(&vectors);
    let distinct = DistinctQueries::of(queries, &vectors);
    let answers = match local_classifier {
        Some(classifier) => classifier.probabilities(&example_rows, &labels, &distinct.rows)?,
        None => neural.classify_by_perceptron(example_rows, labels, distinct.rows)?,
    };

    // Passes were sampled more thinly than failures, so the odds are corrected for that.
    let thinning = training.mean_weight(false) / training.mean_weight(true);
    let corrected = |row: usize| {
        let chance = answers[row].clamp(MIN_CHANCE, MAX_CHANCE);
        chance / (chance + (1.0 - chance) * thinning)
    };
    let rows = distinct.row_of_query.into_iter();
    Ok(Some(rows.map(corrected).collect()))
}

/// The past results that the classifier learns from.
struct TrainingSet<'a> {
    examples: Vec<&'a ResultExample>,
    changes_by_run: FxHashMap<u32, &'a ChangeText>,
}

impl<'a> TrainingSet<'a> {
    fn of(history: &'a TestHistory) -> Self {
        let changes = history.changes.iter();
        Self {
            examples: history.examples.iter().rev().take(EXAMPLES_USED).collect(),
            changes_by_run: changes.map(|change| (change.run, &change.text)).collect(),
        }
    }

    fn labels(&self) -> Vec<bool> {
        self.examples.iter().map(|example| example.failed).collect()
    }

    fn rows(&self, vectors: &Vectors) -> Vec<Vec<f32>> {
        self.examples
            .iter()
            .map(|example| vectors.joined(self.changes_by_run[&example.run], &example.test))
            .collect()
    }

    /// The mean weight of the examples that failed, or of those that passed.
    fn mean_weight(&self, failed: bool) -> f32 {
        let weights: Vec<_> = self
            .examples
            .iter()
            .filter(|example| example.failed == failed)
            .map(|example| example.weight)
            .collect();
        weights.iter().sum::<f32>() / weights.len() as f32
    }
}

/// The vectors of all the changes and tests in a training set and in some queries.
struct Vectors<'a> {
    changes: FxHashMap<&'a ChangeText, TextVector>,
    tests: FxHashMap<&'a TestId, TextVector>,
}

impl<'a> Vectors<'a> {
    fn encode(
        training: &TrainingSet<'a>,
        queries: &[Query<'a>],
        encoder: Encoder,
        neural: &mut dyn NeuralModels,
    ) -> Result<Self> {
        let mut changes: Vec<_> = queries.iter().map(|query| query.change).collect();
        changes.dedup_by(|first, second| std::ptr::eq(*first, *second));
        // A past test is known by its id alone, unless a query brings its text.
        let mut texts_by_test = FxHashMap::<&TestId, &str>::default();
        for example in &training.examples {
            changes.push(training.changes_by_run[&example.run]);
            texts_by_test.insert(&example.test, &example.test.0);
        }
        for query in queries {
            texts_by_test.insert(&query.test.id, &query.test.text);
        }

        let test_vectors = match encoder {
            Encoder::Tfidf => word_vectors_of_tests(&texts_by_test),
            Encoder::Sbert => {
                let texts: Vec<_> = texts_by_test.values().map(|text| prose(text)).collect();
                neural.embed_sentences(&texts.iter().map(String::as_str).collect::<Vec<_>>())?
            }
        };
        let change_vectors = match encoder {
            Encoder::Tfidf => word_vectors_of_changes(&changes, training),
            Encoder::Sbert => {
                let texts: Vec<_> = changes.iter().map(|change| change.prose.as_str()).collect();
                neural.embed_sentences(&texts)?
            }
        };
        Ok(Self {
            changes: changes.into_iter().zip(change_vectors).collect(),
            tests: texts_by_test.keys().copied().zip(test_vectors).collect(),
        })
    }

    fn joined(&self, change: &ChangeText, test: &TestId) -> Vec<f32> {
        [&self.changes[change][..], &self.tests[test][..]].concat()
    }
}

/// Terms are weighted by their rarity among past changes alone.
fn word_vectors_of_changes(changes: &[&ChangeText], training: &TrainingSet) -> Vec<TextVector> {
    let past_changes = training.changes_by_run.values();
    let rarity = Rarity::among(past_changes.map(|change| &change.terms));
    changes
        .iter()
        .map(|change| rarity.hashed_vector(&change.terms, CHANGE_VECTOR_SIZE))
        .map(TextVector::from)
        .collect()
}

/// The vectors come in the order of the map's keys.
fn word_vectors_of_tests(texts_by_test: &FxHashMap<&TestId, &str>) -> Vec<TextVector> {
    let all_terms: Vec<_> = texts_by_test.values().map(|text| Terms::of(text)).collect();
    let rarity = Rarity::among(&all_terms);
    let mut vectors = Vec::new();
    for (test, terms) in texts_by_test.keys().zip(&all_terms) {
        let vector = if terms.is_empty() {
            // An id such as C1234 has no words, and is then all that tells tests apart.
            let id_as_term = Terms::from_iter([hash_to_term(&test.0)]);
            Rarity::among([&id_as_term]).hashed_vector(&id_as_term, TEST_VECTOR_SIZE)
        } else {
            rarity.hashed_vector(terms, TEST_VECTOR_SIZE)
        };
        vectors.push(vector.into());
    }
    vectors
}

/// Queries as rows for a classifier. A pair of change and test that recurs is classified once.
#[derive(Default)]
struct DistinctQueries {
    rows: Vec<Vec<f32>>,
    /// For each query, its index in `rows`.
    row_of_query: Vec<usize>,
}

impl DistinctQueries {
    fn of(queries: &[Query], vectors: &Vectors) -> Self {
        let mut distinct = Self::default();
        let mut row_of_pair = FxHashMap::default();
        for &Query { change, test } in queries {
            let next_row = distinct.rows.len();
            let row = *row_of_pair.entry((change, &test.id)).or_insert(next_row);
            if row == next_row {
                distinct.rows.push(vectors.joined(change, &test.id));
            }
            distinct.row_of_query.push(row);
        }
        distinct
    }
}
