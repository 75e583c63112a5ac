//! Notices edits to the working tree.

use std::time::{Duration, Instant};

use super::task::Task;
use crate::domain::ObjectId;
use crate::ops::Workspace;
use crate::ops::view::repository;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(10);
/// A pause is at least so many times as long as the scan before it, however slow `git status` is.
const PAUSE_PER_SCAN_TIME: u32 = 10;

/// Notices edits by scanning the working tree again and again.
///
/// Watching every folder of a large working tree instead would use up the system's watches.
#[derive(Default)]
pub struct WorkingTreeScanner {
    scanning: Task<Scan>,
    known_tree: Option<ObjectId>,
    next_scan: Option<Instant>,
}

struct Scan {
    tree: ObjectId,
    duration: Duration,
}

impl WorkingTreeScanner {
    /// Whether a scan has just found other contents than the scan before it.
    pub fn take_change(&mut self) -> bool {
        let Some(Ok(scan)) = self.scanning.take_result() else {
            return false;
        };
        let pause = SHORTEST_PAUSE.max(scan.duration * PAUSE_PER_SCAN_TIME);
        self.next_scan = Some(Instant::now() + pause);
        let previous_tree = self.known_tree.replace(scan.tree);
        previous_tree.is_some_and(|tree| tree != scan.tree)
    }

    pub fn scan_if_due(&mut self, workspace: &Workspace) {
        let now = Instant::now();
        let is_due = self.next_scan.is_none_or(|due| now > due);
        if !is_due || self.scanning.is_running() {
            return;
        }
        // A scan that succeeds sets a time of its own.
        self.next_scan = Some(now + PAUSE_AFTER_FAILURE);
        let workspace = workspace.clone();
        self.scanning.queue(move |_| {
            let tree = repository::working_tree_id(&workspace)?;
            let duration = now.elapsed();
            Ok(Scan { tree, duration })
        });
    }
}
