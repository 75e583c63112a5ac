// SCAFFOLD: remove when unused.
#![allow(dead_code)]

use super::client::Backend;
use super::protocol::*;
use crate::domain::Result;

pub const DQN_LAYERS: [usize; 3] = [DQN_INPUTS, DQN_HIDDEN_UNITS, 2];
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Agent {
    pub weights: Vec<f32>,
    pub target: Vec<f32>,
    pub moments: [Vec<f32>; 2],
    pub steps: i32,
}
pub type Course = TrainingReport;

pub struct Training {
    pub priorities: Vec<f32>,
    pub edges: Vec<(usize, usize, f32, bool)>,
    pub shapes_by_energy: bool,
    pub aggregates_states: bool,
    pub episodes: usize,
    pub seconds: f64,
    pub seed: u32,
}

pub struct Trained {
    pub order: Vec<usize>,
    pub course: Course,
}

impl Backend {
    pub fn teach(&mut self, agent: Option<Agent>, batches: Vec<Vec<Transition>>) -> Result<Agent> {
        let agent = agent.map(
            |Agent {
                 weights,
                 target,
                 moments: [mean_gradient, mean_squared_gradient],
                 steps,
             }| DqnAgent {
                weights,
                target_weights: target,
                mean_gradient,
                mean_squared_gradient,
                steps,
            },
        );
        let new = self.train_dqn(agent, batches)?;
        Ok(Agent {
            weights: new.weights,
            target: new.target_weights,
            moments: [new.mean_gradient, new.mean_squared_gradient],
            steps: new.steps,
        })
    }

    pub fn order(&mut self, training: Training) -> Result<Trained> {
        let edge = |(from, to, cost, inherits)| OrderEdge {
            from,
            to,
            cost,
            inherits,
        };
        let learned = self.learn_order(OrderTask {
            priorities: training.priorities,
            edges: training.edges.into_iter().map(edge).collect(),
            shapes_by_energy: training.shapes_by_energy,
            aggregates_states: training.aggregates_states,
            episodes: training.episodes,
            seconds: training.seconds,
            seed: training.seed,
        })?;
        Ok(Trained {
            order: learned.order,
            course: learned.report,
        })
    }
}
