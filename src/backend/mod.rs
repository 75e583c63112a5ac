//! The neural methods. They run in a second program, `forewarn-torch`, so that forewarn itself
//! never links libtorch.

mod client;
mod embeddings;
mod installation;
mod protocol;
mod worker;

pub use client::Backend;
pub use protocol::{
    DQN_HIDDEN_UNITS, DQN_INPUTS, DqnAgent, LearnedOrder, OrderEdge, OrderTask, TrainingReport,
    Transition,
};
