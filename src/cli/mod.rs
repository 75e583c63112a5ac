//! The command line. Each command's file calls one operation and prints what it gives, as text or
//! as JSON from structs of its own.

mod args;
mod check;
mod ci;
mod console;
mod culprit;
mod diff;
mod dispatch;
mod doctor;
mod eval_builds;
mod eval_risk;
mod eval_tests;
mod eval_triage;
mod export;
mod forget;
mod generate;
mod history;
mod hook;
mod import;
mod markdown;
mod order_classes;
mod order_tests;
mod progress;
mod risk;
mod status;
mod test;
mod triage;

pub use dispatch::run;
