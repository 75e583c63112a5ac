//! Standard classifiers over dense vectors, from linfa and gbdt. Each is deterministic.

use gbdt::decision_tree::Data;
use gbdt::gradient_boost::GBDT;
use linfa::Dataset;
use linfa::traits::{Fit, Predict};
use linfa_nn::distance::L2Dist;
use linfa_nn::{LinearSearch, NearestNeighbour, NearestNeighbourIndex};
use ndarray::{Array1, Array2, ArrayView1, Axis};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::domain::{Context, Result};

const LOGISTIC_RIDGE: f64 = 0.3;
const LOGISTIC_MAX_ITERATIONS: u64 = 200;
const NEIGHBOURS: usize = 15;
/// The forest and the boosted model each have this many trees.
const TREES: u64 = 60;
const FOREST_MAX_DEPTH: usize = 12;
/// Each tree of the forest sees one input in this many.
const FOREST_INPUT_DIVISOR: usize = 4;
const BOOSTING_MAX_DEPTH: u32 = 4;
const BOOSTING_SHRINKAGE: f32 = 0.2;
const BOOSTING_MIN_LEAF_SIZE: usize = 3;
const CANNOT_FIT: &str = "the model cannot be fitted";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Classifier {
    Logistic,
    /// A vote of the nearest neighbours.
    Knn,
    /// A random forest.
    Forest,
    /// Gradient-boosted trees.
    Boosting,
}

impl Classifier {
    /// Fits the examples, and returns each query's chance of being positive. Both classes must
    /// occur among the labels.
    pub fn probabilities(
        self,
        examples: &[Vec<f32>],
        labels: &[bool],
        queries: &[Vec<f32>],
    ) -> Result<Vec<f32>> {
        let width = examples[0].len();
        let matrix = |rows| to_matrix(rows, width);
        match self {
            Self::Logistic => logistic(matrix(examples), labels, &matrix(queries)),
            Self::Knn => nearest_neighbours(&matrix(examples), labels, &matrix(queries)),
            Self::Forest => forest(&matrix(examples), labels, &matrix(queries)),
            Self::Boosting => Ok(boosting(examples, labels, queries)),
        }
    }
}

fn to_matrix(rows: &[Vec<f32>], width: usize) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), width), |(row, column)| {
        f64::from(rows[row][column])
    })
}

fn logistic(examples: Array2<f64>, labels: &[bool], queries: &Array2<f64>) -> Result<Vec<f32>> {
    let data = Dataset::new(examples, Array1::from_vec(labels.to_vec()));
    let model = linfa_logistic::LogisticRegression::default()
        .alpha(LOGISTIC_RIDGE)
        .max_iterations(LOGISTIC_MAX_ITERATIONS)
        .fit(&data)
        .or_environment(CANNOT_FIT)?;
    let mut probabilities = model.predict_probabilities(queries);
    // linfa gives the chance of whichever class is the larger.
    if !model.labels().pos.class {
        probabilities.mapv_inplace(|of_negative| 1.0 - of_negative);
    }
    Ok(probabilities.iter().map(|&value| value as f32).collect())
}

fn nearest_neighbours(
    examples: &Array2<f64>,
    labels: &[bool],
    queries: &Array2<f64>,
) -> Result<Vec<f32>> {
    let index = LinearSearch::new()
        .from_batch(examples, L2Dist)
        .or_environment(CANNOT_FIT)?;
    (0..queries.nrows())
        .into_par_iter()
        .map(|query| positive_share_near(queries.row(query), &*index, labels))
        .collect()
}

fn positive_share_near(
    query: ArrayView1<f64>,
    examples: &dyn NearestNeighbourIndex<f64>,
    labels: &[bool],
) -> Result<f32> {
    let neighbours = examples
        .k_nearest(query, NEIGHBOURS.min(labels.len()))
        .or_environment(CANNOT_FIT)?;
    let positives = neighbours.iter().filter(|(_, row)| labels[*row]).count();
    Ok(positives as f32 / neighbours.len() as f32)
}

/// linfa's own forest gives only labels, so its trees are bagged here and their votes counted.
fn forest(examples: &Array2<f64>, labels: &[bool], queries: &Array2<f64>) -> Result<Vec<f32>> {
    let votes_by_tree: Vec<Array1<bool>> = (0..TREES)
        .into_par_iter()
        .map(|seed| votes_of_random_tree(seed, examples, labels, queries))
        .collect::<Result<_>>()?;
    let mut shares = Vec::with_capacity(queries.nrows());
    for query in 0..queries.nrows() {
        let positive_votes = votes_by_tree.iter().filter(|votes| votes[query]).count();
        shares.push(positive_votes as f32 / TREES as f32);
    }
    Ok(shares)
}

/// Fits one tree to a random sample of the rows and columns, and labels each query with it.
fn votes_of_random_tree(
    seed: u64,
    examples: &Array2<f64>,
    labels: &[bool],
    queries: &Array2<f64>,
) -> Result<Array1<bool>> {
    let mut random = SmallRng::seed_from_u64(seed);
    let rows: Vec<usize> = (0..labels.len())
        .map(|_| random.gen_range(0..labels.len()))
        .collect();
    let column_count = examples.ncols().div_ceil(FOREST_INPUT_DIVISOR);
    let columns = rand::seq::index::sample(&mut random, examples.ncols(), column_count).into_vec();
    // linfa breaks a tie between classes at random. Slightly uneven weights leave no ties.
    let weights = rows.iter().map(|_| random.gen_range(1.0..1.01)).collect();

    let sampled_inputs = examples.select(Axis(1), &columns).select(Axis(0), &rows);
    let sampled_labels: Array1<bool> = rows.iter().map(|&row| labels[row]).collect();
    let data = Dataset::new(sampled_inputs, sampled_labels).with_weights(weights);
    let tree = linfa_trees::DecisionTree::params()
        .max_depth(Some(FOREST_MAX_DEPTH))
        .fit(&data)
        .or_environment(CANNOT_FIT)?;
    Ok(tree.predict(&queries.select(Axis(1), &columns)))
}

fn boosting(examples: &[Vec<f32>], labels: &[bool], queries: &[Vec<f32>]) -> Vec<f32> {
    let mut settings = gbdt::config::Config::new();
    settings.set_feature_size(examples[0].len());
    settings.set_max_depth(BOOSTING_MAX_DEPTH);
    settings.set_iterations(TREES as usize);
    settings.set_shrinkage(BOOSTING_SHRINKAGE);
    settings.set_min_leaf_size(BOOSTING_MIN_LEAF_SIZE);
    // The misspelling is gbdt's own.
    settings.set_loss("LogLikelyhood");

    let mut training_data = Vec::with_capacity(examples.len());
    for (inputs, &is_positive) in examples.iter().zip(labels) {
        let target = if is_positive { 1.0 } else { -1.0 };
        training_data.push(Data::new_training_data(inputs.clone(), 1.0, target, None));
    }
    let mut model = GBDT::new(&settings);
    model.fit(&mut training_data);

    let query_data = queries
        .iter()
        .map(|query| Data::new_test_data(query.clone(), None))
        .collect();
    model.predict(&query_data)
}

#[cfg(test)]
mod tests {
    use super::Classifier::{Boosting, Forest, Knn, Logistic};

    #[test]
    fn each_learns_a_threshold_whichever_class_is_larger_and_repeats_itself() {
        let examples: Vec<_> = (0..100).map(|row| vec![row as f32 / 20.0]).collect();
        let queries = [vec![0.1], vec![4.9]];
        for classifier in [Logistic, Knn, Forest, Boosting] {
            for first_positive in [25, 75] {
                let labels: Vec<_> = (0..100).map(|row| row >= first_positive).collect();
                let predict = || classifier.probabilities(&examples, &labels, &queries);
                let probabilities = predict().unwrap();
                assert!(probabilities[0] < 0.3, "{classifier:?}: {probabilities:?}");
                assert!(probabilities[1] > 0.7, "{classifier:?}: {probabilities:?}");
                assert_eq!(predict().unwrap(), probabilities);
            }
        }
    }
}
