//! Drives the built program as users do, with real git and real terminals.

mod support;

mod backtest;
mod hook_install;
mod hook_push;
mod incremental;
mod labels;
mod mining;
mod project;
mod repositories;
mod scores;
mod tui_commits;
