//! Shrinks a set that has some property to a small one that still has it.
//!
//! This is probabilistic delta debugging, or ProbDD. Each item has a chance of being
//! needed. Each step drops the items for which the expected gain is highest, and learns from what
//! comes of that.

use crate::domain::Result;

/// A chance this near to one is certainty, but for rounding.
const CERTAIN: f64 = 1.0 - 1e-9;

pub struct Candidate<T> {
    pub item: T,
    pub chance_of_being_needed: f64,
}

/// `suffices` says whether some of the items have the property, or gives `None` to end the search.
/// It is taken to hold for all of them, and not for none. The result keeps their order.
pub fn reduce<T: Clone>(
    mut candidates: Vec<Candidate<T>>,
    mut suffices: impl FnMut(&[T]) -> Result<Option<bool>>,
) -> Result<Vec<T>> {
    loop {
        let dropped = most_promising_to_drop(&candidates);
        if dropped.is_empty() {
            break;
        }
        let kept_indices = (0..candidates.len()).filter(|index| !dropped.contains(index));
        let kept: Vec<_> = kept_indices.map(|it| candidates[it].item.clone()).collect();
        let answer = if kept.is_empty() {
            Some(false)
        } else {
            suffices(&kept)?
        };
        match answer {
            None => break,
            Some(true) => {
                let numbered = candidates.into_iter().enumerate();
                let remaining = numbered.filter(|(index, _)| !dropped.contains(index));
                candidates = remaining.map(|(_, candidate)| candidate).collect();
            }
            Some(false) => learn_that_one_is_needed(&mut candidates, &dropped),
        }
    }
    Ok(candidates.into_iter().map(|each| each.item).collect())
}

/// Applies Bayes' rule to the candidates with these indices.
pub fn learn_that_one_is_needed<T>(candidates: &mut [Candidate<T>], indices: &[usize]) {
    let chance_unneeded = |index: &usize| 1.0 - candidates[*index].chance_of_being_needed;
    let chance_of_any = 1.0 - indices.iter().map(chance_unneeded).product::<f64>();
    for &index in indices {
        candidates[index].chance_of_being_needed /= chance_of_any;
    }
}

fn most_promising_to_drop<T>(candidates: &[Candidate<T>]) -> Vec<usize> {
    let chance_of = |index: &usize| candidates[*index].chance_of_being_needed;
    let mut doubtful: Vec<_> = (0..candidates.len()).rev().collect();
    doubtful.retain(|index| chance_of(index) < CERTAIN);
    doubtful.sort_by(|first, second| chance_of(first).total_cmp(&chance_of(second)));

    let mut dropped = Vec::new();
    let mut chance_of_success = 1.0;
    let mut best_gain = 0.0;
    for index in doubtful {
        chance_of_success *= 1.0 - chance_of(&index);
        let gain = chance_of_success * (dropped.len() + 1) as f64;
        if gain < best_gain {
            break;
        }
        best_gain = gain;
        dropped.push(index);
    }
    dropped
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn candidates(count: usize) -> Vec<Candidate<usize>> {
        let candidate = |item| Candidate {
            item,
            chance_of_being_needed: 0.5 / (item + 1) as f64,
        };
        (0..count).map(candidate).collect()
    }

    #[test]
    fn one_item_among_many_is_found_in_few_steps() {
        let mut step_count = 0;
        let found = reduce(candidates(200), |kept| {
            step_count += 1;
            Ok(Some(kept.contains(&37)))
        });
        assert_eq!(found.unwrap(), [37]);
        assert!(step_count <= 16, "{step_count}");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn exactly_the_needed_items_are_left(
            needed in proptest::collection::btree_set(0..30_usize, 1..5),
        ) {
            let found = reduce(candidates(30), |kept| {
                Ok(Some(needed.iter().all(|item| kept.contains(item))))
            });
            prop_assert_eq!(found.unwrap(), Vec::from_iter(needed));
        }
    }
}
