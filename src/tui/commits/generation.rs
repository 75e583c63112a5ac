//! Generating tests for one commit, and then looking through them.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::domain::text::{pluralize, printable};
use crate::domain::{
    CommitId, CommitLabel, GeneratedTest, GenerationVerdict, Progress, Result, TestId,
};
use crate::generate::Suite;
use crate::ops::generate::{self, GenerationReport};
use crate::ops::label;
use crate::tui::cursor::Cursor;
use crate::tui::keys::{Action, Offer};
use crate::tui::source::Colouring;
use crate::tui::tab::Shared;
use crate::tui::task::{Task, needs_cleanup};
use crate::tui::theme::Theme;
use crate::tui::widgets::{list, pane, placeholder, wrapped};

pub struct Generation {
    pub commit: CommitId,
    /// It goes on while the list of commits is shown.
    pub is_shown: bool,
    title: String,
    seed: u32,
    task: Task<Shown>,
    /// What the generator wants known, which stays in sight while it runs.
    warning: String,
    outcome: Option<Result<Shown>>,
    cursor: Cursor,
}

struct Shown {
    trial: GenerationReport,
    /// Each test, with its file's index and its line there.
    tests: Vec<(GeneratedTest, usize, u32)>,
    colourings: Vec<Colouring>,
}

impl Shown {
    fn of(trial: GenerationReport) -> Self {
        let files = &trial.generated.files;
        let lines: Vec<_> = files
            .iter()
            .map(|file| Suite::new(&file.path, &file.source).tests())
            .collect();
        let place = |id: &TestId| {
            lines
                .iter()
                .enumerate()
                .find_map(|(file, tests)| Some((file, tests.iter().find(|test| test.0 == *id)?.1)))
        };
        let tests =
            trial.generated.tests().into_iter().filter_map(|(_, test)| {
                place(&test.id).map(|(file, line)| (test.clone(), file, line))
            });
        let colourings = files
            .iter()
            .map(|file| Colouring::of(&file.path, file.source.as_bytes()))
            .collect();
        Self {
            tests: tests.collect(),
            colourings,
            trial,
        }
    }
}

impl Generation {
    /// Shows the tests on record, or else generates some.
    pub fn open(commit: CommitId, title: String, shared: &Shared) -> Self {
        let (task, warning, outcome, cursor) = Default::default();
        let mut generation = Self {
            commit,
            is_shown: true,
            title,
            seed: 1,
            task,
            warning,
            outcome,
            cursor,
        };
        generation.start(true, shared);
        generation
    }

    fn start(&mut self, may_recall: bool, shared: &Shared) {
        let (workspace, commit, seed) = (shared.workspace.clone(), self.commit, self.seed);
        self.outcome = None;
        self.task.replace(move |job, emit| {
            let _until_done = needs_cleanup();
            let known = if may_recall {
                generate::recall(&workspace, commit)?
            } else {
                None
            };
            known
                .map_or_else(|| generate::run(&workspace, commit, seed, &[], job), Ok)
                .map(|trial| emit(Shown::of(trial)))
        });
    }

    pub fn is_running(&self) -> bool {
        self.task.is_running()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.task.progress()
    }

    pub fn cancel(&mut self) {
        self.task.cancel();
    }

    /// Says whether the picture changed.
    pub fn poll(&mut self, shared: &mut Shared) -> bool {
        let was_running = self.is_running();
        let warned = self
            .task
            .take_announcement()
            .map(|news| self.warning = news)
            .is_some();
        let Some(outcome) = self.task.poll().pop() else {
            return warned || was_running != self.is_running();
        };
        match &outcome {
            _ if self.is_shown => {}
            Ok(shown) => shared.tell(format!(
                "{} {}",
                self.commit.short(),
                shown.trial.generated.summary()
            )),
            Err(error) => shared.complain(error),
        }
        (self.outcome, self.cursor) = (Some(outcome), Cursor::default());
        true
    }

    pub fn offers(&self) -> Vec<Offer> {
        let Some(Ok(Shown { trial, tests, .. })) = &self.outcome else {
            return vec![
                if self.is_running() {
                    (Action::Cancel, "stop")
                } else {
                    (Action::Rerun, "generate")
                },
                (Action::Back, "back"),
            ];
        };
        let is_doubted =
            trial.generated.verdict() == GenerationVerdict::Defect && !trial.is_intended;
        let offers = [
            (is_doubted, Action::Intended, "intended"),
            (!tests.is_empty(), Action::Save, "save"),
            (true, Action::Rerun, "generate again"),
            (true, Action::Back, "back"),
        ];
        offers
            .into_iter()
            .filter(|offer| offer.0)
            .map(|(_, action, what)| (action, what))
            .collect()
    }

    pub fn act(&mut self, action: Action, shared: &mut Shared) {
        match (action, &mut self.outcome) {
            (Action::Back, _) => self.is_shown = false,
            (Action::Rerun, _) if !self.task.is_running() => {
                // Past the seeds of the last job's rounds.
                self.seed += 10;
                self.start(false, shared);
            }
            (Action::Intended, Some(Ok(shown)))
                if shown.trial.generated.verdict() == GenerationVerdict::Defect =>
            {
                let labelled =
                    label::record(&shared.workspace, self.commit, Some(CommitLabel::Clean));
                if shared.or_complain(labelled).is_some() {
                    shown.trial.is_intended = true;
                    shared.tell(format!("Labelled {} clean", self.commit.short()));
                }
            }
            (Action::Save, Some(Ok(shown))) => {
                if let Some(saved) =
                    shared.or_complain(generate::save(&shared.workspace, &shown.trial))
                {
                    shared.tell(format!(
                        "Saved {}  {}",
                        pluralize(saved.len(), "file"),
                        saved.join(", ")
                    ));
                }
            }
            (_, Some(Ok(shown))) => self.cursor.act(action, shown.tests.len()),
            _ => {}
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, Shared { theme, keymap, .. }: &Shared) {
        let Some(Ok(shown)) = &self.outcome else {
            let inside = pane(frame, area, &self.title, "", theme);
            let remark = match &self.outcome {
                Some(Err(error)) => error.one_line(),
                _ if self.is_running() => {
                    format!("Generating tests on the parent… {}", self.warning)
                }
                _ => format!("Stopped. {} starts again.", keymap.key(Action::Rerun)),
            };
            return placeholder(frame, inside.inner(Margin::new(2, 0)), &remark, theme);
        };
        let heading = heading(
            &shown.trial,
            usize::from(area.width).saturating_sub(4),
            theme,
        );
        let height = if shown.tests.is_empty() {
            area.height
        } else {
            (heading.len() as u16 + 2).min(area.height / 3)
        };
        let [top, rest] = area.layout(&Layout::vertical([
            Constraint::Length(height),
            Constraint::Fill(1),
        ]));
        let inside = pane(frame, top, &self.title, "", theme);
        frame.render_widget(Paragraph::new(heading), inside.inner(Margin::new(1, 0)));

        let [left, right] = rest.layout(&Layout::horizontal([
            Constraint::Length((area.width / 4).min(40)),
            Constraint::Fill(1),
        ]));
        let inside = pane(frame, left, "Kept tests", "", theme);
        list(
            frame,
            inside,
            &mut self.cursor,
            shown.tests.len(),
            theme.selection,
            |index| row(&shown.tests[index].0, theme),
        );
        let Some((test, index, first)) = shown.tests.get(self.cursor.index) else {
            return;
        };
        let file = &shown.trial.generated.files[*index];
        let inside =
            pane(frame, right, &file.path, &file.generator, theme).inner(Margin::new(1, 0));
        let mut lines = Vec::new();
        if let Some(difference) = &test.difference {
            lines.extend(wrapped(
                "old  ",
                &difference.old,
                inside.width.into(),
                theme.added,
            ));
            lines.extend(wrapped(
                "new  ",
                &difference.new,
                inside.width.into(),
                theme.deleted,
            ));
            lines.push(Line::default());
        }
        let next = shown
            .tests
            .iter()
            .filter(|other| other.1 == *index && other.2 > *first)
            .map(|other| other.2)
            .min();
        let source = (*first..next.unwrap_or(u32::MAX)).take(inside.height.into());
        lines.extend(source.map(|line| {
            Line::from(shown.colourings[*index].spans(file.source.as_bytes(), line, 0, theme))
        }));
        frame.render_widget(Paragraph::new(lines), inside);
    }
}

fn heading(
    GenerationReport {
        generated,
        is_intended,
        ..
    }: &GenerationReport,
    width: usize,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let (style, remark) = match generated.verdict() {
        GenerationVerdict::Defect if *is_intended => (theme.medium, ", as intended"),
        GenerationVerdict::Defect => (theme.high, ""),
        GenerationVerdict::NoDefectFound => (theme.low, ""),
        GenerationVerdict::Inconclusive => (theme.medium, ""),
    };
    let notes = generated
        .notes
        .iter()
        .flat_map(|note| wrapped("• ", note, width, theme.faint));
    wrapped("", &(generated.summary() + remark), width, style)
        .into_iter()
        .chain(notes)
        .collect()
}

fn row(test: &GeneratedTest, theme: &Theme) -> Line<'static> {
    let mark = match (&test.difference, test.reaches_change) {
        (Some(_), _) => Span::styled(" ✗ ", theme.error),
        (None, true) => Span::styled(" ✓ ", theme.covered),
        (None, false) => Span::styled(" · ", theme.faint),
    };
    Line::from(vec![
        mark,
        Span::raw(printable(
            test.id.0.rsplit([':', '#']).next().unwrap_or_default(),
        )),
    ])
}
