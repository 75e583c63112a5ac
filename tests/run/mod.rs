//! `test`, which runs a project's tests with its own tool and records what they did.

mod changing_files;
mod choosing;
mod command;
mod environments;
mod failure_output;
mod hangs;
mod java;
mod java_frameworks;
mod kotlin;
mod monorepo;
mod python;
mod scratch;
mod subprocesses;
mod tracing;
mod unittest;
mod verdict;
mod virtual_environment;
mod warm_java;
mod warm_python;
mod watch;
