//! The worker's process. Whatever becomes of it, we get an error and go on living.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use etcetera::BaseStrategy;
use serde::de::DeserializeOwned;

use super::protocol::{self, Failure, Reply, Request};
use crate::config::Torch;
use crate::domain::text::clipped;
use crate::domain::{Context, Error, ErrorKind, Job, Result};
use crate::process::{self, POLL_INTERVAL};

const PROGRAM: &str = "forewarn-torch";
const INSTALL: &str = "run scripts/install-torch in forewarn's source folder";

pub struct Worker {
    child: Child,
    requests: Sender<Request>,
    replies: Receiver<Vec<u8>>,
    log: File,
    timeout: Duration,
}

pub fn find(config: &Torch) -> Result<PathBuf> {
    let found = match &config.worker {
        Some(path) => Some(path.clone()).filter(|path| path.is_file()),
        None => {
            let beside = std::env::current_exe()
                .ok()
                .map(|ours| ours.with_file_name(PROGRAM));
            let installed = etcetera::choose_base_strategy()
                .ok()
                .map(|base| base.data_dir().join("forewarn/bin"));
            let mut places = beside
                .into_iter()
                .chain(installed.map(|folder| folder.join(PROGRAM)));
            places
                .find(|path| path.is_file())
                .or_else(|| which::which_global(PROGRAM).ok())
        }
    };
    found.ok_or_else(|| {
        let place = config
            .worker
            .as_ref()
            .map(|path| format!(" at {}", path.display()))
            .unwrap_or_default();
        Error::environment(format!(
            "the libtorch worker, {PROGRAM}, is not installed{place}"
        ))
        .hint(INSTALL)
    })
}

impl Worker {
    pub fn start(config: &Torch, job: &Job) -> Result<Self> {
        let (program, log) = (find(config)?, tempfile::tempfile()?);
        let mut command = process::command(&program);
        command
            .arg(&config.device.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log.try_clone()?);
        let started = command
            .spawn()
            .or_environment(format_args!("cannot run {}", program.display()));
        let mut child = started.map_err(|error| error.hint(INSTALL))?;

        // A stuck worker blocks these threads, and never us.
        let (mut input, output) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .expect("both are piped");
        let ((requests, unsent), (heard, replies)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            unsent
                .iter()
                .try_for_each(|request| protocol::send(&mut input, &request))
        });
        std::thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            let greeting = output
                .by_ref()
                .take(200)
                .read_until(b'\n', &mut line)
                .ok()
                .filter(|read| *read > 0);
            let replies = std::iter::from_fn(|| protocol::receive(&mut output).ok());
            greeting
                .map(|_| line)
                .into_iter()
                .chain(replies)
                .try_for_each(|message| heard.send(message))
        });

        let mut worker = Self {
            child,
            requests,
            replies,
            log,
            timeout: config.timeout,
        };
        job.report("Starting libtorch", 0, 0);
        let greeting = worker
            .next_message(job)
            .map_err(|error| error.hint(INSTALL))?;
        let (theirs, ours) = (String::from_utf8_lossy(&greeting), protocol::greeting());
        if theirs.trim() != ours {
            let (path, theirs) = (program.display(), clipped(theirs.trim(), 60));
            return Err(Error::environment(format!(
                "{path} is of another version: `{theirs}`, not `{ours}`"
            ))
            .hint(INSTALL));
        }
        Ok(worker)
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: Request, job: &Job) -> Result<T> {
        let _a_dead_worker_shows_below = self.requests.send(request);
        loop {
            match protocol::decode(&self.next_message(job)?) {
                Some(Reply::Progress {
                    activity,
                    done,
                    total,
                }) => job.report(&activity, done, total),
                Some(Reply::Done(answer)) => return Ok(answer),
                Some(Reply::Failed(Failure {
                    is_bad_input,
                    message,
                    hint,
                })) => {
                    let kind = if is_bad_input {
                        ErrorKind::Input
                    } else {
                        ErrorKind::Environment
                    };
                    return Err(Error {
                        kind,
                        message,
                        hint,
                    });
                }
                None => {
                    return Err(
                        Error::environment("the libtorch worker's reply makes no sense")
                            .hint(INSTALL),
                    );
                }
            }
        }
    }

    fn next_message(&mut self, job: &Job) -> Result<Vec<u8>> {
        let asked = Instant::now();
        while asked.elapsed() < self.timeout {
            job.check_cancelled()?;
            match self.replies.recv_timeout(POLL_INTERVAL) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    if let Some(status) = self.child.try_wait()? {
                        return Err(self.cause_of_death(status));
                    }
                    std::thread::sleep(POLL_INTERVAL);
                }
            }
        }
        let silence = format!(
            "the libtorch worker said nothing for {:?}, and was stopped",
            self.timeout
        );
        Err(Error::environment(silence).hint("on a slow machine, raise torch.timeout"))
    }

    fn cause_of_death(&mut self, status: std::process::ExitStatus) -> Error {
        if status.signal() == Some(signal_hook::consts::SIGKILL) {
            return Error::environment(
                "the libtorch worker was killed, most likely for lack of memory",
            );
        }
        let mut said = Vec::new();
        let _the_status_will_do = self
            .log
            .rewind()
            .and_then(|()| self.log.read_to_end(&mut said));
        let said = String::from_utf8_lossy(&said);
        let last = said
            .trim()
            .lines()
            .last()
            .map(|line| format!(": {}", clipped(line, 300)))
            .unwrap_or_default();
        Error::environment(format!("the libtorch worker stopped ({status}){last}"))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _already_gone = self.child.kill().and_then(|()| self.child.wait());
    }
}
