//! The Changes tab: the branch since its merge base, uncommitted work included.

use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use super::diff::DiffView;
use super::keys::{Action, Offer};
use super::tab::{Shared, Tab};
use super::task::Task;
use crate::domain::{ObjectId, Progress};
use crate::git::Uncommitted;

/// Watching every folder of a large working tree would use up the system's watches.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
/// Looking takes at most a tenth of the time, however slow `git status` is.
const REST_PER_LOOK: u32 = 10;

#[derive(Default)]
pub struct ChangesTab {
    view: DiffView,
    tree: Option<ObjectId>,
    looking: Task<(ObjectId, Duration)>,
    next_look: Option<Instant>,
}

impl Tab for ChangesTab {
    fn title(&self) -> &'static str {
        "Changes"
    }

    fn refresh(&mut self, shared: &mut Shared) {
        self.view.refresh(shared);
    }

    fn tend(&mut self, shared: &mut Shared) {
        for (tree, took) in self.looking.poll().into_iter().flatten() {
            self.next_look = Some(Instant::now() + LOOK_INTERVAL.max(took * REST_PER_LOOK));
            if self.tree.replace(tree).is_some_and(|known| known != tree) {
                self.view.refresh(shared);
            }
        }
        if !self.looking.is_running() && self.next_look.is_none_or(|due| Instant::now() > due) {
            let (workspace, started) = (shared.workspace.clone(), Instant::now());
            self.next_look = Some(started + LOOK_INTERVAL * REST_PER_LOOK);
            self.looking.queue(move |_, emit| {
                workspace
                    .snapshot(Uncommitted::WorkTree, None)
                    .map(|now| emit((now.tree, started.elapsed())))
            });
        }
    }

    fn poll(&mut self, shared: &mut Shared) -> bool {
        self.view.poll(shared)
    }

    fn is_busy(&self) -> bool {
        self.view.is_busy()
    }

    fn progress(&self) -> Option<Progress> {
        None
    }

    fn offers(&self) -> Vec<Offer> {
        self.view.offers()
    }

    fn act(&mut self, action: Action, shared: &mut Shared) {
        self.view.act(action, shared);
    }

    fn click(&mut self, at: Position, _: &mut Shared) {
        self.view.click(at);
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &Shared) {
        self.view.draw(frame, area, shared);
    }
}
