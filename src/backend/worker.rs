//! Runs the worker's process. If that crashes, hangs or talks nonsense, the result is an error.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use signal_hook::consts::SIGKILL;

use super::installation::{INSTALL_HINT, find_worker};
use super::protocol::{self, Failure, Reply, Request};
use crate::config::Torch;
use crate::domain::text::clipped;
use crate::domain::{Context, Error, ErrorKind, Job, Result};
use crate::process::{self, POLL_INTERVAL};

/// No more than this is read as a greeting, in case the program is not a worker at all.
const MAX_GREETING_BYTES: u64 = 200;
/// How much of a wrong greeting an error shows.
const GREETING_COLUMNS: usize = 60;
/// How much of a dead worker's last words an error shows.
const LAST_LINE_COLUMNS: usize = 300;

/// A running worker. Dropping this ends it.
///
/// Two threads do the reading and the writing, so a worker that is stuck blocks only them.
pub(super) struct Worker {
    child: Child,
    requests: Sender<Request>,
    /// The greeting, and then the body of each reply.
    messages: Receiver<Vec<u8>>,
    stderr_log: File,
    /// The longest that the worker may stay silent.
    timeout: Duration,
}

impl Worker {
    /// Starts the worker, and checks that it is of this version.
    pub fn start(config: &Torch, job: &Job) -> Result<Self> {
        let program = find_worker(config)?;
        let stderr_log = tempfile::tempfile()?;
        let mut child = process::command(&program)
            .arg(&config.device.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr_log.try_clone()?)
            .spawn()
            .or_environment(format_args!("cannot run {}", program.display()))
            .map_err(|error| error.hint(INSTALL_HINT))?;
        let mut worker = Self {
            requests: spawn_writer(child.stdin.take().expect("stdin is piped")),
            messages: spawn_reader(child.stdout.take().expect("stdout is piped")),
            child,
            stderr_log,
            timeout: config.timeout,
        };
        job.report("Starting libtorch", 0, 0);
        worker
            .check_greeting(&program, job)
            .map_err(|error| error.hint(INSTALL_HINT))?;
        Ok(worker)
    }

    /// Sends a request and waits for its answer, passing any progress on to the job.
    pub fn ask<Answer: DeserializeOwned>(&mut self, request: Request, job: &Job) -> Result<Answer> {
        // This fails only if the worker has died, which waiting for its reply will show.
        let _ = self.requests.send(request);
        loop {
            let Some(reply) = protocol::decode(&self.next_message(job)?) else {
                let message = "the libtorch worker's reply makes no sense";
                return Err(Error::environment(message).hint(INSTALL_HINT));
            };
            match reply {
                Reply::Progress {
                    activity,
                    done,
                    total,
                } => job.report(&activity, done, total),
                Reply::Note(note) => job.announce(&note),
                Reply::Done(answer) => return Ok(answer),
                Reply::Failed(failure) => return Err(error_of(failure)),
            }
        }
    }

    fn check_greeting(&mut self, program: &Path, job: &Job) -> Result<()> {
        let line = self.next_message(job)?;
        let line = String::from_utf8_lossy(&line);
        let expected = protocol::greeting();
        if line.trim() == expected {
            return Ok(());
        }
        let received = clipped(line.trim(), GREETING_COLUMNS);
        Err(Error::environment(format!(
            "{} is of another version: `{received}`, not `{expected}`",
            program.display()
        )))
    }

    fn next_message(&mut self, job: &Job) -> Result<Vec<u8>> {
        let started = Instant::now();
        while started.elapsed() < self.timeout {
            job.check_cancelled()?;
            match self.messages.recv_timeout(POLL_INTERVAL) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => match self.child.try_wait()? {
                    Some(status) => return Err(self.explain_exit(status)),
                    // The worker has closed its output, but has not ended yet.
                    None => thread::sleep(POLL_INTERVAL),
                },
            }
        }
        let message = format!(
            "the libtorch worker said nothing for {:?}, and was stopped",
            self.timeout
        );
        Err(Error::environment(message).hint("on a slow machine, raise torch.timeout"))
    }

    fn explain_exit(&mut self, status: ExitStatus) -> Error {
        if status.signal() == Some(SIGKILL) {
            let message = "the libtorch worker was killed, most likely for lack of memory";
            return Error::environment(message);
        }
        let stopped = format!("the libtorch worker stopped ({status})");
        match self.last_line_of_stderr() {
            Some(line) => Error::environment(format!("{stopped}: {line}")),
            None => Error::environment(stopped),
        }
    }

    fn last_line_of_stderr(&mut self) -> Option<String> {
        let mut bytes = Vec::new();
        self.stderr_log.rewind().ok()?;
        self.stderr_log.read_to_end(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let line = text.trim().lines().last()?;
        Some(clipped(line, LAST_LINE_COLUMNS))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // This fails only if the worker has already gone.
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

/// Starts a thread that writes each request to the worker.
fn spawn_writer(mut input: ChildStdin) -> Sender<Request> {
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        for request in requests {
            if protocol::send(&mut input, &request).is_err() {
                return;
            }
        }
    });
    sender
}

/// Starts a thread that passes on the worker's greeting, and then the body of each reply.
fn spawn_reader(output: ChildStdout) -> Receiver<Vec<u8>> {
    let (sender, messages) = mpsc::channel();
    thread::spawn(move || {
        let mut output = BufReader::new(output);
        let mut next = read_greeting(&mut output);
        while let Some(message) = next {
            if sender.send(message).is_err() {
                return;
            }
            next = protocol::receive(&mut output).ok();
        }
    });
    messages
}

fn read_greeting(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    match output.take(MAX_GREETING_BYTES).read_until(b'\n', &mut line) {
        Ok(0) | Err(_) => None,
        Ok(_) => Some(line),
    }
}

fn error_of(failure: Failure) -> Error {
    let kind = if failure.is_bad_input {
        ErrorKind::Input
    } else {
        ErrorKind::Environment
    };
    Error {
        kind,
        message: failure.message,
        hint: failure.hint,
    }
}
