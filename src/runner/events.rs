//! What our pytest plugin and our Java agent write, one JSON object a line, read as it grows.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;

use crate::domain::{Failure, Outcome, Result, TestId};
use crate::reports::Arcs;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// The tests about to run.
    Plan {
        ids: Vec<TestId>,
    },
    Start {
        id: TestId,
    },
    Finish(Finish),
    /// Where a test stood when its process ended.
    Stack {
        id: TestId,
        trace: String,
    },
    Uncollectable {
        id: TestId,
        failure: Failure,
    },
    Note {
        text: String,
    },
    /// The project's own coverage.py settings.
    Settings {
        exclude: Vec<String>,
        omit: Vec<String>,
    },
    /// With no id, they ran outside any test.
    Arcs {
        id: Option<TestId>,
        files: BTreeMap<String, Arcs>,
        incomplete: bool,
    },
    /// The agent hears the tests of the module in this folder.
    Module {
        folder: String,
    },
    /// For one class, each line with its instructions run, branches taken and branches in all.
    /// A source is the folder of classes, a NUL, and the path by package.
    Total {
        source: String,
        lines: Vec<(u32, u32, u16, u16)>,
    },
    /// Each line with its branch bits. An owner is a test, a class followed by `#`, or empty for nobody.
    Lines {
        owners: Vec<TestId>,
        files: BTreeMap<String, Vec<(u32, u32)>>,
    },
}

#[derive(Deserialize)]
pub struct Finish {
    pub id: TestId,
    pub outcome: Outcome,
    pub seconds: f64,
    #[serde(default)]
    pub flaky: bool,
    pub failure: Option<Box<Failure>>,
    /// The same for each try of a test that the runner repeats. Ids are not enough, as overloads share one.
    pub attempt_of: Option<String>,
}

pub struct Events {
    file: BufReader<File>,
    line: Vec<u8>,
}

impl Events {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self {
            file: BufReader::new(File::create_new(path)?),
            line: Vec::new(),
        })
    }

    /// `None` until another whole line is there.
    pub fn next(&mut self) -> Result<Option<Event>> {
        self.file.read_until(b'\n', &mut self.line)?;
        if !self.line.ends_with(b"\n") {
            return Ok(None);
        }
        let event = serde_json::from_slice(&std::mem::take(&mut self.line));
        Ok(Some(event.unwrap_or_else(|error| Event::Note {
            text: format!("a test could not be recorded: {error}"),
        })))
    }
}
