//! Which tests should run first. Takes values and returns values, so live use and `eval` run the same code.

pub mod backtest;
mod history;
mod matching;
mod paper;
mod ranking;
pub mod selection;
mod text;

pub use history::{Code, History};
pub use ranking::{Candidate, Encoder, Link, Model, Objective, Ranked, Settings, rank};
pub use text::{Change, Terms};
