//! Drives the built program as users do, with real git and real terminals.

mod support;

mod backtest;
mod ci_builds;
mod ci_simulate;
mod class_graph;
mod culprit;
mod diff_coverage;
mod diff_methods;
mod generate;
mod generate_llm;
mod generate_search;
mod hook_install;
mod hook_push;
mod hostile;
mod import;
mod incremental;
mod labels;
mod limits;
mod manual_plans;
mod mining;
mod nothing_lost;
mod order_classes;
mod order_tests;
mod parsers;
mod project;
mod repositories;
mod run_java;
mod run_python;
mod scores;
mod szz_blame;
mod torch_methods;
mod torch_worker;
mod triage;
mod tui_commits;
