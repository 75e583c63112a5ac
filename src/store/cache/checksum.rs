//! The form of a cached value: its postcard bytes, followed by their checksum.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::errors::damaged_cache;
use crate::domain::Result;

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_stdvec(value).expect("cached types serialize");
    let checksum = xxh3_64(&bytes);
    bytes.extend(checksum.to_le_bytes());
    bytes
}

pub(super) fn decode<T: DeserializeOwned>(stored: &[u8]) -> Result<T> {
    let Some((bytes, checksum)) = stored.split_last_chunk() else {
        return Err(damaged_cache());
    };
    if xxh3_64(bytes).to_le_bytes() != *checksum {
        return Err(damaged_cache());
    }
    postcard::from_bytes(bytes).map_err(|_| damaged_cache())
}
