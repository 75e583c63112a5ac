//! Files that are read into memory at once.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::domain::{Context, Error, Result};

const MAX_MEGABYTES: u64 = 512;

/// Unpacked, if the name ends in `.gz`.
pub fn read_whole(path: &Path) -> Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), MAX_MEGABYTES << 20);
    let is_packed = path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
    let fits = File::open(path).and_then(|file| {
        let size = file.metadata()?.len();
        let content: Box<dyn Read> = if is_packed {
            Box::new(flate2::read::MultiGzDecoder::new(file))
        } else {
            Box::new(file)
        };
        Ok(size <= limit && content.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit)
    });
    match fits.or_input(format_args!("cannot read {}", path.display()))? {
        true => Ok(bytes),
        false => Err(Error::input(format!(
            "{} is over the limit of {MAX_MEGABYTES} MB",
            path.display()
        ))),
    }
}
