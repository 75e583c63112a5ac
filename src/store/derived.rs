//! Keeps a value that can be computed again, whole, in a file of its own.
//!
//! The file is a checksum followed by the value. Trouble with it is never an error, since it costs
//! only the time to compute the value again.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Gives `None` if the file is absent, is damaged, or was saved with another `version`.
pub fn load<T: DeserializeOwned>(path: &Path, version: u64) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (stored_checksum, body) = bytes.split_first_chunk()?;
    if *stored_checksum != checksum(body, version) {
        return None;
    }
    postcard::from_bytes(body).ok()
}

/// Saves the value if the file can be written.
pub fn save(path: &Path, version: u64, value: &impl Serialize) {
    let body = postcard::to_stdvec(value).expect("plain values serialize");
    // The state folder may be read-only, and the value is then computed again next time.
    let _ = write(path, version, &body);
}

/// Writes in place, so that no temporary file is ever left behind. Two writers may mix their
/// bytes, which the checksum then shows.
fn write(path: &Path, version: u64, body: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::create(path)?;
    file.write_all(&checksum(body, version))?;
    file.write_all(body)
}

/// The version seeds the hash, so that a file of another version counts as damaged.
fn checksum(body: &[u8], version: u64) -> [u8; 8] {
    xxh3_64_with_seed(body, version).to_le_bytes()
}
