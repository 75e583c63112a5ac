//! A child and everything that it starts, ended together.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::WorkFolder;
use crate::domain::{Context, Result};

/// Descendants that leave the process group are still known by this variable.
const MARK: &str = "FOREWARN_WORK_FOLDER";
const GRACE: Duration = Duration::from_secs(2);
pub const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub struct ProcessGroup {
    child: Child,
    folder: PathBuf,
}

impl ProcessGroup {
    /// Output goes to a file, so that a child that lingers holds no pipe of ours.
    pub fn start(command: &mut Command, folder: &WorkFolder, log: &File) -> Result<Self> {
        command
            .process_group(0)
            .env(MARK, folder.path())
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?);
        let program = command.get_program().display().to_string();
        let child = command
            .spawn()
            .or_environment(format_args!("cannot run {program}"))?;
        Ok(Self {
            child,
            folder: folder.path().into(),
        })
    }

    pub fn status(&mut self) -> Result<Option<ExitStatus>> {
        Ok(self.child.try_wait()?)
    }

    pub fn signal(&self, signal: Signal) {
        let _already_gone = kill_process_group(Pid::from_child(&self.child), signal);
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.signal(Signal::TERM);
        let asked = Instant::now();
        while asked.elapsed() < GRACE
            && (matches!(self.status(), Ok(None))
                || test_kill_process_group(Pid::from_child(&self.child)).is_ok())
        {
            std::thread::sleep(POLL_INTERVAL);
        }
        self.signal(Signal::KILL);
        kill_marked(&self.folder);
        let _already_reaped = self.child.wait();
    }
}

pub(super) fn kill_marked(folder: &Path) {
    let mut mark = OsString::from(format!("{MARK}="));
    mark.push(folder);
    let Ok(mut system) = System::new() else {
        return;
    };
    let wanted = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    for process in system
        .processes()
        .values()
        .filter(|process| process.environ().contains(&mark))
    {
        process.kill();
    }
}
