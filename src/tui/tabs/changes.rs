//! The Changes tab, which shows the branch since its merge base, uncommitted work included.

use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use crate::domain::ObjectId;
use crate::ops::Workspace;
use crate::ops::view::repository;
use crate::tui::actions::{Action, KeyHint};
use crate::tui::diff::{self, DiffView};
use crate::tui::shared::SharedState;
use crate::tui::tab::Tab;
use crate::tui::task::Task;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(10);
/// A pause is at least so many times as long as the scan before it, however slow `git status` is.
const PAUSE_PER_SCAN_TIME: u32 = 10;

#[derive(Default)]
pub struct ChangesTab {
    diff: DiffView,
    scanner: WorkingTreeScanner,
}

impl Tab for ChangesTab {
    fn title(&self) -> &'static str {
        "Changes"
    }

    fn actions(&self) -> &'static [Action] {
        diff::ACTIONS
    }

    fn refresh(&mut self, shared: &mut SharedState) {
        self.diff.refresh(shared);
    }

    fn tick(&mut self, shared: &mut SharedState) {
        if self.scanner.take_change() {
            self.diff.refresh(shared);
        }
        self.scanner.scan_if_due(&shared.workspace);
    }

    fn poll(&mut self, shared: &mut SharedState) -> bool {
        self.diff.poll(shared)
    }

    fn is_busy(&self) -> bool {
        self.diff.is_busy()
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        self.diff.key_hints()
    }

    fn handle_action(&mut self, action: Action, shared: &mut SharedState) {
        self.diff.handle_action(action, shared);
    }

    fn click(&mut self, position: Position) {
        self.diff.click(position);
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &SharedState) {
        self.diff.draw(frame, area, shared);
    }
}

/// Notices edits by scanning the working tree again and again.
///
/// Watching every folder of a large working tree instead would use up the system's watches.
#[derive(Default)]
struct WorkingTreeScanner {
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
    fn take_change(&mut self) -> bool {
        let Some(Ok(scan)) = self.scanning.take_result() else {
            return false;
        };
        let pause = SHORTEST_PAUSE.max(scan.duration * PAUSE_PER_SCAN_TIME);
        self.next_scan = Some(Instant::now() + pause);
        let previous_tree = self.known_tree.replace(scan.tree);
        previous_tree.is_some_and(|tree| tree != scan.tree)
    }

    fn scan_if_due(&mut self, workspace: &Workspace) {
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
