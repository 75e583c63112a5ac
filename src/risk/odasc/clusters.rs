//! Judges how far to believe a label, by the labels of similar commits. Those are kept as
//! DenStream's micro-clusters (Cao et al.).

use serde::{Deserialize, Serialize};

use crate::learn::{ByClass, RunningNormal};
use crate::risk::paper_inputs::PAPER_INPUT_COUNT;

/// DenStream's epsilon, the largest radius that a cluster may have.
const MAX_RADIUS: f64 = 1.47;
/// DenStream's beta times mu, the weight from which a cluster is dense and no longer an outlier.
const DENSE_WEIGHT: f64 = 0.78 * 1.57;
/// DenStream's lambda, the rate at which a cluster's weight fades.
const FADING_RATE: f64 = 0.26;
/// With less than this in votes, no dense cluster is near enough to say anything.
const MIN_VOTES: f64 = 1e-5;

/// A commit's place in the space of the paper's inputs.
pub(super) type Coordinates = [f64; PAPER_INPUT_COUNT];

/// A summary of the commits seen so far, by which ODaSC judges how far to trust a label.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Clusters {
    /// How each input is distributed, by which it is standardized.
    distributions: [RunningNormal; PAPER_INPUT_COUNT],
    clusters: Vec<Cluster>,
    label_counts: ByClass<f64>,
    /// How many points have been added, which serves as the time.
    step: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Cluster {
    centre: Coordinates,
    squared_radius: f64,
    weight: f64,
    label_counts: ByClass<f64>,
    last_grown_at_step: u32,
}

impl Cluster {
    fn empty_at(centre: Coordinates) -> Self {
        Self {
            centre,
            squared_radius: 0.0,
            weight: 0.0,
            label_counts: ByClass::default(),
            last_grown_at_step: 0,
        }
    }

    fn is_dense(&self) -> bool {
        self.weight >= DENSE_WEIGHT
    }

    fn squared_distance(&self, point: &Coordinates) -> f64 {
        let differences = self.centre.iter().zip(point).map(|(a, b)| a - b);
        differences.map(|difference| difference.powi(2)).sum()
    }

    /// The cluster as it would be with one more point. As in the authors' code, a cluster fades
    /// with its own points, and not with all those of the stream.
    fn with_point(&self, point: &Coordinates, is_defective: bool, step: u32) -> Self {
        let weight = self.weight * (-FADING_RATE).exp2() + 1.0;
        let mut label_counts = self.label_counts;
        label_counts[is_defective] += 1.0;
        Self {
            centre: std::array::from_fn(|i| self.centre[i] + (point[i] - self.centre[i]) / weight),
            squared_radius: (1.0 - 1.0 / weight)
                * (self.squared_radius + self.squared_distance(point) / weight),
            weight,
            label_counts,
            last_grown_at_step: step,
        }
    }
}

impl Clusters {
    /// Returns the confidence in a commit's label, by the earlier commits, and then adds the
    /// commit to them. A defect was really seen, so only a clean label is doubted.
    pub fn judge_and_add(&mut self, inputs: &Coordinates, is_defective: bool) -> f64 {
        for (distribution, &value) in self.distributions.iter_mut().zip(inputs) {
            distribution.add(value, 1.0);
        }
        let point = std::array::from_fn(|i| self.distributions[i].z_score(inputs[i]));
        let confidence = if is_defective {
            1.0
        } else {
            self.chance_of_clean(&point)
        };
        self.add(&point, is_defective);
        confidence
    }

    /// Each dense cluster votes by its nearness, and each class is counted against its own size.
    fn chance_of_clean(&self, point: &Coordinates) -> f64 {
        let mut votes = ByClass::both(0.0);
        for cluster in self.clusters.iter().filter(|cluster| cluster.is_dense()) {
            let squared_distance = cluster.squared_distance(point);
            let nearness = (-squared_distance / (2.0 * MAX_RADIUS * MAX_RADIUS)).exp();
            for class in [false, true] {
                let class_size = self.label_counts[class].max(1.0);
                votes[class] += nearness * cluster.label_counts[class] / class_size;
            }
        }
        if votes.total() <= MIN_VOTES {
            votes = self.label_counts.map(|count| count + 1.0);
        }
        votes.negative / votes.total()
    }

    fn add(&mut self, point: &Coordinates, is_defective: bool) {
        self.step += 1;
        self.label_counts[is_defective] += 1.0;
        let has_joined = self.join_nearest(point, is_defective, Cluster::is_dense)
            || self.join_nearest(point, is_defective, |cluster| !cluster.is_dense());
        if !has_joined {
            let cluster = Cluster::empty_at(*point).with_point(point, is_defective, self.step);
            self.clusters.push(cluster);
        }
        self.forget_old_outliers();
    }

    /// Adds the point to the nearest of the candidate clusters, unless that would grow too wide.
    /// Returns whether it did.
    fn join_nearest(
        &mut self,
        point: &Coordinates,
        is_defective: bool,
        is_candidate: impl Fn(&Cluster) -> bool,
    ) -> bool {
        let distance = |cluster: &Cluster| cluster.squared_distance(point);
        let nearest = self
            .clusters
            .iter_mut()
            .filter(|cluster| is_candidate(cluster))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let Some(nearest) = nearest else {
            return false;
        };
        let grown = nearest.with_point(point, is_defective, self.step);
        let fits = grown.squared_radius <= MAX_RADIUS * MAX_RADIUS;
        if fits {
            *nearest = grown;
        }
        fits
    }

    fn forget_old_outliers(&mut self) {
        let lifetime = ((DENSE_WEIGHT / (DENSE_WEIGHT - 1.0)).ln() / FADING_RATE).ceil() as u32;
        self.clusters.retain(|cluster| {
            cluster.is_dense() || self.step - cluster.last_grown_at_step <= lifetime
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clean_label_among_defects_is_doubted() {
        let like_clean_commits = [0.0; PAPER_INPUT_COUNT];
        let like_defects = [1.0; PAPER_INPUT_COUNT];
        let mut clusters = Clusters::default();
        for _ in 0..100 {
            clusters.judge_and_add(&like_clean_commits, false);
            clusters.judge_and_add(&like_defects, true);
        }
        assert!(clusters.judge_and_add(&like_clean_commits, false) > 0.9);
        assert!(clusters.judge_and_add(&like_defects, false) < 0.1);
    }
}
