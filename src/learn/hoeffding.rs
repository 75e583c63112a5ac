//! A Hoeffding tree for two classes (Domingos and Hulten): a decision tree that learns from one
//! example at a time, with adaptive naive Bayes in its leaves. The constants are
//! scikit-multiflow's defaults.

use serde::{Deserialize, Serialize};

use super::by_class::ByClass;
use super::running_normal::{Extremes, RunningNormal};

/// The weight of examples that a leaf takes in between two attempts to split it.
const GRACE_PERIOD: f64 = 200.0;
/// The accepted chance that more data would have chosen another split.
const SPLIT_ERROR_CHANCE: f64 = 1e-7;
/// Once the Hoeffding bound is below this, the two best splits count as tied, and either will do.
const TIE_THRESHOLD: f64 = 0.05;
/// How many evenly spaced thresholds are tried for each input.
const THRESHOLDS_TRIED: u8 = 10;
/// Each side of a split must get more than this share of the weight.
const MIN_BRANCH_SHARE: f64 = 0.01;
/// Naive Bayes needs this much weight in each class to estimate a deviation.
const MIN_WEIGHT_FOR_BAYES: f64 = 2.0;

/// A Hoeffding tree, which learns from one example at a time.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tree {
    /// The root comes first.
    nodes: Vec<Node>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Node {
    Split {
        input: usize,
        threshold: f64,
        /// The node for values up to the threshold. The node for higher values follows it.
        lower_child: usize,
    },
    Leaf(Leaf),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Leaf {
    class_weights: ByClass<f64>,
    /// For each input, how its values are distributed in each class.
    distributions: Vec<ByClass<RunningNormal>>,
    weight_at_last_split_attempt: f64,
    /// How much more often naive Bayes was right than the majority class was.
    bayes_lead: f64,
}

/// A way to split a leaf, with the class weights that would go to each side.
struct CandidateSplit {
    input: usize,
    threshold: f64,
    below: ByClass<f64>,
    above: ByClass<f64>,
    information_gain: f64,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            nodes: vec![Node::Leaf(Leaf::default())],
        }
    }
}

impl Tree {
    /// The chance that an example with these inputs is positive.
    pub fn probability(&self, inputs: &[f64]) -> f64 {
        let Node::Leaf(leaf) = &self.nodes[self.leaf_index(inputs)] else {
            unreachable!("paths end in leaves")
        };
        if leaf.bayes_lead >= 0.0 {
            leaf.bayes_probability(inputs)
        } else {
            leaf.positive_share()
        }
    }

    pub fn learn(&mut self, inputs: &[f64], positive: bool, weight: f64) {
        let index = self.leaf_index(inputs);
        let Node::Leaf(leaf) = &mut self.nodes[index] else {
            unreachable!("paths end in leaves")
        };
        leaf.learn(inputs, positive, weight);

        let total_weight = leaf.class_weights.total();
        if total_weight - leaf.weight_at_last_split_attempt < GRACE_PERIOD {
            return;
        }
        leaf.weight_at_last_split_attempt = total_weight;
        if let Some(split) = leaf.confident_split() {
            self.split_leaf(index, &split);
        }
    }

    fn split_leaf(&mut self, index: usize, split: &CandidateSplit) {
        self.nodes[index] = Node::Split {
            input: split.input,
            threshold: split.threshold,
            lower_child: self.nodes.len(),
        };
        for class_weights in [split.below, split.above] {
            self.nodes.push(Node::Leaf(Leaf {
                class_weights,
                weight_at_last_split_attempt: class_weights.total(),
                ..Leaf::default()
            }));
        }
    }

    fn leaf_index(&self, inputs: &[f64]) -> usize {
        let mut index = 0;
        while let Node::Split {
            input,
            threshold,
            lower_child,
        } = self.nodes[index]
        {
            index = lower_child + usize::from(inputs[input] > threshold);
        }
        index
    }
}

impl Leaf {
    fn learn(&mut self, inputs: &[f64], positive: bool, weight: f64) {
        let bayes_is_right = (self.bayes_probability(inputs) > 0.5) == positive;
        let majority_is_right = (self.positive_share() > 0.5) == positive;
        self.bayes_lead += weight * (f64::from(bayes_is_right) - f64::from(majority_is_right));

        self.class_weights[positive] += weight;
        self.distributions.resize(inputs.len(), ByClass::default());
        for (distribution, &value) in self.distributions.iter_mut().zip(inputs) {
            distribution[positive].add(value, weight);
        }
    }

    fn positive_share(&self) -> f64 {
        let total = self.class_weights.total();
        if total > 0.0 {
            self.class_weights.positive / total
        } else {
            0.5
        }
    }

    fn bayes_probability(&self, inputs: &[f64]) -> f64 {
        let Some(first) = self.distributions.first() else {
            return self.positive_share();
        };
        if first.negative.weight().min(first.positive.weight()) < MIN_WEIGHT_FOR_BAYES {
            return self.positive_share();
        }
        let mut log_likelihood_ratio = 0.0;
        for (distribution, &value) in self.distributions.iter().zip(inputs) {
            log_likelihood_ratio +=
                distribution.positive.log_density(value) - distribution.negative.log_density(value);
        }
        let log_prior_odds = (self.class_weights.positive / self.class_weights.negative).ln();
        1.0 / (1.0 + (-log_prior_odds - log_likelihood_ratio).exp())
    }

    /// The best split, once the Hoeffding bound shows that more data would hardly choose another.
    fn confident_split(&self) -> Option<CandidateSplit> {
        let mut candidates: Vec<_> = (0..self.distributions.len())
            .filter_map(|input| self.best_split_on(input))
            .collect();
        candidates.sort_by(|a, b| a.information_gain.total_cmp(&b.information_gain));
        let best = candidates.pop()?;
        let runner_up_gain = candidates.pop().map_or(0.0, |next| next.information_gain);

        let bound = (-SPLIT_ERROR_CHANCE.ln() / (2.0 * self.class_weights.total())).sqrt();
        let is_clearly_best = best.information_gain - runner_up_gain > bound;
        if best.information_gain > 0.0 && (is_clearly_best || bound < TIE_THRESHOLD) {
            Some(best)
        } else {
            None
        }
    }

    fn best_split_on(&self, input: usize) -> Option<CandidateSplit> {
        let distribution = &self.distributions[input];
        let Extremes { lowest, highest } = [distribution.negative, distribution.positive]
            .iter()
            .filter_map(RunningNormal::extremes)
            .reduce(Extremes::union)?;
        (1..=THRESHOLDS_TRIED)
            .map(|step| (highest - lowest) * f64::from(step) / f64::from(THRESHOLDS_TRIED + 1))
            .filter_map(|offset| self.split_at(input, lowest + offset))
            .max_by(|a, b| a.information_gain.total_cmp(&b.information_gain))
    }

    /// Returns `None` if one side would get too little of the weight.
    fn split_at(&self, input: usize, threshold: f64) -> Option<CandidateSplit> {
        let distribution = self.distributions[input];
        let all = distribution.map(|class| class.weight());
        let below = distribution.map(|class| class.weight_up_to(threshold));
        let above = ByClass {
            negative: all.negative - below.negative,
            positive: all.positive - below.positive,
        };
        if below.total().min(above.total()) <= MIN_BRANCH_SHARE * all.total() {
            return None;
        }
        let weighted_entropy = |side: ByClass<f64>| entropy(side) * side.total() / all.total();
        Some(CandidateSplit {
            input,
            threshold,
            below,
            above,
            information_gain: entropy(all) - (weighted_entropy(below) + weighted_entropy(above)),
        })
    }
}

fn entropy(class_weights: ByClass<f64>) -> f64 {
    [class_weights.negative, class_weights.positive]
        .into_iter()
        .filter(|&weight| weight > 0.0)
        .map(|weight| weight / class_weights.total())
        .map(|share| -share * share.log2())
        .sum()
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    /// Trains a tree on two uniformly random inputs, with labels that `label` gives.
    fn trained_tree(label: fn(&[f64; 2], &mut SmallRng) -> bool) -> Tree {
        let mut random = SmallRng::seed_from_u64(1);
        let mut tree = Tree::default();
        for _ in 0..2000 {
            let inputs = [random.r#gen(), random.r#gen()];
            tree.learn(&inputs, label(&inputs, &mut random), 1.0);
        }
        tree
    }

    #[test]
    fn it_splits_on_the_input_that_matters() {
        let tree = trained_tree(|inputs, _| inputs[1] > 0.6);
        let Node::Split {
            input, threshold, ..
        } = tree.nodes[0]
        else {
            panic!("the root was not split");
        };
        assert_eq!(input, 1);
        assert!((threshold - 0.6).abs() < 0.1, "{threshold}");
        assert!(tree.probability(&[0.5, 0.9]) > 0.9);
        assert!(tree.probability(&[0.5, 0.2]) < 0.1);
    }

    #[test]
    fn it_does_not_split_on_noise() {
        let tree = trained_tree(|_, random| random.gen_bool(0.5));
        assert_eq!(tree.nodes.len(), 1);
    }
}
