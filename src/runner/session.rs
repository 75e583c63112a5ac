//! One run's folder, log and child processes.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant, SystemTime};

use rustix::process::Signal;

use super::events::{Event, Events};
use super::tally::Tally;
use super::{DetectedRunner, RunRequest};
use crate::config::RunnerKind;
use crate::domain::{Error, Job, Result};
use crate::process::{self, POLL_INTERVAL, ProcessGroup, WorkFolder};

const EXCERPT_LINES: usize = 14;
const OWN_TIMEOUT: Duration = Duration::from_secs(600);
const REPORT_INTERVAL: Duration = Duration::from_millis(80);

pub struct Session<'a> {
    pub runner: &'a DetectedRunner,
    pub request: &'a RunRequest<'a>,
    pub job: &'a Job,
    /// By the file system's clock, which lags the real one.
    pub started: SystemTime,
    folder: WorkFolder,
    log: File,
    timed: Cell<bool>,
}

pub enum ProcessEnd {
    Exited(ExitStatus),
    Hung(Duration),
    OutOfTime,
}

impl ProcessEnd {
    pub fn code(&self) -> Option<i32> {
        if let Self::Exited(status) = self {
            status.code()
        } else {
            None
        }
    }
}

impl<'a> Session<'a> {
    pub fn new(
        runner: &'a DetectedRunner,
        request: &'a RunRequest<'a>,
        job: &'a Job,
    ) -> Result<Self> {
        let folder = WorkFolder::new()?;
        let log = File::options()
            .create(true)
            .append(true)
            .open(folder.path().join("log"))?;
        Ok(Self {
            runner,
            request,
            job,
            started: log.metadata()?.modified()?,
            folder,
            log,
            timed: Cell::new(true),
        })
    }

    /// Frees the next command from the deadline and from a short timeout: it is ours, and not the project's.
    pub fn untimed(&self) -> &Self {
        self.timed.set(false);
        self
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn directory(&self) -> PathBuf {
        self.request
            .root
            .join(&self.runner.directory)
            .components()
            .collect()
    }

    pub fn arguments(&self) -> impl Iterator<Item = &String> {
        self.runner
            .settings
            .arguments
            .iter()
            .chain(self.request.arguments)
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = process::command(program);
        command
            .current_dir(self.directory())
            .env("PWD", self.directory());
        command
    }

    pub fn shell(&self, script: &str) -> Command {
        let mut shell = self.command("sh");
        shell.args(["-c", script, "sh"]);
        shell
    }

    /// Runs the configured command that makes a scratch checkout ready, and says what went wrong, if anything.
    pub fn set_up(&self) -> Result<Option<Error>> {
        let setup = self
            .runner
            .settings
            .setup
            .as_ref()
            .filter(|_| self.request.root != self.runner.origin);
        setup.map_or(Ok(None), |setup| {
            self.step(&mut self.shell(setup), "the set-up command")
        })
    }

    /// Runs something that reports no tests.
    pub fn wait(&self, command: &mut Command, what: &str) -> Result<ProcessEnd> {
        self.watch(command, &mut |_| {
            self.job.report(&format!("running {what}"), 0, 0);
            Ok(false)
        })
    }

    /// As [`Self::wait`], and says what went wrong, if anything.
    pub fn step(&self, command: &mut Command, what: &str) -> Result<Option<Error>> {
        let end = self.wait(command, what)?;
        Ok((end.code() != Some(0)).then(|| self.failure(what, &end)))
    }

    pub fn require(&self, command: &mut Command, what: &str) -> Result<()> {
        self.step(command, what)?.map_or(Ok(()), Err)
    }

    /// Runs something that writes events. `measure` gets those that are not about results.
    pub(super) fn listen(
        &self,
        command: &mut Command,
        events: &mut Events,
        tally: &mut Tally,
        measure: &mut dyn FnMut(Event),
    ) -> Result<ProcessEnd> {
        let mut drain = |report: bool| {
            let mut heard = false;
            while let Some(event) = events.next()? {
                heard = true;
                tally.take(event).into_iter().for_each(&mut *measure);
            }
            if report {
                tally.report(
                    &format!("starting {}", self.runner.kind.into_str()),
                    self.job,
                );
            }
            Ok(heard)
        };
        let end = self.watch(command, &mut drain)?;
        drain(false).map(|_| end)
    }

    /// `poll` is told when to report progress, and says whether there was any.
    pub fn watch(
        &self,
        command: &mut Command,
        poll: &mut dyn FnMut(bool) -> Result<bool>,
    ) -> Result<ProcessEnd> {
        self.job.check_cancelled()?;
        let mut family = ProcessGroup::start(command, &self.folder, &self.log)?;
        let (mut heard, mut reported, timed) =
            (Instant::now(), Instant::now(), self.timed.replace(true));
        let timeout =
            self.runner
                .settings
                .timeout
                .max(if timed { Duration::ZERO } else { OWN_TIMEOUT });
        loop {
            let report = reported.elapsed() > REPORT_INTERVAL;
            reported = if report { Instant::now() } else { reported };
            heard = if poll(report)? { Instant::now() } else { heard };
            // After Ctrl-C a child's death is our doing, so this comes first.
            self.job.check_cancelled()?;
            if let Some(status) = family.status()? {
                return Ok(ProcessEnd::Exited(status));
            }
            if timed
                && self
                    .request
                    .deadline
                    .is_some_and(|deadline| Instant::now() > deadline)
            {
                return Ok(ProcessEnd::OutOfTime);
            }
            if heard.elapsed() > timeout {
                if self.runner.kind == RunnerKind::Pytest {
                    // Our plugin answers with its stack.
                    family.signal(Signal::USR2);
                    std::thread::sleep(10 * POLL_INTERVAL);
                }
                return Ok(ProcessEnd::Hung(timeout));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    pub fn output(&self) -> String {
        let log = fs::read(self.file("log")).unwrap_or_default();
        anstream::adapter::strip_str(&String::from_utf8_lossy(&log)).to_string()
    }

    /// With the lines of the output that most likely say why.
    pub fn failure(&self, what: &str, end: &ProcessEnd) -> Error {
        let headline = match end {
            ProcessEnd::Exited(status) => format!("{what} failed ({status})"),
            ProcessEnd::Hung(limit) => {
                format!(
                    "{what} timed out after {}s; --timeout or test.timeout allows longer",
                    limit.as_secs_f32()
                )
            }
            ProcessEnd::OutOfTime => format!("{what} ran out of time"),
        };
        let output = self.output();
        let lines: Vec<_> = output
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let marks = [
            "[ERROR] COMPILATION ERROR",
            ": error: ",
            "[ERROR] Failed to execute",
            "FAILURE: ",
            "[ERROR] ",
        ];
        let start = marks
            .iter()
            .find_map(|mark| lines.iter().position(|line| line.contains(mark)));
        let excerpt = lines[start.unwrap_or(lines.len().saturating_sub(EXCERPT_LINES))..]
            .iter()
            .take(EXCERPT_LINES);
        let message = [headline.as_str()]
            .into_iter()
            .chain(excerpt.copied())
            .collect::<Vec<_>>()
            .join("\n");
        self.pointing_to_log(Error::environment(message))
    }

    pub fn pointing_to_log(&self, error: Error) -> Error {
        error.hint(format!(
            "the whole output is in {}",
            self.request.log.display()
        ))
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let _the_results_matter_more = fs::copy(self.file("log"), self.request.log);
    }
}
