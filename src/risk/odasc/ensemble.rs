//! ODaSC's bagged trees, and the rules for when they are taught a commit's label.

use std::collections::VecDeque;

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand_distr::{Distribution, Poisson};
use serde::{Deserialize, Serialize};

use super::clusters::{Clusters, Coordinates};
use crate::config::RiskModel;
use crate::learn::ByClass;
use crate::learn::hoeffding::Tree;
use crate::risk::example::{Elapsed, Example};
use crate::risk::settings::RiskSettings;

const TREES: usize = 20;
/// The factor by which the classes' shares fade with each label learned.
const CLASS_FADING: f64 = 0.99;
/// A label of this confidence counts once.
const USUAL_CONFIDENCE: f64 = 0.8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(in crate::risk) struct Odasc {
    trees: Vec<Tree>,
    clusters: Clusters,
    recent_class_shares: ByClass<f64>,
    labels_learned: ByClass<u64>,
    /// The paper's waiting-time buffer: for each of the latest commits, whether it was last taught
    /// as defective or as clean.
    last_taught: VecDeque<Option<bool>>,
    stream_length: usize,
}

impl Odasc {
    pub fn new() -> Self {
        Self {
            trees: vec![Tree::default(); TREES],
            clusters: Clusters::default(),
            recent_class_shares: ByClass::both(0.5),
            labels_learned: ByClass::default(),
            last_taught: VecDeque::new(),
            stream_length: 0,
        }
    }

    /// Its probabilities mean nothing until it has learned both a defective and a clean commit.
    pub fn has_seen_both_classes(&self) -> bool {
        self.labels_learned.negative > 0 && self.labels_learned.positive > 0
    }

    pub fn probability(&self, example: &Example) -> f32 {
        let inputs = example.paper_inputs.map(f64::from);
        let votes = self.trees.iter().map(|tree| tree.probability(&inputs));
        (votes.sum::<f64>() / TREES as f64) as f32
    }

    /// The share of defects among the labels that it has learned.
    pub fn base_rate(&self) -> f32 {
        self.labels_learned.positive as f32 / self.labels_learned.total().max(1) as f32
    }

    /// Learns each label that is new or has changed. `examples` are the last of a stream of
    /// `stream_length` commits.
    pub fn catch_up(
        &mut self,
        examples: &[Example],
        stream_length: usize,
        now: i64,
        settings: &RiskSettings,
    ) {
        let new_commits = stream_length - self.stream_length;
        self.stream_length = stream_length;
        self.last_taught
            .extend(std::iter::repeat_n(None, new_commits));
        self.last_taught
            .drain(..self.last_taught.len() - examples.len());

        for (index, example) in examples.iter().enumerate() {
            let later_commits = examples.len() - 1 - index;
            let label = label_to_teach(example, Elapsed { now, later_commits }, settings);
            if let Some(is_defective) = label
                && label != self.last_taught[index]
            {
                self.last_taught[index] = label;
                self.learn(&example.paper_inputs.map(f64::from), is_defective);
            }
        }
    }

    fn learn(&mut self, inputs: &Coordinates, is_defective: bool) {
        self.labels_learned[is_defective] += 1;
        let shares = &mut self.recent_class_shares;
        *shares = shares.map(|share| share * CLASS_FADING);
        shares[is_defective] += 1.0 - CLASS_FADING;

        let oversampling = (shares[!is_defective] / shares[is_defective]).max(1.0);
        let confidence = self.clusters.judge_and_add(inputs, is_defective);
        let mean_copies = oversampling * (confidence - USUAL_CONFIDENCE).exp();
        let copies_per_tree = Poisson::new(mean_copies).expect("the mean is positive");
        // The count of labels is the seed, so that indexing in steps equals indexing at once.
        let mut random = SmallRng::seed_from_u64(self.labels_learned.total());
        for tree in &mut self.trees {
            let copies = copies_per_tree.sample(&mut random);
            if copies > 0.0 {
                tree.learn(inputs, is_defective, copies);
            }
        }
    }
}

/// The update rules of the four predictors. Each hears of a fix at once, and takes a commit for
/// clean after the waiting time. AuDITee also hears of what generated tests find, and HumLa and
/// Eco-HumLa of what a person says.
fn label_to_teach(example: &Example, elapsed: Elapsed, settings: &RiskSettings) -> Option<bool> {
    if !example.is_learned_from() {
        return None;
    }
    let label = example.is_defective(elapsed, settings);
    let only_tests_show_it = example.tests_found_defect == Some(true) && !example.is_indicted;
    if label == Some(true) && (settings.model == RiskModel::Auditee || !only_tests_show_it) {
        return label;
    }
    if settings.uses_inspector() {
        if label == Some(false) && example.recorded_label.is_some() {
            return label;
        }
        if example.inspector_found_defect.is_some() {
            return example.inspector_found_defect;
        }
    }
    if example.has_waited(elapsed, settings) {
        return Some(false);
    }
    None
}
