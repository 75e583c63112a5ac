//! A Hoeffding tree for two classes (Domingos and Hulten), with adaptive naive Bayes in its leaves. The
//! constants are scikit-multiflow's defaults.

use serde::{Deserialize, Serialize};

const GRACE: f64 = 200.0;
const DOUBT: f64 = 1e-7;
const TIE: f64 = 0.05;
const CUTS: u8 = 10;
const SMALLEST_BRANCH: f64 = 0.01;
/// Keeps an input that has been constant so far from deciding alone.
const SMALLEST_DEVIATION: f64 = 0.01;

/// By class: the negative one first.
type Weights = [f64; 2];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tree(Vec<Node>);

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Node {
    /// The child for values above the cut follows the one for the rest.
    Split {
        input: usize,
        cut: f64,
        first_child: usize,
    },
    Leaf(Leaf),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Leaf {
    classes: Weights,
    inputs: Vec<[Spread; 2]>,
    weight_at_last_try: f64,
    /// How much more often naive Bayes was right than the majority class.
    bayes_lead: f64,
}

/// A running normal distribution.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Spread {
    weight: f64,
    mean: f64,
    squares: f64,
    range: Option<(f64, f64)>,
}

impl Spread {
    pub fn add(&mut self, value: f64, weight: f64) {
        self.weight += weight;
        let gap = value - self.mean;
        self.mean += gap * weight / self.weight;
        self.squares += weight * gap * (value - self.mean);
        self.range = Some(self.range.map_or((value, value), |(low, high)| {
            (low.min(value), high.max(value))
        }));
    }

    pub fn z_score(&self, value: f64) -> f64 {
        (value - self.mean) / self.deviation()
    }

    fn deviation(&self) -> f64 {
        (self.squares / (self.weight - 1.0).max(1.0))
            .sqrt()
            .max(SMALLEST_DEVIATION)
    }

    fn weight_up_to(&self, cut: f64) -> f64 {
        match self.range {
            Some((_, high)) if cut >= high => self.weight,
            Some((low, _)) if cut >= low => {
                self.weight * libm::erfc(-self.z_score(cut) / 2_f64.sqrt()) / 2.0
            }
            _ => 0.0,
        }
    }
}

impl Default for Tree {
    fn default() -> Self {
        Self(vec![Node::Leaf(Leaf::default())])
    }
}

impl Tree {
    pub fn probability(&self, inputs: &[f64]) -> f64 {
        let Node::Leaf(leaf) = &self.0[self.leaf_of(inputs)] else {
            unreachable!("paths end in leaves")
        };
        if leaf.bayes_lead >= 0.0 {
            leaf.bayes(inputs)
        } else {
            leaf.share()
        }
    }

    pub fn learn(&mut self, inputs: &[f64], positive: bool, weight: f64) {
        let (place, first_child) = (self.leaf_of(inputs), self.0.len());
        let Node::Leaf(leaf) = &mut self.0[place] else {
            unreachable!("paths end in leaves")
        };
        let is_right = |probability: f64| f64::from(u8::from((probability > 0.5) == positive));
        leaf.bayes_lead += weight * (is_right(leaf.bayes(inputs)) - is_right(leaf.share()));
        leaf.classes[usize::from(positive)] += weight;
        leaf.inputs.resize(inputs.len(), Default::default());
        for (spreads, value) in leaf.inputs.iter_mut().zip(inputs) {
            spreads[usize::from(positive)].add(*value, weight);
        }
        if total(leaf.classes) - leaf.weight_at_last_try < GRACE {
            return;
        }
        leaf.weight_at_last_try = total(leaf.classes);
        if let Some(Candidate {
            input, cut, sides, ..
        }) = leaf.sure_split()
        {
            self.0[place] = Node::Split {
                input,
                cut,
                first_child,
            };
            let child = |classes| {
                Node::Leaf(Leaf {
                    classes,
                    weight_at_last_try: total(classes),
                    ..Leaf::default()
                })
            };
            self.0.extend(sides.map(child));
        }
    }

    fn leaf_of(&self, inputs: &[f64]) -> usize {
        let mut place = 0;
        while let Node::Split {
            input,
            cut,
            first_child,
        } = self.0[place]
        {
            place = first_child + usize::from(inputs[input] > cut);
        }
        place
    }
}

struct Candidate {
    input: usize,
    cut: f64,
    sides: [Weights; 2],
    gain: f64,
}

impl Leaf {
    fn share(&self) -> f64 {
        if total(self.classes) > 0.0 {
            self.classes[1] / total(self.classes)
        } else {
            0.5
        }
    }

    fn bayes(&self, inputs: &[f64]) -> f64 {
        if self
            .inputs
            .first()
            .is_none_or(|spreads| spreads.iter().any(|spread| spread.weight < 2.0))
        {
            return self.share();
        }
        let log_density =
            |spread: &Spread, value| -spread.z_score(value).powi(2) / 2.0 - spread.deviation().ln();
        let evidence = self
            .inputs
            .iter()
            .zip(inputs)
            .map(|([no, yes], x)| log_density(yes, *x) - log_density(no, *x));
        1.0 / (1.0 + (-(self.classes[1] / self.classes[0]).ln() - evidence.sum::<f64>()).exp())
    }

    /// The best split, once the Hoeffding bound shows that more data would hardly choose another.
    fn sure_split(&self) -> Option<Candidate> {
        let mut candidates: Vec<_> = (0..self.inputs.len())
            .filter_map(|input| self.best_cut(input))
            .collect();
        candidates.sort_by(|a, b| a.gain.total_cmp(&b.gain));
        let best = candidates.pop().filter(|best| best.gain > 0.0)?;
        let bound = (-DOUBT.ln() / (2.0 * total(self.classes))).sqrt();
        (best.gain - candidates.last().map_or(0.0, |second| second.gain) > bound || bound < TIE)
            .then_some(best)
    }

    fn best_cut(&self, input: usize) -> Option<Candidate> {
        let spreads = self.inputs[input];
        let (low, high) = spreads
            .iter()
            .filter_map(|spread| spread.range)
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let seen = spreads.map(|spread| spread.weight);
        let candidate = |step: u8| {
            let cut = low + (high - low) * f64::from(step) / f64::from(CUTS + 1);
            let below = spreads.map(|spread| spread.weight_up_to(cut));
            let sides = [below, [seen[0] - below[0], seen[1] - below[1]]];
            let gain = entropy(seen)
                - sides
                    .iter()
                    .map(|side| entropy(*side) * total(*side) / total(seen))
                    .sum::<f64>();
            let is_balanced = sides
                .iter()
                .all(|side| total(*side) > SMALLEST_BRANCH * total(seen));
            is_balanced.then_some(Candidate {
                input,
                cut,
                sides,
                gain,
            })
        };
        (1..=CUTS)
            .filter_map(candidate)
            .max_by(|a, b| a.gain.total_cmp(&b.gain))
    }
}

fn total([no, yes]: Weights) -> f64 {
    no + yes
}

fn entropy(classes: Weights) -> f64 {
    let shares = classes
        .iter()
        .filter(|weight| **weight > 0.0)
        .map(|weight| weight / total(classes));
    shares.map(|share| -share * share.log2()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_splits_on_the_input_that_matters_and_not_on_noise() {
        let (mut tree, mut noisy, mut random) = (
            Tree::default(),
            Tree::default(),
            fastrand::Rng::with_seed(1),
        );
        for _ in 0..2000 {
            let inputs = [random.f64(), random.f64()];
            tree.learn(&inputs, inputs[1] > 0.6, 1.0);
            noisy.learn(&inputs, random.bool(), 1.0);
        }
        assert!(matches!(tree.0[0], Node::Split { input: 1, cut, .. } if (cut - 0.6).abs() < 0.1));
        assert!(tree.probability(&[0.5, 0.9]) > 0.9 && tree.probability(&[0.5, 0.2]) < 0.1);
        assert_eq!(noisy.0.len(), 1);
    }
}
