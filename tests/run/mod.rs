//! `test`, which runs a project's tests with its own tool and records what they did.

mod changing_files;
mod command;
mod hangs;
mod java;
mod java_frameworks;
mod python;
mod scratch;
mod tracing;
mod verdict;
mod virtual_environment;
