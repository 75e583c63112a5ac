//! What a tab is, and what all tabs share.

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use super::editor::Place;
use super::keys::{Action, Keymap, Offer};
use super::task::{Task, needs_cleanup};
use super::theme::Theme;
use crate::domain::text::printable;
use crate::domain::{Error, Outcome, Progress, Result};
use crate::ops::test::Order;
use crate::ops::{self, Workspace};
use crate::runner::Finished;

pub struct Shared {
    pub workspace: Workspace,
    pub theme: Theme,
    pub keymap: Keymap,
    /// Shown in the footer until the next key.
    pub notice: Option<Line<'static>>,
    pub edit_request: Option<Place>,
    /// One test run at a time, whichever tab started it.
    pub tests: Task<Finished>,
}

impl Shared {
    pub fn edit(&mut self, path: &str, line: u32) {
        self.edit_request = self.or_complain(Place::in_work_tree(&self.workspace, path, line));
    }

    pub fn run_tests(&mut self, order: Order) {
        if self.tests.is_running() {
            return self.tell(format!("Tests are running; {} stops them", self.keymap.key(Action::Cancel)));
        }
        let workspace = self.workspace.clone();
        self.tests.queue(move |job, emit| {
            let _until_done = needs_cleanup();
            ops::test::run(&workspace, &order, job).map(emit)
        });
    }

    /// Says whether there is news.
    pub fn poll_tests(&mut self) -> bool {
        let announced = self.tests.take_announcement().map(|news| self.tell(news)).is_some();
        let Some(finished) = self.tests.poll().pop() else { return announced };
        match finished.and_then(|finished| finished.broken.map_or(Ok((finished.observations, finished.notes)), Err)) {
            Err(error) => self.complain(&error),
            Ok((seen, notes)) => {
                let style = if seen.count(Outcome::Fail) > 0 { self.theme.error } else { self.theme.covered };
                let triage = format!("{} ranks the suspects", self.keymap.key(Action::Triage));
                let said: Vec<_> = [seen.tally()]
                    .into_iter()
                    .chain((seen.count(Outcome::Fail) > 0).then_some(triage))
                    .chain(notes)
                    .collect();
                self.notice = Some(Line::styled(printable(&said.join("; ")), style));
            }
        }
        true
    }

    pub fn tell(&mut self, news: impl AsRef<str>) {
        self.notice = Some(Line::styled(printable(news.as_ref()), self.theme.accent));
    }

    pub fn complain(&mut self, error: &Error) {
        self.notice = Some(Line::styled(printable(&error.one_line()), self.theme.error));
    }

    pub fn or_complain<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.complain(error)).ok()
    }
}

pub trait Tab {
    fn title(&self) -> &'static str;

    /// Called when the tab is first shown, and when it is shown after the repository changed.
    fn refresh(&mut self, shared: &mut Shared);

    /// Called often while the tab is the one shown.
    fn tend(&mut self, _: &mut Shared) {}

    /// Stops the tab's own long work.
    fn cancel(&mut self) {}

    /// Takes in what background work has finished, and says whether that changes the picture.
    fn poll(&mut self, shared: &mut Shared) -> bool;

    fn is_busy(&self) -> bool;

    fn progress(&self) -> Option<Progress>;

    /// What works here now besides moving, most useful first.
    fn offers(&self) -> Vec<Offer>;

    fn act(&mut self, action: Action, shared: &mut Shared);

    fn click(&mut self, at: Position, shared: &mut Shared);

    /// While there is one, it replaces the footer and keys go to [`Tab::type_key`].
    fn prompt(&self, _: &Shared) -> Option<Line<'static>> {
        None
    }

    fn type_key(&mut self, _: KeyEvent, _: &mut Shared) {}

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &Shared);
}
