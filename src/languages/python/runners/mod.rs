//! Runs pytest, unittest or Django's runner, with our plugin beside it.

mod command;
mod inputs;
mod installation;
mod measurement;
mod pytest;
mod run;
mod server;
mod summary;
mod threshold;
mod unittest;
mod usage;

pub use pytest::Pytest;
pub use unittest::Unittest;
