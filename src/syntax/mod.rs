//! The structure of source text. Takes bytes and a file name; knows nothing of git.

mod comments;

pub use comments::CodeLines;
