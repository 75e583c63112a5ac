//! A child process and everything that it starts, which are ended together.

use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process_group};

use super::marking;
use super::work_folder::WorkFolder;
use crate::domain::{Context, Result};

/// How long processes get to end by themselves before they are killed.
const GRACE_PERIOD: Duration = Duration::from_secs(2);
/// How long to sleep between two looks at something that we wait for.
pub const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Dropping this asks all the processes to end, and then kills those that have not.
pub struct ProcessGroup {
    leader: Child,
    work_folder: PathBuf,
}

impl ProcessGroup {
    /// Output goes to a file, so that a child that lingers holds no pipe of ours.
    pub fn start(command: &mut Command, work_folder: &WorkFolder, log: &File) -> Result<Self> {
        command.process_group(0);
        command.stdout(log.try_clone()?).stderr(log.try_clone()?);
        Self::spawn(command, work_folder)
    }

    /// Only our own group may read the terminal, so the child stays in that. All that it prints
    /// goes to stderr, since stdout is for our results.
    pub fn start_on_terminal(command: &mut Command, work_folder: &WorkFolder) -> Result<Self> {
        command.stdin(Stdio::inherit()).stdout(std::io::stderr());
        Self::spawn(command, work_folder)
    }

    fn spawn(command: &mut Command, work_folder: &WorkFolder) -> Result<Self> {
        marking::mark(command, work_folder.path());
        let program = command.get_program().display().to_string();
        let leader = command
            .spawn()
            .or_environment(format_args!("cannot run {program}"))?;
        Ok(Self {
            leader,
            work_folder: work_folder.path().into(),
        })
    }

    /// How the process that we started ended, or `None` while it runs.
    pub fn status(&mut self) -> Result<Option<ExitStatus>> {
        Ok(self.leader.try_wait()?)
    }

    pub fn signal(&mut self, signal: Signal) {
        let leader = Pid::from_child(&self.leader);
        // A child on the terminal leads no group.
        if kill_process_group(leader, signal).is_err() && matches!(self.status(), Ok(None)) {
            // This fails only if it has just ended.
            let _ = kill_process(leader, signal);
        }
    }

    fn has_running_members(&mut self) -> bool {
        let leader_is_running = matches!(self.status(), Ok(None));
        leader_is_running || test_kill_process_group(Pid::from_child(&self.leader)).is_ok()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.signal(Signal::TERM);
        let asked = Instant::now();
        while asked.elapsed() < GRACE_PERIOD && self.has_running_members() {
            std::thread::sleep(POLL_INTERVAL);
        }
        self.signal(Signal::KILL);
        marking::kill_marked(&self.work_folder);
        // The leader may have been reaped already.
        let _ = self.leader.wait();
    }
}
