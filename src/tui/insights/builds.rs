//! The build record, the next build, and what batching would save if things were otherwise.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::ci::backtest::{self, Backtest};
use crate::ci::calibration::{Calibration, WhatIf};
use crate::ci::comparison::{Comparison, Experiment};
use crate::domain::text::{percent, pluralize, printable};
use crate::domain::time::date;
use crate::domain::{Build, Job, Result};
use crate::ops::Workspace;
use crate::ops::ci::{self, Predicted};
use crate::tui::chart::{self, Curve};
use crate::tui::keys::Action;
use crate::tui::task::Task;
use crate::tui::theme::Theme;
use crate::tui::widgets::{bar, fitted, pane, placeholder, wrapped};

const KNOBS: [&str; 4] = ["commits a day", "failure rate", "build time", "servers"];
/// What one key press multiplies by.
const STEP: f64 = 1.25;
const EMPTY: &str = "No builds are on record. `forewarn import FILE` takes a CSV, or the JSON of `gh run list` or GitLab.";

#[derive(Default)]
pub struct BuildsPage {
    record: Option<Result<Loaded>>,
    loading: Task<Loaded>,
    knob: usize,
    /// How often each knob was turned up, less how often down.
    turns: [i32; 4],
    simulated: Option<Result<(Calibration, Comparison)>>,
    simulating: Task<(Calibration, Comparison)>,
}

struct Loaded {
    builds: Vec<Build>,
    next: Option<Predicted>,
    /// With how well the predictor has done.
    team: Result<(Calibration, String)>,
}

fn load(workspace: &Workspace, job: &Job) -> Result<Loaded> {
    let builds = ci::on_record(workspace, job)?;
    let replayed = backtest::run(&builds, job);
    let accuracy = |replayed: &Backtest| match (
        replayed.caveat(),
        replayed.scores(false).map(|scores| scores.auc),
    ) {
        (None, [Some(ours), Some(previous)]) => format!("AUC {ours:.2}, baseline {previous:.2}"),
        _ => "unproven on this history".into(),
    };
    let team = replayed.map(|replayed| (replayed.calibration(&builds), accuracy(&replayed)));
    Ok(Loaded {
        builds,
        next: ci::predict(workspace, None, None, job)?,
        team,
    })
}

impl BuildsPage {
    pub fn refresh(&mut self, workspace: &Workspace) {
        let workspace = workspace.clone();
        self.loading
            .replace(move |job, emit| load(&workspace, job).map(emit));
    }

    pub fn poll(&mut self) -> bool {
        let loaded = self
            .loading
            .poll()
            .pop()
            .map(|record| self.record = Some(record))
            .is_some();
        if loaded {
            self.simulate();
        }
        self.simulating
            .poll()
            .pop()
            .map(|simulated| self.simulated = Some(simulated))
            .is_some()
            || loaded
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_running() || self.simulating.is_running()
    }

    pub fn act(&mut self, action: Action) {
        let before = self.turns;
        match action {
            Action::Up => self.knob = (self.knob + KNOBS.len() - 1) % KNOBS.len(),
            Action::Down => self.knob = (self.knob + 1) % KNOBS.len(),
            Action::More | Action::Right => self.turns[self.knob] += 1,
            Action::Less | Action::Left => self.turns[self.knob] -= 1,
            Action::Back => self.turns = [0; 4],
            _ => {}
        }
        if self.supposed().is_none() {
            self.turns = before;
        } else if self.turns != before {
            self.simulate();
        }
    }

    /// `None` if a knob is past what is possible.
    fn supposed(&self) -> Option<Calibration> {
        let (team, _) = self.record.as_ref()?.as_ref().ok()?.team.as_ref().ok()?;
        let turned = |knob: usize, usual: f64| {
            (self.turns[knob] != 0).then(|| usual * STEP.powi(self.turns[knob]))
        };
        let what_if = WhatIf {
            commits_per_day: turned(0, team.commits_per_day()),
            failure_rate: turned(1, team.failure_rate().max(0.01)),
            build_minutes: turned(2, team.mean_minutes()),
            servers: Some((i32::from(team.servers) + self.turns[3]).try_into().ok()?),
            working_hours: None,
        };
        team.clone()
            .supposing(what_if)
            .ok()
            .filter(|_| what_if.failure_rate <= Some(1.0))
    }

    fn simulate(&mut self) {
        let Some(team) = self.supposed() else { return };
        self.simulating.replace(move |job, emit| {
            ci::simulate(&team, Experiment::default(), job).map(|found| emit((team, found)))
        });
    }

    pub fn draw(&self, frame: &mut Frame, area: Rect, theme: &Theme) {
        let remark = match &self.record {
            Some(Ok(loaded)) if !loaded.builds.is_empty() => {
                return self.draw_all(frame, area, loaded, theme);
            }
            Some(Ok(_)) => EMPTY.into(),
            Some(Err(error)) => error.one_line(),
            None => "Reading the builds…".into(),
        };
        let inside = pane(frame, area, "Builds", "", theme);
        placeholder(frame, inside, &remark, theme);
    }

    fn draw_all(&self, frame: &mut Frame, area: Rect, loaded: &Loaded, theme: &Theme) {
        let [top, bottom] = area.layout(&Layout::vertical([
            Constraint::Fill(2),
            Constraint::Min(13),
        ]));
        let [left, right] = top.layout(&Layout::horizontal([Constraint::Fill(1); 2]));
        draw_record(frame, left, &loaded.builds, theme);
        draw_next(frame, right, loaded, theme);

        let [knobs, savings] = bottom.layout(&Layout::horizontal([
            Constraint::Length(28),
            Constraint::Fill(1),
        ]));
        let (knobs, savings) = (
            pane(frame, knobs, "What if", "", theme),
            pane(frame, savings, "Saved by batching", "", theme),
        );
        match (&loaded.team, &self.simulated) {
            (Err(error), _) | (_, Some(Err(error))) => {
                placeholder(frame, savings, &error.one_line(), theme)
            }
            (_, None) => placeholder(frame, savings, "Simulating…", theme),
            (_, Some(Ok((team, comparison)))) => {
                self.draw_knobs(frame, knobs, team, comparison, theme);
                draw_savings(frame, savings, comparison, theme);
            }
        }
    }

    fn draw_knobs(
        &self,
        frame: &mut Frame,
        area: Rect,
        team: &Calibration,
        comparison: &Comparison,
        theme: &Theme,
    ) {
        let values = [
            format!("{:.1}", team.commits_per_day()),
            percent(team.failure_rate()),
            format!("{:.1} min", team.mean_minutes()),
            team.servers.to_string(),
        ];
        let knob = |(index, value): (usize, String)| {
            let style = if self.turns[index] == 0 {
                Default::default()
            } else {
                theme.accent
            };
            let line = Line::from(vec![
                Span::raw(format!(" {:14}", KNOBS[index])),
                Span::styled(format!("{value:>10} "), style),
            ]);
            if index == self.knob {
                line.style(theme.selection)
            } else {
                line
            }
        };
        let mut lines: Vec<_> = values.into_iter().enumerate().map(knob).collect();
        lines.push(Line::default());
        for (name, minutes) in [
            ("CI a commit", comparison.ci_minutes),
            ("wait a commit", comparison.wait_minutes),
        ] {
            lines.push(Line::styled(
                format!(" {name:14}{minutes:>6.1} min"),
                theme.faint,
            ));
        }
        frame.render_widget(Paragraph::new(lines), area);
    }
}

fn draw_record(frame: &mut Frame, area: Rect, builds: &[Build], theme: &Theme) {
    let failed = |builds: &[Build]| builds.iter().filter(|build| build.failed()).count();
    let corner = format!(
        "{}, {} failed",
        pluralize(builds.len(), "build"),
        failed(builds)
    );
    let [plot, latest] = pane(frame, area, "Builds", &corner, theme).layout(&Layout::vertical([
        Constraint::Fill(1),
        Constraint::Length(1),
    ]));
    let mark = |build: &Build| {
        if build.failed() {
            Span::styled("✗", theme.high)
        } else {
            Span::styled("·", theme.low)
        }
    };
    let shown = &builds[builds
        .len()
        .saturating_sub(usize::from(latest.width).saturating_sub(9))..];
    frame.render_widget(
        Line::from_iter(
            [Span::styled(" latest ", theme.faint)]
                .into_iter()
                .chain(shown.iter().map(mark)),
        ),
        latest,
    );

    let window = (builds.len() / 20).clamp(10, 500);
    let point = |end: usize| {
        let recent = &builds[end.saturating_sub(window)..end];
        (end as f64, failed(recent) as f64 / recent.len() as f64)
    };
    let points: Vec<_> = (window.min(builds.len())..=builds.len())
        .step_by(builds.len().div_ceil(150))
        .map(point)
        .collect();
    let top = (points.iter().map(|point| point.1).fold(0.01, f64::max) * 10.0).ceil() / 10.0;
    let dates = [
        (points[0].0, date(builds[0].started_at)),
        (
            builds.len() as f64,
            date(builds[builds.len() - 1].started_at),
        ),
    ];
    let curve = Curve {
        name: "share failing".into(),
        style: theme.high,
        points,
    };
    chart::draw(
        frame,
        plot,
        &[curve],
        [
            dates,
            [(0.0, "0%".into()), (top, format!("{:.0}%", top * 100.0))],
        ],
        theme,
    );
}

fn draw_next(frame: &mut Frame, area: Rect, loaded: &Loaded, theme: &Theme) {
    let Some(Predicted { forecast, .. }) = &loaded.next else {
        return;
    };
    let accuracy = loaded.team.as_ref().map_or("", |(_, accuracy)| accuracy);
    let inside = pane(frame, area, "Next build", accuracy, theme);
    let (cells, style) = (
        usize::from(inside.width),
        if forecast.should_run {
            theme.medium
        } else {
            theme.low
        },
    );
    let reasons = forecast
        .reasons
        .iter()
        .flat_map(|reason| wrapped(" • ", reason, cells, Default::default()));
    let lines: Vec<_> = wrapped(" ", &forecast.summary(), cells, style)
        .into_iter()
        .chain(reasons)
        .collect();
    frame.render_widget(Paragraph::new(lines), inside);
}

fn draw_savings(frame: &mut Frame, area: Rect, comparison: &Comparison, theme: &Theme) {
    let cells = usize::from(area.width).saturating_sub(28) / 2;
    let (recommended, recommendation) = comparison.recommendation();
    let savings = |policy: usize| {
        [
            comparison.policies[policy].1.ridec.ci_saved,
            comparison.policies[policy].1.ridec.wait_saved,
        ]
    };
    let most = [0, 1].map(|side| {
        (0..comparison.policies.len())
            .map(|policy| savings(policy)[side].abs())
            .fold(5.0, f64::max)
    });
    let mut lines = vec![Line::styled(
        format!("{:11}{:<width$}waiting", "", "CI time", width = cells + 8),
        theme.faint,
    )];
    for (policy, (name, _)) in comparison.policies.iter().enumerate() {
        let style = if Some(&**name) == recommended {
            theme.accent
        } else {
            Default::default()
        };
        let columns = savings(policy)
            .into_iter()
            .zip(most)
            .flat_map(|(saved, most)| {
                let colour = if saved < 0.0 { theme.high } else { theme.low };
                [
                    Span::raw(format!("{saved:>6.1}% ")),
                    Span::styled(format!("{:cells$}", bar(saved.abs() / most, cells)), colour),
                ]
            });
        lines.push(Line::from_iter(
            [Span::styled(format!(" {}", fitted(name, 9)), style)]
                .into_iter()
                .chain(columns),
        ));
    }
    lines.extend((area.height > 12).then(Line::default));
    lines.extend(wrapped(
        " ",
        &printable(&recommendation),
        area.width.into(),
        theme.title,
    ));
    frame.render_widget(Paragraph::new(lines), area);
}
