//! Finds the descendants of a run that have left its process group, by a variable that they all
//! inherit.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// Its value is the work folder of the run.
const MARK_VARIABLE: &str = "FOREWARN_WORK_FOLDER";

pub fn mark(command: &mut Command, work_folder: &Path) {
    command.env(MARK_VARIABLE, work_folder);
}

/// Kills every process that was started for the work folder.
pub fn kill_marked(work_folder: &Path) {
    let mut mark = OsString::from(format!("{MARK_VARIABLE}="));
    mark.push(work_folder);
    let Ok(mut system) = System::new() else {
        return;
    };
    let environments_only = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, environments_only);
    for process in system.processes().values() {
        if process.environ().contains(&mark) {
            process.kill();
        }
    }
}
