//! Everything that forewarn keeps on disk, behind types of its own. This module knows nothing of
//! how the contents are computed.
//!
//! There are three kinds of stored data:
//! - The [`Record`] is an SQLite database of what cannot be derived again, and is never dropped.
//! - The [`Cache`] is an SQLite database of the indexed history, which can always be rebuilt.
//! - A [`derived`] file holds one value that can be computed again.

mod audits;
mod builds;
mod cache;
mod checks;
pub mod derived;
mod digest;
mod feedback;
mod lock_file;
mod order_dependences;
mod packing;
mod record;
mod runs;
mod stored_run;
mod usage;

pub use audits::{Audit, AuditTally};
pub use cache::{Cache, Checkpoint, Locking};
pub use checks::RunMark;
pub use digest::digest;
pub use feedback::StoredGeneration;
pub use record::Record;
pub use stored_run::{RunConditions, RunOrigin, StoredRun};
