//! Gradient-boosted trees for a yes-or-no outcome, grown leaf by leaf.
//!
//! The gbdt crate has no offsets, no seed and no constraints, and the risk prior needs all three.

use rand::SeedableRng;
use rand::rngs::SmallRng;
use serde::{Deserialize, Serialize};

use super::logistic::{Sample, sigmoid};

const TREES: usize = 100;
const LEAVES: usize = 8;
const LEARNING_RATE: f64 = 0.07;
const RIDGE: f64 = 20.0;
const MIN_SAMPLES_IN_LEAF: usize = 40;
const SHARE_OF_INPUTS_PER_TREE: f64 = 0.4;
/// An input can be split at this many of its quantiles.
const THRESHOLDS: usize = 63;
const SEED: u64 = 1;

/// Which way the log-odds may go as an input grows and all others stay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trend {
    Any,
    Rising,
    Falling,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct BoostedTrees {
    intercept: f32,
    /// The first node of each is its root.
    trees: Vec<Vec<Node>>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
enum Node {
    Leaf(f32),
    /// The input, the threshold, and the index of the node for values up to that. The node for
    /// greater values follows that one.
    Split(usize, f32, usize),
}

impl BoostedTrees {
    pub fn log_odds(&self, inputs: &[f32]) -> f32 {
        let values = self.trees.iter().map(|tree| value_of(tree, inputs));
        self.intercept + values.sum::<f32>()
    }

    /// The trees learn what the samples' offsets leave unexplained.
    pub fn fit<const N: usize>(samples: &[Sample<N>], trends: [Trend; N]) -> Self {
        let weight_of = |positive| -> f32 {
            let of_class = samples.iter().filter(|sample| sample.positive == positive);
            of_class.map(|sample| sample.weight).sum()
        };
        let intercept = ((weight_of(true) + 1.0) / (weight_of(false) + 1.0)).ln();
        let mut log_odds: Vec<_> = samples.iter().map(|each| each.offset + intercept).collect();
        let columns: Vec<_> = (0..N)
            .map(|input| Column::new(samples, input, trends[input]))
            .collect();

        let mut random = SmallRng::seed_from_u64(SEED);
        let inputs_per_tree = (N as f64 * SHARE_OF_INPUTS_PER_TREE).ceil() as usize;
        let mut trees = Vec::new();
        for _ in 0..TREES {
            let drawn = rand::seq::index::sample(&mut random, N, inputs_per_tree);
            let grower = Grower {
                columns: drawn.iter().map(|input| &columns[input]).collect(),
                slopes: samples.iter().zip(&log_odds).map(Slope::of).collect(),
            };
            let tree = grower.grow();
            for (sum, sample) in log_odds.iter_mut().zip(samples) {
                *sum += value_of(&tree, &sample.inputs);
            }
            trees.push(tree);
        }
        Self { intercept, trees }
    }
}

fn value_of(tree: &[Node], inputs: &[f32]) -> f32 {
    let mut index = 0;
    loop {
        match tree[index] {
            Node::Leaf(value) => return value,
            Node::Split(input, threshold, low) => {
                index = low + usize::from(inputs[input] > threshold);
            }
        }
    }
}

/// One input of all samples, reduced to the bins between its thresholds.
struct Column {
    input: usize,
    trend: Trend,
    thresholds: Vec<f32>,
    /// For each sample, how many thresholds its value exceeds.
    bins: Vec<usize>,
}

impl Column {
    fn new<const N: usize>(samples: &[Sample<N>], input: usize, trend: Trend) -> Self {
        let values: Vec<_> = samples.iter().map(|sample| sample.inputs[input]).collect();
        let mut sorted = values.clone();
        sorted.sort_by(f32::total_cmp);
        let step = sorted.len().div_ceil(THRESHOLDS).max(1);
        let mut thresholds: Vec<_> = sorted.into_iter().step_by(step).collect();
        thresholds.dedup();
        let bin_of = |&value: &f32| thresholds.partition_point(|&threshold| threshold < value);
        Self {
            input,
            trend,
            bins: values.iter().map(bin_of).collect(),
            thresholds,
        }
    }
}

/// The first two derivatives of the log-likelihood of some samples, by their log-odds.
#[derive(Clone, Copy, Default)]
struct Slope {
    gradient: f64,
    curvature: f64,
    sample_count: usize,
}

impl Slope {
    fn of<const N: usize>((sample, &log_odds): (&Sample<N>, &f32)) -> Self {
        let chance = sigmoid(log_odds);
        Self {
            gradient: f64::from(sample.weight * (f32::from(sample.positive) - chance)),
            curvature: f64::from(sample.weight * chance * (1.0 - chance)),
            sample_count: 1,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            gradient: self.gradient + other.gradient,
            curvature: self.curvature + other.curvature,
            sample_count: self.sample_count + other.sample_count,
        }
    }

    fn best_value(self, bounds: Bounds) -> f64 {
        (self.gradient / (self.curvature + RIDGE)).clamp(bounds.least, bounds.most)
    }

    fn gain(self, bounds: Bounds) -> f64 {
        let value = self.best_value(bounds);
        value * self.gradient - value * value * (self.curvature + RIDGE) / 2.0
    }
}

/// The values that a leaf may take without breaking the trend of a split above it.
#[derive(Clone, Copy)]
struct Bounds {
    least: f64,
    most: f64,
}

struct OpenLeaf<'a> {
    node: usize,
    samples: Vec<usize>,
    bounds: Bounds,
    value: f64,
    best_split: Option<Split<'a>>,
}

#[derive(Clone, Copy)]
struct Split<'a> {
    column: &'a Column,
    /// The samples up to this bin go to the low side.
    bin: usize,
    gain: f64,
    /// This lies halfway between the values of the two sides.
    middle: f64,
}

/// Grows one tree.
struct Grower<'a> {
    columns: Vec<&'a Column>,
    /// There is one for each sample.
    slopes: Vec<Slope>,
}

impl<'a> Grower<'a> {
    fn grow(&self) -> Vec<Node> {
        let unbounded = Bounds {
            least: f64::MIN,
            most: f64::MAX,
        };
        let mut nodes = vec![Node::Leaf(0.0)];
        let mut leaves = vec![self.leaf(0, (0..self.slopes.len()).collect(), unbounded)];
        while leaves.len() < LEAVES {
            let splits = leaves.iter().enumerate();
            let Some((index, split)) = splits
                .filter_map(|(index, leaf)| Some((index, leaf.best_split?)))
                .max_by(|(_, first), (_, second)| first.gain.total_cmp(&second.gain))
            else {
                break;
            };
            let leaf = leaves.swap_remove(index);
            let low_node = nodes.len();
            let threshold = split.column.thresholds[split.bin];
            nodes[leaf.node] = Node::Split(split.column.input, threshold, low_node);
            nodes.extend([Node::Leaf(0.0); 2]);
            leaves.extend(self.halves(leaf, split, low_node));
        }
        for leaf in leaves {
            nodes[leaf.node] = Node::Leaf((leaf.value * LEARNING_RATE) as f32);
        }
        nodes
    }

    fn halves(&self, leaf: OpenLeaf, split: Split, low_node: usize) -> [OpenLeaf<'a>; 2] {
        let below = Bounds {
            most: split.middle,
            ..leaf.bounds
        };
        let above = Bounds {
            least: split.middle,
            ..leaf.bounds
        };
        let [low_bounds, high_bounds] = match split.column.trend {
            Trend::Any => [leaf.bounds; 2],
            Trend::Rising => [below, above],
            Trend::Falling => [above, below],
        };
        let is_low = |&sample: &usize| split.column.bins[sample] <= split.bin;
        let (low, high) = leaf.samples.into_iter().partition(is_low);
        [
            self.leaf(low_node, low, low_bounds),
            self.leaf(low_node + 1, high, high_bounds),
        ]
    }

    fn leaf(&self, node: usize, samples: Vec<usize>, bounds: Bounds) -> OpenLeaf<'a> {
        let slopes = samples.iter().map(|&sample| self.slopes[sample]);
        let total = slopes.fold(Slope::default(), Slope::plus);
        let columns = self.columns.iter();
        let best_split = columns
            .flat_map(|column| self.splits(column, &samples, bounds))
            .max_by(|first, second| first.gain.total_cmp(&second.gain));
        OpenLeaf {
            node,
            samples,
            bounds,
            value: total.best_value(bounds),
            best_split,
        }
    }

    /// The splits of these samples that gain something, and that keep to the column's trend.
    fn splits(&self, column: &'a Column, samples: &[usize], bounds: Bounds) -> Vec<Split<'a>> {
        let mut by_bin = vec![Slope::default(); column.thresholds.len() + 1];
        for &sample in samples {
            let bin = &mut by_bin[column.bins[sample]];
            *bin = bin.plus(self.slopes[sample]);
        }
        let sum = |bins: &[Slope]| bins.iter().copied().fold(Slope::default(), Slope::plus);
        let mut splits = Vec::new();
        for bin in 0..column.thresholds.len() {
            let low = sum(&by_bin[..=bin]);
            let high = sum(&by_bin[bin + 1..]);
            let rise = high.best_value(bounds) - low.best_value(bounds);
            let keeps_trend = match column.trend {
                Trend::Any => true,
                Trend::Rising => rise > 0.0,
                Trend::Falling => rise < 0.0,
            };
            let gain = low.gain(bounds) + high.gain(bounds) - low.plus(high).gain(bounds);
            let fewest_samples = low.sample_count.min(high.sample_count);
            if keeps_trend && gain > 0.0 && fewest_samples >= MIN_SAMPLES_IN_LEAF {
                splits.push(Split {
                    column,
                    bin,
                    gain,
                    middle: low.best_value(bounds) + rise / 2.0,
                });
            }
        }
        splits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only the middle third of the values is positive.
    fn fitted_to_a_hump(trend: Trend) -> BoostedTrees {
        let sample = |index: u16| Sample {
            inputs: [f32::from(index % 30)],
            offset: 0.0,
            positive: (10..20).contains(&(index % 30)),
            weight: 1.0,
        };
        BoostedTrees::fit(&(0..900).map(sample).collect::<Vec<_>>(), [trend])
    }

    #[test]
    fn trees_learn_what_no_line_can() {
        let trees = fitted_to_a_hump(Trend::Any);
        for value in 0..30_u8 {
            let is_positive = trees.log_odds(&[value.into()]) > 0.0;
            assert_eq!(is_positive, (10..20).contains(&value), "{value}");
        }
    }

    #[test]
    fn a_trend_holds_even_against_the_data() {
        let trees = fitted_to_a_hump(Trend::Rising);
        let curve: Vec<_> = (0..30_u8)
            .map(|value| trees.log_odds(&[value.into()]))
            .collect();
        assert!(curve.is_sorted(), "{curve:?}");
        assert!(curve[0] < curve[29]);
    }
}
