//! Standard classifiers over dense vectors, from linfa and gbdt. Each is deterministic.

use gbdt::decision_tree::Data;
use gbdt::gradient_boost::GBDT;
use linfa::Dataset;
use linfa::traits::{Fit, Predict};
use linfa_nn::distance::L2Dist;
use linfa_nn::{LinearSearch, NearestNeighbour};
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use crate::domain::{Context, Result};

const NEIGHBOURS: usize = 15;
const TREES: u64 = 60;
const UNFIT: &str = "the model cannot be fitted";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Classifier {
    Logistic,
    Knn,
    Forest,
    Boosting,
}

impl Classifier {
    /// Fits the examples, of which both classes must have some, and gives each query's chance of being positive.
    pub fn probabilities(
        self,
        examples: &[Vec<f32>],
        labels: &[bool],
        queries: &[Vec<f32>],
    ) -> Result<Vec<f32>> {
        let matrix = |rows: &[Vec<f32>]| {
            Array2::from_shape_fn((rows.len(), examples[0].len()), |(row, column)| {
                f64::from(rows[row][column])
            })
        };
        match self {
            Self::Logistic => logistic(matrix(examples), labels, &matrix(queries)),
            Self::Knn => nearest(&matrix(examples), labels, &matrix(queries)),
            Self::Forest => forest(&matrix(examples), labels, &matrix(queries)),
            Self::Boosting => Ok(boosting(examples, labels, queries)),
        }
    }
}

fn logistic(examples: Array2<f64>, labels: &[bool], queries: &Array2<f64>) -> Result<Vec<f32>> {
    let data = Dataset::new(examples, Array1::from_vec(labels.to_vec()));
    let model = linfa_logistic::LogisticRegression::default()
        .alpha(0.3)
        .max_iterations(200)
        .fit(&data)
        .or_environment(UNFIT)?;
    // linfa's positive class is whichever is the larger.
    let ours = |chance: &f64| if model.labels().pos.class { *chance } else { 1.0 - chance } as f32;
    Ok(model
        .predict_probabilities(queries)
        .iter()
        .map(ours)
        .collect())
}

fn nearest(examples: &Array2<f64>, labels: &[bool], queries: &Array2<f64>) -> Result<Vec<f32>> {
    let index = LinearSearch::new()
        .from_batch(examples, L2Dist)
        .or_environment(UNFIT)?;
    let share = |query: usize| {
        let found = index
            .k_nearest(queries.row(query), NEIGHBOURS.min(labels.len()))
            .or_environment(UNFIT)?;
        Ok(
            found.iter().filter(|(_, example)| labels[*example]).count() as f32
                / found.len() as f32,
        )
    };
    (0..queries.nrows()).into_par_iter().map(share).collect()
}

/// linfa's own forest gives only labels, so its trees are bagged here and their votes counted.
fn forest(examples: &Array2<f64>, labels: &[bool], queries: &Array2<f64>) -> Result<Vec<f32>> {
    let votes = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let rows: Vec<_> = labels
            .iter()
            .map(|_| random.usize(..labels.len()))
            .collect();
        let columns = random.choose_multiple(0..examples.ncols(), examples.ncols().div_ceil(4));
        // linfa breaks a tie between classes at random, and uneven weights leave none.
        let weights = rows.iter().map(|_| 1.0 + random.f32() / 100.0).collect();
        let bag = examples.select(Axis(1), &columns).select(Axis(0), &rows);
        let data = Dataset::new(
            bag,
            rows.iter().map(|row| labels[*row]).collect::<Array1<_>>(),
        )
        .with_weights(weights);
        let tree = linfa_trees::DecisionTree::params()
            .max_depth(Some(12))
            .fit(&data)
            .or_environment(UNFIT)?;
        Ok(tree.predict(&queries.select(Axis(1), &columns)))
    };
    let votes: Vec<Array1<bool>> = (0..TREES)
        .into_par_iter()
        .map(votes)
        .collect::<Result<_>>()?;
    Ok((0..queries.nrows())
        .map(|query| votes.iter().filter(|tree| tree[query]).count() as f32 / TREES as f32)
        .collect())
}

fn boosting(examples: &[Vec<f32>], labels: &[bool], queries: &[Vec<f32>]) -> Vec<f32> {
    let mut settings = gbdt::config::Config::new();
    settings.set_feature_size(examples[0].len());
    settings.set_max_depth(4);
    settings.set_iterations(TREES as usize);
    settings.set_shrinkage(0.2);
    settings.set_min_leaf_size(3);
    settings.set_loss("LogLikelyhood");
    let example = |(inputs, label): (&Vec<f32>, &bool)| {
        Data::new_training_data(inputs.clone(), 1.0, if *label { 1.0 } else { -1.0 }, None)
    };
    let mut model = GBDT::new(&settings);
    model.fit(&mut examples.iter().zip(labels).map(example).collect());
    model.predict(
        &queries
            .iter()
            .map(|query| Data::new_test_data(query.clone(), None))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::Classifier::*;

    #[test]
    fn each_learns_a_threshold_whichever_class_is_larger_and_repeats_itself() {
        let examples: Vec<_> = (0..100).map(|n| vec![n as f32 / 20.0]).collect();
        for (classifier, threshold) in [Logistic, Knn, Forest, Boosting]
            .into_iter()
            .flat_map(|one| [(one, 25), (one, 75)])
        {
            let labels: Vec<_> = (0..100).map(|n| n >= threshold).collect();
            let chances = || {
                classifier
                    .probabilities(&examples, &labels, &[vec![0.1], vec![4.9]])
                    .unwrap()
            };
            assert!(
                chances()[0] < 0.3 && chances()[1] > 0.7,
                "{classifier:?}: {:?}",
                chances()
            );
            assert_eq!(chances(), chances());
        }
    }
}
