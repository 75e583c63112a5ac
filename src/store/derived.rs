//! A value that can be computed again, kept whole in one file. Trouble with the file only costs that time.

use std::io::Write;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// `None` if the file is absent, damaged, or of another `version`.
pub fn load<T: DeserializeOwned>(path: &Path, version: u64) -> Option<T> {
    let bytes = std::fs::read(path).ok()?;
    let (checksum, body) = bytes.split_first_chunk()?;
    (u64::from_le_bytes(*checksum) == xxh3_64_with_seed(body, version))
        .then(|| postcard::from_bytes(body).ok())?
}

pub fn save(path: &Path, version: u64, value: &impl Serialize) {
    let body = postcard::to_stdvec(value).expect("plain values serialize");
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        // Two writers may mix their bytes, which the checksum then shows. No stray file is ever left.
        let mut file = std::fs::File::create(path)?;
        file.write_all(&xxh3_64_with_seed(&body, version).to_le_bytes())?;
        file.write_all(&body)
    };
    let _a_read_only_folder_is_fine = write();
}
