//! The risk of commits: mining history, scoring, labels and backtests.

mod advice;
mod backtest;
mod blame;
mod incremental;
mod labels;
mod mining;
mod repositories;
mod scores;
