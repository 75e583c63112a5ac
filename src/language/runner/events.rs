//! The events that our code inside a test process writes, one JSON object to a line. The file is
//! read as it grows, so progress is live and a crash loses only the running test.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use strum::VariantNames;

use crate::domain::{Failure, Outcome, Result, TestId};

/// Gathers coverage from the events that only one runner writes.
pub trait Measurement {
    /// An enum that is tagged by the field `event`, with tags that [`ResultEvent`] does not have.
    type Event: DeserializeOwned;

    fn record(&mut self, event: Self::Event);
}

/// The events about tests and their results, which every runner writes.
#[derive(Deserialize, VariantNames)]
#[serde(tag = "event", rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ResultEvent {
    /// These tests are about to run.
    Plan {
        ids: Vec<TestId>,
        /// All the tests that the runner would have run without a plan, in its own order.
        own_order: Option<Vec<TestId>>,
    },
    Start {
        id: TestId,
    },
    Finish(FinishedTest),
    /// The test stood here when its process ended.
    Stack {
        id: TestId,
        trace: String,
    },
    /// A file of tests could not be loaded.
    Uncollectable {
        id: TestId,
        failure: Failure,
    },
    /// A warning for the user.
    Note {
        text: String,
    },
}

/// The result of one attempt at a test.
#[derive(Deserialize)]
pub struct FinishedTest {
    pub id: TestId,
    pub outcome: Outcome,
    pub seconds: f64,
    #[serde(default)]
    pub flaky: bool,
    /// If the test was skipped, it would have been in any order, as when it is marked as disabled.
    #[serde(default)]
    pub unconditional: bool,
    /// The test was marked as failing, and did fail. It is reported as skipped.
    #[serde(default)]
    pub expected_failure: bool,
    pub failure: Option<Box<Failure>>,
    /// A key that all attempts at one test share, where the runner repeats failed tests. The id
    /// would not do, since overloaded methods share one.
    pub attempt_of: Option<String>,
}

/// Either kind of event. `M` is the runner's own [`Measurement::Event`].
pub enum Event<M> {
    Result(ResultEvent),
    Measurement(M),
}

/// Follows a file of events.
pub struct EventReader {
    file: BufReader<File>,
    /// The start of a line that is still being written.
    line: Vec<u8>,
}

impl EventReader {
    /// Creates the empty file, to which the test processes will append.
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self {
            file: BufReader::new(File::create_new(path)?),
            line: Vec::new(),
        })
    }

    /// Gives `None` until another whole line is there. A line that cannot be read becomes a note.
    pub(super) fn next<M: DeserializeOwned>(&mut self) -> Result<Option<Event<M>>> {
        let Some(line) = self.next_line()? else {
            return Ok(None);
        };
        let event = parse(&line).unwrap_or_else(|error| {
            let text = format!("a test could not be recorded: {error}");
            Event::Result(ResultEvent::Note { text })
        });
        Ok(Some(event))
    }

    /// Gives `None` until another whole line is there.
    pub(super) fn next_line(&mut self) -> Result<Option<Vec<u8>>> {
        self.file.read_until(b'\n', &mut self.line)?;
        if !self.line.ends_with(b"\n") {
            return Ok(None);
        }
        Ok(Some(std::mem::take(&mut self.line)))
    }
}

fn parse<M: DeserializeOwned>(line: &[u8]) -> serde_json::Result<Event<M>> {
    #[derive(Deserialize)]
    struct Tagged<'a> {
        event: &'a str,
    }

    let tag = serde_json::from_slice::<Tagged>(line)?.event;
    if ResultEvent::VARIANTS.contains(&tag) {
        serde_json::from_slice(line).map(Event::Result)
    } else {
        serde_json::from_slice(line).map(Event::Measurement)
    }
}
