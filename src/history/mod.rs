//! Features and defect labels from commits, in one pass that only ever looks back.
//! Knows nothing of models: it says what a commit is like and which earlier commits it indicts.

mod authors;
mod clock;
mod diff;
mod facts;
mod features;
mod files;
pub mod fixes;
mod ledger;
mod origins;
mod rules;
pub mod stream;

pub use clock::Clock;
pub use diff::CommitDiff;
pub use features::{Companion, Features, Hotspot, KAMEI_NAMES};
pub use ledger::{Kind, Ledger, LedgerState, MinedCommit};
pub use rules::Rules;
