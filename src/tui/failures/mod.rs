//! The Failures tab: groups of failing tests, their suspects, and the source of the selected one.

mod panes;

use std::collections::HashSet;
use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use super::cursor::Cursor;
use super::keys::{Action, Offer};
use super::source::Colouring;
use super::tab::{Shared, Tab};
use super::task::{Task, needs_cleanup};
use crate::domain::{Job, Progress, Result};
use crate::ops::culprit::{self, Answer};
use crate::ops::test::Order;
use crate::ops::triage::{self, Findings, Group, Question, Suspect};
use crate::ops::{self, Workspace};

const CONFIRM_BUDGET: Duration = Duration::from_secs(600);

enum News {
    /// With the newest run that they take into account.
    Findings(Option<i64>, Option<Box<Findings>>),
    Confirmed(Box<Findings>),
    Culprits(Answer),
}

#[derive(Default)]
pub struct Failures {
    findings: Option<Findings>,
    as_of_run: Option<i64>,
    culprits: Option<Answer>,
    /// By path and name, so that they stay dismissed when the ranking is made again.
    dismissed: HashSet<(String, String)>,
    reading: Task<News>,
    working: Task<News>,
    colouring: Task<(String, Colouring)>,
    colours: Option<(String, Colouring)>,
    groups: Cursor,
    suspects: Cursor,
    /// Rows scrolled from the suspect's line, or from the start of the trace.
    scroll: isize,
    shows_trace: bool,
    areas: [Rect; 3],
}

impl Failures {
    fn group(&self) -> Option<&Group> {
        self.findings.as_ref()?.groups.get(self.groups.index)
    }

    fn shown(&self) -> Vec<&Suspect> {
        let all = self.group().into_iter().flat_map(|group| &group.suspects);
        all.filter(|suspect| self.dismissed.is_empty() || !self.dismissed.contains(&key(suspect)))
            .collect()
    }

    fn suspect(&self) -> Option<&Suspect> {
        self.shown().get(self.suspects.index).copied()
    }

    fn start(
        &mut self,
        shared: &mut Shared,
        work: impl FnOnce(&Workspace, &Job) -> Result<News> + Send + 'static,
    ) {
        if self.working.is_running() || shared.tests.is_running() {
            return shared.tell(format!(
                "Tests are running; {} stops them",
                shared.keymap.key(Action::Cancel)
            ));
        }
        let workspace = shared.workspace.clone();
        self.reading.cancel();
        self.working.queue(move |job, emit| {
            let _until_done = needs_cleanup();
            work(&workspace, job).map(emit)
        });
    }

    fn confirm(&mut self, shared: &mut Shared) {
        let (Some(suspect), Some(mut findings)) = (self.suspect(), self.findings.clone()) else {
            return;
        };
        if !suspect.site.has_change() {
            return shared.tell(format!("{} has no change to undo", suspect.site.name));
        }
        let site = suspect.site.id;
        self.start(shared, move |workspace, job| {
            findings.notes.clear();
            triage::confirm(
                workspace,
                &mut findings,
                Some(site),
                CONFIRM_BUDGET,
                &job.prefixed("confirming: ".into()),
            )?;
            Ok(News::Confirmed(findings.into()))
        });
    }

    fn find_culprit(&mut self, shared: &mut Shared) {
        let (Some(findings), Some(group)) = (&self.findings, self.group()) else {
            return;
        };
        let range = match findings.good {
            None => {
                return shared.tell("No good commit is known; try `forewarn culprit GOOD..HEAD`");
            }
            good if good == shared.workspace.repository.head => {
                return shared.tell("HEAD is the good commit, so the cause is not committed yet");
            }
            Some(good) => format!("{good}..HEAD"),
        };
        let tests = group.failures.iter().map(|test| test.id.clone()).collect();
        let question = culprit::Question {
            range,
            tests,
            strategy: Default::default(),
            arguments: findings.arguments.clone(),
        };
        self.start(shared, move |workspace, job| {
            culprit::find(workspace, &question, job).map(News::Culprits)
        });
    }

    fn take(&mut self, news: News, shared: &mut Shared) {
        match news {
            News::Findings(run, findings) => {
                (self.as_of_run, self.findings) = (run, findings.map(|findings| *findings));
                (
                    self.culprits,
                    self.colours,
                    self.groups,
                    self.suspects,
                    self.scroll,
                ) = Default::default();
            }
            News::Confirmed(findings) => {
                let selected = self.suspect().map(key);
                findings.notes.iter().for_each(|note| shared.tell(note));
                self.findings = Some(*findings);
                self.suspects.index = self
                    .shown()
                    .iter()
                    .position(|suspect| Some(key(suspect)) == selected)
                    .unwrap_or(0);
            }
            News::Culprits(answer) => {
                answer.notes.iter().for_each(|note| shared.tell(note));
                self.culprits = Some(answer);
            }
        }
    }

    /// Shows the selected file plain at once, and in colour when that is ready.
    fn colour_source(&mut self) -> bool {
        let wanted = self.suspect().map(|suspect| suspect.site.path.clone()).zip(
            self.findings
                .as_ref()
                .map(|findings| findings.sources.clone()),
        );
        let Some((path, sources)) =
            wanted.filter(|(path, _)| self.colours.as_ref().is_none_or(|(known, _)| known != path))
        else {
            return self
                .colouring
                .poll()
                .into_iter()
                .flatten()
                .map(|colours| self.colours = Some(colours))
                .count()
                > 0;
        };
        self.colours = Some((path.clone(), Colouring::plain(&sources[&path])));
        self.colouring.replace(move |_, emit| {
            emit((path.clone(), Colouring::of(&path, &sources[&path])));
            Ok(())
        });
        true
    }
}

fn key(suspect: &Suspect) -> (String, String) {
    (suspect.site.path.clone(), suspect.site.name.clone())
}

impl Tab for Failures {
    fn title(&self) -> &'static str {
        "Failures"
    }

    fn refresh(&mut self, shared: &mut Shared) {
        let (workspace, known) = (shared.workspace.clone(), self.as_of_run);
        if !self.working.is_running() {
            self.reading.replace(move |job, emit| {
                let run = ops::test::latest_run(&workspace)?;
                if run != known {
                    emit(News::Findings(
                        run,
                        triage::from_record(&workspace, job)?.map(Box::new),
                    ));
                }
                Ok(())
            });
        }
    }

    fn cancel(&mut self) {
        self.working.cancel();
    }

    fn poll(&mut self, shared: &mut Shared) -> bool {
        let was_busy = self.is_busy();
        let announced = self
            .working
            .take_announcement()
            .map(|news| shared.tell(news))
            .is_some();
        let arrived: Vec<_> = self
            .reading
            .poll()
            .into_iter()
            .chain(self.working.poll())
            .collect();
        let changed = announced || !arrived.is_empty();
        for news in arrived {
            shared
                .or_complain(news)
                .into_iter()
                .for_each(|news| self.take(news, shared));
        }
        self.colour_source() | changed | (was_busy != self.is_busy())
    }

    fn is_busy(&self) -> bool {
        self.reading.is_running() || self.working.is_running() || self.colouring.is_running()
    }

    fn progress(&self) -> Option<Progress> {
        self.working.progress()
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = Vec::from_iter(
            self.working
                .is_running()
                .then_some((Action::Cancel, "stop")),
        );
        if self.group().is_some() {
            let trace = if self.shows_trace { "source" } else { "trace" };
            offers.extend([
                (Action::Edit, "edit"),
                (Action::Trace, trace),
                (Action::Rerun, "rerun"),
                (Action::Confirm, "confirm"),
            ]);
            offers.extend([
                (Action::Dismiss, "dismiss"),
                (Action::Culprit, "culprit"),
                (Action::NextFile, "next group"),
            ]);
        }
        offers.extend([(Action::Triage, "triage"), (Action::Test, "run all tests")]);
        offers.extend((!self.dismissed.is_empty()).then_some((Action::Back, "restore dismissed")));
        offers
    }

    fn act(&mut self, action: Action, shared: &mut Shared) {
        let (groups, page) = (
            self.findings
                .as_ref()
                .map_or(0, |findings| findings.groups.len()),
            (self.areas[2].height / 2) as isize,
        );
        match action {
            Action::Test => shared.run_tests(Order::default()),
            Action::Triage => self.start(shared, |workspace, job| {
                let findings = triage::investigate(workspace, &Question::default(), job)?;
                Ok(News::Findings(
                    ops::test::latest_run(workspace)?,
                    Some(findings.into()),
                ))
            }),
            Action::Rerun | Action::Confirm | Action::Culprit | Action::Edit if groups == 0 => {
                shared.tell("No test is failing")
            }
            Action::Edit | Action::Open => self
                .suspect()
                .into_iter()
                .for_each(|suspect| shared.edit(&suspect.site.path, suspect.focus())),
            Action::Rerun => self.findings.iter().for_each(|findings| {
                let only = Some(
                    findings
                        .failures()
                        .chain(&findings.flaky)
                        .map(|test| test.id.clone())
                        .collect(),
                );
                shared.run_tests(Order {
                    only,
                    arguments: findings.arguments.clone(),
                    ..Order::default()
                });
            }),
            Action::Confirm => self.confirm(shared),
            Action::Culprit => self.find_culprit(shared),
            Action::Dismiss => self.dismissed.extend(self.suspect().map(key)),
            Action::Trace => (self.shows_trace, self.scroll) = (!self.shows_trace, 0),
            Action::Back if self.shows_trace => (self.shows_trace, self.scroll) = (false, 0),
            Action::Back => self.dismissed.clear(),
            Action::PageUp => self.scroll -= page,
            Action::PageDown => self.scroll += page,
            Action::Up if self.shows_trace => self.scroll -= 1,
            Action::Down if self.shows_trace => self.scroll += 1,
            Action::NextFile | Action::PreviousFile => {
                let step = if action == Action::NextFile {
                    1
                } else {
                    groups.saturating_sub(1)
                };
                (self.groups.index, self.suspects.index, self.scroll) =
                    ((self.groups.index + step) % groups.max(1), 0, 0);
            }
            _ => {
                self.suspects.act(action, self.shown().len());
                self.scroll = 0;
            }
        }
        self.suspects.index = self
            .suspects
            .index
            .min(self.shown().len().saturating_sub(1));
    }

    fn click(&mut self, at: Position, _: &mut Shared) {
        let [groups, suspects, _] = self.areas;
        if groups.contains(at) {
            self.groups.click(
                (at.y - groups.y).into(),
                self.findings
                    .as_ref()
                    .map_or(0, |findings| findings.groups.len()),
            );
            (self.suspects.index, self.scroll) = (0, 0);
        } else if suspects.contains(at) {
            self.suspects
                .click((at.y - suspects.y).into(), self.shown().len());
            self.scroll = 0;
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, shared: &Shared) {
        self.draw_panes(frame, area, shared);
    }
}
