//! The cache of the indexed history: each commit's diff, one stream of scored commits, and
//! checkpoints along that stream. All of it can be rebuilt from git and the record.
//!
//! A *fact* is a small piece of the indexer's state, such as what is known of one file. It is
//! stored with the length that the stream had when it was written. Reading facts at a length
//! therefore gives the state at that checkpoint, and cutting the stream back is a delete.

mod checksum;
mod errors;
mod open;
mod queries;

pub use open::{Cache, Locking};
pub use queries::Checkpoint;
