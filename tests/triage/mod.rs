//! Explaining a failure: `triage` ranks methods, and `culprit` finds commits.

mod backtest;
mod culprit;
mod suspects;
