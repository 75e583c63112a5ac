//! Reads a file into memory at once, up to a limit on its size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::domain::{Context, Error, Result};

pub(super) const MAX_MEGABYTES: u64 = 512;
const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

/// The content of a file, unpacked if its name ends in `.gz`.
pub fn read_whole_file(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    read_within_limit(path)
        .or_input(format_args!("cannot read {name}"))?
        .ok_or_else(|| Error::input(format!("{name} is over the limit of {MAX_MEGABYTES} MB")))
}

/// Returns `None` if the file is too large, either as it is or once unpacked.
fn read_within_limit(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES {
        return Ok(None);
    }
    let is_packed = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let content: Box<dyn Read> = if is_packed {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    };
    let mut bytes = Vec::new();
    content.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Ok(None);
    }
    Ok(Some(bytes))
}
