//! What forewarn and its worker say to each other. Both binaries compile this file.
//!
//! The worker writes [`greeting`] as a line. Each [`Request`] then gets any progress, and one last [`Reply`].

use std::io::{Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The selector's network: inputs, hidden units, and the values of skipping and of testing.
pub const DQN_LAYERS: [usize; 3] = [13, 64, 2];

/// Differs between any two builds that could misread each other.
pub fn greeting() -> String {
    let protocol = xxhash_rust::xxh3::xxh3_64(include_bytes!("protocol.rs")) as u32;
    format!(
        "forewarn-torch {}+{protocol:08x}",
        env!("CARGO_PKG_VERSION")
    )
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Gives the name of the device that large work would use.
    Device,
    /// Gives a vector of length one for each text.
    Embed { model: String, texts: Vec<String> },
    /// Gives each query's chance of being positive.
    Classify {
        examples: Vec<Vec<f32>>,
        labels: Vec<bool>,
        queries: Vec<Vec<f32>>,
    },
    /// Takes one step on each batch, and gives the [`Agent`] back.
    Teach {
        agent: Option<Agent>,
        batches: Vec<Vec<Transition>>,
    },
    /// Gives a [`Trained`].
    Order(Training),
}

#[derive(Serialize, Deserialize)]
pub enum Reply<T> {
    Progress {
        activity: String,
        done: usize,
        total: usize,
    },
    Failed(Failure),
    Done(T),
}

#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub is_bad_input: bool,
    pub message: String,
    pub hint: Option<String>,
}

/// A deep Q-network with all that its training needs to go on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Agent {
    /// For each layer, a row of weights for each output, and then the biases.
    pub weights: Vec<f32>,
    pub target: Vec<f32>,
    pub moments: [Vec<f32>; 2],
    pub steps: i32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Transition {
    pub state: [f32; DQN_LAYERS[0]],
    pub tested: bool,
    pub reward: f32,
    /// `None` where the episode ends.
    pub next: Option<[f32; DQN_LAYERS[0]]>,
}

#[derive(Serialize, Deserialize)]
pub struct Training {
    /// For each action, the mean of its importance and its fault-proneness.
    pub priorities: Vec<f32>,
    /// Who depends on whom, at what cost, and whether by inheritance.
    pub edges: Vec<(usize, usize, f32, bool)>,
    pub shapes_by_energy: bool,
    pub aggregates_states: bool,
    pub episodes: usize,
    pub seconds: f64,
    pub seed: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Trained {
    /// The cheapest of any episode.
    pub order: Vec<usize>,
    pub course: Course,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Course {
    pub device: String,
    pub episodes: usize,
    pub steps: usize,
    pub seconds: f64,
    pub timed_out: bool,
    pub convergence: Vec<Milestone>,
}

#[derive(Serialize, Deserialize)]
pub struct Milestone {
    pub episodes: usize,
    /// Of the latest batch of episodes.
    pub mean: f64,
    pub best: f64,
}

pub fn send(output: &mut impl Write, message: &impl Serialize) -> std::io::Result<()> {
    let body = postcard::to_stdvec(message).expect("plain values serialize");
    output.write_all(&(body.len() as u64).to_le_bytes())?;
    output.write_all(&body)?;
    output.flush()
}

pub fn receive(input: &mut impl Read) -> std::io::Result<Vec<u8>> {
    let (mut length, mut body) = ([0; 8], Vec::new());
    input.read_exact(&mut length)?;
    input
        .take(u64::from_le_bytes(length))
        .read_to_end(&mut body)?;
    Ok(body)
}

pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Option<T> {
    postcard::from_bytes(body).ok()
}
