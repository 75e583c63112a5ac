//! ODaSC (Song, Li, Minku and Yao): online bagging of Hoeffding trees that oversamples the rarer class and
//! weighs each label by its confidence. The paper's four predictors differ in when it hears of a label.

mod clusters;

use std::collections::VecDeque;

use clusters::Clusters;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand_distr::{Distribution, Poisson};
use serde::{Deserialize, Serialize};

use super::{Example, RiskModel, Settings};
use crate::history::Features;
use crate::learn::hoeffding::Tree;

pub const PAPER_INPUTS: usize = 12;
pub(super) type Inputs = [f64; PAPER_INPUTS];

const TREES: usize = 20;
const CLASS_FADING: f64 = 0.99;
/// A label of this confidence counts once.
const USUAL_CONFIDENCE: f64 = 0.8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Odasc {
    trees: Vec<Tree>,
    clusters: Clusters,
    class_sizes: [f64; 2],
    lessons: [u64; 2],
    /// The waiting-time buffer: the label last taught of each of the latest commits.
    taught: VecDeque<Option<bool>>,
    stream_length: usize,
}

impl Odasc {
    pub fn new() -> Self {
        let (clusters, lessons, taught, stream_length) = Default::default();
        Self {
            trees: vec![Tree::default(); TREES],
            class_sizes: [0.5; 2],
            clusters,
            lessons,
            taught,
            stream_length,
        }
    }

    /// `None` until it has seen both classes.
    pub fn probability(&self, example: &Example) -> Option<f32> {
        let inputs = example.paper_inputs.map(f64::from);
        let votes = || {
            self.trees
                .iter()
                .map(|tree| tree.probability(&inputs))
                .sum::<f64>()
        };
        (!self.lessons.contains(&0)).then(|| (votes() / TREES as f64) as f32)
    }

    /// The share of its lessons that were defects.
    pub fn base_rate(&self) -> f32 {
        self.lessons[1] as f32 / (self.lessons[0] + self.lessons[1]).max(1) as f32
    }

    /// Learns each label that is new or has changed. `past` is the end of a stream of `stream_length` commits.
    pub fn catch_up(
        &mut self,
        past: &[Example],
        stream_length: usize,
        now: i64,
        settings: &Settings,
    ) {
        let added = stream_length - std::mem::replace(&mut self.stream_length, stream_length);
        self.taught.extend(std::iter::repeat_n(None, added));
        self.taught.drain(..self.taught.len() - past.len());
        for (index, example) in past.iter().enumerate() {
            let label = label(example, now, past.len() - 1 - index, settings);
            if let Some(defective) = label.filter(|_| label != self.taught[index]) {
                self.taught[index] = label;
                self.learn(&example.paper_inputs.map(f64::from), defective);
            }
        }
    }

    fn learn(&mut self, inputs: &Inputs, defective: bool) {
        let class = usize::from(defective);
        self.lessons[class] += 1;
        self.class_sizes = self.class_sizes.map(|size| size * CLASS_FADING);
        self.class_sizes[class] += 1.0 - CLASS_FADING;
        let oversampling = (self.class_sizes[1 - class] / self.class_sizes[class]).max(1.0);
        let rate = oversampling * (self.clusters.weigh(inputs, defective) - USUAL_CONFIDENCE).exp();
        // Seeded by the lesson, so that indexing in steps equals indexing at once.
        let random = SmallRng::seed_from_u64(self.lessons[0] + self.lessons[1]);
        let copies = Poisson::new(rate)
            .expect("the rate is positive")
            .sample_iter(random);
        for (tree, copies) in self
            .trees
            .iter_mut()
            .zip(copies)
            .filter(|(_, copies)| *copies > 0.0)
        {
            tree.learn(inputs, defective, copies);
        }
    }
}

/// The four update rules. Each hears of a fix at once, and takes silence for clean after the waiting time.
fn label(example: &Example, now: i64, commits_since: usize, settings: &Settings) -> Option<bool> {
    let waited = || {
        example
            .has_waited(now, settings.waiting_days.into(), commits_since)
            .then_some(false)
    };
    let label = example.label(now, settings.waiting_days.into(), commits_since);
    match (settings.model, label) {
        _ if !example.is_learned_from() => None,
        (RiskModel::Auditee, Some(true)) => label,
        (_, Some(true)) if example.indicted || example.tests_found != Some(true) => label,
        (RiskModel::Humla | RiskModel::EcoHumla, _)
            if example.verdict.is_some() && label == Some(false) =>
        {
            label
        }
        (RiskModel::Humla | RiskModel::EcoHumla, _) => example.inspected.or_else(waited),
        _ => waited(),
    }
}

/// The authors' transformation of Kamei's features.
pub(super) fn paper_inputs(features: &Features) -> [f32; PAPER_INPUTS] {
    let Features {
        fix,
        ns,
        nf,
        entropy,
        la,
        ld,
        lt,
        ndev,
        age,
        nuc,
        exp,
        sexp,
        ..
    } = *features;
    let (lines, files) = (lt.max(1.0), nf.max(1.0));
    let spread = entropy / files.log2().max(1.0);
    [
        f32::from(u8::from(fix)),
        ns,
        nf,
        spread,
        la / lines,
        ld / lines,
        lt / files,
        ndev,
        age,
        nuc / files,
        exp,
        sexp,
    ]
    .map(|value| (1.0 + value).log2())
}
