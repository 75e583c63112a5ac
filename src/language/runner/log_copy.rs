//! Keeps a run's log in the state folder, at a bounded size.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// This much is kept of a long log's start, where a build fails, and of its end, where tests do.
const BYTES_OF_EACH_END: u64 = 4 << 20;

pub fn copy_log(from: &Path, to: &Path) -> io::Result<()> {
    let mut log = File::open(from)?;
    let mut copy = File::create(to)?;
    let left_out = log.metadata()?.len().saturating_sub(2 * BYTES_OF_EACH_END);
    if left_out > 0 {
        io::copy(&mut (&log).take(BYTES_OF_EACH_END), &mut copy)?;
        writeln!(copy, "\n[forewarn left out {left_out} bytes here]")?;
        log.seek(SeekFrom::Start(BYTES_OF_EACH_END + left_out))?;
    }
    io::copy(&mut log, &mut copy)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_long_log_keeps_both_its_ends() {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("log");
        let copy = folder.path().join("copy");
        fs::write(&log, format!("start{}end", ".".repeat(8 << 20))).unwrap();
        copy_log(&log, &copy).unwrap();

        let kept = fs::read_to_string(copy).unwrap().replace('.', "");
        assert_eq!(kept, "start\n[forewarn left out 8 bytes here]\nend");
    }
}
