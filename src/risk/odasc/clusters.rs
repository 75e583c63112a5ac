//! How far to believe a label, by the labels of similar commits: DenStream's micro-clusters (Cao et al.).

use serde::{Deserialize, Serialize};

use super::{Inputs, PAPER_INPUTS};
use crate::learn::RunningNormal;

const RADIUS: f64 = 1.47;
/// Beta times mu: the weight from which a cluster is no longer an outlier.
const DENSE: f64 = 0.78 * 1.57;
const LAMBDA: f64 = 0.26;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Clusters {
    scales: [RunningNormal; PAPER_INPUTS],
    clusters: Vec<Cluster>,
    labels: [f64; 2],
    step: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Cluster {
    centre: Inputs,
    squared_radius: f64,
    weight: f64,
    labels: [f64; 2],
    last_step: u32,
}

impl Cluster {
    fn squared_distance(&self, point: &Inputs) -> f64 {
        self.centre
            .iter()
            .zip(point)
            .map(|(a, b)| (a - b).powi(2))
            .sum()
    }

    /// As in the authors' code, a cluster fades with its own points and not with the stream's.
    fn with(&self, point: &Inputs, defective: bool, step: u32) -> Self {
        let weight = self.weight * (-LAMBDA).exp2() + 1.0;
        let mut labels = self.labels;
        labels[usize::from(defective)] += 1.0;
        Self {
            centre: std::array::from_fn(|i| self.centre[i] + (point[i] - self.centre[i]) / weight),
            squared_radius: (1.0 - 1.0 / weight)
                * (self.squared_radius + self.squared_distance(point) / weight),
            weight,
            labels,
            last_step: step,
        }
    }
}

impl Clusters {
    /// The confidence in the label, from the earlier commits. A defect was seen, so only silence is doubted.
    pub fn weigh(&mut self, inputs: &Inputs, defective: bool) -> f64 {
        self.scales
            .iter_mut()
            .zip(inputs)
            .for_each(|(scale, value)| scale.add(*value, 1.0));
        let point = std::array::from_fn(|i| self.scales[i].z_score(inputs[i]));
        let confidence = if defective {
            1.0
        } else {
            self.chance_of_clean(&point)
        };
        self.absorb(&point, defective);
        confidence
    }

    /// Each class is counted against its own size, and each dense cluster by its nearness.
    fn chance_of_clean(&self, point: &Inputs) -> f64 {
        let mut votes = [0.0; 2];
        for cluster in self
            .clusters
            .iter()
            .filter(|cluster| cluster.weight >= DENSE)
        {
            let nearness = (-cluster.squared_distance(point) / (2.0 * RADIUS * RADIUS)).exp();
            (0..2).for_each(|class| {
                votes[class] += nearness * cluster.labels[class] / self.labels[class].max(1.0)
            });
        }
        let [clean, defective] = if votes[0] + votes[1] > 1e-5 {
            votes
        } else {
            self.labels.map(|seen| seen + 1.0)
        };
        clean / (clean + defective)
    }

    fn absorb(&mut self, point: &Inputs, defective: bool) {
        self.step += 1;
        self.labels[usize::from(defective)] += 1.0;
        let step = self.step;
        let joined = [true, false].into_iter().any(|dense| {
            let kind = self
                .clusters
                .iter_mut()
                .filter(|cluster| (cluster.weight >= DENSE) == dense);
            let nearest = kind.min_by(|a, b| {
                a.squared_distance(point)
                    .total_cmp(&b.squared_distance(point))
            });
            let Some(nearest) = nearest else { return false };
            let grown = nearest.with(point, defective, step);
            (grown.squared_radius <= RADIUS * RADIUS)
                .then(|| *nearest = grown)
                .is_some()
        });
        if !joined {
            let empty = Cluster {
                centre: *point,
                squared_radius: 0.0,
                weight: 0.0,
                labels: [0.0; 2],
                last_step: step,
            };
            self.clusters.push(empty.with(point, defective, step));
        }
        let outlier_lifetime = ((DENSE / (DENSE - 1.0)).ln() / LAMBDA).ceil() as u32;
        self.clusters.retain(|cluster| {
            cluster.weight >= DENSE || step - cluster.last_step <= outlier_lifetime
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clean_label_among_defects_is_doubted() {
        let mut clusters = Clusters::default();
        for round in 0..200 {
            clusters.weigh(&[f64::from(round % 2); PAPER_INPUTS], round % 2 == 1);
        }
        assert!(clusters.weigh(&[0.0; PAPER_INPUTS], false) > 0.9);
        assert!(clusters.weigh(&[1.0; PAPER_INPUTS], false) < 0.1);
    }
}
