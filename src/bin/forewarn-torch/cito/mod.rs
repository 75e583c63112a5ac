//! LM-CITO and its ablations, which learn an order of classes by reinforcement.
//!
//! An episode places one class at each step. Tensors are indexed by episode, then by step, then by
//! class, leaving out whichever of those they lack.

mod actor_critic;
mod environment;
mod rewards;
mod training;

pub use training::learn_order;
