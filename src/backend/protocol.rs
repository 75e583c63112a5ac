//! What forewarn and its worker say to each other. Both programs compile this file.
//!
//! The worker first writes its [`greeting`] as a line. It then answers each [`Request`] with any
//! number of progress replies, and one last [`Reply`] that is a result or a failure. A message is
//! its length in eight bytes, followed by that much postcard.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The numbers in a state of the selector's deep Q-network.
pub const DQN_INPUTS: usize = 13;
/// The units in that network's only hidden layer.
pub const DQN_HIDDEN_UNITS: usize = 64;

/// Returns a line that differs between any two builds that could misread each other.
pub fn greeting() -> String {
    let version = env!("CARGO_PKG_VERSION");
    let protocol_hash = xxhash_rust::xxh3::xxh3_64(include_bytes!("protocol.rs")) as u32;
    format!("forewarn-torch {version}+{protocol_hash:08x}")
}

/// A job for the worker.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Asks for the name of the device that large work would use.
    Device,
    /// Asks for a sentence embedding of length one for each text.
    Embed { model: String, texts: Vec<String> },
    /// Fits a perceptron to the examples, and asks for each query's chance of being positive.
    Classify {
        examples: Vec<Vec<f32>>,
        labels: Vec<bool>,
        queries: Vec<Vec<f32>>,
    },
    /// Takes one training step on each batch, and asks for the [`DqnAgent`] that results. With no
    /// agent, a new one is made.
    TrainDqn {
        agent: Option<DqnAgent>,
        batches: Vec<Vec<Transition>>,
    },
    /// Asks for a [`LearnedOrder`].
    LearnOrder(OrderTask),
}

/// A message from the worker about the current request, whose result is an `Answer`.
#[derive(Serialize, Deserialize)]
pub enum Reply<Answer> {
    Progress {
        activity: String,
        done: usize,
        total: usize,
    },
    /// Something that the user should know, though the work goes on.
    Note(String),
    Failed(Failure),
    Done(Answer),
}

/// Why the worker could not answer a request.
#[derive(Serialize, Deserialize)]
pub struct Failure {
    /// The user's input is at fault, and not the machine.
    pub is_bad_input: bool,
    pub message: String,
    pub hint: Option<String>,
}

/// A deep Q-network, with all that its training needs to go on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DqnAgent {
    /// Each layer in turn, as a row of weights for each of its outputs, followed by its biases.
    /// The two outputs of the last layer are the values of skipping and of testing.
    pub weights: Vec<f32>,
    /// An older copy of the weights, which values the next state during training.
    pub target_weights: Vec<f32>,
    /// Adam's running mean of each weight's gradient.
    pub mean_gradient: Vec<f32>,
    /// Adam's running mean of the square of each weight's gradient.
    pub mean_squared_gradient: Vec<f32>,
    /// How many training steps it has taken.
    pub steps: i32,
}

/// One decision of the selector and its reward, for the deep Q-network to learn from.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Transition {
    pub state: [f32; DQN_INPUTS],
    /// The action, which is either to generate tests or to skip the commit.
    pub tested: bool,
    pub reward: f32,
    /// The state that followed. It is `None` where the episode ends.
    pub next: Option<[f32; DQN_INPUTS]>,
}

/// Classes to order by reinforcement learning, and how to train. Classes are numbered from zero,
/// and a group that is placed as one counts as one class.
#[derive(Serialize, Deserialize)]
pub struct OrderTask {
    /// For each class, the mean of its importance and its fault-proneness.
    pub priorities: Vec<f32>,
    pub edges: Vec<OrderEdge>,
    /// Whether the reward has the paper's Lyapunov energy term.
    pub shapes_by_energy: bool,
    /// Whether states of nearly equal value are merged late in the training.
    pub aggregates_states: bool,
    /// The training stops after this many episodes, or after `seconds`.
    pub episodes: usize,
    pub seconds: f64,
    pub seed: u32,
}

/// The dependency of one class on another.
#[derive(Serialize, Deserialize)]
pub struct OrderEdge {
    pub from: usize,
    pub to: usize,
    /// The cost of the stub that is needed if `from` comes first.
    pub cost: f32,
    /// `from` is a subtype of `to`, and so may not come first.
    pub inherits: bool,
}

/// The result of an [`OrderTask`].
#[derive(Serialize, Deserialize)]
pub struct LearnedOrder {
    /// The cheapest order of any episode.
    pub order: Vec<usize>,
    pub report: TrainingReport,
}

/// How the training for an [`OrderTask`] went.
#[derive(Default, Serialize, Deserialize)]
pub struct TrainingReport {
    pub device: String,
    pub episodes: usize,
    /// How many classes were placed, over all episodes.
    pub steps: usize,
    pub seconds: f64,
    /// The time ran out before the episodes did.
    pub timed_out: bool,
    pub convergence: Vec<ConvergencePoint>,
}

/// The costs that the training had reached after some episodes.
#[derive(Serialize, Deserialize)]
pub struct ConvergencePoint {
    pub episodes: usize,
    /// The mean cost in the latest batch of episodes.
    pub mean: f64,
    /// The cost of the best order so far.
    pub best: f64,
}

pub fn send(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let body = postcard::to_stdvec(message).expect("plain values serialize");
    output.write_all(&(body.len() as u64).to_le_bytes())?;
    output.write_all(&body)?;
    output.flush()
}

/// Reads the body of the next message, which [`decode`] turns into a value.
pub fn receive(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    input.read_exact(&mut length)?;
    // The buffer grows only as bytes arrive, so a garbled length cannot exhaust the memory.
    let mut body = Vec::new();
    input
        .take(u64::from_le_bytes(length))
        .read_to_end(&mut body)?;
    Ok(body)
}

pub fn decode<Message: DeserializeOwned>(body: &[u8]) -> Option<Message> {
    postcard::from_bytes(body).ok()
}
