//! Pins the text and JSON of every command, and each tab of the TUI.
//!
//! Each test runs commands on a fixed project and compares what they printed with a file in
//! `expected/`. After a change that is meant, run the tests with `INSTA_UPDATE=always` and read the
//! diff of those files. Methods that draw random numbers or need a JVM, libtorch or a test generator
//! have only the few lines that the manual shows.

pub mod fixtures;
mod manual;
mod reading;
mod risk;
mod running;
mod tabs;
pub mod transcript;
mod usage;
