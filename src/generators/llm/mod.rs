//! The generator that asks a language model for tests, in the way of TestGen-LLM: the model extends
//! an existing test file, and the filters throw out whatever is wrong or adds nothing.

mod chat;
mod endpoint;
mod generator;
mod http;
mod prompt;
mod proxy;
mod reply;

pub use generator::ENTRY;
