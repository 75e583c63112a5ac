//! Mines features and defect labels from commits, in one pass that only ever looks back.
//!
//! This module knows nothing of models. It says what a commit is like, and which earlier commits
//! it *indicts*: a fix indicts the commits that wrote the code which it deletes (the SZZ
//! algorithm), or those that its message names.
//!
//! [`stream`] puts commits in order, [`CommitDiff`] reads each one, and [`Miner`] measures it
//! against those before it. [`fault_proneness`] gives a cheaper answer for files, without an index.

mod authors;
mod blame;
mod checkpointed_map;
mod clock;
mod code_changes;
mod commit_diff;
pub mod fault_proneness;
mod features;
mod file_histories;
pub mod fixes;
mod many_diffs;
mod measure;
mod mined_commit;
mod mined_file;
mod miner;
mod missing_files;
mod rules;
pub mod stream;
mod versions;

pub use clock::StreamClock;
pub use commit_diff::CommitDiff;
pub use features::Features;
pub use many_diffs::diffs_of;
pub use mined_commit::{CommitKind, MinedCommit, RiskiestFile};
pub use miner::{FixedFile, Miner, MinerState};
pub use missing_files::MissingFile;
pub use rules::MiningRules;
