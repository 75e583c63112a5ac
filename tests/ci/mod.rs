//! CI builds: importing them, predicting them, and simulating ways to skip them.

mod backtest;
mod builds;
mod simulation;
mod workflow;
