//! The paper's method: encode the change and the test, join the two vectors, and classify.

use rustc_hash::FxHashMap;

use super::text::Rarity;
use super::{Candidate, History, Terms};
use crate::domain::{Result, TestId};
use crate::learn::classifiers::Classifier;

const CHANGE_SIZE: usize = 48;
const TEST_SIZE: usize = 96;
const EXAMPLES_USED: usize = 3000;

/// For each change and test. `None` until both a failure and a pass are on record.
pub fn probabilities(
    classifier: Classifier,
    history: &History,
    queries: &[(&Terms, &Candidate)],
) -> Result<Option<Vec<f32>>> {
    let examples: Vec<_> = history.examples.iter().rev().take(EXAMPLES_USED).collect();
    let labels: Vec<_> = examples.iter().map(|example| example.failed).collect();
    if !labels.contains(&true) || !labels.contains(&false) {
        return Ok(None);
    }
    let mut texts: FxHashMap<&TestId, Terms> = queries.iter().map(|(_, test)| (&test.id, test.terms.clone())).collect();
    for example in &examples {
        texts.entry(&example.test).or_insert_with(|| Terms::of(&example.test.0));
    }
    let changes: FxHashMap<_, _> = history.changes.iter().map(|(run, change)| (*run, change)).collect();
    let (in_changes, in_tests) = (Rarity::among(changes.values().copied()), Rarity::among(texts.values()));
    let joined = |change: &Terms, test: &TestId| {
        // An id such as C1234 has no words, and is then all that tells tests apart.
        let nameless: Terms = [xxhash_rust::xxh3::xxh3_64(test.0.as_bytes()) as u32].into_iter().collect();
        let test = match &texts[test] {
            text if text.is_empty() => Rarity::among([&nameless].into_iter()).vector(&nameless, TEST_SIZE),
            text => in_tests.vector(text, TEST_SIZE),
        };
        [in_changes.vector(change, CHANGE_SIZE), test].concat()
    };
    let inputs: Vec<_> = examples.iter().map(|example| joined(changes[&example.run], &example.test)).collect();

    let mut places = FxHashMap::default();
    let mut distinct = Vec::new();
    let mut place = |(change, test): &(&'_ Terms, &'_ Candidate)| {
        *places.entry(((*change).clone(), test.id.clone())).or_insert_with(|| {
            distinct.push(joined(change, &test.id));
            distinct.len() - 1
        })
    };
    let wanted: Vec<_> = queries.iter().map(&mut place).collect();
    let chances = classifier.probabilities(&inputs, &labels, &distinct)?;

    // Passes were sampled more thinly than failures, which the odds are corrected for.
    let mean_weight = |failed| {
        let weights = examples.iter().filter(|example| example.failed == failed).map(|example| example.weight);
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
