//! Explaining a failure: `triage` ranks methods, and `culprit` finds commits.

mod backtest;
mod cause;
mod culprit;
mod suspects;
