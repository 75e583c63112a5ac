//! The AuDITee paper's selector, a deep Q-network (DQN) that learns by reinforcement which commits
//! to test. [`Learner`] keeps all its training state, and [`Policy`] follows the trained network.
//! The caller passes in a function that takes the gradient steps, since those need libtorch.

mod learner;
mod policy;

pub use learner::{Learner, ScoredExample, TrainAgent};
pub use policy::Policy;
