//! Hashes of values, which tell whether cached data still matches what it was derived from.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

/// Hashes the values from which some cached data was derived.
pub fn digest(sources: &impl Serialize) -> u64 {
    let bytes = postcard::to_stdvec(sources).expect("plain values serialize");
    xxh3_64(&bytes)
}
