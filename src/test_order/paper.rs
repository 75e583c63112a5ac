//! The paper's method: encode the change and the test, join the two vectors, and classify.

use rustc_hash::FxHashMap;

use super::text::{Rarity, prose};
use super::{Candidate, Change, Encoder, History, Model, Settings, Terms};
use crate::backend::{Backend, Embedding};
use crate::domain::{Result, TestId};
use crate::learn::classifiers::Classifier;

const CHANGE_SIZE: usize = 48;
const TEST_SIZE: usize = 96;
const EXAMPLES_USED: usize = 3000;

/// For each change and test. `None` for the default model, and until both a failure and a pass are on record.
pub fn probabilities(
    settings: Settings,
    history: &History,
    queries: &[(&Change, &Candidate)],
    backend: &mut Backend,
) -> Result<Option<Vec<f32>>> {
    let classifier = match settings.model {
        Model::Default => return Ok(None),
        Model::Logistic => Some(Classifier::Logistic),
        Model::Knn => Some(Classifier::Knn),
        Model::Forest => Some(Classifier::Forest),
        Model::Boosting => Some(Classifier::Boosting),
        Model::Mlp => None,
    };
    let examples: Vec<_> = history.examples.iter().rev().take(EXAMPLES_USED).collect();
    let labels: Vec<_> = examples.iter().map(|example| example.failed).collect();
    if !labels.contains(&true) || !labels.contains(&false) {
        return Ok(None);
    }
    let mut texts: FxHashMap<_, _> = examples
        .iter()
        .map(|example| (&example.test, &*example.test.0))
        .collect();
    texts.extend(queries.iter().map(|(_, test)| (&test.id, &*test.text)));
    let past: FxHashMap<_, _> = history
        .changes
        .iter()
        .map(|(run, change)| (*run, change))
        .collect();
    let mut changes: Vec<_> = queries.iter().map(|(change, _)| *change).collect();
    changes.dedup_by(|a, b| std::ptr::eq(*a, *b));
    changes.extend(examples.iter().map(|example| past[&example.run]));

    let (of_changes, of_tests) = match settings.encoder {
        Encoder::Tfidf => {
            let in_changes = Rarity::among(past.values().map(|change| &change.terms));
            let of_changes = changes
                .iter()
                .map(|change| in_changes.vector(&change.terms, CHANGE_SIZE).into());
            (of_changes.collect(), word_vectors(&texts))
        }
        Encoder::Sbert => {
            let tests: Vec<_> = texts.values().map(|text| prose(text)).collect();
            let of_tests = backend.embed(&tests.iter().map(String::as_str).collect::<Vec<_>>())?;
            (
                backend.embed(
                    &changes
                        .iter()
                        .map(|change| &*change.prose)
                        .collect::<Vec<_>>(),
                )?,
                of_tests,
            )
        }
    };
    let of_changes: FxHashMap<_, _> = changes.into_iter().zip(of_changes).collect();
    let of_tests: FxHashMap<_, _> = texts.keys().copied().zip(of_tests).collect();
    let joined = |change: &Change, test: &TestId| [&*of_changes[change], &*of_tests[test]].concat();
    let inputs: Vec<_> = examples
        .iter()
        .map(|example| joined(past[&example.run], &example.test))
        .collect();

    let (mut places, mut distinct, mut wanted) = (FxHashMap::default(), Vec::new(), Vec::new());
    for &(change, test) in queries {
        wanted.push(*places.entry((change, &test.id)).or_insert_with(|| {
            distinct.push(joined(change, &test.id));
            distinct.len() - 1
        }));
    }
    let chances = match classifier {
        Some(classifier) => classifier.probabilities(&inputs, &labels, &distinct)?,
        None => backend.classify(inputs, labels, distinct)?,
    };

    // Passes were sampled more thinly than failures, which the odds are corrected for.
    let mean_weight = |failed| {
        let weights = examples
            .iter()
            .filter(|example| example.failed == failed)
            .map(|example| example.weight);
        weights.clone().sum::<f32>() / weights.count() as f32
    };
    let thinning = mean_weight(false) / mean_weight(true);
    Ok(Some(
        wanted
            .into_iter()
            .map(|place| chances[place].clamp(0.005, 0.995))
            .map(|chance| chance / (chance + (1.0 - chance) * thinning))
            .collect(),
    ))
}

fn word_vectors(texts: &FxHashMap<&TestId, &str>) -> Vec<Embedding> {
    let terms: Vec<_> = texts.values().map(|text| Terms::of(text)).collect();
    let rarity = Rarity::among(terms.iter());
    let vector = |(test, terms): (&&TestId, &Terms)| {
        // An id such as C1234 has no words, and is then all that tells tests apart.
        let nameless: Terms = [xxhash_rust::xxh3::xxh3_64(test.0.as_bytes()) as u32]
            .into_iter()
            .collect();
        match terms.is_empty() {
            true => Rarity::among([&nameless].into_iter())
                .vector(&nameless, TEST_SIZE)
                .into(),
            false => rarity.vector(terms, TEST_SIZE).into(),
        }
    };
    texts.keys().zip(&terms).map(vector).collect()
}
