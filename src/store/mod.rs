//! SQLite, behind our own types. Two files: a cache that can always be rebuilt, and the user's
//! record, which cannot. Knows nothing of how their contents are computed.

mod builds;
mod cache;
pub mod derived;
mod feedback;
mod packing;
mod record;
mod runs;

use std::fs::File;
use std::path::Path;

pub use cache::{Cache, Checkpoint, Locking};
pub use record::Record;
pub use runs::{RunConditions, RunOrigin, StoredRun};

use crate::domain::{Context, Result};

/// A fingerprint of what some cached data was derived from.
pub fn digest(sources: &impl serde::Serialize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(sources).expect("plain values serialize"))
}

/// A file to take a lock on. The kernel releases the lock however its holder dies.
fn lock_file(folder: &Path, name: &str) -> Result<File> {
    let open = || {
        File::options()
            .create(true)
            .append(true)
            .open(folder.join(name))
    };
    let opened = std::fs::create_dir_all(folder).and_then(|()| open());
    opened
        .or_environment(format_args!("cannot write to {}", folder.display()))
        .map_err(|error| error.hint("set FOREWARN_STATE_DIR to a folder that you can write to"))
}
