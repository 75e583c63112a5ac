//! forewarn's interface is its commands, JSON, config and stored data. This library exists for
//! the binary, and exports only its entry point.

mod backend;
mod change;
mod ci;
mod class_order;
mod cli;
mod config;
mod coverage;
mod deps;
mod domain;
mod generate;
mod generators;
mod git;
mod history;
mod impact;
mod language;
mod languages;
mod learn;
mod ops;
mod process;
mod reports;
mod risk;
mod store;
mod syntax;
mod test_order;
mod triage;
mod tui;
mod workspace;

/// Runs the command line of this process and gives its exit status.
pub fn run() -> std::process::ExitCode {
    cli::run(tui::run)
}
