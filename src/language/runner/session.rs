//! The temporary folder, the log and the child processes of one run.

use std::cell::{Cell, RefCell};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant, SystemTime};

use serde::de::DeserializeOwned;

use super::events::EventReader;
use super::log_copy::copy_log;
use super::log_tail::LogTail;
use super::request::RunRequest;
use super::setup::RunnerSetup;
use crate::domain::{Context, Error, Job, Result};
use crate::process::{self, POLL_INTERVAL, ProcessGroup, WorkFolder};

/// How many lines of output an error quotes.
const EXCERPT_LINES: usize = 14;
/// The least time that a command of our own gets, however short `test.timeout` is.
const OWN_COMMAND_TIMEOUT: Duration = Duration::from_secs(600);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);
/// A long command is looked at less often, since each look costs CPU time.
const LONGEST_PAUSE: Duration = Duration::from_millis(50);
/// How long a hung process gets to write down its stack before it is ended.
const STACK_DUMP_TIME: Duration = Duration::from_millis(100);

/// Runs the commands of one request, one after another. Their output goes to one log.
pub struct Session<'a> {
    pub setup: &'a RunnerSetup,
    pub request: &'a RunRequest<'a>,
    pub job: &'a Job,
    /// When the session began, by the file system's clock, which lags the real one.
    pub started: SystemTime,
    folder: WorkFolder,
    log: File,
    /// See [`Session::untimed`].
    next_command_is_untimed: Cell<bool>,
    /// See [`Session::on_terminal`].
    next_command_is_on_terminal: Cell<bool>,
    /// See [`Session::end_command`].
    command_must_end: Cell<bool>,
    log_tail: RefCell<LogTail>,
}

/// Why we stopped waiting for a process.
pub enum ProcessEnd {
    Exited(ExitStatus),
    /// It showed no progress for this long.
    Hung(Duration),
    /// The request's deadline passed, or the rest of the run was not wanted.
    OutOfTime,
}

/// What a watcher is told each time that it is asked for news.
pub(super) struct Poll {
    pub is_progress_due: bool,
}

impl ProcessEnd {
    /// The exit code, if the process exited by itself.
    pub fn code(&self) -> Option<i32> {
        match self {
            Self::Exited(status) => status.code(),
            Self::Hung(_) | Self::OutOfTime => None,
        }
    }

    pub fn succeeded(&self) -> bool {
        self.code() == Some(0)
    }
}

impl<'a> Session<'a> {
    pub fn new(setup: &'a RunnerSetup, request: &'a RunRequest<'a>, job: &'a Job) -> Result<Self> {
        let folder = WorkFolder::new()?;
        let log = File::options()
            .create(true)
            .append(true)
            .open(folder.path().join("log"))?;
        let is_shown = request.plan.options.shows_output;
        let log_tail = LogTail::open(&folder.path().join("log"), setup.read_phase, is_shown)?;
        Ok(Self {
            log_tail: log_tail.into(),
            next_command_is_on_terminal: Cell::new(false),
            command_must_end: Cell::new(false),
            setup,
            request,
            job,
            started: log.metadata()?.modified()?,
            folder,
            log,
            next_command_is_untimed: Cell::new(false),
        })
    }

    /// Frees the next command from the deadline and from a short timeout. This is for commands
    /// that are ours and not the project's.
    pub fn untimed(&self) -> &Self {
        self.next_command_is_untimed.set(true);
        self
    }

    /// Gives the next command the user's keyboard and screen. Nothing of it is logged, and it never
    /// counts as hung, since it may be waiting for the user.
    pub fn on_terminal(&self) {
        self.next_command_is_on_terminal.set(true);
    }

    /// Ends the running command as if its time were up.
    pub(super) fn end_command(&self) {
        self.command_must_end.set(true);
    }

    /// Says what the runner is doing while no test has started.
    pub(super) fn phase(&self) -> String {
        match &self.log_tail.borrow().phase {
            Some(phase) => format!("{}: {phase}", self.setup.name),
            None => format!("starting {}", self.setup.name),
        }
    }

    /// The path of a file in the session's temporary folder.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The folder in which commands start.
    pub fn directory(&self) -> PathBuf {
        // Collecting the components drops the slash that joining an empty path leaves.
        self.request
            .root
            .join(&self.setup.directory)
            .components()
            .collect()
    }

    pub fn is_in_scratch_checkout(&self) -> bool {
        self.request.root != self.setup.user_checkout
    }

    /// Whether the runner's usual start may be skipped. In CI, no later run would gain by what this
    /// one leaves behind.
    pub fn may_run_warm(&self) -> bool {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        self.setup.settings.warm && !is_set("CI") && !is_set("FOREWARN_COLD")
    }

    /// The configured arguments for the runner, and then those from the command line.
    pub fn arguments(&self) -> impl Iterator<Item = &String> {
        self.setup
            .settings
            .arguments
            .iter()
            .chain(self.request.arguments)
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = process::command(program);
        command.current_dir(self.directory());
        command.env("PWD", self.directory());
        command.envs(self.setup.variables.iter().cloned());
        command
    }

    /// A shell that runs the script. Arguments that are added to it become `"$@"`.
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = self.command("sh");
        shell.args(["-c", script, "sh"]);
        shell
    }

    /// Runs the configured command that makes a scratch checkout ready, and gives its failure.
    pub fn run_setup_command(&self) -> Result<Option<Error>> {
        match &self.setup.settings.setup {
            Some(script) if self.is_in_scratch_checkout() => {
                self.attempt(&mut self.shell(script), "the set-up command")
            }
            _ => Ok(None),
        }
    }

    /// Runs a command that reports no tests. `what` names it in the progress display.
    pub fn wait(&self, command: &mut Command, what: &str) -> Result<ProcessEnd> {
        self.wait_showing(command, &format!("running {what}"))
    }

    pub(super) fn wait_showing(&self, command: &mut Command, activity: &str) -> Result<ProcessEnd> {
        self.watch(command, &mut |_| {
            self.job.report(activity, 0, 0);
            Ok(false)
        })
    }

    /// Runs a command that appends one JSON object a line to the file `events`, and passes each on.
    /// Only the deadline bounds it.
    pub fn follow<Event: DeserializeOwned>(
        &self,
        command: &mut Command,
        events: &Path,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<ProcessEnd> {
        let mut reader = EventReader::create(events)?;
        let mut pass_on_events = || -> Result<()> {
            while let Some(line) = reader.next_line()? {
                on_event(serde_json::from_slice(&line).or_environment("cannot read an event")?);
            }
            Ok(())
        };
        let end = self.watch(command, &mut |_| {
            pass_on_events()?;
            Ok(true)
        })?;
        pass_on_events()?;
        Ok(end)
    }

    /// Runs a command as [`Session::wait`] does, and gives its failure, if it fails.
    pub fn attempt(&self, command: &mut Command, what: &str) -> Result<Option<Error>> {
        let end = self.wait(command, what)?;
        if end.succeeded() {
            return Ok(None);
        }
        Ok(Some(self.failure(what, &end)))
    }

    /// Runs a command that must succeed.
    pub fn require(&self, command: &mut Command, what: &str) -> Result<()> {
        match self.attempt(command, what)? {
            Some(failure) => Err(failure),
            None => Ok(()),
        }
    }

    /// Runs a command until it exits, hangs or runs out of time. `has_news` is called all the
    /// while, and the command counts as hung once that has said no for the whole timeout.
    pub(super) fn watch(
        &self,
        command: &mut Command,
        has_news: &mut dyn FnMut(Poll) -> Result<bool>,
    ) -> Result<ProcessEnd> {
        self.job.check_cancelled()?;
        let is_on_terminal = self.next_command_is_on_terminal.take();
        let mut timeout = self.setup.settings.timeout;
        let mut processes = if is_on_terminal {
            timeout = Duration::MAX;
            self.job.report("", 0, 0);
            ProcessGroup::start_on_terminal(command, &self.folder)?
        } else {
            ProcessGroup::start(command, &self.folder, &self.log)?
        };
        self.command_must_end.set(false);
        let mut deadline = self.request.deadline;
        if self.next_command_is_untimed.take() {
            timeout = timeout.max(OWN_COMMAND_TIMEOUT);
            deadline = None;
        }
        let started = Instant::now();
        let mut last_news = Instant::now();
        let mut last_progress = Instant::now();
        loop {
            let is_progress_due = !is_on_terminal && last_progress.elapsed() > PROGRESS_INTERVAL;
            if is_progress_due {
                last_progress = Instant::now();
            }
            if has_news(Poll { is_progress_due })? {
                last_news = Instant::now();
            }
            // After Ctrl-C a child's death is our doing, so cancellation is checked first.
            self.job.check_cancelled()?;
            let status = processes.status()?;
            self.log_tail.borrow_mut().catch_up(self.job)?;
            if let Some(status) = status {
                return Ok(ProcessEnd::Exited(status));
            }
            let is_late = deadline.is_some_and(|deadline| Instant::now() > deadline);
            if is_late || self.command_must_end.get() {
                return Ok(ProcessEnd::OutOfTime);
            }
            if last_news.elapsed() > timeout {
                if let Some(signal) = self.setup.stack_dump_signal {
                    processes.signal(signal);
                    std::thread::sleep(STACK_DUMP_TIME);
                }
                return Ok(ProcessEnd::Hung(timeout));
            }
            let patience = (started.elapsed() / 50).min(LONGEST_PAUSE);
            std::thread::sleep(patience.max(POLL_INTERVAL));
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.request
            .deadline
            .is_some_and(|deadline| Instant::now() > deadline)
    }

    /// Adds all that another session has logged to this one's log, which is the one that is kept.
    pub fn take_over_log(&self, other: &Session) -> Result<()> {
        std::io::copy(&mut File::open(other.file("log"))?, &mut &self.log)?;
        Ok(())
    }

    /// All that the session's commands have printed, without colours.
    pub fn output(&self) -> String {
        let log = fs::read(self.file("log")).unwrap_or_default();
        anstream::adapter::strip_str(&String::from_utf8_lossy(&log)).to_string()
    }

    /// An error that says how `what` ended, and quotes the output that most likely says why.
    pub fn failure(&self, what: &str, end: &ProcessEnd) -> Error {
        let headline = match end {
            ProcessEnd::Exited(status) => format!("{what} failed ({status})"),
            ProcessEnd::Hung(limit) => {
                format!(
                    "{what} timed out after {}s; --timeout or test.timeout allows longer",
                    limit.as_secs_f32()
                )
            }
            ProcessEnd::OutOfTime => format!("{what} ran out of time; --budget allows longer"),
        };
        self.complaint(&headline)
    }

    /// An error with this first line, which quotes the output that most likely says why.
    pub fn complaint(&self, headline: &str) -> Error {
        let output = self.output();
        let mut lines = vec![headline];
        lines.extend(excerpt(&output, &self.setup.error_markers));
        self.pointing_to_log(Error::environment(lines.join("\n")))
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
        // The results matter more than the log, so a failure to keep it is passed over.
        let _ = copy_log(&self.file("log"), self.request.log);
    }
}

/// The lines from the first that holds the surest marker, or else the last lines.
fn excerpt<'a>(output: &'a str, error_markers: &[&str]) -> Vec<&'a str> {
    let lines: Vec<_> = output
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let marked_line = error_markers
        .iter()
        .find_map(|marker| lines.iter().position(|line| line.contains(marker)));
    let start = marked_line.unwrap_or(lines.len().saturating_sub(EXCERPT_LINES));
    lines.into_iter().skip(start).take(EXCERPT_LINES).collect()
}
