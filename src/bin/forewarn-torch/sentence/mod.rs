//! Sentence-BERT, which turns texts into vectors that are as close as their meanings.

mod embedding;
mod encoder;
mod files;
mod pooling;
mod tokens;
mod weights;

pub use embedding::embed;
