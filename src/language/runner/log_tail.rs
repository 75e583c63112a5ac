//! Follows a runner's output as it grows, to show it or to tell which phase the build is in.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::setup::PhaseReader;
use crate::domain::{Job, Result};

pub struct LogTail {
    file: BufReader<File>,
    /// The start of a line that is still being written.
    line: Vec<u8>,
    read_phase: Option<PhaseReader>,
    is_shown: bool,
    /// What the build last said that it was doing.
    pub phase: Option<String>,
}

impl LogTail {
    pub fn open(log: &Path, read_phase: Option<PhaseReader>, is_shown: bool) -> Result<Self> {
        Ok(Self {
            file: BufReader::new(File::open(log)?),
            line: Vec::new(),
            read_phase,
            is_shown,
            phase: None,
        })
    }

    /// Takes in the lines that have been written since the last call.
    pub fn catch_up(&mut self, job: &Job) -> Result<()> {
        while self.is_shown || self.read_phase.is_some() {
            self.file.read_until(b'\n', &mut self.line)?;
            if !self.line.ends_with(b"\n") {
                break;
            }
            let bytes = std::mem::take(&mut self.line);
            let line = anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string();
            if self.is_shown {
                job.announce(&line.trim_end().replace('\t', "    "));
            }
            if let Some(phase) = self.read_phase.and_then(|read| read(line.trim_end())) {
                self.phase = Some(phase);
            }
        }
        Ok(())
    }
}
