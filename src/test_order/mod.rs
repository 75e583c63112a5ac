//! Decides which tests should run first.
//!
//! A [`History`] sums up past runs. [`rank`] gives each [`Candidate`] a chance of failing, from
//! that history, from its links to the change and from the words that it shares with the change.
//! [`selection`] then cuts the order to a time, or splits it between machines. After a run,
//! [`doubts`] finds the outcomes that the order may have caused.
//!
//! Everything here takes values and returns values, so live use and `eval` run the same code. The
//! neural methods are reached through [`NeuralModels`].

mod apfd;
pub mod backtest;
mod candidate;
mod default_model;
pub mod doubts;
mod history;
mod inputs;
mod matching;
mod neural;
mod paper;
mod ranking;
mod rarity;
mod reasons;
pub mod rerun_scope;
pub mod selection;
mod settings;
mod text;
mod track_record;

pub use candidate::Candidate;
pub use history::TestHistory;
pub use neural::{NeuralModels, TextVector};
pub use ranking::{RankedTest, rank};
pub use settings::{Encoder, Objective, OrderModel, OrderSettings};
pub use text::ChangeText;
pub use track_record::CodeVersion;
