//! What a tab is, and what all tabs share.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};

use crossterm::event::KeyEvent;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use super::editor::Place;
use super::keys::{Action, Keymap, Offer};
use super::task::{Task, needs_cleanup};
use super::theme::Theme;
use crate::domain::text::printable;
use crate::domain::{Error, Outcome, Progress, Result, TestId, TestResult};
use crate::ops::test::{Order, Tested};
use crate::ops::{self, Workspace};

pub struct Shared {
    pub workspace: Workspace,
    pub theme: Theme,
    pub keymap: Keymap,
    /// Shown in the footer until the next key.
    pub notice: Option<Line<'static>>,
    pub edit_request: Option<Place>,
    /// One test run at a time, whichever tab started it.
    pub tests: Task<Tested>,
    /// Of the latest run, as they come in.
    pub outcomes: HashMap<TestId, Outcome>,
    arriving: Option<Receiver<TestResult>>,
    pub wants_failures: bool,
}

impl Shared {
    pub fn new(workspace: Workspace) -> Result<Self> {
        let (theme, keymap) = (
            Theme::load(&workspace.config.tui)?,
            Keymap::new(&workspace.config.tui.keys)?,
        );
        let (notice, edit_request, tests, outcomes, arriving, wants_failures) = Default::default();
        Ok(Self {
            workspace,
            theme,
            keymap,
            notice,
            edit_request,
            tests,
            outcomes,
            arriving,
            wants_failures,
        })
    }

    /// A function counts as failed if any of its parameter sets has.
    fn note(&mut self, result: &TestResult) {
        self.outcomes.insert(result.id.clone(), result.outcome);
        let function = self
            .outcomes
            .entry(TestId(result.id.without_parameters().into()))
            .or_insert(result.outcome);
        *function = if result.is_failure() {
            Outcome::Fail
        } else {
            *function
        };
    }

    pub fn edit(&mut self, path: &str, line: u32) {
        self.edit_request = self.or_complain(Place::in_work_tree(&self.workspace, path, line));
    }

    pub fn run_tests(&mut self, order: Order) {
        if self.tests.is_running() {
            return self.tell(format!(
                "Tests are running; {} stops them",
                self.keymap.key(Action::Cancel)
            ));
        }
        let (workspace, (witness, arriving)) = (self.workspace.clone(), mpsc::channel());
        (self.outcomes, self.arriving) = (HashMap::new(), Some(arriving));
        self.tests.queue(move |job, emit| {
            let _until_done = needs_cleanup();
            ops::test::run(&workspace, &order, &job.sending_results_to(witness)).map(emit)
        });
    }

    /// Says whether there is news.
    pub fn poll_tests(&mut self) -> bool {
        let announced = self
            .tests
            .take_announcement()
            .map(|news| self.tell(news))
            .is_some();
        let arrived: Vec<_> = self.arriving.iter().flat_map(Receiver::try_iter).collect();
        arrived.iter().for_each(|result| self.note(result));
        let Some(finished) = self
            .tests
            .poll()
            .pop()
            .map(|tested| tested.map(|tested| tested.finished))
        else {
            return announced || !arrived.is_empty();
        };
        finished
            .iter()
            .flat_map(|finished| &finished.observations.results)
            .for_each(|result| self.note(result));
        match finished.and_then(|finished| {
            finished
                .broken
                .map_or(Ok((finished.observations, finished.notes)), Err)
        }) {
            Err(error) => self.complain(&error),
            Ok((seen, notes)) => {
                let style = if seen.count(Outcome::Fail) > 0 {
                    self.theme.error
                } else {
                    self.theme.covered
                };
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
